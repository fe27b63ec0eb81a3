// The state of a PE: its core, its operations in flight and its router.

#ifndef WAFER_SIMULATOR_MACHINE_STATE_H
#define WAFER_SIMULATOR_MACHINE_STATE_H

#include "simulator/Layout.h"
#include "simulator/machine/OperandMemory.h"
#include <memory>

namespace wafer::sim {

/// In cycles.
using Time = int64_t;
constexpr Time kNever = INT64_MAX;

struct Pe;
struct Operation;

enum class WaveletKind : uint8_t {
  Data,
  Control,
  /// Marks where `.advance_switch` acts; it never leaves the sender's router.
  Advance,
};

/// Wavelets of one kind that move together, evenly spread in time.
struct Run {
  const uint32_t *words;
  unsigned count;
  WaveletKind kind;
  Time first, last;
  /// The operation that sent them, to blame if they have no route.
  const VectorSite *origin;

  Time timeOf(unsigned i) const {
    return i + 1 == count ? last : first + (last - first) * i / (count - 1);
  }
  Run head(unsigned length) const {
    return {words, length, kind, first, timeOf(length - 1), origin};
  }
  Run delayed(Time cycles) const {
    return {words, count, kind, first + cycles, last + cycles, origin};
  }
};

/// The wavelets that wait in one queue or on one link.
struct Buffer {
  /// The deepest queue, and an Advance.
  static constexpr unsigned kCapacity = 9;

  unsigned size;
  uint32_t words[kCapacity];
  WaveletKind kinds[kCapacity];
  Time times[kCapacity];
  const VectorSite *origin;

  /// The first wavelet, with the data that follows it if it is data.
  Run front() const {
    unsigned count = 1;
    while (count < size && kinds[0] == WaveletKind::Data &&
           kinds[count] == WaveletKind::Data)
      ++count;
    return {words, count, kinds[0], times[0], times[count - 1], origin};
  }
};

/// The host's end of a memcpy stream. It holds any number of words.
struct HostStream {
  bool toDevice;
  std::deque<uint32_t> words;
};

/// One colour at one router.
struct Channel {
  Pe *pe;
  const ColorConfig *config;
  Switches switches;
  uint8_t color;
  uint8_t inputDepth, outputDepth;
  /// The ID whose blocking holds back this colour's tasks, or -1.
  int8_t taskId;
  bool isTornDown, isPending = false;
  uint16_t filterCount;
  /// How many wavelets can pass straight through, as Machine::room last found.
  unsigned onward = 0;
  /// When the next wavelet may leave.
  Time clock = 0;
  /// With several `rx`: the one that delivered last, and from when until when.
  Time lastArrival = 0, lastEnd = -1;
  uint8_t lastFrom = kDirections;
  /// By the direction that they came from; null when empty. That of the ramp
  /// is the output queue.
  Buffer *waiting[kDirections] = {};
  Buffer *inputQueue = nullptr;
  Operation *reader = nullptr, *writer = nullptr;
  HostStream *host = nullptr;

  Route route() const { return switches.routes[switches.position]; }
};

/// An operand of an operation that has started.
struct Port {
  OperandKind kind = OperandKind::None;
  uint8_t flags = 0, queue = Descriptor::kUnset;
  int8_t color = -1, dsr = -1;
  uint16_t object = 0;
  /// A scalar's bits, or the number of a FIFO.
  uint32_t value = 0;
  /// Zero if it does not give the operation a length.
  uint32_t extent = 0;
  OperandMemory memory;
  Channel *channel = nullptr;

  bool isMemory() const {
    return kind >= OperandKind::Pointer && kind <= OperandKind::Mem4d;
  }
};

struct Operation {
  const VectorSite *site;
  Pe *pe;
  /// The destination, and then the sources.
  Port ports[3];
  /// Holds values, where a site's holds Operands.
  Settings settings;
  uint32_t scalar = 0;
  uint32_t count = 0, done = 0;
  /// Eighths of a cycle for each element.
  unsigned rate = 0;
  /// It may end early, so its bounds are checked as it goes.
  bool isOpenEnded = false;
  bool isPending = false;
  Time startedAt = 0;
  /// When the elements done so far are done.
  Time readyAt = 0;
  /// When the datapath will have served them.
  Time workEnd = 0;

  bool isFinished() const { return done == count; }
  /// Whether arriving wavelets can be consumed without entering the queue.
  bool storesAtOnce() const {
    return ports[0].isMemory() && settings.onControl == Action::None &&
           (ports[1].kind < OperandKind::FabricIn ||
            ports[2].kind < OperandKind::FabricIn);
  }
};

struct Dsr {
  OperandKind kind = OperandKind::None;
  int64_t bits = 0;
  Settings settings;
};

struct FifoState {
  /// In bytes.
  unsigned head = 0, size = 0;
  uint16_t readLength = 0, writeLength = 0;
  bool wasFull = false, wasEmpty = false;
  Time changedAt = 0;
};

struct CallFrame {
  const Function *function;
  /// The instruction to run next, and the first register.
  uint32_t next, base;
};

/// What few programs use, apart so that a whole wafer stays small.
struct RareState {
  std::array<Dsr, size_t(kDsrFiles) * kMostDsrsPerFile> dsrs;
  std::vector<FifoState> fifos;
  std::string line;
};

struct Pe {
  /// The slot, after the microthreads', of a synchronous fabric operation.
  static constexpr unsigned kMainThread = kMicrothreads;

  const TileCode *code;
  /// Holds the addresses from TileCode::kFirstAddress up.
  uint8_t *data;
  uint16_t x, y;
  /// A bit for each of `operations`.
  uint16_t inFlight = 0;
  uint8_t lastPicked = 0;
  bool commandsBlocked = false;
  bool isDeferred = false, isTraced = false;
  /// The progress bar follows its loops.
  bool isWatched = false;

  /// The main thread's time, which may be ahead of the machine's.
  Time clock = 0;
  Time wakeAt = kNever;
  Time datapathFree = 0;
  /// Instructions since `issuedSince` that the datapath has yet to be charged.
  Time issued = 0, issuedSince = 0;
  Time linkFree[kRamp] = {};
  /// A bit for each task ID.
  uint64_t activated, blocked;
  /// A bit for each colour whose input queue holds a wavelet.
  uint32_t queuedColors = 0;
  /// A bit for each colour whose teardown handler is due.
  uint32_t teardowns = 0;
  Time teardownAt = 0;

  std::vector<CallFrame> frames;
  std::vector<int64_t> registers;
  Operation *operations[kMainThread + 1] = {};

  /// That of the thread which runs it.
  OverlapChecker *overlaps = nullptr;

  Channel *channels = nullptr;
  /// One more than each colour's index in `channels`, or 0.
  uint8_t channelOf[kColors] = {};

  static constexpr uint64_t kNoCommand = UINT64_MAX;
  /// The first of the queued commands that is for this PE.
  uint64_t nextCommand = kNoCommand;
  /// When the last command ended.
  Time commandEnd = 0;
  uint64_t elementOps = 0, wavelets = 0;

  /// The timestamp counter runs while `counterStop` is kNever.
  Time counterStart = 0, counterStop = 0;
  uint32_t random = 0xdeadbeef;
  std::unique_ptr<RareState> rareState;

  uint8_t *at(int64_t address) const {
    return data + (address - TileCode::kFirstAddress);
  }
  Channel *channel(unsigned color) const {
    return color < kColors && channelOf[color] ? channels + channelOf[color] - 1
                                               : nullptr;
  }
  RareState &rare() {
    if (!rareState) {
      rareState = std::make_unique<RareState>();
      rareState->fifos.resize(code->fifos.size());
    }
    return *rareState;
  }
  std::string name() const {
    return ("PE (" + Twine(x) + ", " + Twine(y) + ")").str();
  }
};

/// Stops the simulation at what hardware leaves undefined.
[[noreturn]] inline void fault(const Pe &pe, Location location,
                               const Twine &message) {
  fail(location, pe.name() + ": " + message);
}

/// A program can store any bits in a descriptor, through a pointer.
inline const Shape &shapeOf(const Pe &pe, Descriptor dsd,
                            const Location &location) {
  if (dsd.extent >= pe.code->shapes.size())
    fault(pe, location, "this mem4d_dsd has been overwritten");
  return pe.code->shapes[dsd.extent];
}

/// Calls `visit` with the index of each bit that is set.
template <typename Visit>
void forEachBit(uint64_t bits, Visit visit) {
  for (; bits; bits &= bits - 1)
    visit(unsigned(std::countr_zero(bits)));
}

/// Recycles objects of one type, at stable addresses.
template <typename T>
class Pool {
public:
  T *take() {
    if (spare.empty())
      return &all.emplace_back();
    return spare.pop_back_val();
  }
  void giveBack(T *object) { spare.push_back(object); }

private:
  std::deque<T> all;
  SmallVector<T *, 0> spare;
};

} // namespace wafer::sim

#endif
