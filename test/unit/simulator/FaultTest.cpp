// What stops a simulation, and how that is reported.

#include "test/unit/simulator/Harness.h"

namespace wafer::sim::test {
namespace {

/// `statements` run on PE 1, to which PE 0 could send but does not.
testing::AssertionResult stops(const std::string &statements,
                               const std::string &message) {
  return faults(
      {"var a: [40]f32; var b: [40]f32; const async = .{ .async = true };\n"
       "fn main() void { if (x == 1) {" +
           statements + "} }",
       kEastward + "route(1, 1, RAMP, WEST); route(0, 1, EAST, RAMP);", 2},
      message);
}

TEST(Faults, SharedMicrothread) {
  EXPECT_TRUE(stops(
      R"(@fmovs(over(&a), input(0, 40), async);
      $@fmovs(output(1, 40), over(&b), .{ .async = true, .ut_id = @get_ut_id(2) });)",
      "PE (1, 0): microthread 2 is still in use by the @fmovs at pe.csl:2:"));
}

TEST(Faults, OverwrittenDescriptor) {
  EXPECT_TRUE(stops(R"(var d: mem4d_dsd; @ptrcast([*]u16, &d)[1] = 999;
      $@fmovs(d, over(&a));)",
                    "this mem4d_dsd has been overwritten"));
}

TEST(Faults, SharedQueue) {
  EXPECT_TRUE(stops(R"(@fmovs(over(&a), input(0, 40), async);
      $@fmovs(over(&b), input(0, 40), .{ .async = true, .ut_id = @get_ut_id(7) });)",
                    "PE (1, 0): input queue 2 is still in use"));
  EXPECT_TRUE(stops(
      "@fmovs(output(1, 40), over(&a), async); $@fmovs(output(1, 1), 0.0);",
      "output queue 5 is still in use"));
}

TEST(Faults, DsrReloadedInFlight) {
  EXPECT_TRUE(
      stops(R"(const d = @get_dsr(dsr_dest, 1); @load_to_dsr(d, over(&a));
      @fmovs(d, input(0, 40), async); $@load_to_dsr(d, over(&b));)",
            "this DSR is still in use"));
}

TEST(Faults, Races) {
  std::string receive = "@fmovs(over(&a), input(0, 40), async);";
  std::string send = "@fmovs(output(1, 40), over(&a), async);";
  EXPECT_TRUE(
      stops(receive + "b[0] = $a[39];", "PE (1, 0): race on 'a': it is read"));
  EXPECT_TRUE(
      stops(receive + "$@fmovs(over(&b), over(&a));", "is still writing it"));
  EXPECT_TRUE(stops(receive + "$" + send, "race on 'a'"));
  EXPECT_TRUE(stops(send + "a[3] $= 1.0;", "is still reading it"));
}

TEST(Faults, InterleavedElementsDoNotRace) {
  EXPECT_THAT(results({R"(
      var a: [8]f32;
      const even = @get_dsd(mem1d_dsd, .{ .tensor_access = |i|{4} -> a[2 * i] });
      task end() void { result(a[6]); result(a[7]); done(); }
      fn main() void {
        @fmovs(even, input(0, 4), .{ .async = true, .activate = end });
        @fmovs(@increment_dsd_offset(even, 1, f32), 2.0);
        @fmovs(output(0, 4), 1.0);
      }
      comptime { @bind_local_task(end, t0); })",
                       "route(0, 0, RAMP, RAMP);"}),
              ElementsAre(1, 2));
}

TEST(Faults, AccessPastAnArray) {
  EXPECT_TRUE(stops("var i: i16 = 40; $a[i] = 0.0;",
                    "PE (1, 0): index 40 is outside 'a'"));
  EXPECT_TRUE(stops("var p: [*]f32 = &a; var i: i16 = -1; $p[i] = 0.0;",
                    "access outside 'a'"));
  EXPECT_TRUE(
      stops("$@fmovs(over(&a), @increment_dsd_offset(over(&b), 1, f32));",
            "access outside 'b': it has 160 bytes, and this reaches from byte "
            "4 up to 164"));
  EXPECT_TRUE(stops(R"($@fmovs(@get_dsd(mem4d_dsd, .{ .base_address = &a,
      .extent = .{ 2, 2 }, .stride = .{ 1, -2 } }), 0.0);)",
                    "from byte -4"));
  EXPECT_TRUE(
      stops("var p: *f32; p.* $= 1.0;", "no variable lies at address 0"));
  EXPECT_TRUE(
      stops("var d: mem1d_dsd; $@fmovs(d, 1.0);", "used before it is set"));
}

TEST(Faults, OverrunsCanBeAllowed) {
  EXPECT_THAT(results({.pe = R"(var a: [2]f32; var b: [2]f32;
      fn main() void {
        const both = @set_dsd_length(over(&a), 3);
        b[0] = 1.0; @fmovs(both, 7.0); result(b[0]);
      })",
                       .load = {.allowOverruns = true}}),
              ElementsAre(7));
}

TEST(Faults, ShiftedOverlap) {
  EXPECT_TRUE(stops(R"(const d = @set_dsd_length(over(&a), 39);
      $@fadds(d, d, @increment_dsd_offset(d, 1, f32));)",
                    "the destination overlaps a source in 'a'"));
}

TEST(Faults, ScalarCode) {
  EXPECT_TRUE(stops("$@assert(a[0] == 1.0);", "assertion failed"));
  EXPECT_TRUE(stops("var n: i16 = 0; n = 1 $/ n;", "integer division by zero"));
  EXPECT_TRUE(
      stops("var f: *const fn() void; $f();", "pointer to no function"));
  EXPECT_TRUE(
      stops("var id = t1; $@activate(id);", "no local task is bound to ID 9"));
  EXPECT_TRUE(faults({"fn main() void { $main(); }"}, "the stack overflows"));
}

TEST(Faults, UninitialisedQueue) {
  EXPECT_TRUE(stops("$@fmovs(over(&a), input(4, 1));",
                    "queue 6 has no @initialize_queue"));
}

TEST(Faults, WaveletWithNoRoute) {
  auto sendOver = [](const std::string &layout) {
    return Sketch{"fn main() void { if (x == 0) $@fmovs(output(0, 1), 1.0); }",
                  layout, 2};
  };
  EXPECT_TRUE(
      faults(sendOver(""), "PE (0, 0): colour 0 has no route from this PE"));
  EXPECT_TRUE(faults(sendOver("route(0, 0, RAMP, WEST);"),
                     "goes WEST, out of the rectangle"));
  EXPECT_TRUE(faults(sendOver("route(0, 0, RAMP, EAST);"),
                     "goes EAST to PE (1, 0), which does not configure it"));
  EXPECT_TRUE(
      faults(sendOver("route(0, 0, RAMP, EAST); route(1, 0, NORTH, RAMP);"),
             "PE (1, 0): a wavelet has no route: colour 0 does not receive "
             "from WEST"));
}

TEST(Faults, Wse2LocalTaskOnAColourThatIsReceived) {
  EXPECT_TRUE(faults({.pe = R"(task t() void {}
      fn main() void { @fmovs(output(0, 1), 1.0); }
      comptime { $@bind_local_task(t, @get_local_task_id(0)); })",
                      .layout = "route(0, 0, RAMP, RAMP);",
                      .arch = Arch::WSE2},
                     "data arrives on colour 0"));
}

TEST(Faults, Wse2ReceivesFromOneDirectionAtATime) {
  auto merging = [](const std::string &delay) {
    return Sketch{R"(var a: [40]f32; var idle: u16;
        fn main() void {
          if (x == 1) { @fmovs(over(&a), input(0, 40)); result(a[0]); result(a[39]); return; }
          for (@range(u16, x * )" +
                      delay + R"()) |_| idle += 1;
          $@fmovs(output(0, 20), @as(f32, x));
        })",
                  "route(0, 0, RAMP, EAST); route(1, 0, .{ WEST, EAST }, "
                  "RAMP); route(2, 0, RAMP, WEST);",
                  3, Arch::WSE2};
  };
  EXPECT_THAT(results(merging("50")), ElementsAre(0, 2));
  EXPECT_TRUE(faults(merging("0"), "at once"));
}

TEST(Faults, ShuffleShowsAWaitThatTimingHides) {
  Sketch sketch{R"(var a: [1]f32; var b: [20]f32;
      fn main() void {
        if (x == 1) return;
        @fmovs(output(0, 1), over(&a), .{ .async = true });
        @fmuls(over(&b), over(&b), 2.0);
        a[0] $= 1.0;
      })",
                kEastward, 2};
  sketch.load.allowLeftovers = true;
  run(sketch);
  int caught = 0;
  for (uint64_t seed = 0; seed < 8; ++seed) {
    sketch.load.shuffleSeed = seed;
    caught += bool(faults(sketch, "race on 'a'"));
  }
  EXPECT_GT(caught, 0);
}

TEST(Faults, LeftoversThatTheNextLaunchWouldMeet) {
  EXPECT_TRUE(
      stops("$@fmovs(output(1, 1), 1.0);",
            "PE (0, 0): the launch has ended, but wavelets of colour 1"));
  EXPECT_TRUE(stops("$@fmovs(over(&a), input(0, 40), async);",
                    "the launch has ended, but @fmovs has done 0 of 40"));
  EXPECT_TRUE(faults({"fn main() void { done(); sys.$unblock_cmd_stream(); }"},
                     "called twice"));
}

TEST(Faults, MissingUnblock) {
  EXPECT_TRUE(
      faults({.pe = "fn main() void { if (x == 0) done(); }", .width = 2},
             "PE (1, 0) has not called unblock_cmd_stream since the launch of "
             "'main'"));
}

TEST(Faults, DeadlockSaysWhoWaitsForWhat) {
  EXPECT_TRUE(stops("$@fmovs(over(&a), input(0, 40));",
                    "PE (1, 0): @fmovs has done 0 of 40 elements, and waits "
                    "for wavelets on colour 0 from WEST, PE (0, 0)"));
  EXPECT_TRUE(stops(
      "$@fmovs(output(1, 40), over(&a));",
      "waits to send wavelets on colour 1: PE (0, 0) is not reading them"));
  EXPECT_TRUE(faults({R"(task end() void { done(); }
      fn main() void { @activate(t0); }
      comptime { $@bind_local_task(end, t0); @block(t0); })"},
                     "task 'end' is activated, but blocked"));
}

} // namespace
} // namespace wafer::sim::test
