// Moves sweeps from one cell at a time to a PE's block at a time.

#include "lowering/Passes.h"
#include "lowering/Plan/Grid.h"

namespace wafer {
#define GEN_PASS_DEF_TENSORIZEPASS
#include "lowering/Passes.h.inc"
} // namespace wafer

using namespace mlir;
using namespace wafer;
using namespace wafer::stencil;

static LogicalResult convertTypes(Operation *kernel) {
  Grid grid = Grid::around(kernel).value_or(Grid());
  bool allRank3 = true;
  replaceGridTypes(kernel, [&](auto type) {
    allRank3 &= type.getRank() == 3;
    if (type.getRank() != 3 || isa<TensorType>(type.getElementType()))
      return type;
    return decltype(type)::get(
        type.getBox(),
        RankedTensorType::get(grid.blockOf(type.getBox()), type.getCellType()));
  });
  return allRank3 ? success()
                  : kernel->emitOpError("has grids of fewer than three axes; "
                                        "run stencil-orient first");
}

static LogicalResult convertBody(ApplyOp apply) {
  auto block = cast<RankedTensorType>(
      cast<TempType>(apply.getResult(0).getType()).getElementType());
  auto isTensor = [](Value value) { return isa<TensorType>(value.getType()); };
  DenseMap<Value, Value> splats;
  for (Operation &op : llvm::make_early_inc_range(*apply.getBody())) {
    if (!isa<AccessOp, IndexOp>(op)) {
      // What no cell flows into stays a scalar, outside the sweep.
      if (!isa<ReturnOp>(op) && llvm::none_of(op.getOperands(), isTensor) &&
          op.getNumRegions() == 0 && isMemoryEffectFree(&op)) {
        if (!isa<tensor::SplatOp>(op))
          op.moveBefore(apply);
        continue;
      }
      if (!isa<ReturnOp>(op) && !OpTrait::hasElementwiseMappableTraits(&op))
        return op.emitOpError("cannot work on a block of cells at once");
      OpBuilder builder(&op);
      for (OpOperand &operand : op.getOpOperands()) {
        Value scalar = operand.get();
        if (isTensor(scalar))
          continue;
        Value &splat = splats[scalar];
        if (!splat)
          splat = tensor::SplatOp::create(builder, op.getLoc(), scalar,
                                          block.clone(scalar.getType()));
        operand.set(splat);
      }
    }
    for (Value result : op.getResults())
      result.setType(block.clone(getElementTypeOrSelf(result)));
  }
  return success();
}

namespace {
struct Tensorize : wafer::impl::TensorizePassBase<Tensorize> {
  void runOnOperation() override {
    // Each kernel has its own plan. What lies outside any takes the default.
    for (auto kernel : collectOps<FunctionOpInterface>(getOperation()))
      if (failed(convertTypes(kernel)))
        return signalPassFailure();
    if (failed(convertTypes(getOperation())))
      return signalPassFailure();
    for (auto apply : collectOps<ApplyOp>(getOperation()))
      if (failed(convertBody(apply)))
        return signalPassFailure();
  }
};
} // namespace
