#include "simulator/Device.h"
#include "simulator/machine/Machine.h"
#include <cfenv>

namespace wafer::sim {

using llvm::Error;
using llvm::Expected;
using llvm::MutableArrayRef;

static size_t findExport(const Layout &layout, StringRef name,
                         bool isFunction) {
  for (auto [index, exported] : llvm::enumerate(layout.exports))
    if (exported.name == name && exported.isFunction == isFunction)
      return index;
  fail("error: the program exports no " +
       Twine(isFunction ? "function" : "array") + " '" + name + "'");
}

static Command launchCommand(const Layout &layout, StringRef function,
                             ArrayRef<uint32_t> arguments) {
  size_t symbol = findExport(layout, function, /*isFunction=*/true);
  size_t expected = layout.exports[symbol].parameters.size();
  if (arguments.size() != expected)
    fail("error: '" + function + "' takes " + Twine(expected) +
         " arguments, not " + Twine(arguments.size()));
  return {.kind = Command::Launch, .symbol = symbol, .input = arguments.vec()};
}

static Command transferCommand(const Layout &layout, const Transfer &transfer,
                               bool toDevice) {
  if (transfer.symbol.empty())
    return {toDevice ? Command::StreamIn : Command::StreamOut, transfer};
  return {toDevice ? Command::CopyIn : Command::CopyOut, transfer,
          findExport(layout, transfer.symbol, /*isFunction=*/false)};
}

/// For a call that changes nothing if it fails.
template <typename Body>
static auto attempt(const Machine &machine, Body body)
    -> Expected<decltype(body())> {
  if (!machine.failure.empty())
    return llvm::createStringError(Twine(machine.failure));
  decltype(body()) result;
  if (Error error = guarded([&] { result = body(); }))
    return error;
  return result;
}

/// For a call that runs the wafer, which is of no use after a fault.
template <typename Body>
static Error drive(Machine &machine, Body body) {
  if (machine.failure.empty()) {
    // The caller may round another way, or flush subnormals.
    std::fenv_t callers;
    std::fegetenv(&callers);
    std::fesetenv(FE_DFL_ENV);
    machine.failure = llvm::toString(guarded(body));
    std::fesetenv(&callers);
    if (machine.failure.empty())
      return Error::success();
    llvm::consumeError(guarded([&] { machine.traceFailure(); }));
  }
  return llvm::createStringError(Twine(machine.failure));
}

Device::Device(std::unique_ptr<Machine> machine)
    : machine(std::move(machine)) {}
Device::~Device() = default;

uint64_t Device::memoryNeeded(uint64_t pes, uint64_t dataBytes,
                              uint64_t routedColors) {
  constexpr uint64_t kStackBytes = 512;
  // As if each PE had an operation in flight, and half the queues held data.
  return pes * (sizeof(Pe) + kStackBytes + sizeof(Operation)) + dataBytes +
         routedColors * (sizeof(Channel) + sizeof(Buffer) / 2);
}

Expected<std::unique_ptr<Device>>
Device::load(std::shared_ptr<const Program> program,
             const LoadOptions &options) {
  std::unique_ptr<Machine> machine;
  if (Error error = guarded(
          [&] { machine = std::make_unique<Machine>(program, options); }))
    return error;
  return std::unique_ptr<Device>(new Device(std::move(machine)));
}

Expected<CommandId> Device::queueCopyToDevice(const Transfer &transfer,
                                              ArrayRef<uint32_t> words) {
  return attempt(*machine, [&] {
    Command command = transferCommand(machine->layout, transfer, true);
    command.input = words.vec();
    return machine->queue(std::move(command));
  });
}

Expected<CommandId>
Device::queueCopyFromDevice(const Transfer &transfer,
                            MutableArrayRef<uint32_t> words) {
  return attempt(*machine, [&] {
    Command command = transferCommand(machine->layout, transfer, false);
    command.output = words;
    return machine->queue(std::move(command));
  });
}

Expected<CommandId> Device::queueLaunch(StringRef function,
                                        ArrayRef<uint32_t> arguments) {
  return attempt(*machine, [&] {
    return machine->queue(launchCommand(machine->layout, function, arguments));
  });
}

Error Device::copyToDevice(StringRef symbol, Rectangle rectangle,
                           unsigned wordsPerPe, ArrayRef<uint32_t> words) {
  Expected<CommandId> id =
      queueCopyToDevice({symbol.str(), 0, rectangle, wordsPerPe}, words);
  return id ? wait(*id) : id.takeError();
}

Error Device::copyFromDevice(StringRef symbol, Rectangle rectangle,
                             unsigned wordsPerPe,
                             MutableArrayRef<uint32_t> words) {
  Expected<CommandId> id =
      queueCopyFromDevice({symbol.str(), 0, rectangle, wordsPerPe}, words);
  return id ? wait(*id) : id.takeError();
}

Expected<Counters> Device::launch(StringRef function,
                                  ArrayRef<uint32_t> arguments) {
  Expected<Command> command = attempt(*machine, [&] {
    return launchCommand(machine->layout, function, arguments);
  });
  if (!command)
    return command.takeError();
  Counters counters;
  if (Error error = drive(
          *machine, [&] { counters = machine->launch(std::move(*command)); }))
    return error;
  return counters;
}

Error Device::wait(CommandId command) {
  return drive(*machine, [&] { machine->wait(command); });
}

bool Device::isDone(CommandId command) const {
  return machine->isDone(command);
}

Error Device::stop() {
  if (Error error = drive(*machine, [&] { machine->stop(); }))
    return error;
  machine->failure = "error: the wafer has been stopped";
  return Error::success();
}

Expected<std::vector<uint8_t>> Device::readSymbol(unsigned x, unsigned y,
                                                  StringRef name) const {
  std::vector<uint8_t> bytes;
  if (Error error = guarded([&] { bytes = machine->readSymbol(x, y, name); }))
    return error;
  return bytes;
}

uint64_t Device::cycles() const { return machine->horizon; }

} // namespace wafer::sim
