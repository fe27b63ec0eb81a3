// Readies host memory for a host statement, while fields are kept on the wafer.

#ifndef WAFER_RUNTIME_LAUNCH_TOUCHES_H
#define WAFER_RUNTIME_LAUNCH_TOUCHES_H

#include "runtime/image/KernelImage.h"

namespace wafer {

/// Fetches the stale cells among the image's touches.
llvm::Error fetchTouched(const KernelImage &image, llvm::ArrayRef<Word> roots);

} // namespace wafer

#endif
