// Turns bufferized tiled loops into `scf.for`, and peels a short last tile.

#include "lowering/Passes.h"
#include "lowering/Support.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/SCF/Transforms/Transforms.h"

namespace wafer {
#define GEN_PASS_DEF_TILEDLOOPTOSCFPASS
#include "lowering/Passes.h.inc"
} // namespace wafer

using namespace mlir;
using namespace wafer;
using csl_stencil::TiledLoopOp;

static void lower(IRRewriter &rewriter, TiledLoopOp tiled) {
  rewriter.setInsertionPoint(tiled);
  scf::LoopNest nest =
      scf::buildLoopNest(rewriter, tiled.getLoc(), tiled.getLowerBounds(),
                         tiled.getUpperBounds(), tiled.getSteps());
  SmallVector<Value> arguments;
  for (scf::ForOp loop : nest.loops)
    arguments.push_back(loop.getInductionVar());
  llvm::append_range(arguments, tiled.getInputs());
  llvm::append_range(arguments, tiled.getOutputs());
  rewriter.eraseOp(tiled.getBody()->getTerminator());
  rewriter.inlineBlockBefore(
      tiled.getBody(), nest.loops.back().getBody()->getTerminator(), arguments);
  rewriter.eraseOp(tiled);

  for (scf::ForOp loop : llvm::reverse(nest.loops)) {
    // This declines where every tile is whole.
    scf::ForOp last;
    (void)scf::peelForLoopAndSimplifyBounds(rewriter, loop, last);
  }
}

namespace {
struct TiledLoopToScf : wafer::impl::TiledLoopToScfPassBase<TiledLoopToScf> {
  void runOnOperation() override {
    IRRewriter rewriter(&getContext());
    // Inner loops first, since peeling an outer one copies them.
    auto loops = collectOps<TiledLoopOp>(getOperation());
    for (auto tiled : llvm::reverse(loops)) {
      if (tiled.getNumResults() != 0) {
        tiled.emitOpError("must be bufferized first");
        return signalPassFailure();
      }
      lower(rewriter, tiled);
    }
  }
};
} // namespace
