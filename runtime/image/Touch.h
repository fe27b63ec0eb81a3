// The memory that a host statement may read or write, in terms of the values
// that variables have just before it.

#ifndef WAFER_RUNTIME_IMAGE_TOUCH_H
#define WAFER_RUNTIME_IMAGE_TOUCH_H

#include "runtime/image/HostProgram.h"

namespace wafer {

struct Touch {
  enum class Kind : uint8_t {
    /// What the compiler cannot see into.
    Everything,
    /// Strings, whose ends are not known: any array of bytes.
    Text,
    /// `size` bytes at `address`.
    Bytes,
    /// The same, for a scalar whose new value the other touches allow for.
    Variable,
    /// The buffer of an MPI call: `size` items of `datatype` at `address`.
    Message,
    /// The MPI request of `size` bytes at `address`, which a call starts. Its
    /// message may arrive during any later statement.
    Start,
    /// The requests in `size` bytes at `address`, which a call completes.
    Wait,
  };

  /// The touch happens for each value of a Counter, from `lower` up to but
  /// without `upper`.
  struct Loop {
    HostId counter, lower, upper, step;

    auto members() { return std::tie(counter, lower, upper, step); }
  };

  Kind kind = Kind::Everything;
  bool written = false;
  /// False where the touch certainly does not happen.
  HostId guard = -1;
  HostId address = -1, size = -1, datatype = -1, communicator = -1;
  /// The outermost first.
  std::vector<Loop> loops;
  /// Whether the last loop only moves the address, by the same step each time.
  bool isStrided = false;

  auto members() {
    return std::tie(kind, written, guard, address, size, datatype, communicator,
                    loops, isStrided);
  }
};

} // namespace wafer

#endif
