// Writes pragmas into the user's files.

#ifndef WAFER_FRONTEND_SCAN_FIX_H
#define WAFER_FRONTEND_SCAN_FIX_H

#include "frontend/scan/Findings.h"
#include "llvm/Support/Error.h"

namespace wafer::scan {

struct FixOptions {
  /// Also loops that read no neighbour, or that need small sizes.
  bool all = false;
  /// Whether doubles may be computed in float.
  bool allowsFloat = false;
};

/// Annotates each candidate, and names each changed file in `log`. A file is
/// replaced whole or left as it was; one failure does not stop the others.
llvm::Error insertPragmas(const Findings &findings, FixOptions options,
                          llvm::raw_ostream &log);

} // namespace wafer::scan

#endif
