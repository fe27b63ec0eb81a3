// The C interface, and what the user is told.

#include "runtime/include/wafer/launch.h"
#include "runtime/launch/Launch.h"
#include <cerrno>
#include <cfenv>
#include <cstdarg>
#include <cstdio>

using namespace wafer;

namespace {

using Launches = std::vector<std::unique_ptr<Launch>>;

/// Under WAFER_VERIFY: launches whose statements are now running on the host.
thread_local std::vector<std::pair<const CachedKernel *, Launches>> unverified;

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

/// False if the statement must run on the host. It takes several launches if
/// its tables are too long for one; `launches` keeps them, under WAFER_VERIFY.
bool runOnWafer(CachedKernel &kernel, const std::vector<Word> &roots,
                const Settings &settings, Launches &launches) {
  llvm::ArrayRef<Word> windows = KernelImage::windows;
  if (kernel.image.stepsRemain < 0)
    windows = windows.take_front();
  for (Word taken = 0;; taken += windows.front()) {
    std::unique_ptr<Launch> launch;
    std::string refusal;
    for (; !windows.empty(); windows.consume_front()) {
      launch = std::make_unique<Launch>(kernel, roots, settings,
                                        Launch::Window{taken, windows.front()});
      check(launch->prepare().moveInto(refusal), kernel.image);
      if (refusal.empty())
        break;
    }
    if (!launch->hasWork() && refusal.empty() &&
        (taken > 0 || launch->stepsRemain()))
      refusal = "some of its steps touch no array";
    // The host cannot take over in the middle of the loop.
    if (!refusal.empty() && (settings.strict || taken > 0))
      stop(describe(kernel.image) + " cannot run on the wafer: " + refusal);
    if (!refusal.empty() && !kernel.hasWarned.exchange(true))
      std::fprintf(stderr, "wafer: warning: %s runs on the host: %s\n",
                   describe(kernel.image).c_str(), refusal.c_str());
    if (!refusal.empty() || !launch->hasWork())
      return false;

    check(launch->run(), kernel.image);
    launch->commit();
    bool isDone = !launch->stepsRemain();
    if (settings.verify)
      launches.push_back(std::move(launch));
    if (isDone)
      return true;
  }
}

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

  Launches launches;
  if (!runOnWafer(kernel, roots, settings, launches))
    return 0;
  if (!settings.verify)
    return 1;
  for (const std::unique_ptr<Launch> &launch : launches)
    launch->adoptMemory();
  for (const std::unique_ptr<Launch> &launch : llvm::reverse(launches))
    launch->rollBack();
  unverified.emplace_back(&kernel, std::move(launches));
  return 0;
}

void wafer_ran_on_host(const char *image) {
  if (unverified.empty() ||
      unverified.back().first != &orStop(CachedKernel::find(image)))
    return;
  Bystander bystander;
  auto [kernel, launches] = std::move(unverified.back());
  unverified.pop_back();
  for (const std::unique_ptr<Launch> &launch : launches)
    check(launch->compareWithHost(), kernel->image);
}
