// --help for the tools that use MLIR's command line.

#ifndef WAFER_TOOLS_HELP_H
#define WAFER_TOOLS_HELP_H

#include "llvm/Support/CommandLine.h"

namespace wafer {

/// Hides the options so far, which the shared LLVM brings for its back ends.
inline void hideLlvmOptions() {
  llvm::cl::HideUnrelatedOptions(
      llvm::ArrayRef<const llvm::cl::OptionCategory *>());
}

} // namespace wafer

#endif
