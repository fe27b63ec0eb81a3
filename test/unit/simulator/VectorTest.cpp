// DSDs and their operations, within one PE.

#include "test/unit/simulator/Harness.h"

namespace wafer::sim::test {
namespace {

/// Runs `statements` on a[i] = i + 1 and an empty b, and gives b.
std::vector<float> b(const std::string &statements) {
  return results({R"(
      var a = [12]f32{ 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, 10.0, 11.0, 12.0 };
      var b: [4]f32;
      fn half(v: f32, divisor: f32) f32 { return v / divisor; }
      fn add(v: f32, sum: *f32) f32 { return sum.* + v; }
      fn main() void {)" +
                  statements + "for (b) |v| result(v); }"});
}

TEST(Vector, TensorAccess) {
  EXPECT_THAT(b("@fmovs(over(&b), @get_dsd(mem1d_dsd, "
                ".{ .tensor_access = |i|{4} -> a[10 - 3 * i] }));"),
              ElementsAre(11, 8, 5, 2));
  EXPECT_THAT(b("@fmovs(over(&b), @get_dsd(mem4d_dsd, "
                ".{ .tensor_access = |i, j|{2, 2} -> a[i + 4 * j + 1] }));"),
              ElementsAre(2, 6, 3, 7));
}

TEST(Vector, Mem4dStridesJumpFromTheLastElement) {
  EXPECT_THAT(b(R"(var first: i16 = 5;
      @fmovs(over(&b), @get_dsd(mem4d_dsd, .{ .base_address = &a, .offset = first,
                                .extent = .{ 2, 2 }, .stride = .{ 1, 3 } }));)"),
              ElementsAre(6, 7, 10, 11));
}

TEST(Vector, ZeroStridesAccumulate) {
  EXPECT_THAT(b(R"(
      const sum = @get_dsd(mem4d_dsd, .{ .tensor_access = |i, j|{3, 4} -> b[j] });
      @fadds(sum, sum, over(&a));)"),
              ElementsAre(15, 18, 21, 24));
}

TEST(Vector, RunTimeEdits) {
  EXPECT_THAT(b(R"(var n: i16 = 2; var p: [*]f32 = &a;
      var d = @set_dsd_base_addr(over(&b), &p[n]);
      d = @set_dsd_stride(@increment_dsd_offset(d, n + 1, f32), @as(i8, -n));
      @fmovs(over(&b), @set_dsd_length(d, @as(u16, n) + 1));)"),
              ElementsAre(6, 4, 2, 0));
}

TEST(Vector, TheFirstLengthThatIsNotZeroCounts) {
  EXPECT_THAT(b(R"(const none = @set_dsd_length(over(&a), 0);
      @fadds(over(&b), none, @set_dsd_length(over(&a), 2));
      @fmuls(@set_dsd_length(over(&b), 1), none, 10.0);)"),
              ElementsAre(10, 4, 0, 0));
}

TEST(Vector, ScalarsAndPointers) {
  EXPECT_THAT(b(R"(@fsubs(over(&b), 20.0, @set_dsd_length(over(&a), 4));
      var sum: f32 = 100.0;
      @fadds(&sum, sum, over(&a)); b[0] = sum;
      @fmaxs(&b[1], 0.0, over(&a));)"),
              ElementsAre(178, 12, 17, 16));
}

TEST(Vector, MultiplyAddIsFused) {
  EXPECT_THAT(resultsOf(R"(var a = @constants([16]f32, 4097.0);
      var b = @constants([16]f32, -16785408.0);
      @fmacs(over(&b), over(&b), over(&a), 4097.0);
      result(b[0]); result(b[15]);)"),
              ElementsAre(1, 1));
}

TEST(Vector, SixteenBits) {
  EXPECT_THAT(
      resultsOf(R"(var n = [2]i16{ -8, 32767 }; var h: [2]f16; var s: [2]f32;
      @add16(over(&n), over(&n), 1); @sar16(over(&n), over(&n), 1);
      @xp162fh(over(&h), over(&n)); @fmach(over(&h), over(&h), over(&h), 0.5);
      @fh2s(over(&s), over(&h)); result(s[0]); result(s[1]);)"),
      ElementsAre(-6, -24576));
}

TEST(Vector, Map) {
  EXPECT_THAT(b("@map(half, over(&a), 2.0, over(&b));"),
              ElementsAre(0.5, 1, 1.5, 2));
  EXPECT_THAT(b(R"(@map(add, @get_dsd(mem4d_dsd,
      .{ .tensor_access = |i, j|{2, 2} -> a[6 * i + j] }), &b[3], &b[3]);)"),
              ElementsAre(0, 0, 0, 18));
}

TEST(Vector, DsrsCanSaveTheirAddress) {
  EXPECT_THAT(b(R"(const to = @get_dsr(dsr_dest, 1);
      const sum = @get_dsr(dsr_src0, 1); const row = @get_dsr(dsr_src1, 1);
      @load_to_dsr(to, over(&b)); @load_to_dsr(sum, over(&b));
      @load_to_dsr(row, @set_dsd_length(over(&a), 4), .{ .save_address = true });
      @fadds(to, sum, row); @fadds(to, sum, row);)"),
              ElementsAre(6, 8, 10, 12));
}

TEST(Vector, IndexOffsetCountsWords) {
  EXPECT_THAT(b(R"(var words: u16 = 4;
      @fmovs(over(&b), @get_dsd(mem1d_dsd, .{ .base_address = &a, .extent = 4,
             .wavelet_index_offset = true }), .{ .index = words });)"),
              ElementsAre(3, 4, 5, 6));
}

TEST(Vector, SynchronousFifoStopsWhenFullOrEmpty) {
  EXPECT_THAT(results({R"(
      var room: [3]f32; const fifo = @allocate_fifo(room);
      var a = [2]f32{ 1.0, 2.0 }; var b: [4]f32;
      fn main() void {
        result(@fmovs(fifo, over(&a))); result(@fmovs(fifo, over(&a)));
        result(@fmovs(over(&b), fifo));
        for (b) |v| result(v);
      })"}),
              ElementsAre(1, 0, 0, 1, 2, 1, 0));
}

} // namespace
} // namespace wafer::sim::test
