// Loops whose end, or whose output, a clock in double precision decides.

#ifndef WAFER_FRONTEND_HOST_CLOCK_H
#define WAFER_FRONTEND_HOST_CLOCK_H

#include "frontend/import/Import.h"

namespace wafer::frontend {

/// Has the host compute each double that counted loops leave in a variable, if
/// it depends on no array.
void addUpOnHost(ImportedKernel &kernel);

/// For a kernel that runs ahead: the host computes the doubles that depend on
/// no array, and with `answersTests` also the tests of them.
void runClockOnHost(ImportedKernel &kernel, bool answersTests);

} // namespace wafer::frontend

#endif
