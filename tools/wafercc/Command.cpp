#include "tools/wafercc/Command.h"

#include "clang/Options/Options.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace clang::options;

namespace wafer {

using Words = std::vector<std::string>;

/// A library on the command line would make Clang link where it otherwise only
/// prints something, or precompiles a header.
static bool mayLink(const opt::ArgList &arguments) {
  constexpr StringLiteral headers[] = {".h", ".H", ".hh", ".hpp", ".hxx"};
  if (arguments.hasArg(OPT_r))
    return false;
  StringRef language = "none";
  for (const opt::Arg *argument :
       arguments.filtered(OPT_x, OPT_INPUT, OPT__DASH_DASH, OPT_l, OPT_Wl_COMMA,
                          OPT_Xlinker)) {
    if (argument->getOption().matches(OPT_x))
      language = argument->getValue();
    else if (argument->getOption().hasFlag(LinkerInput))
      return true;
    else
      for (StringRef file : argument->getValues())
        if (language == "none"
                ? !is_contained(headers, sys::path::extension(file))
                : !language.contains("-header"))
          return true;
  }
  return false;
}

static bool canLinkRuntime(const opt::ArgList &arguments) {
  auto architecture = [](StringRef triple) { return triple.split('-').first; };
  const opt::Arg *width =
      arguments.getLastArg(OPT_m16, OPT_m32, OPT_mx32, OPT_m64);
  return !arguments.hasArg(OPT_static, OPT_static_pie) &&
         (!width || width->getOption().matches(OPT_m64)) &&
         architecture(arguments.getLastArgValue(
             OPT_target, WAFER_HOST_TRIPLE)) == architecture(WAFER_HOST_TRIPLE);
}

static Words linkArguments(const opt::ArgList &arguments,
                           const std::string &libraries) {
  if (!mayLink(arguments))
    return {};
  if (!canLinkRuntime(arguments))
    return {"-Xlinker", libraries + "/wafer/no-runtime.ld"};
  Words words = {"-Wl,--push-state,--as-needed", "-lwafer_rt",
                 "-Wl,--pop-state"};
  if (libraries != "/usr/lib")
    append_values(words, "-L" + libraries, "-Xlinker", "-rpath", "-Xlinker",
                  libraries);
  return words;
}

static void appendQuietly(Words &command, const Words &words) {
  if (words.empty())
    return;
  command.push_back("--start-no-unused-arguments");
  append_range(command, words);
  command.push_back("--end-no-unused-arguments");
}

Expected<ClangCommand> makeClangCommand(ArrayRef<char *> given,
                                        const std::string &prefix) {
  ClangCommand command;
  if (!given.empty() && StringRef(given.front()).starts_with("-cc1")) {
    command.arguments.assign(given.begin(), given.end());
    return command;
  }
  BumpPtrAllocator allocator;
  SmallVector<const char *> words(given.begin(), given.end());
  if (Error error = cl::ExpansionContext(allocator, cl::TokenizeGNUCommandLine)
                        .expandResponseFiles(words))
    return error;
  unsigned missingIndex = 0, missingCount = 0;
  opt::InputArgList arguments = clang::getDriverOptTable().ParseArgs(
      words, missingIndex, missingCount, opt::Visibility(ClangOption));
  command.asksForHelp = arguments.hasArg(OPT_help);
  command.asksForVersion = arguments.hasArg(OPT__version);

  Words ours = {"-fplugin=" + prefix + "/lib/libwafer.so", "-idirafter",
                prefix + "/include"};
  for (const opt::Arg *argument : arguments.filtered(OPT_UNKNOWN)) {
    StringRef flag = words[argument->getIndex()];
    if (!flag.consume_front("--wafer-"))
      continue;
    ours.push_back("-fplugin-arg-wafer-" + flag.str());
    size_t next = argument->getIndex() + 1;
    if (!flag.contains('=') && next < words.size() && words[next][0] != '-')
      command.bareFlags.push_back(words[argument->getIndex()]);
    words[argument->getIndex()] = nullptr;
    command.skipsPluginOutput |=
        arguments.hasArg(OPT_E) &&
        (flag.starts_with("emit=") || flag.starts_with("report="));
  }
  appendQuietly(command.arguments, ours);

  // The runtime must follow the inputs, and after `--` it would be a file.
  const opt::Arg *separator = arguments.getLastArg(OPT__DASH_DASH);
  size_t end = separator ? separator->getIndex() : words.size();
  for (const char *word : ArrayRef(words).take_front(end))
    if (word)
      command.arguments.push_back(word);
  if (separator)
    for (StringRef file : separator->getValues())
      command.arguments.push_back(
          (file.size() > 1 && file.front() == '-' ? "./" : "") + file.str());
  // A last flag that lacks its value would take ours.
  if (missingCount == 0)
    appendQuietly(command.arguments, linkArguments(arguments, prefix + "/lib"));
  return command;
}

} // namespace wafer
