// How a program is simulated, and the flags and variables that say so.

#ifndef WAFER_SIMULATOR_LOADOPTIONS_H
#define WAFER_SIMULATOR_LOADOPTIONS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <functional>
#include <optional>

namespace wafer::sim {

struct Rectangle {
  unsigned x, y, width, height;

  bool contains(unsigned column, unsigned row) const {
    return column - x < width && row - y < height;
  }
};

struct LoadOptions {
  /// Shuffles the order of runnable tasks, and the start times of PEs and of
  /// fabric operations.
  std::optional<uint64_t> shuffleSeed;
  /// Lets an access run past its array into the PE's other memory, as hardware
  /// does, where it would be a fault.
  bool allowOverruns = false;
  /// Lets `launch` end with wavelets unread or operations unfinished.
  bool allowLeftovers = false;
  /// Zero for one on each core. No result, count or fault depends on it.
  unsigned threads = 0;
  /// A call from the host fails if the wafer is still busy after this many
  /// cycles, transfers apart. Zero for no limit.
  uint64_t maxCycles = 0;

  /// Where to write a trace of `tracedPes`. Devices may share one file.
  std::string traceFile;
  Rectangle tracedPes = {0, 0, 4, 4};
  /// Whether a long run shows a bar, if the standard error is a terminal.
  bool showsProgress = false;
  /// What the trace and the bar call the program.
  std::string name = "wafer";

  /// Receives each line that a PE writes through <simprint>, without its
  /// newline, on the caller's thread.
  std::function<void(uint64_t cycle, unsigned x, unsigned y,
                     llvm::StringRef line)>
      print;

  /// Whether `set` knows this flag, such as `--threads`.
  static bool isFlag(llvm::StringRef flag);
  llvm::Error set(llvm::StringRef flag, llvm::StringRef value);
  /// Sets each flag from its variable, such as WAFER_THREADS. `lookup` returns
  /// null for one that is not set.
  llvm::Error
  readVariables(llvm::function_ref<const char *(const char *)> lookup);
};

} // namespace wafer::sim

#endif
