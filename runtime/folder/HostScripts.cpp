#include "runtime/folder/HostScripts.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace wafer {

static constexpr std::pair<const char *, const char *> scripts[] = {
    {
        "cluster.py",
#include "runtime/host/cluster.py.inc"
    },
    {
        "commands.sh",
#include "runtime/host/commands.sh.inc"
    },
    {
        "kernel.py",
#include "runtime/host/kernel.py.inc"
    },
    {
        "run.py",
#include "runtime/host/run.py.inc"
    },
};

FabricFrame fabricFrame(const Manifest &manifest, FabricSize size) {
  // memcpy takes four columns to the west, three to the east and a row above
  // and below.
  FabricFrame frame{static_cast<unsigned>(manifest.width + 7),
                    static_cast<unsigned>(manifest.height + 2), 4, 1};
  if (size == FabricSize::WholeWafer) {
    bool wse3 = manifest.arch == "wse3";
    frame.width = wse3 ? 762 : 757;
    frame.height = wse3 ? 1172 : 996;
  }
  return frame;
}

std::vector<std::string> cslcFlags(const Manifest &manifest, FabricSize size) {
  FabricFrame frame = fabricFrame(manifest, size);
  return {"--arch=" + manifest.arch,
          formatv("--fabric-dims={0},{1}", frame.width, frame.height),
          formatv("--fabric-offsets={0},{1}", frame.offsetX, frame.offsetY),
          "--memcpy", formatv("--channels={0}", hostChannels(manifest.height))};
}

static void substitute(std::string &text, StringRef key, StringRef value) {
  if (size_t at = text.find(key); at != std::string::npos)
    text.replace(at, key.size(), value);
}

void addHostScripts(KernelFolder &folder, const Manifest &manifest) {
  folder.files[Manifest::fileName] = manifest.toJson();
  if (manifest.tiling)
    folder.files["tiles.py"] =
#include "runtime/host/tiles.py.inc"
        ;
  for (auto [name, source] : scripts) {
    std::string &text = folder.files[name] = source;
    substitute(text, "@SIMULATOR_FLAGS@",
               join(cslcFlags(manifest, FabricSize::Smallest), " "));
    substitute(text, "@SYSTEM_FLAGS@",
               join(cslcFlags(manifest, FabricSize::WholeWafer), " "));
  }
}

} // namespace wafer
