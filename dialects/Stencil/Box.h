// Rectangular sets of cells.

#ifndef WAFER_DIALECTS_STENCIL_BOX_H
#define WAFER_DIALECTS_STENCIL_BOX_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/SmallVector.h"
#include <algorithm>
#include <cstdint>
#include <limits>

namespace wafer::stencil {

/// The half-open run of cells that a field has along one axis.
struct Interval {
  int64_t lower = 0, upper = 0;

  /// Written `*`: one value stands for every position along the axis.
  static Interval uniform() {
    constexpr int64_t marker = std::numeric_limits<int64_t>::min();
    return {marker, marker};
  }
  bool isUniform() const { return *this == uniform(); }

  /// How many values are stored.
  int64_t size() const { return isUniform() ? 1 : upper - lower; }

  Interval shifted(int64_t offset) const {
    return isUniform() ? *this : Interval{lower + offset, upper + offset};
  }
  bool contains(Interval other) const {
    return isUniform() ||
           (!other.isUniform() && lower <= other.lower && other.upper <= upper);
  }
  Interval hull(Interval other) const {
    if (isUniform() || other.isUniform())
      return isUniform() ? other : *this;
    return {std::min(lower, other.lower), std::max(upper, other.upper)};
  }

  bool operator==(const Interval &) const = default;
  // NOLINTNEXTLINE(readability-identifier-naming): LLVM's hashing hook.
  friend llvm::hash_code hash_value(Interval range) {
    return llvm::hash_combine(range.lower, range.upper);
  }
};

/// A range for each axis, the slowest in memory first.
using Box = llvm::SmallVector<Interval, 3>;
using BoxRef = llvm::ArrayRef<Interval>;

} // namespace wafer::stencil

#endif
