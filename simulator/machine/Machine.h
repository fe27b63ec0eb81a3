// The wafer in motion.
//
// It is driven by events, and its only event is "look at this PE". A task runs
// ahead of the machine's time until it next deals with the fabric. A transfer
// moves as many wavelets at once as the queues on its route and its receiver
// can take, and works out when each end will have finished. No program can
// tell, as touching the memory of an operation in flight is a fault.

#ifndef WAFER_SIMULATOR_MACHINE_MACHINE_H
#define WAFER_SIMULATOR_MACHINE_MACHINE_H

#include "simulator/Device.h"
#include "simulator/ProgressBar.h"
#include "simulator/machine/LoopWatch.h"
#include "simulator/machine/State.h"
#include <mutex>
#include <queue>
#include <random>

namespace wafer::sim {

class Trace;

/// One call of the host, on its way to the PEs.
struct Command {
  enum Kind : uint8_t { Launch, CopyIn, CopyOut, StreamIn, StreamOut } kind;
  Transfer transfer;
  /// Indexes Layout::exports.
  size_t symbol = 0;
  /// A launch's arguments, or the words for the device.
  std::vector<uint32_t> input;
  llvm::MutableArrayRef<uint32_t> output;
  Time queuedAt = 0;
  /// The PEs that have not yet taken it.
  size_t remaining = 0;
  bool isDone = false;
};

/// The registers of the running function, and the tile's constants.
struct Operands {
  int64_t *registers;
  const int64_t *constants;

  int64_t operator[](Operand operand) const {
    return operand >= 0 ? registers[operand] : constants[~operand];
  }
};

class Machine {
public:
  // Machine.cpp
  Machine(std::shared_ptr<const Program> program, LoadOptions options);
  ~Machine();
  /// Runs until nothing more can happen.
  void run();
  void traceFailure();

  // Host.cpp
  CommandId queue(Command command);
  void wait(CommandId id);
  bool isDone(CommandId id) const;
  Counters launch(Command command);
  void stop();
  std::vector<uint8_t> readSymbol(unsigned x, unsigned y, StringRef name) const;

  const std::shared_ptr<const Program> program;
  const Layout &layout;
  /// The latest time that any PE has reached.
  Time horizon = 0;
  /// Why every further call fails, if it does.
  std::string failure;

private:
  /// How far a PE may run ahead of the rest when it deals with them. Hardware
  /// keeps no stricter order.
  static constexpr Time kSlack = 16;

  // Machine.cpp
  void setUp(Pe &pe, const Tile &tile, Channel *firstChannel);
  void wake(Pe &pe, Time time);
  void runEvents();
  void step(Pe &pe);
  /// After a step, finds when the PE is next due.
  void rest(Pe &pe);
  void showProgress(Time time);
  void checkDeadline(const Pe &pe, Time time, const Location &location) const {
    if (time > deadline)
      reportOvertime(pe, location);
  }
  Time taskTime(const Pe &pe, unsigned color) const;
  Time nextEvent(const Pe &pe) const;
  bool dispatch(Pe &pe);
  void dispatchWavelet(Pe &pe, Channel &channel);
  void beginTask(Pe &pe, unsigned function, ArrayRef<int64_t> arguments = {});
  void applyAction(Pe &pe, Action action, int64_t id, Location location);
  bool isAhead(const Pe &pe) const { return pe.clock > now + kSlack; }

  // Interpreter.cpp
  /// Runs the current task until it ends or must wait. False if it has only
  /// paused, as a long one does now and then.
  bool interpret(Pe &pe);
  uint8_t *access(Pe &pe, int64_t address, int64_t size, bool isWrite,
                  const Location &location);
  void pushFrame(Pe &pe, int64_t function, const Location &location);

  // Threads.cpp
  bool mayDefer(const Pe &pe) const;
  void defer(Pe &pe);
  void runDeferred();

  // Intrinsics.cpp
  int64_t runIntrinsic(Pe &pe, Intrinsic intrinsic, int64_t a, int64_t b,
                       Location location);
  void reconfigure(Pe &pe, Intrinsic intrinsic, int64_t color, Route route,
                   Location location);
  void print(Pe &pe, StringRef text);

  // Operands.cpp
  void loadDsr(Pe &pe, const VectorSite &site, Operands operands);
  void resolvePort(Operation &operation, unsigned index, int64_t bits);
  void prepare(Operation &operation, Operands operands);
  void checkBounds(const Pe &pe, const OperandMemory &memory, unsigned object,
                   const Location &location) const;
  void checkRace(Pe &pe, const OperandMemory &memory, bool isWrite,
                 const Location &location);
  void claimThread(Operation &operation, unsigned &slot);
  unsigned rateOf(const Operation &operation) const;

  // Operations.cpp
  /// False if a synchronous operation stopped at a full or empty FIFO.
  bool startOperation(Pe &pe, const VectorSite &site, Operands operands);
  void runInMemory(Operation &operation);
  /// The main thread takes the datapath for `cycles`, from `start` on, so
  /// microthreads that have work left then fall behind.
  void occupy(Pe &pe, Time start, Time cycles);
  /// Does the next `count` elements, and returns the cycles that they take.
  Time compute(Operation &operation, unsigned count,
               std::array<const uint32_t *, 3> wavelets);
  void book(Operation &operation, Time cycles, Time first, Time last);
  unsigned fifoElements(Operation &operation, unsigned index);
  void updateFifos(Operation &operation);
  void pump(Operation &operation);
  void finish(Operation &operation);
  void schedule(Operation &operation);
  /// Completes the operations that have ended by `time`.
  void retire(Pe &pe, Time time);

  // Fabric.cpp
  Pe *neighbour(const Pe &pe, unsigned direction);
  Channel *downstream(const Channel &channel, unsigned direction);
  /// How many wavelets `channel` can take from `from` now. It must be called
  /// just before accept().
  unsigned room(Channel &channel, unsigned from, WaveletKind kind,
                unsigned depth = 0);
  unsigned roomOnward(Channel &channel, WaveletKind kind, bool toCore,
                      unsigned depth);
  unsigned roomInCore(const Channel &channel, WaveletKind kind) const;
  /// These return when the last wavelet has been taken.
  Time accept(Channel &channel, unsigned from, const Run &run);
  Time forward(Channel &channel, unsigned from, Run run, bool toCore);
  Time deliver(Channel &channel, const Run &run);
  void append(Buffer *&buffer, const Run &run, unsigned first);
  void remove(Buffer *&buffer, unsigned count);
  /// The core takes wavelets from its input queue, starting at `time`.
  void consume(Channel &channel, unsigned count, Time time);
  void resumeSender(Channel &channel, unsigned from, Time time);
  void obey(Channel &channel, unsigned command, Time time);
  bool drainOnce(Channel &channel, unsigned from);
  void drain(Channel &channel);
  void schedule(Channel &channel);
  /// Moves every wavelet that can move.
  void settle();

  // Host.cpp
  void checkTransfer(const Command &command, size_t words) const;
  Time transferCycles(const Command &command) const;
  /// When the PE can take its next command.
  Time commandTime(const Pe &pe) const;
  void skipOthersCommands(Pe &pe);
  void takeCommand(Pe &pe);
  void copy(Pe &pe, Command &command, size_t first);
  void collectStreams();

  // Stalls.cpp
  std::string describeWait(const Operation &operation);
  std::string describeJam(const Channel &channel);
  void checkNoLeftovers();
  /// Explains why the idle wafer has not done `what`.
  [[noreturn]] void reportStall(const Twine &what);
  [[noreturn]] void reportOvertime(const Pe &pe, Location location) const;

  const LoadOptions options;
  const Target &target;
  const CostModel costs;

  std::vector<Pe> pes;
  std::vector<Channel> channels;
  std::vector<uint8_t> memory;
  std::deque<HostStream> streams;
  Pool<Buffer> buffers;
  Pool<Operation> operations;

  unsigned threads;
  /// One for each thread.
  std::vector<std::unique_ptr<OverlapChecker>> overlaps;
  std::vector<Pe *> deferred;
  /// Guards the little that deferred PEs share.
  std::mutex sharing;

  std::unique_ptr<Trace> trace;
  std::optional<ProgressBar> progress;
  LoopWatch loops;

  /// When the wafer last began to run, and when it must have stopped.
  Time began = 0, deadline = kNever;
  Time now = 0;
  using Event = std::pair<Time, Pe *>;
  std::priority_queue<Event, std::vector<Event>, std::greater<>> events;
  std::vector<Channel *> pendingChannels;
  std::vector<Operation *> pendingOperations;
  /// The wavelets that the operation being pumped sends.
  std::array<uint32_t, 2048> outgoing;

  /// The commands from `firstCommand` on; all before it are done.
  std::deque<Command> commands;
  CommandId firstCommand = 0;
  /// When the host can send the next one.
  Time hostFree = 0;
  /// The export that was launched last.
  size_t launched = 0;
  Time firstEntry = kNever, lastUnblock = 0;
  /// The first PE, row by row, to unblock a command stream that was not
  /// blocked, and where.
  std::optional<std::pair<const Pe *, Location>> strayUnblock;
  std::mt19937_64 shuffler;
};

} // namespace wafer::sim

#endif
