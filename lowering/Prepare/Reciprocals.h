// Which divisions may become products.

#ifndef WAFER_LOWERING_PREPARE_RECIPROCALS_H
#define WAFER_LOWERING_PREPARE_RECIPROCALS_H

#include "lowering/Support.h"

namespace wafer {

/// Whether the user has allowed it, with -freciprocal-math.
inline bool allowsReciprocal(mlir::arith::DivFOp division) {
  return bitEnumContainsAll(division.getFastmath(),
                            mlir::arith::FastMathFlags::arcp);
}

/// The divisions in sweeps under `root` whose last bit is free: they take or
/// give a term of a sum, which may round in any order, and no sweep compares or
/// rounds a cell that may come from them. Also those by a power of two.
llvm::DenseSet<mlir::Operation *> findLooseDivisions(mlir::Operation *root);

} // namespace wafer

#endif
