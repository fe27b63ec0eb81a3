// The `sdk` back end. The SDK can simulate any number of kernels at once, but a
// real system holds one, so there kernels take turns.

#include "runtime/backends/SdkSession.h"
#include <mutex>

using namespace llvm;

namespace wafer {
namespace {

/// A kernel on this process's system. When another needs the wafer, its fields
/// wait on the host.
class SystemTenant final : public Backend {
public:
  SystemTenant(std::unique_ptr<SdkSession> session, Manifest manifest)
      : session(std::move(session)), manifest(std::move(manifest)) {}

  ~SystemTenant() override {
    std::lock_guard lock(mutex);
    session.reset();
    if (occupant == this)
      occupant = nullptr;
  }

  Error write(StringRef symbol, Region region,
              ArrayRef<uint32_t> words) override {
    std::lock_guard lock(mutex);
    if (Error error = occupy())
      return error;
    return session->write(symbol, region, words);
  }

  Error read(StringRef symbol, Region region,
             MutableArrayRef<uint32_t> words) override {
    std::lock_guard lock(mutex);
    if (Error error = occupy())
      return error;
    return session->read(symbol, region, words);
  }

  Expected<RunCost> run(ArrayRef<uint32_t> scalars) override {
    std::lock_guard lock(mutex);
    if (Error error = occupy())
      return error;
    return session->run(scalars);
  }

  Error call(StringRef function, ArrayRef<int16_t> arguments) override {
    std::lock_guard lock(mutex);
    if (Error error = occupy())
      return error;
    return session->call(function, arguments);
  }

  uint64_t bytesPerPe() const override { return session->bytesPerPe(); }

private:
  struct SavedArray {
    std::string symbol;
    Region region;
    std::vector<uint32_t> words;
  };

  Error occupy() {
    if (occupant == this)
      return Error::success();
    if (occupant)
      if (Error error = occupant->vacate())
        return error;
    occupant = this;
    if (Error error = session->load())
      return error;
    for (const SavedArray &array : std::exchange(saved, {}))
      if (Error error = session->write(array.symbol, array.region, array.words))
        return error;
    return Error::success();
  }

  Error vacate() {
    auto regionOf = [](int64_t width, int64_t height, int64_t words) {
      return Region{0, 0, static_cast<unsigned>(width),
                    static_cast<unsigned>(height),
                    static_cast<unsigned>(words)};
    };
    saved.clear();
    for (const Manifest::Field &field : manifest.fields)
      if (field.words)
        saved.push_back({field.symbol, regionOf(manifest.width, manifest.height,
                                                field.words)});
    if (const auto &shuttle = manifest.shuttle)
      saved.push_back(
          {shuttle->symbol,
           regionOf(manifest.width, manifest.height, shuttle->words)});
    if (!manifest.results.empty())
      saved.push_back(
          {Manifest::resultsSymbol, regionOf(1, 1, manifest.results.size())});
    for (SavedArray &array : saved) {
      array.words.resize(array.region.size());
      if (Error error = session->read(array.symbol, array.region, array.words))
        return error;
    }
    occupant = nullptr;
    return session->unload();
  }

  static inline std::mutex mutex;
  static inline SystemTenant *occupant = nullptr;

  std::unique_ptr<SdkSession> session;
  Manifest manifest;
  std::vector<SavedArray> saved;
};

} // namespace

Expected<std::unique_ptr<Backend>> openSdkBackend(const KernelSource &source,
                                                  const Settings &settings) {
  auto session = SdkSession::compile(source, settings);
  if (!session)
    return session.takeError();
  if (!settings.systemAddress.empty())
    return std::make_unique<SystemTenant>(std::move(*session), source.manifest);
  if (Error error = (*session)->load())
    return error;
  return std::move(*session);
}

} // namespace wafer
