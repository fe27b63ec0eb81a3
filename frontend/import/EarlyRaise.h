// Raises a kernel while compiling. Where sizes are unknown it tries plausible
// ones, so that what is wrong at any size is an error now, not at the launch.

#ifndef WAFER_FRONTEND_IMPORT_EARLYRAISE_H
#define WAFER_FRONTEND_IMPORT_EARLYRAISE_H

#include "frontend/import/Import.h"
#include "lowering/Raise/Raise.h"

namespace wafer::frontend {

struct EarlyRaise {
  /// Unset if the sizes are unknown and nothing is certainly wrong.
  std::optional<std::variant<RaisedKernel, RaiseFailure>> result;
  /// The user's names for the sizes that are unknown, and for those given.
  std::vector<std::string> unknown, given;
  /// With sizes unknown: the outcome at plausible ones, a success if any was.
  std::optional<std::variant<RaisedKernel, RaiseFailure>> guessed;
};

EarlyRaise raiseEarly(const ImportedKernel &kernel,
                      const std::map<std::string, int64_t> &sizes,
                      Word stepsAllowed = 0);

/// Why the kernel cannot run at any size, or cannot take several steps on one
/// side of a condition that only the launch knows.
std::optional<RaiseFailure>
findObstacle(const ImportedKernel &kernel,
             const std::map<std::string, int64_t> &sizes);

} // namespace wafer::frontend

#endif
