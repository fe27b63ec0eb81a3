// Which divisions may become products.

#ifndef WAFER_LOWERING_PREPARE_RECIPROCALS_H
#define WAFER_LOWERING_PREPARE_RECIPROCALS_H

#include "lowering/Support.h"

namespace wafer {

/// The divisions of a sweep whose last bit is free: they take or give a term of
/// a sum, which may round in any order, and nothing compares or rounds them.
llvm::SetVector<mlir::Operation *> findLooseDivisions(stencil::ApplyOp sweep);

} // namespace wafer

#endif
