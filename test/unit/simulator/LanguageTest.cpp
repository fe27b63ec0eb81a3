// What CSL's constructs compute, at comptime and at run time.

#include "test/unit/simulator/Harness.h"
#include <cmath>
#include <random>

namespace wafer::sim::test {
namespace {

using testing::FloatEq;

/// Runs `body` as a function, once at comptime and once at run time.
void expectBothWays(const std::string &body, float expected) {
  EXPECT_THAT(
      results({"fn f() f32 {" + body +
               "} fn main() void { result(comptime f()); result(f()); }"}),
      ElementsAre(expected, expected))
      << body;
}

TEST(Language, AValueMayCopyOrReplaceTheArrayThatItGoesTo) {
  expectBothWays(R"(var v = [2]f32{ 1.0, 2.0 }; var w = v;
      v[0] = b: { w = v; break :b 5.0; }; return 10.0 * v[0] + w[0];)",
                 51);
  expectBothWays(R"(var v = [2]f32{ 1.0, 2.0 };
      v[0] = b: { v = [2]f32{ 3.0, 4.0 }; break :b 5.0; }; return 10.0 * v[0] + v[1];)",
                 54);
}

TEST(Language, Loops) {
  expectBothWays(R"(var sum: i16 = 0; var i: i16 = 0;
    while (i < 10) : (i += 1) { if (i == 3) continue; if (i == 6) break; sum += i; }
    return @as(f32, sum);)",
                 12);
  expectBothWays(R"(var sum: i16 = 0; var step: i16 = -3;
    for (@range(i16, 10, 0, step)) |v, i| sum += v * @as(i16, i);
    return @as(f32, sum);)",
                 18);
  expectBothWays(R"(var sum: f32 = 0.0;
    outer: for ([3]f32{ 1.0, 2.0, 4.0 }) |a| {
      for (@range(u16, 3)) |b| { if (a == 4.0 and b == 1) break :outer; sum += a; }
    }
    return sum;)",
                 13);
  expectBothWays(R"(var n: u16 = 0;
    for (@range(u8, 250, 255, 4)) |_| n += 1;
    return @as(f32, n);)",
                 2);
}

TEST(Language, BranchesHaveValues) {
  expectBothWays(R"(var n: i16 = 5;
    const a: f32 = if (n > 9) 1.0 else if (n > 4) 2.0 else 3.0;
    const b = pick: { if (n == 0) break :pick 10.0; break :pick a * 10.0; };
    const c: f32 = switch (n) { 1, 2 => 100.0, 5 => 200.0, else => 300.0 };
    return a + b + c;)",
                 222);
}

TEST(Language, LogicShortCircuits) {
  expectBothWays(R"(var zero: i16 = 0;
    if (zero != 0 and 1 / zero == 1) return 1.0;
    return if (zero == 0 or 1 / zero == 1) 2.0 else 3.0;)",
                 2);
}

TEST(Language, ArraysAndStructsAreValues) {
  expectBothWays(R"(var a = [2, 2]f32{ 1.0, 2.0, 3.0, 4.0 }; var i: u16 = 1;
    const copy = a;
    a[i, 0] = 30.0;
    return a[1, 0] + copy[i, 0];)",
                 33);
  expectBothWays(R"(const Pair = struct { n: u8, v: [2]f32 };
    var p = Pair{ .v = [2]f32{ 1.0, 2.0 }, .n = 3 }; var q = p;
    q.v[1] += @as(f32, p.n); p = .{ .n = p.n + 1, .v = q.v };
    return p.v[1] * @as(f32, p.n);)",
                 20);
}

TEST(Language, SwappingFieldsReadsBeforeItWrites) {
  expectBothWays(R"(const Rows = struct { a: [1]f32, b: [1]f32 };
    var r = Rows{ .a = [1]f32{ 1.0 }, .b = [1]f32{ 2.0 } };
    r = .{ .a = r.b, .b = r.a };
    return r.a[0] * 10.0 + r.b[0];)",
                 21);
}

TEST(Language, Pointers) {
  expectBothWays(R"(var v: f32 = 1.0; var a = @zeros([3]f32);
    const p = &v; p.* += 1.0;
    const many: [*]f32 = &a; many[2] = v;
    const whole = &a; whole.*[0] = 5.0;
    return a[0] + a[2];)",
                 7);
}

TEST(Language, Enums) {
  expectBothWays(R"(const E = enum(u16) { a, b = 0, c }; var e = E.c;
    return switch (e) { E.a, E.b => 0.0, E.c => @as(f32, e) + @as(f32, E.a) };)",
                 3);
}

TEST(Language, IntegersWrapAtRunTime) {
  EXPECT_THAT(resultsOf(R"(var a: u8 = 200; var b: i16 = 32767; var c: i32 = -7;
      result(a + a); result(b + 1); result(c / 2); result(c % 2); result(c >> 1);
      result(~a); result(@as(u8, c)); result(@bitcast(u16, -b));)"),
              ElementsAre(144, -32768, -3, -1, -4, 55, 249, 32769));
}

TEST(Language, ScalarFloatsRoundEachOperation) {
  EXPECT_THAT(resultsOf(R"(var a: f32 = 4097.0; var h: f16 = 2048.0;
      result(a * a - 16785408.0); result(h + 1.0); result(@as(i16, -a / 2.0));)"),
              ElementsAre(0, 2048, -2048));
}

TEST(Language, IntegerOperatorsAgreeWithCpp) {
  std::mt19937 random(1);
  for (int round = 0; round < 20; ++round) {
    auto a = int16_t(random()), b = int16_t(random() | 1);
    EXPECT_THAT(resultsOf("var a: i16 = " + std::to_string(a) +
                          "; var b: i16 = " + std::to_string(b) + R"(;
        result(a * b); result(a - b); result(a / b); result(a % b);
        result(a ^ b); result(a << 3); result(a < b);)"),
                ElementsAre(int16_t(a * b), int16_t(a - b), int16_t(a / b),
                            a % b, a ^ b, int16_t(a << 3), a < b));
  }
}

TEST(Language, GenericAndInlineFunctions) {
  EXPECT_THAT(results({R"(
      fn twice(v: anytype) @type_of(v) { return v + v; }
      fn filled(comptime n: u16, v: f32) [n]f32 {
        var a: [n]f32;
        for (@range(u16, n)) |i| a[i] = v;
        return a;
      }
      inline fn size(a: u16) u16 { if (a > 2) return a; return 2; }
      fn main() void {
        var n: u8 = 130;
        result(twice(n)); result(twice(@as(f32, n)));
        const a = filled(size(3), 1.0); const b = filled(3, 2.0);
        result(a[2] + b[2]);
        comptime var sum = 0;
        inline for (.{ 1, 2, 3 }) |v| sum += v;
        result(sum);
      })"}),
              ElementsAre(4, 260, 3, 6));
}

TEST(Language, FunctionPointersAndRecursion) {
  EXPECT_THAT(results({R"(
      fn factorial(n: i32) i32 { return if (n < 2) 1 else n * factorial(n - 1); }
      fn negate(n: i32) i32 { return -n; }
      var next: *const fn(i32) i32 = negate;
      const table = [2]*const fn(i32) i32{ &factorial, negate };
      fn main() void {
        result(next(3));
        var i: u16 = 0;
        next = table[i];
        result(next(5));
      })"}),
              ElementsAre(-3, 120));
}

TEST(Language, EachImportIsAnInstance) {
  EXPECT_THAT(results({.pe = R"(
      fn report(v: i16) void { result(v); }
      const a = @import_module("lib/counter.csl", .{ .callback = report });
      const b = @import_module("lib/counter.csl", .{ .callback = report, .step = 10 });
      fn main() void { a.bump(); a.bump(); b.total = 5; b.bump(); })",
                       .files = {{"lib/counter.csl", R"(
      param callback: fn(i16) void;
      param step: i16 = @import_module("../one.csl").one;
      param never_used: u16;
      var total: i16;
      fn bump() void { total += step; callback(total); })"},
                                 {"one.csl", "const one = 1;"}}}),
              ElementsAre(1, 2, 15));
}

TEST(Language, WhatIsNotReachedIsNotChecked) {
  EXPECT_THAT(results({R"(
      fn unused() void { nonsense(); }
      fn main() void { result(if (@is_arch("wse3")) 3 else missing); })"}),
              ElementsAre(3));
}

TEST(Language, Reflection) {
  EXPECT_THAT(resultsOf(R"(const T = [2, 5]u16; const s = .{ .a = 7 };
      result(@element_count(T)); result(@rank(T)); result(@dimensions(T)[1]);
      result(@element_type(T) == u16); result(@has_field(s, "b"));
      result(@field(s, "a")); result(@strlen(@strcat("ab", "\n")));
      result(@get_rectangle().width); result(@get_int(c1));)"),
              ElementsAre(10, 2, 5, 1, 0, 7, 3, 1, 1));
}

TEST(Language, Sdk14Syntax) {
  EXPECT_THAT(results({.pe = R"(
      const both: comptime_struct = @concat_structs(.{ .a = 1 }, .{ .b = 2 });
      fn main() void { result(both.a + both.b); })",
                       .syntax = Syntax::Sdk1_4}),
              ElementsAre(3));
}

TEST(Language, TasksJoinByBlocking) {
  EXPECT_THAT(results({R"(
      task first() void { result(1); @unblock(t0); }
      task last() void { result(2); done(); }
      fn main() void { @activate(t0); @activate(t0); @activate(t1); }
      comptime { @bind_local_task(last, t0); @bind_local_task(first, t1); @block(t0); })"}),
              ElementsAre(1, 2));
}

TEST(Libraries, Math) {
  EXPECT_THAT(
      resultsOf(R"(const math = @import_module("<math>");
      var v: f32 = -2.25; var n: i16 = -4;
      result(math.sqrt(math.abs(v))); result(math.floor_f32(v)); result(math.sign(v));
      result(math.exp(v)); result(math.pow(v, 2.0)); result(math.max(n, -9));
      result(math.abs(n)); result(math.isNaN(math.log(v))); result(math.isInf(v / 0.0));)"),
      ElementsAre(1.5, -3, -1, FloatEq(std::exp(-2.25F)), 5.0625, -4, 4, 1, 1));
}

TEST(Libraries, LayoutAndDirections) {
  EXPECT_THAT(results({.pe = R"(
      const place = @import_module("<layout>");
      const turn = @import_module("<directions>");
      fn main() void {
        var d = NORTH;
        result(place.get_x_coord() * 10 + place.get_y_coord());
        result(turn.rotate_counterclockwise(d) == WEST and turn.flip(d) == SOUTH);
      })",
                       .width = 2}),
              ElementsAre(0, 1, 10, 1));
}

TEST(Libraries, RandomIsUniformInItsRange) {
  EXPECT_THAT(resultsOf(R"(const random = @import_module("<random>");
      var sum: f32 = 0.0;
      for (@range(u16, 4000)) |_| {
        const v = random.random_f32(2.0, 4.0);
        @assert(v >= 2.0 and v <= 4.0);
        sum += v;
      }
      result(sum / 4000.0);)"),
              ElementsAre(testing::FloatNear(3, 0.05)));
}

TEST(Libraries, Simprint) {
  std::vector<std::string> lines;
  run({.pe = R"(
      const print = @import_module("<simprint>");
      fn main() void {
        var n: u16 = 42;
        print.print_string("n="); print.print_u32_hex(n); print.print_string("\n");
        print.fmt_with_coords("{d} {{ {b}", .{ n, n });
      })",
       .load = {
           .print = [&](uint64_t, unsigned, unsigned, llvm::StringRef line) {
             lines.push_back(line.str());
           }}});
  EXPECT_THAT(lines,
              ElementsAre("n=0000002A", "PE(0,0): 42 { 0000000000101010"));
}

} // namespace
} // namespace wafer::sim::test
