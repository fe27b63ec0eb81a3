// The limits of each Wafer-Scale Engine.

#ifndef WAFER_SIMULATOR_TARGET_H
#define WAFER_SIMULATOR_TARGET_H

#include "simulator/Program.h"
#include <array>

namespace wafer::sim {

constexpr unsigned kMemoryBytes = 49152;
constexpr unsigned kColors = 24;
constexpr unsigned kQueues = 8;
constexpr unsigned kMicrothreads = 8;
constexpr unsigned kTaskIds = 64;
constexpr unsigned kLastLocalTask = 30;
constexpr unsigned kTeardownTask = 29;
constexpr unsigned kFilters = 6;
constexpr unsigned kMostLaunchArguments = 15;
constexpr unsigned kDsrFiles = 3, kMostDsrsPerFile = 32;
/// A fabric operand of this extent never ends.
constexpr unsigned kEndlessExtent = 0x7fff;
/// Wavelets of one colour that wait on a link. With the queues at both ends
/// this gives the 16 measured between two WSE-3 cores.
constexpr unsigned kLinkDepth = 4;
/// The columns and rows that memcpy adds around the rectangle.
constexpr unsigned kFrameWest = 4, kFrameEast = 3, kFrameRows = 1;
/// Memcpy owns the colours from this one up.
constexpr unsigned kFirstMemcpyColor = 21;

/// The estimate of a PE's code, in bytes.
struct CodeSize {
  /// The smallest memcpy program that has been published, tables included.
  static constexpr unsigned kRuntime = 4176;
  static constexpr unsigned kFunction = 8;
  static constexpr unsigned kVectorOperation = 20;
  static constexpr unsigned kInstruction = 4;
};

struct Target {
  const char *name;
  unsigned fabricWidth, fabricHeight;
  unsigned firstLocalTask;
  unsigned outputQueues;
  unsigned dsrsPerFile;
  /// A bit for each colour.
  uint32_t switchableColors;
  std::array<uint8_t, kQueues> inputDepth, outputDepth;
};

inline const Target &targetOf(Arch arch) {
  static constexpr Target kWse2 = {.name = "WSE-2",
                                   .fabricWidth = 757,
                                   .fabricHeight = 996,
                                   .firstLocalTask = 0,
                                   .outputQueues = 6,
                                   .dsrsPerFile = kMostDsrsPerFile,
                                   .switchableColors = 0xffffff,
                                   .inputDepth = {6, 6, 4, 4, 2, 2, 2, 2},
                                   .outputDepth = {2, 2, 6, 6, 2, 2}};
  static constexpr Target kWse3 = {.name = "WSE-3",
                                   .fabricWidth = 762,
                                   .fabricHeight = 1172,
                                   .firstLocalTask = 8,
                                   .outputQueues = 8,
                                   .dsrsPerFile = 16,
                                   .switchableColors = 0x3333ff,
                                   .inputDepth = {8, 8, 4, 4, 4, 4, 4, 4},
                                   .outputDepth = {8, 8, 8, 8, 8, 8, 8, 8}};
  return arch == Arch::WSE2 ? kWse2 : kWse3;
}

} // namespace wafer::sim

#endif
