// What a user may say about how a kernel is lowered.

#ifndef WAFER_LOWERING_OPTIONS_H
#define WAFER_LOWERING_OPTIONS_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace wafer {

/// The names that `--wafer-disable` takes.
inline constexpr llvm::StringLiteral optimisationNames[] = {
    "full-stencil", "normalise", "reciprocal", "hoist-exchange",  "turns",
    "unroll",       "pad-banks", "wrap",       "defer-receivers", "precompute",
    "zero-padding", "ghost",     "arrival"};

/// The values that `--wafer-exchange` takes.
inline constexpr llvm::StringLiteral exchangeNames[] = {"auto", "buffered",
                                                        "ghost", "arrival"};

struct LoweringOptions {
  struct Extent {
    int64_t x = 0, y = 0;
  };

  /// "wse2" or "wse3".
  std::string arch = "wse3";
  /// Whose CSL syntax to write: "2.10" or "1.4".
  std::string sdk = "2.10";
  /// At most this many PEs. Unset: 64 x 64, or as many more as the data needs.
  std::optional<Extent> fabric;
  /// With no `fabric`, allows all of the wafer.
  bool wholeWafer = false;
  /// The cells that a PE holds along the two slowest axes.
  std::optional<Extent> block;
  std::string exchange = "auto";
  std::vector<std::string> disabled;

  bool isEnabled(llvm::StringRef optimisation) const {
    // A buffered exchange never makes a PE wait for the fabric.
    return !llvm::is_contained(disabled, optimisation) &&
           !(optimisation == "turns" && exchange == "buffered");
  }
};

} // namespace wafer

#endif
