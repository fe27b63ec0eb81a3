#include "tools/wafer-scan/Sources.h"

#include "clang/Driver/Types.h"
#include "clang/Options/Options.h"
#include "clang/Tooling/ArgumentsAdjusters.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace llvm;
using namespace clang::tooling;

namespace wafer {

using Database = std::unique_ptr<CompilationDatabase>;

static Expected<Database> loadDatabase(std::string path) {
  if (sys::fs::is_directory(path))
    path += "/compile_commands.json";
  if (!sys::fs::exists(path))
    return createStringError(
        "there is no " + path +
        "; name source files, or a build folder that has one");
  std::string why;
  Database database = JSONCompilationDatabase::loadFromFile(
      path, why, JSONCommandLineSyntax::Gnu);
  if (!database)
    return createStringError(path + ": " + why);
  return inferMissingCompileCommands(
      expandResponseFiles(std::move(database), vfs::getRealFileSystem()));
}

static bool isCOrCxx(StringRef file) {
  namespace types = clang::driver::types;
  types::ID type =
      types::lookupTypeForExtension(sys::path::extension(file).substr(1));
  return type == types::TY_C || type == types::TY_CXX;
}

Expected<std::vector<CompileCommand>>
findCommands(const SourceRequest &request) {
  Database given;
  std::vector<std::string> files;
  for (const std::string &path : request.paths) {
    if (!sys::fs::exists(path))
      return createStringError("there is no file " + path);
    if (!sys::fs::is_directory(path) && !path.ends_with(".json"))
      files.push_back(path);
    else if (given)
      return createStringError("give one compilation database, not several");
    else if (Error error = loadDatabase(path).moveInto(given))
      return error;
  }

  std::vector<CompileCommand> commands;
  if (files.empty() && !given)
    return createStringError("name source files, or a compile_commands.json");
  if (files.empty())
    copy_if(given->getAllCompileCommands(), std::back_inserter(commands),
            [](const CompileCommand &one) { return isCOrCxx(one.Filename); });
  for (const std::string &file : files) {
    SmallString<128> absolute(file);
    (void)sys::fs::make_absolute(absolute);
    std::string ignored;
    Database nearby =
        given || request.flags
            ? nullptr
            : CompilationDatabase::autoDetectFromSource(absolute, ignored);
    std::vector<CompileCommand> known;
    if (const Database &database = given ? given : nearby)
      known = database->getCompileCommands(absolute);
    // A database that merely lies above the file may be another project's.
    if (known.empty() || (nearby && !known.front().Heuristic.empty()))
      known = FixedCompilationDatabase(".", {}).getCompileCommands(file);
    append_range(commands, known);
  }
  if (any_of(commands, [](auto &one) { return one.CommandLine.size() < 2; }))
    return createStringError("the database has an entry without a command");
  // Last, so that they win, but ahead of a last file for the sake of -x.
  if (request.flags)
    for (CompileCommand &command : commands) {
      std::vector<std::string> &line = command.CommandLine;
      auto end = line.end() - (line.back() == command.Filename);
      line.insert(std::find(line.begin(), end, "--"), request.flags->begin(),
                  request.flags->end());
    }
  return commands;
}

std::vector<std::string> adaptCommand(CompileCommand &command) {
  namespace options = clang::options;
  std::vector<std::string> &line = command.CommandLine;
  for (const ArgumentsAdjuster &adjust :
       {getClangStripOutputAdjuster(), getClangStripDependencyFileAdjuster(),
        getClangSyntaxOnlyAdjuster()})
    line = adjust(line, command.Filename);

  SmallVector<const char *> words;
  for (const std::string &word : drop_begin(line))
    words.push_back(word.c_str());
  unsigned missingIndex = 0, missingCount = 0;
  opt::InputArgList arguments = clang::getDriverOptTable().ParseArgs(
      words, missingIndex, missingCount, opt::Visibility(options::ClangOption));
  // The program's path tells the driver where Clang's own headers are.
  bool isCxx = sys::path::filename(line.front()).contains("++");
  std::vector<std::string> pluginArguments,
      kept = {isCxx ? WAFER_CLANG "++" : WAFER_CLANG, "-w"};
  // Unknown flags are ours or GCC's.
  for (const opt::Arg *argument :
       arguments.filtered(options::OPT_UNKNOWN, options::OPT_fplugin_EQ,
                          options::OPT_fplugin_arg)) {
    StringRef word = std::exchange(words[argument->getIndex()], nullptr);
    if (word.consume_front("--wafer-") ||
        word.consume_front("-fplugin-arg-wafer-"))
      pluginArguments.push_back(word.str());
  }
  copy_if(words, std::back_inserter(kept),
          [](const char *word) { return word != nullptr; });
  line = std::move(kept);
  return pluginArguments;
}

} // namespace wafer
