// Searches the ways to deal a kernel's cells to PEs.

#include "lowering/Options.h"
#include "lowering/Passes.h"
#include "lowering/Plan/Explain.h"
#include "lowering/Prepare/Statement.h"

namespace wafer {
#define GEN_PASS_DEF_PLANPASS
#include "lowering/Passes.h.inc"
} // namespace wafer

using namespace mlir;
using namespace wafer;
using stencil::Interval;

static constexpr int64_t defaultFabricSide = 64, mostStrips = 4;
/// How much faster a plan must be to be worth more PEs, or more memory.
static constexpr double worthwhileGain = 1.02, worthwhileTactic = 1.01;

/// The cells that some field has, along x and y.
static std::array<Interval, 2> findDomain(func::FuncOp kernel,
                                          bool withZeros = true) {
  std::array<Interval, 2> domain = {Interval::uniform(), Interval::uniform()};
  auto include = [&](stencil::BoxRef box) {
    for (size_t axis : {0, 1})
      domain[axis] = domain[axis].hull(box[axis]);
  };
  for (Type type : kernel.getArgumentTypes())
    if (auto field = dyn_cast<stencil::FieldType>(type))
      include(field.getBox());
  kernel.walk([&](stencil::AllocOp scratch) {
    auto bounds = scratch->getAttrOfType<DenseI64ArrayAttr>(nonZeroAttribute);
    if (bounds && !withZeros)
      include({{bounds[0], bounds[1]}, {bounds[2], bounds[3]}});
    else
      include(scratch.getType().getBox());
  });
  return domain;
}

/// Of plans that do not fit, the smaller is better.
static void keepBetter(std::optional<Plan> &best, Plan plan, double leastGain) {
  if (!best ||
      (best->memory.fits()
           ? plan.memory.fits() && plan.cycles * leastGain < best->cycles
           : plan.memory.bytes() < best->memory.bytes()))
    best = std::move(plan);
}

namespace {

/// The grids that fit a rectangle of PEs.
struct Candidates {
  std::array<Interval, 2> domain;
  Planar fabric;
  ArrayRef<int64_t> block;

  bool isLine() const { return domain[1].isUniform(); }

  Grid::Axis axisWith(size_t axis, int64_t cellsPerPe) const {
    Interval cells = domain[axis];
    cellsPerPe = std::min(cellsPerPe, cells.size());
    return {cells.isUniform() ? 0 : cells.lower, cellsPerPe,
            llvm::divideCeilSigned(cells.size(), cellsPerPe)};
  }

  /// For each number of PEs, the smallest block that needs no more.
  SmallVector<Grid::Axis> choicesAlong(size_t axis) const {
    int64_t most = isLine() ? fabric[0] * fabric[1] : fabric[axis];
    SmallVector<Grid::Axis> choices;
    if (!block.empty()) {
      if (Grid::Axis only = axisWith(axis, block[axis]); only.pes <= most)
        choices.push_back(only);
      return choices;
    }
    int64_t cells = domain[axis].size();
    for (int64_t pes = 1; pes <= std::min(most, cells); ++pes) {
      int64_t cellsPerPe = llvm::divideCeilSigned(cells, pes);
      if (choices.empty() || cellsPerPe < choices.back().block)
        choices.push_back(axisWith(axis, cellsPerPe));
    }
    return choices;
  }

  Grid gridOf(Grid::Axis x, Grid::Axis y) const {
    Grid grid{{x, y}};
    if (x.pes > fabric[0]) {
      int64_t rows = llvm::divideCeilSigned(x.pes, fabric[0]);
      grid.fold = llvm::divideCeilSigned(x.pes, rows);
      grid.axes[0].pes = rows * grid.fold;
    }
    return grid;
  }

  /// The one of the smallest blocks, and those whose arrays fit. Those of fewer
  /// PEs come first.
  SmallVector<Grid> worthTrying(const Estimator &estimator) const {
    SmallVector<Grid> grids;
    SmallVector<Grid::Axis> alongX = choicesAlong(0), alongY = choicesAlong(1);
    for (Grid::Axis x : llvm::reverse(alongX))
      for (Grid::Axis y : llvm::reverse(alongY)) {
        Grid grid = gridOf(x, y);
        if (!grids.empty() && !estimator.mayFit(grid))
          break;
        grids.push_back(grid);
      }
    llvm::sort(grids, [](const Grid &a, const Grid &b) {
      auto keyOf = [](const Grid &grid) {
        return std::tuple(grid.width() * grid.height(), grid.axes[0].pes,
                          -grid.axes[0].block);
      };
      return keyOf(a) < keyOf(b);
    });
    return grids;
  }
};

struct PlanPass : wafer::impl::PlanPassBase<PlanPass> {
  using PlanPassBase::PlanPassBase;

  SmallVector<int64_t> mostPes, givenBlock;
  LoweringOptions allowed;

  void runOnOperation() override {
    mostPes.assign(fabric.begin(), fabric.end());
    givenBlock.assign(block.begin(), block.end());
    allowed.exchange = exchange;
    allowed.disabled.assign(disable.begin(), disable.end());
    std::optional<Target> target = Target::named(arch);
    auto isPair = [](ArrayRef<int64_t> sizes) {
      return sizes.empty() ||
             (sizes.size() == 2 && sizes[0] > 0 && sizes[1] > 0);
    };
    if (!target || !isPair(mostPes) || !isPair(givenBlock)) {
      emitError(getOperation()->getLoc(),
                "a plan needs wse2 or wse3, and two positive numbers for a "
                "fabric or a block");
      return signalPassFailure();
    }
    for (auto kernel : collectOps<func::FuncOp>(getOperation())) {
      if (failed(verifySerialised(kernel)))
        return signalPassFailure();
      Estimator estimator(kernel, *target, reserve);
      FailureOr<Plan> plan = choose(kernel, estimator, *target);
      if (failed(plan))
        return signalPassFailure();
      record(kernel, estimator, *plan);
      if (explain)
        explainPlan(kernel, estimator, *plan, !givenBlock.empty());
    }
  }

  bool isAllowed(StringRef way) const {
    return allowed.exchange == way ||
           (allowed.exchange == "auto" && allowed.isEnabled(way));
  }

  /// The ways to exchange with the blocks of `grid`.
  SmallVector<Grid> variantsOf(const Estimator &estimator,
                               const Grid &grid) const {
    std::optional<Grid> onArrival = estimator.withRadii(grid);
    SmallVector<Grid> variants;
    // Blocks of several columns cannot take cells on arrival, and are buffered.
    if (isAllowed("buffered") || (isAllowed("arrival") && !onArrival))
      variants.push_back(grid);
    if (isAllowed("ghost")) {
      Grid padded = estimator.withGhosts(grid);
      variants.push_back(padded);
      // A few spare cells move each row to other memory banks.
      if (allowed.isEnabled("pad-banks") && padded.ghost[2] + padded.ghost[3])
        for (int64_t spare = 1; spare < Target::bankPeriod; ++spare) {
          ++padded.ghost[3];
          variants.push_back(padded);
        }
    }
    if (isAllowed("arrival") && onArrival)
      variants.push_back(*onArrival);
    if (estimator.hasDistantReads && allowed.isEnabled("wrap") &&
        allowed.isEnabled("turns"))
      for (Grid ring : llvm::to_vector(variants)) {
        ring.wraps = *llvm::max_element(ring.radii) <= 1;
        variants.push_back(ring);
      }
    return variants;
  }

  /// The plainest come first.
  SmallVector<Tactics> tacticsFor(const Estimator &estimator) const {
    SmallVector<Tactics> choices = {
        {allowed.isEnabled("hoist-exchange"), false, allowed.isEnabled("turns"),
         allowed.isEnabled("pad-banks"), allowed.isEnabled("full-stencil")}};
    auto addOpposite = [&](bool Tactics::*choice) {
      for (Tactics tactics : llvm::to_vector(choices)) {
        tactics.*choice = !(tactics.*choice);
        choices.push_back(tactics);
      }
    };
    if (choices.front().hoists && estimator.hasConstantInput)
      addOpposite(&Tactics::hoists);
    if (allowed.isEnabled("unroll") && estimator.hasRotation)
      addOpposite(&Tactics::unrolls);
    return choices;
  }

  Plan planOn(const Estimator &estimator, const Grid &grid) const {
    std::optional<Plan> best;
    SmallVector<Grid> variants = variantsOf(estimator, grid);
    for (int64_t strips = 1; strips <= mostStrips; strips *= 2) {
      for (Tactics tactics : tacticsFor(estimator))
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
  std::optional<Plan> planWithoutZeros(func::FuncOp kernel,
                                       const Estimator &estimator,
                                       Planar most) const {
    Candidates columns{findDomain(kernel, /*withZeros=*/false), most};
    Grid grid{{columns.axisWith(0, 1), columns.axisWith(1, 1)}};
    if (columns.domain == findDomain(kernel) || !isAllowed("arrival") ||
        grid.width() > most[0] || grid.height() > most[1] ||
        llvm::any_of(givenBlock, [](int64_t cells) { return cells != 1; }))
      return std::nullopt;
    grid = *estimator.withRadii(grid);
    if (!estimator.takesAllOnArrival(grid) ||
        std::max(grid.radii[0], grid.radii[1]) >= grid.width() ||
        std::max(grid.radii[2], grid.radii[3]) >= grid.height())
      return std::nullopt;
    std::optional<Plan> best;
    for (Tactics tactics : tacticsFor(estimator)) {
      tactics.hoists = false;
      keepBetter(best, estimator.planOn(grid, tactics), worthwhileTactic);
    }
    best->takesZerosBeyond = true;
    return best;
  }

  /// The best plan that fits, or else the one that comes nearest.
  std::optional<Plan> search(const Estimator &estimator,
                             const Candidates &candidates,
                             bool fewestPes) const {
    SmallVector<Grid> grids = candidates.worthTrying(estimator);
    if (grids.empty())
      return std::nullopt;
    // The smallest blocks are seldom far from the best, which spares pricing
    // most of the others.
    Plan finest = planOn(estimator, grids.back());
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
      keepBetter(best, planOn(estimator, grid), worthwhileGain);
      if (!best->memory.fits())
        nextPes = pes + pes / nearness;
      else if (fewestPes)
        break;
    }
    return best ? best : finest;
  }

  FailureOr<Plan> choose(func::FuncOp kernel, const Estimator &estimator,
                         const Target &target) const {
    Planar wafer = {target.width, target.height};
    Candidates candidates{findDomain(kernel), wafer, givenBlock};
    std::optional<Plan> plan;
    if (!mostPes.empty()) {
      candidates.fabric = {std::min(wafer[0], mostPes[0]),
                           std::min(wafer[1], mostPes[1])};
    } else if (!wholeWafer) {
      plan = search(estimator,
                    {candidates.domain,
                     {defaultFabricSide, defaultFabricSide},
                     givenBlock},
                    false);
    }
    if (!plan || !plan->memory.fits())
      plan = search(estimator, candidates, mostPes.empty() && !wholeWafer);
    Planar most = candidates.fabric;
    if (plan && mostPes.empty() && !wholeWafer)
      most = {std::max(defaultFabricSide, plan->grid.width()),
              std::max(defaultFabricSide, plan->grid.height())};
    if (std::optional<Plan> snug = planWithoutZeros(kernel, estimator, most))
      keepBetter(plan, *snug, 1 / worthwhileGain);

    if (!plan)
      return emitError(kernel.getLoc())
             << "blocks of " << givenBlock[0] << " x " << givenBlock[1]
             << " need " << candidates.axisWith(0, givenBlock[0]).pes << " x "
             << candidates.axisWith(1, givenBlock[1]).pes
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
        : !givenBlock.empty()
            ? "choose smaller blocks, or leave them to the planner"
        : !mostPes.empty() ? "allow more PEs"
                           : "the grid is too large for one wafer");
  }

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
};

} // namespace
