// The planner as a pass.

#include "lowering/Passes.h"
#include "lowering/Plan/Explain.h"
#include "lowering/Plan/Search.h"
#include "lowering/Prepare/Statement.h"

namespace wafer {
#define GEN_PASS_DEF_PLANPASS
#include "lowering/Passes.h.inc"
} // namespace wafer

using namespace mlir;
using namespace wafer;

namespace {
struct PlanPass : wafer::impl::PlanPassBase<PlanPass> {
  using PlanPassBase::PlanPassBase;

  void runOnOperation() override {
    LoweringOptions options;
    options.arch = arch;
    options.wholeWafer = wholeWafer;
    options.exchange = exchange;
    options.disabled.assign(disable.begin(), disable.end());
    if (llvm::Error error = options.setExtents(llvm::to_vector(fabric),
                                               llvm::to_vector(block))) {
      emitError(getOperation()->getLoc(), toString(std::move(error)));
      return signalPassFailure();
    }
    for (auto kernel : collectOps<func::FuncOp>(getOperation())) {
      if (failed(verifySerialised(kernel)))
        return signalPassFailure();
      Estimator estimator(kernel, *Target::named(arch), reserve);
      FailureOr<Plan> plan = planKernel(kernel, estimator, options);
      if (failed(plan))
        return signalPassFailure();
      if (explain)
        explainPlan(kernel, estimator, *plan, options.block.has_value());
    }
  }
};
} // namespace
