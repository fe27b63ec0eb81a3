#include "runtime/launch/KernelCache.h"

#include "runtime/image/Archive.h"
#include "runtime/launch/Compiler.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"
#include <unistd.h>

using namespace llvm;

namespace wafer {
namespace {

struct Registry {
  std::mutex mutex;
  StringMap<CachedKernel> kernels;
  bool closesAtExit = false;
};

/// Never destroyed, since other threads may still launch while one exits.
Registry &registry() {
  static Registry &shared = *new Registry;
  return shared;
}

/// What a loaded kernel depends on, since a program may change the variables
/// between launches. A forked process cannot share its parent's cs_python.
std::string environmentOf(const Settings &settings) {
  const sim::LoadOptions &simulation = settings.simulation;
  return ArchiveWriter::write(std::vector<std::string>{
      nameOf(settings.backend), settings.systemAddress, settings.emitDirectory,
      settings.kernelDirectory, settings.statsFile, simulation.traceFile,
      formatv("{0} {1} {2} {3}", simulation.shuffleSeed.has_value(),
              simulation.shuffleSeed.value_or(0), simulation.maxCycles,
              settings.backend == Settings::Backend::Sdk ? ::getpid() : 0)});
}

} // namespace

void CachedKernel::closeAll() {
  std::scoped_lock lock(registry().mutex);
  // A later destructor may launch again.
  registry().closesAtExit = false;
  for (auto &entry : registry().kernels)
    if (std::unique_lock idle(entry.second.mutex, std::try_to_lock); idle)
      entry.second.instances.clear();
}

Expected<CachedKernel &> CachedKernel::find(StringRef image) {
  std::scoped_lock lock(registry().mutex);
  if (!std::exchange(registry().closesAtExit, true))
    std::atexit(closeAll);
  StringMap<CachedKernel> &kernels = registry().kernels;
  if (auto found = kernels.find(image); found != kernels.end())
    return found->second;
  Expected<KernelImage> parsed = KernelImage::parse(image);
  if (!parsed)
    return parsed.takeError();
  return kernels.try_emplace(image, std::move(*parsed)).first->second;
}

Expected<std::shared_ptr<Instance>>
CachedKernel::instanceFor(const std::vector<Word> &arguments,
                          const Settings &settings) {
  SpecialisationRequest request{"", image.options, arguments};
  for (auto [name, pair] : {std::pair("fabric", settings.fabric),
                            std::pair("block", settings.block)})
    if (pair)
      request.options[name] = formatv("{0}x{1}", pair->x, pair->y);
  if (!settings.systemAddress.empty())
    request.options["whole-wafer"];
  if (image.keepsFields)
    request.options["shuttle"];
  std::string key = ArchiveWriter::write(request);

  std::scoped_lock lock(mutex);
  std::string current = environmentOf(settings);
  if (std::exchange(environment, current) != current)
    instances.clear();
  auto found =
      find_if(instances, [&](const auto &entry) { return entry.first == key; });
  if (found != instances.end()) {
    std::rotate(found, found + 1, instances.end());
    return instances.back().second;
  }
  request.bytecode = image.bytecode;
  std::map<std::string, std::shared_ptr<LoadedKernel>> known;
  for (const auto &entry : instances)
    if (auto loaded = entry.second->loaded;
        loaded && known.emplace(loaded->digest, loaded).second)
      request.knownDigests.push_back(loaded->digest);
  Expected<Specialisation> answer =
      specialise(std::move(request), settings.cacheDirectory);
  if (!answer)
    return answer.takeError();
  if (instances.size() == mostInstances)
    instances.erase(instances.begin());
  auto instance = std::make_shared<Instance>(
      Instance{std::move(answer->refusal), std::move(answer->binding),
               known[answer->digest]});
  if (!instance->loaded && !answer->files.empty()) {
    instance->loaded = std::make_shared<LoadedKernel>();
    instance->loaded->digest = answer->digest;
    instance->loaded->folder.files = std::move(answer->files);
  }
  instances.emplace_back(std::move(key), instance);
  return instance;
}

} // namespace wafer
