// Time levels and colours that the counter of a host loop picks.

#ifndef WAFER_FRONTEND_HOST_LEVELS_H
#define WAFER_FRONTEND_HOST_LEVELS_H

#include "frontend/import/Import.h"

namespace wafer::frontend {

/// If `kernel`, which takes one step of `loop`, would have other fields from
/// one step to the next, imports `part` again with Phases if that mends it.
void importInPhases(ImportedKernel &kernel, Region &part,
                    const clang::Stmt *loop, Sites &sites);

} // namespace wafer::frontend

#endif
