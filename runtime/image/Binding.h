// How a specialised kernel's fields, scalars and results lie in host memory.

#ifndef WAFER_RUNTIME_IMAGE_BINDING_H
#define WAFER_RUNTIME_IMAGE_BINDING_H

#include "runtime/image/Arithmetic.h"
#include "runtime/image/Span.h"
#include <string>
#include <tuple>
#include <vector>

namespace wafer {

/// Where the cells of a field are. Arguments are those of the imported
/// function.
struct HostView {
  /// Moves `offset + sum(strides[axis] * index[axis])` bytes.
  struct Step {
    int64_t offset = 0;
    std::vector<int64_t> strides;

    auto members() { return std::tie(offset, strides); }
  };

  std::string name;
  /// The pointer to start from.
  unsigned argument = 0;
  ScalarType type = ScalarType::F32;
  /// Between two steps a pointer is loaded, as from a table of rows.
  std::vector<Step> steps;

  auto members() { return std::tie(name, argument, type, steps); }
};

struct Binding {
  struct Field {
    HostView view;
    std::vector<Span> bounds;
    /// Boxes that cover the cells which the statement reads or stores to. No
    /// other cell may be touched, since it may not exist.
    std::vector<std::vector<Span>> footprint;
    /// Whether the statement may store to it.
    bool written = false;
    /// A table that is only stored to, in a loop that data may end. The second
    /// half of its cells flags those of the first that were stored to, and the
    /// footprint has only the certain ones.
    bool flagsStores = false;

    auto members() {
      return std::tie(view, bounds, footprint, written, flagsStores);
    }
  };

  /// An argument's value or, if the view has steps, an element of an array that
  /// the statement only reads.
  using Scalar = HostView;

  /// Where a result of the imported function comes from.
  struct Result {
    enum class Kind {
      Constant,
      Argument,
      Wafer,
      /// The wafer's result is the number of an argument.
      WaferChoice,
    };
    Kind kind = Kind::Constant;
    Word word = 0;

    auto members() { return std::tie(kind, word); }
  };

  /// Both are in the order of the raised function's arguments. There are no
  /// fields if the statement, at this shape, touches no array.
  std::vector<Field> fields;
  std::vector<Scalar> scalars;
  std::vector<Result> results;
  /// The arguments that are doubles, and that the wafer multiplies or divides
  /// by.
  std::vector<unsigned> factors;

  auto members() { return std::tie(fields, scalars, results, factors); }
};

} // namespace wafer

#endif
