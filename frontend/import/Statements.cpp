// Statements, apart from what loops need.

#include "frontend/import/Importer.h"

#include "clang/AST/StmtOpenACC.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace wafer::frontend {

static bool endsInJump(const Stmt *statement) {
  if (const auto *block = dyn_cast<CompoundStmt>(statement))
    return !block->body_empty() && endsInJump(block->body_back());
  return isa<ReturnStmt, BreakStmt, ContinueStmt>(statement);
}

void Importer::executeSequence(ArrayRef<const Stmt *> statements) {
  while (!statements.empty() && !stopped()) {
    const Stmt *statement = statements.consume_front();
    if (const auto *choice = dyn_cast<IfStmt>(statement);
        choice && !choice->getElse() && endsInJump(choice->getThen()))
      return needsHost ? tryAhead([&] { executeIf(choice, statements); })
                       : executeIf(choice, statements);
    execute(statement);
    if (!statements.empty() && scalars.constantOf(isJumping()) != 0)
      return unlessJumping([&] {
        Scope scope(*this);
        executeSequence(statements);
      });
  }
}

/// `rest` follows an `if` that ends in a jump, and so serves as its `else`.
void Importer::executeIf(const IfStmt *statement, ArrayRef<const Stmt *> rest) {
  At at(*this, statement);
  Scope scope(*this);
  execute(statement->getInit());
  execute(statement->getConditionVariableDeclStmt());
  Scalar test;
  if (statement->isConsteval())
    test = scalars.boolean(statement->isNegatedConsteval());
  else if (statement->isConstexpr())
    test = scalars.boolean(statement->getNondiscardedCase(ast) ==
                           statement->getThen());
  else
    test = condition(statement->getCond());
  branch(
      test, [&] { execute(statement->getThen()); },
      [&] {
        Scope inner(*this);
        execute(statement->getElse());
        executeSequence(rest);
      });
}

void Importer::executeSwitch(const SwitchStmt *statement) {
  execute(statement->getInit());
  execute(statement->getConditionVariableDeclStmt());
  Scalar value = scalar(statement->getCond());
  const auto *body = dyn_cast<CompoundStmt>(statement->getBody());
  if (!body)
    return void(unsupported(statement));

  // Each label runs everything after it, up to a `break`.
  SmallVector<const Stmt *> flat;
  SmallVector<std::pair<const CaseStmt *, size_t>> cases;
  std::optional<size_t> fallback;
  for (const Stmt *child : body->body()) {
    for (; const auto *label = dyn_cast<SwitchCase>(child);
         child = label->getSubStmt()) {
      if (isa<DefaultStmt>(label))
        fallback = flat.size();
      else if (!cast<CaseStmt>(label)->getRHS())
        cases.emplace_back(cast<CaseStmt>(label), flat.size());
    }
    flat.push_back(child);
  }
  size_t labels = 0;
  for (const SwitchCase *label = statement->getSwitchCaseList(); label;
       label = label->getNextSwitchCase())
    ++labels;
  if (labels != cases.size() + fallback.has_value())
    return void(unsupported(statement));

  std::optional<Cell> outer =
      std::exchange(frames.back().broke, newFlag(statement, "broke"));
  auto dispatch = [&](auto &self, size_t position) -> void {
    auto runFrom = [&](size_t start) {
      Scope inner(*this);
      executeSequence(ArrayRef(flat).drop_front(start));
    };
    if (position == cases.size())
      return runFrom(fallback.value_or(flat.size()));
    Scalar label =
        scalars.convert(scalar(cases[position].first->getLHS()), value.type);
    branch(
        scalars.test(Opcode::Equal, value, label),
        [&] { runFrom(cases[position].second); },
        [&] { self(self, position + 1); });
  };
  dispatch(dispatch, 0);
  frames.back().broke = outer;
}

void Importer::executeReturn(const ReturnStmt *statement) {
  const Expr *value = statement->getRetValue();
  if (value && frames.size() > 1) {
    QualType type = frames.back().function->getReturnType();
    Address result = frames.back().result;
    if (type->isVoidType())
      discard(value);
    else
      initialise(result, type, value);
  }
  jump(frames.back().returned, "return");
}

/// Worksharing only says what may run in parallel, but it gives some variables
/// private copies, which leave the originals as they were.
void Importer::executeDirective(const OMPExecutableDirective *directive) {
  OpenMPDirectiveKind kind = directive->getDirectiveKind();
  llvm::SaveAndRestore inTeam(ownsTeam,
                              ownsTeam || isOpenMPParallelDirective(kind) ||
                                  isOpenMPTeamsDirective(kind) ||
                                  isOpenMPTargetExecutionDirective(kind));
  if (!ownsTeam &&
      isa<OMPBarrierDirective, OMPFlushDirective, OMPTaskwaitDirective,
          OMPCriticalDirective, OMPAtomicDirective, OMPOrderedDirective>(
          directive))
    failAsHostWork("this waits for other threads, which the wafer cannot do; "
                   "put the pragma outside the parallel region");
  if (!ownsTeam &&
      (isOpenMPWorksharingDirective(kind) ||
       isOpenMPDistributeDirective(kind) || kind == llvm::omp::OMPD_loop ||
       kind == llvm::omp::OMPD_master || kind == llvm::omp::OMPD_masked))
    fail("this shares its work among threads, each of which would launch all "
         "of it; put the pragma outside the parallel region");
  if (directive->isStandaloneDirective())
    return;
  SmallVector<const Expr *> privates, lasts;
  if (const auto *loop = dyn_cast<OMPLoopDirective>(directive);
      loop && !isOpenMPSimdDirective(kind))
    llvm::append_range(privates, loop->counters());
  for (const OMPClause *clause : directive->clauses()) {
    if (const auto *list = dyn_cast<OMPPrivateClause>(clause))
      llvm::append_range(privates, list->varlist());
    else if (const auto *list = dyn_cast<OMPFirstprivateClause>(clause))
      llvm::append_range(privates, list->varlist());
    else if (const auto *list = dyn_cast<OMPLastprivateClause>(clause))
      llvm::append_range(lasts, list->varlist());
  }
  auto variableOf = [](const Expr *expr) -> const VarDecl * {
    const auto *name = dyn_cast_or_null<DeclRefExpr>(expr);
    return name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
  };

  SmallVector<std::tuple<Address, QualType, Value>> originals;
  const SourceManager &sources = ast.getSourceManager();
  for (const Expr *name : privates) {
    const VarDecl *variable = variableOf(name);
    if (!variable || variable->isImplicit() ||
        !variable->getType()->isScalarType() ||
        sources.isBeforeInTranslationUnit(directive->getBeginLoc(),
                                          variable->getLocation()) ||
        llvm::is_contained(llvm::map_range(lasts, variableOf), variable))
      continue;
    Address address = variableAddress(variable);
    originals.emplace_back(address, variable->getType(),
                           load(address, variable->getType()));
  }
  execute(directive->getRawStmt());
  for (const auto &[address, type, value] : originals)
    store(address, type, value);
}

void Importer::execute(const Stmt *statement) {
  if (onStatement)
    return onStatement(statement);
  if (needsHost)
    tryAhead([&] { executeNow(statement); });
  else
    executeNow(statement);
}

void Importer::executeNow(const Stmt *statement) {
  if (!statement || stopped() || isa<NullStmt>(statement))
    return;
  At at(*this, statement);
  if (const auto *node = dyn_cast<DeclStmt>(statement)) {
    for (const Decl *declaration : node->decls()) {
      if (const auto *variable = dyn_cast<VarDecl>(declaration))
        declare(variable);
      else if (const auto *alias = dyn_cast<TypedefNameDecl>(declaration))
        bindArraySizes(alias->getUnderlyingType());
    }
    return;
  }

  Scope scope(*this);
  if (const Stmt *inner = markedStatement(statement)) {
    execute(inner);
  } else if (const auto *node = dyn_cast<Expr>(statement)) {
    discard(node);
  } else if (const auto *node = dyn_cast<CompoundStmt>(statement)) {
    executeSequence({node->body_begin(), node->body_end()});
  } else if (const auto *node = dyn_cast<IfStmt>(statement)) {
    executeIf(node, {});
  } else if (const auto *node = dyn_cast<ForStmt>(statement);
             node && !node->getConditionVariable()) {
    execute(node->getInit());
    executeLoop({node, node->getCond(), node->getInc(), node->getBody()});
  } else if (const auto *node = dyn_cast<WhileStmt>(statement);
             node && !node->getConditionVariable()) {
    executeLoop({node, node->getCond(), nullptr, node->getBody()});
  } else if (const auto *node = dyn_cast<DoStmt>(statement)) {
    executeLoop({node, node->getCond(), nullptr, node->getBody(), nullptr,
                 /*testsFirst=*/false});
  } else if (const auto *node = dyn_cast<CXXForRangeStmt>(statement)) {
    execute(node->getInit());
    execute(node->getRangeStmt());
    execute(node->getBeginStmt());
    execute(node->getEndStmt());
    executeLoop({node, node->getCond(), node->getInc(), node->getBody(),
                 node->getLoopVarStmt()});
  } else if (const auto *node = dyn_cast<SwitchStmt>(statement)) {
    executeSwitch(node);
  } else if (const auto *node = dyn_cast<ReturnStmt>(statement)) {
    executeReturn(node);
  } else if (isa<BreakStmt>(statement)) {
    jump(frames.back().broke, "break");
  } else if (isa<ContinueStmt>(statement)) {
    jump(frames.back().continued, "continue");
  } else if (const auto *node = dyn_cast<AttributedStmt>(statement)) {
    execute(node->getSubStmt());
  } else if (const auto *node = dyn_cast<OMPExecutableDirective>(statement)) {
    executeDirective(node);
  } else if (const auto *node = dyn_cast<OMPCanonicalLoop>(statement)) {
    execute(node->getLoopStmt());
  } else if (isa<OpenACCConstructStmt>(statement)) {
    for (const Stmt *child : statement->children())
      execute(child);
  } else {
    unsupported(statement);
  }
}

} // namespace wafer::frontend
