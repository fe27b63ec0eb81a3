// Chooses the loops of a translation unit that are worth a pragma.

#ifndef WAFER_FRONTEND_SCAN_SEARCH_H
#define WAFER_FRONTEND_SCAN_SEARCH_H

#include "frontend/scan/Findings.h"
#include "frontend/source/Clauses.h"
#include <memory>

namespace clang {
class FrontendAction;
} // namespace clang

namespace wafer::scan {

/// The action adds nothing for a file that has errors.
std::unique_ptr<clang::FrontendAction> makeSearch(const frontend::Flags &flags,
                                                  Findings &findings);

} // namespace wafer::scan

#endif
