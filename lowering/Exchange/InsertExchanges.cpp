// Marks the inputs that a sweep reads beyond its PE's block.

#include "lowering/Exchange/Footprint.h"
#include "lowering/Passes.h"
#include "lowering/Prepare/Statement.h"

namespace wafer {
#define GEN_PASS_DEF_INSERTEXCHANGESPASS
#include "lowering/Passes.h.inc"
} // namespace wafer

using namespace mlir;
using namespace wafer;

static LogicalResult insertExchanges(stencil::ApplyOp apply) {
  FailureOr<Grid> grid = Grid::require(apply);
  if (failed(grid))
    return failure();
  OpBuilder builder(apply);
  for (OpOperand &input : apply->getOpOperands()) {
    Footprint footprint(apply, input.getOperandNumber());
    Footprint::Exchange needed = footprint.exchangeOn(*grid);
    if (!needed.relays.empty())
      return apply.emitOpError("reads distant cells; run stencil-relay first");
    if (needed.halo.isEmpty())
      continue;
    stencil::Interval z = {0, 1};
    if (!footprint.inputBox()[2].isUniform())
      z = {apply.getBox()[2].lower + needed.lowest,
           apply.getBox()[2].upper + needed.highest};
    input.set(csl_stencil::ExchangeOp::create(
        builder, apply.getLoc(), input.get(),
        needed.halo.toAttr(apply.getContext()), z.lower, z.upper));
  }
  return success();
}

namespace {
struct InsertExchanges : wafer::impl::InsertExchangesPassBase<InsertExchanges> {
  void runOnOperation() override {
    if (failed(verifySerialised(getOperation())))
      return signalPassFailure();
    for (auto apply : collectOps<stencil::ApplyOp>(getOperation()))
      if (failed(insertExchanges(apply)))
        return signalPassFailure();
  }
};
} // namespace
