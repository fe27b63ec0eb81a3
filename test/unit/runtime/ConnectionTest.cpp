#include "runtime/Connection.h"
#include "runtime/backends/Backend.h"
#include "test/unit/runtime/Support.h"
#include <numeric>

using namespace wafer;
using namespace wafer::test;
using llvm::ArrayRef;
using llvm::Error;
using testing::HasSubstr;
using Words = std::vector<uint32_t>;

namespace {

/// PE memory, and a kernel whose one result is its argument plus one.
class FakeWafer final : public Backend {
public:
  Error write(llvm::StringRef symbol, Region region,
              ArrayRef<uint32_t> words) override {
    for (size_t index = 0; index < words.size(); ++index)
      wordAt(symbol, region, index) = words[index];
    return Error::success();
  }
  Error read(llvm::StringRef symbol, Region region,
             llvm::MutableArrayRef<uint32_t> words) override {
    for (size_t index = 0; index < words.size(); ++index)
      words[index] = wordAt(symbol, region, index);
    return Error::success();
  }
  llvm::Expected<RunCost> run(ArrayRef<uint32_t> scalars) override {
    wordAt("results", {0, 0, 1, 1, 1}, 0) = scalars[0] + 1;
    return RunCost{100, 20, 3};
  }
  Error call(llvm::StringRef function, ArrayRef<int16_t>) override {
    return llvm::createStringError("no function " + function);
  }
  uint64_t bytesPerPe() const override { return 4321; }

private:
  uint32_t &wordAt(llvm::StringRef symbol, Region region, size_t index) {
    size_t pe = index / region.words;
    return memory[{symbol.str(), region.x + pe % region.width,
                   region.y + pe / region.width, index % region.words}];
  }

  std::map<std::tuple<std::string, size_t, size_t, size_t>, uint32_t> memory;
};

struct ConnectionTest : testing::Test {
  TemporaryDirectory directory;
  Connection connection{smallManifest(),
                        std::make_unique<FakeWafer>(),
                        {.statsFile = directory / "stats"}};
  CellBox whole{{0, 5}, {0, 4}};
};

TEST_F(ConnectionTest, PuttingAPartKeepsTheOtherCells) {
  Words cells(20), back(20);
  std::iota(cells.begin(), cells.end(), 1);
  cantFail(connection.put(0, whole, cells));
  cantFail(connection.put(0, {{1, 3}, {1, 2}}, {77, 88}));
  cantFail(connection.get(0, whole, back));
  cells[5] = 77;
  cells[9] = 88;
  EXPECT_EQ(back, cells);
}

TEST_F(ConnectionTest, EachLaunchHasItsOwnLineOfStats) {
  cantFail(connection.put(0, whole, Words(20)));
  EXPECT_EQ(cantFail(connection.run({6})), Words{7});
  cantFail(connection.finishLaunch());
  Words corner(1);
  cantFail(connection.run({0}));
  cantFail(connection.get(0, {{0, 1}, {0, 1}}, corner));
  cantFail(connection.finishLaunch());
  std::string start = R"({"version":1,"kernel":"heat","backend":"sim",)"
                      R"("arch":"wse3","pes":6,"width":3,"height":2,)"
                      R"("bytes_per_pe":4321,)";
  std::string end = R"("cycles":100,"element_ops":20,"wavelets":3})"
                    "\n";
  EXPECT_EQ(directory.read("stats"),
            start + R"("bytes_in":120,"bytes_out":4,)" + end + start +
                R"("bytes_in":0,"bytes_out":24,)" + end);
}

TEST_F(ConnectionTest, RefusesWhatDoesNotFit) {
  EXPECT_THAT(messageOf(connection.put(0, {{4, 6}, {0, 1}}, {1, 2})),
              HasSubstr("does not fit field 'grid.u'"));
  EXPECT_THAT(messageOf(connection.put(0, whole, {1})),
              HasSubstr("does not fit"));
  EXPECT_THAT(messageOf(connection.put(1, whole, Words(20))),
              HasSubstr("no field 1"));
  EXPECT_THAT(messageOf(connection.run({})), HasSubstr("takes 1 scalars"));
  EXPECT_EQ(messageOf(connection.put(0, {{9, 9}, {0, 4}}, {})), "");
}

TEST(LaunchStats, AFullDiskIsAnError) {
  EXPECT_THAT(messageOf(LaunchStats().appendTo("/dev/full")),
              HasSubstr("WAFER_STATS: cannot write '/dev/full': No space"));
}

} // namespace
