#include "lowering/Plan/SweepCost.h"
#include "lowering/Prepare/Statement.h"

using namespace mlir;
using namespace wafer;
using csl_stencil::Function;
using csl_stencil::Layout;
using Step = Schedule::Step;

// A first guess at the code, in bytes. The pipeline measures what comes out,
// and plans again with a reserve if that does not fit.
static constexpr int64_t codePerStep = 80, codePerScalarOp = 16,
                         codePerTransfer = 100;

namespace {

/// How a descriptor passes over a box of cells in an array.
struct Walk {
  /// The least that a cell costs, for its distance from the last.
  double slowestCell = 0;
  /// The runs of evenly spaced cells that it is made of.
  int64_t rows = 1;

  static Walk over(Shape box, Shape storage) {
    Walk walk;
    int64_t stride = 1, next = 0;
    for (size_t axis : {2, 1, 0}) {
      if (box[axis] > 1) {
        if (next == 0)
          walk.slowestCell = Target::cyclesAtStride(stride);
        else if (walk.rows > 1 || next != stride)
          walk.rows *= box[axis];
        next = box[axis] * stride;
      }
      stride *= storage[axis];
    }
    return walk;
  }

  Walk slower(Walk other) const {
    return {std::max(slowestCell, other.slowestCell),
            std::max(rows, other.rows)};
  }
};

class Pricer {
public:
  Pricer(const PlannedSweep &sweep, const Grid &grid, Tactics tactics,
         const Target &target)
      : sweep(sweep), op(sweep.op), grid(grid), tactics(tactics),
        target(target), window(grid.largestShareOf(op.getBox())),
        storage(grid.storageOf(
            stencil::boxOf(storeOf(op.getResult(0)).getField()))),
        walk(Walk::over(window, storage)) {
    using Addresses = PlannedSweep::Addresses;
    if (sweep.addresses == Addresses::Unknown ||
        (sweep.addresses == Addresses::KnownIfUnrolled && !tactics.unrolls))
      fieldOperand = Target::cyclesPerRunTimeOperand;
  }

  SweepCost run() {
    exchanges = llvm::map_to_vector(
        sweep.inputs, [&](const auto &input) { return addInput(input); });
    std::optional<Schedule> onColumns;
    if (grid.axes[0].block == 1 && grid.axes[1].block == 1)
      onColumns = Schedule::of(op, exchanges);
    const Schedule &schedule = onColumns ? *onColumns : sweep.schedule;
    int64_t rows = grid.axes[0].localHull(op.getBox()[0]).size();
    if (window[2] == 1 && schedule.temporaries > 0 && rows >= tactics.strips)
      cost.strips = tactics.strips;
    cost.codeBytes += cost.strips * SweepCost::codeBytesOf(schedule);
    for (const Step &step : schedule.steps)
      addStep(step, schedule);
    cost.arithmetic.perCell += double(columns()) * bankConflicts(schedule);
    cost.bufferCells.perCell += schedule.temporaries *
                                llvm::divideCeilSigned(rows, cost.strips) *
                                grid.axes[1].localHull(op.getBox()[1]).size();
    for (stencil::BoxRef scratch : sweep.scratch)
      cost.scratchCells += cellsIn(grid.storageOf(scratch));
    if (tactics.unrolls)
      cost.codeBytes *= sweep.copies;
    return cost;
  }

private:
  int64_t columns() const { return window[0] * window[1]; }

  static void addInstruction(SweepCost::PerChunk<double> &cycles, double start,
                             int64_t columns, double rate, Walk walk,
                             double times = 1) {
    cycles.fixed +=
        times * (start + double(walk.rows - 1) * Target::cyclesPerRow);
    cycles.perCell +=
        times * double(columns) * std::max(rate, walk.slowestCell);
  }

  Schedule::Exchange addInput(const PlannedSweep::Input &input) {
    stencil::BoxRef box = input.footprint.inputBox();
    Footprint::Exchange needed = input.footprint.exchangeOn(grid);
    for (Planar hops : needed.relays) {
      cost.scratchCells += cellsIn(grid.storageOf(box));
      addExchange(input.footprint.relayOver(grid, hops), box, 0);
      addInstruction(cost.messages, 2 * fieldOperand, columns(),
                     target.cyclesPerMove, walk);
    }
    if (needed.halo.isEmpty())
      return {};
    bool isKept = tactics.hoists && input.constant;
    if (needed.halo.layout == Layout::Arrival) {
      if (!isKept)
        return {0, needed.halo.arrivalsOn(grid)};
      needed.halo.layout = Layout::Star;
    }
    int64_t margin = needed.highest - needed.lowest;
    Shape buffer = needed.halo.bufferFor(grid.blockOf(box), window[2] + margin);
    if (needed.halo.layout == Layout::Tile)
      walk = walk.slower(Walk::over(window, buffer));
    if (!isKept)
      addExchange(needed.halo, box, margin);
    else if (needed.halo.layout != Layout::Ghost)
      cost.keptCells += cellsIn(buffer);
    return {tactics.accumulatesStars && margin == 0 ? needed.halo.starRadius()
                                                    : 0};
  }

  void addExchange(const Halo &halo, stencil::BoxRef box, int64_t margin) {
    Shape block = grid.blockOf(box);
    int64_t height = box[2].isUniform() ? 1 : window[2] + margin;
    bool isInField = halo.layout == Layout::Ghost;
    Shape array =
        isInField ? grid.storageOf(box) : halo.bufferFor(block, height);
    SweepCost::PerChunk<double> cycles;
    auto addMove = [&](Halo::Move move, double rate, double times) {
      Shape cells = {move.size[0], move.size[1], height};
      addInstruction(cycles,
                     Target::cyclesPerConstantOperand +
                         (isInField || move.isFromSource
                              ? fieldOperand
                              : Target::cyclesPerConstantOperand),
                     move.size[0] * move.size[1], rate,
                     Walk::over(cells, array), times);
    };
    if (std::optional<Halo::Move> own = halo.ownPart(block))
      addMove(*own, target.cyclesPerMove, 1);

    bool goesAround = grid.wraps && halo.layout == Layout::Relay;
    for (const Halo::Phase &phase : halo.phases(block, tactics.takesTurns))
      for (const Halo::Shift &shift : phase.shifts) {
        auto repeats = double(phase.repeats);
        double wait = tactics.takesTurns ? 0 : Target::cyclesPerResumption;
        double slowest = 0;
        for (const Halo::Transfer &transfer : shift) {
          cost.codeBytes += codePerTransfer;
          int64_t pes = grid.axes[unsigned(transfer.link) / 2].pes;
          // Of two PEs, one only sends along a link and one only receives.
          auto halves = double(goesAround ? 2 : std::min<int64_t>(pes - 1, 2));
          addMove(transfer.move, Target::cyclesPerWavelet, halves * repeats);
          if (!tactics.takesTurns)
            wait += 2 * Target::cyclesPerAsyncTransfer;
          if (pes > 1)
            slowest = std::max(
                slowest,
                2 * target.cyclesPerMessage +
                    (goesAround ? double(pes) * target.cyclesPerHop : 0));
        }
        cycles.fixed += repeats * (wait + slowest);
      }
    if (box[2].isUniform())
      cycles = {cycles.fixed + cycles.perCell, 0};
    cost.messages.fixed += cycles.fixed + double(margin) * cycles.perCell;
    cost.messages.perCell += cycles.perCell;

    if (!isInField) {
      cost.bufferCells.perCell += array[0] * array[1];
      cost.bufferCells.fixed += array[0] * array[1] * margin;
    }
  }

  double startOf(const Step &step, const Schedule &schedule) const {
    auto operandAt = [&](bool isInField) {
      return isInField ? fieldOperand : Target::cyclesPerConstantOperand;
    };
    double cycles = operandAt(step.output.has_value());
    for (const Schedule::Operand &input : step.inputs)
      if (input.step)
        cycles += operandAt(schedule.steps[*input.step].output.has_value());
      else if (!invariantOf(input.value))
        cycles += fieldOperand;
    return cycles;
  }

  void addArrival(const Step &step, double start) {
    int64_t pes = grid.axes[step.side / 2].pes;
    int64_t radius = grid.radii[step.side];
    // A link has a turn for each distance, and one more for the send.
    auto addTurn = [&](double cycles) {
      cycles += Target::cyclesPerConstantOperand +
                (radius > 1 ? Target::cyclesPerMulticastTurn
                            : target.cyclesPerMessage / 2);
      addInstruction(cost.messages, cycles, 1, Target::cyclesPerWavelet, {});
    };
    if (step.distance < pes)
      addTurn(start);
    if (step.distance == 1 && pes > 2)
      addTurn(fieldOperand);
  }

  void addStep(const Step &step, const Schedule &schedule) {
    double start = double(cost.strips) * startOf(step, schedule);
    if (step.kind == Step::Kind::Arrive)
      return addArrival(step, start);
    if (step.kind == Step::Kind::Scalar) {
      cost.arithmetic.fixed += Target::cyclesPerLoopPass *
                               double(window[2] > 1 ? columns() : window[0]);
      cost.arithmetic.perCell +=
          double(columns()) *
          (step.scalarCycles +
           Target::cyclesPerScalarOp * double(2 + step.inputs.size()));
      return;
    }
    bool multiplies =
        step.function == Function::Mul || step.function == Function::MulAdd;
    bool moves = step.function == Function::Move;
    double rate = multiplies ? Target::cyclesPerMultiply
                  : moves    ? target.cyclesPerMove
                             : target.cyclesPerAdd;
    if (step.kind != Step::Kind::Accumulate)
      return addInstruction(cost.arithmetic, start, columns(), rate, walk);
    int64_t neighbours = 4 * exchanges[step.exchanged].starRadius;
    addInstruction(cost.arithmetic, start + Target::cyclesPerConstantOperand,
                   neighbours, rate,
                   window[2] > 1 ? Walk{0, neighbours}
                                 : Walk{Target::cyclesPerAccumulation, 1});
  }

  /// How many multiply-adds of a field's cells stay slow, wherever it starts.
  double bankConflicts(const Schedule &schedule) const {
    constexpr int64_t period = Target::bankPeriod;
    SmallVector<std::array<int64_t, period>> reads(sweep.inputs.size());
    for (const Step &step : schedule.steps) {
      if (step.function != Function::MulAdd || step.inputs[1].step)
        continue;
      auto access = step.inputs[1].value.getDefiningOp<stencil::AccessOp>();
      ArrayRef<int64_t> offset = access.getOffsets();
      ++reads[access.getInputIndex()][llvm::mod(
          (offset[0] * storage[1] + offset[1]) * storage[2] + offset[2],
          period)];
    }
    double total = 0;
    for (const auto &banks : reads) {
      // Two fields that swap see each other at opposite distances.
      auto conflictsAt = [&](int64_t distance) {
        return sweep.addresses == PlannedSweep::Addresses::Known
                   ? double(banks[distance])
                   : double(banks[distance] +
                            banks[llvm::mod(-distance, period)]) /
                         2;
      };
      auto each = llvm::map_to_vector(llvm::seq(period), conflictsAt);
      total += tactics.padsBanks ? *llvm::min_element(each)
                                 : llvm::sum_of(each) / period;
    }
    return total;
  }

  const PlannedSweep &sweep;
  mutable stencil::ApplyOp op;
  const Grid &grid;
  Tactics tactics;
  const Target &target;
  /// The busiest PE's cells, and the array that the first result is in.
  Shape window, storage;
  /// The slowest of its instructions' walks.
  Walk walk;
  double fieldOperand = Target::cyclesPerConstantOperand;
  SmallVector<Schedule::Exchange> exchanges;
  SweepCost cost;
};

} // namespace

int64_t SweepCost::codeBytesOf(const Schedule &schedule) {
  int64_t bytes = 0;
  for (const Step &step : schedule.steps)
    bytes += codePerStep + codePerScalarOp * step.scalarOps;
  return bytes;
}

SweepCost SweepCost::of(const PlannedSweep &sweep, const Grid &grid,
                        Tactics tactics, const Target &target) {
  return Pricer(sweep, grid, tactics, target).run();
}
