// The memory that an operand touches, and whether two operands share any.

#ifndef WAFER_SIMULATOR_MACHINE_FOOTPRINT_H
#define WAFER_SIMULATOR_MACHINE_FOOTPRINT_H

#include "simulator/Bytecode.h"

namespace wafer::sim {

struct Footprint {
  /// Null unless it is a mem4d_dsd's.
  const Shape *shape = nullptr;
  /// In bytes; `step` is that of the innermost dimension.
  int32_t address = 0, step = 0, size = 0;
  uint32_t count = 0;
  /// Every byte lies from `low` up to, but not at, `high`.
  int64_t low = 0, high = 0;

  static Footprint ofBytes(int32_t address, int32_t size) {
    return {nullptr, address, 0, size, 1, address, address + size};
  }
  int64_t addressOf(uint32_t element) const {
    return address +
           (shape ? shape->offsetOf(element) * size : int64_t(element) * step);
  }
  /// Sets `count`, and the bounds that follow from it.
  void cover(uint32_t elements);
  bool operator==(const Footprint &) const = default;
};

enum class Overlap : uint8_t {
  None,
  /// The same elements in the same order.
  Identical,
  Partial,
};

/// Compares footprints element by element when their bounds meet. Every PE
/// asks the same few questions at every step, so it keeps the answers.
class OverlapChecker {
public:
  Overlap compare(const Footprint &a, const Footprint &b) {
    if (a.high <= b.low || b.high <= a.low || !a.count || !b.count)
      return Overlap::None;
    return a == b ? Overlap::Identical : lookUp(a, b);
  }

private:
  struct Answer {
    Footprint a, b;
    Overlap overlap;
  };

  Overlap lookUp(const Footprint &a, const Footprint &b);

  std::vector<Answer> answers = std::vector<Answer>(4096);
};

} // namespace wafer::sim

#endif
