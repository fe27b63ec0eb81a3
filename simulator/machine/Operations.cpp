// DSD operations: doing their elements, and keeping their time.

#include "simulator/machine/Machine.h"
#include "simulator/machine/Trace.h"
#include "llvm/Support/MathExtras.h"

namespace wafer::sim {

/// Two addresses this far apart lie in banks that cannot be read at once.
constexpr unsigned kBankPeriod = 16;
/// Under a shuffle an operation starts up to this much later, which shows a
/// missing wait that timing would hide.
constexpr unsigned kMostLateness = 128;

static const Object &bufferOf(const Pe &pe, const Port &fifo) {
  return pe.code->objects[pe.code->fifos[fifo.value].object];
}

/// The FIFO's next elements; shortens `length` to those before it wraps.
static Row fifoRow(Pe &pe, const Port &port, bool isDestination,
                   unsigned &length) {
  const Object &buffer = bufferOf(pe, port);
  const FifoState &fifo = pe.rare().fifos[port.value];
  unsigned offset = (fifo.head + (isDestination ? fifo.size : 0)) % buffer.size;
  length = std::min(length, (buffer.size - offset) / port.memory.size);
  return {pe.at(buffer.address + offset), port.memory.size};
}

static void advanceFifo(Pe &pe, const Port &port, bool isDestination,
                        unsigned count) {
  FifoState &fifo = pe.rare().fifos[port.value];
  unsigned bytes = count * port.memory.size;
  fifo.size += isDestination ? bytes : -bytes;
  if (!isDestination)
    fifo.head = (fifo.head + bytes) % bufferOf(pe, port).size;
  uint16_t &length = isDestination ? fifo.writeLength : fifo.readLength;
  length -= std::min<unsigned>(length, count);
}

Time Machine::compute(Operation &operation, unsigned count,
                      std::array<const uint32_t *, 3> wavelets) {
  Pe &pe = *operation.pe;
  const VectorSite &site = *operation.site;
  auto &ports = operation.ports;
  if (operation.isOpenEnded)
    for (const Port &port : ports)
      if (port.isMemory() && (port.memory.step || port.memory.shape) &&
          operation.done + count > port.memory.count)
        fault(pe, site.location,
              "access outside '" + pe.code->objects[port.object].name +
                  "': the operation runs on past its end");
  bool mayConflict =
      site.op == VectorOp::Fmacs && ports[1].isMemory() && ports[2].isMemory();

  Cursor cursors[3];
  bool hasFifo = false;
  for (auto [cursor, port, words] : llvm::zip(cursors, ports, wavelets)) {
    hasFifo |= port.kind == OperandKind::Fifo;
    if (port.isMemory())
      cursor = Cursor(pe.at(port.memory.address), port.memory, operation.done);
    else if (words)
      cursor.row = {reinterpret_cast<uint8_t *>(const_cast<uint32_t *>(words)),
                    sizeof(uint32_t)};
    else
      cursor.row = {reinterpret_cast<uint8_t *>(&port.value), 0};
  }

  pe.elementOps += count;
  uint32_t end = operation.done + count;
  uint64_t eighths = 0;
  while (operation.done < end) {
    unsigned length = std::min({end - operation.done, cursors[0].left,
                                cursors[1].left, cursors[2].left});
    for (unsigned i = 0; hasFifo && i < 3; ++i)
      if (ports[i].kind == OperandKind::Fifo)
        cursors[i].row = fifoRow(pe, ports[i], i == 0, length);
    if (!length)
      fault(pe, site.location, "a FIFO is used with elements of two sizes");
    const Row &first = cursors[1].row, &second = cursors[2].row;
    applyVectorOp(cursors[0].row, first, second, site.op, operation.scalar,
                  length);
    unsigned rate = operation.rate;
    if (mayConflict && (first.first - second.first) % kBankPeriod == 0 &&
        first.step == second.step && length > 1)
      rate = std::max(rate, costs.bankConflict);
    operation.done += length;
    for (unsigned i = 0; hasFifo && i < 3; ++i)
      if (ports[i].kind == OperandKind::Fifo)
        advanceFifo(pe, ports[i], i == 0, length);
    bool changesRow = false;
    for (Cursor &cursor : cursors)
      changesRow |= cursor.advance(length);
    changesRow &= !operation.isFinished();

    eighths +=
        uint64_t(length) * rate + changesRow * costs.rowChange * kEighths;
  }
  return llvm::divideCeil(eighths, kEighths);
}

void Machine::runInMemory(Operation &operation) {
  Pe &pe = *operation.pe;
  Time cycles = compute(operation, operation.count, {});
  occupy(pe, pe.clock, cycles);
  pe.clock += cycles;
  if (pe.isTraced)
    trace->addOperation(operation, Pe::kMainThread, pe.clock);
}

void Machine::occupy(Pe &pe, Time start, Time cycles) {
  forEachBit(pe.inFlight, [&](unsigned slot) {
    Operation &other = *pe.operations[slot];
    if (other.workEnd > start)
      other.readyAt = std::max(other.readyAt, other.workEnd += cycles);
  });
  pe.datapathFree = std::max(pe.datapathFree, now) + cycles;
}

/// In `@fadds(&p, s, d)`, the scalar and the destination are one register.
static void startReduction(Operation &operation) {
  auto &[destination, first, second] = operation.ports;
  if (destination.kind != OperandKind::Pointer ||
      first.kind != OperandKind::Scalar || !operation.count)
    return;
  std::memcpy(operation.pe->at(destination.memory.address), &first.value,
              destination.memory.size);
  first = destination;
}

static void saveAddresses(const Operation &operation) {
  for (const Port &port : operation.ports) {
    if (port.dsr < 0)
      continue;
    Dsr &dsr = operation.pe->rare().dsrs[port.dsr];
    if (dsr.settings.saveAddress)
      dsr.bits =
          operation.pe->code->edit(Opcode::AddBytes, dsr.bits,
                                   int64_t(operation.count) * port.memory.step);
  }
}

bool Machine::startOperation(Pe &pe, const VectorSite &site,
                             Operands operands) {
  Operation prepared{&site, &pe};
  prepared.startedAt = pe.clock;
  prepare(prepared, operands);
  saveAddresses(prepared);
  startReduction(prepared);
  if (!prepared.settings.async &&
      llvm::none_of(prepared.ports, [](const Port &port) {
        return port.kind >= OperandKind::FabricIn;
      })) {
    runInMemory(prepared);
    return true;
  }

  unsigned slot;
  claimThread(prepared, slot);
  bool isWhole = true;
  for (unsigned i = 0; i < 3 && !prepared.settings.async; ++i) {
    if (prepared.ports[i].kind != OperandKind::Fifo)
      continue;
    unsigned available = fifoElements(prepared, i);
    isWhole &= available >= prepared.count;
    prepared.count = std::min(prepared.count, available);
  }

  Operation &operation = *operations.take() = prepared;
  operation.readyAt = pe.clock;
  if (options.shuffleSeed)
    operation.readyAt += shuffler() % kMostLateness;
  pe.operations[slot] = &operation;
  pe.inFlight |= 1 << slot;
  for (const Port &port : operation.ports) {
    Channel *channel = port.channel;
    bool hasQueue = port.queue < kQueues;
    if (port.kind == OperandKind::FabricOut && channel) {
      channel->writer = &operation;
      channel->outputDepth = target.outputDepth[hasQueue ? port.queue : 0];
    } else if (port.kind == OperandKind::FabricOut && operation.count) {
      fault(pe, site.location,
            "colour " + Twine(int(port.color)) + " has no route from this PE");
    } else if (channel) {
      channel->reader = &operation;
      if (hasQueue)
        channel->inputDepth = target.inputDepth[port.queue];
      schedule(*channel);
    }
  }
  if (operation.count)
    pump(operation);
  else
    finish(operation);
  settle();
  return isWhole;
}

/// The datapath serves work in the order that the machine learns of it, and is
/// never booked idle: for operations that overlap, that gives the total which
/// sharing it cycle by cycle would.
void Machine::book(Operation &operation, Time cycles, Time first, Time last) {
  Pe &pe = *operation.pe;
  operation.workEnd = pe.datapathFree = std::max(pe.datapathFree, now) + cycles;
  operation.readyAt = std::max({operation.workEnd, last + 1,
                                std::max(operation.readyAt, first) + cycles});
}

/// How many elements the FIFO of a port can give, or take.
unsigned Machine::fifoElements(Operation &operation, unsigned index) {
  Pe &pe = *operation.pe;
  const Port &port = operation.ports[index];
  FifoState &fifo = pe.rare().fifos[port.value];
  unsigned bytes = index ? fifo.size : bufferOf(pe, port).size - fifo.size;
  unsigned elements = bytes / port.memory.size;
  if (elements <
      (operation.settings.async ? 1 : operation.count - operation.done))
    (index ? fifo.wasEmpty : fifo.wasFull) = true;
  return elements;
}

/// Lets whoever waits at the other end of the operation's FIFOs go on.
void Machine::updateFifos(Operation &operation) {
  Pe &pe = *operation.pe;
  for (auto [index, port] : llvm::enumerate(operation.ports)) {
    if (port.kind != OperandKind::Fifo)
      continue;
    FifoState &state = pe.rare().fifos[port.value];
    const Fifo &fifo = pe.code->fifos[port.value];
    if (!index)
      state.changedAt = operation.readyAt;
    int task = index ? fifo.activateOnPop : fifo.activateOnPush;
    if (std::exchange(index ? state.wasFull : state.wasEmpty, false) &&
        task >= 0) {
      applyAction(pe, Action::Activate, task, operation.site->location);
      wake(pe, operation.readyAt);
    }
    forEachBit(pe.inFlight, [&](unsigned slot) {
      if (pe.operations[slot] != &operation)
        schedule(*pe.operations[slot]);
    });
  }
}

void Machine::pump(Operation &operation) {
  Pe &pe = *operation.pe;
  const Port &destination = operation.ports[0];
  bool sends = destination.kind == OperandKind::FabricOut;
  WaveletKind kind = sends && destination.flags & Descriptor::kControl
                         ? WaveletKind::Control
                         : WaveletKind::Data;
  while (!operation.isFinished()) {
    unsigned count =
        std::min<size_t>(operation.count - operation.done, outgoing.size());
    Time start = operation.readyAt, arrival = 0;
    checkDeadline(pe, start, operation.site->location);
    std::array<const uint32_t *, 3> wavelets = {};
    for (unsigned i = 0; i < 3; ++i) {
      const Port &port = operation.ports[i];
      if (port.kind == OperandKind::Fifo) {
        count = std::min(count, fifoElements(operation, i));
        if (i)
          arrival = std::max(arrival, pe.rare().fifos[port.value].changedAt);
      }
      if (port.kind != OperandKind::FabricIn)
        continue;
      if (!port.channel || !port.channel->inputQueue)
        return;
      Run run = port.channel->inputQueue->front();
      Settings &settings = operation.settings;
      if (run.kind == WaveletKind::Control &&
          settings.onControl != Action::None) {
        operation.readyAt = std::max(operation.readyAt, run.first) + 1;
        operation.count = operation.done;
        settings.onEnd = settings.onControl;
        settings.endTask = settings.controlTask;
        consume(*port.channel, 1, operation.readyAt);
        return finish(operation);
      }
      count = std::min(count, run.count);
      start = std::max(start, run.first);
      wavelets[i] = run.words;
    }
    if (sends && count)
      count = std::min(count, room(*destination.channel, kRamp, kind));
    if (!count)
      return;

    if (sends) {
      // A 16-bit element leaves the upper half to the index.
      bool hasIndex = destination.flags & Descriptor::kIndexOffset;
      if (bytesOf(infoOf(operation.site->op).types[0]) == 2)
        std::fill_n(outgoing.begin(), count,
                    hasIndex ? uint32_t(operation.settings.index) << 16 : 0);
      wavelets[0] = outgoing.data();
    }
    Time cycles = compute(operation, count, wavelets);
    for (const Port &port : operation.ports) {
      if (port.kind != OperandKind::FabricIn)
        continue;
      arrival = std::max(arrival, port.channel->inputQueue->times[count - 1]);
      consume(*port.channel, count, start);
    }
    book(operation, cycles, start, arrival);
    if (sends) {
      Channel &channel = *destination.channel;
      Run run{outgoing.data(),   count,         kind, start + 1,
              operation.readyAt, operation.site};
      Time taken = accept(channel, kRamp, run.delayed(costs.ramp));
      operation.readyAt =
          std::max(operation.readyAt, taken - costs.ramp - channel.outputDepth);
    }
    updateFifos(operation);
  }
  finish(operation);
}

void Machine::finish(Operation &operation) {
  for (const Port &port : operation.ports) {
    Channel *channel = port.channel;
    if (!channel)
      continue;
    (port.kind == OperandKind::FabricIn ? channel->reader : channel->writer) =
        nullptr;
    if (port.flags & Descriptor::kAdvanceSwitch && operation.count) {
      uint32_t unused = 0;
      Time time = operation.readyAt + costs.ramp;
      accept(*channel, kRamp,
             {&unused, 1, WaveletKind::Advance, time, time, operation.site});
    }
  }

  wake(*operation.pe, operation.readyAt);
}

void Machine::schedule(Operation &operation) {
  if (!std::exchange(operation.isPending, true))
    pendingOperations.push_back(&operation);
}

void Machine::retire(Pe &pe, Time time) {
  forEachBit(pe.inFlight, [&](unsigned slot) {
    Operation *operation = pe.operations[slot];
    if (!operation->isFinished() || operation->readyAt > time)
      return;
    applyAction(pe, operation->settings.onEnd, operation->settings.endTask,
                operation->site->location);
    if (pe.isTraced)
      trace->addOperation(*operation, slot, operation->readyAt);
    pe.inFlight &= ~(1 << slot);
    pe.operations[slot] = nullptr;
    operations.giveBack(operation);
  });
}

} // namespace wafer::sim
