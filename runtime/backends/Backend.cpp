// Kept apart from Connection.cpp, so that its tests link no back end.

#include "runtime/Connection.h"
#include "runtime/KernelLookup.h"

using namespace llvm;

namespace wafer {

Expected<std::unique_ptr<Connection>>
Connection::open(const KernelFolder &folder, const Settings &settings) {
  assert(settings.backend != Settings::Backend::Host);
  Expected<KernelSource> source = chooseKernel(folder, settings);
  if (!source)
    return source.takeError();
  auto backend = settings.backend == Settings::Backend::Sdk
                     ? openSdkBackend(*source, settings)
                     : openSimBackend(*source, settings);
  if (!backend)
    return backend.takeError();
  return std::make_unique<Connection>(std::move(source->manifest),
                                      std::move(*backend), settings);
}

} // namespace wafer
