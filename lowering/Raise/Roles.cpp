#include "lowering/Raise/Roles.h"

#include "lowering/Raise/ImportedForm.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"
#include <numeric>

using namespace mlir;

namespace wafer::raising {

static bool isPointer(Value value) { return isa<MemRefType>(value.getType()); }

static bool isData(Value value) {
  return value.getDefiningOp<memref::LoadOp>() && !isPointer(value);
}

/// The values that flow into `value`. A counter has none.
static SmallVector<Value> sourcesOf(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  Operation *op =
      argument ? argument.getOwner()->getParentOp() : value.getDefiningOp();
  unsigned index = argument ? argument.getArgNumber()
                            : cast<OpResult>(value).getResultNumber();
  if (auto loop = dyn_cast<scf::ForOp>(op)) {
    if (argument && index-- == 0)
      return {};
    return {loop.getInitArgs()[index], loop.getYieldedValues()[index],
            loop.getRegionIterArg(index)};
  }
  if (auto loop = dyn_cast<scf::WhileOp>(op)) {
    if (argument && argument.getOwner() == loop.getBeforeBody())
      return {loop.getInits()[index], loop.getYieldOp().getOperand(index)};
    return {loop.getConditionOp().getArgs()[index]};
  }
  if (auto choice = dyn_cast<scf::IfOp>(op))
    return {choice.thenYield().getOperand(index),
            choice.elseYield().getOperand(index), choice.getCondition()};
  return argument ? SmallVector<Value>()
                  : SmallVector<Value>(op->getOperands());
}

/// `seeds` and all that flows into them, without going past a `stop`.
static SetVector<Value> slice(ValueRange seeds,
                              function_ref<bool(Value)> stop) {
  SetVector<Value> values(seeds.begin(), seeds.end());
  for (size_t i = 0; i < values.size(); ++i)
    if (!stop(values[i]))
      values.insert_range(sourcesOf(values[i]));
  return values;
}

/// k, if `value` is `x % k` or `x & (k - 1)` for a small k; else 0.
static int64_t smallModulus(Value value) {
  constexpr int64_t largest = 8;
  Operation *op = value.getDefiningOp();
  APInt operand;
  if (!isa_and_nonnull<arith::RemSIOp, arith::RemUIOp, arith::AndIOp>(op) ||
      value.getType().isInteger(1) ||
      !matchPattern(op->getOperand(1), m_ConstantInt(&operand)) ||
      operand.ugt(largest))
    return 0;
  int64_t modulus = operand.getSExtValue() + isa<arith::AndIOp>(op);
  return isa<arith::AndIOp>(op) && !llvm::isPowerOf2_64(modulus) ? 0 : modulus;
}

/// The integers that lead from a pointer that is not loaded to the element.
static SmallVector<Value> subscriptsOf(Operation *access) {
  SmallVector<Value> subscripts;
  for (Operation *op = access;
       isa_and_nonnull<memref::LoadOp, memref::StoreOp, memref::ViewOp>(op);) {
    OperandRange operands =
        op->getOperands().drop_front(isa<memref::StoreOp>(op));
    llvm::append_range(subscripts, operands.drop_front());
    op = operands.front().getDefiningOp();
    // Clamped rows: `up = y > 0 ? rows[y - 1] : rows[y]`.
    if (isa_and_nonnull<scf::IfOp, arith::SelectOp>(op))
      for (Value source : sourcesOf(operands.front()))
        if (auto load = source.getDefiningOp<memref::LoadOp>();
            load && isPointer(source))
          llvm::append_range(subscripts, subscriptsOf(load));
  }
  return subscripts;
}

Operation *findTestOfClock(func::FuncOp function) {
  Operation *found = nullptr;
  function.walk([&](Operation *op) {
    if (found || !isa<arith::CmpFOp, arith::FPToSIOp, arith::FPToUIOp>(op) ||
        !op->getOperand(0).getType().isF64())
      return;
    SetVector<Value> used = slice(op->getOperands(), [](Value value) {
      return isData(value) || value.getType().isInteger(1);
    });
    if (llvm::none_of(used, isData) && llvm::any_of(used, [&](Value value) {
          return isa<BlockArgument>(value) && value.getType().isF64() &&
                 value.getParentBlock() != &function.front();
        }))
      found = op;
  });
  return found;
}

Roles::Roles(func::FuncOp function) {
  findLive(function);
  function.walk<WalkOrder::PreOrder>([&](Operation *op) {
    order.try_emplace(op, order.size());
    bool stores = isa<memref::StoreOp>(op);
    if (stores || (op->getNumResults() == 1 && isData(op->getResult(0)) &&
                   isLive(op->getResult(0))))
      accesses.push_back(op);
    for (Operation *parent = op; stores && parent;
         parent = parent->getParentOp())
      storing.insert(parent);
  });
  findCellLoops();
  findFeedingLoops();
  findShape(function);
}

void Roles::findLive(func::FuncOp function) {
  SmallVector<Value> seeds;
  function.walk([&](Operation *op) {
    if (isa<memref::StoreOp, func::ReturnOp>(op))
      llvm::append_range(seeds, op->getOperands());
    else if (isa<scf::IfOp, scf::ConditionOp>(op))
      seeds.push_back(op->getOperand(0));
    else if (auto loop = dyn_cast<scf::ForOp>(op))
      seeds.append(
          {loop.getLowerBound(), loop.getUpperBound(), loop.getStep()});
  });
  while (!seeds.empty()) {
    live.insert_range(slice(seeds, [](Value) { return false; }));
    seeds.clear();
    // A variable is carried round a loop whole, or not at all.
    function.walk([&](scf::WhileOp loop) {
      for (auto [before, after, result] :
           llvm::zip(loop.getBeforeArguments(), loop.getAfterArguments(),
                     loop.getResults()))
        if (!isLive(before) && (isLive(after) || isLive(result)))
          seeds.push_back(before);
    });
  }
}

/// Whether what flows into `value` does not move a subscript along an axis.
static bool endsSubscript(Value value) {
  return isData(value) || smallModulus(value) != 0 ||
         value.getType().isInteger(1);
}

/// The loops whose counters pick an element of `access` directly.
static SmallVector<scf::ForOp> loopsIndexing(Operation *access) {
  SmallVector<scf::ForOp> loops;
  for (Value value : slice(subscriptsOf(access), endsSubscript))
    if (scf::ForOp loop = scf::getForInductionVarOwner(value))
      loops.push_back(loop);
  return loops;
}

/// Whether `remainder` wraps an index round a short axis, as `(i + 1) % 8` may,
/// and does not pick a level in time. `axes` are loops that look like axes.
static bool wrapsAxis(Value remainder, const DenseSet<Operation *> &axes) {
  constexpr int64_t ghostCells = 4;
  bool wraps = false;
  for (Value value : slice(remainder, isData))
    if (scf::ForOp loop = scf::getForInductionVarOwner(value)) {
      std::optional<APInt> trips = loop.getStaticTripCount();
      if (!axes.contains(loop) || !trips ||
          trips->ugt(smallModulus(remainder) + ghostCells))
        return false;
      wraps = true;
    }
  return wraps;
}

void Roles::findCellLoops() {
  DenseSet<Operation *> axes;
  for (Operation *access : accesses) {
    SmallVector<scf::ForOp> loops = loopsIndexing(access);
    for (scf::ForOp loop : loops)
      if (loops.size() > 1 ||
          !loop.getBody()
               ->walk([](scf::ForOp) { return WalkResult::interrupt(); })
               .wasInterrupted())
        axes.insert(loop);
  }
  auto stop = [&](Value value) {
    return isData(value) || value.getType().isInteger(1) ||
           (smallModulus(value) && !wrapsAxis(value, axes));
  };
  DenseSet<Operation *> missedByStore;
  for (Operation *access : accesses) {
    SetVector<Value> used = slice(subscriptsOf(access), stop);
    indexingCounters.insert_range(used);
    for (auto loop = access->getParentOfType<scf::ForOp>(); loop;
         loop = loop->getParentOfType<scf::ForOp>()) {
      if (!used.contains(loop.getInductionVar())) {
        if (isa<memref::StoreOp>(access))
          missedByStore.insert(loop);
        continue;
      }
      used.insert_range(slice(loop.getLowerBound(), stop));
      cellLoops.insert(loop);
    }
  }
  for (Operation *loop : missedByStore)
    cellLoops.erase(loop);
  for (Operation *loop : llvm::to_vector(cellLoops))
    if (!loop->getParentOfType<scf::ForOp>() &&
        loop->getParentOfType<func::FuncOp>()->hasAttr(
            imported::marchingAttribute))
      cellLoops.erase(loop);
}

void Roles::findFeedingLoops() {
  SmallVector<Value> stored;
  for (Operation *access : accesses)
    if (auto store = dyn_cast<memref::StoreOp>(access);
        store && isInSweep(store))
      stored.push_back(store.getValue());
  for (Value value : slice(stored, [&](Value value) {
         return isData(value) || !isa<OpResult>(value) ||
                !isInSweep(value.getDefiningOp());
       }))
    if (auto loop = value.getDefiningOp<scf::ForOp>(); loop && !hasStores(loop))
      feeding.insert(loop);
}

bool Roles::isInSweep(Operation *op) const {
  while ((op = op->getParentOp()))
    if (cellLoops.contains(op))
      return true;
  return false;
}

/// A `modulus` of 0 asks for the whole value.
void Roles::markShape(Value seed, int64_t seedModulus, bool steers) {
  SmallVector<std::pair<Value, int64_t>> work = {{seed, seedModulus}};
  while (!work.empty()) {
    auto [value, modulus] = work.pop_back_val();
    if (isData(value) || isPointer(value))
      continue;
    auto argument = dyn_cast<BlockArgument>(value);
    scf::ForOp loop = scf::getForInductionVarOwner(value);
    Operation *op = value.getDefiningOp();
    // Sums, products and what loops carry keep remainders.
    if (modulus != 0 &&
        (argument
             ? !isa<func::FuncOp>(argument.getOwner()->getParentOp()) &&
                   !(loop && visitsCells(loop))
             : !value.getType().isInteger(1) &&
                   isa<arith::AddIOp, arith::SubIOp, arith::MulIOp,
                       arith::ExtSIOp, arith::ExtUIOp, arith::TruncIOp,
                       arith::SelectOp, scf::IfOp, scf::ForOp, scf::WhileOp>(
                       op))) {
      int64_t &known = moduli.try_emplace(value, 1).first->second;
      if (known % modulus == 0)
        continue;
      known = std::lcm(known, modulus);
    } else {
      modulus = smallModulus(value);
      bool isNew = shape.insert(value).second;
      if (!(steers && steering.insert(value).second) && !isNew)
        continue;
    }

    for (Value source : sourcesOf(value))
      if (modulus == 0 || !source.getType().isInteger(1))
        work.emplace_back(source, modulus);
    if (loop) {
      work.emplace_back(loop.getLowerBound(), 0);
      work.emplace_back(loop.getStep(), 0);
      if (modulus == 0)
        work.emplace_back(loop.getUpperBound(), 0);
    }
  }
}

/// A table is used only as far as its guards and loops let its index go.
void Roles::markTable(Operation *access, ValueRange subscripts) {
  bool byCounter = false, byVariable = false, byCell = false;
  for (Value value : slice(subscripts, endsSubscript)) {
    auto argument = dyn_cast<BlockArgument>(value);
    Operation *loop = argument ? argument.getOwner()->getParentOp() : nullptr;
    if (!isa_and_nonnull<scf::ForOp, scf::WhileOp>(loop) ||
        value.getType().isInteger(1) || isPointer(value))
      continue;
    if (cellLoops.contains(loop) || isInSweep(loop))
      byCell = true;
    else if (scf::getForInductionVarOwner(value))
      byCounter = true;
    else
      byVariable = true;
  }
  if (!byCounter && !byVariable)
    return;
  hasTables |= byCounter || !byCell;

  auto mark = [](DenseSet<Value> &set, ValueRange seeds) {
    for (Value value : slice(seeds, [](Value value) {
           return isData(value) || !value.getType().isIntOrIndex();
         }))
      if (isa<BlockArgument>(value) && value.getType().isInteger() &&
          isa<func::FuncOp>(value.getParentBlock()->getParentOp()))
        set.insert(value);
  };
  for (Operation *op = access; (op = op->getParentOp());) {
    if (auto choice = dyn_cast<scf::IfOp>(op))
      mark(byCounter ? shape : traced, choice.getCondition());
    else if (auto loop = dyn_cast<scf::WhileOp>(op); loop && !byCell)
      mark(traced, loop.getConditionOp().getCondition());
    else if (isa<scf::ForOp>(op) && byVariable && !byCell)
      mark(traced, op->getOperands().take_front(3));
  }
}

void Roles::findShape(func::FuncOp function) {
  for (Operation *access : accesses) {
    SmallVector<Value> subscripts = subscriptsOf(access);
    for (Value subscript : subscripts)
      markShape(subscript, 0, /*steers=*/false);
    markTable(access, subscripts);
  }

  function.walk([&](Operation *op) {
    if (auto loop = dyn_cast<scf::ForOp>(op);
        loop && (visitsCells(loop) || isInSweep(loop)))
      for (Value bound :
           {loop.getLowerBound(), loop.getUpperBound(), loop.getStep()})
        markShape(bound, 0, /*steers=*/true);
    if (!isa<arith::CmpIOp>(op) || !isLive(op->getResult(0)) || !isInSweep(op))
      return;
    SetVector<Value> used = slice(op->getOperands(), isData);
    if (llvm::none_of(used, isData) && llvm::any_of(used, [&](Value value) {
          scf::ForOp loop = scf::getForInductionVarOwner(value);
          return loop && visitsCells(loop);
        }))
      markShape(op->getResult(0), 0, /*steers=*/true);
  });
  for (Value argument : function.getArguments())
    if (argument.getType().isInteger(1) && isLive(argument))
      shape.insert(argument);
}

} // namespace wafer::raising
