#include "frontend/scan/Guesses.h"

#include "frontend/source/Syntax.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/AST/StmtOpenMP.h"

using namespace clang;

namespace wafer::scan {

const Stmt *bare(const Stmt *statement) {
  if (const auto *attributed = dyn_cast<AttributedStmt>(statement))
    return bare(attributed->getSubStmt());
  const auto *directive = dyn_cast<OMPExecutableDirective>(statement);
  return directive && directive->hasAssociatedStmt()
             ? bare(directive->getRawStmt())
             : statement;
}

/// The node and all below it.
static llvm::SetVector<const Stmt *> partsOf(const Stmt *root,
                                             bool intoCalls = false) {
  llvm::SetVector<const Stmt *> parts;
  auto add = [&](const Stmt *part) {
    if (part)
      parts.insert(bare(part));
  };
  add(root);
  for (size_t i = 0; i < parts.size(); ++i) {
    const Stmt *part = parts[i];
    llvm::for_each(part->children(), add);
    const auto *call = intoCalls ? dyn_cast<CallExpr>(part) : nullptr;
    const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
    if (callee && !frontend::isInSystemHeader(callee))
      add(callee->getBody());
  }
  return parts;
}

/// Empty unless the node is `a[i]`, `*(a + i)` or `a(i, j)`.
static SmallVector<const Expr *> subscriptsOf(const Stmt *node) {
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(node))
    return {element->getIdx()};
  if (const auto *pointer = dyn_cast<UnaryOperator>(node);
      pointer && pointer->getOpcode() == UO_Deref)
    return {pointer->getSubExpr()};
  const auto *call = dyn_cast<CXXOperatorCallExpr>(node);
  if (!call ||
      (call->getOperator() != OO_Subscript && call->getOperator() != OO_Call))
    return {};
  return llvm::to_vector_of<const Expr *>(llvm::drop_begin(call->arguments()));
}

static bool hasElement(const Stmt *node) {
  return llvm::any_of(partsOf(node), [](const Stmt *part) {
    return !subscriptsOf(part).empty();
  });
}

static bool isShift(const Stmt *node) {
  const auto *sum = dyn_cast<BinaryOperator>(node);
  return sum && sum->isAdditiveOp() &&
         isa<IntegerLiteral>(sum->getRHS()->IgnoreParenImpCasts());
}

bool looksLikeStencil(const Stmt *loop) {
  bool computesElement = false, shifts = false;
  llvm::DenseMap<const Decl *, unsigned> reads;
  for (const Stmt *part : partsOf(loop, /*intoCalls=*/true)) {
    if (const auto *assignment = dyn_cast<BinaryOperator>(part))
      computesElement |= assignment->isAssignmentOp() &&
                         assignment->getType()->isArithmeticType() &&
                         hasElement(assignment->getLHS());
    // Reads only: `a[i + 1] = 0` is no stencil.
    const auto *read = dyn_cast<ImplicitCastExpr>(part);
    if (!read || read->getCastKind() != CK_LValueToRValue)
      continue;
    if (const auto *element =
            dyn_cast<ArraySubscriptExpr>(read->getSubExpr()->IgnoreParens()))
      if (const Decl *array = element->getBase()->getReferencedDeclOfCallee())
        shifts |= ++reads[array] > 4;
    for (const Stmt *element : partsOf(read))
      for (const Expr *subscript : subscriptsOf(element))
        shifts |= llvm::any_of(partsOf(subscript), isShift);
  }
  return computesElement && shifts;
}

bool usesItsCounter(const Stmt *statement) {
  const auto *loop = dyn_cast<ForStmt>(bare(statement));
  if (!loop)
    return false;
  llvm::SmallPtrSet<const Decl *, 2> counters;
  for (const Stmt *part : partsOf(loop->getInc()))
    if (const auto *name = dyn_cast<DeclRefExpr>(part))
      counters.insert(name->getDecl());
  return llvm::any_of(partsOf(loop->getBody()), [&](const Stmt *part) {
    const auto *name = dyn_cast<DeclRefExpr>(part);
    return name && counters.contains(name->getDecl());
  });
}

bool isPerfectNest(const Stmt *statement) {
  const auto *loop = dyn_cast<ForStmt>(bare(statement));
  if (!loop)
    return false;
  const auto *block = dyn_cast<CompoundStmt>(loop->getBody());
  if (!block)
    return frontend::isLoop(bare(loop->getBody()));
  return !block->body_empty() && frontend::isLoop(bare(block->body_back())) &&
         llvm::all_of(llvm::drop_end(block->body()), llvm::IsaPred<DeclStmt>);
}

} // namespace wafer::scan
