// Rewrites a sweep's arithmetic into the shapes that vector instructions take.
//
//   0.1 * a + 0.1 * b - 2 * u - u + c
//
// becomes
//
//   fma(u, -3, fma(a + b, 0.1, c))

#include "lowering/Passes.h"
#include "lowering/Prepare/Reciprocals.h"
#include "lowering/Prepare/Statement.h"
#include <cmath>

namespace wafer {
#define GEN_PASS_DEF_NORMALISEPASS
#include "lowering/Passes.h.inc"
} // namespace wafer

using namespace mlir;
using namespace wafer;

static std::optional<float> constantOf(Value value) {
  FloatAttr constant;
  if (!value.getType().isF32() || !matchPattern(value, m_Constant(&constant)))
    return std::nullopt;
  return constant.getValue().convertToFloat();
}

/// A sweep's box is never empty, so whatever moves would have run anyway.
static void hoistInvariants(stencil::ApplyOp apply) {
  for (Operation &op :
       llvm::make_early_inc_range(apply.getBody()->without_terminator()))
    if (!isa<stencil::IndexOp>(op) && op.getNumRegions() == 0 &&
        (isMemoryEffectFree(&op) || isa<memref::LoadOp>(op)) &&
        llvm::none_of(op.getOperands(), [&](Value operand) {
          return operand.getParentBlock() == apply.getBody();
        }))
      op.moveBefore(apply);
}

namespace {

/// `scale * factor * value`, where the factor is invariant or absent, and the
/// value is one of the old body's.
struct Term {
  float scale;
  Value factor, value;
};

struct Sum {
  SmallVector<Term> terms;
  /// The invariant terms, added up outside the sweep.
  Value constant;
};

/// Builds a new body after the old one, from the results backward.
class Regrouper {
public:
  Regrouper(stencil::ApplyOp apply, DenseSet<Operation *> &looseDivisions)
      : body(apply.getBody()), inside(body->getTerminator()), outside(apply),
        looseDivisions(looseDivisions) {
    for (Operation &op : body->without_terminator())
      if (op.hasOneUse() || isSharedTerm(&op))
        dissolvable.insert(&op);
  }

  void run() {
    auto old =
        llvm::to_vector(llvm::make_pointer_range(body->without_terminator()));
    for (OpOperand &result : body->getTerminator()->getOpOperands())
      result.set(rebuild(result.get()));
    for (Operation *op : llvm::reverse(old)) {
      looseDivisions.erase(op);
      op->erase();
    }
  }

private:
  bool isInvariant(Value value) const { return value.getParentBlock() != body; }

  /// A weighted cell costs each sum one instruction, shared or not.
  bool isSharedTerm(Operation *op) const {
    auto isAccess = [](Value value) {
      return bool(value.getDefiningOp<stencil::AccessOp>());
    };
    return isa<arith::MulFOp>(op) &&
           llvm::any_of(op->getOperands(), isAccess) &&
           llvm::any_of(op->getOperands(),
                        [&](Value value) { return isInvariant(value); }) &&
           llvm::all_of(op->getUsers(),
                        llvm::IsaPred<arith::AddFOp, arith::SubFOp>);
  }

  /// Splits `op` into an invariant weight and the operand that it scales.
  std::optional<Term> asScaling(Operation *op) {
    if (!isa<arith::MulFOp, arith::DivFOp>(op))
      return std::nullopt;
    Value value = op->getOperand(0), weight = op->getOperand(1);
    if (isa<arith::MulFOp>(op) && isInvariant(value))
      std::swap(value, weight);
    if (!isInvariant(weight))
      return std::nullopt;
    std::optional<float> constant = constantOf(weight);
    if (isa<arith::MulFOp>(op))
      return constant && std::isfinite(*constant) ? Term{*constant, {}, value}
                                                  : Term{1, weight, value};
    if (!looseDivisions.contains(op) ||
        (constant && !std::isnormal(1 / *constant)))
      return std::nullopt;
    if (constant)
      return Term{1 / *constant, {}, value};
    Value &inverse = reciprocals[weight];
    if (!inverse)
      inverse = arith::DivFOp::create(
          outside, op->getLoc(), f32Constant(outside, op->getLoc(), 1), weight);
    return Term{1, inverse, value};
  }

  /// Folds constant weights that follow one another, while floats can hold it.
  void absorbConstants(Term &term) {
    while (dissolvable.contains(term.value.getDefiningOp())) {
      std::optional<Term> inner = asScaling(term.value.getDefiningOp());
      if (!inner || inner->factor || !std::isnormal(term.scale * inner->scale))
        return;
      term.scale *= inner->scale;
      term.value = inner->value;
    }
  }

  void addConstant(Sum &sum, Value value, float sign) {
    Location loc = value.getLoc();
    if (sign < 0)
      value = outside.createOrFold<arith::NegFOp>(loc, value);
    sum.constant =
        sum.constant
            ? outside.createOrFold<arith::AddFOp>(loc, sum.constant, value)
            : value;
  }

  static bool isUnit(Term term) {
    return !term.factor && std::abs(term.scale) == 1;
  }

  /// A weight that cancels to 0 stays, so that a NaN still spreads. Weights of like
  /// size may round as they merge, which is no worse than how each was written.
  static void addTerm(Sum &sum, Term term) {
    for (Term &other : sum.terms) {
      float total = other.scale + term.scale;
      bool isExact = total - other.scale == term.scale &&
                     total - term.scale == other.scale;
      float ratio = std::abs(other.scale / term.scale);
      bool areAlike =
          !isUnit(other) && !isUnit(term) && ratio < 64 && ratio > 1.0f / 64;
      if (other.value == term.value && other.factor == term.factor &&
          (isExact || (areAlike && std::isfinite(total)))) {
        other.scale = total;
        return;
      }
    }
    sum.terms.push_back(term);
  }

  void add(Sum &sum, Value value, float sign) {
    if (isInvariant(value))
      return addConstant(sum, value, sign);
    Operation *op = value.getDefiningOp();
    if (!dissolvable.contains(op) || !expand(sum, op, sign))
      addTerm(sum, {sign, {}, value});
  }

  /// Adds the parts of `op`, if it is linear.
  bool expand(Sum &sum, Operation *op, float sign) {
    if (isa<arith::AddFOp, arith::SubFOp>(op)) {
      add(sum, op->getOperand(0), sign);
      add(sum, op->getOperand(1), isa<arith::SubFOp>(op) ? -sign : sign);
      return true;
    }
    if (isa<arith::NegFOp>(op)) {
      add(sum, op->getOperand(0), -sign);
      return true;
    }
    std::optional<Term> term = asScaling(op);
    if (!term)
      return false;
    term->scale *= sign;
    absorbConstants(*term);
    if (isUnit(*term))
      add(sum, term->value, term->scale);
    else
      addTerm(sum, *term);
    return true;
  }

  /// Whether the number has so few bits that products with small integers are
  /// exact.
  static bool isShort(float number) {
    constexpr uint32_t lowBits = 0xfff;
    return (llvm::bit_cast<uint32_t>(number) & lowBits) == 0;
  }

  /// For `scale * sum`, where every term has a weight: moves one of those into
  /// the scale, so that its term needs no product, and gives the new scale.
  /// Weights that are exact stay so.
  static float takeOutWeight(Sum &sum, float scale) {
    if (sum.constant || sum.terms.size() < 2 ||
        llvm::any_of(sum.terms, [](Term t) { return t.factor || isUnit(t); }))
      return scale;
    bool mustBeExact = isShort(scale) && llvm::all_of(sum.terms, [](Term term) {
                         return isShort(term.scale);
                       });
    auto serves = [&](float weight) {
      return std::isnormal(scale * weight) &&
             llvm::all_of(sum.terms, [&](Term term) {
               float ratio = term.scale / weight;
               return std::isnormal(ratio) &&
                      (!mustBeExact || double(ratio) * weight == term.scale);
             });
    };
    // The greatest weight leaves no term larger than its cell.
    float best = 0;
    for (Term term : sum.terms)
      if (std::abs(term.scale) > std::abs(best) && serves(term.scale))
        best = term.scale;
    if (best == 0)
      return scale;
    for (Term &term : sum.terms)
      term.scale /= best;
    return scale * best;
  }

  /// `total` plus the terms, whose weights differ at most in sign.
  Value emitGroup(Location loc, ArrayRef<Term> group, Value total) {
    bool allNegative =
        llvm::all_of(group, [](Term term) { return term.scale < 0; });
    Sum inner;
    for (Term term : group)
      add(inner, term.value, (term.scale < 0) == allNegative ? 1 : -1);
    inner = multiplyOut(inner);
    float scale = takeOutWeight(inner, std::abs(group.front().scale) *
                                           (allNegative ? -1.0f : 1.0f));
    Value value = emit(loc, inner);

    Value weight = f32Constant(outside, loc, scale);
    if (Value factor = group.front().factor)
      weight = outside.createOrFold<arith::MulFOp>(loc, factor, weight);
    if (total)
      return math::FmaOp::create(inside, loc, value, weight, total);
    return arith::MulFOp::create(inside, loc, value, weight);
  }

  /// Multiplies out each weighted sum whose terms all have weights already,
  /// which saves an instruction. Where a term has none, the sum may be a small
  /// change to it, and stays whole.
  Sum multiplyOut(const Sum &sum) {
    if (llvm::any_of(sum.terms, isUnit))
      return sum;
    Sum flat{{}, sum.constant};
    for (Term outer : sum.terms) {
      Sum inner;
      add(inner, outer.value, 1);
      bool isWorthIt =
          inner.terms.size() > 1 && !inner.constant && !outer.factor &&
          llvm::all_of(inner.terms, [&](Term term) {
            return !isUnit(term) && std::isnormal(term.scale * outer.scale);
          });
      if (!isWorthIt)
        addTerm(flat, outer);
      else
        for (Term term : inner.terms)
          addTerm(flat, {term.scale * outer.scale, term.factor, term.value});
    }
    return flat;
  }

  Value emit(Location loc, const Sum &written) {
    Sum sum = multiplyOut(written);
    SmallVector<Value> added, subtracted;
    SmallVector<SmallVector<Term>> groups;
    for (Term term : sum.terms) {
      if (isUnit(term)) {
        (term.scale > 0 ? added : subtracted).push_back(term.value);
        continue;
      }
      auto *group = llvm::find_if(groups, [&](ArrayRef<Term> others) {
        return others.front().factor == term.factor &&
               std::abs(others.front().scale) == std::abs(term.scale);
      });
      (group == groups.end() ? groups.emplace_back() : *group).push_back(term);
    }

    Value total;
    auto addToTotal = [&](Value value) {
      total = total ? arith::AddFOp::create(inside, loc, total, value) : value;
    };
    auto subtractAll = [&] {
      for (Value value : std::exchange(subtracted, {})) {
        value = rebuild(value);
        total = total ? Value(arith::SubFOp::create(inside, loc, total, value))
                      : Value(arith::NegFOp::create(inside, loc, value));
      }
    };
    for (Value value : added)
      addToTotal(rebuild(value));
    // A difference of near values is exact only if nothing comes between them.
    if (total)
      subtractAll();
    for (ArrayRef<Term> group : groups)
      total = emitGroup(loc, group, total);
    if (sum.constant)
      addToTotal(sum.constant);
    subtractAll();
    return total;
  }

  /// There is a vector maximum, but no minimum.
  Value emitMinimum(arith::MinNumFOp op) {
    auto negate = [&](Value value) {
      OpBuilder &builder = isInvariant(value) ? outside : inside;
      return builder.createOrFold<arith::NegFOp>(op.getLoc(), value);
    };
    Value left = negate(rebuild(op.getLhs()));
    Value right = negate(rebuild(op.getRhs()));
    return negate(arith::MaxNumFOp::create(inside, op.getLoc(), left, right,
                                           op.getFastmathAttr()));
  }

  Value rebuild(Value value) {
    Operation *op = value.getDefiningOp();
    if (!op || isInvariant(value))
      return value;
    if (Value known = rebuilt.lookupOrNull(value))
      return known;
    if (Sum sum; expand(sum, op, 1)) {
      rebuilt.map(value, emit(op->getLoc(), sum));
    } else if (auto minimum = dyn_cast<arith::MinNumFOp>(op);
               minimum && hasNoNans(minimum)) {
      rebuilt.map(value, emitMinimum(minimum));
    } else {
      for (Value operand : op->getOperands())
        rebuild(operand);
      inside.clone(*op, rebuilt);
    }
    return rebuilt.lookup(value);
  }

  Block *body;
  OpBuilder inside, outside;
  DenseSet<Operation *> &looseDivisions;
  /// The ops whose work is not repeated when they merge into their users.
  DenseSet<Operation *> dissolvable;
  DenseMap<Value, Value> reciprocals;
  IRMapping rebuilt;
};

struct Normalise : wafer::impl::NormalisePassBase<Normalise> {
  using NormalisePassBase::NormalisePassBase;

  void runOnOperation() override {
    DenseSet<Operation *> looseDivisions;
    if (reciprocal)
      looseDivisions = findLooseDivisions(getOperation());
    for (auto apply : collectOps<stencil::ApplyOp>(getOperation())) {
      hoistInvariants(apply);
      for (Operation &op : apply.getBody()->without_terminator()) {
        if (op.getNumRegions() == 0 && isMemoryEffectFree(&op))
          continue;
        op.emitError(isa<memref::LoadOp>(op)
                         ? "this table is read at an index that varies from "
                           "cell to cell; fill a field with its values before "
                           "the loop, and read that"
                         : "a sweep's body must be straight-line arithmetic");
        return signalPassFailure();
      }
      if (regroup)
        Regrouper(apply, looseDivisions).run();
      dropIdleInputs(apply);
    }
  }
};

} // namespace
