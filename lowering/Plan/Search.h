// Searches for the plan of fewest estimated cycles that fits a PE.

#ifndef WAFER_LOWERING_PLAN_SEARCH_H
#define WAFER_LOWERING_PLAN_SEARCH_H

#include "lowering/Options.h"
#include "lowering/Plan/Estimate.h"

namespace wafer {

/// Also records the plan on the kernel, as attributes. If none fits, the error
/// says what took the room.
mlir::FailureOr<Plan> planKernel(mlir::func::FuncOp kernel,
                                 const Estimator &estimator,
                                 const LoweringOptions &options);

} // namespace wafer

#endif
