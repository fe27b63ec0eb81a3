// A loop that does nothing to some of its variables but pass them around.

#ifndef WAFER_LOWERING_LOOPS_ROTATION_H
#define WAFER_LOWERING_LOOPS_ROTATION_H

#include "lowering/Support.h"

namespace wafer {

/// Whether an array is the same storage whenever it is reached.
bool isFixedArray(mlir::Value array);

struct Rotation {
  /// For each variable that takes part, the one whose value it gets next.
  llvm::SmallMapVector<unsigned, unsigned, 8> successors;
  /// The steps after which all are back in their places.
  int64_t period = 1;

  /// The variable whose first value `variable` has after `steps`.
  unsigned originOf(unsigned variable, int64_t steps) const {
    for (; steps > 0; --steps)
      variable = successors.lookup(variable);
    return variable;
  }

  /// Only where fixed arrays take part, and the period is short.
  static std::optional<Rotation> of(mlir::scf::ForOp loop);
};

} // namespace wafer

#endif
