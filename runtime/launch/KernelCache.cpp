#include "runtime/launch/KernelCache.h"

#include "runtime/backends/ArtifactCache.h"
#include "runtime/image/Archive.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include <dlfcn.h>

using namespace llvm;

namespace wafer {
namespace {

struct Registry {
  std::mutex mutex;
  StringMap<CachedKernel> kernels;
};

/// Never destroyed, since other threads may still launch while one exits.
Registry &registry() {
  static Registry &shared = *new Registry;
  return shared;
}

/// The compiler's library lies beside this one.
std::string compilerPath() {
  Dl_info self;
  std::string path = dladdr(reinterpret_cast<void *>(&compilerPath), &self)
                         ? self.dli_fname
                         : "";
  return path.substr(0, path.rfind('/') + 1) + "libwafer_lowering.so";
}

/// Tells one build of the compiler from another, without loading it. It is
/// read once, as a process keeps the library that it has loaded.
StringRef compilerIdentity() {
  static const std::string &identity = *new std::string([] {
    sys::fs::file_status status;
    if (sys::fs::status(compilerPath(), status))
      return std::string();
    return formatv("{0} {1} {2} {3} ", SpecialisationRequest::version,
                   compilerPath(), status.getSize(),
                   status.getLastModificationTime().time_since_epoch().count())
        .str();
  }());
  return identity;
}

Expected<decltype(&wafer_specialise)> loadCompiler() {
  void *library = dlopen(compilerPath().c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (void *entry = library ? dlsym(library, "wafer_specialise") : nullptr)
    return reinterpret_cast<decltype(&wafer_specialise)>(entry);
  return createStringError(Twine("cannot load the kernel compiler: ") +
                           dlerror());
}

Expected<Specialisation> specialise(SpecialisationRequest request) {
  auto entry = loadCompiler();
  if (!entry)
    return entry.takeError();
  std::string question = ArchiveWriter::write(std::move(request));
  Specialisation answer;
  auto receive = [](void *context, const char *bytes, size_t size) {
    *static_cast<Specialisation *>(context) =
        ArchiveReader::read<Specialisation>({bytes, size});
  };
  if (!(*entry)(SpecialisationRequest::version, question.data(),
                question.size(), receive, &answer))
    return createStringError(
        "libwafer_rt.so and libwafer_lowering.so are of different releases");
  return answer;
}

/// Many shapes may have one kernel's files, so those are an entry apart. They
/// name the source's lines, which their digest leaves out.
Expected<Specialisation> specialiseOnce(SpecialisationRequest request,
                                        const std::string &cacheDirectory) {
  ArtifactCache cache(compilerIdentity().empty() ? "" : cacheDirectory,
                      "kernels-1");
  auto keyOf = [](StringRef text) {
    return digestOf((compilerIdentity() + text).str());
  };
  std::vector<std::string> known = std::exchange(request.knownDigests, {});
  std::string shapeKey = keyOf(ArchiveWriter::write(request));
  auto filesKey = [&](const Specialisation &answer) {
    return keyOf(answer.digest + request.bytecode);
  };

  if (std::optional<std::string> shape = cache.fetch(shapeKey)) {
    auto answer = ArchiveReader::read<Specialisation>(*shape);
    if (!answer.refusal.empty() || answer.digest.empty() ||
        is_contained(known, answer.digest))
      return answer;
    if (std::optional<std::string> files = cache.fetch(filesKey(answer))) {
      answer.files = ArchiveReader::read<decltype(answer.files)>(*files);
      return answer;
    }
  }

  request.knownDigests = std::move(known);
  Expected<Specialisation> answer = specialise(request);
  if (!answer)
    return answer;
  auto files = std::exchange(answer->files, {});
  if (!files.empty())
    cache.store(filesKey(*answer), ArchiveWriter::write(files));
  cache.store(shapeKey, ArchiveWriter::write(*answer));
  answer->files = std::move(files);
  return answer;
}

} // namespace

void CachedKernel::closeAll() {
  std::scoped_lock lock(registry().mutex);
  for (auto &entry : registry().kernels)
    if (std::unique_lock idle(entry.second.mutex, std::try_to_lock); idle)
      entry.second.instances.clear();
}

Expected<CachedKernel &> CachedKernel::find(StringRef image) {
  std::scoped_lock lock(registry().mutex);
  StringMap<CachedKernel> &kernels = registry().kernels;
  if (auto found = kernels.find(image); found != kernels.end())
    return found->second;
  Expected<KernelImage> parsed = KernelImage::parse(image);
  if (!parsed)
    return parsed.takeError();
  if (kernels.empty())
    std::atexit(closeAll);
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
  std::string key = ArchiveWriter::write(request);

  std::scoped_lock lock(mutex);
  // A program may change the variables between launches.
  std::string current = ArchiveWriter::write(std::vector<std::string>{
      nameOf(settings.backend), settings.systemAddress, settings.emitDirectory,
      settings.kernelDirectory, settings.statsFile,
      settings.simulation.traceFile,
      formatv("{0} {1} {2}", settings.simulation.shuffleSeed.has_value(),
              settings.simulation.shuffleSeed.value_or(0),
              settings.simulation.maxCycles)});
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
      specialiseOnce(std::move(request), settings.cacheDirectory);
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
