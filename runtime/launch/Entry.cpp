// The C interface, and what the user is told.

#include "runtime/include/wafer/instances.h"
#include "runtime/include/wafer/launch.h"
#include "runtime/launch/Launch.h"
#include "runtime/launch/Touches.h"
#include <cerrno>
#include <cfenv>
#include <clocale>
#include <cstdarg>
#include <cstdio>
#include <unistd.h>

using namespace wafer;

namespace {

using Launches = std::vector<std::unique_ptr<Launch>>;

/// Under WAFER_VERIFY: launches whose statement is now running on the host.
struct Unverified {
  const CachedKernel *kernel;
  Launches launches;
  Unverified *outer;
};

/// A plain pointer, since `exit` destroys a thread's objects before the
/// program's handlers run, which may launch.
thread_local Unverified *unverified = nullptr;

[[noreturn]] void stop(const llvm::Twine &message) {
  std::fprintf(stderr, "wafer: error: %s\n", message.str().c_str());
  KeptFields::abandonAll();
  std::exit(1);
}

/// `exit` destroys this before it runs the program's handlers and destructors,
/// which may look at the arrays.
struct FetchAtExit {
  ~FetchAtExit() {
    if (llvm::Error error = KeptFields::fetchAll()) {
      std::fprintf(stderr, "wafer: error: %s\n",
                   toString(std::move(error)).c_str());
      std::fflush(nullptr);
      std::_Exit(1);
    }
  }
};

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

void fetchAll() {
  if (llvm::Error error = KeptFields::fetchAll())
    stop(toString(std::move(error)));
}

void checkInterface(int abiVersion) {
  if (abiVersion < 1 || abiVersion > WAFER_ABI_VERSION)
    stop("this program needs version " + llvm::Twine(abiVersion) +
         " of the launch interface, and libwafer_rt.so has version " +
         llvm::Twine(WAFER_ABI_VERSION) + "; use a newer wafercc's runtime");
}

std::vector<Word> rootsOf(const KernelImage &image, va_list list) {
  std::vector<Word> roots;
  for (unsigned i = 0; i < image.roots; ++i)
    roots.push_back(reinterpret_cast<Word>(va_arg(list, void *)));
  return roots;
}

/// Hides from the program what compiling and simulating do to errno and to the
/// floating-point flags. Keeps its traps from firing in them, and its locale's
/// decimal comma out of what they write.
class Bystander {
public:
  Bystander() { std::feholdexcept(&environment); }
  ~Bystander() {
    ::uselocale(savedLocale);
    std::fesetenv(&environment);
    errno = savedErrno;
  }

private:
  static locale_t plainLocale() {
    static const locale_t plain = ::newlocale(LC_ALL_MASK, "C", nullptr);
    return plain;
  }

  std::fenv_t environment;
  int savedErrno = errno;
  locale_t savedLocale = ::uselocale(plainLocale());
};

/// Does the work of a call from the program.
void serve(llvm::function_ref<void()> work) {
  Bystander bystander;
  try {
    work();
  } catch (const std::bad_alloc &) {
    stop("a launch ran out of memory for its copies of the arrays; use a "
         "smaller grid, or WAFER_BACKEND=host");
  }
}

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
    if (refusal.empty() && launch->hasWork())
      check(launch->run().moveInto(refusal), kernel.image);
    // The host cannot take over in the middle of the loop.
    if (!refusal.empty() && (settings.strict || taken > 0))
      stop(describe(kernel.image) + " cannot run on the wafer: " + refusal);
    if (!refusal.empty() && !kernel.hasWarned.exchange(true))
      std::fprintf(stderr, "wafer: warning: %s runs on the host: %s\n",
                   describe(kernel.image).c_str(), refusal.c_str());
    if (!refusal.empty() || !launch->hasWork())
      return false;

    launch->commit();
    bool isDone = !launch->stepsRemain();
    if (settings.verify)
      launches.push_back(std::move(launch));
    if (isDone)
      return true;
  }
}

void warnOfMisspelling() {
  for (char **entry = environ; entry && *entry; ++entry) {
    std::string name = llvm::StringRef(*entry).split('=').first.str();
    if (const char *meant = Settings::findMisspelt(name))
      std::fprintf(stderr,
                   "wafer: warning: %s has no effect; did you mean %s?\n",
                   name.c_str(), meant);
  }
}

bool launch(const char *image, va_list list) {
  static std::once_flag isSpellingChecked;
  std::call_once(isSpellingChecked, warnOfMisspelling);
  Settings settings = orStop(Settings::fromEnvironment());
  if (settings.backend == Settings::Backend::Host)
    return false;
  CachedKernel &kernel = orStop(CachedKernel::find(image));
  std::vector<Word> roots = rootsOf(kernel.image, list);
  Launches launches;
  if (!runOnWafer(kernel, roots, settings, launches))
    return false;
  if (kernel.image.keepsFields) {
    [[maybe_unused]] thread_local FetchAtExit atExit;
    check(fetchTouched(kernel.image, roots), kernel.image);
  }
  if (!settings.verify)
    return true;
  for (const std::unique_ptr<Launch> &launch : launches)
    launch->adoptMemory();
  for (const std::unique_ptr<Launch> &launch : llvm::reverse(launches))
    launch->rollBack();
  unverified = new Unverified{&kernel, std::move(launches), unverified};
  return false;
}

} // namespace

int wafer_launch(int abiVersion, const char *image, ...) {
  va_list list;
  va_start(list, image);
  bool isDone = false;
  serve([&] {
    checkInterface(abiVersion);
    isDone = launch(image, list);
    if (!isDone)
      fetchAll();
  });
  va_end(list);
  return isDone;
}

void wafer_touch(int abiVersion, const char *image, ...) {
  if (!KeptFields::any())
    return;
  va_list list;
  va_start(list, image);
  serve([&] {
    checkInterface(abiVersion);
    const KernelImage &statement = orStop(CachedKernel::find(image)).image;
    check(fetchTouched(statement, rootsOf(statement, list)), statement);
  });
  va_end(list);
}

void wafer_fetch_fields(void *) { serve(fetchAll); }

void wafer_unknown_instance() {
  stop("this program instantiates a template in a way that --wafer-emit did "
       "not see; emit it again, with the flags that it is built with");
}

void wafer_ran_on_host(const char *image) {
  if (!unverified || unverified->kernel != &orStop(CachedKernel::find(image)))
    return;
  std::unique_ptr<Unverified> done(
      std::exchange(unverified, unverified->outer));
  serve([&] {
    for (const std::unique_ptr<Launch> &launch : done->launches)
      check(launch->compareWithHost(), done->kernel->image);
  });
}
