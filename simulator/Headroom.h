// Whether this computer has the memory for a simulation.

#ifndef WAFER_SIMULATOR_HEADROOM_H
#define WAFER_SIMULATOR_HEADROOM_H

#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

namespace wafer::sim {

struct Headroom {
  uint64_t bytes = UINT64_MAX;
  /// What sets it, such as "ulimit -v".
  const char *limit = "";
};

/// The least that the computer, the process's control groups and its resource
/// limits leave. `root` holds `proc` and `sys`.
Headroom findHeadroom(llvm::StringRef root = "/");

/// Fails, saying what `purpose` needs, if `bytes` more would not fit.
llvm::Error checkHeadroom(uint64_t bytes, const llvm::Twine &purpose);

} // namespace wafer::sim

#endif
