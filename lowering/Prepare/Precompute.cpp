// Moves the scalar work that is the same at every step to a sweep of its own,
// before the loop.

#include "lowering/Passes.h"
#include "lowering/Plan/Schedule.h"
#include "lowering/Prepare/FieldAliases.h"
#include "lowering/Prepare/Reciprocals.h"
#include "lowering/Prepare/Statement.h"

namespace wafer {
#define GEN_PASS_DEF_PRECOMPUTEPASS
#include "lowering/Passes.h.inc"
} // namespace wafer

using namespace mlir;
using namespace wafer;
using namespace wafer::stencil;

/// A field takes a block on every PE, however few cells it has.
static constexpr int64_t fewestCells = 32;

namespace {

/// What a value that is the same at every step is made from.
struct Steady {
  std::array<bool, 3> variesAlong = {};
  bool needsScalarLoop = false;

  bool isPerCell() const { return llvm::is_contained(variesAlong, true); }
};

class Precomputer {
public:
  Precomputer(ApplyOp sweep, LoopLikeOpInterface loop, const Writes &inLoop)
      : sweep(sweep), loop(loop), inLoop(inLoop), beforeLoop(loop) {}

  void run(bool reciprocal) {
    if (reciprocal)
      for (auto division : collectOps<arith::DivFOp>(sweep))
        if (allowsReciprocal(division))
          invertDivisor(division);
    for (Operation *op :
         llvm::to_vector(llvm::make_pointer_range(*sweep.getBody())))
      if (!isOpTriviallyDead(op) &&
          (op->getNumResults() != 1 || !steadyOf(op->getResult(0))))
        simplify(op);
    for (Operation &op :
         llvm::make_early_inc_range(llvm::reverse(*sweep.getBody())))
      if (isOpTriviallyDead(&op))
        op.erase();
    dropIdleInputs(sweep);
  }

private:
  Value tempReadBy(AccessOp access) {
    return sweep.getInputs()[access.getInputIndex()];
  }

  bool isConstant(Value temp) {
    Value field = fieldOf(temp);
    return loop.isDefinedOutsideOfLoop(temp) ||
           (field && loop.isDefinedOutsideOfLoop(field) &&
            !inLoop.mayInclude(field));
  }

  std::optional<Steady> steadyOf(Value value) {
    if (auto found = known.find(value); found != known.end())
      return found->second;
    std::optional<Steady> steady = classify(value);
    return known[value] = steady;
  }

  std::optional<Steady> classify(Value value) {
    Steady steady;
    Operation *op = value.getDefiningOp();
    if (loop.isDefinedOutsideOfLoop(value))
      return steady;
    if (auto position = dyn_cast_or_null<IndexOp>(op)) {
      steady.variesAlong[position.getAxis()] = steady.needsScalarLoop = true;
      return steady;
    }
    if (auto access = dyn_cast_or_null<AccessOp>(op)) {
      if (!isConstant(tempReadBy(access)))
        return std::nullopt;
      for (auto [axis, range] : llvm::enumerate(boxOf(tempReadBy(access))))
        steady.variesAlong[axis] = !range.isUniform();
      return steady;
    }
    // The loop may never have run it.
    if (!op || !isPure(op) ||
        !isa<arith::ArithDialect, math::MathDialect>(op->getDialect()))
      return std::nullopt;
    for (Value operand : op->getOperands()) {
      std::optional<Steady> part = steadyOf(operand);
      if (!part)
        return std::nullopt;
      for (auto [all, one] : llvm::zip(steady.variesAlong, part->variesAlong))
        all |= one;
      steady.needsScalarLoop |= part->needsScalarLoop;
    }
    steady.needsScalarLoop |= steady.isPerCell() && !hasVectorForm(op);
    return steady;
  }

  void invertDivisor(arith::DivFOp division) {
    std::optional<Steady> divisor = steadyOf(division.getRhs());
    if (!divisor || !divisor->isPerCell() || steadyOf(division.getLhs()))
      return;
    Location loc = division.getLoc();
    Value &inverse = inverses[division.getRhs()];
    OpBuilder builder(division);
    if (!inverse) {
      OpBuilder::InsertionGuard restore(builder);
      builder.setInsertionPointAfterValue(division.getRhs());
      inverse = arith::DivFOp::create(
          builder, loc, f32Constant(beforeLoop, loc, 1), division.getRhs());
    }
    division.replaceAllUsesWith(
        Value(arith::MulFOp::create(builder, loc, division.getLhs(), inverse)));
  }

  /// Has an op that changes from step to step read its steady operands.
  void simplify(Operation *op) {
    for (OpOperand &operand : op->getOpOperands())
      if (std::optional<Steady> steady = steadyOf(operand.get());
          steady && steady->needsScalarLoop && operand.get().getType().isF32())
        operand.set(readBack(operand.get(), *steady));

    auto choice = dyn_cast<arith::SelectOp>(op);
    std::optional<Steady> condition =
        choice ? steadyOf(choice.getCondition()) : std::nullopt;
    if (!condition || !condition->isPerCell() ||
        !(choice.getType().isF32() || choice.getType().isInteger(32)))
      return;
    // A mask that repeats along a row would make rows of single cells.
    Value mask = readBack(choice.getCondition(), {{true, true, true}});
    OpBuilder builder(choice);
    choice.replaceAllUsesWith(Value(csl_stencil::BlendOp::create(
        builder, choice.getLoc(), mask, choice.getTrueValue(),
        choice.getFalseValue())));
  }

  /// `value`, computed again in `first` or, if it is a scalar, before that.
  Value copyInto(ApplyOp first, Value value, IRMapping &copies) {
    if (loop.isDefinedOutsideOfLoop(value) || copies.contains(value))
      return copies.lookupOrDefault(value);
    Operation *op = value.getDefiningOp();
    OpBuilder outside(first);
    if (auto access = dyn_cast<AccessOp>(op);
        access && !copies.contains(access.getTemp())) {
      Value temp = tempReadBy(access);
      if (!loop.isDefinedOutsideOfLoop(temp))
        temp = LoadOp::create(outside, op->getLoc(), fieldOf(temp));
      copies.map(access.getTemp(), addInput(first, temp));
    }
    for (Value operand : op->getOperands())
      copyInto(first, operand, copies);
    auto inside = OpBuilder::atBlockEnd(first.getBody());
    (op->getBlock() == sweep.getBody() ? inside : outside).clone(*op, copies);
    return copies.lookup(value);
  }

  /// A new field that holds `value` from before the loop; a condition as a mask.
  Value precompute(Value value, Steady steady) {
    Location loc = value.getLoc();
    Box box(sweep.getBox());
    for (auto [range, varies] : llvm::zip(box, steady.variesAlong))
      if (!varies)
        range = Interval::uniform();
    bool isMask = value.getType().isInteger(1);
    Type cell = isMask ? beforeLoop.getI32Type() : value.getType();
    Value field = AllocOp::create(beforeLoop, loc, FieldType::get(box, cell));
    auto first = ApplyOp::create(beforeLoop, loc, TempType::get(box, cell),
                                 ValueRange());
    StoreOp::create(beforeLoop, loc, first.getResult(0), field);
    IRMapping copies;
    Value result = copyInto(first, value, copies);
    auto inside = OpBuilder::atBlockEnd(first.getBody());
    if (isMask)
      result = arith::ExtSIOp::create(inside, loc, cell, result);
    ReturnOp::create(inside, loc, result);
    return field;
  }

  Value readBack(Value value, Steady steady) {
    Value &read = reads[value];
    if (!read) {
      OpBuilder builder(sweep);
      Value temp =
          LoadOp::create(builder, value.getLoc(), precompute(value, steady));
      builder.setInsertionPointToStart(sweep.getBody());
      read = AccessOp::create(builder, value.getLoc(), addInput(sweep, temp),
                              SmallVector<int64_t>(sweep.getBox().size()));
    }
    return read;
  }

  ApplyOp sweep;
  LoopLikeOpInterface loop;
  const Writes &inLoop;
  OpBuilder beforeLoop;
  DenseMap<Value, std::optional<Steady>> known;
  DenseMap<Value, Value> inverses, reads;
};

struct Precompute : wafer::impl::PrecomputePassBase<Precompute> {
  using PrecomputePassBase::PrecomputePassBase;

  void runOnOperation() override {
    // This adds writes only to new fields, each defined in the loop that writes
    // it.
    LoopWrites writes;
    for (auto sweep : collectOps<ApplyOp>(getOperation())) {
      int64_t cells = 1;
      for (Interval range : sweep.getBox())
        cells *= range.size();
      // A recurrence is one scalar loop whatever is taken out of it.
      if (sweep.getScanAxis() || cells < fewestCells)
        continue;
      SmallVector<LoopLikeOpInterface> loops;
      for (Operation *op = sweep;
           (op = op->getParentOfType<LoopLikeOpInterface>());)
        loops.push_back(cast<LoopLikeOpInterface>(op));
      for (LoopLikeOpInterface loop : llvm::reverse(loops))
        if (std::optional<APInt> trips = loop.getStaticTripCount();
            !trips || trips->ugt(1))
          Precomputer(sweep, loop, writes.of(loop)).run(reciprocal);
    }
  }
};

} // namespace
