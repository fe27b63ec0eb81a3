// Loading, the queue of events, and picking tasks.

#include "simulator/machine/Machine.h"
#include "simulator/Headroom.h"
#include "simulator/machine/Trace.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/Threading.h"

namespace wafer::sim {

/// What a core can pick, as bits: local task IDs, then colours, then these.
constexpr unsigned kFirstColorBit = 32, kTeardownBit = 62, kCommandBit = 63;
/// Stands for "no task" in a control wavelet.
constexpr unsigned kNoControlTask = 31;
/// A WSE-2 colour that no queue was initialised for.
constexpr unsigned kDefaultInputDepth = 4;
/// The fabric is simulated on one thread, which leaves more with little to do.
constexpr unsigned kMostDefaultThreads = 8;
constexpr unsigned kEventsPerGlance = 1024;

static unsigned threadsFor(const Layout &layout, const LoadOptions &options) {
  // Lines must be printed in one order, and on the caller's thread.
  if (llvm::any_of(layout.codes,
                   [](const TileCode &code) { return !code.strings.empty(); }))
    return 1;
  return options.threads
             ? options.threads
             : std::min(llvm::hardware_concurrency().compute_thread_count(),
                        kMostDefaultThreads);
}

static uint32_t colorsOf(const Tile &tile) {
  uint32_t colors = tile.code->streamsIn | tile.code->streamsOut;
  for (unsigned color = 0; color < kColors; ++color)
    colors |= unsigned(tile.colors[color] != 0) << color;
  return colors;
}

Machine::Machine(std::shared_ptr<const Program> loaded, LoadOptions given)
    : program(std::move(loaded)), layout(program->layout()),
      options(std::move(given)), target(targetOf(layout.arch)),
      costs(layout.arch), threads(threadsFor(layout, options)),
      overlaps(threads), shuffler(options.shuffleSeed.value_or(0)) {
  auto bytesOf = [&](const Tile &tile) {
    return options.allowOverruns ? kMemoryBytes - TileCode::kFirstAddress
                                 : llvm::alignTo(tile.code->image.size(), 16);
  };
  size_t bytes = 0, channelCount = 0;
  for (const Tile &tile : layout.tiles) {
    bytes += bytesOf(tile);
    channelCount += std::popcount(colorsOf(tile));
  }
  failOn(checkHeadroom(
      Device::memoryNeeded(layout.tiles.size(), bytes, channelCount),
      "simulating " + Twine(layout.width) + " x " + Twine(layout.height) +
          " PEs"));
  overlaps[0] = std::make_unique<OverlapChecker>();
  pes.resize(layout.tiles.size());
  memory.resize(bytes);
  channels.resize(channelCount);

  bytes = channelCount = 0;
  for (auto [index, tile] : llvm::enumerate(layout.tiles)) {
    Pe &pe = pes[index];
    pe.x = index % layout.width;
    pe.y = index / layout.width;
    pe.data = memory.data() + bytes;
    setUp(pe, tile, channels.data() + channelCount);
    bytes += bytesOf(tile);
    channelCount += std::popcount(colorsOf(tile));
  }
  if (!options.traceFile.empty())
    trace = std::make_unique<Trace>(options, pes);
  pes.front().isWatched = options.showsProgress && ProgressBar::canShow();
}

Machine::~Machine() = default;

void Machine::setUp(Pe &pe, const Tile &tile, Channel *firstChannel) {
  const TileCode &code = *tile.code;
  pe.code = &code;
  llvm::copy(code.image, pe.data);
  pe.activated = code.activated;
  pe.blocked = code.blocked;
  pe.channels = firstChannel;
  pe.overlaps = overlaps[0].get();

  unsigned count = 0;
  forEachBit(colorsOf(tile), [&](unsigned color) {
    const ColorConfig &config = layout.configs[tile.colors[color]];
    unsigned queue =
        llvm::find(code.inputColors, color) - code.inputColors.begin();
    bool isWse2 = layout.arch == Arch::WSE2, hasQueue = queue < kQueues;
    Channel &channel = pe.channels[count];
    pe.channelOf[color] = ++count;
    channel = {.pe = &pe,
               .config = &config,
               .switches = config.switches,
               .color = uint8_t(color),
               .inputDepth = uint8_t(hasQueue ? target.inputDepth[queue]
                                     : isWse2 ? kDefaultInputDepth
                                              : 0),
               .taskId = int8_t(isWse2     ? int(color)
                                : hasQueue ? int(queue)
                                           : -1),
               .isTornDown = config.teardown,
               .filterCount = config.filter.initial};
    if (tile.colors[color])
      return;
    channel.host = &streams.emplace_back(code.streamsIn >> color & 1);
    if (!channel.host->toDevice)
      channel.switches.routes[0].rx = 1 << kRamp;
  });

  for (unsigned site : code.initialDsrs)
    loadDsr(pe, code.sites[site], {nullptr, code.constants.data()});
  if (pe.activated)
    wake(pe, 0);
}

void Machine::wake(Pe &pe, Time time) {
  time = std::max({time, now, pe.clock});
  if (time >= pe.wakeAt)
    return;
  pe.wakeAt = time;
  events.emplace(time, &pe);
}

void Machine::run() {
  began = std::max(now, hostFree);
  deadline = options.maxCycles ? began + options.maxCycles : kNever;
  loops = {};
  if (pes.front().isWatched && !events.empty())
    progress.emplace();
  showProgress(now);
  llvm::scope_exit hideProgress([&] { progress.reset(); });
  try {
    runEvents();
  } catch (const Failure &) {
    // One thread would have met a deferred PE's fault first.
    runDeferred();
    throw;
  }
  now = horizon;
  if (trace)
    trace->flush();
}

void Machine::runEvents() {
  for (unsigned count = 1; !events.empty(); ++count) {
    auto [time, pe] = events.top();
    events.pop();
    if (pe->wakeAt != time)
      continue;
    if (pe->isDeferred) {
      runDeferred();
      continue;
    }
    now = time;
    // While it runs, wakes are ignored: it looks for its next event itself.
    step(*pe);
    rest(*pe);
    if (count % kEventsPerGlance == 0)
      showProgress(now);
  }
}

void Machine::step(Pe &pe) {
  pe.clock = std::max(pe.clock, now);
  while (!isAhead(pe)) {
    retire(pe, pe.clock);
    if (pe.operations[Pe::kMainThread] || (pe.frames.empty() && !dispatch(pe)))
      return;
    pe.issuedSince = pe.clock;
    while (!pe.frames.empty() && !interpret(pe)) {
      if (mayDefer(pe))
        return defer(pe);
      showProgress(pe.clock);
    }
  }
}

void Machine::rest(Pe &pe) {
  pe.wakeAt = kNever;
  horizon = std::max({horizon, pe.clock, pe.commandEnd});
  wake(pe, nextEvent(pe));
}

void Machine::showProgress(Time time) {
  if (!progress || !progress->isDue())
    return;
  // One of many short runs says nothing of how much is left.
  bool isLong = progress->isLong();
  progress->draw(isLong ? loops.fractionDone() : std::nullopt,
                 llvm::formatv("{0}: {1:N} cycles on {2} x {3} PEs",
                               options.name,
                               std::max<Time>(isLong ? time - began : time, 0),
                               layout.width, layout.height));
}

void Machine::traceFailure() {
  if (!trace)
    return;
  trace->addUnfinished(std::max(horizon, now));
  trace->flush();
}

/// When the wavelet that is queued on `color` can start a task.
Time Machine::taskTime(const Pe &pe, unsigned color) const {
  const Channel &channel = *pe.channel(color);
  return channel.reader || pe.blocked >> channel.taskId & 1
             ? kNever
             : channel.inputQueue->times[0];
}

Time Machine::nextEvent(const Pe &pe) const {
  if (const Operation *awaited = pe.operations[Pe::kMainThread])
    return awaited->isFinished() ? awaited->readyAt : kNever;
  if (!pe.frames.empty() || pe.activated & ~pe.blocked)
    return pe.clock;
  Time next = std::min(commandTime(pe), pe.teardowns ? pe.teardownAt : kNever);
  forEachBit(pe.inFlight, [&](unsigned slot) {
    if (pe.operations[slot]->isFinished())
      next = std::min(next, pe.operations[slot]->readyAt);
  });
  forEachBit(pe.queuedColors, [&](unsigned color) {
    next = std::min(next, taskTime(pe, color));
  });
  return next;
}

bool Machine::dispatch(Pe &pe) {
  uint64_t ready = pe.activated & ~pe.blocked;
  auto offer = [&](unsigned bit, Time time) {
    ready |= uint64_t(time <= pe.clock) << bit;
  };
  forEachBit(pe.queuedColors, [&](unsigned color) {
    offer(kFirstColorBit + color, taskTime(pe, color));
  });
  offer(kTeardownBit, pe.teardowns ? pe.teardownAt : kNever);
  offer(kCommandBit, commandTime(pe));
  if (!ready)
    return false;

  // The order is unspecified. Taking turns starves nobody.
  unsigned turn = pe.lastPicked + 1;
  if (options.shuffleSeed) {
    for (unsigned skip = shuffler() % std::popcount(ready); skip; --skip)
      ready &= ready - 1;
    turn = 0;
  }
  unsigned picked = (std::countr_zero(std::rotr(ready, turn)) + turn) % 64;
  pe.lastPicked = picked;

  if (picked == kCommandBit) {
    takeCommand(pe);
  } else if (picked == kTeardownBit) {
    unsigned color = std::countr_zero(pe.teardowns);
    pe.teardowns &= pe.teardowns - 1;
    beginTask(pe, pe.code->teardownHandlers[color]);
  } else if (picked >= kFirstColorBit) {
    dispatchWavelet(pe, *pe.channel(picked - kFirstColorBit));
  } else {
    pe.activated &= ~(uint64_t(1) << picked);
    beginTask(pe, pe.code->tasks[picked].function);
  }
  return true;
}

void Machine::dispatchWavelet(Pe &pe, Channel &channel) {
  Run run = channel.inputQueue->front();
  uint32_t word = run.words[0];
  bool isControl = run.kind == WaveletKind::Control;
  unsigned id = isControl ? word >> 16 & (kTaskIds - 1) : channel.taskId;
  consume(channel, 1, pe.clock);
  settle();
  if (isControl && id == kNoControlTask)
    return;

  const TaskBinding &task = pe.code->tasks[id];
  if (task.kind != (isControl ? TaskBinding::Control : TaskBinding::Data))
    fault(pe, run.origin ? run.origin->location : Location(),
          "a wavelet on the unblocked colour " + Twine(int(channel.color)) +
              " needs " + (isControl ? "control" : "data") + " task " +
              Twine(id) + ", which is not bound");
  SmallVector<int64_t, 2> arguments;
  for (ScalarType type : task.parameters) {
    arguments.push_back(wrap(type, word));
    word >>= 16;
  }
  beginTask(pe, task.function, arguments);
}

void Machine::beginTask(Pe &pe, unsigned function,
                        ArrayRef<int64_t> arguments) {
  pushFrame(pe, function, {});
  if (pe.isTraced)
    trace->beginTask(pe, pe.code->functions[function]);
  llvm::copy(arguments, pe.registers.begin());
  pe.clock += costs.taskStart;
}

void Machine::applyAction(Pe &pe, Action action, int64_t id,
                          Location location) {
  if (action != Action::Activate && action != Action::Unblock)
    return;
  bool isActivation = action == Action::Activate;
  if (id >= kTaskIds ||
      (isActivation && pe.code->tasks[id].kind != TaskBinding::Local))
    fault(pe, location, "no local task is bound to ID " + Twine(id));
  if (isActivation)
    pe.activated |= uint64_t(1) << id;
  else
    pe.blocked &= ~(uint64_t(1) << id);
}

} // namespace wafer::sim
