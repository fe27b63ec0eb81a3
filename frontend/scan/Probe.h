// Asks the plugin what it would make of a statement.

#ifndef WAFER_FRONTEND_SCAN_PROBE_H
#define WAFER_FRONTEND_SCAN_PROBE_H

#include "frontend/scan/Findings.h"
#include "frontend/source/Region.h"
#include "mlir/IR/MLIRContext.h"

namespace wafer::scan {

/// Tries the clauses that an unannotated statement may need. Reports nothing to
/// the user, and leaves the AST as it is.
Finding probe(frontend::Region region, bool isAnnotated,
              const frontend::Flags &flags, mlir::MLIRContext &context);

} // namespace wafer::scan

#endif
