// A simulated wafer with a Program loaded, and the host's calls to it.

#ifndef WAFER_SIMULATOR_DEVICE_H
#define WAFER_SIMULATOR_DEVICE_H

#include "simulator/LoadOptions.h"
#include "simulator/Program.h"
#include "llvm/ADT/StringRef.h"

namespace wafer::sim {

class Machine;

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

/// One memcpy. The host's side has one element in each 32-bit word, in row
/// major order: word `(y * width + x) * elementsPerPe + k` is element `k` of
/// PE (x, y) of the rectangle.
struct Transfer {
  /// The exported array. Empty to stream wavelets on `color` instead.
  std::string symbol;
  unsigned color = 0;
  Rectangle rectangle;
  unsigned elementsPerPe;
  /// Elements are 16 bits on the PE, and the low half of the host's word.
  bool sixteenBit = false;
};

/// Names a queued command.
using CommandId = uint64_t;

/// One thread at a time may use a Device; different Devices are independent.
/// After a fault on the wafer, every later call fails.
class Device {
public:
  static llvm::Expected<std::unique_ptr<Device>>
  load(std::shared_ptr<const Program> program, const LoadOptions &options = {});
  ~Device();

  /// About how much of this computer's memory a wafer takes while it runs.
  /// `load` fails if that is not free.
  static uint64_t memoryNeeded(uint64_t pes, uint64_t dataBytes,
                               uint64_t routedColors);

  /// Word `(y * width + x) * wordsPerPe + k` of `words` is word `k` of the
  /// exported array on PE (x, y) of the rectangle.
  llvm::Error copyToDevice(llvm::StringRef symbol, Rectangle rectangle,
                           unsigned wordsPerPe, llvm::ArrayRef<uint32_t> words);
  llvm::Error copyFromDevice(llvm::StringRef symbol, Rectangle rectangle,
                             unsigned wordsPerPe,
                             llvm::MutableArrayRef<uint32_t> words);

  /// Calls an exported function on every PE and runs until the wafer is idle.
  /// Each argument is the bits of one parameter. Memory persists. Each PE must
  /// unblock the command stream once, and leave nothing that a later launch
  /// would trip on.
  llvm::Expected<Counters> launch(llvm::StringRef function,
                                  llvm::ArrayRef<uint32_t> arguments);

  /// The three calls above each queue a command and wait for it. These only
  /// queue it. Each PE takes its commands in order, with no barrier between
  /// PEs; a stream, once started, holds up nothing. `words` of a copy
  /// to the device is read at once, and that of a copy from the device must
  /// live until the command has been waited for.
  llvm::Expected<CommandId> queueCopyToDevice(const Transfer &transfer,
                                              llvm::ArrayRef<uint32_t> words);
  llvm::Expected<CommandId>
  queueCopyFromDevice(const Transfer &transfer,
                      llvm::MutableArrayRef<uint32_t> words);
  llvm::Expected<CommandId> queueLaunch(llvm::StringRef function,
                                        llvm::ArrayRef<uint32_t> arguments);

  /// Runs the wafer until it is idle, and fails if the command has not ended
  /// by then. As in the SDK, a stream to the device ends once it is queued, and
  /// a launch once every PE has entered the function.
  llvm::Error wait(CommandId command);
  bool isDone(CommandId command) const;
  /// Waits for every command. After it only readSymbol may be called.
  llvm::Error stop();

  /// The bytes of a global of PE (x, y), by its name in the CSL or its exported
  /// name, as a debugger would read them.
  llvm::Expected<std::vector<uint8_t>> readSymbol(unsigned x, unsigned y,
                                                  llvm::StringRef name) const;
  /// The latest time on any PE's clock.
  uint64_t cycles() const;

private:
  explicit Device(std::unique_ptr<Machine> machine);

  std::unique_ptr<Machine> machine;
};

} // namespace wafer::sim

#endif
