// A stand-in for the Cerebras SDK's compiler, over the built-in simulator.

#include "simulator/sdk/Artifact.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace wafer::sim;

static constexpr StringLiteral banner =
    "cslc: a stand-in from wafercc " WAFER_VERSION
    " over its own CSL simulator, not the Cerebras SDK\n";

static constexpr StringLiteral usage =
    "usage: cslc LAYOUT.csl [--arch=wse2|wse3] --fabric-dims=W,H "
    "--fabric-offsets=X,Y\n"
    "            [--params=NAME:N,...] [--colors=NAME:N,...] --memcpy "
    "--channels=N [-o DIR]\n"
    "WAFER_SDK=1.4 in the environment selects that release's syntax.\n";

static Error compile(std::vector<std::string> arguments) {
  // A variable, so that scripts written for the real cslc need no change.
  if (StringRef release = std::getenv("WAFER_SDK"); !release.empty()) {
    if (release != "2.10" && release != "1.4")
      return createStringError("WAFER_SDK=" + release +
                               " is not valid: use 2.10 or 1.4");
    arguments.push_back(("--sdk=" + release).str());
  }
  Expected<CompileOptions> options = parseCslcArguments(arguments);
  if (!options)
    return options.takeError();
  options->showsProgress = true;
  auto program = Program::compile(*options);
  if (!program)
    return program.takeError();
  for (const std::string &warning : (*program)->warnings())
    errs() << warning << '\n';
  return writeArtifact(arguments, *options, **program);
}

int main(int argc, char **argv) {
  std::vector<std::string> arguments(argv + 1, argv + argc);
  bool help =
      is_contained(arguments, "--help") || is_contained(arguments, "-h");
  if (help || is_contained(arguments, "--version")) {
    outs() << banner << (help ? usage.data() : "");
    return 0;
  }
  if (Error error = compile(std::move(arguments))) {
    std::string message = toString(std::move(error));
    bool located = StringRef(message).contains("error: ");
    errs() << (located ? "" : "cslc: error: ") << message << '\n';
    return 1;
  }
  return 0;
}
