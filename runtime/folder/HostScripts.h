// What a kernel's folder needs beside its CSL to run through the Cerebras SDK.

#ifndef WAFER_RUNTIME_FOLDER_HOSTSCRIPTS_H
#define WAFER_RUNTIME_FOLDER_HOSTSCRIPTS_H

#include "runtime/folder/Manifest.h"

namespace wafer {

/// The SDK's bandwidth test has about 7 Gb/s on a channel, and 200 us a
/// command.
inline constexpr double cyclesPerHostWord = 4, cyclesPerHostCommand = 170e3;

/// The host links that a rectangle uses: one for each row, up to where the
/// SDK's documentation says that the gains stop.
inline int64_t hostChannels(int64_t rows) { return std::min<int64_t>(rows, 8); }

/// Adds manifest.json, commands.sh, run.py and the scripts that go with them.
void addHostScripts(KernelFolder &folder, const Manifest &manifest);

/// A simulator is quickest on the smallest fabric that holds the kernel; a real
/// system needs its own size.
enum class FabricSize { Smallest, WholeWafer };

/// The fabric, and where the kernel's rectangle starts in it.
struct FabricFrame {
  unsigned width, height, offsetX, offsetY;
};

FabricFrame fabricFrame(const Manifest &manifest, FabricSize size);

/// cslc's arguments for the kernel, apart from the file and `-o`.
std::vector<std::string> cslcFlags(const Manifest &manifest, FabricSize size);

} // namespace wafer

#endif
