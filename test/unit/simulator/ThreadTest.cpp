// Nothing that can be seen depends on the number of threads.

#include "test/unit/simulator/Harness.h"

namespace wafer::sim::test {
namespace {

constexpr unsigned kWidth = 12;

/// Each PE passes an array east, and then works on it for a time of its own,
/// while its send may still be leaving.
Sketch relay(Arch arch) {
  return {R"(
    var mine: [64]f32;
    var sent: [64]f32;
    var theirs: [64]f32;
    var round: u16 = 0;
    task work() void {
      for (@range(u16, 20 + 7 * ((x + round) % 5))) |_| {
        for (@range(u16, 64)) |i| mine[i] = theirs[i] + mine[i] / 3.0 + @as(f32, x);
        @fmuls(over(&mine), over(&mine), 0.5);
      }
      round += 1;
      if (round < 6) { @activate(t1); } else { result(mine[9]); done(); }
    }
    task exchange() void {
      if (x > 0) @fmovs(over(&theirs), input((x + 1) % 2, 64));
      @fmovs(over(&sent), over(&mine));
      if (x < 11) @fmovs(output(x % 2, 64), over(&sent), .{ .async = true, .unblock = t1 });
      if (x < 11) @block(t1);
      @activate(t0);
    }
    fn main() void { @activate(t1); }
    comptime { @bind_local_task(work, t0); @bind_local_task(exchange, t1); })",
          R"(for (@range(u16, 11)) |x| {
               route(x, x % 2, RAMP, EAST); route(x + 1, x % 2, WEST, RAMP);
             })",
          kWidth, arch};
}

TEST(Threads, GiveTheSameResultsAndCounts) {
  for (Arch arch : {Arch::WSE2, Arch::WSE3})
    for (std::optional<uint64_t> seed : {std::optional<uint64_t>(), {1}, {2}}) {
      Sketch sketch = relay(arch);
      sketch.load = {.shuffleSeed = seed, .threads = 1};
      Outcome alone = run(sketch);
      ASSERT_EQ(alone.results.size(), kWidth);
      for (unsigned threads : {2, 5}) {
        sketch.load.threads = threads;
        Outcome shared = run(sketch);
        EXPECT_EQ(shared.results, alone.results);
        EXPECT_EQ(shared.counters.cycles, alone.counters.cycles);
        EXPECT_EQ(shared.counters.elementOps, alone.counters.elementOps);
        EXPECT_EQ(shared.counters.wavelets, alone.counters.wavelets);
      }
    }
}

TEST(Threads, ReportTheSameFault) {
  // Later PEs fail sooner, or never end.
  for (unsigned threads : {1, 2, 5})
    EXPECT_TRUE(faults({.pe = R"(
        fn main() void {
          var i: u32 = 0;
          while (x == 7 or i < 99000 - 9000 * @as(u32, x)) i += 1;
          $@assert(x < 3);
        })",
                        .width = kWidth,
                        .load = {.threads = threads}},
                       "PE (3, 0): assertion failed"));
}

} // namespace
} // namespace wafer::sim::test
