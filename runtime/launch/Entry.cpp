// The C interface, and what the user is told.

#include "runtime/include/wafer/launch.h"
#include "runtime/launch/Launch.h"
#include <cerrno>
#include <cfenv>
#include <cstdarg>
#include <cstdio>

using namespace wafer;

namespace {

/// Under WAFER_VERIFY: launches whose statements are now running on the host.
thread_local std::vector<
    std::pair<const CachedKernel *, std::unique_ptr<Launch>>>
    unverified;

[[noreturn]] void stop(const llvm::Twine &message) {
  std::fprintf(stderr, "wafer: error: %s\n", message.str().c_str());
  std::exit(1);
}

std::string describe(const KernelImage &image) {
  return "kernel '" + image.name + "' (" + image.location + ")";
}

template <typename T>
T orStop(llvm::Expected<T> result) {
  if (!result)
    stop(toString(result.takeError()));
  return std::forward<T>(*result);
}

void check(llvm::Error error, const KernelImage &image) {
  if (error)
    stop(describe(image) + ": " + toString(std::move(error)));
}

/// Hides from the program what compiling and simulating do to errno and to the
/// floating-point flags, and keeps its traps from firing in them.
class Bystander {
public:
  Bystander() { std::feholdexcept(&environment); }
  ~Bystander() {
    std::fesetenv(&environment);
    errno = savedErrno;
  }

private:
  std::fenv_t environment;
  int savedErrno = errno;
};

} // namespace

int wafer_launch(int abiVersion, const char *image, ...) {
  Bystander bystander;
  if (abiVersion != WAFER_ABI_VERSION)
    stop("this program needs version " + llvm::Twine(abiVersion) +
         " of the launch interface, and libwafer_rt.so has version " +
         llvm::Twine(WAFER_ABI_VERSION) +
         "; compile and run with the same release");
  Settings settings = orStop(Settings::fromEnvironment());
  if (settings.backend == Settings::Backend::Host)
    return 0;
  CachedKernel &kernel = orStop(CachedKernel::find(image));

  std::vector<Word> roots;
  va_list list;
  va_start(list, image);
  for (unsigned i = 0; i < kernel.image.roots; ++i)
    roots.push_back(reinterpret_cast<Word>(va_arg(list, void *)));
  va_end(list);

  auto launch = std::make_unique<Launch>(kernel, std::move(roots), settings);
  std::string refusal;
  check(launch->prepare().moveInto(refusal), kernel.image);
  if (!refusal.empty()) {
    if (settings.strict)
      stop(describe(kernel.image) + " cannot run on the wafer: " + refusal);
    if (!kernel.hasWarned.exchange(true))
      std::fprintf(stderr, "wafer: warning: %s runs on the host: %s\n",
                   describe(kernel.image).c_str(), refusal.c_str());
    return 0;
  }
  if (!launch->hasWork())
    return 0;
  check(launch->run(), kernel.image);
  if (settings.verify) {
    unverified.emplace_back(&kernel, std::move(launch));
    return 0;
  }
  launch->commit();
  return 1;
}

void wafer_ran_on_host(const char *image) {
  if (unverified.empty() ||
      unverified.back().first != &orStop(CachedKernel::find(image)))
    return;
  Bystander bystander;
  auto [kernel, launch] = std::move(unverified.back());
  unverified.pop_back();
  check(launch->compareWithHost(), kernel->image);
}
