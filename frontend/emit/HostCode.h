// The two ways to put launches into the user's program. Either makes
//
//   if (!wafer_launch(ABI, image, roots...)) {
//     statement;
//     wafer_ran_on_host(image);
//   }

#ifndef WAFER_FRONTEND_EMIT_HOSTCODE_H
#define WAFER_FRONTEND_EMIT_HOSTCODE_H

#include "frontend/Kernel.h"
#include "frontend/emit/SourceEditor.h"

namespace wafer::frontend {

/// Edits the AST, for Clang's own code generation.
void spliceLaunches(clang::ASTContext &ast, llvm::ArrayRef<Kernel> kernels);

/// Writes the main file with its launches, and a folder for each kernel.
void emitHostSource(clang::ASTContext &ast, SourceEditor &editor,
                    llvm::ArrayRef<Kernel> kernels, llvm::StringRef directory);

} // namespace wafer::frontend

#endif
