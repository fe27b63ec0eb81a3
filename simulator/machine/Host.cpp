// Memcpy: the host's commands, as each PE takes them.

#include "simulator/machine/Machine.h"
#include "simulator/machine/Trace.h"

namespace wafer::sim {

/// Under a shuffle, PEs start a launch up to this many cycles apart.
constexpr unsigned kMostJitter = 512;

template <typename Pes, typename Visit>
static void forEachPe(Pes &pes, unsigned width, Rectangle area, Visit visit) {
  for (size_t y = area.y; y < area.y + area.height; ++y)
    for (size_t x = area.x; x < area.x + area.width; ++x)
      visit(pes[y * width + x]);
}

void Machine::checkTransfer(const Command &command, size_t words) const {
  const Transfer &transfer = command.transfer;
  Rectangle area = transfer.rectangle;
  if (uint64_t(area.x) + area.width > layout.width ||
      uint64_t(area.y) + area.height > layout.height)
    fail("error: the transfer's " + Twine(area.width) + " x " +
         Twine(area.height) + " PEs at (" + Twine(area.x) + ", " +
         Twine(area.y) + ") leave the rectangle of " + Twine(layout.width) +
         " x " + Twine(layout.height));
  uint64_t needed = uint64_t(area.width) * area.height * transfer.elementsPerPe;
  if (words != needed)
    fail("error: the transfer has " + Twine(needed) +
         " elements, but the host's array has " + Twine(words));
  forEachPe(pes, layout.width, area, [&](const Pe &pe) {
    const Channel *channel = pe.channel(transfer.color);
    if (command.kind < Command::StreamIn) {
      if (pe.code->exports[command.symbol].kind == ExportedSymbol::Absent)
        fault(pe, {}, "its code does not export '" + transfer.symbol + "'");
    } else if (!channel || !channel->host ||
               channel->host->toDevice != (command.kind == Command::StreamIn)) {
      fault(
          pe, {},
          "colour " + Twine(transfer.color) + " is none of memcpy's " +
              (command.kind == Command::StreamIn ? "MEMCPYH2D" : "MEMCPYD2H") +
              " colours");
    }
  });
}

Time Machine::transferCycles(const Command &command) const {
  // The PEs of one channel share it.
  Rectangle area = command.transfer.rectangle;
  Time words = Time(command.transfer.elementsPerPe) * area.width *
               llvm::divideCeil(area.height, layout.channels);
  return words * (command.kind == Command::CopyIn     ? costs.wordIn
                  : command.kind == Command::StreamIn ? costs.streamedWord
                                                      : costs.wordOut);
}

CommandId Machine::queue(Command command) {
  Rectangle &area = command.transfer.rectangle;
  if (command.kind == Command::Launch) {
    area = {0, 0, layout.width, layout.height};
    for (const Pe &pe : pes)
      if (pe.code->exports[command.symbol].kind == ExportedSymbol::Absent)
        fault(pe, {},
              "its code does not export '" +
                  layout.exports[command.symbol].name + "'");
  } else {
    checkTransfer(command, command.input.size() + command.output.size());
  }
  // One link carries every command and its words, in order.
  command.queuedAt = std::max(now, hostFree);
  hostFree = command.queuedAt + costs.command + transferCycles(command);
  command.remaining = size_t(area.width) * area.height;
  command.isDone = !command.remaining;
  CommandId id = firstCommand + commands.size();
  commands.push_back(std::move(command));

  forEachPe(pes, layout.width, commands.back().transfer.rectangle, [&](Pe &pe) {
    if (pe.nextCommand != Pe::kNoCommand)
      return;
    pe.nextCommand = id;
    if (options.shuffleSeed)
      pe.commandEnd = std::max(pe.commandEnd, now) + shuffler() % kMostJitter;
    wake(pe, commandTime(pe));
  });
  return id;
}

Time Machine::commandTime(const Pe &pe) const {
  if (pe.commandsBlocked || pe.nextCommand == Pe::kNoCommand)
    return kNever;
  return std::max(commands[pe.nextCommand - firstCommand].queuedAt,
                  pe.commandEnd) +
         costs.command;
}

void Machine::skipOthersCommands(Pe &pe) {
  for (size_t i = pe.nextCommand - firstCommand + 1; i < commands.size(); ++i) {
    if (commands[i].transfer.rectangle.contains(pe.x, pe.y)) {
      pe.nextCommand = firstCommand + i;
      return;
    }
  }
  pe.nextCommand = Pe::kNoCommand;
}

static int64_t addressOf(const Pe &pe, const ExportedSymbol &symbol) {
  return symbol.kind == ExportedSymbol::Indirect
             ? loadAs<uint16_t>(pe.at(symbol.value))
             : symbol.value;
}

void Machine::copy(Pe &pe, Command &command, size_t first) {
  const Transfer &transfer = command.transfer;
  bool isWrite = command.kind == Command::CopyIn;
  size_t size = transfer.sixteenBit ? 2 : 4;
  int64_t address = addressOf(pe, pe.code->exports[command.symbol]);
  const Object &object = pe.code->objects[pe.code->objectAt(address)];
  size_t available =
      std::max<int64_t>(object.address + object.size - address, 0);
  size_t count = std::min<size_t>(transfer.elementsPerPe, available / size);
  if (count < transfer.elementsPerPe && isWrite)
    fault(pe, {},
          "the host copies " + Twine(transfer.elementsPerPe * size) +
              " bytes to '" + transfer.symbol + "', which has " +
              Twine(available));
  uint8_t *data = access(pe, address, count * size, isWrite, {});

  if (isWrite) {
    const uint32_t *words = command.input.data() + first;
    if (!transfer.sixteenBit)
      std::memcpy(data, words, count * size);
    for (size_t i = 0; transfer.sixteenBit && i < count; ++i)
      storeAs<uint16_t>(data + i * size, words[i]);
    return;
  }
  uint32_t *words = command.output.data() + first;
  if (!transfer.sixteenBit)
    std::memcpy(words, data, count * size);
  for (size_t i = 0; transfer.sixteenBit && i < count; ++i)
    words[i] = loadAs<uint16_t>(data + i * size);
  // Reading on past the array harms nothing on the wafer, but gives NaNs.
  std::fill(words + count, words + transfer.elementsPerPe,
            transfer.sixteenBit ? UINT16_MAX : UINT32_MAX);
}

void Machine::takeCommand(Pe &pe) {
  Command &command = commands[pe.nextCommand - firstCommand];
  skipOthersCommands(pe);
  command.isDone = !--command.remaining && command.kind != Command::StreamOut;
  const Transfer &transfer = command.transfer;
  Rectangle area = transfer.rectangle;
  size_t count = transfer.elementsPerPe;
  size_t first = (size_t(pe.y - area.y) * area.width + (pe.x - area.x)) * count;
  pe.commandEnd = pe.clock + transferCycles(command);

  switch (command.kind) {
  case Command::Launch: {
    SmallVector<int64_t> arguments;
    for (auto [parameter, bits] :
         llvm::zip(layout.exports[command.symbol].parameters, command.input))
      arguments.push_back(wrap(parameter.type, bits));
    launched = command.symbol;
    firstEntry = std::min(firstEntry, pe.clock);
    pe.commandsBlocked = true;
    return beginTask(pe, pe.code->exports[command.symbol].value, arguments);
  }
  case Command::CopyIn:
  case Command::CopyOut:
    if (pe.isTraced)
      trace->addHostCopy(
          pe,
          (command.kind == Command::CopyIn ? "write " : "read ") +
              transfer.symbol,
          count);
    return copy(pe, command, first);
  case Command::StreamIn: {
    Channel &channel = *pe.channel(transfer.color);
    llvm::append_range(channel.host->words,
                       ArrayRef(command.input).slice(first, count));
    channel.clock = std::max(channel.clock, pe.clock);
    schedule(channel);
    return settle();
  }
  case Command::StreamOut:
    return;
  }
}

void Machine::collectStreams() {
  uint32_t waitingColors = 0;
  for (Command &command : commands) {
    if (command.kind != Command::StreamOut || command.isDone)
      continue;
    const Transfer &transfer = command.transfer;
    auto wordsOf = [&](Pe &pe) -> auto & {
      return pe.channel(transfer.color)->host->words;
    };
    command.isDone =
        !command.remaining && !(waitingColors >> transfer.color & 1);
    forEachPe(pes, layout.width, transfer.rectangle, [&](Pe &pe) {
      command.isDone &= wordsOf(pe).size() >= transfer.elementsPerPe;
    });
    if (!command.isDone) {
      waitingColors |= 1 << transfer.color;
      continue;
    }
    uint32_t *next = command.output.data();
    forEachPe(pes, layout.width, transfer.rectangle, [&](Pe &pe) {
      for (unsigned i = 0; i < transfer.elementsPerPe; ++i) {
        *next++ = wordsOf(pe).front() & (transfer.sixteenBit ? 0xffff : ~0U);
        wordsOf(pe).pop_front();
      }
    });
  }
}

bool Machine::isDone(CommandId id) const {
  return id < firstCommand || (id - firstCommand < commands.size() &&
                               commands[id - firstCommand].isDone);
}

void Machine::wait(CommandId id) {
  run();
  collectStreams();
  for (; !commands.empty() && commands.front().isDone; ++firstCommand)
    commands.pop_front();
  if (isDone(id))
    return;
  if (id - firstCommand >= commands.size())
    fail("error: there is no command " + Twine(id));
  const Command &command = commands[id - firstCommand];
  if (command.kind == Command::Launch)
    reportStall("the launch of '" + layout.exports[command.symbol].name +
                "' cannot start");
  if (command.kind >= Command::StreamIn)
    reportStall("the stream on colour " + Twine(command.transfer.color) +
                " cannot end");
  reportStall("the copy of '" + command.transfer.symbol + "' cannot start");
}

Counters Machine::launch(Command command) {
  run();
  for (Pe &pe : pes)
    pe.elementOps = pe.wavelets = 0;
  firstEntry = kNever;
  strayUnblock.reset();
  wait(queue(std::move(command)));
  Counters counters{uint64_t(lastUnblock - firstEntry)};
  for (const Pe &pe : pes) {
    if (pe.commandsBlocked)
      reportStall("the launch cannot end");
    counters.elementOps = std::max(counters.elementOps, pe.elementOps);
    counters.wavelets = std::max(counters.wavelets, pe.wavelets);
  }
  if (!options.allowLeftovers)
    checkNoLeftovers();
  return counters;
}

void Machine::stop() {
  run();
  while (!commands.empty())
    wait(firstCommand);
  if (llvm::any_of(pes, [](const Pe &pe) { return pe.commandsBlocked; }))
    reportStall("the wafer cannot stop");
}

std::vector<uint8_t> Machine::readSymbol(unsigned x, unsigned y,
                                         StringRef name) const {
  if (x >= layout.width || y >= layout.height)
    fail("error: there is no PE (" + Twine(x) + ", " + Twine(y) + ")");
  const Pe &pe = pes[size_t(y) * layout.width + x];
  const TileCode &code = *pe.code;
  auto bytesFrom = [&](int64_t address, const Object &object) {
    return std::vector<uint8_t>(pe.at(address),
                                pe.at(object.address + object.size));
  };
  for (const Object &object : ArrayRef(code.objects).drop_front())
    if (object.name == name)
      return bytesFrom(object.address, object);
  for (auto [exported, symbol] : llvm::zip(layout.exports, code.exports)) {
    if (exported.name != name || symbol.kind < ExportedSymbol::Direct)
      continue;
    int64_t address = addressOf(pe, symbol);
    if (unsigned object = code.objectAt(address))
      return bytesFrom(address, code.objects[object]);
  }
  fault(pe, {}, "its code has no variable '" + name + "' that it uses");
}

} // namespace wafer::sim
