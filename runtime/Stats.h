// The lines of WAFER_STATS.

#ifndef WAFER_RUNTIME_STATS_H
#define WAFER_RUNTIME_STATS_H

#include "llvm/Support/Error.h"
#include <cstdint>
#include <optional>
#include <string>

namespace wafer {

/// What a back end measured in one run. Only a simulator counts work.
struct RunCost {
  uint64_t cycles = 0;
  std::optional<uint64_t> elementOps, wavelets;
};

struct LaunchStats {
  static constexpr int version = 1;

  std::string kernel, backend, arch;
  int64_t width = 0, height = 0;
  uint64_t bytesPerPe = 0, bytesIn = 0, bytesOut = 0;
  RunCost cost;

  /// Adds one line in one write, so that threads and processes can share a
  /// file.
  llvm::Error appendTo(llvm::StringRef path) const;
};

} // namespace wafer

#endif
