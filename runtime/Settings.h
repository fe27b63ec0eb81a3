// The WAFER_* environment variables.

#ifndef WAFER_RUNTIME_SETTINGS_H
#define WAFER_RUNTIME_SETTINGS_H

#include "simulator/LoadOptions.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <cstdint>
#include <optional>
#include <string>

namespace wafer {

/// A variable that is empty counts as unset, and leaves its string empty.
struct Settings {
  enum class Backend { Sim, Sdk, Host };

  struct Pair {
    unsigned x, y;
    bool operator==(const Pair &) const = default;
  };

  Backend backend = Backend::Sim;
  /// WAFER_CMADDR: the entry of the list for this process's MPI rank.
  std::string systemAddress;
  std::optional<Pair> fabric;
  std::optional<Pair> block;
  bool verify = false;
  bool strict = false;
  std::string emitDirectory;
  std::string kernelDirectory;
  std::string statsFile;
  /// WAFER_SHUFFLE, WAFER_THREADS, WAFER_MAX_CYCLES and WAFER_TRACE*.
  sim::LoadOptions simulation;
  /// WAFER_CACHE, else `wafer` under XDG_CACHE_HOME or ~/.cache.
  std::string cacheDirectory;

  static llvm::Expected<Settings> fromEnvironment();
  /// `lookup` returns null for a variable that is not set.
  static llvm::Expected<Settings>
  parse(llvm::function_ref<const char *(const char *)> lookup);
  /// The variable that `name` is a slip for, if any. A program may have WAFER_*
  /// variables of its own, so it must be very close.
  static const char *findMisspelt(llvm::StringRef name);
};

/// As WAFER_BACKEND spells it.
const char *nameOf(Settings::Backend backend);

} // namespace wafer

#endif
