// libwafer.so. It links to nothing of LLVM, because a second LLVM in a Clang of
// another version would crash before any check of ours could run.

#include "llvm/Config/llvm-config.h"
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <string>

/// Such as "22.1"; empty for a Clang too old to say.
static std::string hostVersion() {
  using GetVersion = void (*)(unsigned *, unsigned *, unsigned *);
  auto getVersion =
      reinterpret_cast<GetVersion>(dlsym(RTLD_DEFAULT, "LLVMGetVersion"));
  if (!getVersion)
    return "";
  unsigned major = 0, minor = 0, patch = 0;
  getVersion(&major, &minor, &patch);
  return std::to_string(major) + "." + std::to_string(minor);
}

[[noreturn]] static void stop(const std::string &message) {
  std::fprintf(stderr, "error: %s\n", message.c_str());
  std::_Exit(1);
}

[[gnu::constructor]] static void loadPlugin() {
  std::string wanted = std::to_string(LLVM_VERSION_MAJOR) + "." +
                       std::to_string(LLVM_VERSION_MINOR);
  if (std::string found = hostVersion(); found != wanted)
    stop("the wafer plugin was built for Clang " + wanted + ", but this is " +
         (found.empty() ? "an older or statically linked Clang"
                        : "Clang " + found) +
         "; compile with wafercc, wafercc++ or clang-" +
         std::to_string(LLVM_VERSION_MAJOR));

  Dl_info self;
  std::string path = dladdr(reinterpret_cast<void *>(&loadPlugin), &self)
                         ? self.dli_fname
                         : "";
  path = path.substr(0, path.rfind('/') + 1) + "libwafer_frontend.so";
  if (!dlopen(path.c_str(), RTLD_LAZY))
    stop(std::string("cannot load the wafer plugin: ") + dlerror());
}
