// Annotated statements with work that only the host can do, such as printing.
// The user's own loops stay in charge, and each run of statements that sweeps
// becomes a kernel, which goes on round the loop until the host is needed.

#ifndef WAFER_FRONTEND_HOST_PARTITION_H
#define WAFER_FRONTEND_HOST_PARTITION_H

#include "frontend/import/Import.h"

namespace wafer::frontend {

/// `cause` is why the region as a whole could not be imported. After an error
/// there are no parts.
std::vector<Region> partitionRegion(const Region &region, const Refusal &cause,
                                    mlir::MLIRContext &context, Sites &sites);

} // namespace wafer::frontend

#endif
