// From a kernel in the stencil dialect to a folder of CSL.

#ifndef WAFER_LOWERING_PIPELINE_H
#define WAFER_LOWERING_PIPELINE_H

#include "lowering/Options.h"
#include "mlir/IR/BuiltinOps.h"
#include "runtime/folder/KernelFolder.h"

namespace wafer {

/// Compiles the module's one `func.func`, and leaves the module as it was.
/// A failure is an MLIR error at the user's location, in the user's terms,
/// perhaps with notes. The plan is explained by MLIR remarks.
mlir::FailureOr<KernelFolder> compileKernel(mlir::ModuleOp module,
                                            const LoweringOptions &options);

} // namespace wafer

#endif
