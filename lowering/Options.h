// What a user may say about how a kernel is lowered.

#ifndef WAFER_LOWERING_OPTIONS_H
#define WAFER_LOWERING_OPTIONS_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace wafer {

/// The names that `--wafer-disable` takes.
inline constexpr llvm::StringLiteral optimisationNames[] = {
    "full-stencil", "normalise", "reciprocal", "hoist-exchange",  "turns",
    "unroll",       "pad-banks", "wrap",       "defer-receivers", "precompute",
    "zero-padding", "ghost",     "arrival"};

/// One of those names. Any other fails the build.
class Optimisation {
public:
  consteval Optimisation(const char *text) : name(text) {
    if (std::ranges::none_of(optimisationNames, [&](std::string_view known) {
          return known == text;
        }))
      addItToOptimisationNames();
  }

  llvm::StringRef name;

private:
  static void addItToOptimisationNames() {}
};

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
  /// The host will move parts of fields between launches.
  bool shuttle = false;
  /// The cells that a PE holds along the two slowest axes.
  std::optional<Extent> block;
  std::string exchange = "auto";
  std::vector<std::string> disabled;

  bool isEnabled(Optimisation optimisation) const {
    // A buffered exchange never makes a PE wait for the fabric.
    return !llvm::is_contained(disabled, optimisation.name) &&
           !(optimisation.name == "turns" && exchange == "buffered");
  }

  /// Whether the planner may choose this one of the `exchangeNames`.
  bool allowsExchange(llvm::StringRef way) const {
    return exchange == way ||
           (exchange == "auto" && !llvm::is_contained(disabled, way));
  }

  /// Sets `fabric` and `block` from a pass's lists, of two numbers or none, and
  /// then verifies.
  llvm::Error setExtents(llvm::ArrayRef<int64_t> mostPes,
                         llvm::ArrayRef<int64_t> cellsPerPe);

  /// The rest of the lowering takes only options that have passed this.
  llvm::Error verify() const;
};

} // namespace wafer

#endif
