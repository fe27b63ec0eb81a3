#include "runtime/KernelLookup.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <mutex>

using namespace llvm;

namespace wafer {

static std::string plainPath(StringRef directory, const Manifest &manifest) {
  SmallString<128> path(directory);
  sys::path::append(path, manifest.kernel);
  return std::string(path);
}

static std::string suffixedPath(StringRef directory, const Manifest &manifest) {
  return plainPath(directory, manifest) + "." + manifest.signature;
}

static Expected<KernelSource> findKernel(StringRef directory,
                                         const Manifest &wanted) {
  std::string mismatched;
  for (const std::string &path :
       {plainPath(directory, wanted), suffixedPath(directory, wanted)}) {
    if (!sys::fs::exists(path))
      continue;
    Expected<KernelFolder> folder = KernelFolder::read(path);
    if (!folder)
      return folder.takeError();
    Expected<Manifest> manifest = Manifest::fromFolder(*folder);
    if (!manifest)
      return createFileError(path, manifest.takeError());
    if (manifest->hasInterfaceOf(wanted))
      return KernelSource{std::move(*folder), std::move(*manifest), path};
    mismatched = path;
  }
  StringRef advice = "; a run with WAFER_EMIT writes the folder that it needs";
  if (mismatched.empty())
    return createStringError("the folder '" + plainPath(directory, wanted) +
                             "' is missing" + advice);
  return createStringError("the folder '" + mismatched +
                           "' was made for another shape or version of the "
                           "kernel than this launch's, whose signature is " +
                           wanted.signature + advice);
}

static std::string emitPath(StringRef directory, const Manifest &manifest) {
  static std::mutex mutex;
  // Never destroyed, since a user's destructor may still launch.
  static auto &firstSignatures = *new std::map<std::string, std::string>;
  std::string path = plainPath(directory, manifest);
  std::lock_guard lock(mutex);
  auto first = firstSignatures.try_emplace(path, manifest.signature).first;
  return first->second == manifest.signature
             ? path
             : suffixedPath(directory, manifest);
}

static Error blame(StringRef variable, Error error) {
  return createStringError(variable + ": " + toString(std::move(error)));
}

Expected<KernelSource> chooseKernel(const KernelFolder &builtIn,
                                    const Settings &settings) {
  Expected<Manifest> manifest = Manifest::fromFolder(builtIn);
  if (!manifest)
    return manifest.takeError();
  KernelSource source{builtIn, *manifest, ""};
  if (!settings.kernelDirectory.empty())
    if (Error error =
            findKernel(settings.kernelDirectory, *manifest).moveInto(source))
      return blame("WAFER_KERNEL_DIR", std::move(error));
  if (!settings.emitDirectory.empty()) {
    std::string path = emitPath(settings.emitDirectory, *manifest);
    if (Error error = source.folder.write(path))
      return blame("WAFER_EMIT", std::move(error));
    if (source.directory.empty())
      source.directory = path;
  }
  return source;
}

} // namespace wafer
