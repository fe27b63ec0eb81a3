#include "frontend/Region.h"

#include "frontend/Markers.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtOpenMP.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace wafer::frontend {

/// Fills in what the marker itself says, or returns false.
static bool readMarker(Stmt *node, Region &region) {
  if (auto *attributed = dyn_cast<AttributedStmt>(node)) {
    for (const Attr *attribute : attributed->getAttrs()) {
      const auto *annotation = dyn_cast<AnnotateAttr>(attribute);
      if (!annotation || annotation->getAnnotation() != markerText)
        continue;
      region.slots = *attributed->child_begin();
      region.annotation = attribute->getRange();
      region.isAttribute = true;
      return true;
    }
    return false;
  }

  auto *choice = dyn_cast<SwitchStmt>(node);
  auto *label =
      choice ? dyn_cast_or_null<DefaultStmt>(choice->getBody()) : nullptr;
  auto *comma =
      label ? dyn_cast<BinaryOperator>(choice->getCond()->IgnoreImplicit())
            : nullptr;
  auto *literal =
      comma ? dyn_cast<StringLiteral>(comma->getLHS()->IgnoreParenCasts())
            : nullptr;
  StringRef text = literal ? literal->getBytes() : "";
  if (!text.consume_front(markerText))
    return false;
  SmallVector<StringRef> words;
  text.split(words, ' ', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  parseClauses(std::vector<std::string>(words.begin(), words.end()),
               region.clauses);
  region.slots = *label->child_begin();
  region.annotation = {choice->getSwitchLoc(), label->getColonLoc()};
  return true;
}

const Stmt *markedStatement(const Stmt *statement) {
  Region region;
  return readMarker(const_cast<Stmt *>(statement), region)
             ? region.slots.front()
             : nullptr;
}

std::vector<Region> findRegions(FunctionDecl *function,
                                const Clauses &defaults) {
  std::vector<Region> regions;
  SmallVector<std::pair<Stmt *, const DeclContext *>> work = {
      {function->getBody(), function}};
  while (!work.empty()) {
    auto [node, context] = work.pop_back_val();
    if (!node || isa<LambdaExpr>(node))
      continue;
    if (auto *captured = dyn_cast<CapturedStmt>(node)) {
      work.emplace_back(captured->getCapturedStmt(),
                        captured->getCapturedDecl());
      continue;
    }
    if (isa<AttributedStmt, SwitchStmt>(node)) {
      Region region{
          .function = function, .context = context, .clauses = defaults};
      if (readMarker(node, region)) {
        region.statements = {region.slots.front()};
        regions.push_back(std::move(region));
        continue;
      }
    }
    auto children = llvm::to_vector(node->children());
    for (Stmt *child : llvm::reverse(children))
      work.emplace_back(child, context);
  }
  return regions;
}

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

  if (const auto *directive = dyn_cast<OMPExecutableDirective>(node);
      directive && directive->hasAssociatedStmt()) {
    llvm::SaveAndRestore inside(inDirective, true);
    bool inBody = isKilled;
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
  if (wasKilled && !isKilled &&
      isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(node))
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
