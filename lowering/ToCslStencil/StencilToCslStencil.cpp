// Turns a kernel over the grid into one PE's share of it.

#include "lowering/Passes.h"
#include "lowering/Prepare/Statement.h"
#include "lowering/ToCslStencil/Conversions.h"

namespace wafer {
#define GEN_PASS_DEF_STENCILTOCSLSTENCILPASS
#include "lowering/Passes.h.inc"
} // namespace wafer

using namespace mlir;
using namespace wafer;

static void convertKernel(func::FuncOp kernel, const Grid &grid,
                          bool fullStencil) {
  PeContext pe(kernel, grid);
  SmallVector<Operation *> old;
  kernel.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (!isa_and_present<stencil::StencilDialect>(op->getDialect()) &&
        !isa<csl_stencil::ExchangeOp>(op))
      return WalkResult::advance();
    old.push_back(op);
    return WalkResult::skip();
  });

  for (Operation *op : old)
    TypeSwitch<Operation *>(op)
        .Case([&](stencil::ApplyOp sweep) {
          convertStatement(pe, sweep, fullStencil);
        })
        .Case([&](stencil::ReduceOp reduce) {
          reduce.replaceAllUsesWith(convertReduce(pe, reduce));
        })
        .Case([&](stencil::ExtractOp extract) {
          extract.replaceAllUsesWith(convertExtract(pe, extract));
        })
        .Case([&](stencil::InsertOp insert) { convertInsert(pe, insert); })
        .Case([&](stencil::AllocOp scratch) {
          OpBuilder builder(scratch);
          Value block = memref::AllocOp::create(
              builder, scratch.getLoc(),
              pe.storageTypeOf(stencil::boxOf(scratch),
                               scratch.getType().getCellType()));
          scratch.replaceAllUsesWith(
              castAhead(builder, block, scratch.getType()));
        });
  for (Operation *op : llvm::reverse(old))
    op->erase();
  mergeDeferredTables(pe, kernel);

  replaceGridTypes(kernel, [&](auto type) {
    return pe.storageTypeOf(type.getBox(), type.getCellType());
  });
  dropIdleCasts(kernel);
}

static LogicalResult verifyTensorized(func::FuncOp kernel) {
  for (auto sweep : collectOps<stencil::ApplyOp>(kernel))
    if (!isa<TensorType>(
            sweep.getBody()->getTerminator()->getOperand(0).getType()))
      return sweep.emitOpError("works on scalars; run stencil-tensorize first");
  return success();
}

namespace {
struct StencilToCslStencil
    : wafer::impl::StencilToCslStencilPassBase<StencilToCslStencil> {
  using StencilToCslStencilPassBase::StencilToCslStencilPassBase;

  void runOnOperation() override {
    for (auto kernel : collectOps<func::FuncOp>(getOperation())) {
      FailureOr<Grid> grid = Grid::require(kernel);
      if (failed(grid) || failed(verifySerialised(kernel)) ||
          failed(verifyTensorized(kernel)))
        return signalPassFailure();
      convertKernel(kernel, *grid, fullStencil);
    }
  }
};
} // namespace
