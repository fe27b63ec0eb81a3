// What the compiler knows of a wafer. The simulator keeps its own account.

#ifndef WAFER_DIALECTS_TARGET_TARGET_H
#define WAFER_DIALECTS_TARGET_TARGET_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <optional>

namespace wafer {

struct Target {
  /// Code and data together.
  static constexpr int64_t bytesPerPe = 48 * 1024;
  /// What memcpy, the tables and the stack take of that.
  static constexpr int64_t systemBytes = 4176;
  static constexpr int64_t bytesPerCell = 4;

  static constexpr unsigned mostLaunchArguments = 15;

  /// Our libraries take the IDs that follow. On WSE-2, lower ones would clash
  /// with the colours of the links.
  static constexpr int64_t dispatcherTaskId = 8;
  static bool isFreeTaskId(int64_t id) {
    return (id >= 8 && id <= 20) || id == 25 || id == 26;
  }

  /// A control wavelet has a command for the sender's router and seven more.
  static constexpr int64_t longestMulticast = 7;

  /// Rough cycle counts, good enough to rank plans.
  static constexpr double cyclesPerVectorStart = 25;
  static constexpr double cyclesPerRow = 2;
  static constexpr double cyclesPerMultiply = 1;
  static constexpr double cyclesPerScalarOp = 6;
  static constexpr double cyclesPerShift = 120;
  static constexpr double cyclesPerTurn = 25;
  /// One word sent and one received.
  static constexpr double cyclesPerShiftedWord = 2;
  static constexpr double cyclesPerReductionHop = 40;
  double cyclesPerAdd;
  double cyclesPerMove;

  /// The largest rectangle that memcpy leaves.
  int64_t width, height;

  static std::optional<Target> named(llvm::StringRef arch) {
    if (arch == "wse2")
      return Target{1, 0.5, 750, 994};
    if (arch == "wse3")
      return Target{0.5, 0.25, 755, 1170};
    return std::nullopt;
  }
};

} // namespace wafer

#endif
