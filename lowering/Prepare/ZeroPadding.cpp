// Drops the tests of position that only keep a sweep from reading padding.

#include "lowering/Passes.h"
#include "lowering/Prepare/Statement.h"

namespace wafer {
#define GEN_PASS_DEF_ZEROPADDINGPASS
#include "lowering/Passes.h.inc"
} // namespace wafer

using namespace mlir;
using namespace wafer;
using namespace wafer::stencil;

/// The cells that the one store to a scratch field writes, if sweeps are all
/// that read it.
static std::optional<BoxRef> writtenBoxOf(AllocOp scratch) {
  std::optional<BoxRef> box;
  for (Operation *user : scratch->getUsers()) {
    if (auto store = dyn_cast<StoreOp>(user); store && !box)
      box = boxOf(store.getTemp());
    else if (!isa<LoadOp>(user) ||
             !llvm::all_of(user->getUsers(), llvm::IsaPred<ApplyOp>))
      return std::nullopt;
  }
  return box;
}

namespace {
/// The least and the greatest value of an integer.
struct Bounds {
  int64_t least, greatest;
};
} // namespace

/// Only where nothing wraps around.
static std::optional<Bounds> boundsOver(BoxRef cells, Value value) {
  if (std::optional<int64_t> constant = getConstantIntValue(value))
    return Bounds{*constant, *constant};
  Operation *op = value.getDefiningOp();
  if (auto position = dyn_cast_or_null<IndexOp>(op))
    return Bounds{cells[position.getAxis()].lower,
                  cells[position.getAxis()].upper - 1};
  if (!isa_and_present<arith::AddIOp, arith::SubIOp>(op))
    return std::nullopt;
  std::optional<Bounds> a = boundsOver(cells, op->getOperand(0));
  std::optional<Bounds> b = boundsOver(cells, op->getOperand(1));
  if (!a || !b)
    return std::nullopt;
  Bounds range = isa<arith::AddIOp>(op)
                     ? Bounds{a->least + b->least, a->greatest + b->greatest}
                     : Bounds{a->least - b->greatest, a->greatest - b->least};
  if (!llvm::isInt<32>(range.least) || !llvm::isInt<32>(range.greatest))
    return std::nullopt;
  return range;
}

static bool isAlways(bool outcome, arith::CmpIOp test, BoxRef cells) {
  using Predicate = arith::CmpIPredicate;
  std::optional<Bounds> a = boundsOver(cells, test.getLhs());
  std::optional<Bounds> b = boundsOver(cells, test.getRhs());
  Predicate predicate = outcome ? test.getPredicate()
                                : arith::invertPredicate(test.getPredicate());
  if (!a || !b || !test.getLhs().getType().isInteger(32) ||
      (predicate >= Predicate::ult && std::min(a->least, b->least) < 0))
    return false;
  if (predicate == Predicate::ne)
    return a->greatest < b->least || b->greatest < a->least;
  auto holdsFor = [&](int64_t left, int64_t right) {
    return arith::applyCmpPredicate(predicate, APInt(64, left, true),
                                    APInt(64, right, true));
  };
  return predicate != Predicate::eq && holdsFor(a->least, b->greatest) &&
         holdsFor(a->greatest, b->least);
}

/// Whether `condition` is known to be `outcome` at each of `cells`.
static bool isAlways(bool outcome, Value condition, BoxRef cells) {
  Operation *op = condition.getDefiningOp();
  if (auto test = dyn_cast_or_null<arith::CmpIOp>(op))
    return isAlways(outcome, test, cells);
  if (!isa_and_present<arith::AndIOp, arith::OrIOp>(op))
    return false;
  auto agrees = [&](Value part) { return isAlways(outcome, part, cells); };
  return isa<arith::AndIOp>(op) == outcome
             ? llvm::all_of(op->getOperands(), agrees)
             : llvm::any_of(op->getOperands(), agrees);
}

namespace {

/// Asks whether one side of a choice would serve for both.
struct Guard {
  Value condition;
  /// The outcome that takes that side.
  bool outcome;
  /// The fields whose padding must be 0 for that.
  SmallVector<AllocOp> padded;

  bool readsPaddingOtherwise(AccessOp access) {
    ApplyOp sweep = access.getParentOp();
    Value field = fieldOf(sweep.getInputs()[access.getInputIndex()]);
    auto scratch = field ? field.getDefiningOp<AllocOp>() : AllocOp();
    std::optional<BoxRef> written =
        scratch ? writtenBoxOf(scratch) : std::nullopt;
    if (!written || sweep.getScanAxis())
      return false;
    Box readers(sweep.getBox());
    for (auto [range, cells, offset] :
         llvm::zip(readers, *written, access.getOffsets()))
      if (!cells.isUniform())
        range = {std::max(range.lower, cells.lower - offset),
                 std::min(range.upper, cells.upper - offset)};
    padded.push_back(scratch);
    return isAlways(outcome, condition, readers);
  }

  bool isZeroOtherwise(Value term) {
    Operation *op = term.getDefiningOp();
    if (auto access = dyn_cast_or_null<AccessOp>(op))
      return readsPaddingOtherwise(access);
    if (isa_and_present<arith::AddFOp, arith::SubFOp, arith::NegFOp>(op))
      return llvm::all_of(op->getOperands(),
                          [&](Value part) { return isZeroOtherwise(part); });
    // Any other weight might be infinite, and its product with 0 a NaN.
    APFloat weight(0.0f);
    return isa_and_present<arith::MulFOp>(op) &&
           matchPattern(op->getOperand(1), m_ConstantFloat(&weight)) &&
           weight.isFinite() && isZeroOtherwise(op->getOperand(0));
  }

  bool equalsOtherwise(Value guarded, Value other) {
    if (matchPattern(other, m_PosZeroFloat()))
      return guarded.getDefiningOp<AccessOp>() && isZeroOtherwise(guarded);
    Operation *op = guarded.getDefiningOp();
    return isa_and_present<arith::AddFOp, arith::SubFOp>(op) &&
           op->getOperand(0) == other && isZeroOtherwise(op->getOperand(1));
  }
};

} // namespace

/// Moves the field to the kernel's start, and clears it there.
static void clearOnce(AllocOp scratch) {
  BoxRef written = *writtenBoxOf(scratch);
  Block &body = scratch->getParentOfType<FunctionOpInterface>().front();
  scratch->moveBefore(&body, body.begin());
  OpBuilder builder(&body, std::next(body.begin()));
  Location loc = scratch.getLoc();
  scratch->setAttr(nonZeroAttribute, builder.getDenseI64ArrayAttr(
                                         {written[0].lower, written[0].upper,
                                          written[1].lower, written[1].upper}));
  Value zero = f32Constant(builder, loc, 0);
  auto clear = ApplyOp::create(builder, loc,
                               TempType::get(boxOf(scratch), zero.getType()),
                               ValueRange());
  StoreOp::create(builder, loc, clear.getResult(0), scratch);
  builder.setInsertionPointToStart(clear.getBody());
  ReturnOp::create(builder, loc, zero);
}

namespace {
struct ZeroPadding : wafer::impl::ZeroPaddingPassBase<ZeroPadding> {
  void runOnOperation() override {
    llvm::SetVector<AllocOp> padded;
    for (auto choice : collectOps<arith::SelectOp>(getOperation()))
      for (bool outcome : {true, false}) {
        auto sweep = dyn_cast<ApplyOp>(choice->getParentOp());
        Guard guard{choice.getCondition(), outcome};
        Value guarded = choice.getOperand(outcome ? 1 : 2);
        if (!sweep || sweep.getBox().size() != 3 || !choice.getType().isF32() ||
            !guard.equalsOtherwise(guarded, choice.getOperand(outcome ? 2 : 1)))
          continue;
        padded.insert_range(guard.padded);
        choice.replaceAllUsesWith(guarded);
        choice.erase();
        break;
      }
    llvm::for_each(padded, clearOnce);
  }
};
} // namespace
