#include "runtime/launch/Compiler.h"

#include "runtime/ArtifactCache.h"
#include "runtime/folder/KernelFolder.h"
#include "runtime/image/Archive.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <atomic>
#include <dlfcn.h>
#include <elf.h>
#include <fstream>

using namespace llvm;

namespace wafer {
namespace {

/// It lies beside this library.
std::string findCompiler() {
  Dl_info self;
  std::error_code ignored;
  return std::filesystem::absolute(
             dladdr(reinterpret_cast<void *>(&findCompiler), &self)
                 ? self.dli_fname
                 : "",
             ignored)
      .replace_filename("libwafer_lowering.so");
}

/// Found before the program can change its directory, and never destroyed.
const std::string &compilerPath() {
  static const std::string &path = *new std::string(findCompiler());
  return path;
}
[[gnu::constructor]] void findCompilerEarly() { compilerPath(); }

/// Empty if the file has none. Linkers put the note in the first page.
std::string readBuildId(const std::string &path) {
  constexpr Elf64_Word sha1Bytes = 20;
  constexpr struct {
    Elf64_Nhdr header = {sizeof ELF_NOTE_GNU, sha1Bytes, NT_GNU_BUILD_ID};
    char name[sizeof ELF_NOTE_GNU] = ELF_NOTE_GNU;
  } note;
  std::string page(4096, 0);
  std::ifstream(path, std::ios::binary).read(page.data(), page.size());
  StringRef start(reinterpret_cast<const char *>(&note), sizeof note);
  return toHex(StringRef(page).split(start).second.take_front(sha1Bytes));
}

/// Tells one build of the compiler from another, without loading it. It is
/// read once, as a process keeps the library that it has loaded.
StringRef compilerIdentity() {
  static const std::string &identity =
      *new std::string(readBuildId(compilerPath()));
  return identity;
}

/// Set once `exit` has begun to destroy MLIR's statics.
std::atomic<bool> isExiting = false;

Expected<decltype(&wafer_specialise)> loadCompiler() {
  void *library = nullptr;
  if (!isExiting) {
    library = dlopen(compilerPath().c_str(), RTLD_LAZY | RTLD_LOCAL);
  } else {
    // A destructor or an exit handler launches, and needs a fresh copy.
    thread_local void *fresh =
        dlmopen(LM_ID_NEWLM, compilerPath().c_str(), RTLD_LAZY | RTLD_LOCAL);
    library = fresh;
  }
  if (void *entry = library ? dlsym(library, "wafer_specialise") : nullptr)
    return reinterpret_cast<decltype(&wafer_specialise)>(entry);
  return createStringError(Twine("cannot load the kernel compiler: ") +
                           dlerror());
}

Expected<Specialisation> askCompiler(const SpecialisationRequest &request) {
  auto entry = loadCompiler();
  if (!entry)
    return entry.takeError();
  std::string question = ArchiveWriter::write(request);
  Specialisation answer;
  auto receive = [](void *context, const char *bytes, size_t size) {
    *static_cast<Specialisation *>(context) =
        ArchiveReader::read<Specialisation>({bytes, size});
  };
  if (!(*entry)(SpecialisationRequest::version, question.data(),
                question.size(), receive, &answer))
    return createStringError(
        "libwafer_rt.so and libwafer_lowering.so are of different releases");
  // Each time, so that it runs before the destructors that this call added.
  std::atexit([] { isExiting = true; });
  return answer;
}

} // namespace

/// Many shapes may have one kernel's files, so those are an entry apart. They
/// name the source's lines, which their digest leaves out.
Expected<Specialisation> specialise(SpecialisationRequest request,
                                    const std::string &cacheDirectory) {
  ArtifactCache cache(compilerIdentity().empty() ? "" : cacheDirectory,
                      "kernels-1");
  auto keyOf = [](StringRef text) {
    return digestOf(formatv("{0} {1} {2}", SpecialisationRequest::version,
                            compilerIdentity(), text)
                        .str());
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
  Expected<Specialisation> answer = askCompiler(request);
  if (!answer)
    return answer;
  auto files = std::exchange(answer->files, {});
  if (!files.empty())
    cache.store(filesKey(*answer), ArchiveWriter::write(files));
  cache.store(shapeKey, ArchiveWriter::write(*answer));
  answer->files = std::move(files);
  return answer;
}

} // namespace wafer
