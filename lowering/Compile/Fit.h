// Runs the pipeline, one way after another, until its result fits the fabric.

#ifndef WAFER_LOWERING_COMPILE_FIT_H
#define WAFER_LOWERING_COMPILE_FIT_H

#include "lowering/Compile/Describe.h"
#include "lowering/Pipeline.h"

namespace wafer {

struct Lowered {
  /// In the csl dialect.
  mlir::OwningOpRef<mlir::ModuleOp> module;
  /// What went down the pipeline, which is one tile's kernel if there are
  /// tiles.
  mlir::OwningOpRef<mlir::ModuleOp> source;
  /// If there are tiles: that kernel, and the host's loop around it.
  mlir::OwningOpRef<mlir::ModuleOp> tiled;
  Attempt attempt;
  Manifest manifest;
  Grid grid;
  MemoryTable memory;
  /// The plan's explanation, held back until the plan proves to fit.
  std::vector<mlir::Diagnostic> remarks;
};

/// `module` holds one kernel. If no way fits, the error is that of the usual
/// way, with a note on why tiles do not help.
mlir::FailureOr<Lowered> lowerToFit(mlir::ModuleOp module,
                                    const LoweringOptions &options);

inline mlir::func::FuncOp kernelOf(mlir::ModuleOp module) {
  return *module.getOps<mlir::func::FuncOp>().begin();
}

} // namespace wafer

#endif
