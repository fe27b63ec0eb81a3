// A simulated wafer with a Program loaded, and the host's calls to it.

#ifndef WAFER_SIMULATOR_DEVICE_H
#define WAFER_SIMULATOR_DEVICE_H

#include "simulator/Program.h"
#include "llvm/ADT/StringRef.h"
#include <optional>

namespace wafer::sim {

class Machine;

struct Rectangle {
  unsigned x, y, width, height;
};

/// The work of one launch.
struct Counters {
  /// Estimated, from the call until the last PE unblocks the command stream.
  uint64_t cycles = 0;
  /// Elements of DSD operations plus scalar floating-point operations, on the
  /// busiest PE.
  uint64_t elementOps = 0;
  /// Wavelets received from other PEs by the busiest one.
  uint64_t wavelets = 0;
};

struct LoadOptions {
  /// Shuffles the order of runnable tasks and the PEs' start times.
  std::optional<uint64_t> shuffleSeed;
};

/// One thread at a time may use a Device; different Devices are independent.
/// After a fault on the wafer, every later call fails.
class Device {
public:
  static llvm::Expected<std::unique_ptr<Device>>
  load(std::shared_ptr<const Program> program, const LoadOptions &options = {});
  ~Device();

  /// Word `(y * width + x) * wordsPerPe + k` of `words` is word `k` of the
  /// exported array on PE (x, y) of the rectangle.
  llvm::Error copyToDevice(llvm::StringRef symbol, Rectangle rectangle,
                           unsigned wordsPerPe, llvm::ArrayRef<uint32_t> words);
  llvm::Error copyFromDevice(llvm::StringRef symbol, Rectangle rectangle,
                             unsigned wordsPerPe,
                             llvm::MutableArrayRef<uint32_t> words);

  /// Calls an exported function on every PE and runs until the wafer is idle.
  /// Each argument is the bits of one parameter. Memory persists.
  llvm::Expected<Counters> launch(llvm::StringRef function,
                                  llvm::ArrayRef<uint32_t> arguments);

private:
  explicit Device(std::unique_ptr<Machine> machine);

  std::unique_ptr<Machine> machine;
};

} // namespace wafer::sim

#endif
