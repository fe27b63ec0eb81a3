// --wafer-report, from the compiler's side.

#ifndef WAFER_FRONTEND_EMIT_REPORT_H
#define WAFER_FRONTEND_EMIT_REPORT_H

#include "frontend/Kernel.h"

namespace wafer::frontend {

/// Reports an error if the page cannot be written.
void writeReport(clang::ASTContext &ast, llvm::ArrayRef<Kernel> kernels,
                 llvm::StringRef path);

} // namespace wafer::frontend

#endif
