// An entry is one file: a digest of its key and its bytes, and then the bytes.

#include "runtime/ArtifactCache.h"
#include "runtime/folder/KernelFolder.h"
#include "runtime/image/Archive.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include <atomic>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

namespace fs = std::filesystem;

namespace wafer {

/// Contents by relative path. That of a directory ends in a slash.
using Tree = std::map<std::string, std::string>;

static std::string sealOf(const std::string &key, llvm::StringRef bytes) {
  return digestOf(key + digestOf(bytes)) + "\n";
}

static std::unique_ptr<llvm::MemoryBuffer> readFile(const fs::path &path) {
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored))
    return nullptr;
  // A mapped file that someone truncates would kill the program.
  auto buffer = llvm::MemoryBuffer::getFile(path.string(), /*IsText=*/false,
                                            /*RequiresNullTerminator=*/true,
                                            /*IsVolatile=*/true);
  return buffer ? std::move(*buffer) : nullptr;
}

static bool writeFile(const fs::path &path, llvm::StringRef bytes) {
  // Writing past `ulimit -f` would kill it too.
  if (rlimit size;
      !::getrlimit(RLIMIT_FSIZE, &size) && bytes.size() > size.rlim_cur)
    return false;
  std::error_code failure;
  llvm::raw_fd_ostream out(path.string(), failure);
  if (failure)
    return false;
  out << bytes;
  out.close();
  failure = out.error();
  out.clear_error();
  return !failure;
}

static void discard(const fs::path &path) {
  std::error_code ignored;
  fs::remove_all(path, ignored);
}

ArtifactCache::ArtifactCache(const std::string &cacheDirectory,
                             llvm::StringRef section) {
  if (cacheDirectory.empty())
    return;
  fs::path path = fs::path(cacheDirectory) / section.str();
  struct stat status;
  if (!llvm::sys::fs::create_directories(path.string(), /*IgnoreExisting=*/true,
                                         llvm::sys::fs::owner_all) &&
      !::stat(path.c_str(), &status) && status.st_uid == ::geteuid() &&
      !(status.st_mode & (S_IRWXG | S_IRWXO)))
    root = path;
}

std::optional<std::string> ArtifactCache::fetch(const std::string &key) const {
  fs::path entry = root / key;
  std::error_code ignored;
  if (root.empty() || !fs::exists(entry, ignored))
    return std::nullopt;
  if (std::unique_ptr<llvm::MemoryBuffer> file = readFile(entry)) {
    llvm::StringRef bytes = file->getBuffer().split('\n').second;
    if (file->getBuffer().starts_with(sealOf(key, bytes))) {
      fs::last_write_time(entry, fs::file_time_type::clock::now(), ignored);
      return bytes.str();
    }
  }
  discard(entry);
  return std::nullopt;
}

void ArtifactCache::store(const std::string &key, llvm::StringRef bytes) const {
  llvm::SmallString<128> partial;
  if (root.empty() || llvm::sys::fs::createUniqueFile(
                          root.string() + "/partial-%%%%%%%%%%%%", partial))
    return;
  if (!writeFile(partial.c_str(), sealOf(key, bytes) + bytes.str()) ||
      llvm::sys::fs::rename(partial, (root / key).string()))
    discard(partial.c_str());

  constexpr unsigned storesBetweenTrims = 256;
  static std::atomic<unsigned> stores = 0;
  if (stores++ % storesBetweenTrims == 0)
    trim();
}

void ArtifactCache::trim() const {
  std::vector<std::pair<fs::file_time_type, fs::path>> entries;
  std::error_code failure, ignored;
  for (fs::directory_iterator entry(root, failure), end;
       !failure && entry != end; entry.increment(failure))
    entries.emplace_back(entry->last_write_time(ignored), entry->path());
  llvm::sort(entries, std::greater());
  for (; entries.size() > mostEntries; entries.pop_back())
    discard(entries.back().second);
}

bool ArtifactCache::fetchTree(const std::string &key,
                              const fs::path &destination) const {
  std::optional<std::string> bytes = fetch(key);
  std::error_code failure;
  if (!bytes || !fs::create_directory(destination, failure))
    return false;
  // A directory sorts before what it holds.
  for (const auto &[name, contents] : ArchiveReader::read<Tree>(*bytes)) {
    if (name.ends_with('/') ? fs::create_directory(destination / name, failure)
                            : writeFile(destination / name, contents))
      continue;
    discard(destination);
    return false;
  }
  return true;
}

void ArtifactCache::storeTree(const std::string &key,
                              const fs::path &source) const {
  Tree tree;
  std::error_code failure;
  for (fs::recursive_directory_iterator entry(
           source, fs::directory_options::follow_directory_symlink, failure),
       end;
       !failure && entry != end; entry.increment(failure)) {
    std::string name = entry->path().lexically_relative(source);
    if (entry->is_directory(failure))
      tree[name + "/"];
    else if (std::unique_ptr<llvm::MemoryBuffer> file = readFile(*entry))
      tree[name] = file->getBuffer();
    else
      return;
  }
  if (!failure)
    store(key, ArchiveWriter::write(std::move(tree)));
}

} // namespace wafer
