// From a kernel in the stencil dialect to a folder of CSL.

#ifndef WAFER_LOWERING_PIPELINE_H
#define WAFER_LOWERING_PIPELINE_H

#include "lowering/Options.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/PassOptions.h"
#include "runtime/folder/KernelFolder.h"

namespace wafer {

/// Compiles the module's one `func.func`, and leaves the module as it was.
/// A failure is an MLIR error at the user's location, in the user's terms,
/// perhaps with notes. The plan is explained by MLIR remarks.
mlir::FailureOr<KernelFolder> compileKernel(mlir::ModuleOp module,
                                            const LoweringOptions &options);

enum class Stage {
  Plan,
  Tensorize,
  CslStencil,
  TiledLoop,
  Bufferize,
  Csl,
  Tasks
};

/// What the compiler varies when a plan does not fit.
struct Attempt {
  /// Bytes of each PE to leave unplanned.
  int64_t reserve = 0;
  /// In 1D and 2D: keep the last axis within a PE, where it can be chunked.
  bool lastInside = false;
  /// Whether there may be room for fields that save work.
  bool precomputes = true;
};

/// The passes that leave a kernel as a list of statements.
void addPreparation(mlir::OpPassManager &passes, const LoweringOptions &options,
                    Attempt attempt);

/// The pass that then plans it.
void addPlanning(mlir::OpPassManager &passes, const LoweringOptions &options,
                 Attempt attempt, bool explain);

/// The passes that follow the plan, to the end of `last`.
void addLowering(mlir::OpPassManager &passes, const LoweringOptions &options,
                 Stage last = Stage::Tasks);

/// The options as text: `arch=wse2 block=1,1 disable=full-stencil`.
struct PipelineOptions : mlir::PassPipelineOptions<PipelineOptions> {
  Option<std::string> arch{*this, "arch", llvm::cl::desc("wse2 or wse3"),
                           llvm::cl::init("wse3")};
  ListOption<int64_t> fabric{*this, "fabric",
                             llvm::cl::desc("The most PEs along x and y")};
  ListOption<int64_t> block{*this, "block",
                            llvm::cl::desc("A PE's cells along x and y")};
  Option<std::string> exchange{
      *this, "exchange", llvm::cl::desc("auto, buffered, ghost or arrival"),
      llvm::cl::init("auto")};
  ListOption<std::string> disable{*this, "disable",
                                  llvm::cl::desc("Optimisations to leave out")};
  Option<Stage> until{
      *this, "until", llvm::cl::desc("The last stage to run"),
      llvm::cl::init(Stage::Tasks),
      llvm::cl::values(clEnumValN(Stage::Plan, "plan", ""),
                       clEnumValN(Stage::Tensorize, "tensorize", ""),
                       clEnumValN(Stage::CslStencil, "csl-stencil", ""),
                       clEnumValN(Stage::TiledLoop, "tiled-loop", ""),
                       clEnumValN(Stage::Bufferize, "bufferize", ""),
                       clEnumValN(Stage::Csl, "csl", ""),
                       clEnumValN(Stage::Tasks, "tasks", ""))};

  llvm::Expected<LoweringOptions> resolve() const;
};

/// Registers all of it as `--wafer-pipeline`.
void registerPipeline();

} // namespace wafer

#endif
