// The input is a PE's program and, after `//layout`, perhaps its own layout.
// What compiles is also run. `//wse2` and `//sdk1.4` anywhere choose those.

#include "simulator/Device.h"
#include "test/libfuzzer/Fuzzer.h"
#include "llvm/ADT/StringExtras.h"
#include <random>

using namespace llvm;
using namespace wafer::sim;

/// Two PEs, with colour 0 routed east and colour 1 west.
static constexpr StringLiteral usualLayout = R"(
const memcpy = @import_module("<memcpy/get_params>", .{ .width = 2, .height = 1 });
fn route(x: u16, c: u16, rx: direction, tx: direction) void {
  @set_color_config(x, 0, @get_color(c), .{ .routes = .{ .rx = rx, .tx = tx } });
}
layout {
  @set_rectangle(2, 1);
  for (@range(u16, 2)) |x|
    @set_tile_code(x, 0, "pe.csl", .{ .x = x, .memcpy_params = memcpy.get_params(x) });
  route(0, 0, RAMP, EAST); route(1, 0, WEST, RAMP);
  route(1, 1, RAMP, WEST); route(0, 1, EAST, RAMP);
  @export_name("main", fn() void);
})";

static bool failed(Error error) {
  if (!error)
    return false;
  std::string message = toString(std::move(error));
  require(StringRef(message).contains("error: "), "a failure says 'error:'");
  return true;
}

void fuzz(StringRef input) {
  // An import must not find this computer's files.
  if (input.contains("\"/") || input.contains(".."))
    return;
  auto [pe, layout] = input.split("//layout");
  CompileOptions options{
      .layoutFile = "in-memory/layout.csl",
      .arch = input.contains("//wse2") ? Arch::WSE2 : Arch::WSE3,
      .syntax = input.contains("//sdk1.4") ? Syntax::Sdk1_4 : Syntax::Sdk2_10,
      .memcpy = true,
      .channels = 1,
      .comptimeSteps = 200000,
      .files = {{"in-memory/pe.csl", pe.str()},
                {"in-memory/layout.csl",
                 layout.empty() ? usualLayout.str() : layout.str()}}};
  std::shared_ptr<const Program> program;
  std::unique_ptr<Device> device;
  constexpr unsigned mostPes = 64;
  if (failed(Program::compile(options).moveInto(program)) ||
      program->width() * program->height() > mostPes ||
      failed(Device::load(program, {.threads = 1, .maxCycles = 20000})
                 .moveInto(device)))
    return;
  for (const ExportedName &name : program->exports()) {
    std::vector<uint32_t> words(name.isFunction ? name.parameters.size() : 2,
                                3);
    failed(name.isFunction
               ? device->launch(name.name, words).takeError()
               : device->copyToDevice(name.name, {0, 0, 1, 1}, 2, words));
  }
}

/// Names, numbers and builtins, and the statements that hold no other.
static void findPieces(StringRef text, std::vector<StringRef> &words,
                       std::vector<StringRef> &statements) {
  auto isInWord = [](char c) { return isAlnum(c) || c == '_' || c == '@'; };
  for (StringRef rest = text; !(rest = rest.drop_until(isInWord)).empty();
       rest = rest.drop_while(isInWord))
    words.push_back(rest.take_while(isInWord));
  for (StringRef part : split(text, ';'))
    statements.push_back(part.substr(part.find_last_of('\n') + 1));
}

// NOLINTBEGIN(readability-identifier-naming)
extern "C" size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t most);

/// A change of bytes seldom gets past the parser, so most changes here put one
/// piece of the text, or a value from the edge of a range, in another's place.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size,
                                          size_t most, unsigned seed) {
  // NOLINTEND(readability-identifier-naming)
  static constexpr StringLiteral edges[] = {
      "0",       "1",          "-1",
      "255",     "32767",      "65535",
      "4194304", "2147483648", "9223372036854775807",
      "1e39",    "{}",         ".{}",
      "void",    "type",       "anytype",
      "true",    "(return)",   "(break)",
      "\"\""};
  std::minstd_rand random(seed);
  auto pick = [&](const auto &list) -> StringRef {
    return list[random() % std::size(list)];
  };
  StringRef text(reinterpret_cast<const char *>(bytes), size);
  std::vector<StringRef> words, statements;
  findPieces(text, words, statements);
  unsigned kind = random() % 8;
  if (words.empty() || kind == 0)
    return LLVMFuzzerMutate(bytes, size, most);

  const std::vector<StringRef> &pieces = kind == 1 ? statements : words;
  StringRef old = pick(pieces);
  std::string changed = text.str();
  changed.replace(old.data() - text.data(), old.size(),
                  kind > 5 || all_of(old, isDigit) ? pick(edges)
                                                   : pick(pieces));
  return changed.copy(reinterpret_cast<char *>(bytes), most);
}
