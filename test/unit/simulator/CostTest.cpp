// The counters, and how the cost model's entries combine. Each test looks at
// what more elements or more hops add, so that fixed costs cancel.

#include "test/unit/simulator/Harness.h"

namespace wafer::sim::test {
namespace {

/// The cycles that each further element adds; `n` is the number of elements.
double cyclesPerElement(Sketch sketch) {
  auto cycles = [&](int n) {
    Sketch sized = sketch;
    sized.pe += "const n = " + std::to_string(n) + ";" + R"(
        var a: [2100]f32 align(16); var b: [2100]f32 align(16);
        inline fn at(array: anytype, offset: i16, stride: i8) mem1d_dsd {
          return @get_dsd(mem1d_dsd, .{ .base_address = array, .offset = offset,
                                        .stride = stride, .extent = n });
        })";
    return double(run(sized).counters.cycles);
  };
  return (cycles(256) - cycles(128)) / 128;
}

double rate(const std::string &operation, Arch arch = Arch::WSE3) {
  return cyclesPerElement(
      {.pe = "fn main() void {" + operation + "}", .arch = arch});
}

TEST(Cost, VectorRates) {
  std::string move = "@fmovs(at(&a, 0, 1), at(&b, 0, 1));";
  std::string add = "@fadds(at(&a, 0, 1), at(&a, 0, 1), at(&b, 0, 1));";
  EXPECT_EQ(rate(move), 0.25);
  EXPECT_EQ(rate(move, Arch::WSE2), 0.5);
  EXPECT_EQ(rate(add), 0.5);
  EXPECT_EQ(rate(add, Arch::WSE2), 1);
  EXPECT_EQ(rate("@fadds(at(&a, 0, 8), at(&a, 0, 8), at(&b, 0, 8));"), 3);
}

TEST(Cost, BankConflictDoublesAMultiplyAdd) {
  EXPECT_EQ(rate("@fmacs(at(&a, 0, 1), at(&a, 0, 1), at(&b, 2, 1), 2.0);"), 1);
  EXPECT_EQ(rate("@fmacs(at(&a, 0, 1), at(&a, 0, 1), at(&b, 4, 1), 2.0);"), 2);
}

TEST(Cost, ArraysLieInTheOrderOfDeclaration) {
  auto cycles = [](const std::string &padding) {
    return run({"var a: [" + padding +
                R"( + 64]f32; var pointer: [*]f32 = &a; var b: [64]f32;
        var other: [3]f32;
        fn main() void { b[0] = other[0]; pointer[0] = 1.0; @fmacs(over(&b), over(&b), over(&a), 2.0); })"})
        .counters.cycles;
  };
  EXPECT_EQ(cycles("0") - cycles("1"), 64U);
}

TEST(Cost, AChainOfCoresIsAPipeline) {
  EXPECT_EQ(
      cyclesPerElement(
          {R"(fn main() void {
      if (x == 0) @fmovs(output(0, n), at(&a, 0, 1));
      if (x == 1) @fadds(output(1, n), input(0, n), at(&a, 0, 1));
      if (x == 2) @fmovs(at(&a, 0, 1), input(1, n));
    })",
           kEastward + "route(1, 1, RAMP, EAST); route(2, 1, WEST, RAMP);", 3}),
      1);
}

TEST(Cost, SendsReceivesAndArithmeticShareTheDatapath) {
  EXPECT_EQ(
      cyclesPerElement(
          {R"(
      task end() void { done(); }
      fn main() void {
        @fmovs(at(&b, 0, 1), input(1 - x, n), .{ .async = true, .activate = end });
        @fmovs(output(x, n), at(&a, 0, 1), .{ .async = true, .unblock = end });
        @fmuls(at(&a, 1000, 1), at(&a, 1000, 1), 2.0);
      }
      comptime { @bind_local_task(end, t0); @block(t0); })",
           kEastward + "route(1, 1, RAMP, WEST); route(0, 1, EAST, RAMP);", 2}),
      3);
}

TEST(Cost, Hops) {
  auto cycles = [](unsigned last, Arch arch) {
    std::string far = std::to_string(last);
    return run({"var v: f32; fn main() void { if (x == 0) @fmovs(output(0, 1), "
                "1.0);"
                "if (x == " +
                    far + ") @fmovs(&v, input(0, 1)); }",
                "route(0, 0, RAMP, EAST); route(" + far +
                    ", 0, WEST, RAMP);"
                    "for (@range(u16, 1, " +
                    far + ", 1)) |x| route(x, 0, WEST, EAST);",
                last + 1, arch})
        .counters.cycles;
  };
  EXPECT_EQ(cycles(11, Arch::WSE2) - cycles(1, Arch::WSE2), 10U);
  EXPECT_EQ(cycles(11, Arch::WSE3) - cycles(1, Arch::WSE3), 20U);
}

TEST(Cost, TimestampsCountCycles) {
  std::vector<float> stamps =
      resultsOf(R"(const time = @import_module("<time>");
      var a: [1000]f32; var start: [3]u16; var end: [3]u16;
      time.enable_tsc(); time.get_timestamp(&start);
      @fmuls(over(&a), over(&a), 2.0);
      time.get_timestamp(&end); result(end[0] - start[0]);)");
  EXPECT_THAT(stamps, ElementsAre(testing::FloatNear(1015, 5)));
}

TEST(Counters, AreThoseOfTheBusiestPeInOneLaunch) {
  auto device = load({R"(var a: [30]f32;
      fn main() void {
        if (x == 0) { @fmovs(output(0, 30), over(&a)); return; }
        @fmovs(over(&a), input(0, 30));
        @fmacs(over(&a), over(&a), over(&a), a[0] * a[1] + 1.0);
      })",
                      kEastward, 2});
  Counters first = take(device->launch("main", {}));
  Counters second = take(device->launch("main", {}));
  EXPECT_EQ(second.elementOps, 62U);
  EXPECT_EQ(second.wavelets, 30U);
  EXPECT_EQ(second.cycles, first.cycles);
}

} // namespace
} // namespace wafer::sim::test
