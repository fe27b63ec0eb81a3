// Says who waits for what, when the wafer is idle with work undone.

#include "simulator/machine/Machine.h"

namespace wafer::sim {

constexpr size_t kMostWaitsShown = 12;

/// Follows the wavelets that wait at `start` to the head of their jam.
std::string Machine::describeJam(const Channel &start) {
  const Channel *channel = &start;
  unsigned from = kRamp;
  for (size_t hops = 0; hops < pes.size() * kDirections; ++hops) {
    std::string name = channel->pe->name();
    Route route = channel->route();
    if (channel->isTornDown)
      return "the colour is torn down at " + name;
    if (!(route.rx >> from & 1))
      return "the switch at " + name + " is in position " +
             std::to_string(channel->switches.position) +
             ", which does not receive from " + kDirectionNames[from];
    if (route.tx >> kRamp & 1 && !roomInCore(*channel, WaveletKind::Data))
      return name + (channel->inputDepth ? " is not reading them"
                                         : " has no input queue for them");
    const Channel *jammed = nullptr;
    forEachBit(route.tx & ~(1 << kRamp), [&](unsigned direction) {
      const Channel *next = downstream(*channel, direction);
      if (next && next->waiting[direction ^ 1]) {
        jammed = next;
        from = direction ^ 1;
      }
    });
    if (!jammed)
      break;
    channel = jammed;
  }
  return "their route is full";
}

std::string Machine::describeWait(const Operation &operation) {
  std::string text = std::string("@") + infoOf(operation.site->op).name +
                     " has done " + std::to_string(operation.done) + " of " +
                     std::to_string(operation.count) + " elements, and waits ";
  for (const Port &port : operation.ports) {
    const Channel *channel = port.channel;
    if (port.kind != OperandKind::FabricIn || (channel && channel->inputQueue))
      continue;
    text += "for wavelets on colour " + std::to_string(port.color);
    if (channel && channel->host)
      return text + " from the host";
    if (!channel || !(channel->route().tx >> kRamp & 1))
      return text + ", which is not routed to its RAMP";
    unsigned from = std::countr_zero(channel->route().rx);
    if (from >= kRamp)
      return text + " from its own RAMP";
    const Pe *sender = neighbour(*operation.pe, from);
    return text + " from " + kDirectionNames[from] + ", " +
           (sender ? sender->name() : "outside the rectangle");
  }
  const Port &destination = operation.ports[0];
  if (destination.channel && destination.channel->waiting[kRamp])
    return text + "to send wavelets on colour " +
           std::to_string(destination.color) + ": " +
           describeJam(*destination.channel);
  return text + "for a FIFO";
}

void Machine::checkNoLeftovers() {
  if (strayUnblock)
    fault(*strayUnblock->first, strayUnblock->second,
          "unblock_cmd_stream is called twice in one launch, or before it");
  for (const Pe &pe : pes)
    forEachBit(pe.inFlight, [&](unsigned slot) {
      const Operation &operation = *pe.operations[slot];
      if (!operation.isFinished() && operation.count != UINT32_MAX)
        fault(pe, operation.site->location,
              "the launch has ended, but " + describeWait(operation));
    });
  for (const Channel &channel : channels) {
    const Buffer *buffer = channel.inputQueue;
    for (const Buffer *waiting : channel.waiting)
      buffer = buffer ? buffer : waiting;
    if (buffer && buffer->origin)
      fault(*channel.pe, buffer->origin->location,
            "the launch has ended, but wavelets of colour " +
                Twine(int(channel.color)) +
                " that this operation sent are still unread there");
  }
}

void Machine::reportOvertime(const Pe &pe, Location location) const {
  fault(pe, location,
        "still running after " + Twine(options.maxCycles) +
            " cycles, the limit that WAFER_MAX_CYCLES or --max-cycles set");
}

void Machine::reportStall(const Twine &what) {
  std::string notes;
  Location blamed;
  size_t waits = 0, blockedPes = 0;
  const Pe *firstBlocked = nullptr;
  auto note = [&](const Pe &pe, Location location, auto describe) {
    if (!waits)
      blamed = location;
    if (++waits <= kMostWaitsShown)
      notes +=
          "\n" + location.str() + ": note: " + pe.name() + ": " + describe();
  };
  for (const Pe &pe : pes) {
    if (pe.commandsBlocked && !blockedPes++)
      firstBlocked = &pe;
    forEachBit(pe.inFlight, [&](unsigned slot) {
      const Operation &operation = *pe.operations[slot];
      if (!operation.isFinished() && operation.count != UINT32_MAX)
        note(pe, operation.site->location,
             [&] { return describeWait(operation); });
    });
    forEachBit(pe.activated & pe.blocked, [&](unsigned id) {
      const TaskBinding &task = pe.code->tasks[id];
      note(pe, task.location, [&] {
        return "task '" + pe.code->functions[task.function].name +
               "' is activated, but blocked";
      });
    });
  }
  if (waits > kMostWaitsShown)
    notes += "\nnote: and " + std::to_string(waits - kMostWaitsShown) + " more";

  if (!firstBlocked)
    fail(blamed, "deadlock: the wafer is idle, and " + what + notes);
  const Function &entry =
      firstBlocked->code
          ->functions[firstBlocked->code->exports[launched].value];
  fail(waits ? blamed : entry.locations.back(),
       Twine(waits ? "deadlock: " : "") + what + ": " + firstBlocked->name() +
           (blockedPes > 1 ? " and " + Twine(blockedPes - 1) + " more have"
                           : Twine(" has"))
               .str() +
           " not called unblock_cmd_stream since the launch of '" +
           layout.exports[launched].name + "'" + notes);
}

} // namespace wafer::sim
