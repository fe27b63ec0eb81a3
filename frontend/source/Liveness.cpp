// Clang's LiveVariables follows neither addresses that escape nor OpenMP
// regions, so this is a walk of its own, which errs towards live.

#include "frontend/source/Liveness.h"

#include "frontend/source/Syntax.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtOpenMP.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace wafer::frontend {
namespace {

/// Walks a function in order, to see whether anything after the region may read
/// a variable before assigning it.
class LaterReads {
public:
  LaterReads(const Region &region, const VarDecl *variable, bool readsFirst)
      : region(region), variable(variable), readsFirst(readsFirst) {}

  /// `isKilled`: every path from the region to here assigns the variable.
  void visit(const Stmt *node, bool &isKilled);

  bool mayRead = false;

private:
  bool names(const Expr *expr) const {
    const auto *name = dyn_cast<DeclRefExpr>(expr->IgnoreParens());
    return name && name->getDecl() == variable &&
           (!name->refersToEnclosingVariableOrCapture() || inDirective);
  }
  void visitChildren(const Stmt *node, bool &isKilled);
  void visitSizes(const Stmt *node, bool isKilled);
  void visitClauses(const OMPExecutableDirective *directive, bool isKilled);

  const Region &region;
  const VarDecl *variable;
  bool readsFirst;
  bool inDirective = false, hasPassedRegion = false;
};

void LaterReads::visitChildren(const Stmt *node, bool &isKilled) {
  // Of a statement's parts only a block's are sure to run.
  bool isBlock = isa<CompoundStmt>(node);
  const auto *loop = dyn_cast<ForStmt>(node);
  bool afterAll = isKilled;
  for (const Stmt *child : node->children()) {
    if (loop && child == loop->getInit())
      continue;
    bool inChild = isBlock ? afterAll : isKilled;
    visit(child, inChild);
    if (isBlock)
      isKilled = afterAll = inChild;
    else
      afterAll &= inChild;
  }
  isKilled = afterAll;
}

/// The `n` of `float (*rows)[n]` is no child of its declaration or cast.
void LaterReads::visitSizes(const Stmt *node, bool isKilled) {
  SmallVector<QualType> types;
  if (const auto *conversion = dyn_cast<ExplicitCastExpr>(node))
    types.push_back(conversion->getTypeAsWritten());
  if (const auto *declarations = dyn_cast<DeclStmt>(node))
    for (const Decl *declaration : declarations->decls()) {
      if (const auto *value = dyn_cast<ValueDecl>(declaration))
        types.push_back(value->getType());
      else if (const auto *alias = dyn_cast<TypedefNameDecl>(declaration))
        types.push_back(alias->getUnderlyingType());
    }
  for (QualType type : types)
    for (; !type.isNull() && type->isVariablyModifiedType();
         type = pointeeOf(region.ast(), type))
      if (const auto *array = region.ast().getAsVariableArrayType(type))
        visit(array->getSizeExpr(), isKilled);
}

void LaterReads::visitClauses(const OMPExecutableDirective *directive,
                              bool isKilled) {
  for (const OMPClause *clause : directive->clauses()) {
    if (const auto *early = OMPClauseWithPreInit::get(clause))
      visit(early->getPreInitStmt(), isKilled);
    // A variable that is only listed is read in the body, or not at all.
    for (const Stmt *child : clause->children())
      if (!isa_and_nonnull<DeclRefExpr>(child))
        visit(child, isKilled);
  }
}

void LaterReads::visit(const Stmt *node, bool &isKilled) {
  if (!node)
    return;
  if (llvm::is_contained(region.statements, node)) {
    hasPassedRegion = true;
    mayRead |= readsFirst && !isKilled && node == region.statements.front();
    isKilled = false;
    return;
  }
  if (const Stmt *inner = markedStatement(node))
    return visit(inner, isKilled);
  // A jump may pass an assignment that this walk takes for certain.
  if (isa<GotoStmt, IndirectGotoStmt>(node) ||
      (!isKilled && isa<BreakStmt, ContinueStmt, CXXThrowExpr>(node)))
    mayRead = true;
  if (isa<CXXTryStmt>(node) || (isa<SwitchCase>(node) && hasPassedRegion))
    mayRead = true;
  if (const auto *assignment = dyn_cast<BinaryOperator>(node);
      assignment && assignment->isAssignmentOp() &&
      names(assignment->getLHS())) {
    visit(assignment->getRHS(), isKilled);
    mayRead |= assignment->isCompoundAssignmentOp() && !isKilled;
    isKilled = true;
    return;
  }
  const auto *load = dyn_cast<ImplicitCastExpr>(node);
  const auto *step = dyn_cast<UnaryOperator>(node);
  if ((load && load->getCastKind() == CK_LValueToRValue &&
       names(load->getSubExpr())) ||
      (step && step->isIncrementDecrementOp() && names(step->getSubExpr()))) {
    mayRead |= !isKilled;
    return;
  }
  // Its address or a reference to it may be kept.
  if (const auto *name = dyn_cast<DeclRefExpr>(node);
      name && name->getDecl() == variable)
    mayRead = true;

  visitSizes(node, isKilled);
  if (const auto *directive = dyn_cast<OMPExecutableDirective>(node)) {
    llvm::SaveAndRestore inside(inDirective, true);
    visitClauses(directive, isKilled);
    bool inBody = isKilled;
    if (directive->hasAssociatedStmt())
      visit(directive->getRawStmt(), inBody);
    isKilled &= inBody;
    return;
  }
  // The start of a `for` runs once, and so shields nothing on the way round.
  if (const auto *loop = dyn_cast<ForStmt>(node))
    visit(loop->getInit(), isKilled);
  bool wasKilled = isKilled;
  visitChildren(node, isKilled);
  // A loop around the region comes back to it, and the region may read first.
  if (wasKilled && !isKilled && isLoop(node))
    visitChildren(node, isKilled);
}

} // namespace

bool isDeadAfter(const Region &region, const VarDecl *variable,
                 bool readsFirst) {
  if (!variable || !variable->hasLocalStorage() ||
      !variable->getType()->isScalarType() ||
      variable->getDeclContext() != region.function ||
      variable->isInitCapture() || variable->hasAttr<CleanupAttr>())
    return false;
  LaterReads reads(region, variable, readsFirst);
  bool isKilled = true;
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(region.function))
    for (const CXXCtorInitializer *initialiser : constructor->inits())
      reads.visit(initialiser->getInit(), isKilled);
  reads.visit(region.function->getBody(), isKilled);
  return !reads.mayRead;
}

} // namespace wafer::frontend
