// Finds the tables that only record single cells.

#include "lowering/Passes.h"
#include "lowering/Support.h"

namespace wafer {
#define GEN_PASS_DEF_DEFERRECEIVERSPASS
#include "lowering/Passes.h.inc"
} // namespace wafer

using namespace mlir;
using namespace wafer;

/// The cell that `user` stores to `table`, if nothing else is done with it.
static stencil::ExtractOp cellRecordedBy(Operation *user, Value table) {
  auto storesToTable = [&](Operation *op) {
    auto store = dyn_cast<memref::StoreOp>(op);
    return store && store.getMemRef() == table;
  };
  if (!storesToTable(user))
    return {};
  auto cell = cast<memref::StoreOp>(user)
                  .getValueToStore()
                  .getDefiningOp<stencil::ExtractOp>();
  return cell && llvm::all_of(cell->getUsers(), storesToTable)
             ? cell
             : stencil::ExtractOp();
}

namespace {
struct DeferReceivers : wafer::impl::DeferReceiversPassBase<DeferReceivers> {
  void runOnOperation() override {
    auto mark = UnitAttr::get(&getContext());
    for (auto kernel : collectOps<func::FuncOp>(getOperation()))
      for (BlockArgument table : kernel.getArguments()) {
        auto cells = llvm::map_to_vector(table.getUsers(), [&](Operation *op) {
          return cellRecordedBy(op, table);
        });
        if (cells.empty() || llvm::is_contained(cells, stencil::ExtractOp()))
          continue;
        kernel.setArgAttr(table.getArgNumber(), deferredAttribute, mark);
        for (stencil::ExtractOp cell : cells)
          cell->setAttr(deferredAttribute, mark);
      }
  }
};
} // namespace
