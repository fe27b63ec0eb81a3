// Which variables matter after an annotated statement.

#ifndef WAFER_FRONTEND_SOURCE_LIVENESS_H
#define WAFER_FRONTEND_SOURCE_LIVENESS_H

#include "frontend/source/Region.h"

namespace wafer::frontend {

/// Whether the program cannot see what the region leaves in `variable`, given
/// whether the region itself `readsFirst`.
bool isDeadAfter(const Region &region, const clang::VarDecl *variable,
                 bool readsFirst);

} // namespace wafer::frontend

#endif
