// Checks a CSL program, and runs the host's calls that the command line lists.

#include "tools/wafer-sim/Console.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace wafer::sim;

namespace {

constexpr StringLiteral usage =
    R"(usage: wafer-sim LAYOUT.csl [OPTION...] [COMMAND...]

Checks a CSL program as cslc would, then runs the commands on a simulated wafer.

Options: those of cslc, by default --arch=wse3 --memcpy --channels=1, and
  --sdk=2.10|1.4         whose syntax the CSL has
  --shuffle SEED         shuffle runnable tasks and the PEs' start times
  --allow-overruns       let an access run past its array, as hardware does
  --threads N            threads to simulate on; by default one for each core
  --max-cycles N         fail if a launch runs for longer
  --trace FILE           write tasks and transfers for Perfetto
  --trace-pes X,Y[,W,H]  the PEs to trace; by default 0,0,4,4

Commands, in the order given:
  --pes X,Y[,W,H]        the PEs for --set, --load and --print; at first all
  --set ARRAY=V,...      give each PE these values
  --load ARRAY=FILE      share a text file's numbers among the PEs, row by row
  --launch NAME[=V,...]  call a function on every PE, and print its cost
  --print ARRAY[:COUNT]  print a line for each PE
)";

using Command = Error (Console::*)(StringRef);

struct Request {
  std::vector<std::string> cslcArguments{
      "--arch=wse3", "--memcpy", "--channels=1", "--fabric-offsets=4,1"};
  LoadOptions load;
  std::vector<std::pair<Command, StringRef>> commands;
};

Expected<Request> parseRequest(ArrayRef<StringRef> arguments) {
  Request request;
  while (!arguments.empty()) {
    StringRef argument = arguments.consume_front();
    auto [option, value] = argument.split('=');
    Command command = StringSwitch<Command>(option)
                          .Case("--pes", &Console::select)
                          .Case("--set", &Console::set)
                          .Case("--load", &Console::load)
                          .Case("--launch", &Console::launch)
                          .Case("--print", &Console::print)
                          .Default(nullptr);
    if ((command || LoadOptions::isFlag(option)) && option == argument) {
      if (arguments.empty())
        return createStringError(option + " needs a value");
      value = arguments.consume_front();
    }
    if (command)
      request.commands.emplace_back(command, value);
    else if (argument == "--allow-overruns")
      request.load.allowOverruns = true;
    else if (!LoadOptions::isFlag(option))
      request.cslcArguments.push_back(argument.str());
    else if (Error error = request.load.set(option, value))
      return error;
  }
  return request;
}

Error run(ArrayRef<StringRef> arguments) {
  Expected<Request> request = parseRequest(arguments);
  if (!request)
    return request.takeError();
  Expected<CompileOptions> options = parseCslcArguments(request->cslcArguments);
  if (!options)
    return options.takeError();
  options->showsProgress = request->load.showsProgress = true;
  std::shared_ptr<const Program> program;
  if (Error error = Program::compile(*options).moveInto(program))
    return error;
  for (const std::string &warning : program->warnings())
    errs() << warning << '\n';
  if (request->commands.empty()) {
    outs() << program->width() << " x " << program->height() << " PEs, about "
           << program->bytesPerPe() << " bytes on the fullest\n";
    return Error::success();
  }

  request->load.print = [](uint64_t cycle, unsigned, unsigned, StringRef line) {
    outs() << '@' << cycle << ' ' << line << '\n';
  };
  auto device = Device::load(program, request->load);
  if (!device)
    return device.takeError();
  Console console(*program, **device, outs());
  for (auto [command, value] : request->commands)
    if (Error error = (console.*command)(value))
      return error;
  return (*device)->stop();
}

} // namespace

int main(int argc, char **argv) {
  std::vector<StringRef> arguments(argv + 1, argv + argc);
  if (is_contained(arguments, "--version")) {
    outs() << "wafer-sim " WAFER_VERSION "\n";
    return 0;
  }
  if (arguments.empty() || is_contained(arguments, "--help")) {
    outs() << usage;
    return arguments.empty();
  }
  if (Error error = run(arguments)) {
    std::string message = toString(std::move(error));
    bool complete = StringRef(message).contains("error: ");
    outs().flush();
    errs() << (complete ? "" : "error: ") << message << '\n';
    return 1;
  }
  return 0;
}
