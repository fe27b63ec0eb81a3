// cslc's command line.

#include "simulator/Diagnostic.h"
#include "simulator/Program.h"
#include "llvm/ADT/StringExtras.h"

namespace wafer::sim {
namespace {

constexpr unsigned kMostChannels = 16;

class ArgumentReader {
public:
  explicit ArgumentReader(ArrayRef<std::string> arguments) : rest(arguments) {}

  CompileOptions read() {
    while (!rest.empty()) {
      StringRef argument = rest.consume_front();
      if (argument.starts_with("-"))
        readOption(argument);
      else if (!std::exchange(options.layoutFile, argument.str()).empty())
        fail("error: more than one CSL file is named");
    }
    if (options.layoutFile.empty())
      fail("error: no CSL file is named");
    if (options.memcpy && !options.channels)
      fail("error: --memcpy needs --channels");
    return options;
  }

private:
  StringRef value() {
    if (attached)
      return *std::exchange(attached, std::nullopt);
    if (rest.empty())
      fail("error: " + name + " needs a value");
    return rest.consume_front();
  }

  [[noreturn]] void reject(StringRef text, const Twine &expected) const {
    fail("error: " + name + " needs " + expected + ", not '" + text + "'");
  }

  unsigned number(unsigned lowest, unsigned highest) {
    StringRef text = value();
    unsigned result;
    if (text.getAsInteger(10, result) || result < lowest || result > highest)
      reject(text, "a number from " + Twine(lowest) + " to " + Twine(highest));
    return result;
  }

  void readPair(unsigned &first, unsigned &second) {
    StringRef text = value();
    auto [left, right] = text.split(',');
    if (left.getAsInteger(10, first) || right.getAsInteger(10, second))
      reject(text, "two numbers with a comma between");
  }

  void readBindings(std::map<std::string, int64_t> &bindings) {
    for (StringRef binding : llvm::split(value(), ',')) {
      auto [key, text] = binding.split(':');
      int64_t number;
      if (key.empty() || text.getAsInteger(10, number) || number < 0)
        reject(binding, "name:value pairs of unsigned integers");
      bindings[key.str()] = number;
    }
  }

  /// Whether the value is the second of the two.
  bool choose(StringRef first, StringRef second) {
    StringRef text = value();
    if (text != first && text != second)
      reject(text, first + " or " + second);
    return text == second;
  }

  void readOption(StringRef argument) {
    name = argument.split('=').first;
    if (argument.contains('='))
      attached = argument.split('=').second;
    if (name == "--arch")
      options.arch = choose("wse2", "wse3") ? Arch::WSE3 : Arch::WSE2;
    else if (name == "--sdk")
      options.syntax = choose("2.10", "1.4") ? Syntax::Sdk1_4 : Syntax::Sdk2_10;
    else if (name == "--fabric-dims")
      readPair(options.fabricWidth, options.fabricHeight);
    else if (name == "--fabric-offsets")
      readPair(options.offsetX, options.offsetY);
    else if (name == "--params")
      readBindings(options.params);
    else if (name == "--colors")
      readBindings(options.colors);
    else if (name == "--memcpy")
      options.memcpy = true;
    else if (name == "--channels")
      options.channels = number(1, kMostChannels);
    else if (name == "--width-west-buf")
      options.westBuffers = number(0, UINT16_MAX);
    else if (name == "--width-east-buf")
      options.eastBuffers = number(0, UINT16_MAX);
    else if (name == "--max-inlined-iterations")
      options.maxInlinedIterations = number(0, UINT32_MAX);
    else if (name == "--max-parallelism")
      number(0, UINT32_MAX);
    else if (name == "--warnings-as-errors")
      options.warningsAsErrors = true;
    else if (name == "--import-path")
      options.importPaths.push_back(value().str());
    else if (name == "-o")
      options.outputDirectory = value().str();
    else if (argument.starts_with("-o") && !attached)
      options.outputDirectory = argument.drop_front(2).str();
    else if (name != "--verbose")
      fail("error: " + name +
           " is no option of cslc, or is not implemented in the simulator");
    if (attached)
      fail("error: " + name + " takes no value");
  }

  ArrayRef<std::string> rest;
  StringRef name;
  /// What followed the `=` of the current option, until it is read.
  std::optional<StringRef> attached;
  CompileOptions options;
};

} // namespace

llvm::Expected<CompileOptions>
parseCslcArguments(ArrayRef<std::string> arguments) {
  CompileOptions options;
  if (llvm::Error error =
          guarded([&] { options = ArgumentReader(arguments).read(); }))
    return error;
  return options;
}

} // namespace wafer::sim
