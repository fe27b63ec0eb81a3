#include "frontend/host/Levels.h"

#include "frontend/import/EarlyRaise.h"
#include "frontend/source/Syntax.h"

using namespace clang;

namespace wafer::frontend {

static const VarDecl *variableOf(const Stmt *node) {
  const auto *name = dyn_cast<DeclRefExpr>(node);
  return name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
}

static bool isOnlyRead(const VarDecl *variable, const Stmt *body) {
  auto isRead = [&](const Stmt *node) {
    const auto *load = dyn_cast<ImplicitCastExpr>(node);
    return load && load->getCastKind() == CK_LValueToRValue &&
           variableOf(load->getSubExpr()->IgnoreParens());
  };
  return !contains(
      body, [&](const Stmt *node) { return variableOf(node) == variable; },
      isRead);
}

static bool isPartOf(const Phases &phases, const ValueDecl *variable) {
  return variable == phases.counter ||
         llvm::is_contained(phases.derived, variable);
}

/// As in `int next = 1 - t % 2`.
static bool followsFrom(const Phases &phases, const VarDecl *variable) {
  const Expr *value = variable->getInit();
  return value && variable->hasLocalStorage() &&
         variable->getType()->isIntegerType() &&
         !value->HasSideEffects(variable->getASTContext()) &&
         contains(value, variableOf) && !contains(value, [&](const Stmt *node) {
           return variableOf(node) && !isPartOf(phases, variableOf(node));
         });
}

/// The count is set only for a loop from 0 to a small constant.
static std::optional<Phases> findCounter(const ForStmt *loop,
                                         const Region &part) {
  constexpr int64_t mostColours = 4;
  const auto *step = dyn_cast_or_null<UnaryOperator>(loop->getInc());
  const VarDecl *counter =
      step && step->isIncrementOp() ? variableOf(step->getSubExpr()) : nullptr;
  if (!counter || !counter->getType()->isIntegerType() ||
      !isOnlyRead(counter, loop->getBody()))
    return std::nullopt;
  Phases phases{counter};
  for (const Stmt *statement : part.before)
    if (const auto *declarations = dyn_cast<DeclStmt>(statement))
      for (const Decl *declaration : declarations->decls())
        if (const auto *variable = dyn_cast<VarDecl>(declaration);
            variable && followsFrom(phases, variable) &&
            isOnlyRead(variable, loop->getBody()))
          phases.derived.push_back(variable);

  auto constantOf = [&](const Expr *expr) {
    Expr::EvalResult result;
    return expr && expr->EvaluateAsInt(result, part.ast())
               ? result.Val.getInt().tryExtValue()
               : std::nullopt;
  };
  const auto *start = dyn_cast_or_null<DeclStmt>(loop->getInit());
  const auto *test = dyn_cast_or_null<BinaryOperator>(loop->getCond());
  if (start && llvm::is_contained(start->decls(), counter))
    phases.first = constantOf(counter->getInit());
  // What a colour that is skipped would sweep need not exist.
  bool skips = llvm::any_of(
      llvm::concat<const Stmt *const>(part.before, part.after),
      [](const Stmt *statement) {
        return contains(
            statement,
            llvm::IsaPred<BreakStmt, ContinueStmt, ReturnStmt, GotoStmt>);
      });
  if (!skips && phases.first == 0 && test && test->getOpcode() == BO_LT &&
      variableOf(test->getLHS()->IgnoreParenImpCasts()) == counter)
    if (int64_t count = constantOf(test->getRHS()).value_or(0);
        count > 1 && count <= mostColours) {
      phases.count = count;
      phases.isCounter = true;
    }
  return phases;
}

/// Whether the counter decides a size or a pointer of the kernel.
static bool changesFields(const ImportedKernel &kernel, const Phases &phases) {
  const KernelImage &image = kernel.image;
  auto isCounted = [&](HostId id) {
    return image.program[id].kind == HostValue::Kind::Root &&
           isPartOf(phases, kernel.roots[image.program[id].word].variable);
  };
  std::vector<unsigned> shape = shapeArguments(kernel.function());
  return llvm::any_of(
      kernel.function().getArguments(), [&](mlir::BlockArgument argument) {
        unsigned position = argument.getArgNumber();
        return (isa<mlir::MemRefType>(argument.getType()) ||
                llvm::is_contained(shape, position)) &&
               dependsOn(image.program, image.arguments[position], isCounted);
      });
}

void importInPhases(ImportedKernel &kernel, Region &part, const Stmt *loop,
                    Sites &sites) {
  const auto *counted = dyn_cast_or_null<ForStmt>(loop);
  Region phased = part;
  phased.phases = counted ? findCounter(counted, part) : std::nullopt;
  if (!phased.phases || !changesFields(kernel, *phased.phases))
    return;
  Phases &phases = *phased.phases;
  for (unsigned count : {2, 3, 4}) {
    if (phases.isCounter && count != phases.count)
      continue;
    phases.count = count;
    auto result = importRegion(phased, kernel.image.name,
                               *kernel.module->getContext(), sites);
    auto *imported = std::get_if<ImportedKernel>(&result);
    if (imported && !changesFields(*imported, phases) &&
        !findObstacle(*imported, part.clauses.sizes)) {
      kernel = std::move(*imported);
      part = std::move(phased);
      return;
    }
  }
}

} // namespace wafer::frontend
