// The host's side: cslc's arguments, copies, streams and launches.

#include "test/unit/simulator/Harness.h"
#include <numeric>

namespace wafer::sim::test {
namespace {

std::string messageOf(llvm::Error error) {
  return llvm::toString(std::move(error));
}

TEST(CslcArguments, TakeValuesAfterEqualsOrSpace) {
  CompileOptions options = take(
      parseCslcArguments({"--arch", "wse3", "l.csl", "--fabric-dims=12,7",
                          "--params=a:1,b:2", "--params", "c:3", "--memcpy",
                          "--channels=2", "-o=there", "--sdk=1.4"}));
  EXPECT_EQ(options.layoutFile, "l.csl");
  EXPECT_EQ(options.arch, Arch::WSE3);
  EXPECT_EQ(options.syntax, Syntax::Sdk1_4);
  EXPECT_EQ(options.fabricHeight, 7U);
  EXPECT_EQ(options.params,
            (std::map<std::string, int64_t>{{"a", 1}, {"b", 2}, {"c", 3}}));
  EXPECT_EQ(options.outputDirectory, "there");
}

TEST(CslcArguments, RefuseWhatCslcDoes) {
  for (auto [argument, message] :
       {std::pair("--params=a:1.5", "unsigned integers"),
        {"--params=a:-1", "unsigned integers"},
        {"--channels=0", "from 1 to 16"},
        {"--memcpy", "needs --channels"},
        {"--arch=wse1", "wse2 or wse3"},
        {"--arch", "needs a value"},
        {"--frobnicate", "no option of cslc"}})
    EXPECT_THAT(messageOf(parseCslcArguments({"l.csl", argument}).takeError()),
                HasSubstr(message));
}

/// Two by two PEs, each with an array of 32-bit and of 16-bit numbers.
llvm::Expected<std::shared_ptr<const Program>>
grid(std::vector<std::string> more = {}) {
  more.insert(more.begin(),
              {"layout.csl", "--memcpy", "--channels=1", "--params=side:2"});
  CompileOptions options = take(parseCslcArguments(more));
  options.files = {{"layout.csl", R"(
      param side: i16; param n: u16 = 2;
      const memcpy = @import_module("<memcpy/get_params>", .{ .width = side, .height = side });
      layout {
        @set_rectangle(side, side);
        for (@range(i16, side * side)) |i| @set_tile_code(i % side, i / side, "pe.csl",
          .{ .n = n, .memcpy_params = memcpy.get_params(i % side) });
        @export_name("a", [*]i32, true); @export_name("h", [*]u16, true);
        @export_name("step", fn(i16, f32) void);
      })"},
                   {"pe.csl", R"(
      param memcpy_params; param n: u16;
      const sys = @import_module("<memcpy/memcpy>", memcpy_params);
      var first: [n]i32; var second: [n]i32; var halves: [n]u16;
      var a: [*]i32 = &first; var h: [*]u16 = &halves;
      fn step(offset: i16, scale: f32) void {
        for (@range(u16, n)) |i| second[i] = a[i] * @as(i32, scale) + offset;
        a = &second;
        sys.unblock_cmd_stream();
      }
      comptime { @export_symbol(a); @export_symbol(h); @export_symbol(step); })"}};
  return Program::compile(options);
}

TEST(Program, DescribesItself) {
  auto program = take(grid());
  EXPECT_EQ(program->params(),
            (std::map<std::string, int64_t>{{"n", 2}, {"side", 2}}));
  EXPECT_EQ(program->sources().size(), 2U);
  ASSERT_EQ(program->exports().size(), 3U);
  EXPECT_EQ(program->exports()[1].element, ScalarType::U16);
  EXPECT_EQ(program->exports()[2].parameters[1].name, "scale");
}

TEST(Program, NeedsRoomForMemcpy) {
  take(grid({"--fabric-dims=9,4", "--fabric-offsets=4,1"}));
  EXPECT_THAT(
      messageOf(
          grid({"--fabric-dims=8,4", "--fabric-offsets=4,1"}).takeError()),
      HasSubstr("layout.csl:5:9: error: the rectangle needs a fabric of at "
                "least 9 in x"));
  EXPECT_THAT(
      messageOf(
          grid({"--fabric-dims=9,4", "--fabric-offsets=4,0"}).takeError()),
      HasSubstr("offset of at least 1 in y"));
}

TEST(Device, QueuedCommandsRunInOrderAndFollowThePointer) {
  auto device = take(Device::load(take(grid())));
  std::vector<uint32_t> in(8), column(4);
  std::iota(in.begin(), in.end(), 1);
  take(device->queueCopyToDevice({"a", 0, {0, 0, 2, 2}, 2}, in));
  take(device->queueLaunch("step", {0xffff, std::bit_cast<uint32_t>(10.0F)}));
  CommandId last =
      take(device->queueCopyFromDevice({"a", 0, {1, 0, 1, 2}, 2}, column));
  EXPECT_FALSE(device->isDone(last));
  take(device->stop());
  EXPECT_TRUE(device->isDone(last));
  EXPECT_THAT(column, ElementsAre(29, 39, 69, 79));
  EXPECT_THAT(take(device->readSymbol(1, 1, "first")),
              ElementsAre(7, 0, 0, 0, 8, 0, 0, 0));
  EXPECT_THAT(messageOf(device->launch("step", {0, 0}).takeError()),
              HasSubstr("stopped"));
}

TEST(Device, SixteenBitCopies) {
  auto device = take(Device::load(take(grid())));
  Transfer transfer{"h", 0, {0, 1, 1, 1}, 2, /*sixteenBit=*/true};
  uint32_t packed[2], halves[2];
  take(device->queueCopyToDevice(transfer, {0xaaaa0001, 0xbbbb0002}));
  take(device->queueCopyFromDevice(transfer, halves));
  take(device->copyFromDevice("h", transfer.rectangle, 2, packed));
  EXPECT_THAT(halves, ElementsAre(1, 2));
  // The second word lies past the array.
  EXPECT_THAT(packed, ElementsAre(0x20001, UINT32_MAX));
}

TEST(Device, SurvivesABadCallButNotAFault) {
  auto device = take(Device::load(take(grid())));
  EXPECT_THAT(messageOf(device->copyToDevice("b", {0, 0, 1, 1}, 1, {0})),
              HasSubstr("no array 'b'"));
  EXPECT_THAT(messageOf(device->copyToDevice("a", {2, 0, 1, 1}, 1, {0})),
              HasSubstr("leave the rectangle"));
  EXPECT_THAT(messageOf(device->copyToDevice("a", {0, 0, 2, 1}, 1, {0})),
              HasSubstr("has 2 elements"));
  EXPECT_THAT(messageOf(device->launch("step", {1}).takeError()),
              HasSubstr("takes 2 arguments"));
  take(device->launch("step", {0, 0}));
  std::string fault =
      messageOf(device->copyToDevice("a", {0, 0, 1, 1}, 3, {0, 0, 0}));
  EXPECT_THAT(
      fault,
      HasSubstr("PE (0, 0): the host copies 12 bytes to 'a', which has 8"));
  EXPECT_EQ(messageOf(device->launch("step", {0, 0}).takeError()), fault);
}

TEST(Device, Streams) {
  for (Arch arch : {Arch::WSE2, Arch::WSE3}) {
    auto device = load({.pe = R"(
        task echo(word: u32) void { @mov32(output(1, 1), word * 10 + x); }
        fn main() void {}
        comptime { @bind_data_task(echo, data_id(0)); })",
                        .width = 2,
                        .arch = arch,
                        .streams = ".MEMCPYH2D_1 = 0, .MEMCPYD2H_1 = 1"});
    uint32_t words[4];
    take(device->queueCopyToDevice({"", 0, {0, 0, 2, 1}, 2}, {1, 2, 3, 4}));
    Transfer back{"", 1, {0, 0, 2, 1}, 2};
    take(device->wait(take(device->queueCopyFromDevice(back, words))));
    EXPECT_THAT(words, ElementsAre(10, 20, 31, 41));
    EXPECT_THAT(
        messageOf(device->wait(take(device->queueCopyFromDevice(back, words)))),
        HasSubstr("the stream on colour 1 cannot end"));
  }
}

TEST(Device, MissingUnblockStallsTheNextCommand) {
  auto device = load({"fn main() void { if (false) done(); }"});
  take(device->wait(take(device->queueLaunch("main", {}))));
  uint32_t word;
  EXPECT_THAT(messageOf(device->copyFromDevice("out", {0, 0, 1, 1}, 1, word)),
              HasSubstr("the copy of 'out' cannot start: PE (0, 0) has not "
                        "called unblock_cmd_stream"));
}

} // namespace
} // namespace wafer::sim::test
