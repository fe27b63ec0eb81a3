#include "frontend/source/Region.h"

#include "frontend/source/Markers.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace wafer::frontend {

FixItHint Region::addClause(StringRef clause) const {
  return FixItHint::CreateInsertion(
      Lexer::getLocForEndOfToken(annotation.getEnd(), 0,
                                 ast().getSourceManager(), ast().getLangOpts()),
      " " + clause.str());
}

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

} // namespace wafer::frontend
