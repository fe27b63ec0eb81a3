// Prints a kernel as NumPy, so that its folder can check a run on its own.

#ifndef WAFER_LOWERING_NUMPY_NUMPYREFERENCE_H
#define WAFER_LOWERING_NUMPY_NUMPYREFERENCE_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include <string>

namespace wafer {

/// The text of reference.py for a kernel in the stencil dialect, before
/// tensorization. Its `run(fields, scalars)` takes the manifest's fields and
/// scalars in order, updates the fields in place, and returns the results.
/// An op that has no translation becomes a `raise`, so that the kernel still
/// compiles and the check cannot pass.
std::string printNumpyReference(mlir::func::FuncOp kernel);

} // namespace wafer

#endif
