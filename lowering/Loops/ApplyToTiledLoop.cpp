// Spells out the walk over chunks that `csl_stencil.apply` implies.

#include "lowering/Passes.h"
#include "lowering/Support.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Transforms/RegionUtils.h"

namespace wafer {
#define GEN_PASS_DEF_APPLYTOTILEDLOOPPASS
#include "lowering/Passes.h.inc"
} // namespace wafer

using namespace mlir;
using namespace wafer;
using namespace wafer::csl_stencil;

static Value chunkSizeAt(OpBuilder &builder, ApplyOp apply, Value start) {
  int64_t extent = apply.getExtent(), chunk = apply.getChunk();
  if (extent % chunk == 0)
    return indexConstant(builder, apply.getLoc(), chunk);
  // This is the form that loop peeling simplifies.
  AffineMap map = AffineMap::get(1, 0,
                                 {builder.getAffineConstantExpr(chunk),
                                  extent - builder.getAffineDimExpr(0)},
                                 builder.getContext());
  return affine::AffineMinOp::create(builder, apply.getLoc(), map, start);
}

static Value receiveChunk(OpBuilder &builder, ApplyOp apply, size_t index,
                          Value source, Value start, Value size) {
  Location loc = apply.getLoc();
  auto plus = [&](Value value, int64_t offset) {
    return builder.createOrFold<arith::AddIOp>(
        loc, value, indexConstant(builder, loc, offset));
  };
  if (cast<TensorType>(source.getType()).getDimSize(2) == 1) {
    // One cell stands for all of z.
    start = indexConstant(builder, loc, 0);
    size = indexConstant(builder, loc, 1);
  } else {
    start = plus(start, apply.getStarts()[index]);
    size = plus(size, apply.getMargins()[index]);
  }
  auto type = cast<RankedTensorType>(apply.getReceived()[index].getType());
  Value buffer =
      bufferization::AllocTensorOp::create(builder, loc, type, ValueRange());
  return ReceiveOp::create(builder, loc, type, source, start, size, buffer,
                           cast<HaloAttr>(apply.getHalos()[index]))
      .getResult();
}

static void lower(IRRewriter &rewriter, ApplyOp apply) {
  Location loc = apply.getLoc();
  llvm::SetVector<Value> inputs(llvm::from_range, apply.getSources());
  getUsedValuesDefinedAbove(apply.getRegion(), apply.getRegion(), inputs);
  inputs.remove_if(
      [](Value value) { return !isa<TensorType>(value.getType()); });

  rewriter.setInsertionPoint(apply);
  Value zero = indexConstant(rewriter, loc, 0);
  Value extent = indexConstant(rewriter, loc, apply.getExtent());
  Value chunk = indexConstant(rewriter, loc, apply.getChunk());
  auto loop = TiledLoopOp::create(rewriter, loc, zero, extent, chunk,
                                  inputs.getArrayRef(), apply.getOutputs());
  rewriter.setInsertionPointToStart(loop.getBody());
  Value start = loop.getInductionVars().front();
  Value size = chunkSizeAt(rewriter, apply, start);
  SmallVector<Value> arguments = {start, size};
  for (auto [index, source] : llvm::enumerate(apply.getSources()))
    arguments.push_back(
        receiveChunk(rewriter, apply, index, source, start, size));
  llvm::append_range(arguments, loop.getRegionOutputs());

  auto guard = scf::IfOp::create(rewriter, loc, apply.getResultTypes(),
                                 apply.getActive(), /*addThenBlock=*/true,
                                 /*addElseBlock=*/true);
  YieldOp::create(rewriter, loc, guard.getResults());
  rewriter.setInsertionPointToStart(guard.elseBlock());
  scf::YieldOp::create(rewriter, loc, ValueRange(loop.getRegionOutputs()));
  Operation *yield = apply.getBody()->getTerminator();
  rewriter.mergeBlocks(apply.getBody(), guard.thenBlock(), arguments);
  rewriter.setInsertionPoint(yield);
  rewriter.replaceOpWithNewOp<scf::YieldOp>(yield, yield->getOperands());

  for (auto [input, argument] : llvm::zip(inputs, loop.getRegionInputs()))
    replaceAllUsesInRegionWith(input, argument, loop.getRegion());
  rewriter.replaceOp(apply, loop);
}

namespace {
struct ApplyToTiledLoop
    : wafer::impl::ApplyToTiledLoopPassBase<ApplyToTiledLoop> {
  void runOnOperation() override {
    IRRewriter rewriter(&getContext());
    for (auto apply : collectOps<ApplyOp>(getOperation()))
      lower(rewriter, apply);
  }
};
} // namespace
