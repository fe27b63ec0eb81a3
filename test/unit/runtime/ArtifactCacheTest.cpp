#include "runtime/ArtifactCache.h"
#include "test/unit/runtime/Support.h"
#include <thread>

using namespace wafer;
using namespace wafer::test;
using namespace std::chrono_literals;
namespace fs = std::filesystem;

namespace {

struct ArtifactCacheTest : testing::Test {
  ArtifactCacheTest() { cache.store("key", "one\ntwo"); }

  size_t entries() const {
    return std::distance(fs::directory_iterator(directory / "cache/test-1"),
                         fs::directory_iterator());
  }

  TemporaryDirectory directory;
  ArtifactCache cache{directory / "cache", "test-1"};
};

TEST_F(ArtifactCacheTest, GivesBackTheBytesOfAKey) {
  EXPECT_EQ(cache.fetch("key"), "one\ntwo");
  EXPECT_FALSE(cache.fetch("other"));
}

TEST_F(ArtifactCacheTest, GivesBackATree) {
  directory.write("out/bin/pe.elf", "code");
  fs::create_directory(directory / "out/empty");
  cache.storeTree("tree", directory / "out");
  EXPECT_FALSE(cache.fetchTree("other", directory / "copy"));
  ASSERT_TRUE(cache.fetchTree("tree", directory / "copy"));
  EXPECT_EQ(directory.read("copy/bin/pe.elf"), "code");
  EXPECT_TRUE(directory.has("copy/empty"));
}

TEST_F(ArtifactCacheTest, ADamagedEntryMissesAndCanBeReplaced) {
  std::string whole = directory.read("cache/test-1/key");
  for (const std::string &damaged :
       {std::string(), whole.substr(0, whole.size() - 1), whole + "x",
        "x" + whole.substr(1)}) {
    directory.write("cache/test-1/key", damaged);
    EXPECT_FALSE(cache.fetch("key"));
  }
  directory.write("cache/test-1/key/file", "a directory is in the way");
  EXPECT_FALSE(cache.fetch("key"));
  cache.store("key", "new");
  EXPECT_EQ(cache.fetch("key"), "new");
}

TEST_F(ArtifactCacheTest, AnEntryIsGoodOnlyUnderItsOwnKey) {
  directory.write("cache/test-1/other", directory.read("cache/test-1/key"));
  EXPECT_FALSE(cache.fetch("other"));
}

TEST_F(ArtifactCacheTest, AReaderNeverSeesHalfAnEntry) {
  std::string large(1 << 18, 'x');
  cache.store("key", large);
  {
    std::jthread writer([&] {
      for (int i = 0; i < 20; ++i)
        cache.store("key", large);
    });
    for (int i = 0; i < 20; ++i)
      EXPECT_TRUE(cache.fetch("key") == large);
  }
  EXPECT_EQ(entries(), 1u);
}

TEST_F(ArtifactCacheTest, DropsWhatWasUsedLeastRecently) {
  cache.store("stale", "");
  auto now = fs::file_time_type::clock::now();
  fs::last_write_time(directory / "cache/test-1/key", now - 2h);
  fs::last_write_time(directory / "cache/test-1/stale", now - 1h);
  for (size_t i = 1; i < ArtifactCache::mostEntries; ++i)
    directory.write("cache/test-1/" + std::to_string(i), "");
  ASSERT_TRUE(cache.fetch("key"));
  cache.trim();
  EXPECT_EQ(entries(), ArtifactCache::mostEntries);
  EXPECT_FALSE(cache.fetch("stale"));
  EXPECT_TRUE(cache.fetch("key"));
}

TEST_F(ArtifactCacheTest, IsNotUsedOnceOthersCanWriteToIt) {
  EXPECT_EQ(fs::status(directory / "cache/test-1").permissions(),
            fs::perms::owner_all);
  fs::permissions(directory / "cache/test-1", fs::perms::all);
  EXPECT_FALSE(ArtifactCache(directory / "cache", "test-1").fetch("key"));
}

TEST_F(ArtifactCacheTest, AnUnusableDirectoryJustMisses) {
  ArtifactCache blocked(directory / "cache/test-1/key", "test-1");
  blocked.store("key", "bytes");
  EXPECT_FALSE(blocked.fetch("key"));
}

} // namespace
