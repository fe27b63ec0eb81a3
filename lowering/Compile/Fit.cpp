#include "lowering/Compile/Fit.h"
#include "lowering/Tiles/Tiles.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;
using namespace wafer;

/// Each plan leaves room for what the last one overran, so two nearly always
/// do.
static constexpr int mostPlans = 6;

namespace {

/// One way to lower a kernel, and what it had to say.
struct Trial {
  std::optional<Lowered> lowered;
  std::vector<Diagnostic> diagnostics;

  /// Holds back the diagnostics for as long as the handler lives.
  ScopedDiagnosticHandler listen(MLIRContext *context) {
    return {context, [this](Diagnostic &diagnostic) {
              diagnostics.push_back(std::move(diagnostic));
            }};
  }

  Diagnostic *error() {
    auto found = llvm::find_if(diagnostics, [](const Diagnostic &one) {
      return one.getSeverity() == DiagnosticSeverity::Error;
    });
    return found == diagnostics.end() ? nullptr : &*found;
  }
};

} // namespace

static FailureOr<Lowered>
lower(ModuleOp prepared, const LoweringOptions &options, Attempt attempt) {
  Lowered lowered{prepared.clone(), {}, {}, attempt};
  PassManager planning(prepared.getContext()), lowering(prepared.getContext());
  addPlanning(planning, options, attempt, /*explain=*/true);
  addLowering(lowering, options);

  if (failed(planning.run(*lowered.module)))
    return failure();
  func::FuncOp kernel = kernelOf(*lowered.module);
  lowered.manifest = describeKernel(kernel);
  lowered.grid = *Grid::around(kernel);
  if (failed(lowering.run(*lowered.module)))
    return failure();
  auto program = *lowered.module->getOps<csl::ModuleOp>().begin();
  describeExports(lowered.manifest, program);
  lowered.memory = measureMemory(program);
  return lowered;
}

static Trial tryReserves(ModuleOp prepared, const LoweringOptions &options,
                         Attempt attempt) {
  for (int plans = 1;; ++plans) {
    Trial trial;
    FailureOr<Lowered> lowered;
    {
      ScopedDiagnosticHandler handler = trial.listen(prepared.getContext());
      lowered = lower(prepared, options, attempt);
      if (succeeded(lowered) && !lowered->memory.fits() && plans == mostPlans)
        lowered->memory.refuse(kernelOf(prepared).getLoc(), lowered->grid,
                               "allow more PEs, or split the kernel");
    }
    if (succeeded(lowered) && lowered->memory.fits())
      trial.lowered = std::move(*lowered);
    if (trial.lowered || failed(lowered) || plans == mostPlans)
      return trial;
    // The last plan may have had room to spare by its own account.
    attempt.reserve = 2 * attempt.reserve + lowered->memory.bytes() -
                      Target::bytesPerPe + 256;
  }
}

static Trial tryPrecomputing(ModuleOp source, const LoweringOptions &options,
                             Attempt attempt) {
  Trial trial;
  std::optional<size_t> sweepsBefore;
  for (bool precomputes : {true, false}) {
    attempt.precomputes = precomputes;
    OwningOpRef<ModuleOp> prepared = source.clone();
    PassManager preparation(source.getContext());
    addPreparation(preparation, options, attempt);
    if (ScopedDiagnosticHandler handler = trial.listen(source.getContext());
        failed(preparation.run(*prepared)))
      break;
    // Each precomputed field has a sweep, so with as many there was none.
    size_t sweeps = collectOps<stencil::ApplyOp>(*prepared).size();
    if (std::exchange(sweepsBefore, sweeps) == sweeps)
      break;
    trial = tryReserves(*prepared, options, attempt);
    if (trial.lowered) {
      trial.lowered->source = source.clone();
      break;
    }
  }
  return trial;
}

static Trial tryOrientations(ModuleOp source, const LoweringOptions &options) {
  Trial usual = tryPrecomputing(source, options, {});
  bool hasFewAxes =
      llvm::any_of(kernelOf(source).getArgumentTypes(), [](Type type) {
        auto field = dyn_cast<stencil::FieldType>(type);
        return field && field.getRank() < 3;
      });
  if (!usual.lowered && hasFewAxes && !options.block)
    if (Trial other = tryPrecomputing(source, options, {.lastInside = true});
        other.lowered)
      return other;
  return usual;
}

static Trial tryTiling(ModuleOp prepared, const tiles::Tiling &tiling,
                       const LoweringOptions &options) {
  OwningOpRef<ModuleOp> module = prepared.clone();
  tiles::narrowToTile(tiles::Survey(kernelOf(*module)), tiling);
  Trial trial = tryOrientations(*module, options);
  if (!trial.lowered)
    return trial;
  tiles::describeTileLoop(trial.lowered->manifest,
                          tiles::addTileLoop(kernelOf(*module), tiling),
                          kernelOf(prepared));
  // For whoever reads it.
  (void)applyPatternsGreedily(*module, FrozenRewritePatternSet());
  trial.lowered->tiled = std::move(module);
  trial.diagnostics.insert(trial.diagnostics.begin(),
                           tiles::explainTiling(kernelOf(prepared), tiling));
  return trial;
}

/// If tiles fail too, `refusal` gets a note that says why.
static Trial tryTiles(ModuleOp source, const LoweringOptions &options,
                      Diagnostic &refusal) {
  MLIRContext *context = source.getContext();
  context->loadDialect<arith::ArithDialect, memref::MemRefDialect,
                       scf::SCFDialect, csl_stencil::CslStencilDialect>();
  OwningOpRef<ModuleOp> prepared = source.clone();
  tiles::splitCorners(*prepared);
  PassManager preparation(context);
  tiles::addSurveyPasses(preparation);
  // What fails here has failed already, and `refusal` says so.
  if (ScopedDiagnosticHandler silence(context, [](Diagnostic &) {});
      failed(preparation.run(*prepared)))
    return {};
  auto [tilings, obstacles] =
      tiles::chooseTilings(tiles::Survey(kernelOf(*prepared)), options);
  for (const tiles::Obstacle &obstacle : obstacles)
    refusal.attachNote(obstacle.loc) << obstacle.describe();
  if (tilings.empty())
    return {};

  if (Trial largest = tryTiling(*prepared, tilings.front(), options);
      largest.lowered)
    return largest;
  Trial smallest = tryTiling(*prepared, tilings.back(), options);
  if (!smallest.lowered) {
    if (Diagnostic *error = smallest.error();
        error && error->str() != refusal.str())
      refusal.attachNote() << "even in tiles of "
                           << tilings.back().describeTile() << " cells, "
                           << error->str();
    return {};
  }
  for (size_t next = 1; next + 1 < tilings.size(); ++next)
    if (Trial trial = tryTiling(*prepared, tilings[next], options);
        trial.lowered)
      return trial;
  return smallest;
}

FailureOr<Lowered> wafer::lowerToFit(ModuleOp module,
                                     const LoweringOptions &options) {
  Trial trial = tryOrientations(module, options);
  if (Diagnostic *refusal = trial.error())
    if (Trial tiled = tryTiles(module, options, *refusal); tiled.lowered)
      trial = std::move(tiled);
  for (Diagnostic &diagnostic : trial.diagnostics)
    if (diagnostic.getSeverity() != DiagnosticSeverity::Remark)
      module.getContext()->getDiagEngine().emit(std::move(diagnostic));
    else if (trial.lowered)
      trial.lowered->remarks.push_back(std::move(diagnostic));
  if (!trial.lowered)
    return failure();
  return std::move(*trial.lowered);
}
