// The C++ that one piece of source text stands for: the instantiations of a
// template, and the closure of a lambda.

#ifndef WAFER_FRONTEND_EMIT_INSTANCES_H
#define WAFER_FRONTEND_EMIT_INSTANCES_H

#include "frontend/emit/SourceEditor.h"
#include "clang/AST/ExprCXX.h"

namespace wafer::frontend {

/// Which of its pack's parameters the variable is, if it is one.
std::optional<unsigned> positionInPack(const clang::ValueDecl *variable);

class Instances {
public:
  Instances(clang::ASTContext &ast, SourceEditor &editor)
      : ast(ast), editor(editor) {}

  /// A condition that holds inside `function`, and in as few as possible of the
  /// other instantiations in `all`.
  std::string conditionFor(const clang::FunctionDecl *function,
                           llvm::ArrayRef<const clang::FunctionDecl *> all);

  /// Has the lambda list its captures in the order that Clang laid them out in,
  /// which every compiler then follows. Reports an error if it cannot.
  void fixLayout(const clang::CXXRecordDecl *closure);

  /// What the conditions need before the user's text, and after it.
  std::string declarations, definitions;

private:
  /// Something that depends on the instantiation, as its own text spells it,
  /// and what that is in one of them.
  struct Fact {
    std::string value;
    /// Set if it is the type of this lambda.
    const clang::CXXRecordDecl *closure = nullptr;
  };
  using Facts = std::map<std::string, Fact>;

  const clang::LambdaExpr *lambdaOf(const clang::CXXRecordDecl *closure);
  std::optional<Fact> factOf(const clang::TemplateArgument &argument);
  void addArguments(Facts &facts,
                    const clang::TemplateParameterList *parameters,
                    llvm::ArrayRef<clang::TemplateArgument> arguments);
  Facts factsOf(const clang::FunctionDecl *function);
  void number(const clang::CXXRecordDecl *closure);
  void tellApart(llvm::ArrayRef<const clang::FunctionDecl *> all);

  clang::ASTContext &ast;
  SourceEditor &editor;
  llvm::DenseMap<const clang::CXXRecordDecl *, const clang::LambdaExpr *>
      lambdas;
  std::map<clang::SourceLocation, std::string> captureLists;
  std::map<clang::SourceLocation, size_t> lambdaNumbers;
  std::set<clang::SourceLocation> numberedLambdas;
  std::map<const clang::FunctionDecl *, std::string> conditions;
};

} // namespace wafer::frontend

#endif
