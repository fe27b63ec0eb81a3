// Routes, queues, switches and filters.

#include "test/unit/simulator/Harness.h"
#include <random>

namespace wafer::sim::test {
namespace {

class Fabric : public testing::TestWithParam<Arch> {
protected:
  /// The results, which must not depend on the order of tasks.
  static std::vector<float> on(unsigned width, const std::string &layout,
                               const std::string &pe) {
    Sketch sketch{pe, layout, width, GetParam()};
    std::vector<float> expected = results(sketch);
    for (uint64_t seed = 0; seed < 4; ++seed) {
      sketch.load.shuffleSeed = seed;
      EXPECT_EQ(results(sketch), expected) << "seed " << seed;
    }
    return expected;
  }
};

INSTANTIATE_TEST_SUITE_P(Both, Fabric, testing::Values(Arch::WSE2, Arch::WSE3));

TEST_P(Fabric, LongMulticastToLateReceivers) {
  EXPECT_THAT(on(3,
                 R"(route(0, 0, RAMP, EAST); route(1, 0, WEST, .{ RAMP, EAST });
                       route(2, 0, WEST, RAMP);)",
                 R"(
      var a: [3000]f32;
      task end() void {
        for (a) |v, i| @assert(v == @as(f32, i));
        result(a[2999]); done();
      }
      fn main() void {
        const settings = .{ .async = true, .activate = end };
        if (x == 0) {
          for (@range(u16, 3000)) |i| a[i] = @as(f32, i);
          @fmovs(output(0, 3000), over(&a), settings);
        } else {
          for (@range(u16, 4000 * x)) |_| a[0] += 1.0;
          @fmovs(over(&a), input(0, 3000), settings);
        }
      }
      comptime { @bind_local_task(end, t0); })"),
              ElementsAre(2999, 2999, 2999));
}

TEST_P(Fabric, ArithmeticOnTheWayThrough) {
  EXPECT_THAT(
      on(3, kEastward + "route(1, 1, RAMP, EAST); route(2, 1, WEST, RAMP);", R"(
      var a = @constants([50]f32, @as(f32, x + 1));
      fn main() void {
        if (x == 0) @fmovs(output(0, 50), over(&a));
        if (x == 1) @fmuls(output(1, 50), input(0, 50), over(&a));
        if (x == 2) { @fadds(over(&a), over(&a), input(1, 50)); result(a[49]); }
      })"),
      ElementsAre(5));
}

TEST_P(Fabric, ReductionOfWavelets) {
  EXPECT_THAT(on(2, kEastward, R"(
      var sum: f32 = 1.0;
      fn main() void {
        if (x == 0) @fmovs(output(0, 30), 2.0)
        else { @fadds(&sum, sum, input(0, 30)); result(sum); }
      })"),
              ElementsAre(61));
}

TEST_P(Fabric, DataAndControlTasks) {
  EXPECT_THAT(on(2, kEastward, R"(
      const ctrl = @import_module("<control>");
      const id = @get_control_task_id(42);
      task halves(low: i16, high: u16) void { result(low); result(high); }
      task end(data: u16) void { result(data); done(); }
      fn main() void {
        if (x == 1) { @unblock(data_id(0)); return; }
        @mov32(output(0, 1), 0x0007fffe);
        @mov32(control(0), ctrl.encode_single_payload(ctrl.opcode.NOP, false, id, 9));
        done();
      }
      comptime {
        @bind_data_task(halves, data_id(0)); @block(data_id(0));
        @bind_control_task(end, id);
      })"),
              ElementsAre(-2, 7, 9));
}

TEST_P(Fabric, ControlWaveletEndsAnOperation) {
  EXPECT_THAT(on(2, kEastward, R"(
      var a: [3]f32;
      task end() void { result(a[1]); result(a[2]); done(); }
      fn main() void {
        if (x == 0) { @fmovs(output(0, 2), 4.0); @mov32(control(0), 31 << 16); done(); }
        else @fmovs(over(&a), input(0, 0x7fff),
                    .{ .async = true, .on_control = .{ .activate = end } });
      }
      comptime { @bind_local_task(end, t0); })"),
              ElementsAre(4, 0));
}

TEST_P(Fabric, SwitchesTakeTurnsOnOneColour) {
  EXPECT_THAT(on(3, R"(route(2, 0, WEST, RAMP);
      @set_color_config(0, 0, @get_color(0), .{ .routes = .{ .rx = RAMP, .tx = EAST },
        .switches = .{ .pop_mode = .{ .always_pop = true } } });
      @set_color_config(1, 0, @get_color(0), .{ .routes = .{ .rx = WEST, .tx = EAST },
        .switches = .{ .pos1 = .{ .rx = RAMP } } });)",
                 R"(
      const ctrl = @import_module("<control>");
      var a: [40]f32;
      fn main() void {
        if (x == 2) { @fmovs(over(&a), input(0, 40)); result(a[19]); result(a[20]); return; }
        @fmovs(output(0, 20), @as(f32, x + 1));
        if (x == 0) @mov32(control(0), ctrl.encode_payload(2,
          [2]ctrl.opcode{ ctrl.opcode.NOP, ctrl.opcode.SWITCH_ADV },
          [2]bool{ true, true }, true, {}));
      })"),
              ElementsAre(1, 2));
}

TEST_P(Fabric, AdvanceSwitchGoesRoundTheRing) {
  EXPECT_THAT(on(3, R"(route(0, 0, EAST, RAMP); route(2, 0, WEST, RAMP);
      @set_color_config(1, 0, @get_color(0), .{ .routes = .{ .rx = RAMP, .tx = WEST },
        .switches = .{ .pos1 = .{ .tx = EAST }, .ring_mode = true } });)",
                 R"(
      var a: [2]f32;
      const turning = @get_dsd(fabout_dsd, .{ .extent = 1, .fabric_color = c0,
        .output_queue = @get_output_queue(4), .advance_switch = true });
      fn main() void {
        if (x == 1) { for (@range(u16, 4)) |i| @fmovs(turning, @as(f32, i)); return; }
        @fmovs(over(&a), input(0, 2)); result(a[0]); result(a[1]);
      })"),
              ElementsAre(0, 2, 1, 3));
}

TEST_P(Fabric, FiltersDecideOnlyWhatTheCoreGets) {
  EXPECT_THAT(on(3, R"(route(0, 0, RAMP, EAST);
      @set_color_config(1, 0, @get_color(0), .{ .routes = .{ .rx = WEST, .tx = .{ RAMP, EAST } },
        .filter = .{ .kind = .{ .counter = true }, .count_data = true,
                     .init_counter = 2, .limit1 = 2, .max_counter = 0 } });
      @set_color_config(2, 0, @get_color(0), .{ .routes = .{ .rx = WEST, .tx = RAMP },
        .filter = .{ .kind = .{ .range = true }, .min_idx = 2, .max_idx = 3 } });)",
                 R"(
      var a: [2]u16;
      fn main() void {
        if (x == 0) { for (@range(u32, 6)) |i| @mov32(output(0, 1), i << 16 | i); return; }
        @mov16(over(&a), input(0, 2)); result(a[0]); result(a[1]);
      })"),
              ElementsAre(1, 4, 2, 3));
}

TEST_P(Fabric, TeardownLetsARouteTurnRound) {
  EXPECT_THAT(on(2, kEastward, R"(
      const config = @import_module("<tile_config>");
      const switches = @import_module("<memcpy/memcpy_switches>");
      var v: f32;
      fn torn_down() void { @activate(t0); }
      task turn() void {
        config.color_config.reset_routes(c0,
          if (x == 0) .{ .rx = EAST, .tx = RAMP } else .{ .rx = RAMP, .tx = WEST });
        config.teardown.exit(c0);
        if (x == 0) { @fmovs(&v, input(0, 1)); result(v); } else @fmovs(output(0, 1), 6.0);
        done();
      }
      fn main() void {
        @unblock(t0);
        if (x == 0) @mov32(control(0), comptime switches.ctrl(switches.teardown_cmd_1()));
      }
      comptime { @set_teardown_handler(torn_down, c0); @bind_local_task(turn, t0); @block(t0); })"),
              ElementsAre(6));
}

TEST_P(Fabric, FifoHoldsWhatTheQueuesCannot) {
  EXPECT_THAT(on(1, "route(0, 0, RAMP, RAMP);", R"(
      var room: [100]f32; const fifo = @allocate_fifo(room, .{ .activate_push = t0 });
      var a: [100]f32;
      task pushed() void { result(1); done(); }
      fn main() void {
        @assert(!@fmovs(over(&a), fifo));
        @fmovs(fifo, input(0, 100), .{ .async = true });
        @fmovs(output(0, 100), 2.0);
        @fmovs(over(&a), fifo);
        result(a[99]);
      }
      comptime { @bind_local_task(pushed, t0); })"),
              ElementsAre(2, 1));
}

TEST_P(Fabric, MapReadsAndWritesWavelets) {
  EXPECT_THAT(on(2, kEastward, R"(
      var a = [2]f32{ 2.0, 3.0 };
      fn square(v: f32) f32 { return v * v; }
      fn main() void {
        if (x == 0) @map(square, over(&a), output(0, 2))
        else { @map(square, input(0, 2), over(&a)); result(a[0]); result(a[1]); }
      })"),
              ElementsAre(16, 81));
}

TEST_P(Fabric, DsrCarriesTheAsyncSettings) {
  EXPECT_THAT(on(2, kEastward, R"(
      var a: [2]f32;
      const to = @get_dsr(dsr_dest, 1); const from = @get_dsr(dsr_src1, 1);
      task end() void { result(a[1]); done(); }
      fn main() void {
        if (x == 0) { @fmovs(output(0, 2), 8.0); done(); } else @fmovs(to, from);
      }
      comptime {
        @bind_local_task(end, t0);
        @load_to_dsr(to, over(&a));
        @load_to_dsr(from, input(0, 2), .{ .async = true, .activate = end });
      })"),
              ElementsAre(8));
}

/// One stream, cut differently by the sender and by each receiver, which start
/// when they please. Each must get every word, in order.
TEST_P(Fabric, RandomStreamsArriveWhole) {
  std::mt19937 random(7);
  for (int round = 0; round < 25; ++round) {
    unsigned width = 2 + random() % 5;
    std::string layout = "route(0, 0, RAMP, EAST);", pieces, delays,
                reads = "false";
    for (unsigned x = 0; x < width; ++x) {
      bool isLast = x + 1 == width, receives = isLast || random() % 3;
      pieces += std::to_string(1 + random() % 60) + ",";
      delays += std::to_string(random() % 40) + ",";
      if (!x)
        continue;
      reads += receives ? ", true" : ", false";
      layout += "route(" + std::to_string(x) + ", 0, WEST, " +
                (isLast     ? "RAMP"
                 : receives ? ".{ RAMP, EAST }"
                            : "EAST") +
                ");";
    }
    std::vector<float> counts =
        on(width, layout,
           "const piece: u16 = .{" + pieces + "}[x]; const delay: u16 = .{" +
               delays + "}[x]; const reads = .{" + reads + "}[x];" + R"(
        const total = 200;
        var a: [total]u32; var idle: u16;
        fn main() void {
          if (x == 0) for (@range(u16, total)) |i| { a[i] = i; };
          if (x > 0 and !reads) return;
          for (@range(u16, 0, total, piece)) |first| {
            for (@range(u16, delay)) |_| idle += 1;
            const n = if (total - first < piece) total - first else piece;
            const part = @get_dsd(mem1d_dsd, .{ .base_address = &a[first], .extent = n });
            if (x == 0) @mov32(output(0, n), part) else @mov32(part, input(0, n));
          }
          var right: u16 = 0;
          for (a) |word, i| right += @as(u16, word == i);
          result(right);
        })");
    EXPECT_THAT(counts, testing::AllOf(testing::SizeIs(testing::Ge(2U)),
                                       testing::Each(200)))
        << layout;
  }
}

TEST(Wse2, SwapsColours) {
  EXPECT_THAT(results({R"(
      var v: f32;
      fn main() void {
        if (x == 0) @fmovs(output(0, 1), 5.0) else { @fmovs(&v, input(1, 1)); result(v); }
      })",
                       R"(route(0, 0, RAMP, EAST);
      for (@range(u16, 2)) |c| @set_color_config(1, 0, @get_color(c),
        .{ .routes = .{ .rx = WEST, .tx = RAMP, .color_swap_x = true } });)",
                       2, Arch::WSE2}),
              ElementsAre(5));
}

TEST(Wse3, SixteenWaveletsFitBetweenTwoCores) {
  auto sendUnread = [](int count) {
    return Sketch{.pe = "fn main() void { if (x == 0) $@fmovs(output(0, " +
                        std::to_string(count) + "), 1.0); }",
                  .layout = kEastward,
                  .width = 2,
                  .load = {.allowLeftovers = true}};
  };
  EXPECT_EQ(run(sendUnread(16)).counters.elementOps, 16U);
  EXPECT_TRUE(faults(sendUnread(17), "has done 16 of 17 elements"));
}

TEST(Shuffle, VariesTheOrderOfTasksByItsSeed) {
  auto order = [](uint64_t seed) {
    return results({.pe = R"(
        task a() void { result(0); }
        task b() void { result(1); }
        fn main() void { @activate(t0); @activate(t1); }
        comptime { @bind_local_task(a, t0); @bind_local_task(b, t1); })",
                    .load = {.shuffleSeed = seed}});
  };
  std::set<std::vector<float>> orders;
  for (uint64_t seed = 0; seed < 12; ++seed) {
    orders.insert(order(seed));
    EXPECT_EQ(order(seed), order(seed));
  }
  EXPECT_THAT(orders, ElementsAre(ElementsAre(0, 1), ElementsAre(1, 0)));
}

} // namespace
} // namespace wafer::sim::test
