#include "runtime/Settings.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <algorithm>
#include <cstdlib>

using namespace llvm;

namespace wafer {
namespace {

/// Reads variables, and remembers the first that is bad.
class Reader {
public:
  explicit Reader(function_ref<const char *(const char *)> lookup)
      : lookup(lookup) {}

  StringRef text(const char *name) const { return lookup(name); }

  bool flag(const char *name) {
    StringRef value = text(name);
    if (!value.empty() && value != "0" && value != "1")
      refuse(name, "use 0 or 1");
    return value == "1";
  }

  Settings::Backend backend(const char *name) {
    using enum Settings::Backend;
    for (Settings::Backend backend : {Sim, Sdk, Host})
      if (text(name) == nameOf(backend))
        return backend;
    if (!text(name).empty())
      refuse(name, "use sim, sdk or host");
    return Sim;
  }

  std::optional<Settings::Pair> pair(const char *name, StringRef form) {
    if (text(name).empty())
      return std::nullopt;
    auto [first, second] = text(name).split('x');
    int x = 0, y = 0;
    if (first.getAsInteger(10, x) || second.getAsInteger(10, y) || x < 1 ||
        y < 1)
      refuse(name, "use " + form +
                       " with two positive integers, such as 8x4, or 8x1 in "
                       "one dimension");
    return Settings::Pair{static_cast<unsigned>(x), static_cast<unsigned>(y)};
  }

  StringRef addressForRank(const char *name) {
    if (text(name).empty())
      return "";
    SmallVector<StringRef> addresses;
    text(name).split(addresses, ',');
    for (StringRef address : addresses) {
      auto [host, portText] = address.rsplit(':');
      uint16_t port = 0;
      if (host.empty() || host.find_first_of(" \t\n") != StringRef::npos ||
          portText.getAsInteger(10, port))
        refuse(name, "use HOST:PORT, or a list of them with commas");
    }
    unsigned rank = mpiRank();
    if (rank < addresses.size())
      return addresses[rank];
    refuse(name, "give an address for each MPI rank; rank " + Twine(rank) +
                     " has none");
    return "";
  }

  std::string cacheDirectory() const {
    if (!text("WAFER_CACHE").empty())
      return text("WAFER_CACHE").str();
    if (!text("XDG_CACHE_HOME").empty())
      return (text("XDG_CACHE_HOME") + "/wafer").str();
    if (!text("HOME").empty())
      return (text("HOME") + "/.cache/wafer").str();
    return "";
  }

  /// As Open MPI, MPICH and Slurm tell it; 0 outside them.
  unsigned mpiRank() const {
    unsigned rank = 0;
    for (const char *name :
         {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "SLURM_PROCID"})
      if (!text(name).getAsInteger(10, rank))
        return rank;
    return 0;
  }

  std::string fault;

private:
  void refuse(const char *name, const Twine &advice) {
    if (fault.empty())
      fault =
          (Twine(name) + "=" + text(name) + " is not valid: " + advice).str();
  }

  function_ref<const char *(const char *)> lookup;
};

} // namespace

const char *nameOf(Settings::Backend backend) {
  static constexpr const char *names[] = {"sim", "sdk", "host"};
  return names[static_cast<int>(backend)];
}

Expected<Settings>
Settings::parse(function_ref<const char *(const char *)> lookup) {
  Reader read(lookup);
  Settings settings;
  settings.backend = read.backend("WAFER_BACKEND");
  settings.systemAddress = read.addressForRank("WAFER_CMADDR");
  settings.fabric = read.pair("WAFER_FABRIC", "WxH");
  settings.block = read.pair("WAFER_BLOCK", "XxY");
  settings.verify = read.flag("WAFER_VERIFY");
  settings.strict = read.flag("WAFER_STRICT");
  settings.emitDirectory = read.text("WAFER_EMIT");
  settings.kernelDirectory = read.text("WAFER_KERNEL_DIR");
  settings.statsFile = read.text("WAFER_STATS");
  settings.cacheDirectory = read.cacheDirectory();
  if (!read.fault.empty())
    return createStringError(read.fault);
  if (Error error = settings.simulation.readVariables(lookup))
    return error;
  std::string &trace = settings.simulation.traceFile;
  if (!trace.empty() && settings.backend == Backend::Sdk)
    return createStringError(
        "WAFER_TRACE needs the built-in simulator; unset it, or WAFER_BACKEND");
  if (unsigned rank = read.mpiRank(); rank && !trace.empty())
    trace += "." + std::to_string(rank);
  return settings;
}

const char *Settings::findMisspelt(StringRef name) {
  if (!name.starts_with("WAFER_"))
    return nullptr;
  SmallVector<const char *> known;
  cantFail(parse([&](const char *variable) {
    known.push_back(variable);
    return "";
  }));
  for (StringRef variable : known) {
    unsigned edits = name.edit_distance_insensitive(variable);
    if (variable != name &&
        (edits <= 1 ||
         (edits == 2 && std::ranges::is_permutation(name, variable))))
      return variable.data();
  }
  return nullptr;
}

Expected<Settings> Settings::fromEnvironment() {
  return parse([](const char *name) { return std::getenv(name); });
}

} // namespace wafer
