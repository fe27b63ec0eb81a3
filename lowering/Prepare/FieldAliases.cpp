#include "lowering/Prepare/FieldAliases.h"
#include "dialects/Csl/Csl.h"
#include "lowering/Support.h"
#include "mlir/IR/Dominance.h"

using namespace mlir;
using namespace wafer;

static Operation *ownerOf(Value value) {
  Operation *op = value.getDefiningOp();
  return op ? op : value.getParentBlock()->getParentOp();
}

static bool isOwnStorage(Value value) {
  return isa<stencil::AllocOp, csl::AddressOp, FunctionOpInterface>(
      ownerOf(value));
}

/// What a value becomes along each way into its op, in an order that is the
/// same for its siblings. Empty for an op that we do not know.
static SmallVector<Value, 2> incomingValues(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  unsigned number = argument ? argument.getArgNumber()
                             : cast<OpResult>(value).getResultNumber();
  using Values = SmallVector<Value, 2>;
  return TypeSwitch<Operation *, Values>(ownerOf(value))
      .Case([&](scf::ForOp loop) -> Values {
        unsigned carried = argument ? number - 1 : number;
        return {loop.getInitArgs()[carried], loop.getYieldedValues()[carried]};
      })
      .Case([&](scf::WhileOp loop) -> Values {
        if (argument && argument.getOwner() == loop.getBeforeBody())
          return {loop.getInits()[number],
                  loop.getYieldOp().getOperand(number)};
        return {loop.getConditionOp().getArgs()[number]};
      })
      .Case([&](scf::IfOp branch) -> Values {
        return {branch.thenYield().getOperand(number),
                branch.elseYield().getOperand(number)};
      })
      .Case([](arith::SelectOp select) -> Values {
        return {select.getTrueValue(), select.getFalseValue()};
      })
      .Default(Values());
}

/// Whether both values come by the same way into their ops.
static bool chooseTogether(Value first, Value second) {
  auto one = first.getDefiningOp<arith::SelectOp>();
  auto other = second.getDefiningOp<arith::SelectOp>();
  if (one && other)
    return one.getCondition() == other.getCondition();
  return ownerOf(first) == ownerOf(second) &&
         first.getParentBlock() == second.getParentBlock();
}

bool wafer::forEachOrigin(Value first, Value second,
                          function_ref<void(Value, Value)> visit) {
  // Follows both values back through time. A pair met before is no news.
  llvm::SetVector<std::pair<Value, Value>> pairs;
  pairs.insert({first, second});
  DominanceInfo dominance;
  for (size_t next = 0; next < pairs.size(); ++next) {
    auto [one, other] = pairs[next];
    if (isOwnStorage(one) && isOwnStorage(other)) {
      visit(one, other);
      continue;
    }
    if (chooseTogether(one, other)) {
      if (incomingValues(one).empty())
        return false;
      for (auto [a, b] : llvm::zip(incomingValues(one), incomingValues(other)))
        pairs.insert({a, b});
      continue;
    }
    // One value must stay as it is while the op of the other runs.
    auto outlasts = [&](Value steady, Value changing) {
      return !isOwnStorage(changing) && !incomingValues(changing).empty() &&
             (isOwnStorage(steady) ||
              dominance.properlyDominates(steady, ownerOf(changing)));
    };
    if (outlasts(other, one))
      for (Value incoming : incomingValues(one))
        pairs.insert({incoming, other});
    else if (outlasts(one, other))
      for (Value incoming : incomingValues(other))
        pairs.insert({one, incoming});
    else
      return false;
  }
  return true;
}

bool wafer::mayAlias(Value first, Value second) {
  if (first == second || first.getType() != second.getType())
    return first == second;
  bool meet = false;
  return !forEachOrigin(first, second, [&](Value one, Value other) {
    meet |= one == other;
  }) || meet;
}

using Fields = std::optional<llvm::SetVector<Value>>;

/// Unset if the effect may be on anything.
template <typename Effect>
static Fields fieldsWith(Operation *root) {
  auto effects = getEffectsRecursively(root);
  if (!effects)
    return std::nullopt;
  llvm::SetVector<Value> fields;
  for (const MemoryEffects::EffectInstance &one : *effects) {
    if (!isa<Effect>(one.getEffect()))
      continue;
    if (!one.getValue())
      return std::nullopt;
    fields.insert(one.getValue());
  }
  return fields;
}

static bool mayBeAmong(const Fields &fields, Value field) {
  return !fields || llvm::any_of(*fields, [&](Value other) {
    return mayAlias(other, field);
  });
}

Writes::Writes(Operation *root)
    : fields(fieldsWith<MemoryEffects::Write>(root)) {}

bool Writes::mayInclude(Value field) const { return mayBeAmong(fields, field); }

bool wafer::mayWrite(Operation *op, Value field) {
  return Writes(op).mayInclude(field);
}

bool wafer::mayRead(Operation *op, Value field) {
  return mayBeAmong(fieldsWith<MemoryEffects::Read>(op), field);
}
