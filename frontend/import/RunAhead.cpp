// A kernel that is part of a host loop's body goes round that loop by itself,
// for as long as the rest of the body has no work for the host:
//
//   do { statements; } while (the way round needs no host && take it);
//
// So it always ends where the host goes on. Whatever cannot be imported on the
// way round, and any loop or store to an array there, needs the host.

#include "frontend/import/Importer.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace wafer::frontend {

void Importer::tryAhead(Action action) {
  auto isHostNeeded = [&] {
    return scalars.constantOf(asScalar(valueOf(*needsHost))) == 1;
  };
  if (stopped() || isHostNeeded())
    return;
  State before = state;
  action();
  if (!refusal && !isHostNeeded())
    return;
  // The host takes this way round itself, so nothing done on it counts.
  if (branchDepth == 0 && !everyStepCause)
    everyStepCause = refusal ? refusal->location : scalars.location;
  refusal.reset();
  state = std::move(before);
  state[*needsHost] = scalars.boolean(true);
}

/// Runs from the end of the region to its start, and gives whether that needed
/// the host.
Scalar Importer::goRound() {
  const Expr *test = nullptr, *increment = nullptr;
  if (const auto *loop = dyn_cast<ForStmt>(region.loop)) {
    test = loop->getCond();
    increment = loop->getInc();
  } else if (const auto *loop = dyn_cast<WhileStmt>(region.loop)) {
    test = loop->getCond();
  } else {
    test = cast<DoStmt>(region.loop)->getCond();
  }

  Scope scope(*this);
  llvm::SaveAndRestore ahead(
      needsHost, std::optional(newFlag(region.loop, "needs the host")));
  llvm::SaveAndRestore unconditional(branchDepth, 0U);
  // The `do { } while (0)` of a macro, or of the library's checks, is no loop.
  llvm::SaveAndRestore<decltype(onStatement)> unwraps(
      onStatement, [&](const Stmt *statement) {
        if (const auto *once = dyn_cast_or_null<DoStmt>(statement))
          if (std::optional<Scalar> repeats = fold(once->getCond());
              repeats && scalars.constantOf(*repeats) == 0 &&
              !contains(once, llvm::IsaPred<BreakStmt, ContinueStmt>))
            statement = once->getBody();
        tryAhead([&] { executeNow(statement); });
      });
  auto run = [&](ArrayRef<const Stmt *> statements,
                 std::optional<Cell> continued) {
    std::optional<Cell> outerBroke =
        std::exchange(frames.back().broke, std::nullopt);
    std::swap(frames.back().continued, continued);
    executeSequence(statements);
    frames.back().continued = continued;
    frames.back().broke = outerBroke;
  };
  executeSequence(
      ArrayRef<const Stmt *>(region.statements).take_front(region.rebound));
  run(region.after, newFlag(region.loop, "skipped"));
  execute(increment);
  tryAhead([&] {
    Scalar ends =
        scalars.negation(test ? condition(test) : scalars.boolean(true));
    state[*needsHost] =
        scalars.test(Opcode::Or, asScalar(valueOf(*needsHost)), ends);
  });
  run(region.before, std::nullopt);
  return stopped() ? scalars.boolean(true) : asScalar(valueOf(*needsHost));
}

Scalar Importer::mayRunAhead() {
  Scalar allowed = scalars.host(
      {.kind = HostValue::Kind::RunsAhead, .type = ScalarType::I1});
  notes[allowed.host].usuallyTrue = true;
  llvm::SaveAndRestore unchanged(state);
  llvm::SaveAndRestore stillAssigned(assigned);
  return scalars.test(Opcode::And, allowed, scalars.negation(goRound()));
}

bool Importer::isDeclaredOnHost(const VarDecl *variable) {
  return frames.size() == 1 &&
         (llvm::is_contained(region.exported, variable) ||
          llvm::any_of(region.before, [&](const Stmt *statement) {
            const auto *declarations = dyn_cast<DeclStmt>(statement);
            return declarations &&
                   llvm::is_contained(declarations->decls(), variable);
          }));
}

void Importer::reassign(const VarDecl *variable) {
  QualType type = variable->getType();
  const Expr *value = variable->getInit();
  if (!value || variable->isStaticLocal() ||
      (type.isConstant(ast) &&
       value->isConstantInitializer(ast, /*ForRef=*/false)))
    return;
  if (!type->isScalarType() || type->isVariablyModifiedType())
    return void(unsupported(value));
  initialise(rootAddress(variable), type, value);
}

void Importer::executeRegion() {
  everyStepCause.reset();
  if (region.phases)
    return executePhases(0);
  if (!region.loop)
    return executeSequence(region.statements);
  executeLoop(
      {.statement = region.loop, .testsFirst = false, .runsAhead = true});
}

} // namespace wafer::frontend
