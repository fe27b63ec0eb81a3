// Loop-invariant code motion that also knows fields.

#include "lowering/Passes.h"
#include "lowering/Prepare/FieldAliases.h"
#include "lowering/Support.h"
#include "mlir/Transforms/LoopInvariantCodeMotionUtils.h"

namespace wafer {
#define GEN_PASS_DEF_HOISTINVARIANTSPASS
#include "lowering/Passes.h.inc"
} // namespace wafer

using namespace mlir;
using namespace wafer;

static bool mayLeave(Operation *op, const Writes &inLoop) {
  if (auto load = dyn_cast<stencil::LoadOp>(op))
    return !load->hasAttr(pinnedAttribute) &&
           !inLoop.mayInclude(load.getField());
  // A sweep writes its field as it runs, so it stays with its store.
  return isPure(op) && !isa<stencil::ApplyOp>(op);
}

namespace {
struct HoistInvariants : wafer::impl::HoistInvariantsPassBase<HoistInvariants> {
  void runOnOperation() override {
    // Inner loops come first, so an op can leave several.
    getOperation()->walk([](LoopLikeOpInterface loop) {
      Writes inLoop(loop);
      moveLoopInvariantCode(
          loop.getLoopRegions(),
          [&](Value value, Region *) {
            return loop.isDefinedOutsideOfLoop(value);
          },
          [&](Operation *op, Region *) { return mayLeave(op, inLoop); },
          [&](Operation *op, Region *) { loop.moveOutOfLoop(op); });
    });
  }
};
} // namespace
