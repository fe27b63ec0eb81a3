#include "test/unit/simulator/Harness.h"

namespace wafer::sim::test {

constexpr unsigned kMostResults = 32;

// The sketch's text comes first in each file, so that its lines count from 1.
constexpr char kPeSupport[] = R"(
param memcpy_params;
param x: u16;
const sys = @import_module("<memcpy/memcpy>", memcpy_params);
var out: [32]f32;
var count: [1]u32;
const out_ptr: [*]f32 = &out;
const count_ptr: [*]u32 = &count;
const c0 = @get_color(0);
const c1 = @get_color(1);
const t0 = @get_local_task_id(8);
const t1 = @get_local_task_id(9);
inline fn result(value: anytype) void {
  out[count[0]] = @as(f32, value);
  count[0] += 1;
}
inline fn done() void { sys.unblock_cmd_stream(); }
inline fn over(array: anytype) mem1d_dsd {
  return @get_dsd(mem1d_dsd, .{ .base_address = array,
                                .extent = @element_count(@type_of(array.*)) });
}
inline fn input(c: u16, n: u16) fabin_dsd {
  return @get_dsd(fabin_dsd, .{ .extent = n, .input_queue = @get_input_queue(2 + c) });
}
inline fn sender(c: u16, n: u16, is_control: bool) fabout_dsd {
  const queue = @get_output_queue(4 + c);
  return @get_dsd(fabout_dsd, if (@is_arch("wse3"))
    .{ .extent = n, .output_queue = queue, .control = is_control }
  else
    .{ .extent = n, .output_queue = queue, .control = is_control, .fabric_color = @get_color(c) });
}
inline fn output(c: u16, n: u16) fabout_dsd { return sender(c, n, false); }
inline fn control(c: u16) fabout_dsd { return sender(c, 1, true); }
inline fn data_id(c: u16) data_task_id {
  return @get_data_task_id(if (@is_arch("wse3")) @get_input_queue(2 + c) else @get_color(c));
}
comptime {
  for (@range(u16, 2)) |c| {
    @initialize_queue(@get_input_queue(2 + c), .{ .color = @get_color(c) });
    if (@is_arch("wse3"))
      @initialize_queue(@get_output_queue(4 + c), .{ .color = @get_color(c) });
  }
  @export_symbol(out_ptr, "out");
  @export_symbol(count_ptr, "count");
  @export_symbol(entry, "main");
}
)";

constexpr char kLayoutSupport[] = R"(
  @export_name("out", [*]f32, false);
  @export_name("count", [*]u32, false);
  @export_name("main", fn() void);
}
fn route(x: u16, c: u16, rx: anytype, tx: anytype) void {
  @set_color_config(x, 0, @get_color(c), .{ .routes = .{ .rx = rx, .tx = tx } });
}
)";

static std::map<std::string, std::string> filesOf(const Sketch &sketch) {
  std::map<std::string, std::string> files = sketch.files;
  bool endsItself = llvm::StringRef(sketch.pe).contains("done");
  files.emplace("pe.csl", sketch.pe + kPeSupport +
                              "fn entry() void { main(); " +
                              (endsItself ? "}" : "done(); }"));
  std::string width = std::to_string(sketch.width);
  files.emplace(
      "layout.csl",
      "const memcpy = @import_module(\"<memcpy/get_params>\", .{ .width = " +
          width + ", .height = 1, " + sketch.streams + "});\n" +
          "layout { @set_rectangle(" + width + ", 1);\nfor (@range(u16, " +
          width + ")) |x| @set_tile_code(x, 0, \"pe.csl\", " +
          ".{ .x = x, .memcpy_params = memcpy.get_params(x) });\n" +
          sketch.layout + kLayoutSupport);
  return files;
}

llvm::Expected<std::shared_ptr<const Program>> compile(const Sketch &sketch) {
  CompileOptions options{.layoutFile = "layout.csl",
                         .arch = sketch.arch,
                         .syntax = sketch.syntax,
                         .memcpy = true,
                         .channels = 1,
                         .comptimeSteps = sketch.comptimeSteps,
                         .files = filesOf(sketch)};
  for (auto &[path, text] : options.files)
    std::erase(text, '$');
  return Program::compile(options);
}

void take(llvm::Error error) {
  if (error)
    throw std::runtime_error(llvm::toString(std::move(error)));
}

std::unique_ptr<Device> load(const Sketch &sketch) {
  return take(Device::load(take(compile(sketch)), sketch.load));
}

Outcome run(const Sketch &sketch) {
  std::unique_ptr<Device> device = load(sketch);
  Outcome outcome{.counters = take(device->launch("main", {}))};
  for (unsigned x = 0; x < sketch.width; ++x) {
    uint32_t count, words[kMostResults];
    take(device->copyFromDevice("count", {x, 0, 1, 1}, 1, count));
    take(device->copyFromDevice("out", {x, 0, 1, 1}, kMostResults, words));
    for (uint32_t word : llvm::ArrayRef(words, count))
      outcome.results.push_back(std::bit_cast<float>(word));
  }
  return outcome;
}

std::vector<float> resultsOf(const std::string &statements) {
  return results({"fn main() void {" + statements + "}"});
}

/// `file:line:col: error: ` for the `$`, or less if there is none.
static std::string expectedStart(const Sketch &sketch) {
  for (const auto &[path, text] : filesOf(sketch)) {
    auto [before, after] = llvm::StringRef(text).split('$');
    if (before.size() < text.size())
      return path + ":" + std::to_string(before.count('\n') + 1) + ":" +
             std::to_string(before.size() - before.rfind('\n')) + ": error: ";
  }
  return "";
}

static testing::AssertionResult matches(llvm::Error error, const Sketch &sketch,
                                        const std::string &message) {
  std::string text = llvm::toString(std::move(error));
  std::string start = expectedStart(sketch);
  if (text.starts_with(start) && llvm::StringRef(text).contains(message))
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << "expected \"" << start << "..."
                                     << message << "\", got \"" << text << "\"";
}

testing::AssertionResult isRejected(const Sketch &sketch,
                                    const std::string &message) {
  return matches(compile(sketch).takeError(), sketch, message);
}

testing::AssertionResult faults(const Sketch &sketch,
                                const std::string &message) {
  return matches(load(sketch)->launch("main", {}).takeError(), sketch, message);
}

} // namespace wafer::sim::test
