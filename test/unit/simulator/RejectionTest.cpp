// What the compiler refuses, and where it points.

#include "test/unit/simulator/Harness.h"

namespace wafer::sim::test {
namespace {

struct Case {
  const char *text, *message;
  Arch arch = Arch::WSE3;
  Syntax syntax = Syntax::Sdk2_10;
};

constexpr char kGlobals[] = R"(
    var a: [200]f32; var bytes: [4]u8; var i: i16; var u: u16; var v: f32;
    const d = over(&a);
    var room: [4]f32; const fifo = @allocate_fifo(room);
    task local() void {}
    task data(w: f32) void {}
    fn on_queue(q: input_queue) void {}
)";

void expectRejected(const std::string &before, const std::string &after,
                    std::initializer_list<Case> cases) {
  for (const Case &each : cases)
    EXPECT_TRUE(isRejected({.pe = kGlobals + before + each.text + after,
                            .arch = each.arch,
                            .syntax = each.syntax},
                           each.message))
        << each.text;
}

void inMain(std::initializer_list<Case> cases) {
  expectRejected("fn main() void {", "}", cases);
}

void inComptime(std::initializer_list<Case> cases) {
  expectRejected("fn main() void {} comptime {", "}", cases);
}

void inLayout(std::initializer_list<Case> cases) {
  for (const Case &each : cases)
    EXPECT_TRUE(
        isRejected({.layout = each.text, .arch = each.arch}, each.message))
        << each.text;
}

TEST(Rejects, Syntax) {
  inMain({{"i = 1 $u = 2;", "expected ';', found 'u'"},
          {"inline $while (true) {}", "no 'inline while'"},
          {"$/* no */", "no block comments"},
          {"const s = $\"open;", "missing closing quote"},
          {"i = $0x;", "invalid number"},
          {"_ = @type_of($return);", "no function to return from"},
          {"$asm (\"nop\");", "not implemented in the simulator"}});
  EXPECT_TRUE(isRejected({"const a = " + std::string(100000, '(')},
                         "nested too deeply"));
}

TEST(Rejects, Names) {
  inMain(
      {{"$nobody = 1;", "undeclared identifier 'nobody'"},
       {"const k = 1; { const $k = 2; }", "'k' shadows"},
       {"const k = 1; for (a) |$k| {}", "'k' shadows"},
       {"$@queue_flush(1);", "not implemented in the simulator"},
       {"$@intrinsic(\"x\");", "no builtin"},
       {"const m = $@import_module(\"<debug>\");",
        "not implemented in the simulator"},
       {"const m = $@import_module(\"gone.csl\");", "cannot read 'gone.csl'"}});
  expectRejected("", "",
                 {{"param $p: u16; fn main() void { u = p; }",
                   "param 'p' was given no value"},
                  {"const $p = q; const q = p; fn main() void { u = p; }",
                   "depends on itself"},
                  {"var $a: f32;", "redeclaration of 'a'"}});
}

TEST(Rejects, Types) {
  inMain(
      {{"i = $u;", "expected type 'i16', got 'u16'"},
       {"i = i $+ u;", "different types, 'i16' and 'u16'"},
       {"u = u $<< i;", "a shift count must be unsigned"},
       {"v = $1;", "expected type 'f32', got 'comptime_int'"},
       {"u = $65536;", "65536 does not fit type 'u16'"},
       {"if ($i) {}", "expected type 'bool'"},
       {"i = $~v;", "'~' needs a fixed-width integer"},
       {"v = v $% v;", "'%' does not apply to type 'f32'"},
       {"const k: i16 = 1; $k = 2;", "'k' is const"},
       {"const p: *const f32 = &v; p.* $= 1.0;", "cannot assign to a constant"},
       {"v = a[$200];", "must be from 0 to 199"},
       {"v = $@bitcast(f32, u);", "two types of one width"},
       {"$switch (i) { 0 => {} }", "needs an 'else'"},
       {"return $1;", "expected type 'void'"},
       {"$local();", "a task cannot be called"},
       {"$on_queue();", "expected 1 arguments, got 0"},
       {"on_queue($@get_input_queue(2));", "a run-time call cannot pass"},
       {"var wide: i32 = $i;", "expected type 'i32'", Arch::WSE3,
        Syntax::Sdk1_4}});
  expectRejected(
      "", "",
      {{"fn $f() i16 { if (i > 0) return 1; } fn main() void { i = f(); }",
        "can end without returning"}});
}

TEST(Rejects, Comptime) {
  inMain(
      {{"var $n = 1;", "must be const or comptime"},
       {"const n = if (i > 0) $1 else 2;",
        "cannot depend on run-time control flow"},
       {"comptime var n = 1; if (i > 0) $n = 2;",
        "cannot depend on run-time control flow"},
       {"var t: [$u]f32;", "must be known at comptime"},
       {"$@comptime_assert(1 > 2, \"why\");", "comptime assertion failed: why"},
       {"const n = @as(u8, 200) $+ 100;", "does not fit type 'u8'"},
       {"const n = 1 $/ 0;", "division by zero"},
       {"for (@range(i16, 0, 4, $0)) |_| {}", "cannot be 0"},
       {"inline $for (@range(u16, 51)) |_| {}", "maximum of 50 inlined",
        Arch::WSE3, Syntax::Sdk1_4},
       {"const s: $comptime_struct = .{};", "SDK 2.10 has no comptime_struct"},
       {"const s = $@concat_structs(.{}, .{});",
        "SDK 2.10 has no @concat_structs"},
       {"$@bind_local_task(local, t0);",
        "belongs in a tile's top-level comptime block"},
       {"$@set_rectangle(1, 1);", "belongs in the layout block"}});
  inComptime({{"i $= 1;", "cannot be assigned to at comptime"},
              {"_ = $@ptrcast(*u32, &v);", "cannot be evaluated at comptime"},
              {"$@fmovs(d, d);", "cannot be evaluated at comptime"}});
  EXPECT_TRUE(isRejected({"fn f() u16 { return f(); } const n = f(); fn main() "
                          "void { result(n); }"},
                         "nested too deeply"));
}

TEST(Rejects, Descriptors) {
  inMain(
      {{"_ = @get_dsd(mem1d_dsd, .{ .tensor_access = |k|{4} -> a[k + $i] });",
        "known at comptime"},
       {"_ = $@get_dsd(mem1d_dsd, .{ .tensor_access = |j, k|{2, 2} -> a[j + k] "
        "});",
        "one dimension"},
       {"_ = @get_dsd(mem1d_dsd, .{ .tensor_access = |k|{4} -> $a[k * k] });",
        "must be affine"},
       {"_ = $@get_dsd(mem1d_dsd, .{ .tensor_access = |k|{2} -> a[128 * k] });",
        "from -128 to 127, not 128"},
       {"_ = $@get_dsd(mem1d_dsd, .{ .tensor_access = |k|{2} -> a[k], .extent "
        "= 2 });",
        "cannot be mixed"},
       {"_ = $@get_dsd(mem1d_dsd, .{ .base_address = &a, .extent = 65536 });",
        "from 0 to 65535"},
       {"_ = $@get_dsd(mem1d_dsd, .{ .base_address = &a, .extent = 1, .offset "
        "= 32768 });",
        "to 32767"},
       {"_ = $@get_dsd(mem1d_dsd, .{ .base_address = &a, .extent = i });",
        "expected type 'u16'"},
       {"_ = $@get_dsd(mem1d_dsd, .{ .base_address = &a, .extent = 1, .strid = "
        "1 });",
        "'.strid' is not allowed"},
       {"_ = $@get_dsd(mem1d_dsd, .{ .base_address = &bytes, .extent = 1 });",
        "16-bit or 32-bit"},
       {"_ = $@get_dsd(mem4d_dsd, .{ .base_address = &a, .extent = .{ u, 2 } "
        "});",
        "known at comptime"},
       {"_ = $@get_dsd(fabin_dsd, .{ .extent = 1, .fabric_color = c0 });",
        "missing field '.input_queue'"},
       {"_ = $@get_dsd(fabout_dsd, .{ .extent = 1, .output_queue = "
        "@get_output_queue(2) });",
        "missing field '.fabric_color'", Arch::WSE2},
       {"_ = @set_dsd_length($@get_dsd(mem4d_dsd, .{ .base_address = &a, "
        ".extent = .{2} }), 1);",
        "does not apply to 'mem4d_dsd'"},
       {"_ = $@get_dsd(fabin_dsd, .{ .extent = 1, .input_queue = "
        "@get_input_queue(2) });",
        "missing field '.fabric_color'", Arch::WSE3, Syntax::Sdk1_4},
       {"_ = @increment_dsd_offset(d, $u, f32);", "expected type 'i16'"},
       {"_ = $@allocate_fifo(room);", "must initialise a global const"},
       {"@load_to_dsr(@get_dsr(dsr_dest, 1), $input(0, 1));",
        "cannot go in a 'dsr_dest'"},
       {"_ = @get_dsr(dsr_src0, $16);", "from 0 to 15"}});
}

TEST(Rejects, Operations) {
  constexpr char kScalar[] =
      "only DSD/DSR operands are allowed for async operations";
  inMain({{"$@fmuls(d, input(0, 1), 2.0, .{ .async = true });", kScalar},
          {"$@fmacs(d, d, input(0, 1), v, .{ .async = true });", kScalar},
          {"$@fmovs(d, d, .{ .async = true });", "needs a fabric operand"},
          {"@fmovs(d, input(0, 1), $.{ .unblock = t0 });",
           "only an operation with '.async = true'"},
          {"@fmovs(d, input(0, 1), $.{ .async = true, .on_control = .{ "
           ".unblock = t0 }, .index = v });",
           "16-bit integer"},
          {"@fmovs(d, d, $.{ .index = 65536 });", "from -32768 to 65535"},
          {"@fmacs(d, d, d, $d);", "expected type 'f32', got 'mem1d_dsd'"},
          {"$@fmacs(d, v, d, v);", "does not take these kinds of operand"},
          {"$@sub16(d, u, d);", "does not take these kinds of operand"},
          {"@fmovs($input(0, 1), d);", "cannot be a destination"},
          {"$@fadds(d, input(0, 1), input(1, 1));", "at most one fabin_dsd"},
          {"@fadds(d, $fifo, d);", "cannot be the first of two sources"},
          {"@map(@import_module(\"<math>\").abs_f32, $fifo, d);",
           "cannot take a FIFO"}});
}

TEST(Rejects, TwoActionsAtOneEnd) {
  expectRejected("comptime { @bind_local_task(local, t0); } fn main() void {",
                 "}",
                 {{"@fmovs(d, input(0, 1), $.{ .async = true, .activate = t0, "
                   ".unblock = t0 });",
                   "not both"}});
}

TEST(Rejects, TaskIds) {
  inComptime(
      {{"_ = @get_local_task_id($7);", "on WSE-3 must be from 8 to 30"},
       {"_ = @get_local_task_id($31);", "on WSE-2 must be from 0 to 30",
        Arch::WSE2},
       {"_ = @get_control_task_id($64);", "from 0 to 63"},
       {"_ = @get_data_task_id($c0);", "expected type 'input_queue'"},
       {"_ = $@get_ut_id(1);", "only WSE-3", Arch::WSE2},
       {"@bind_local_task(local, $@get_local_task_id(21));",
        "reserved by memcpy"},
       {"@bind_local_task(local, $@get_local_task_id(27));",
        "reserved by memcpy"},
       {"@bind_local_task(local, $@get_local_task_id(29));",
        "reserved by the machine"},
       {"@bind_control_task(local, $@get_control_task_id(33));",
        "reserved by memcpy"},
       {"@bind_local_task(local, t0); $@bind_local_task(local, t0);",
        "already bound, at pe.csl:"},
       {"@bind_local_task(local, t0); $@bind_control_task(local, "
        "@get_control_task_id(8));",
        "already bound"},
       {"@bind_local_task($data, t0);", "takes no parameters"},
       {"@bind_data_task($local, data_id(0));", "takes a wavelet's 32 bits"},
       {"@bind_local_task($main, t0);", "expected a task"},
       {"$@activate(t0);", "no local task is bound to ID 8"},
       {"@activate($local);", "takes a task's ID"},
       {"@activate($data_id(0));", "cannot be activated"}});
}

TEST(Rejects, Queues) {
  inComptime({{"_ = @get_input_queue($8);", "from 0 to 7"},
              {"_ = @get_output_queue($6);", "from 0 to 5", Arch::WSE2},
              {"const q = @get_output_queue(7); @initialize_queue(q, .{ .color "
               "= c0 });"
               "$@initialize_queue(q, .{ .color = c0 });",
               "output queue 7 is already initialised"},
              {"$@initialize_queue(@get_input_queue(1), .{ .color = c0 });",
               "initialised, by memcpy"},
              {"$@initialize_queue(@get_output_queue(7), .{});",
               "missing field '.color'"},
              {"$@initialize_queue(@get_output_queue(2), .{ .color = c0 });",
               "takes no '.color'", Arch::WSE2}});
}

TEST(Rejects, Routes) {
  inLayout(
      {{"_ = @get_color($24);", "from 0 to 23"},
       {"@set_color_config(0, 0, $@get_color(21), .{ .routes = .{} });",
        "reserved by memcpy"},
       {"@set_color_config($1, 0, @get_color(0), .{ .routes = .{} });",
        "x must be from 0 to 0"},
       {"route(0, 0, WEST, EAST); $@set_color_config(0, 0, @get_color(0), .{ "
        ".routes = .{} });",
        "already configured"},
       {"@set_color_config(0, 0, @get_color(0), $.{});",
        "missing field '.routes'"},
       {"@set_color_config(0, 0, @get_color(0), $.{ .routes = .{}, .switches = "
        ".{ .pos1 = .{ .tx = .{ RAMP, EAST } } } });",
        "sends in one direction"},
       {"route(0, 0, WEST, .{ EAST, EAST });", "'.tx' repeats EAST"},
       {"route(0, 0, .{ WEST, NORTH }, EAST);", "received from one direction"},
       {"@set_color_config(0, 0, @get_color(10), $.{ .routes = .{}, .switches "
        "= .{ .pos1 = .{ .tx = EAST } } });",
        "colour 10 has no switches"},
       {"@set_color_config(0, 0, @get_color(0), $.{ .routes = .{}, .switches = "
        ".{ .pos1 = .{ .rx = WEST, .tx = EAST } } });",
        "rx or tx, not both", Arch::WSE2},
       {"@set_color_config(0, 0, @get_color(0), $.{ .routes = .{ .color_swap_x "
        "= true } });",
        "cannot swap colours"},
       {"for (@range(u16, 6)) |c| @set_color_config(0, 0, @get_color(c), .{ "
        ".routes = .{}, .filter = .{ .kind = .{ .range = true } } });",
        "needs 7 filters"}});
  EXPECT_TRUE(isRejected({"fn main() void {} comptime { "
                          "$@set_local_color_config(c0, .{ .routes = .{} }); }",
                          "route(0, 0, WEST, EAST);"},
                         "already configured colour 0 of PE (0, 0)"));
}

TEST(Rejects, Layouts) {
  inLayout({{"$@set_rectangle(1, 1);", "called once"},
            {"@export_name(\"f\", fn$(u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, "
             "u8, u8, u8, u8, u8, u8) void);",
             "at most 15 parameters"},
            {"$@set_tile_code(0, 0, \"pe.csl\");", "already has its code"}});
  auto withLayout = [](const char *text) {
    return Sketch{.files = {{"layout.csl", text}, {"empty.csl", ""}}};
  };
  EXPECT_TRUE(isRejected(withLayout("layout { $@set_rectangle(2, 1); "
                                    "@set_tile_code(0, 0, \"empty.csl\"); }"),
                         "PE (1, 0) has no @set_tile_code"));
  EXPECT_TRUE(
      isRejected(withLayout("layout { $@set_tile_code(0, 0, \"empty.csl\"); }"),
                 "must come before"));
  EXPECT_TRUE(isRejected(withLayout("layout { @set_rectangle($756, 1); }"),
                         "from 1 to 755"));
}

TEST(Rejects, Exports) {
  auto exporting = [](const std::string &pe, const std::string &layout) {
    return Sketch{
        "var a: [4]f32; var p: [*]f32 = &a; fn main() void {} comptime {" + pe +
            "}",
        layout};
  };
  EXPECT_TRUE(isRejected(exporting("$@export_symbol(p);", ""),
                         "no @export_name for 'p'"));
  EXPECT_TRUE(isRejected(exporting("", "$@export_name(\"p\", [*]f32, true);"),
                         "no PE exports 'p'"));
  EXPECT_TRUE(isRejected(
      exporting("$@export_symbol(p);", "@export_name(\"p\", [*]f32, false);"),
      "as immutable, but it is a var"));
  EXPECT_TRUE(isRejected(
      exporting("$@export_symbol(p);", "@export_name(\"p\", [*]u32, true);"),
      "as '[*]u32', but it is '[*]f32'"));
}

TEST(Rejects, ProgramsThatDoNotFit) {
  auto withArray = [](unsigned bytes) {
    return Sketch{"var big: [" + std::to_string(bytes) +
                  "]u8; fn main() void { big[0] = 1; }"};
  };
  unsigned spare = 49152 - take(compile(withArray(16)))->bytesPerPe();
  EXPECT_EQ(take(compile(withArray(16 + spare)))->bytesPerPe(), 49152U);
  EXPECT_TRUE(isRejected(withArray(18 + spare), "ran out of PE memory"));
  EXPECT_TRUE(isRejected(withArray(60000), "\n  big: 60000 bytes"));
}

TEST(Warns, OfWhatMemcpyUsesBetweenLaunches) {
  EXPECT_THAT(
      take(compile({R"(task t() void {} fn main() void {}
      comptime { @bind_local_task(t, @get_local_task_id(24)); })"}))
          ->warnings()
          .vec(),
      ElementsAre("pe.csl:2:38: warning: memcpy uses task ID 24 in transfers"));
}

} // namespace
} // namespace wafer::sim::test
