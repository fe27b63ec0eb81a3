#include "test/unit/runtime/Support.h"
#include <functional>

using namespace wafer;
using namespace wafer::test;
using testing::HasSubstr;

static std::string replaced(std::string text, const std::string &from,
                            const std::string &to) {
  return text.replace(text.find(from), from.size(), to);
}

TEST(Manifest, SurvivesJson) {
  Manifest manifest = smallManifest();
  manifest.fields[0].name = "g\"rid'[\\\n温度";
  Manifest read = cantFail(Manifest::fromJson(manifest.toJson()));
  EXPECT_EQ(read.toJson(), manifest.toJson());
  EXPECT_EQ(read.fields[0].name, manifest.fields[0].name);
  EXPECT_EQ(read.fields[0].axes[1].across, Manifest::Across::Y);
  EXPECT_EQ(read.scalars[0].type, Manifest::Type::I32);
  EXPECT_EQ(read.scalars[0].suggested, 4);
}

TEST(Manifest, RefusesANewerVersionByName) {
  EXPECT_THAT(messageOf(Manifest::fromJson(R"({"version": 7})")),
              HasSubstr("format version 7, and this runtime reads up to "
                        "version 1"));
}

TEST(Manifest, NamesWhatIsMalformed) {
  std::string good = smallManifest().toJson();
  auto fault = [](const std::string &text) {
    return messageOf(Manifest::fromJson(text));
  };
  EXPECT_THAT(fault("{"), HasSubstr("not JSON"));
  EXPECT_THAT(fault("[]"), HasSubstr("no format version"));
  EXPECT_THAT(fault(std::string(1 << 20, '[')), HasSubstr("nests too deeply"));
  EXPECT_THAT(fault(replaced(good, "\"y\"", "\"z\"")),
              HasSubstr("expected x, y, line or none at "
                        "manifest.fields[0].axes[1].across"));
  EXPECT_THAT(fault(replaced(good, "\"words\"", "\"length\"")),
              HasSubstr("missing value at manifest.fields[0].words"));
  EXPECT_THAT(fault(replaced(good, "\"words\": 5", "\"words\": 4")),
              HasSubstr("'grid.u' has cells outside its array"));
}

TEST(Manifest, RefusesImpossiblePlacements) {
  std::pair<const char *, std::function<void(Manifest::Field &)>> cases[] = {
      {"outside the rectangle", [](auto &f) { f.axes[0].upper = 7; }},
      {"outside the rectangle", [](auto &f) { f.axes[0].lower = -1; }},
      {"outside its array", [](auto &f) { f.offset = -1; }},
      {"two cells in one word", [](auto &f) { f.axes[0].stride = 1; }},
      {"two cells in one word",
       [](auto &f) { f.axes[0] = {0, 1LL << 39, {}, 0, 1, 0}; }},
      {"block", [](auto &f) { f.axes[0].block = 0; }},
      {"reversed", [](auto &f) { f.axes[0].upper = -1; }},
      {"out of range", [](auto &f) { f.axes[0].origin = INT64_MIN; }},
      {"one to three axes", [](auto &f) { f.axes.clear(); }},
      {"two axes across",
       [](auto &f) { f.axes[0].across = Manifest::Across::Line; }}};
  EXPECT_EQ(messageOf(smallManifest().verify()), "");
  for (auto &[cause, damage] : cases) {
    Manifest manifest = smallManifest();
    damage(manifest.fields[0]);
    EXPECT_THAT(messageOf(manifest.verify()), HasSubstr(cause));
  }
}

TEST(Manifest, KeepsFolderNamesInsideTheirDirectory) {
  Manifest manifest = smallManifest();
  manifest.kernel = "../heat";
  EXPECT_THAT(messageOf(manifest.verify()), HasSubstr("cannot name a folder"));
}
