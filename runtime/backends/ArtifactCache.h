// Keeps what cslc wrote, since a real compile takes minutes.

#ifndef WAFER_RUNTIME_BACKENDS_ARTIFACTCACHE_H
#define WAFER_RUNTIME_BACKENDS_ARTIFACTCACHE_H

#include <filesystem>
#include <string>

namespace wafer {

/// Directory trees by key, safe to share between processes. It never fails: a
/// cache that is damaged, unwritable or open to other users just misses.
class ArtifactCache {
public:
  explicit ArtifactCache(const std::string &cacheDirectory);

  /// Creates `destination` as a copy of what was stored, if that is intact.
  bool fetch(const std::string &key,
             const std::filesystem::path &destination) const;
  void store(const std::string &key, const std::filesystem::path &source) const;

private:
  /// Empty if the cache cannot be used.
  std::filesystem::path root;
};

} // namespace wafer

#endif
