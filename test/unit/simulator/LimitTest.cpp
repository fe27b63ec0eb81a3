// What would take the simulator without end, or more memory than there is.

#include "simulator/Headroom.h"
#include "test/unit/runtime/Support.h"
#include "test/unit/simulator/Harness.h"

namespace wafer::sim::test {
namespace {

constexpr uint64_t kSteps = 1000000;
const std::string kOverBudget = "has not ended after 1000000 steps";

testing::AssertionResult isRefused(const std::string &text,
                                   const std::string &message = kOverBudget) {
  return isRejected({.pe = text + "fn main() void {}", .comptimeSteps = kSteps},
                    message);
}

TEST(ComptimeSteps, EndLoopsAndRecursion) {
  EXPECT_TRUE(isRefused("comptime { while (true) {} }"));
  EXPECT_TRUE(isRefused(R"(comptime {
      for (@range(u16, 60000)) |_| for (@range(u16, 60000)) |_| {} })"));
  EXPECT_TRUE(isRefused(R"(
      fn f(n: u16) u16 { return if (n == 0) 0 else f(n - 1) + f(n - 1); }
      comptime { _ = f(60); })"));
}

TEST(ComptimeSteps, CountWhatIsBuilt) {
  EXPECT_TRUE(isRefused(R"(
      fn f(v: anytype) void { f(.{ v, v }); } comptime { f(0); })"));
  EXPECT_TRUE(isRefused(R"(comptime {
      var a = @zeros([4000000]u8); a[0] = 1; })"));
  EXPECT_TRUE(isRefused("comptime { @comptime_print(@zeros([4000000]u8)); }"));
  EXPECT_TRUE(isRefused(R"(comptime {
      var t = u8; for (@range(u16, 60000)) |_| t = *t; })"));
  EXPECT_TRUE(isRefused(R"(comptime {
      var t = u8; for (@range(u16, 300)) |_| t = struct { a: t }; })",
                        "nested over 256 deep"));
}

TEST(ComptimeSteps, CountLongSearches) {
  std::string fields, values;
  for (int i = 0; i < 3000; ++i) {
    fields += "a" + std::to_string(i) + ": u8,";
    values += ".a" + std::to_string(i) + " = 1,";
  }
  EXPECT_TRUE(isRefused("comptime { const v: struct {" + fields + "} = .{" +
                        values + "}; }"));
}

TEST(ComptimeSteps, GrowWithTheLayout) {
  // Each PE costs a twentieth of the steps that there are.
  EXPECT_EQ(results({.pe = "fn main() void { result(x); }",
                     .layout = R"(for (@range(u16, 60)) |x| {
                                    for (@range(u16, 16000)) |_| {}
                                    route(x, 0, RAMP, RAMP);
                                  })",
                     .width = 60,
                     .comptimeSteps = kSteps})
                .size(),
            60u);
}

TEST(FileSize, IsLimited) {
  EXPECT_TRUE(isRefused(std::string(8 << 20, ' '), "limit of 8 MiB"));
}

testing::AssertionResult overruns(const std::string &pe,
                                  const std::string &layout = "") {
  return faults(
      {.pe = pe, .layout = layout, .width = 2, .load = {.maxCycles = 50000}},
      "still running after 50000 cycles");
}

TEST(MaxCycles, StopsEveryKindOfEndlessRun) {
  EXPECT_TRUE(overruns("fn main() void { $while (true) {} }"));
  EXPECT_TRUE(overruns(R"(
      fn f(n: u16) void { if (n > 0) { f(n - 1); f(n - 1); } }
      fn main() void { f(60); })"));
  EXPECT_TRUE(overruns(R"(
      task again() void { @activate(t0); }
      fn main() void { @activate(t0); }
      comptime { @bind_local_task(again, t0); })"));
  // One wavelet goes to and fro, and no core runs.
  EXPECT_TRUE(overruns(
      R"(
      var a: [1]f32;
      fn main() void {
        if (x == 0) @fmovs(output(0, 1), over(&a));
        @fmovs(output(x, 65535), input(1 - x, 65535), .{ .async = true });
      })",
      kEastward + "route(1, 1, RAMP, WEST); route(0, 1, EAST, RAMP);"));
}

TEST(MaxCycles, CountsEachLaunchAnew) {
  Sketch sketch{"fn main() void { for (@range(u16, 1000)) |_| {} }"};
  sketch.load.maxCycles = run(sketch).counters.cycles + 10;
  std::unique_ptr<Device> device = load(sketch);
  for (int launch = 0; launch < 3; ++launch)
    take(device->launch("main", {}));
  sketch.load.maxCycles -= 20;
  EXPECT_TRUE(faults(sketch, "still running"));
}

TEST(Headroom, IsTheLeastThatAnyLimitLeaves) {
  wafer::test::TemporaryDirectory root;
  root.write("proc/meminfo", "MemAvailable:   900 kB\nSwapFree:   100 kB\n");
  EXPECT_EQ(findHeadroom(root.path).bytes, 1024000u);

  root.write("proc/self/cgroup", "5:memory:/old\n0::/job/step\n");
  root.write("sys/fs/cgroup/job/step/memory.max", "max\n");
  root.write("sys/fs/cgroup/job/memory.max", "500000\n");
  root.write("sys/fs/cgroup/job/memory.swap.max", "0\n");
  root.write("sys/fs/cgroup/job/memory.stat", "file 300000\nanon 100000\n");
  EXPECT_EQ(findHeadroom(root.path).bytes, 400000u);
  EXPECT_STREQ(findHeadroom(root.path).limit, "the control group's limit");

  root.write("sys/fs/cgroup/memory/old/memory.limit_in_bytes", "8000\n");
  root.write("sys/fs/cgroup/memory/old/memory.stat", "total_rss 1000\n");
  EXPECT_EQ(findHeadroom(root.path).bytes, 7000u + 102400);
}

} // namespace
} // namespace wafer::sim::test
