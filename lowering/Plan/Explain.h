// A plan in the user's terms.

#ifndef WAFER_LOWERING_PLAN_EXPLAIN_H
#define WAFER_LOWERING_PLAN_EXPLAIN_H

#include "lowering/Plan/Estimate.h"

namespace wafer {

/// Emits a remark for the kernel, then for each sweep and each reduction.
void explainPlan(mlir::func::FuncOp kernel, const Estimator &estimator,
                 const Plan &plan, bool isBlockGiven);

} // namespace wafer

#endif
