// Arrays that a loop uses only at some steps, as in `if (t >= from) mean[i] +=
// u[i]`. If no such step comes, the array need not exist.

#ifndef WAFER_FRONTEND_HOST_IDLEARRAYS_H
#define WAFER_FRONTEND_HOST_IDLEARRAYS_H

#include "frontend/import/Import.h"

namespace wafer::frontend {

/// Has the host find out whether such a step comes, so that a launch without
/// one gets a kernel without the array.
void spareIdleArrays(ImportedKernel &kernel);

} // namespace wafer::frontend

#endif
