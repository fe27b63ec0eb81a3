#include "runtime/Parcel.h"
#include "test/unit/runtime/Support.h"

using namespace wafer;
using namespace wafer::test;
using enum Manifest::Across;
using testing::ElementsAre;

/// 12 x 8 x 50 cells in blocks of 4 x 4, after 3 words of padding.
static Manifest tallBlocks(int64_t shuttleWords) {
  Manifest manifest = smallManifest();
  manifest.fields = {{.words = 803,
                      .offset = 3,
                      .axes = {{0, 12, X, 0, 4, 200},
                               {0, 8, Y, 0, 4, 50},
                               {0, 50, None, 0, 50, 1}}}};
  manifest.shuttle = {"move_part", "shuttle_words", shuttleWords};
  return cantFail(Manifest::fromJson(manifest.toJson()));
}

TEST(Parcel, AFaceInsideThePesIsAPlaneOfEachBlock) {
  auto parcel = Parcel::of(tallBlocks(200), 0, {{1, 11}, {1, 7}, {49, 50}});
  ASSERT_TRUE(parcel);
  EXPECT_EQ(parcel->packed.words, 16);
  EXPECT_THAT(parcel->arguments(Parcel::Way::Pack),
              ElementsAre(0, 0, 0, 0, 3, 2, 52, 4, 200, 4, 50, 1, 1));
}

TEST(Parcel, AFaceAcrossTheFabricTakesOneLineOfPes) {
  auto parcel = Parcel::of(tallBlocks(200), 0, {{6, 7}, {0, 8}, {1, 49}});
  ASSERT_TRUE(parcel);
  EXPECT_THAT(parcel->arguments(Parcel::Way::Unpack),
              ElementsAre(0, 1, 1, 0, 1, 2, 404, 1, 200, 4, 50, 48, 1));
}

TEST(Parcel, WholeBlocksTravelIfItLacksRoomOrSavesLittle) {
  EXPECT_FALSE(Parcel::of(tallBlocks(15), 0, {{1, 11}, {1, 7}, {49, 50}}));
  EXPECT_FALSE(Parcel::of(tallBlocks(800), 0, {{0, 12}, {0, 8}, {0, 30}}));
}
