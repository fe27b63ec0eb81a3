#include "frontend/scan/Search.h"

#include "frontend/scan/Guesses.h"
#include "frontend/scan/Probe.h"
#include "frontend/source/Markers.h"
#include "frontend/source/Syntax.h"
#include "lowering/Specialise/Specialise.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Frontend/FrontendAction.h"

using namespace clang;
using namespace wafer::frontend;

namespace wafer::scan {
namespace {

using List = std::vector<Finding>;

/// Searches one function.
class LoopSearch {
public:
  LoopSearch(FunctionDecl *function, const Flags &flags,
             mlir::MLIRContext &context)
      : function(function), flags(flags), context(context),
        annotated(findRegions(function, flags.defaults)) {}

  List run() {
    List found = inside(function->getBody());
    for (const Region &region : annotated)
      found.push_back(probe(region, /*isAnnotated=*/true, flags, context));
    return found;
  }

private:
  List inside(Stmt *parent);
  List at(Stmt *&loop);

  FunctionDecl *function;
  const Flags &flags;
  mlir::MLIRContext &context;
  std::vector<Region> annotated;
};

List LoopSearch::inside(Stmt *parent) {
  List found;
  // A loop in an OpenMP region may be one thread's share, so it is taken with
  // its directive or not at all.
  if (isa<Expr, CapturedStmt>(parent) || markedStatement(parent))
    return found;
  for (Stmt *&child : parent->children())
    if (child) {
      bool isTeam = isa<OMPParallelDirective>(child) && contains(child, isLoop);
      bool isNew = (isLoop(bare(child)) || isTeam) &&
                   !isa<AttributedStmt>(parent) &&
                   !contains(child, markedStatement);
      llvm::append_range(found, isNew ? at(child) : inside(child));
    }
  return found;
}

List LoopSearch::at(Stmt *&loop) {
  Region region{.function = function,
                .context = function,
                .statements = {loop},
                .slots = loop,
                .annotation = loop->getBeginLoc(),
                .clauses = flags.defaults};
  Finding outer = probe(region, /*isAnnotated=*/false, flags, context);
  if (!outer.obstacle && outer.warnings.empty())
    return {outer};

  List inner = inside(loop);
  if (!outer.obstacle) {
    // It may only repeat or time a loop of steps, which does better alone.
    bool isBetterInside = llvm::any_of(inner, [&](const Finding &finding) {
      return finding.isCandidate(/*all=*/false) &&
             (finding.footprint.hasSteps || !outer.footprint.readsNeighbours);
    });
    return isBetterInside ? inner : List{outer};
  }

  // One obstacle is enough, and one row of a sweep is not worth a launch.
  outer.isNearMiss = looksLikeStencil(loop);
  bool mayBeSweep = usesItsCounter(loop);
  llvm::erase_if(inner, [&](const Finding &finding) {
    return (finding.obstacle &&
            (outer.isNearMiss || finding.obstacle == outer.obstacle)) ||
           (mayBeSweep && !finding.footprint.hasSteps &&
            (isPerfectNest(loop) || finding.footprint.rank == 1));
  });
  inner.push_back(std::move(outer));
  return inner;
}

/// Whether `caller` takes a loop of another function along to the wafer.
bool takesAlong(const Finding &caller, const Finding &loop) {
  auto isInLoop = [&](const Place &place) {
    return place.file == loop.place.file && loop.place.line <= place.line &&
           place.line <= loop.lastLine;
  };
  return !loop.isAnnotated && !caller.obstacle &&
         (caller.isAnnotated || caller.footprint.readsNeighbours) &&
         !isInLoop(caller.place) && llvm::any_of(caller.lines, isInLoop);
}

class FileSearch : public ASTConsumer, DynamicRecursiveASTVisitor {
public:
  FileSearch(const Flags &flags, Findings &findings)
      : flags(flags), findings(findings) {
    ShouldVisitTemplateInstantiations = ShouldVisitImplicitCode = true;
  }

  bool VisitFunctionDecl(FunctionDecl *function) override {
    if (function->doesThisDeclarationHaveABody() && function->getBody() &&
        !function->isDependentContext() && !function->isDefaulted() &&
        !function->isConsteval() && !isInSystemHeader(function))
      functions.insert(function);
    return true;
  }

  void HandleTranslationUnit(ASTContext &ast) override {
    if (ast.getDiagnostics().hasErrorOccurred())
      return;
    TraverseAST(ast);
    std::unique_ptr<mlir::MLIRContext> context = makeKernelContext();
    List found;
    for (FunctionDecl *function : functions)
      llvm::append_range(found, LoopSearch(function, flags, *context).run());
    for (const Finding &loop : found)
      if (llvm::none_of(found, [&](const Finding &caller) {
            return takesAlong(caller, loop);
          }))
        findings.add(loop);
  }

private:
  const Flags &flags;
  Findings &findings;
  llvm::SetVector<FunctionDecl *> functions;
};

class SearchAction : public ASTFrontendAction {
public:
  SearchAction(const Flags &flags, Findings &findings)
      : flags(flags), findings(findings) {}

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler,
                                                 StringRef) override {
    addPragmaHandlers(compiler.getPreprocessor(), flags);
    return std::make_unique<FileSearch>(flags, findings);
  }

private:
  Flags flags;
  Findings &findings;
};

} // namespace

std::unique_ptr<FrontendAction> makeSearch(const Flags &flags,
                                           Findings &findings) {
  return std::make_unique<SearchAction>(flags, findings);
}

} // namespace wafer::scan
