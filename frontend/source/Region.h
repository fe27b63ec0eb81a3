// Annotated statements, and how they are found in the AST.

#ifndef WAFER_FRONTEND_SOURCE_REGION_H
#define WAFER_FRONTEND_SOURCE_REGION_H

#include "frontend/source/Clauses.h"
#include "clang/AST/Decl.h"
#include "clang/AST/Stmt.h"
#include "clang/Basic/Diagnostic.h"

namespace wafer::frontend {

/// The counter of a host loop, where it picks a time level as in `u[t % 2]`, or
/// a colour.
struct Phases {
  const clang::VarDecl *counter;
  /// The variables of the loop's body that follow from the counter alone.
  llvm::SmallVector<const clang::VarDecl *> derived;
  /// The counter's first value, if that is a constant.
  std::optional<int64_t> first;
  unsigned count = 0;
  /// Whether the phase is the counter itself, and not its remainder.
  bool isCounter = false;
};

struct Region {
  /// The function, or the lambda's call operator, that it stands in.
  clang::FunctionDecl *function = nullptr;
  /// That function, or the OpenMP region between the two.
  const clang::DeclContext *context = nullptr;
  /// The annotated statement, or a run of statements inside it; and where their
  /// parent holds them.
  llvm::SmallVector<clang::Stmt *, 1> statements;
  llvm::MutableArrayRef<clang::Stmt *> slots;
  /// From the start of the annotation to its last token.
  clang::SourceRange annotation;
  bool isAttribute = false;
  Clauses clauses;

  // For a part of an annotated statement whose other parts stay on the host.
  bool isPart = false;
  /// The variables that it declares and later statements use.
  llvm::SmallVector<clang::VarDecl *, 1> exported;
  /// How many of its statements, at the start, declare references for the host
  /// too. The host runs them after the launch, when they refer to the last
  /// step.
  size_t rebound = 0;
  /// The loop that it may run ahead in, and the rest of that loop's body.
  const clang::Stmt *loop = nullptr;
  std::vector<const clang::Stmt *> before, after;
  /// Whether the host may read no element of an array that the part sweeps.
  bool keepsElements = false;
  /// Set if the part takes one step, and has a branch for each phase.
  std::optional<Phases> phases;

  clang::ASTContext &ast() const { return function->getASTContext(); }
  /// That of the annotation, or of a part's first statement.
  clang::SourceLocation begin() const {
    return isPart ? statements.front()->getBeginLoc() : annotation.getBegin();
  }
  /// Appends a clause to the pragma.
  clang::FixItHint addClause(llvm::StringRef clause) const;
};

/// The regions in a function's body, but not in its lambdas or local classes,
/// nor those inside another region.
std::vector<Region> findRegions(clang::FunctionDecl *function,
                                const Clauses &defaults);

/// The statement under a marker, or null if `statement` is none.
const clang::Stmt *markedStatement(const clang::Stmt *statement);

} // namespace wafer::frontend

#endif
