// A PE has no heap: allocations become globals, shared where lifetimes allow.

#include "lowering/Passes.h"
#include "lowering/Support.h"
#include "mlir/Dialect/Bufferization/Transforms/BufferViewFlowAnalysis.h"

namespace wafer {
#define GEN_PASS_DEF_SHAREBUFFERSPASS
#include "lowering/Passes.h.inc"
} // namespace wafer

using namespace mlir;
using namespace wafer;

namespace {

/// Positions in the function's text, ends included.
struct Lifetime {
  int64_t first, last;

  bool overlaps(Lifetime other) const {
    return first <= other.last && other.first <= last;
  }
};

struct Slot {
  MemRefType type;
  SmallVector<std::pair<memref::AllocOp, Lifetime>> tenants;
};

class Lifetimes {
public:
  explicit Lifetimes(Operation *function) : function(function), flow(function) {
    int64_t position = 0;
    function->walk([&](Operation *op, const WalkStage &stage) {
      if (stage.isBeforeAllRegions())
        spans[op].first = position++;
      if (stage.isAfterAllRegions())
        spans[op].last = position++;
    });
  }

  int64_t positionOf(Operation *op) const { return spans.lookup(op).first; }

  /// A use inside a later loop keeps the buffer through all of that loop.
  Lifetime of(memref::AllocOp alloc) const {
    Lifetime lifetime = spans.lookup(alloc);
    for (Value alias : flow.resolve(alloc))
      for (Operation *user : alias.getUsers()) {
        Operation *outer = alloc->getBlock()->findAncestorOpInBlock(*user);
        if (!outer || outer->hasTrait<OpTrait::IsTerminator>())
          return spans.lookup(function);
        lifetime.last = std::max(lifetime.last, spans.lookup(outer).last);
      }
    return lifetime;
  }

private:
  Operation *function;
  BufferViewFlowAnalysis flow;
  DenseMap<Operation *, Lifetime> spans;
};

} // namespace

/// The largest come first, so a slot is as large as its first tenant.
static SmallVector<Slot> assignSlots(Operation *function) {
  auto allocs = collectOps<memref::AllocOp>(function);
  Lifetimes lifetimes(function);
  auto keyOf = [&](memref::AllocOp alloc) {
    return std::pair(-alloc.getType().getNumElements(),
                     lifetimes.positionOf(alloc));
  };
  llvm::sort(allocs, [&](memref::AllocOp a, memref::AllocOp b) {
    return keyOf(a) < keyOf(b);
  });
  SmallVector<Slot> slots;
  for (memref::AllocOp alloc : allocs) {
    MemRefType type = alloc.getType();
    Lifetime lifetime = lifetimes.of(alloc);
    Slot *slot = llvm::find_if(slots, [&](const Slot &candidate) {
      return candidate.type.getElementType() == type.getElementType() &&
             llvm::none_of(candidate.tenants, [&](const auto &tenant) {
               return tenant.second.overlaps(lifetime);
             });
    });
    if (slot == slots.end())
      slot = &slots.emplace_back(
          Slot{MemRefType::get(type.getNumElements(), type.getElementType())});
    slot->tenants.push_back({alloc, lifetime});
  }
  return slots;
}

static void share(FunctionOpInterface function) {
  SymbolTable symbols(SymbolTable::getNearestSymbolTable(function));
  for (Slot &slot : assignSlots(function)) {
    OpBuilder builder(function);
    auto global = memref::GlobalOp::create(
        builder, function.getLoc(), "buffer", builder.getStringAttr("private"),
        slot.type, builder.getUnitAttr(), /*constant=*/false,
        /*alignment=*/nullptr);
    StringAttr name = symbols.insert(global);
    for (memref::AllocOp alloc : llvm::make_first_range(slot.tenants)) {
      builder.setInsertionPoint(alloc);
      MemRefType type = alloc.getType();
      Value flat =
          memref::GetGlobalOp::create(builder, alloc.getLoc(), slot.type, name);
      alloc.replaceAllUsesWith(Value(memref::ReinterpretCastOp::create(
          builder, alloc.getLoc(), type, flat, /*offset=*/0, type.getShape(),
          type.getStridesAndOffset().first)));
      alloc.erase();
    }
  }
}

namespace {
struct ShareBuffers : wafer::impl::ShareBuffersPassBase<ShareBuffers> {
  void runOnOperation() override {
    for (auto alloc : collectOps<memref::AllocOp>(getOperation()))
      if (!alloc.getType().hasStaticShape() ||
          !alloc.getType().getLayout().isIdentity()) {
        alloc.emitOpError("needs a static shape and a plain layout");
        return signalPassFailure();
      }
    for (auto function : collectOps<FunctionOpInterface>(getOperation()))
      share(function);
  }
};
} // namespace
