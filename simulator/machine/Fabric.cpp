// Routers. A run of data passes straight through every router that is ready
// for it; what is left waits in the bounded buffers along the way. Control
// wavelets, and data at a filter, go one by one.

#include "simulator/machine/Machine.h"

namespace wafer::sim {

/// Keeps the recursion along a route shallow; a longer one goes in stages.
constexpr unsigned kLongestPass = 1500;
constexpr unsigned kUnlimited = 1 << 24;

namespace {

/// The payload of a control wavelet: eight commands of three bits each.
class ControlWord {
public:
  enum Command { Nop, Advance, Reset, Teardown };

  explicit ControlWord(uint32_t word)
      : taskBits(word & kTaskMask),
        slots((word >> 22 & 0xff) | (word & 0xffff) << 8) {}

  Command command() const { return Command(slots & 3); }
  bool isHiddenFromCore() const { return slots & 4; }
  /// The payload without its first command. The last slot becomes a no-op.
  uint32_t popped() const {
    uint32_t rest = slots >> 3 | (slots & 1 << 23);
    return taskBits | (rest & 0xff) << 22 | rest >> 8;
  }

private:
  static constexpr uint32_t kTaskMask = 0xc03f0000;

  uint32_t taskBits, slots;
};

} // namespace

static unsigned freeSlots(const Buffer *buffer, unsigned depth) {
  return depth - std::min(depth, buffer ? buffer->size : 0);
}

static unsigned depthOf(const Channel &channel, unsigned from) {
  return from == kRamp ? channel.outputDepth : kLinkDepth;
}

static bool passesStraight(const Channel &channel, unsigned from,
                           WaveletKind kind) {
  return kind == WaveletKind::Data && !channel.waiting[from] &&
         !channel.isTornDown && channel.route().rx == 1 << from &&
         channel.config->filter.kind == Filter::None;
}

/// Whether some switch position, or a reconfiguration, takes it.
static bool mayEverAccept(const Channel &channel, unsigned from) {
  const Switches &switches = channel.switches;
  for (unsigned position = 0; position < switches.routes.size(); ++position)
    if (switches.valid >> position & switches.routes[position].rx >> from & 1)
      return true;
  return channel.config->teardown ||
         channel.pe->code->teardownHandlers[channel.color];
}

static bool swaps(const Channel *channel, unsigned direction) {
  return channel &&
         (direction <= kEast ? channel->config->swapX : channel->config->swapY);
}

Pe *Machine::neighbour(const Pe &pe, unsigned direction) {
  Pe *self = &pes[&pe - pes.data()];
  switch (direction) {
  case kWest:
    return pe.x ? self - 1 : nullptr;
  case kEast:
    return pe.x + 1U < layout.width ? self + 1 : nullptr;
  case kSouth:
    return pe.y + 1U < layout.height ? self + layout.width : nullptr;
  default:
    return pe.y ? self - layout.width : nullptr;
  }
}

Channel *Machine::downstream(const Channel &channel, unsigned direction) {
  Pe *pe = neighbour(*channel.pe, direction);
  if (!pe)
    return nullptr;
  Channel *next = pe->channel(channel.color);
  if (next && !swaps(next, direction))
    return next;
  Channel *partner = pe->channel(channel.color ^ 1);
  return swaps(partner, direction) ? partner : nullptr;
}

unsigned Machine::roomInCore(const Channel &channel, WaveletKind kind) const {
  unsigned room = freeSlots(channel.inputQueue, channel.inputDepth);
  const Operation *reader = channel.reader;
  if (reader && !channel.inputQueue && kind == WaveletKind::Data &&
      reader->storesAtOnce())
    room += std::min(reader->count - reader->done, kUnlimited);
  return room;
}

unsigned Machine::roomOnward(Channel &channel, WaveletKind kind, bool toCore,
                             unsigned depth) {
  unsigned least = kUnlimited;
  forEachBit(channel.route().tx, [&](unsigned direction) {
    if (direction == kRamp) {
      if (toCore)
        least = std::min(least, roomInCore(channel, kind));
    } else if (Channel *next = downstream(channel, direction)) {
      least = std::min(least, room(*next, direction ^ 1, kind, depth + 1));
    }
  });
  return least;
}

unsigned Machine::room(Channel &channel, unsigned from, WaveletKind kind,
                       unsigned depth) {
  unsigned room = freeSlots(channel.waiting[from], depthOf(channel, from));
  if (!passesStraight(channel, from, kind))
    return room;
  channel.onward =
      depth < kLongestPass ? roomOnward(channel, kind, true, depth) : 0;
  return room + channel.onward;
}

void Machine::append(Buffer *&buffer, const Run &run, unsigned first) {
  if (!buffer)
    (buffer = buffers.take())->size = 0;
  assert(buffer->size + run.count - first <= Buffer::kCapacity);
  buffer->origin = run.origin;
  Time time = run.timeOf(first);
  Time pace = (run.last - time) / std::max(run.count - first - 1, 1U);
  for (unsigned i = first; i < run.count; ++i, ++buffer->size, time += pace) {
    buffer->words[buffer->size] = run.words[i];
    buffer->kinds[buffer->size] = run.kind;
    buffer->times[buffer->size] = time;
  }
  buffer->times[buffer->size - 1] = run.last;
}

void Machine::remove(Buffer *&buffer, unsigned count) {
  if (!(buffer->size -= count))
    return buffers.giveBack(std::exchange(buffer, nullptr));
  for (unsigned i = 0; i < buffer->size; ++i) {
    buffer->words[i] = buffer->words[i + count];
    buffer->kinds[i] = buffer->kinds[i + count];
    buffer->times[i] = buffer->times[i + count];
  }
}

/// WSE-2 lets a colour have several `rx`, but only one may deliver at a time.
static void checkNoCollision(Channel &channel, unsigned from, const Run &run) {
  unsigned rx = channel.route().rx;
  if (std::popcount(rx) < 2 || !(rx >> from & 1))
    return;
  if (from != channel.lastFrom && run.first <= channel.lastEnd &&
      run.last >= channel.lastArrival)
    fault(*channel.pe, run.origin->location,
          "wavelets of colour " + Twine(int(channel.color)) + " arrive from " +
              kDirectionNames[from] + " and " +
              kDirectionNames[channel.lastFrom] + " at once");
  if (from != channel.lastFrom)
    channel.lastArrival = run.first;
  channel.lastEnd = run.last;
  channel.lastFrom = from;
}

Time Machine::accept(Channel &channel, unsigned from, const Run &run) {
  unsigned passing = passesStraight(channel, from, run.kind)
                         ? std::min(run.count, channel.onward)
                         : 0;
  Time taken = passing ? forward(channel, from, run.head(passing), true) : 0;
  if (passing == run.count)
    return taken;
  if (!mayEverAccept(channel, from))
    fault(*channel.pe, run.origin->location,
          "a wavelet has no route: colour " + Twine(int(channel.color)) +
              " does not receive from " + kDirectionNames[from]);
  checkNoCollision(channel, from, run);
  append(channel.waiting[from], run, passing);
  schedule(channel);
  return std::max(taken, run.last);
}

Time Machine::forward(Channel &channel, unsigned from, Run run, bool toCore) {
  Pe &pe = *channel.pe;
  run.first = std::max(run.first, channel.clock);
  run.last = std::max(run.last, run.first + run.count - 1);
  Time taken = run.last;
  if (channel.host)
    llvm::append_range(channel.host->words, ArrayRef(run.words, run.count));

  forEachBit(channel.route().tx, [&](unsigned direction) {
    if (direction == kRamp) {
      if (!toCore)
        return;
      pe.wavelets += from == kRamp ? 0 : run.count;
      taken = std::max(taken, deliver(channel, run.delayed(costs.ramp)) -
                                  costs.ramp - channel.inputDepth);
      return;
    }
    Channel *next = downstream(channel, direction);
    if (!next) {
      Pe *other = neighbour(pe, direction);
      fault(pe, run.origin->location,
            "a wavelet has no route: colour " + Twine(int(channel.color)) +
                " goes " + kDirectionNames[direction] +
                (other
                     ? " to " + other->name() + ", which does not configure it"
                     : ", out of the rectangle"));
    }
    // Colours share the link.
    Time &linkFree = pe.linkFree[direction];
    linkFree = std::max(linkFree, now) + run.count;
    Run sent = run;
    sent.last = std::max(run.last, linkFree - 1);
    taken = std::max({taken, sent.last,
                      accept(*next, direction ^ 1, sent.delayed(costs.hop)) -
                          costs.hop - kLinkDepth});
  });
  channel.clock = taken + 1;
  return taken;
}

Time Machine::deliver(Channel &channel, const Run &run) {
  Pe &pe = *channel.pe;
  if (layout.arch == Arch::WSE2 && run.kind == WaveletKind::Data)
    if (const TaskBinding &task = pe.code->tasks[channel.color];
        task.kind == TaskBinding::Local)
      fault(pe, task.location,
            "data arrives on colour " + Twine(int(channel.color)) +
                ", which on WSE-2 is also the ID of this local task");
  Operation *reader = channel.reader;
  unsigned stored = 0;
  Time taken = run.last;
  if (reader && !channel.inputQueue && run.kind == WaveletKind::Data &&
      reader->storesAtOnce()) {
    stored = std::min(run.count, reader->count - reader->done);
    std::array<const uint32_t *, 3> wavelets = {};
    wavelets[reader->ports[1].channel ? 1 : 2] = run.words;
    book(*reader, compute(*reader, stored, wavelets), run.first,
         run.timeOf(stored - 1));
    taken = std::max(taken, reader->readyAt - 1);
    if (reader->isFinished())
      finish(*reader);
  }
  if (stored == run.count)
    return taken;

  append(channel.inputQueue, run, stored);
  pe.queuedColors |= 1 << channel.color;
  if (channel.reader)
    schedule(*channel.reader);
  else
    wake(pe, taskTime(pe, channel.color));
  return taken;
}

void Machine::consume(Channel &channel, unsigned count, Time time) {
  if (!freeSlots(channel.inputQueue, channel.inputDepth)) {
    if (channel.host || llvm::any_of(channel.waiting, std::identity()))
      channel.clock = std::max(channel.clock, time);
    schedule(channel);
  }
  remove(channel.inputQueue, count);
  if (!channel.inputQueue)
    channel.pe->queuedColors &= ~(1 << channel.color);
}

/// A full buffer has room again at `time`.
void Machine::resumeSender(Channel &channel, unsigned from, Time time) {
  if (from == kRamp) {
    if (Operation *writer = channel.writer) {
      writer->readyAt = std::max(writer->readyAt, time);
      schedule(*writer);
    }
    return;
  }
  Channel *sender = neighbour(*channel.pe, from)
                        ->channel(channel.color ^ swaps(&channel, from));
  if (!sender || llvm::none_of(sender->waiting, std::identity()))
    return;
  sender->clock = std::max(sender->clock, time);
  schedule(*sender);
}

static unsigned nextPosition(const Switches &switches) {
  unsigned later = switches.valid >> (switches.position + 1);
  if (later)
    return switches.position + 1 + std::countr_zero(later);
  return switches.ring ? 0 : switches.position;
}

static bool pops(const Switches &switches, ControlWord::Command command) {
  bool advances = command == ControlWord::Advance &&
                  nextPosition(switches) != switches.position;
  return switches.pop == PopMode::Always ||
         (switches.pop != PopMode::Never && advances) ||
         (switches.pop == PopMode::OnAdvanceOrNop &&
          command == ControlWord::Nop);
}

void Machine::obey(Channel &channel, unsigned command, Time time) {
  Switches &switches = channel.switches;
  if (command == ControlWord::Advance)
    switches.position = nextPosition(switches);
  if (command == ControlWord::Reset)
    switches.position = 0;
  if (command != ControlWord::Teardown)
    return;
  channel.isTornDown = true;
  Pe &pe = *channel.pe;
  if (!pe.code->teardownHandlers[channel.color])
    return;
  pe.teardowns |= 1 << channel.color;
  pe.teardownAt = time + costs.ramp;
  wake(pe, pe.teardownAt);
}

static bool passesFilter(const Channel &channel, const Run &run) {
  const Filter &filter = channel.config->filter;
  if (filter.kind == Filter::Counter)
    return channel.filterCount <= filter.highest;
  unsigned index = run.words[0] >> 16;
  return filter.kind == Filter::None || run.kind == WaveletKind::Control ||
         (index >= filter.lowest && index <= filter.highest);
}

bool Machine::drainOnce(Channel &channel, unsigned from) {
  Buffer *&buffer = channel.waiting[from];
  if (!buffer || channel.isTornDown || !(channel.route().rx >> from & 1))
    return false;
  Run run = buffer->front();
  Time start = std::max(run.first, channel.clock);
  checkDeadline(*channel.pe, start, run.origin->location);
  unsigned command = ControlWord::Advance;
  if (run.kind != WaveletKind::Advance) {
    const Filter &filter = channel.config->filter;
    bool isControl = run.kind == WaveletKind::Control;
    ControlWord control(run.words[0]);
    bool toCore = passesFilter(channel, run) &&
                  !(isControl && control.isHiddenFromCore());
    run.count = std::min(filter.kind == Filter::None ? run.count : 1,
                         roomOnward(channel, run.kind, toCore, 0));
    if (!run.count)
      return false;
    run.last = buffer->times[run.count - 1];
    command = isControl ? control.command() : ControlWord::Nop;
    if (isControl && pops(channel.switches, control.command()))
      buffer->words[0] = control.popped();
    if (isControl ? filter.countControl : filter.countData)
      channel.filterCount =
          channel.filterCount == filter.limit ? 0 : channel.filterCount + 1;
    // A control wavelet leaves by the old route.
    forward(channel, from, run, toCore);
  }
  if (!freeSlots(buffer, depthOf(channel, from)))
    resumeSender(channel, from, start);
  remove(buffer, run.count);
  obey(channel, command, start);
  return true;
}

void Machine::drain(Channel &channel) {
  HostStream *host = channel.host;
  while (host && host->toDevice && !host->words.empty() &&
         roomInCore(channel, WaveletKind::Data)) {
    uint32_t word = host->words.front();
    host->words.pop_front();
    channel.clock += costs.streamedWord;
    deliver(channel,
            {&word, 1, WaveletKind::Data, channel.clock, channel.clock});
  }
  for (bool moved = true; moved;) {
    moved = false;
    forEachBit(channel.route().rx,
               [&](unsigned from) { moved |= drainOnce(channel, from); });
  }
}

void Machine::schedule(Channel &channel) {
  if (!std::exchange(channel.isPending, true))
    pendingChannels.push_back(&channel);
}

void Machine::settle() {
  // Routers go first, so that a sender finds its whole route clear.
  while (!pendingChannels.empty() || !pendingOperations.empty()) {
    if (!pendingChannels.empty()) {
      Channel &channel = *pendingChannels.back();
      pendingChannels.pop_back();
      channel.isPending = false;
      drain(channel);
      continue;
    }
    Operation &operation = *pendingOperations.back();
    pendingOperations.pop_back();
    operation.isPending = false;
    if (!operation.isFinished())
      pump(operation);
  }
}

} // namespace wafer::sim
