// Has libwafer_lowering.so compile a kernel for its sizes, unless the cache on
// disk has the answer.

#ifndef WAFER_RUNTIME_LAUNCH_COMPILER_H
#define WAFER_RUNTIME_LAUNCH_COMPILER_H

#include "runtime/image/Specialisation.h"
#include "llvm/Support/Error.h"

namespace wafer {

llvm::Expected<Specialisation> specialise(SpecialisationRequest request,
                                          const std::string &cacheDirectory);

} // namespace wafer

#endif
