// The process's kernels, and each one's CSL for the shapes that it has met.

#ifndef WAFER_RUNTIME_LAUNCH_KERNELCACHE_H
#define WAFER_RUNTIME_LAUNCH_KERNELCACHE_H

#include "runtime/Connection.h"
#include "runtime/image/Binding.h"
#include "runtime/image/KernelImage.h"
#include <atomic>
#include <mutex>

namespace wafer {

/// A kernel's CSL, and the wafer that it is loaded on.
struct LoadedKernel {
  std::string digest;
  KernelFolder folder;
  /// Held for a whole launch.
  std::mutex mutex;
  std::unique_ptr<Connection> connection;
  /// What the last launch left in each field, which need not be sent again.
  std::vector<std::vector<uint32_t>> resident;
};

/// A kernel at one shape.
struct Instance {
  /// Why it cannot run on the wafer; empty if it can.
  std::string refusal;
  Binding binding;
  std::shared_ptr<LoadedKernel> loaded;
};

class CachedKernel {
public:
  /// Kernels are found by content, and stay until the program ends.
  static llvm::Expected<CachedKernel &> find(llvm::StringRef image);

  explicit CachedKernel(KernelImage image) : image(std::move(image)) {}

  /// Compiles the kernel unless it has met these arguments and settings before.
  llvm::Expected<std::shared_ptr<Instance>>
  instanceFor(const std::vector<Word> &arguments, const Settings &settings);

  const KernelImage image;
  std::atomic<bool> hasWarned = false;

private:
  /// An instance holds a simulated wafer or a child process.
  static constexpr size_t mostInstances = 16;

  static void closeAll();

  std::mutex mutex;
  /// The settings that the instances were made under.
  std::string environment;
  /// The most recently used last.
  std::vector<std::pair<std::string, std::shared_ptr<Instance>>> instances;
};

} // namespace wafer

#endif
