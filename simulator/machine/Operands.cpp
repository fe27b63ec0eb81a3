// From a DSD operation's text to its operands, and all that is checked before
// it starts.

#include "simulator/machine/Machine.h"

namespace wafer::sim {

using enum OperandKind;

static Settings resolve(Settings settings, Operands operands) {
  for (Operand *field :
       {&settings.endTask, &settings.controlTask, &settings.index})
    *field = operands[*field];
  return settings;
}

static std::string describe(const Operation &operation) {
  return std::string("the @") + infoOf(operation.site->op).name + " at " +
         operation.site->location.str();
}

/// Faults if an operation in flight has a port that `matches`.
template <typename Matches>
static void checkUnused(const Pe &pe, Location location, const Twine &what,
                        Matches matches) {
  forEachBit(pe.inFlight, [&](unsigned slot) {
    if (llvm::any_of(pe.operations[slot]->ports, matches))
      fault(pe, location,
            what + " is still in use by " + describe(*pe.operations[slot]));
  });
}

void Machine::loadDsr(Pe &pe, const VectorSite &site, Operands operands) {
  int64_t dsr = operands[site.operands[0]];
  retire(pe, pe.clock);
  checkUnused(pe, site.location, "this DSR",
              [&](const Port &port) { return port.dsr == dsr; });
  pe.rare().dsrs[dsr] = {site.kinds[1], operands[site.operands[1]],
                         resolve(site.settings, operands)};
}

/// A DSR brings the settings that it was loaded with.
static void merge(Settings &settings, const Settings &loaded) {
  settings.async |= loaded.async;
  if (loaded.microthread >= 0)
    settings.microthread = loaded.microthread;
  if (loaded.onEnd != Action::None)
    std::tie(settings.onEnd, settings.endTask) =
        std::tie(loaded.onEnd, loaded.endTask);
  if (loaded.onControl != Action::None)
    std::tie(settings.onControl, settings.controlTask) =
        std::tie(loaded.onControl, loaded.controlTask);
}

void Machine::resolvePort(Operation &operation, unsigned index, int64_t bits) {
  Pe &pe = *operation.pe;
  const VectorSite &site = *operation.site;
  Port &port = operation.ports[index];
  port.kind = site.kinds[index];
  if (port.kind == OperandKind::Dsr) {
    const struct Dsr &dsr = pe.rare().dsrs[bits];
    port.dsr = bits;
    port.kind = dsr.kind;
    bits = dsr.bits;
    if (dsr.kind == None)
      fault(pe, site.location, "a DSR is used before it is loaded");
    if (site.settings.async && dsr.kind >= FabricIn && !dsr.settings.async)
      fault(pe, site.location,
            "an asynchronous operation needs its DSR loaded with '.async'");
    merge(operation.settings, dsr.settings);
  }

  int32_t size = bytesOf(infoOf(site.op).types[index]);
  Descriptor dsd = Descriptor::from(bits);
  switch (port.kind) {
  case Pointer:
    port.object = pe.code->objectAt(bits);
    port.memory = {.address = int32_t(bits), .size = size};
    return;
  case Mem1d:
    port.extent = dsd.extent;
    port.memory = {nullptr, dsd.address, dsd.stride * size, size};
    break;
  case Mem4d: {
    const Shape &shape = shapeOf(pe, dsd, site.location);
    port.extent = shape.count();
    port.memory = {&shape, dsd.address, int32_t(shape.steps[0] * size), size};
    break;
  }
  case FabricIn:
  case FabricOut:
    port.extent = dsd.extent;
    port.queue = dsd.queue();
    port.color = layout.colorOf(*pe.code, port.kind, dsd);
    if (port.color < 0)
      fault(pe, site.location,
            "queue " + Twine(int(port.queue)) + " has no @initialize_queue");
    if (dsd.flags & Descriptor::kSimd && size == 2)
      fault(pe, site.location,
            "'.simd_mode' on 16-bit elements is not "
            "implemented in the simulator");
    port.channel = pe.channel(port.color);
    break;
  case OperandKind::Fifo: {
    const FifoState &fifo = pe.rare().fifos[bits];
    port.value = bits;
    port.extent = index ? fifo.readLength : fifo.writeLength;
    port.memory.size = size;
    return;
  }
  default:
    port.value = bits;
    return;
  }
  if (port.isMemory() && !bits)
    fault(pe, site.location, "a descriptor is used before it is set");
  port.object = dsd.object;
  port.flags = dsd.flags;
  if (!(dsd.flags & Descriptor::kIndexOffset))
    return;
  if (!operation.settings.hasIndex)
    fault(pe, site.location, "'.wavelet_index_offset' needs an '.index'");
  // The index counts 16-bit words.
  port.memory.address += 2 * operation.settings.index;
}

void Machine::checkBounds(const Pe &pe, const OperandMemory &memory,
                          unsigned index, const Location &location) const {
  if (!memory.count)
    return;
  if (!index || index >= pe.code->objects.size())
    fault(pe, location, "a pointer or descriptor refers to no variable");
  const Object &object = pe.code->objects[index];
  if (memory.low >= object.address &&
      memory.high <= object.address + object.size)
    return;
  if (options.allowOverruns && memory.low >= TileCode::kFirstAddress &&
      memory.high <= kMemoryBytes)
    return;
  fault(pe, location,
        "access outside '" + object.name + "': it has " + Twine(object.size) +
            " bytes, and this reaches from byte " +
            Twine(memory.low - object.address) + " up to " +
            Twine(memory.high - object.address));
}

void Machine::checkRace(Pe &pe, const OperandMemory &memory, bool isWrite,
                        const Location &location) {
  forEachBit(pe.inFlight, [&](unsigned slot) {
    const Operation &other = *pe.operations[slot];
    if (other.isFinished() && other.readyAt <= pe.clock)
      return;
    for (unsigned i = 0; i < (isWrite ? 3 : 1); ++i)
      if (pe.overlaps->compare(memory, other.ports[i].memory) != Overlap::None)
        fault(pe, location,
              "race on '" + pe.code->objects[other.ports[i].object].name +
                  "': it is " + (isWrite ? "written" : "read") + " while " +
                  describe(other) + " is still " + (i ? "reading" : "writing") +
                  " it");
  });
}

unsigned Machine::rateOf(const Operation &operation) const {
  unsigned rate = costs.*infoOf(operation.site->op).rate;
  for (const Port &port : operation.ports) {
    unsigned step = std::abs(port.memory.step);
    if (port.kind >= FabricIn)
      rate = std::max(rate, costs.wavelet);
    else if (step > unsigned(port.memory.size) && operation.count > 1)
      rate = std::max(rate, step % 32 == 0   ? costs.strideOfEight
                            : step % 16 == 0 ? costs.strideOfFour
                                             : costs.strided);
  }
  const Port &destination = operation.ports[0];
  if (destination.isMemory() && !destination.memory.step && operation.count > 1)
    rate = std::max(rate, costs.reduction);
  return rate;
}

void Machine::prepare(Operation &operation, Operands operands) {
  Pe &pe = *operation.pe;
  const VectorSite &site = *operation.site;
  operation.settings = resolve(site.settings, operands);
  operation.scalar = operands[site.scalar];
  for (unsigned i = 0; i < 3; ++i)
    resolvePort(operation, i, operands[site.operands[i]]);

  auto &[destination, first, second] = operation.ports;
  const Port &leader = first.extent    ? first
                       : second.extent ? second
                                       : destination;
  operation.count = leader.extent;
  bool isEndless = leader.extent == kEndlessExtent && leader.kind != Mem4d;
  if (isEndless && llvm::any_of(operation.ports, [](const Port &port) {
        return port.kind >= FabricIn;
      }))
    operation.count = UINT32_MAX;
  operation.isOpenEnded = operation.count == UINT32_MAX ||
                          operation.settings.onControl != Action::None;

  for (Port &port : operation.ports) {
    if (!port.isMemory())
      continue;
    OperandMemory &memory = port.memory;
    if (operation.isOpenEnded) {
      // Until it ends, it has a claim on all that it may reach in its variable.
      uint32_t most = memory.shape ? memory.shape->count() : kMemoryBytes;
      if (!memory.shape && memory.step &&
          port.object < pe.code->objects.size()) {
        const Object &object = pe.code->objects[port.object];
        int64_t edge =
            object.address + (memory.step > 0 ? object.size - memory.size : 0);
        most = std::max<int64_t>((edge - memory.address) / memory.step + 1, 0);
      }
      memory.cover(std::min(operation.count, most));
    } else if (memory.shape && operation.count > port.extent) {
      fault(pe, site.location,
            "the operation has " + Twine(operation.count) +
                " elements, but a mem4d_dsd has only " + Twine(port.extent));
    } else {
      memory.cover(operation.count);
    }
    checkBounds(pe, memory, port.object, site.location);
    if (pe.inFlight)
      checkRace(pe, memory, &port == &destination, site.location);
  }
  for (const Port *source : {&first, &second})
    if (pe.overlaps->compare(destination.memory, source->memory) ==
        Overlap::Partial)
      fault(pe, site.location,
            "the destination overlaps a source in '" +
                pe.code->objects[destination.object].name +
                "' without being the same elements");
  operation.rate = rateOf(operation);
}

void Machine::claimThread(Operation &operation, unsigned &slot) {
  Pe &pe = *operation.pe;
  Location location = operation.site->location;
  retire(pe, pe.clock);
  unsigned queue = Descriptor::kUnset;
  for (const Port &port : llvm::reverse(operation.ports)) {
    if (port.kind == OperandKind::Fifo) {
      bool isWrite = &port == operation.ports;
      forEachBit(pe.inFlight, [&](unsigned other) {
        for (const Port &theirs : pe.operations[other]->ports)
          if (theirs.kind == port.kind && theirs.value == port.value &&
              isWrite == (&theirs == pe.operations[other]->ports))
            fault(pe, location,
                  "this end of the FIFO is still in use by " +
                      describe(*pe.operations[other]));
      });
    }
    if (port.kind != FabricIn && port.kind != FabricOut)
      continue;
    queue = port.queue;
    const char *side = port.kind == FabricIn ? "input" : "output";
    checkUnused(pe, location, Twine(side) + " queue " + Twine(queue),
                [&](const Port &other) {
                  return other.kind == port.kind && other.queue == queue;
                });
    checkUnused(pe, location, "colour " + Twine(int(port.color)),
                [&](const Port &other) {
                  return other.kind == port.kind && other.color == port.color;
                });
  }

  slot = Pe::kMainThread;
  const Settings &settings = operation.settings;
  if (!settings.async)
    return;
  if (infoOf(operation.site->op).sources == 3 ||
      llvm::is_contained(operation.site->kinds, Scalar))
    fault(pe, location,
          "only DSD/DSR operands are allowed for async operations");
  if (queue >= kQueues)
    fault(pe, location,
          "an asynchronous operation needs a fabric operand with a queue");
  slot = settings.microthread >= 0 ? settings.microthread : queue;
  if (pe.operations[slot])
    fault(pe, location,
          "microthread " + Twine(slot) + " is still in use by " +
              describe(*pe.operations[slot]));
}

} // namespace wafer::sim
