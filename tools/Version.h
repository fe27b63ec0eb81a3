// --version for the tools that use LLVM's command line.

#ifndef WAFER_TOOLS_VERSION_H
#define WAFER_TOOLS_VERSION_H

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"

namespace wafer {

inline void setVersionPrinter(const char *tool) {
  llvm::cl::SetVersionPrinter([tool](llvm::raw_ostream &out) {
    out << tool << " " WAFER_VERSION " (LLVM " LLVM_VERSION_STRING ")\n";
  });
}

} // namespace wafer

#endif
