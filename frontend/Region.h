// Annotated statements, and how they are found in the AST.

#ifndef WAFER_FRONTEND_REGION_H
#define WAFER_FRONTEND_REGION_H

#include "frontend/Clauses.h"
#include "clang/AST/Decl.h"
#include "clang/AST/Stmt.h"

namespace wafer::frontend {

struct Region {
  /// The function, or the lambda's call operator, that it stands in.
  clang::FunctionDecl *function = nullptr;
  /// That function, or the OpenMP region between the two.
  const clang::DeclContext *context = nullptr;
  /// Where the marker holds the statement.
  clang::Stmt **slot = nullptr;
  clang::Stmt *statement = nullptr;
  /// From the start of the annotation to its last token.
  clang::SourceRange annotation;
  bool isAttribute = false;
  Clauses clauses;
};

/// The regions in a function's body, but not in its lambdas or local classes,
/// nor those inside another region.
std::vector<Region> findRegions(clang::FunctionDecl *function,
                                const Clauses &defaults);

/// The statement under a marker, or null if `statement` is none.
const clang::Stmt *markedStatement(const clang::Stmt *statement);

/// Whether the program cannot see what the region leaves in `variable`, given
/// whether the region itself `readsFirst`.
bool isDeadAfter(const Region &region, const clang::VarDecl *variable,
                 bool readsFirst);

} // namespace wafer::frontend

#endif
