#include "lowering/Plan/Estimate.h"
#include "lowering/Prepare/FieldAliases.h"
#include "lowering/Prepare/Statement.h"

using namespace mlir;
using namespace wafer;
using csl_stencil::Function;
using Step = Schedule::Step;

static constexpr double assumedTrips = 100;

// A first guess at the code, in bytes. The pipeline measures what comes out,
// and plans again with a reserve if that does not fit.
static constexpr int64_t baseCode = 800, codePerStep = 80, codePerScalarOp = 16,
                         codePerShift = 200, codePerReduction = 300;

static double runsOf(Operation *op) {
  double runs = 1;
  while ((op = op->getParentOp()))
    if (isa<LoopLikeOpInterface>(op))
      runs *= assumedTrips;
  return runs;
}

static stencil::LoadOp loadIfConstant(stencil::ApplyOp apply, Value input) {
  auto load = input.getDefiningOp<stencil::LoadOp>();
  auto loop = dyn_cast<LoopLikeOpInterface>(apply->getParentOp());
  return loop && loop.isDefinedOutsideOfLoop(load.getField()) &&
                 !mayWrite(loop, load.getField())
             ? load
             : stencil::LoadOp();
}

static bool isLiveDuring(stencil::AllocOp scratch, Operation *op) {
  Block *block = scratch->getBlock();
  Operation *here = block->findAncestorOpInBlock(*op);
  if (!here || here->isBeforeInBlock(scratch))
    return false;
  return llvm::any_of(scratch->getUsers(), [&](Operation *user) {
    // A load stands for the statement that follows it.
    if (isa<stencil::LoadOp>(user) && !user->use_empty())
      user = *user->user_begin();
    return !block->findAncestorOpInBlock(*user)->isBeforeInBlock(here);
  });
}

Estimator::Estimator(func::FuncOp kernel, const Target &target, int64_t reserve)
    : kernel(kernel), target(target), reserve(reserve) {
  auto scratchFields = collectOps<stencil::AllocOp>(kernel);
  for (auto apply : collectOps<stencil::ApplyOp>(kernel)) {
    Sweep sweep{apply, {}, Schedule::of(apply), {}, runsOf(apply)};
    for (auto [index, input] : llvm::enumerate(apply.getInputs()))
      sweep.inputs.push_back(
          {Footprint(apply, index), loadIfConstant(apply, input)});
    for (stencil::AllocOp scratch : scratchFields)
      if (isLiveDuring(scratch, apply))
        sweep.scratch.push_back(scratch.getType().getBox());
    sweeps.push_back(std::move(sweep));
  }
  kernel.walk([&](Operation *op) {
    if (isa<stencil::ReduceOp, stencil::ExtractOp>(op)) {
      reductionRuns += runsOf(op);
      ++reductions;
    }
  });
}

/// What an exchange needs beyond the field's own storage.
static Shape bufferOf(const Halo &halo, Shape block, int64_t height) {
  return halo.layout == csl_stencil::Layout::Ghost
             ? Shape{}
             : halo.bufferFor(block, height);
}

namespace {

/// A quantity that is paid once a chunk, and again for each cell of z in it.
template <typename T>
struct PerChunk {
  T fixed = 0, perCell = 0;
};

/// One sweep on one grid.
struct SweepCost {
  PerChunk<int64_t> bufferCells;
  PerChunk<double> cycles;
  int64_t scratchCells = 0, keptCells = 0, code = 0;

  void addExchange(const Halo &halo, Shape block, int64_t height,
                   int64_t margin, const Target &target) {
    double words = 0;
    if (std::optional<Halo::Move> own = halo.ownPart(block))
      addInstruction(own->size[0] * own->size[1], own->size[0],
                     target.cyclesPerMove);
    for (const Halo::Phase &phase : halo.phases(block))
      for (const Halo::Shift &shift : phase.shifts) {
        code += codePerShift;
        cycles.fixed +=
            phase.repeats * (Halo::goesInTurns(shift, height)
                                 ? 2 * shift.size() * Target::cyclesPerTurn
                                 : Target::cyclesPerShift);
        for (const Halo::Transfer &transfer : shift)
          words +=
              phase.repeats * transfer.move.size[0] * transfer.move.size[1];
      }
    cycles.perCell += words * Target::cyclesPerShiftedWord;
    cycles.fixed += margin * words * Target::cyclesPerShiftedWord;
    int64_t columns = cellsIn(bufferOf(halo, block, 1));
    bufferCells.perCell += columns;
    bufferCells.fixed += columns * margin;
  }

  void addInstruction(int64_t columns, int64_t rows, double cyclesPerCell) {
    cycles.fixed += Target::cyclesPerVectorStart + rows * Target::cyclesPerRow;
    cycles.perCell += columns * cyclesPerCell;
  }
};

} // namespace

static double cyclesPerCell(const Step &step, const Target &target) {
  if (step.kind == Step::Kind::Scalar)
    return Target::cyclesPerScalarOp *
           (2 + step.scalarOps + step.inputs.size());
  // A link's first step also pays for its send.
  if (step.kind == Step::Kind::Arrive)
    return Target::cyclesPerShiftedWord / (step.distance == 1 ? 1 : 2);
  if (step.function == Function::Mul || step.function == Function::MulAdd)
    return Target::cyclesPerMultiply;
  return step.inputs.size() == 2 ? target.cyclesPerAdd : target.cyclesPerMove;
}

static SweepCost costOf(const Estimator::Sweep &sweep, const Grid &grid,
                        bool hoists, const Target &target) {
  SweepCost cost;
  stencil::BoxRef box = stencil::ApplyOp(sweep.op).getBox();
  int64_t height = box[2].size();
  SmallVector<Schedule::Exchange> exchanges;
  for (const Estimator::Input &input : sweep.inputs) {
    exchanges.emplace_back();
    Footprint::Exchange needed = input.footprint.exchangeOn(grid);
    Shape block = grid.blockOf(input.footprint.inputBox());
    int64_t margin = needed.highest - needed.lowest;
    for (Planar hops : needed.relays) {
      cost.scratchCells += cellsIn(grid.storageOf(input.footprint.inputBox()));
      cost.addExchange(input.footprint.relayOver(grid, hops), block, height, 0,
                       target);
    }
    if (needed.halo.isEmpty())
      continue;
    bool isArriving = needed.halo.layout == csl_stencil::Layout::Arrival;
    if (isArriving && !(hoists && input.constant)) {
      exchanges.back().arrivals = needed.halo.arrivalsOn(grid);
      continue;
    }
    if (isArriving)
      needed.halo.layout = csl_stencil::Layout::Star;
    if (hoists && input.constant)
      cost.keptCells += cellsIn(bufferOf(needed.halo, block, height + margin));
    else
      cost.addExchange(needed.halo, block, height, margin, target);
  }

  int64_t rows = grid.axes[0].localHull(box[0]).size();
  int64_t columns = rows * grid.axes[1].localHull(box[1]).size();
  std::optional<Schedule> onArrival;
  if (grid.hasRadii())
    onArrival = Schedule::of(sweep.op, exchanges);
  const Schedule &schedule = onArrival ? *onArrival : sweep.schedule;
  for (const Step &step : schedule.steps) {
    cost.addInstruction(columns, height == 1 ? rows : columns,
                        cyclesPerCell(step, target));
    cost.code += codePerStep + codePerScalarOp * step.scalarOps;
  }
  cost.bufferCells.perCell += schedule.temporaries * columns;
  for (stencil::BoxRef scratch : sweep.scratch)
    cost.scratchCells += cellsIn(grid.storageOf(scratch));
  return cost;
}

static void addArguments(MemoryTable &memory, func::FuncOp kernel,
                         const Grid &grid) {
  for (BlockArgument argument : kernel.getArguments()) {
    int64_t cells = 0;
    if (auto field = dyn_cast<stencil::FieldType>(argument.getType()))
      cells = cellsIn(grid.storageOf(field.getBox()));
    else if (auto table = dyn_cast<MemRefType>(argument.getType()))
      cells = table.getNumElements();
    auto name = kernel.getArgAttrOfType<StringAttr>(argument.getArgNumber(),
                                                    stencil::nameAttribute);
    memory.add(name ? name.getValue() : "an array",
               cells * Target::bytesPerCell);
  }
}

std::array<int64_t, 4> Estimator::widestReach(const Grid &grid) const {
  std::array<int64_t, 4> widest = {};
  for (const Sweep &sweep : sweeps)
    for (const Input &input : sweep.inputs) {
      Halo halo = input.footprint.exchangeOn(grid).halo;
      for (auto [width, reach] : llvm::zip(widest, halo.reach))
        width = std::max(width, reach);
    }
  return widest;
}

Grid Estimator::withGhosts(Grid grid) const {
  grid.ghost = widestReach(grid);
  return grid;
}

std::optional<Grid> Estimator::withRadii(Grid grid) const {
  if (grid.axes[0].block != 1 || grid.axes[1].block != 1 || grid.fold)
    return std::nullopt;
  grid.radii = widestReach(grid);
  bool isAllOnArrival = reductions == 0 && *llvm::max_element(grid.radii) <=
                                               Target::longestMulticast;
  for (const Sweep &sweep : sweeps)
    for (const Input &input : sweep.inputs) {
      Footprint::Exchange needed = input.footprint.exchangeOn(grid);
      isAllOnArrival &= needed.relays.empty() &&
                        (needed.halo.isEmpty() ||
                         needed.halo.layout == csl_stencil::Layout::Arrival);
    }
  if (!isAllOnArrival)
    for (int64_t &radius : grid.radii)
      radius = std::min<int64_t>(radius, 1);
  return grid;
}

Plan Estimator::planOn(const Grid &grid, bool hoists) const {
  // Keeping a halo takes shifts, which a link of greater radius cannot carry.
  hoists &= *llvm::max_element(grid.radii) <= 1;
  Plan plan{grid, hoists};
  SmallVector<SweepCost> costs;
  int64_t code = baseCode + reserve + reductions * codePerReduction, kept = 0;
  for (const Sweep &sweep : sweeps) {
    costs.push_back(costOf(sweep, grid, hoists, target));
    code += costs.back().code;
    kept += costs.back().keptCells;
  }
  addArguments(plan.memory, kernel, grid);
  plan.memory.add("halos of constant fields", kept * Target::bytesPerCell);
  plan.memory.add(MemoryTable::code, code);
  plan.memory.add("memcpy and the stack", Target::systemBytes);

  int64_t freeCells =
      (Target::bytesPerPe - plan.memory.bytes()) / Target::bytesPerCell;
  int64_t workingCells = 0;
  for (auto [sweep, cost] : llvm::zip(sweeps, costs)) {
    stencil::ApplyOp apply = sweep.op;
    int64_t height = apply.getBox()[2].size(), longest = height;
    int64_t fixed = cost.scratchCells + cost.bufferCells.fixed;
    if (cost.bufferCells.perCell > 0 && !apply.getScanAxis())
      longest = std::clamp<int64_t>(
          (freeCells - fixed) / cost.bufferCells.perCell, 1, height);
    // The fewest chunks, made as even as they can be.
    int64_t count = llvm::divideCeilSigned(height, longest);
    int64_t chunk = llvm::divideCeilSigned(height, count);
    plan.chunks.push_back(chunk);
    plan.cycles +=
        sweep.runs * (count * cost.cycles.fixed + height * cost.cycles.perCell);
    workingCells =
        std::max(workingCells, fixed + chunk * cost.bufferCells.perCell);
  }
  plan.memory.add("receive buffers and temporaries",
                  workingCells * Target::bytesPerCell);
  plan.cycles += reductionRuns * Target::cyclesPerReductionHop *
                 (grid.axes[0].pes + grid.axes[1].pes - 2);
  return plan;
}
