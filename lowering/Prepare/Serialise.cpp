// Decides where each temp lives, since a PE has no room to keep them as values.

#include "lowering/Passes.h"
#include "lowering/Prepare/FieldAliases.h"
#include "lowering/Prepare/Statement.h"
#include "mlir/IR/Dominance.h"

namespace wafer {
#define GEN_PASS_DEF_SERIALISEPASS
#include "lowering/Passes.h.inc"
} // namespace wafer

using namespace mlir;
using namespace wafer;
using namespace wafer::stencil;

static Value createScratch(OpBuilder &builder, Value temp) {
  auto type = cast<TempType>(temp.getType());
  return AllocOp::create(builder, temp.getLoc(),
                         FieldType::get(type.getBox(), type.getElementType()));
}

static void storeCopy(OpBuilder &builder, Location loc, Value temp, BoxRef box,
                      Value field) {
  StoreOp::create(builder, loc,
                  createCopy(builder, loc, temp, box).getResult(0), field);
}

/// Copies a temp to a new scratch field, and gives that field.
static Value setAside(OpBuilder &builder, Value temp) {
  Value scratch = createScratch(builder, temp);
  storeCopy(builder, temp.getLoc(), temp, boxOf(temp), scratch);
  return scratch;
}

/// Makes `use` read `temp`, whose box may be wider than what it read before.
static void redirect(OpOperand &use, Value temp) {
  use.set(temp);
  if (auto apply = dyn_cast<ApplyOp>(use.getOwner()))
    apply.getBody()
        ->getArgument(use.getOperandNumber())
        .setType(temp.getType());
}

/// Whether the access reads none of the cells that its sweep writes.
static bool readsElsewhere(AccessOp access) {
  for (auto [range, offset] :
       llvm::zip(access.getParentOp().getBox(), access.getOffsets()))
    if (std::abs(offset) >= range.size())
      return true;
  return false;
}

/// Whether the sweep reads the same values if it writes `field` as it goes.
static bool canWriteInPlace(ApplyOp apply, Value field) {
  for (auto access : apply.getBody()->getOps<AccessOp>()) {
    Value source = fieldOf(apply.getInputs()[access.getInputIndex()]);
    bool isCarried = apply.getScanAxis() && access.getInputIndex() == 0;
    if (mayAlias(source, field) && !readsElsewhere(access) &&
        !(source == field && (isCentre(access) || isCarried)))
      return false;
  }
  return !apply.getScanAxis() || fieldOf(apply.getInputs().front()) == field;
}

/// A store of `result` that may as well happen during the sweep.
static StoreOp findEarlyStore(ApplyOp apply, Value result,
                              ArrayRef<Value> taken) {
  // A reduction takes its box from its operand, so that needs a snug field.
  if (llvm::any_of(result.getUsers(), llvm::IsaPred<ReduceOp>))
    return {};
  auto stores = llvm::filter_to_vector(result.getUsers(), [&](Operation *op) {
    return isa<StoreOp>(op) && op->getBlock() == apply->getBlock();
  });
  if (stores.empty())
    return {};
  auto store =
      cast<StoreOp>(*llvm::min_element(stores, [](Operation *a, Operation *b) {
        return a->isBeforeInBlock(b);
      }));
  Value field = store.getField();
  if (!DominanceInfo().properlyDominates(field, apply) ||
      llvm::any_of(taken, [&](Value other) { return mayAlias(other, field); }))
    return {};
  for (Operation *op = apply->getNextNode(); op != store;
       op = op->getNextNode())
    if (mayRead(op, field) || mayWrite(op, field))
      return {};
  return canWriteInPlace(apply, field) ? store : StoreOp();
}

/// A recurrence updates its first input, so it gets its own copy of that, and
/// its users a copy of the box that it wrote.
static void scanInScratch(ApplyOp scan) {
  OpBuilder builder(scan);
  Location loc = scan.getLoc();
  Value result = scan.getResult(0);
  Value scratch = setAside(builder, scan.getInputs().front());
  scan->setOperand(0, LoadOp::create(builder, loc, scratch));
  builder.setInsertionPointAfter(scan);
  auto store = StoreOp::create(builder, loc, result, scratch);
  Value scanned = LoadOp::create(builder, loc, scratch);
  result.replaceAllUsesExcept(
      createCopy(builder, loc, scanned, scan.getBox()).getResult(0), store);
}

/// Stores each result right after the sweep, and has its users load it.
static void storeResults(ApplyOp apply) {
  SmallVector<Value> homes;
  for (Value result : apply.getResults()) {
    if (StoreOp store = findEarlyStore(apply, result, homes)) {
      homes.push_back(store.getField());
      store.erase();
    } else if (apply.getScanAxis()) {
      return scanInScratch(apply);
    } else {
      OpBuilder builder(apply);
      homes.push_back(createScratch(builder, result));
    }
  }

  OpBuilder builder(apply->getBlock(), std::next(apply->getIterator()));
  SmallVector<StoreOp> stores;
  for (auto [result, home] : llvm::zip(apply.getResults(), homes))
    stores.push_back(StoreOp::create(builder, apply.getLoc(), result, home));
  for (StoreOp own : stores) {
    builder.setInsertionPointAfter(stores.back());
    Value stored = LoadOp::create(builder, apply.getLoc(), own.getField());
    for (OpOperand *use :
         llvm::to_vector(llvm::make_pointer_range(own.getTemp().getUses()))) {
      auto store = dyn_cast<StoreOp>(use->getOwner());
      if (!store) {
        redirect(*use, stored);
      } else if (store != own) {
        OpBuilder atStore(store);
        storeCopy(atStore, store.getLoc(), stored, apply.getBox(),
                  store.getField());
        store.erase();
      }
    }
  }
}

static bool isOverwrittenBefore(LoadOp load, Operation *user) {
  Operation *last = load->getBlock()->findAncestorOpInBlock(*user);
  if (last != user && mayWrite(last, load.getField()))
    return true;
  for (Operation *op = load; op != last; op = op->getNextNode())
    if (mayWrite(op, load.getField()))
      return true;
  return false;
}

/// Gives each user a load of its own, just before it.
static void sinkLoad(LoadOp load) {
  Value saved;
  for (OpOperand *use :
       llvm::to_vector(llvm::make_pointer_range(load->getUses()))) {
    Value field = load.getField();
    if (isOverwrittenBefore(load, use->getOwner())) {
      OpBuilder builder(load);
      if (!saved)
        saved =
            setAside(builder, LoadOp::create(builder, load.getLoc(), field));
      field = saved;
    }
    OpBuilder builder(use->getOwner());
    use->set(LoadOp::create(builder, load.getLoc(), field));
  }
  load.erase();
}

static LogicalResult verifyTempsStayLocal(Operation *root) {
  WalkResult walk = root->walk([](Operation *op) -> WalkResult {
    auto holdsTemp = [](TypeRange types) {
      return llvm::any_of(types, llvm::IsaPred<TempType>);
    };
    if (isa_and_present<StencilDialect>(op->getDialect())) {
      if (isa<AccessOp>(op) || llvm::none_of(op->getOperands(), [](Value v) {
            return isa<TempType>(v.getType()) && isa<BlockArgument>(v);
          }))
        return WalkResult::advance();
    } else if (!holdsTemp(op->getOperandTypes()) &&
               !holdsTemp(op->getResultTypes())) {
      return WalkResult::advance();
    }
    return op->emitOpError("takes a temp across a region's edge; only fields "
                           "may be carried");
  });
  return failure(walk.wasInterrupted());
}

namespace {
struct Serialise : wafer::impl::SerialisePassBase<Serialise> {
  void runOnOperation() override {
    Operation *root = getOperation();
    if (failed(verifyTempsStayLocal(root)))
      return signalPassFailure();

    for (auto store : collectOps<StoreOp>(root)) {
      Value temp = store.getTemp();
      OpBuilder builder(store);
      if (temp.getDefiningOp<LoadOp>())
        store.getTempMutable().assign(
            createCopy(builder, store.getLoc(), temp, boxOf(temp))
                .getResult(0));
    }
    // In program order, so that a sweep's inputs are loads by its turn. The
    // copies that this adds further on get their turn too.
    DenseSet<Operation *> done;
    for (bool changed = true; changed;) {
      changed = false;
      for (auto apply : collectOps<ApplyOp>(root)) {
        if (!done.insert(apply).second)
          continue;
        bool isScan = apply.getScanAxis().has_value();
        storeResults(apply);
        changed = true;
        if (isScan)
          break;
      }
    }
    for (auto load : collectOps<LoadOp>(root))
      sinkLoad(load);
  }
};
} // namespace
