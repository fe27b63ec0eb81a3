// Lists the loops that would run on a wafer, and annotates them.

#include "frontend/scan/Fix.h"
#include "frontend/scan/Search.h"
#include "tools/Version.h"
#include "tools/wafer-scan/Sources.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace wafer;
using clang::tooling::CompileCommand;

static cl::OptionCategory category("wafer-scan options");
static cl::list<std::string>
    paths(cl::Positional, cl::cat(category),
          cl::desc("FILE... | compile_commands.json [-- COMPILER-FLAG...]"));
static cl::opt<std::string>
    database("p", cl::cat(category), cl::value_desc("folder"),
             cl::desc("Take the flags from this build's compile_commands.json; "
                      "with no FILE, scan all of it"));
static cl::opt<bool> fix("fix", cl::cat(category),
                         cl::desc("Insert the pragmas into the files"));
static cl::opt<bool>
    all("all", cl::cat(category),
        cl::desc("Also list, and fix, loops that read no neighbour"));
static cl::opt<std::string>
    precision("precision", cl::cat(category), cl::value_desc("f32"),
              cl::desc("Let --fix annotate loops over doubles, which the wafer "
                       "computes in float"));

static bool report(Error error) {
  bool isGood = !error;
  handleAllErrors(std::move(error), [](const ErrorInfoBase &each) {
    WithColor::error(errs(), "wafer-scan") << each.message() << '\n';
  });
  return isGood;
}

static Error scanFile(CompileCommand command, scan::Findings &findings) {
  Expected<frontend::Flags> flags = frontend::parseFlags(adaptCommand(command));
  if (!flags)
    return flags.takeError();
  flags->emitDirectory.clear();
  IntrusiveRefCntPtr<vfs::FileSystem> disk = vfs::createPhysicalFileSystem();
  if (std::error_code error =
          disk->setCurrentWorkingDirectory(command.Directory))
    return createFileError(command.Directory, error);
  auto files =
      makeIntrusiveRefCnt<clang::FileManager>(clang::FileSystemOptions(), disk);
  if (!clang::tooling::ToolInvocation(
           command.CommandLine, scan::makeSearch(*flags, findings), files.get())
           .run())
    return createStringError(command.Filename +
                             " does not compile, and was not scanned; give its "
                             "flags after -- or with -p");
  return Error::success();
}

static Error checkNoCompilerFlags(ArrayRef<char *> words) {
  for (StringRef word : words)
    for (StringRef start :
         {"-I", "-D", "-U", "-O", "-W", "-f", "-i", "-std=", "--wafer-"})
      if (word.starts_with(start) && word != "-fix")
        return createStringError(
            "the compiler's flags go after '--', as in: wafer-scan FILE -- " +
            word);
  return Error::success();
}

int main(int argc, char **argv) {
  SourceRequest request;
  char **separator = std::find(argv, argv + argc, StringRef("--"));
  if (separator != argv + argc)
    request.flags.emplace(separator + 1, argv + argc);
  if (!report(checkNoCompilerFlags({argv + 1, separator})))
    return 1;
  setVersionPrinter("wafer-scan");
  cl::HideUnrelatedOptions(category);
  cl::ParseCommandLineOptions(
      separator - argv, argv,
      "Lists the loops that would run on a wafer, and what stops the near "
      "misses\n");
  if (!precision.empty() && precision != "f32")
    return !report(
        createStringError("--precision takes f32, the wafer's only precision"));
  request.paths = paths;
  if (!database.empty())
    request.paths.push_back(database);

  std::vector<CompileCommand> commands;
  if (!report(findCommands(request).moveInto(commands)))
    return 1;
  scan::Findings findings;
  bool isGood = true;
  for (const CompileCommand &command : commands)
    isGood &= report(scanFile(command, findings));
  findings.print(outs(), all);
  if (fix)
    isGood &= report(scan::insertPragmas(
        findings, {.all = all, .allowsFloat = !precision.empty()}, outs()));
  return !isGood;
}
