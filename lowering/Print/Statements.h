#ifndef WAFER_LOWERING_PRINT_STATEMENTS_H
#define WAFER_LOWERING_PRINT_STATEMENTS_H

#include "lowering/ToCsl/Names.h"
#include "mlir/Support/IndentedOstream.h"

namespace wafer {

/// Prints a function or a task, from its parameter list on. Its locals avoid
/// `globals`.
mlir::LogicalResult printBody(mlir::Region &body, Names globals,
                              mlir::raw_indented_ostream &out);

} // namespace wafer

#endif
