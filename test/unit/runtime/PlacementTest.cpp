#include "runtime/Placement.h"
#include "test/unit/runtime/Support.h"
#include <numeric>
#include <random>

using namespace wafer;
using namespace wafer::test;
using enum Manifest::Across;
using Words = std::vector<uint32_t>;

static Words counting(size_t count) {
  Words cells(count);
  std::iota(cells.begin(), cells.end(), 1);
  return cells;
}

static Words scattered(const Manifest &manifest, const CellBox &box) {
  EXPECT_EQ(messageOf(manifest.verify()), "");
  Placement placement(manifest, manifest.fields[0], box);
  Words words(placement.destination().size());
  placement.scatter(counting(cellCount(box)), words);
  return words;
}

static Manifest oneAxis(Manifest::Axis axis, int64_t words) {
  Manifest manifest = smallManifest();
  manifest.fields = {{.words = words, .axes = {axis}}};
  return manifest;
}

TEST(Placement, BlocksWithAShortLastOne) {
  Manifest manifest = smallManifest();
  EXPECT_EQ(scattered(manifest, wholeBox(manifest.fields[0])),
            (Words{0, 1, 2, 5, 6, 0, 9,  10, 13, 14, 0, 17, 18, 0, 0,
                   0, 3, 4, 7, 8, 0, 11, 12, 15, 16, 0, 19, 20, 0, 0}));
}

TEST(Placement, APartTakesOnlyItsPes) {
  Manifest manifest = smallManifest();
  CellBox box{{3, 5}, {2, 3}};
  EXPECT_EQ(Placement(manifest, manifest.fields[0], box).destination(),
            (Region{1, 1, 2, 1, 5}));
  EXPECT_EQ(scattered(manifest, box), (Words{0, 0, 0, 1, 0, 0, 2, 0, 0, 0}));
}

TEST(Placement, ALineSnakes) {
  Manifest manifest = oneAxis({-1, 9, Line, -2, 2, 1}, 2);
  EXPECT_EQ(scattered(manifest, {{-1, 9}}),
            (Words{0, 1, 2, 3, 4, 5, 10, 0, 8, 9, 6, 7}));
  EXPECT_EQ(Placement(manifest, manifest.fields[0], {{4, 7}}).destination(),
            (Region{1, 1, 2, 1, 2}));
}

TEST(Placement, AProfileIsCopiedAndReadFromTheFirstColumn) {
  Manifest manifest = oneAxis({0, 2, Y, 0, 1, 1}, 1);
  EXPECT_EQ(scattered(manifest, {{0, 2}}), (Words{1, 1, 1, 2, 2, 2}));
  EXPECT_EQ(Placement(manifest, manifest.fields[0], {{0, 2}}).source(),
            (Region{0, 0, 1, 2, 1}));
}

TEST(Placement, ATableIsOnEveryPe) {
  EXPECT_EQ(scattered(oneAxis({3, 5, None, 3, 1, 1}, 2), {{3, 5}}),
            (Words{1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 1, 2}));
}

TEST(Placement, RandomBoxesFollowTheFormula) {
  std::mt19937 random(1);
  auto between = [&](int64_t least, int64_t most) {
    return least + static_cast<int64_t>(random() % (most - least + 1));
  };
  for (int round = 0; round < 300; ++round) {
    Manifest manifest = smallManifest();
    Manifest::Field &field = manifest.fields[0];
    std::array directions{X, Y, None};
    std::shuffle(directions.begin(), directions.end(), random);
    field.axes.clear();
    field.words = 1;
    CellBox box;
    for (Manifest::Across across : directions) {
      int64_t origin = between(-3, 3), block = between(1, 4);
      int64_t end = origin + block * (across == X ? 3 : across == Y ? 2 : 1);
      field.axes.push_back({origin, end, across, origin, block, field.words});
      field.words *= block + between(0, 1);
      int64_t lower = between(origin, end - 1);
      box.push_back({lower, between(lower + 1, end)});
    }
    field.words += field.offset;

    Placement placement(manifest, field, box);
    Region region = placement.source();
    Words words = scattered(manifest, box), cells(cellCount(box));
    for (size_t index = 0; index < cells.size(); ++index) {
      int64_t rest = index, x = 0, y = 0, word = field.offset;
      for (int at = 2; at >= 0; --at) {
        const Manifest::Axis &axis = field.axes[at];
        int64_t length = box[at].end - box[at].begin;
        int64_t local = box[at].begin + rest % length - axis.origin;
        rest /= length;
        word += local % axis.block * axis.stride;
        if (axis.across != None)
          (axis.across == X ? x : y) = local / axis.block;
      }
      int64_t pe = (y - region.y) * region.width + x - region.x;
      ASSERT_EQ(words.at(pe * region.words + word), index + 1) << round;
    }
    placement.gather(words, cells);
    ASSERT_EQ(cells, counting(cells.size())) << round;
  }
}
