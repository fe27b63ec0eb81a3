#include "lowering/Plan/Search.h"
#include "lowering/Plan/Candidates.h"

using namespace mlir;
using namespace wafer;

static constexpr int64_t defaultFabricSide = 64, mostStrips = 4;
/// How much faster a plan must be to be worth more PEs, or more memory.
static constexpr double worthwhileGain = 1.02, worthwhileTactic = 1.01;

/// Of plans that do not fit, the smaller is better.
static void keepBetter(std::optional<Plan> &best, Plan plan, double leastGain) {
  if (!best ||
      (best->memory.fits()
           ? plan.memory.fits() && plan.cycles * leastGain < best->cycles
           : plan.memory.bytes() < best->memory.bytes()))
    best = std::move(plan);
}

namespace {

struct Search {
  func::FuncOp kernel;
  const Estimator &estimator;
  const LoweringOptions &options;

  /// The ways to exchange with the blocks of `grid`.
  SmallVector<Grid> variantsOf(const Grid &grid) const {
    std::optional<Grid> onArrival = estimator.withRadii(grid);
    SmallVector<Grid> variants;
    // Blocks of several columns cannot take cells on arrival, and are buffered.
    if (options.allowsExchange("buffered") ||
        (options.allowsExchange("arrival") && !onArrival))
      variants.push_back(grid);
    if (options.allowsExchange("ghost")) {
      Grid padded = estimator.withGhosts(grid);
      variants.push_back(padded);
      // A few spare cells move each row to other memory banks.
      if (options.isEnabled("pad-banks") && padded.ghost[2] + padded.ghost[3])
        for (int64_t spare = 1; spare < Target::bankPeriod; ++spare) {
          ++padded.ghost[3];
          variants.push_back(padded);
        }
    }
    if (options.allowsExchange("arrival") && onArrival)
      variants.push_back(*onArrival);
    if (estimator.hasDistantReads && options.isEnabled("wrap") &&
        options.isEnabled("turns"))
      for (Grid ring : llvm::to_vector(variants)) {
        ring.wraps = *llvm::max_element(ring.radii) <= 1;
        variants.push_back(ring);
      }
    return variants;
  }

  /// The plainest come first.
  SmallVector<Tactics> tacticsToTry() const {
    SmallVector<Tactics> choices = {
        {options.isEnabled("hoist-exchange"), false, options.isEnabled("turns"),
         options.isEnabled("pad-banks"), options.isEnabled("full-stencil")}};
    auto addOpposite = [&](bool Tactics::*choice) {
      for (Tactics tactics : llvm::to_vector(choices)) {
        tactics.*choice = !(tactics.*choice);
        choices.push_back(tactics);
      }
    };
    if (choices.front().hoists && estimator.hasConstantInput)
      addOpposite(&Tactics::hoists);
    if (options.isEnabled("unroll") && estimator.hasRotation)
      addOpposite(&Tactics::unrolls);
    return choices;
  }

  Plan planOn(const Grid &grid) const {
    std::optional<Plan> best;
    SmallVector<Grid> variants = variantsOf(grid);
    for (int64_t strips = 1; strips <= mostStrips; strips *= 2) {
      for (Tactics tactics : tacticsToTry())
        for (const Grid &variant : variants) {
          tactics.strips = strips;
          keepBetter(best, estimator.planOn(variant, tactics),
                     worthwhileTactic);
        }
      if (best->memory.fits() || grid.axes[0].block < 2 * mostStrips)
        break;
    }
    return *best;
  }

  /// A column on each PE, and no PE for padding that is always 0.
  std::optional<Plan> planWithoutZeros(Planar most) const {
    Candidates columns{findDomain(kernel, /*withZeros=*/false), most};
    Grid grid{{columns.axisWith(0, 1), columns.axisWith(1, 1)}};
    if (columns.domain == findDomain(kernel) ||
        !options.allowsExchange("arrival") || grid.width() > most[0] ||
        grid.height() > most[1] ||
        (options.block && (options.block->x != 1 || options.block->y != 1)))
      return std::nullopt;
    grid = *estimator.withRadii(grid);
    if (!estimator.takesAllOnArrival(grid) ||
        std::max(grid.radii[0], grid.radii[1]) >= grid.width() ||
        std::max(grid.radii[2], grid.radii[3]) >= grid.height())
      return std::nullopt;
    std::optional<Plan> best;
    for (Tactics tactics : tacticsToTry()) {
      tactics.hoists = false;
      keepBetter(best, estimator.planOn(grid, tactics), worthwhileTactic);
    }
    best->takesZerosBeyond = true;
    return best;
  }

  /// The best plan that fits, or else the one that comes nearest.
  std::optional<Plan> search(const Candidates &candidates,
                             bool fewestPes) const {
    SmallVector<Grid> grids = candidates.worthTrying(estimator);
    if (grids.empty())
      return std::nullopt;
    // The smallest blocks are seldom far from the best, which spares pricing
    // most of the others.
    Plan finest = planOn(grids.back());
    std::optional<Plan> best;
    // Thousands of large grids miss by a little, so only some are tried.
    constexpr int64_t nearness = 256;
    int64_t nextPes = 0;
    for (const Grid &grid : grids) {
      int64_t pes = grid.width() * grid.height();
      bool isHopeless =
          fewestPes || !finest.memory.fits()
              ? pes < nextPes && &grid != &grids.back()
              : estimator.leastCyclesOn(grid) > finest.cycles * worthwhileGain;
      if (isHopeless)
        continue;
      keepBetter(best, &grid == &grids.back() ? finest : planOn(grid),
                 worthwhileGain);
      if (!best->memory.fits())
        nextPes = pes + pes / nearness;
      else if (fewestPes)
        break;
    }
    return best ? best : finest;
  }

  FailureOr<Plan> choose() {
    Target target = *Target::named(options.arch);
    Planar wafer = {target.width, target.height};
    Candidates candidates{findDomain(kernel), wafer, options.block};
    std::optional<Plan> plan;
    if (options.fabric) {
      candidates.fabric = {std::min(wafer[0], options.fabric->x),
                           std::min(wafer[1], options.fabric->y)};
    } else if (!options.wholeWafer) {
      plan = search({candidates.domain,
                     {defaultFabricSide, defaultFabricSide},
                     options.block},
                    /*fewestPes=*/false);
    }
    if (!plan || !plan->memory.fits())
      plan = search(candidates, !options.fabric && !options.wholeWafer);
    Planar most = candidates.fabric;
    if (plan && !options.fabric && !options.wholeWafer)
      most = {std::max(defaultFabricSide, plan->grid.width()),
              std::max(defaultFabricSide, plan->grid.height())};
    if (std::optional<Plan> snug = planWithoutZeros(most))
      keepBetter(plan, *snug, 1 / worthwhileGain);

    if (!plan)
      return emitError(kernel.getLoc())
             << "blocks of " << options.block->x << " x " << options.block->y
             << " need " << candidates.axisWith(0, options.block->x).pes
             << " x " << candidates.axisWith(1, options.block->y).pes
             << " PEs, but the fabric has " << candidates.fabric[0] << " x "
             << candidates.fabric[1] << "; allow more PEs or larger blocks";
    if (plan->memory.fits())
      return *plan;
    bool isSmallest =
        plan->grid.axes[0].block == 1 && plan->grid.axes[1].block == 1;
    return plan->memory.refuse(
        kernel.getLoc(), plan->grid,
        isSmallest ? "a PE holds all of the last axis and of each table, so "
                     "shorten those, or make the shortest axis the last"
        : options.block  ? "choose smaller blocks, or leave them to the planner"
        : options.fabric ? "allow more PEs"
                         : "the grid is too large for one wafer");
  }
};

} // namespace

static void record(func::FuncOp kernel, const Estimator &estimator,
                   const Plan &plan) {
  Builder builder(kernel);
  plan.grid.attachTo(kernel);
  if (plan.tactics.unrolls)
    kernel->setAttr(unrollAttribute, builder.getUnitAttr());
  if (plan.takesZerosBeyond)
    kernel->setAttr(zerosBeyondAttribute, builder.getUnitAttr());
  for (auto [sweep, part] : llvm::zip(estimator.getSweeps(), plan.sweeps)) {
    if (part.strips > 1)
      sweep.op->setAttr(stripsAttribute,
                        builder.getI64IntegerAttr(part.strips));
    sweep.op->setAttr(csl_stencil::chunkAttribute,
                      builder.getI64IntegerAttr(part.chunk));
    for (const PlannedSweep::Input &input : sweep.inputs)
      if (input.constant && !plan.tactics.hoists)
        input.constant->setAttr(pinnedAttribute, builder.getUnitAttr());
  }
}

FailureOr<Plan> wafer::planKernel(func::FuncOp kernel,
                                  const Estimator &estimator,
                                  const LoweringOptions &options) {
  FailureOr<Plan> plan = Search{kernel, estimator, options}.choose();
  if (succeeded(plan))
    record(kernel, estimator, *plan);
  return plan;
}
