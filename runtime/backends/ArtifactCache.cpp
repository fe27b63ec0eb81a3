#include "runtime/backends/ArtifactCache.h"
#include "runtime/folder/KernelFolder.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include <fstream>
#include <optional>
#include <sys/stat.h>
#include <unistd.h>

namespace fs = std::filesystem;

namespace wafer {

// An entry is KEY/tree, and KEY/digest to check it by. The number is the
// version of that format.
static constexpr const char *cacheName = "cslc-1";

static std::optional<std::string> digestOfTree(const fs::path &tree) {
  KernelFolder digests;
  std::error_code failure;
  for (fs::recursive_directory_iterator entry(tree, failure), end;
       !failure && entry != end; entry.increment(failure)) {
    if (!entry->is_regular_file(failure))
      continue;
    auto buffer = llvm::MemoryBuffer::getFile(entry->path().string());
    if (!buffer)
      return std::nullopt;
    digests.files[entry->path().lexically_relative(tree)] =
        digestOf((*buffer)->getBuffer());
  }
  if (failure)
    return std::nullopt;
  return digests.digest();
}

static bool copyTree(const fs::path &from, const fs::path &to) {
  std::error_code failure;
  fs::copy(from, to, fs::copy_options::recursive, failure);
  return !failure;
}

static void removeTree(const fs::path &tree) {
  std::error_code ignored;
  fs::remove_all(tree, ignored);
}

ArtifactCache::ArtifactCache(const std::string &cacheDirectory) {
  if (cacheDirectory.empty())
    return;
  fs::path path = fs::path(cacheDirectory) / cacheName;
  struct stat status;
  if (!llvm::sys::fs::create_directories(path.string(), /*IgnoreExisting=*/true,
                                         llvm::sys::fs::owner_all) &&
      !::stat(path.c_str(), &status) && status.st_uid == ::geteuid() &&
      !(status.st_mode & (S_IRWXG | S_IRWXO)))
    root = path;
}

bool ArtifactCache::fetch(const std::string &key,
                          const fs::path &destination) const {
  fs::path entry = root / key;
  if (root.empty() || !llvm::sys::fs::exists(entry.string()))
    return false;
  std::string expected;
  std::ifstream(entry / "digest") >> expected;
  if (copyTree(entry / "tree", destination) &&
      digestOfTree(destination) == expected)
    return true;
  removeTree(destination);
  removeTree(entry);
  return false;
}

void ArtifactCache::store(const std::string &key,
                          const fs::path &source) const {
  if (root.empty())
    return;
  std::string partial = root / "partial-XXXXXX";
  std::optional<std::string> digest = digestOfTree(source);
  if (!digest || !::mkdtemp(partial.data()))
    return;
  if (copyTree(source, fs::path(partial) / "tree") &&
      std::ofstream(fs::path(partial) / "digest") << *digest << std::endl) {
    // Fails if another process was first, and its entry is as good.
    std::error_code ignored;
    fs::rename(partial, root / key, ignored);
  }
  removeTree(partial);
}

} // namespace wafer
