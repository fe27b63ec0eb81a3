// The plugin's entry points.
//
// An annotated statement may call functions that are defined after it, so it is
// imported at the end of the translation unit. But Clang generates code for a
// function as soon as it is parsed. So one consumer, before code generation,
// hides the body of each annotated function; another, after it, puts the body
// back; and at the end the function is edited and handed over again.

#include "frontend/emit/HostCode.h"
#include "frontend/emit/Report.h"
#include "frontend/source/Markers.h"
#include "lowering/Specialise/Specialise.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"

using namespace clang;

namespace wafer::frontend {
namespace {

/// Shared by the two consumers, which Clang creates apart.
thread_local SmallVector<std::pair<FunctionDecl *, Stmt *>> hiddenBodies;

struct FunctionFinder : DynamicRecursiveASTVisitor {
  FunctionFinder() {
    ShouldVisitTemplateInstantiations = ShouldVisitImplicitCode = true;
  }

  bool VisitFunctionDecl(FunctionDecl *function) override {
    if (function->doesThisDeclarationHaveABody() &&
        !function->isDependentContext())
      functions.insert(function);
    return true;
  }

  llvm::SetVector<FunctionDecl *> functions;
};

class Offloader : public ASTConsumer {
public:
  Offloader(CompilerInstance &compiler, Flags flags)
      : compiler(compiler), flags(std::move(flags)) {
    if (!this->flags.emitDirectory.empty())
      editor.emplace(compiler.getPreprocessor());
  }

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    if (!isDelivering && mayHaveMarkers(compiler.getPreprocessor()))
      for (Decl *declaration : group)
        hide(declaration);
    return true;
  }

  void HandleTranslationUnit(ASTContext &ast) override;

private:
  void hide(Decl *declaration);
  std::vector<Kernel> findKernels(ASTContext &ast);

  CompilerInstance &compiler;
  Flags flags;
  std::optional<SourceEditor> editor;
  llvm::SetVector<FunctionDecl *> held;
  bool isDelivering = false;
};

void Offloader::hide(Decl *declaration) {
  if (isa<NamespaceDecl, LinkageSpecDecl, ExportDecl, CXXRecordDecl>(
          declaration))
    for (Decl *member : cast<DeclContext>(declaration)->decls())
      hide(member);
  auto *function = dyn_cast<FunctionDecl>(declaration);
  if (!function || !function->doesThisDeclarationHaveABody() ||
      function->isDependentContext() || findRegions(function, {}).empty())
    return;
  held.insert(function);
  hiddenBodies.emplace_back(function, function->getBody());
  function->setBody(nullptr);
}

std::vector<Kernel> Offloader::findKernels(ASTContext &ast) {
  FunctionFinder finder;
  finder.functions.insert_range(held);
  if (mayHaveMarkers(compiler.getPreprocessor()))
    finder.TraverseAST(ast);
  std::unique_ptr<mlir::MLIRContext> context;
  bool explainsPlan =
      compiler.getCodeGenOpts().OptimizationRemark.patternMatches("wafer");
  std::vector<Kernel> kernels;
  for (FunctionDecl *function : finder.functions)
    for (const Region &region : findRegions(function, flags.defaults)) {
      if (!context)
        context = makeKernelContext();
      llvm::append_range(kernels,
                         buildKernels(region, flags, explainsPlan, *context));
    }
  return kernels;
}

void Offloader::HandleTranslationUnit(ASTContext &ast) {
  // A precompiled header keeps its markers, for the files that include it.
  if (ast.getDiagnostics().hasUncompilableErrorOccurred() ||
      compiler.getLangOpts().CompilingPCH ||
      compiler.getLangOpts().isCompilingModule())
    return;
  std::vector<Kernel> kernels = findKernels(ast);
  if (editor && !ast.getDiagnostics().hasErrorOccurred())
    emitHostSource(ast, *editor, kernels, flags.emitDirectory);
  if (!flags.reportFile.empty() && !ast.getDiagnostics().hasErrorOccurred())
    writeReport(ast, kernels, flags.reportFile);
  if (kernels.empty() || ast.getDiagnostics().hasErrorOccurred())
    return;
  spliceLaunches(ast, kernels);
  isDelivering = true;
  for (FunctionDecl *function : held)
    compiler.getASTConsumer().HandleTopLevelDecl(DeclGroupRef(function));
}

struct BodyRestorer : ASTConsumer {
  bool HandleTopLevelDecl(DeclGroupRef) override {
    for (auto [function, body] : std::exchange(hiddenBodies, {}))
      function->setBody(body);
    return true;
  }
};

class OffloadAction : public PluginASTAction {
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const CompilerInstance &compiler,
                 const std::vector<std::string> &arguments) override {
    llvm::Expected<Flags> parsed = parseFlags(arguments);
    if (parsed)
      flags = std::move(*parsed);
    else
      diagnose(compiler.getDiagnostics(), DiagnosticsEngine::Error, {},
               toString(parsed.takeError()));
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler,
                                                 StringRef) override {
    if (!compiler.hasPreprocessor())
      return std::make_unique<ASTConsumer>();
    addPragmaHandlers(compiler.getPreprocessor(), flags);
    return std::make_unique<Offloader>(compiler, flags);
  }

  Flags flags;
};

class RestoreAction : public PluginASTAction {
  ActionType getActionType() override { return AddAfterMainAction; }
  bool ParseArgs(const CompilerInstance &,
                 const std::vector<std::string> &) override {
    return true;
  }
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &,
                                                 StringRef) override {
    return std::make_unique<BodyRestorer>();
  }
};

const FrontendPluginRegistry::Add<OffloadAction>
    offload("wafer", "runs annotated loops on a wafer");
const FrontendPluginRegistry::Add<RestoreAction>
    restore("wafer_restore", "a part of the wafer plugin");

} // namespace
} // namespace wafer::frontend
