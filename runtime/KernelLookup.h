// WAFER_KERNEL_DIR and WAFER_EMIT: kernel folders on the user's disk.

#ifndef WAFER_RUNTIME_KERNELLOOKUP_H
#define WAFER_RUNTIME_KERNELLOOKUP_H

#include "runtime/backends/Backend.h"

namespace wafer {

/// The kernel to load: `builtIn`, or its counterpart under WAFER_KERNEL_DIR.
/// Under WAFER_EMIT it is also written out. A kernel's first shape in this
/// process takes `DIR/name`, and the others `DIR/name.signature`.
llvm::Expected<KernelSource> chooseKernel(const KernelFolder &builtIn,
                                          const Settings &settings);

} // namespace wafer

#endif
