// Loops whose end, or whose output, a clock in double precision decides.

#ifndef WAFER_FRONTEND_IMPORT_CLOCK_H
#define WAFER_FRONTEND_IMPORT_CLOCK_H

#include "frontend/import/Additions.h"

namespace wafer::frontend {

/// For a kernel that runs ahead. False if it tests no such clock.
bool runClockOnHost(ImportedKernel &kernel);

} // namespace wafer::frontend

#endif
