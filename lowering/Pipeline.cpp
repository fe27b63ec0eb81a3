// The order of the passes.

#include "lowering/Pipeline.h"
#include "lowering/Passes.h"
#include "mlir/Dialect/Bufferization/Transforms/Passes.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;
using namespace wafer;

static void addCleanup(OpPassManager &passes) {
  // A test of whether a PE has cells must stay comptime, or its descriptors are
  // checked on PEs that have none. So it may not join a run-time test around
  // it. MLIR names that pattern by its class; guarded_part.c tests the name.
  passes.addPass(createCanonicalizerPass(
      GreedyRewriteConfig().setUseTopDownTraversal(true),
      {"(anonymous namespace)::CombineNestedIfs"}));
  passes.addPass(createCSEPass());
}

static SmallVector<int64_t>
toList(std::optional<LoweringOptions::Extent> extent) {
  return extent ? SmallVector<int64_t>{extent->x, extent->y}
                : SmallVector<int64_t>();
}

void wafer::addPreparation(OpPassManager &passes,
                           const LoweringOptions &options, Attempt attempt) {
  passes.addPass(createOrientPass({attempt.lastInside}));
  passes.addPass(createLocaliseCellsPass());
  // Equal accesses must be one value before terms can merge.
  addCleanup(passes);
  if (options.isEnabled("zero-padding"))
    passes.addPass(createZeroPaddingPass());
  passes.addPass(createNormalisePass(
      {options.isEnabled("normalise"), options.isEnabled("reciprocal")}));
  if (attempt.precomputes && options.isEnabled("precompute"))
    passes.addPass(createPrecomputePass({options.isEnabled("reciprocal")}));
  // From here to the conversion nothing may merge loads or fold splats.
  passes.addPass(createSerialisePass());
  if (options.isEnabled("defer-receivers"))
    passes.addPass(createDeferReceiversPass());
}

void wafer::addPlanning(OpPassManager &passes, const LoweringOptions &options,
                        Attempt attempt, bool explain) {
  passes.addPass(createPlanPass(
      {options.arch, toList(options.fabric), options.wholeWafer,
       toList(options.block), options.exchange,
       llvm::to_vector(options.disabled), attempt.reserve, explain}));
}

void wafer::addLowering(OpPassManager &passes, const LoweringOptions &options,
                        Stage last) {
  if (last == Stage::Plan)
    return;
  passes.addPass(createRelayPass());
  passes.addPass(createTensorizePass());
  if (last == Stage::Tensorize)
    return;

  // An exchange is pure only until it is joined with its sweep.
  passes.addPass(createInsertExchangesPass());
  passes.addPass(createHoistInvariantsPass());
  passes.addPass(
      createStencilToCslStencilPass({options.isEnabled("full-stencil")}));
  if (last == Stage::CslStencil)
    return;

  passes.addPass(createApplyToTiledLoopPass());
  if (last == Stage::TiledLoop)
    return;

  passes.addPass(bufferization::createOneShotBufferizePass());
  // Copies onto themselves show once equal views are one value.
  addCleanup(passes);
  addCleanup(passes);
  if (last == Stage::Bufferize)
    return;

  passes.addPass(createExpandExchangesPass({options.isEnabled("turns")}));
  passes.addPass(createTiledLoopToScfPass());
  // Every size becomes a constant or a window, which descriptors need.
  addCleanup(passes);
  passes.addPass(createHoistInvariantsPass());
  passes.addPass(createShareBuffersPass());
  passes.addPass(createUnrollRotationsPass());
  passes.addPass(createCslStencilToCslPass());
  addCleanup(passes);
  if (options.isEnabled("pad-banks"))
    passes.addPass(createPadBanksPass());
  passes.addPass(createHoistInvariantsPass());
  if (last == Stage::Csl)
    return;

  passes.addPass(createFormTasksPass());
  addCleanup(passes);
}

llvm::Expected<LoweringOptions> PipelineOptions::resolve() const {
  LoweringOptions options;
  options.arch = arch;
  options.exchange = exchange;
  options.disabled.assign(disable.begin(), disable.end());
  if (llvm::Error error =
          options.setExtents(llvm::to_vector(fabric), llvm::to_vector(block)))
    return error;
  return options;
}

void wafer::registerPipeline() {
  registerPassPipeline(
      "wafer-pipeline", "Lower kernels from the stencil dialect to csl",
      [](OpPassManager &passes, StringRef text,
         function_ref<LogicalResult(const Twine &)> fail) {
        PipelineOptions parsed;
        if (failed(parsed.parseFromString(text)))
          return failure();
        llvm::Expected<LoweringOptions> options = parsed.resolve();
        if (!options)
          return fail(toString(options.takeError()));
        addPreparation(passes, *options, Attempt());
        addPlanning(passes, *options, Attempt(), /*explain=*/false);
        addLowering(passes, *options, parsed.until);
        return success();
      },
      [](function_ref<void(const detail::PassOptions &)> describe) {
        describe(PipelineOptions());
      });
}
