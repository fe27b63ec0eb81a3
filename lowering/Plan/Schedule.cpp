#include "lowering/Plan/Schedule.h"
#include "dialects/Target/Target.h"
#include "lowering/Exchange/Halo.h"
#include "lowering/Plan/Arrivals.h"
#include "lowering/Prepare/Statement.h"
#include <map>
#include <set>

using namespace mlir;
using namespace wafer;
using csl_stencil::Function;
using Step = Schedule::Step;
using Operand = Schedule::Operand;

Value wafer::invariantOf(Value value) {
  if (auto splat = value.getDefiningOp<tensor::SplatOp>())
    value = splat.getInput();
  return isa<stencil::ApplyOp>(value.getParentBlock()->getParentOp()) ? Value()
                                                                      : value;
}

std::optional<unsigned> wafer::outputReadBy(stencil::AccessOp access) {
  stencil::ApplyOp apply = access.getParentOp();
  Value field = fieldOf(apply.getInputs()[access.getInputIndex()]);
  for (OpResult result : apply->getResults())
    if (isCentre(access) && storeOf(result).getField() == field)
      return result.getResultNumber();
  return std::nullopt;
}

static std::optional<Function> vectorFunctionOf(Operation *op) {
  using Found = std::optional<Function>;
  return TypeSwitch<Operation *, Found>(op)
      .Case([](arith::AddFOp) { return Function::Add; })
      .Case([](arith::SubFOp) { return Function::Sub; })
      .Case([](arith::MulFOp) { return Function::Mul; })
      .Case([](arith::MaxNumFOp max) {
        return hasNoNans(max) ? Found(Function::Max) : std::nullopt;
      })
      .Case([](csl_stencil::BlendOp) { return Function::Xor; })
      .Case([](arith::NegFOp) { return Function::Neg; })
      .Case([](math::AbsFOp) { return Function::Abs; })
      .Case([](math::FmaOp fma) {
        return !invariantOf(fma.getA()) && invariantOf(fma.getB()) &&
                       !invariantOf(fma.getC())
                   ? Found(Function::MulAdd)
                   : std::nullopt;
      })
      .Default(std::nullopt);
}

bool wafer::hasVectorForm(Operation *op) {
  return isa<stencil::AccessOp>(op) || vectorFunctionOf(op);
}

double wafer::scalarCyclesOf(Operation *op) {
  if (isa<arith::DivFOp, math::SqrtOp, math::RsqrtOp>(op))
    return Target::cyclesPerDivision;
  bool isLibraryCall =
      isa_and_present<math::MathDialect>(op->getDialect()) &&
      !isa<math::AbsFOp, math::AbsIOp, math::FmaOp, math::FloorOp, math::CeilOp,
           math::IsFiniteOp, math::IsInfOp, math::IsNaNOp>(op);
  return isLibraryCall ? Target::cyclesPerMathFunction
                       : Target::cyclesPerScalarOp;
}

namespace {

class Scheduler {
public:
  Scheduler(stencil::ApplyOp apply, ArrayRef<Schedule::Exchange> exchanges)
      : apply(apply), exchanges(exchanges),
        gatherings(findGatherings(apply, exchanges)) {}

  Schedule run() {
    takeArrivals();
    SmallVector<size_t> results;
    for (Value value : apply.getBody()->getTerminator()->getOperands()) {
      // A recurrence's cells depend on each other, so it is one loop.
      Operand result = apply.getScanAxis() ? loopFor(value) : compute(value);
      if (!result.step || *result.step < schedule.firstGuarded ||
          llvm::is_contained(results, *result.step))
        result = move(result);
      results.push_back(*result.step);
    }
    placeResults(results);
    placeTemporaries();
    return std::move(schedule);
  }

private:
  Operand append(Step step) {
    step.cellType = step.value ? getElementTypeOrSelf(step.value)
                               : Float32Type::get(apply.getContext());
    steps.push_back(std::move(step));
    return {steps.back().value, steps.size() - 1};
  }

  Operand move(Operand source) {
    return append({Step::Kind::Vector,
                   apply.getLoc(),
                   Function::Move,
                   {source},
                   source.value});
  }

  static bool isLeaf(Value value) {
    return invariantOf(value) || value.getDefiningOp<stencil::AccessOp>();
  }

  Operand compute(Value value) {
    if (auto known = computed.find(value); known != computed.end())
      return known->second;
    if (std::optional<Operand> total = finishGathering(value))
      return computed[value] = *total;
    if (isLeaf(value))
      return {value};
    Operation *op = value.getDefiningOp();
    if (auto choice = dyn_cast<csl_stencil::BlendOp>(op))
      return computed[value] = blend(choice);
    std::optional<Function> function = vectorFunctionOf(op);
    std::optional<Operand> result =
        function ? accumulateStar(op, *function) : loopFor(value);
    if (!result) {
      Step step{Step::Kind::Vector, op->getLoc(), *function, {}, value};
      SmallVector<Value> operands(op->getOperands());
      if (*function == Function::MulAdd)
        std::rotate(operands.begin(), operands.end() - 1, operands.end());
      for (Value operand : operands)
        step.inputs.push_back(compute(operand));
      result = append(step);
    }
    return computed[value] = *result;
  }

  /// `clear ^ ((set ^ clear) & mask)`, which keeps every bit of either side.
  Operand blend(csl_stencil::BlendOp op) {
    auto vectorOf = [&](Value value) {
      return invariantOf(value) ? move({value}) : compute(value);
    };
    auto apply = [&](Function function, Operand left, Operand right) {
      return append(
          {Step::Kind::Vector, op.getLoc(), function, {left, right}, op});
    };
    Operand set = vectorOf(op.getIfSet()), clear = vectorOf(op.getIfClear());
    Operand mask = compute(op.getMask());
    Operand change =
        apply(Function::And, apply(Function::Xor, set, clear), mask);
    return apply(Function::Xor, change, clear);
  }

  /// Takes in the columns of one link. Its steps stay together.
  void takeLink(unsigned input, size_t side, int64_t radius) {
    // By distance: a gathering's number, and its operand.
    std::map<int64_t, std::pair<size_t, Gathering::Operand>> wanted;
    for (auto [number, gathering] : llvm::enumerate(gatherings))
      for (Gathering::Operand operand : gathering.arriving) {
        auto access = operand.value.getDefiningOp<stencil::AccessOp>();
        size_t axis = access.getOffsets()[0] == 0;
        int64_t offset = access.getOffsets()[axis];
        if (access.getInputIndex() == input && sideOf(axis, offset) == side)
          wanted[std::abs(offset)] = {number, operand};
      }

    // A total may start from a column only if no other can reach it first.
    for (auto [number, gathering] : llvm::enumerate(gatherings)) {
      size_t columns = llvm::count_if(wanted, [&](const auto &entry) {
        return entry.second.first == number;
      });
      if (columns == 0 || totals[number])
        continue;
      if (columns > 1 || gathering.own.size() > 1)
        totals[number] = combine(gathering.root.getLoc(),
                                 gathering.functionFor({}), gathering.own);
      else if (!gathering.own.empty())
        totals[number] = Operand{gathering.own.front()};
    }

    for (int64_t distance = 1; distance <= radius; ++distance) {
      Value access = wanted.begin()->second.second.value;
      Step step{Step::Kind::Arrive,
                access.getLoc(),
                Function::Move,
                {},
                access,
                input};
      step.side = side;
      step.distance = distance;
      if (!wanted.contains(distance)) {
        append(step);
        continue;
      }
      auto [number, operand] = wanted[distance];
      if (totals[number]) {
        step.function = gatherings[number].functionFor(operand);
        step.inputs = {*totals[number]};
      } else if (operand.isSubtracted) {
        step.function = Function::Neg;
      }
      totals[number] = append(step);
    }
  }

  void takeArrivals() {
    totals.resize(gatherings.size());
    for (auto [input, exchange] : llvm::enumerate(exchanges))
      for (auto [side, radius] : llvm::enumerate(exchange.arrivals))
        if (radius > 0)
          takeLink(input, side, radius);
    schedule.firstGuarded = steps.size();
  }

  std::optional<Operand> finishGathering(Value root) {
    for (auto [gathering, partial] : llvm::zip(gatherings, totals)) {
      if (gathering.root != root)
        continue;
      Operand total = *partial;
      for (Gathering::Operand operand : gathering.later)
        total = append({Step::Kind::Vector,
                        root.getLoc(),
                        gathering.functionFor(operand),
                        {total, compute(operand.value)}});
      return Operand{root, total.step};
    }
    return std::nullopt;
  }

  /// One loop for `root` and everything before it that has no vector form.
  Operand loopFor(Value root) {
    Step step{Step::Kind::Scalar, root.getLoc(), Function::Move, {}, root};
    llvm::SetVector<Value> needed;
    needed.insert(root);
    for (size_t next = 0; next < needed.size(); ++next) {
      Value value = needed[next];
      Operation *op = value.getDefiningOp();
      if (isLeaf(value) || computed.contains(value) ||
          (!apply.getScanAxis() && vectorFunctionOf(op))) {
        step.inputs.push_back(compute(value));
      } else {
        ++step.scalarOps;
        step.scalarCycles += scalarCyclesOf(op);
        needed.insert_range(op->getOperands());
      }
    }
    return append(step);
  }

  /// The operands of a tree of ops like `root`, left to right.
  static void flatten(Operation *root, SmallVectorImpl<Value> &leaves) {
    for (Value operand : root->getOperands()) {
      Operation *op = operand.getDefiningOp();
      if (op && op->getName() == root->getName() && operand.hasOneUse() &&
          !invariantOf(operand) && vectorFunctionOf(op))
        flatten(op, leaves);
      else
        leaves.push_back(operand);
    }
  }

  /// If `leaves` has every neighbour in the input's star exactly once, takes
  /// them out.
  static bool takeStar(SmallVectorImpl<Value> &leaves, unsigned input,
                       int64_t radius) {
    std::set<std::pair<int64_t, int64_t>> neighbours;
    SmallVector<Value> others;
    for (Value leaf : leaves) {
      auto access = leaf.getDefiningOp<stencil::AccessOp>();
      if (!access || access.getInputIndex() != input ||
          (access.getOffsets()[0] == 0 && access.getOffsets()[1] == 0))
        others.push_back(leaf);
      else if (!neighbours
                    .insert({access.getOffsets()[0], access.getOffsets()[1]})
                    .second)
        return false;
    }
    if (radius == 0 || int64_t(neighbours.size()) != 4 * radius)
      return false;
    leaves = std::move(others);
    return true;
  }

  std::optional<Operand> accumulateStar(Operation *op, Function function) {
    if (!llvm::is_contained({Function::Add, Function::Mul, Function::Max},
                            function))
      return std::nullopt;
    // A tree is judged whole, at its root.
    if (op->hasOneUse() && op->user_begin()->getName() == op->getName())
      return std::nullopt;
    SmallVector<Value> leaves;
    flatten(op, leaves);
    SmallVector<unsigned> stars;
    for (auto [input, exchange] : llvm::enumerate(exchanges))
      if (takeStar(leaves, input, exchange.starRadius))
        stars.push_back(input);
    if (stars.empty())
      return std::nullopt;

    Operand total = combine(op->getLoc(), function, leaves);
    for (unsigned input : stars)
      total = append({Step::Kind::Accumulate,
                      op->getLoc(),
                      function,
                      {total},
                      Value(),
                      input});
    return Operand{op->getResult(0), total.step};
  }

  /// The leaves combined, by a last step whose result nothing else reads.
  Operand combine(Location loc, Function function,
                  MutableArrayRef<Value> leaves) {
    if (leaves.empty())
      return append({Step::Kind::Vector, loc, function});
    // An instruction needs a vector among its operands, so one goes first.
    Value *vector = llvm::find_if_not(leaves, invariantOf);
    if (vector != leaves.end())
      std::rotate(leaves.begin(), vector, vector + 1);
    Operand total = compute(leaves.front());
    if (invariantOf(leaves.front()) ||
        (leaves.size() == 1 && !(total.step && leaves.front().hasOneUse())))
      total = move(total);
    for (Value leaf : leaves.drop_front())
      total =
          append({Step::Kind::Vector, loc, function, {total, compute(leaf)}});
    return total;
  }

  /// The last step that reads an earlier one, or that one itself.
  size_t lastReader(size_t producer) const {
    for (size_t index = steps.size() - 1; index > producer; --index)
      for (const Operand &input : steps[index].inputs)
        if (input.step == producer)
          return index;
    return producer;
  }

  bool isOldOutputReadAfter(size_t index, unsigned output) const {
    for (const Step &step : llvm::drop_begin(steps, index + 1))
      for (const Operand &input : step.inputs)
        if (auto access = input.step
                              ? stencil::AccessOp()
                              : input.value.getDefiningOp<stencil::AccessOp>();
            access && outputReadBy(access) == output)
          return true;
    return false;
  }

  /// Computes each result in its field, from as early in its chain of steps as
  /// the field's old values allow. That saves a temporary and a copy.
  void placeResults(MutableArrayRef<size_t> results) {
    for (auto [output, last] : llvm::enumerate(results))
      if (isOldOutputReadAfter(last, output))
        last = *move({steps[last].value, last}).step;
    for (auto [output, last] : llvm::enumerate(results))
      steps[last].output = output;
    for (auto [output, last] : llvm::enumerate(results))
      for (std::optional<size_t> index = last; index;) {
        steps[*index].output = output;
        index = findDyingInput(*index);
        if (index && (*index < schedule.firstGuarded ||
                      isOldOutputReadAfter(*index, output)))
          break;
      }
  }

  /// A temporary of the step's own type that no later step reads.
  std::optional<size_t> findDyingInput(size_t index) const {
    for (const Operand &input : steps[index].inputs)
      if (input.step && !steps[*input.step].output &&
          lastReader(*input.step) == index &&
          steps[*input.step].cellType == steps[index].cellType)
        return input.step;
    return std::nullopt;
  }

  void placeTemporaries() {
    // For each temporary that is live, the last step to read it.
    std::multiset<size_t> live;
    for (auto [index, step] : llvm::enumerate(steps)) {
      if (!step.output) {
        step.overwrites = findDyingInput(index);
        if (step.overwrites)
          live.erase(live.find(index));
        live.insert(lastReader(index));
      }
      schedule.temporaries =
          std::max<int64_t>(schedule.temporaries, live.size());
      live.erase(index);
    }
  }

  stencil::ApplyOp apply;
  ArrayRef<Schedule::Exchange> exchanges;
  SmallVector<Gathering, 0> gatherings;
  /// What each gathering has so far.
  SmallVector<std::optional<Operand>> totals;
  Schedule schedule;
  SmallVector<Step> &steps = schedule.steps;
  DenseMap<Value, Operand> computed;
};

} // namespace

Schedule Schedule::of(stencil::ApplyOp apply, ArrayRef<Exchange> exchanges) {
  return Scheduler(apply, exchanges).run();
}
