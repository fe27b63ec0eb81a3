#include "runtime/backends/ArtifactCache.h"
#include "test/unit/runtime/Support.h"

using namespace wafer;
using namespace wafer::test;
namespace fs = std::filesystem;

namespace {

struct ArtifactCacheTest : testing::Test {
  ArtifactCacheTest() {
    directory.write("out/bin/pe.elf", "code");
    cache.store("key", directory / "out");
  }

  TemporaryDirectory directory;
  ArtifactCache cache{directory / "cache"};
};

TEST_F(ArtifactCacheTest, GivesBackTheTreeOfAKey) {
  EXPECT_FALSE(cache.fetch("other", directory / "copy"));
  ASSERT_TRUE(cache.fetch("key", directory / "copy"));
  EXPECT_EQ(directory.read("copy/bin/pe.elf"), "code");
}

TEST_F(ArtifactCacheTest, ADamagedEntryMissesAndCanBeReplaced) {
  directory.write("cache/cslc-1/key/tree/bin/pe.elf", "coda");
  EXPECT_FALSE(cache.fetch("key", directory / "copy"));
  EXPECT_FALSE(directory.has("copy"));
  cache.store("key", directory / "out");
  EXPECT_TRUE(cache.fetch("key", directory / "copy"));
}

TEST_F(ArtifactCacheTest, ASecondStoreLeavesOneEntry) {
  cache.store("key", directory / "out");
  EXPECT_EQ(std::distance(fs::directory_iterator(directory / "cache/cslc-1"),
                          fs::directory_iterator()),
            1);
}

TEST_F(ArtifactCacheTest, IsNotUsedOnceOthersCanWriteToIt) {
  EXPECT_EQ(fs::status(directory / "cache/cslc-1").permissions(),
            fs::perms::owner_all);
  fs::permissions(directory / "cache/cslc-1", fs::perms::all);
  EXPECT_FALSE(
      ArtifactCache(directory / "cache").fetch("key", directory / "copy"));
}

TEST_F(ArtifactCacheTest, AnUnusableDirectoryJustMisses) {
  ArtifactCache blocked(directory / "out/bin/pe.elf");
  blocked.store("key", directory / "out");
  EXPECT_FALSE(blocked.fetch("key", directory / "copy"));
}

} // namespace
