// Keeps on disk what a compiler made, for later processes.

#ifndef WAFER_RUNTIME_ARTIFACTCACHE_H
#define WAFER_RUNTIME_ARTIFACTCACHE_H

#include "llvm/ADT/StringRef.h"
#include <filesystem>
#include <optional>
#include <string>

namespace wafer {

/// Bytes by key, safe to share between threads and processes. It never fails: a
/// cache that is damaged, full, unwritable or open to other users just misses.
class ArtifactCache {
public:
  /// Past this, the entries that were used least recently go.
  static constexpr size_t mostEntries = 4096;

  /// `section` names a folder of `cacheDirectory`, and ends in the version of
  /// its entries' format.
  ArtifactCache(const std::string &cacheDirectory, llvm::StringRef section);

  /// A key must be fit for a file's name.
  std::optional<std::string> fetch(const std::string &key) const;
  void store(const std::string &key, llvm::StringRef bytes) const;

  /// Creates `destination` as a copy of the directory that was stored.
  bool fetchTree(const std::string &key,
                 const std::filesystem::path &destination) const;
  void storeTree(const std::string &key,
                 const std::filesystem::path &source) const;

  /// Enforces `mostEntries`. Storing does so now and then.
  void trim() const;

private:
  /// Empty if the cache cannot be used.
  std::filesystem::path root;
};

} // namespace wafer

#endif
