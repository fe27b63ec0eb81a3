#include "frontend/host/HostStatements.h"

#include "frontend/source/Syntax.h"

#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace wafer::frontend {
namespace {

class Finder {
public:
  Finder(const Region &region, ArrayRef<Region> parts,
         mlir::MLIRContext &context, Sites &sites)
      : loop{region}, parts(parts), context(context), sites(sites) {}

  void visit(Stmt *&slot, bool isInBlock);

  KeptLoop loop;
  bool canKeep = true;

private:
  bool isPart(const Stmt *statement) const {
    return llvm::any_of(parts, [&](const Region &part) {
      return llvm::is_contained(part.statements, statement);
    });
  }
  /// Surveys `surveyed`, which runs first in the statement at `slot`.
  void add(Stmt *&slot, bool isInBlock, Stmt *surveyed);
  void declare(const DeclStmt *declarations);

  ArrayRef<Region> parts;
  mlir::MLIRContext &context;
  Sites &sites;
  std::vector<const VarDecl *> inScope;
};

void Finder::declare(const DeclStmt *declarations) {
  for (const Decl *declaration : declarations->decls()) {
    const auto *variable = dyn_cast<VarDecl>(declaration);
    if (!variable || !variable->hasLocalStorage())
      continue;
    // Code runs, or memory ends, at a closing brace.
    canKeep &= !variable->needsDestruction(variable->getASTContext()) &&
               !variable->hasAttr<CleanupAttr>() &&
               !isa<DecompositionDecl>(variable) &&
               !contains(variable->getInit(), [](const Stmt *node) {
                 const auto *temporary =
                     dyn_cast<MaterializeTemporaryExpr>(node);
                 return isa<CompoundLiteralExpr>(node) ||
                        (temporary && temporary->getExtendingDecl());
               });
    if (variable->getType()->isArrayType() ||
        variable->getType()->isRecordType())
      inScope.push_back(variable);
  }
}

void Finder::add(Stmt *&slot, bool isInBlock, Stmt *surveyed) {
  Survey survey = surveyStatement(loop.region, surveyed, context, sites);
  if (survey.image.touches.empty())
    return;
  survey.image.name = "host statement";
  survey.image.location =
      fileAndLine(loop.region.ast(), surveyed->getBeginLoc());
  loop.statements.push_back({slot, &slot, isInBlock, std::move(survey)});
}

void Finder::visit(Stmt *&slot, bool isInBlock) {
  Stmt *statement = slot;
  if (!statement)
    return;
  if (isPart(statement)) {
    loop.shortLived[statement] = inScope;
    return;
  }
  if (!contains(statement, [&](const Stmt *node) { return isPart(node); })) {
    add(slot, isInBlock, statement);
    if (const auto *declarations = dyn_cast<DeclStmt>(statement)) {
      // No statement can go before the variable of a condition or a range.
      canKeep &= isInBlock;
      declare(declarations);
    }
    return;
  }

  size_t outerScope = inScope.size();
  Stmt *first = nullptr;
  if (auto *counted = dyn_cast<ForStmt>(statement))
    first = counted->getInit();
  else if (auto *choice = dyn_cast<IfStmt>(statement))
    first = choice->getInit();
  // Nothing is kept before the annotated statement starts.
  if (first && statement != loop.region.statements.front())
    add(slot, isInBlock, first);
  if (const auto *declarations = dyn_cast_or_null<DeclStmt>(first))
    declare(declarations);
  for (Stmt *&child : statement->children())
    if (child != first)
      visit(child, isa<CompoundStmt>(statement));
  inScope.resize(outerScope);
}

bool takesArrays(ArrayRef<HostStatement> statements) {
  bool isExchange = llvm::any_of(statements, [](const HostStatement &host) {
    return host.survey.callsMpi;
  });
  return llvm::any_of(statements, [&](const HostStatement &host) {
    const KernelImage &image = host.survey.image;
    return !isa<IfStmt>(host.statement) &&
           llvm::any_of(image.touches, [&](const Touch &touch) {
             bool isEverything = touch.kind == Touch::Kind::Everything;
             // An exchange may pack faces in loops, and may give up on an
             // error.
             if (isExchange)
               return isEverything && image.program[touch.guard].kind ==
                                          HostValue::Kind::Constant;
             return isEverything || !touch.loops.empty();
           });
  });
}

} // namespace

std::optional<KeptLoop> surveyHostStatements(const Region &region,
                                             ArrayRef<Region> parts,
                                             mlir::MLIRContext &context,
                                             Sites &sites) {
  // A jump to a label would pass the fetch before it.
  if (parts.empty() ||
      contains(region.statements.front(), llvm::IsaPred<LabelStmt>))
    return std::nullopt;
  Finder finder(region, parts, context, sites);
  finder.visit(region.slots.front(), /*isInBlock=*/false);
  if (!finder.canKeep)
    return std::nullopt;
  finder.loop.takesArrays = takesArrays(finder.loop.statements);
  return std::move(finder.loop);
}

void keepFields(ImportedKernel &kernel, const Region &part,
                const KeptLoop &loop) {
  KernelImage &image = kernel.image;
  image.keepsFields = true;
  auto pass = [&](Root root) {
    kernel.roots.push_back(root);
    return kernel.append(
        {.kind = HostValue::Kind::Root, .word = image.roots++});
  };
  for (const VarDecl *variable : loop.shortLived.at(part.statements.front()))
    image.touches.push_back(
        {.kind = Touch::Kind::Bytes,
         .guard = kernel.append({.type = ScalarType::I1, .word = 1}),
         .address = pass({variable}),
         .size = pass({variable, /*sizeDepth=*/0})});
}

} // namespace wafer::frontend
