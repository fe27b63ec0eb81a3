// What the compiler and the first launch share: from a raised kernel, and
// options as text, to CSL.

#ifndef WAFER_LOWERING_SPECIALISE_SPECIALISE_H
#define WAFER_LOWERING_SPECIALISE_SPECIALISE_H

#include "lowering/Options.h"
#include "mlir/IR/BuiltinOps.h"
#include "runtime/folder/KernelFolder.h"

namespace wafer {

/// A context of one thread, with the dialects of an imported statement loaded.
std::unique_ptr<mlir::MLIRContext> makeKernelContext();

/// The options are named as the plugin's flags are. `whole-wafer`, `shuttle`,
/// `finite-math` and `reciprocal-math` take no value.
mlir::FailureOr<KernelFolder>
compileRaised(mlir::ModuleOp module,
              const std::map<std::string, std::string> &options);

LoweringOptions
loweringOptionsOf(const std::map<std::string, std::string> &options);

} // namespace wafer

#endif
