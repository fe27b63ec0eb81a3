// The host's calls to a wafer, in terms of PEs and words.

#ifndef WAFER_RUNTIME_BACKENDS_BACKEND_H
#define WAFER_RUNTIME_BACKENDS_BACKEND_H

#include "runtime/Placement.h"
#include "runtime/Settings.h"
#include "runtime/Stats.h"
#include <memory>

namespace wafer {

class Backend {
public:
  virtual ~Backend() = default;

  virtual llvm::Error write(llvm::StringRef symbol, Region region,
                            llvm::ArrayRef<uint32_t> words) = 0;
  virtual llvm::Error read(llvm::StringRef symbol, Region region,
                           llvm::MutableArrayRef<uint32_t> words) = 0;
  /// Calls the manifest's entry and waits for its end.
  virtual llvm::Expected<RunCost> run(llvm::ArrayRef<uint32_t> scalars) = 0;
  /// The same for another exported function, whose cost counts as a transfer's.
  virtual llvm::Error call(llvm::StringRef function,
                           llvm::ArrayRef<int16_t> arguments) = 0;
  /// On the fullest PE.
  virtual uint64_t bytesPerPe() const = 0;
};

/// A kernel that is about to be loaded.
struct KernelSource {
  KernelFolder folder;
  Manifest manifest;
  /// Where the user can find the files; empty if they are only in memory.
  std::string directory;
};

llvm::Expected<std::unique_ptr<Backend>>
openSimBackend(const KernelSource &source, const Settings &settings);
llvm::Expected<std::unique_ptr<Backend>>
openSdkBackend(const KernelSource &source, const Settings &settings);

} // namespace wafer

#endif
