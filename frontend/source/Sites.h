// The user's expressions behind MLIR locations, and diagnostics at them.

#ifndef WAFER_FRONTEND_SOURCE_SITES_H
#define WAFER_FRONTEND_SOURCE_SITES_H

#include "mlir/IR/Diagnostics.h"
#include "clang/AST/ASTContext.h"

namespace wafer::frontend {

/// An expression, and the calls that led to it.
struct Site {
  struct Call {
    clang::SourceLocation location;
    std::string callee;
  };

  clang::SourceLocation begin;
  /// The outermost first.
  llvm::SmallVector<Call, 2> calls;
};

/// The text is an argument, so that a % in the user's names stays text.
clang::DiagnosticBuilder diagnose(clang::DiagnosticsEngine &engine,
                                  clang::DiagnosticsEngine::Level level,
                                  clang::SourceLocation location,
                                  const llvm::Twine &message);

/// As in "heat.c:12"; empty if the location is not valid.
std::string fileAndLine(const clang::ASTContext &ast,
                        clang::SourceLocation location);
llvm::StringRef mainFileName(const clang::ASTContext &ast);

class Sites {
public:
  /// `region` stands in for a location that has no site.
  Sites(clang::ASTContext &ast, mlir::MLIRContext &context,
        clang::SourceLocation region)
      : ast(ast), context(context), region(region) {}

  mlir::Location locationOf(clang::SourceLocation begin,
                            llvm::ArrayRef<Site::Call> calls);

  void report(clang::DiagnosticsEngine::Level level, mlir::Location location,
              const llvm::Twine &message) const;
  /// Forwards an MLIR diagnostic and its notes.
  void report(const mlir::Diagnostic &diagnostic) const;
  void noteCalls(mlir::Location location) const;

private:
  clang::ASTContext &ast;
  mlir::MLIRContext &context;
  clang::SourceLocation region;
  llvm::DenseMap<mlir::Location, Site> sites;
};

} // namespace wafer::frontend

#endif
