// Searches in statements.

#ifndef WAFER_FRONTEND_STATEMENTS_H
#define WAFER_FRONTEND_STATEMENTS_H

#include "clang/AST/Stmt.h"

namespace wafer::frontend {

/// Whether `wanted` holds for `node` or anything in it, down to a `barrier`.
inline bool
contains(const clang::Stmt *node,
         llvm::function_ref<bool(const clang::Stmt *)> wanted,
         llvm::function_ref<bool(const clang::Stmt *)> barrier = nullptr) {
  llvm::SmallVector<const clang::Stmt *> work = {node};
  while (!work.empty()) {
    const clang::Stmt *next = work.pop_back_val();
    if (!next || (barrier && barrier(next)))
      continue;
    if (wanted(next))
      return true;
    if (const auto *captured = llvm::dyn_cast<clang::CapturedStmt>(next))
      work.push_back(captured->getCapturedStmt());
    llvm::append_range(work, next->children());
  }
  return false;
}

} // namespace wafer::frontend

#endif
