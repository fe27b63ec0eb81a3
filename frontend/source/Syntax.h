// Small questions about the AST.

#ifndef WAFER_FRONTEND_SOURCE_SYNTAX_H
#define WAFER_FRONTEND_SOURCE_SYNTAX_H

#include "clang/AST/ASTContext.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"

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

inline bool isLoop(const clang::Stmt *node) {
  return llvm::isa<clang::ForStmt, clang::CXXForRangeStmt, clang::WhileStmt,
                   clang::DoStmt>(node);
}

inline bool isInSystemHeader(const clang::Decl *declaration) {
  return declaration->getASTContext().getSourceManager().isInSystemHeader(
      declaration->getLocation());
}

inline bool isOneOf(llvm::StringRef name,
                    std::initializer_list<llvm::StringRef> names) {
  return llvm::is_contained(names, name);
}

/// The type of `*x`, or null.
inline clang::QualType pointeeOf(const clang::ASTContext &ast,
                                 clang::QualType type) {
  if (const clang::ArrayType *array = ast.getAsArrayType(type))
    return array->getElementType();
  return type->getPointeeType();
}

} // namespace wafer::frontend

#endif
