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

  /// Cells this far apart lie in memory banks that cannot be read together.
  static constexpr int64_t bankPeriod = 4;

  /// Cycle counts, for ranking plans. First, to start an instruction: for each
  /// descriptor that is constant, and for each that is made at run time.
  static constexpr double cyclesPerConstantOperand = 2;
  static constexpr double cyclesPerRunTimeOperand = 10;
  static constexpr double cyclesPerRow = 2;
  static constexpr double cyclesPerMultiply = 1;
  static constexpr double cyclesPerWavelet = 1;
  /// Into a single cell.
  static constexpr double cyclesPerAccumulation = 2;
  static constexpr double cyclesPerScalarOp = 6;
  /// A division or a square root, and the other functions of `<math>`.
  static constexpr double cyclesPerDivision = 50;
  static constexpr double cyclesPerMathFunction = 100;
  static constexpr double cyclesPerLoopPass = 15;
  /// What a turn of a multicast waits, with its control wavelets.
  static constexpr double cyclesPerMulticastTurn = 6;
  /// For the tasks that end a transfer, and that go on after a shift.
  static constexpr double cyclesPerAsyncTransfer = 20;
  static constexpr double cyclesPerResumption = 35;
  /// What a PE of a reduction's tree adds to the message's time.
  static constexpr double cyclesPerSumOnTheWay = 2;
  static constexpr double cyclesPerComparisonOnTheWay = 16;

  /// For each cell, where they are not adjacent.
  static double cyclesAtStride(int64_t stride) {
    return stride <= 1 ? 0 : stride % 8 == 0 ? 3 : stride % 4 == 0 ? 2 : 1;
  }

  double cyclesPerAdd;
  double cyclesPerMove;
  /// From router to router, and from a core to its neighbour's.
  double cyclesPerHop, cyclesPerMessage;

  /// The largest rectangle that memcpy leaves.
  int64_t width, height;

  static std::optional<Target> named(llvm::StringRef arch) {
    if (arch == "wse2")
      return Target{1, 0.5, 1, 6, 750, 994};
    if (arch == "wse3")
      return Target{0.5, 0.25, 2, 9, 755, 1170};
    return std::nullopt;
  }
};

} // namespace wafer

#endif
