// Communication as calls to the libraries in runtime/csl.

#ifndef WAFER_LOWERING_TOCSL_MESSAGES_H
#define WAFER_LOWERING_TOCSL_MESSAGES_H

#include "lowering/ToCsl/Program.h"

namespace wafer {

/// Emits the calls for `op` and replaces its uses, or gives nothing if it does
/// not communicate.
std::optional<mlir::LogicalResult>
convertMessage(mlir::OpBuilder &builder, Program &program, mlir::Operation *op);

} // namespace wafer

#endif
