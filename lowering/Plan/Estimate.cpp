#include "lowering/Plan/Estimate.h"
#include "lowering/Loops/Rotation.h"
#include "lowering/Prepare/Statement.h"

using namespace mlir;
using namespace wafer;
using Addresses = PlannedSweep::Addresses;

static constexpr uint64_t assumedTrips = 100;
static constexpr int64_t baseCode = 800, codePerReduction = 300;

static Addresses addressOf(Value field) {
  if (isFixedArray(field))
    return Addresses::Known;
  auto variable = dyn_cast<BlockArgument>(field);
  auto loop = dyn_cast<scf::ForOp>(field.getParentBlock()->getParentOp());
  std::optional<Rotation> rotation =
      variable && loop ? Rotation::of(loop) : std::nullopt;
  return rotation && rotation->successors.contains(variable.getArgNumber() - 1)
             ? Addresses::KnownIfUnrolled
             : Addresses::Unknown;
}

static int64_t unrolledCopiesOf(Operation *op) {
  int64_t copies = 1;
  while (auto loop = op->getParentOfType<scf::ForOp>()) {
    copies *= Rotation::of(loop).value_or(Rotation()).period;
    op = loop;
  }
  return copies;
}

static stencil::LoadOp loadIfConstant(stencil::ApplyOp apply, Value input,
                                      LoopWrites &writes) {
  auto load = input.getDefiningOp<stencil::LoadOp>();
  auto loop = dyn_cast<LoopLikeOpInterface>(apply->getParentOp());
  return loop && loop.isDefinedOutsideOfLoop(load.getField()) &&
                 !writes.of(loop).mayInclude(load.getField())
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

void Estimator::addSweep(stencil::ApplyOp apply,
                         ArrayRef<stencil::AllocOp> scratchFields,
                         LoopWrites &writes) {
  PlannedSweep sweep{
      apply, {}, Schedule::of(apply), {}, runsOf(apply, assumedTrips)};
  for (auto [index, input] : llvm::enumerate(apply.getInputs())) {
    sweep.inputs.push_back(
        {Footprint(apply, index), loadIfConstant(apply, input, writes)});
    sweep.addresses = std::max(sweep.addresses, addressOf(fieldOf(input)));
    hasConstantInput |= bool(sweep.inputs.back().constant);
    hasDistantReads |= sweep.inputs.back().footprint.hasDistantReads();
  }
  for (Value result : apply.getResults())
    sweep.addresses =
        std::max(sweep.addresses, addressOf(storeOf(result).getField()));
  sweep.copies = unrolledCopiesOf(apply);
  hasRotation |= sweep.copies > 1;
  for (stencil::AllocOp scratch : scratchFields)
    if (isLiveDuring(scratch, apply))
      sweep.scratch.push_back(scratch.getType().getBox());
  leastCodeBytes += SweepCost::codeBytesOf(sweep.schedule);
  sweeps.push_back(std::move(sweep));
}

Estimator::Estimator(func::FuncOp kernel, const Target &target, int64_t reserve)
    : target(target), reserve(reserve), leastCodeBytes(baseCode + reserve) {
  for (auto [number, type] : llvm::enumerate(kernel.getArgumentTypes())) {
    auto name =
        kernel.getArgAttrOfType<StringAttr>(number, stencil::nameAttribute);
    if (isa<stencil::FieldType, MemRefType>(type))
      arrays.push_back({name ? name.getValue() : "an array", type});
  }
  auto scratchFields = collectOps<stencil::AllocOp>(kernel);
  LoopWrites writes;
  for (auto apply : collectOps<stencil::ApplyOp>(kernel))
    addSweep(apply, scratchFields, writes);
  for (auto cell : collectOps<stencil::ExtractOp>(kernel))
    if (!cell->hasAttr(deferredAttribute))
      reductions.push_back({cell,
                            {},
                            runsOf(cell, assumedTrips),
                            0,
                            Target::cyclesPerComparisonOnTheWay});
  for (auto reduce : collectOps<stencil::ReduceOp>(kernel)) {
    Reduction reduction{
        reduce, stencil::boxOf(reduce.getTemp()), runsOf(reduce, assumedTrips),
        Target::cyclesPerAccumulation, Target::cyclesPerComparisonOnTheWay};
    if (!reduce.getType().isF32() ||
        reduce.getKind() == stencil::Reduction::Min)
      reduction.cyclesPerCell = 5 * Target::cyclesPerScalarOp;
    else if (reduce.getKind() == stencil::Reduction::Sum)
      reduction.cyclesOnTheWay = Target::cyclesPerSumOnTheWay;
    else if (!reduce.getNoNans())
      reduction.cyclesPerCell *= 2;
    reductions.push_back(reduction);
  }
}

Cycles Estimator::cyclesOf(const Reduction &reduction, const Grid &grid) const {
  Cycles cycles;
  cycles.messages = double(grid.width() + grid.height() - 2) *
                    (target.cyclesPerMessage + reduction.cyclesOnTheWay +
                     target.cyclesPerHop);
  if (stencil::BoxRef box = reduction.box; !box.empty())
    cycles.arithmetic =
        reduction.cyclesPerCell * double(cellsIn(grid.largestShareOf(box)));
  return cycles;
}

double Estimator::leastCyclesOn(const Grid &grid) const {
  double cycles = 0;
  for (const PlannedSweep &sweep : sweeps) {
    stencil::BoxRef box = stencil::ApplyOp(sweep.op).getBox();
    double perCell = 0;
    for (const Schedule::Step &step : sweep.schedule.steps)
      perCell += step.function == csl_stencil::Function::MulAdd
                     ? Target::cyclesPerMultiply
                     : target.cyclesPerMove;
    cycles += sweep.runs * perCell * double(cellsIn(grid.largestShareOf(box)));
  }
  return cycles;
}

void Estimator::addArrays(MemoryTable &memory, const Grid &grid) const {
  for (const Array &array : arrays) {
    auto field = dyn_cast<stencil::FieldType>(array.type);
    int64_t cells = field ? cellsIn(grid.storageOf(field.getBox()))
                          : cast<MemRefType>(array.type).getNumElements();
    memory.add(array.name, cells * Target::bytesPerCell);
  }
}

bool Estimator::mayFit(const Grid &grid) const {
  MemoryTable memory;
  addArrays(memory, grid);
  return memory.bytes() + leastCodeBytes + Target::systemBytes <=
         Target::bytesPerPe;
}

std::array<int64_t, 4> Estimator::widestReach(const Grid &grid) const {
  std::array<int64_t, 4> widest = {};
  for (const PlannedSweep &sweep : sweeps)
    for (const PlannedSweep::Input &input : sweep.inputs) {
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

bool Estimator::takesAllOnArrival(const Grid &grid) const {
  for (const PlannedSweep &sweep : sweeps)
    for (const PlannedSweep::Input &input : sweep.inputs) {
      Footprint::Exchange needed = input.footprint.exchangeOn(grid);
      if (!needed.relays.empty() ||
          (!needed.halo.isEmpty() &&
           needed.halo.layout != csl_stencil::Layout::Arrival))
        return false;
    }
  return true;
}

std::optional<Grid> Estimator::withRadii(Grid grid) const {
  if (grid.axes[0].block != 1 || grid.axes[1].block != 1 || grid.fold)
    return std::nullopt;
  grid.radii = widestReach(grid);
  if (*llvm::max_element(grid.radii) > Target::longestMulticast ||
      !takesAllOnArrival(grid))
    for (int64_t &radius : grid.radii)
      radius = std::min<int64_t>(radius, 1);
  return grid;
}

Plan Estimator::planOn(const Grid &grid, Tactics tactics) const {
  // Keeping a halo takes shifts, which a link of greater radius cannot carry.
  tactics.hoists &= *llvm::max_element(grid.radii) <= 1;
  Plan plan{grid, tactics};
  SmallVector<SweepCost> costs;
  int64_t code = baseCode + reserve +
                 int64_t(reductions.size()) * codePerReduction,
          kept = 0;
  for (const PlannedSweep &sweep : sweeps) {
    costs.push_back(SweepCost::of(sweep, grid, tactics, target));
    code += costs.back().codeBytes;
    kept += costs.back().keptCells;
  }
  addArrays(plan.memory, grid);
  plan.memory.add("halos of constant fields", kept * Target::bytesPerCell);
  plan.memory.add(MemoryTable::code, code);
  plan.memory.add(MemoryTable::system, Target::systemBytes);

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
    // Whole periods keep every chunk of a field in the same memory banks.
    if (auto whole = int64_t(llvm::alignTo(chunk, Target::bankPeriod));
        count > 1 && whole <= longest)
      chunk = whole;
    auto inAll = [&](SweepCost::PerChunk<double> part) {
      return double(count) * part.fixed + double(height) * part.perCell;
    };
    plan.sweeps.push_back(
        {chunk, cost.strips, {inAll(cost.arithmetic), inAll(cost.messages)}});
    plan.cycles += sweep.runs * plan.sweeps.back().cycles.total();
    workingCells =
        std::max(workingCells, fixed + chunk * cost.bufferCells.perCell);
  }
  plan.memory.add("receive buffers and temporaries",
                  workingCells * Target::bytesPerCell);
  for (const Reduction &reduction : reductions)
    plan.cycles += reduction.runs * cyclesOf(reduction, grid).total();
  return plan;
}
