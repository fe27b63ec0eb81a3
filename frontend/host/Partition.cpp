#include "frontend/host/Partition.h"

#include "frontend/host/Survey.h"
#include "frontend/source/Syntax.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/AST/StmtOpenMP.h"
#include <set>

using namespace clang;

namespace wafer::frontend {
namespace {

bool canRunAhead(const Stmt *node) {
  if (const auto *loop = dyn_cast<ForStmt>(node))
    return !loop->getConditionVariable();
  if (const auto *loop = dyn_cast<WhileStmt>(node))
    return !loop->getConditionVariable();
  return isa<DoStmt>(node);
}

bool assignsElement(const Stmt *node) {
  const auto *assignment = dyn_cast<BinaryOperator>(node);
  return assignment && assignment->isAssignmentOp() &&
         contains(assignment->getLHS(), [](const Stmt *part) {
           const auto *pointer = dyn_cast<UnaryOperator>(part);
           return isa<ArraySubscriptExpr, CallExpr>(part) ||
                  (pointer && pointer->getOpcode() == UO_Deref);
         });
}

/// Whether `test` holds in `node`, or in a function of the user's that it
/// calls.
bool reaches(const Stmt *node, llvm::function_ref<bool(const Stmt *)> test) {
  llvm::SetVector<const Stmt *> bodies;
  bodies.insert(node);
  for (size_t i = 0; i < bodies.size(); ++i)
    if (contains(bodies[i], [&](const Stmt *part) {
          const auto *call = dyn_cast<CallExpr>(part);
          const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
          if (callee && callee->getBody() &&
              !callee->getASTContext().getSourceManager().isInSystemHeader(
                  callee->getBody()->getBeginLoc()))
            bodies.insert(callee->getBody());
          return test(part);
        }))
      return true;
  return false;
}

bool looksLikeSweep(const Stmt *node) {
  return isLoop(node) && reaches(node, assignsElement);
}

/// A sweep that does more than copy or fill.
bool computesElements(const Stmt *node) {
  return isLoop(node) && reaches(node, [](const Stmt *part) {
           const auto *assignment = dyn_cast<BinaryOperator>(part);
           return assignsElement(part) &&
                  (assignment->isCompoundAssignmentOp() ||
                   isa<BinaryOperator>(
                       assignment->getRHS()->IgnoreParenCasts()));
         });
}

bool callsMpi(const Stmt *statement) {
  return reaches(statement, [](const Stmt *node) {
    const auto *call = dyn_cast<CallExpr>(node);
    const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
    return callee && callee->getIdentifier() &&
           callee->getName().starts_with("MPI_");
  });
}

/// Whether the statement plainly has work for the host, such as output, even if
/// the importer stopped at something else first.
bool hasHostWork(const Stmt *statement, const Refusal &cause) {
  return cause.isHostWork || reaches(statement, [](const Stmt *node) {
           const auto *call = dyn_cast<CallExpr>(node);
           const FunctionDecl *callee =
               call ? call->getDirectCallee() : nullptr;
           if (!callee)
             return call || isa<CXXThrowExpr>(node);
           const auto *result = call->getType()->getAsCXXRecordDecl();
           if (result && result->getIdentifier() &&
               result->getName() == "basic_ostream")
             return true;
           // Of the functions that Clang knows, the rest compute, copy or
           // check.
           StringRef name = callee->getIdentifier() ? callee->getName() : "";
           if (callee->getBuiltinID())
             return name.contains("printf") || name == "fwrite";
           return !callee->isDefined() && !callee->isNoReturn();
         });
}

/// The arrays, pointers and objects that a statement names.
std::set<const ValueDecl *> buffersOf(const Stmt *statement) {
  std::set<const ValueDecl *> buffers;
  contains(statement, [&](const Stmt *node) {
    const ValueDecl *named = nullptr;
    if (const auto *name = dyn_cast<DeclRefExpr>(node))
      named = dyn_cast<VarDecl>(name->getDecl());
    else if (const auto *member = dyn_cast<MemberExpr>(node))
      named = dyn_cast<FieldDecl>(member->getMemberDecl());
    if (named && !named->getType().getNonReferenceType()->isArithmeticType())
      buffers.insert(named);
    return false;
  });
  return buffers;
}

bool isUsedIn(const VarDecl *variable, ArrayRef<Stmt *> statements) {
  return llvm::any_of(statements, [&](const Stmt *statement) {
    return contains(statement, [&](const Stmt *node) {
      const auto *name = dyn_cast<DeclRefExpr>(node);
      return name && name->getDecl() == variable;
    });
  });
}

/// Whether the statement declares something that `later` needs.
bool declaresFor(const Stmt *statement, ArrayRef<Stmt *> later) {
  const auto *declarations = dyn_cast<DeclStmt>(statement);
  return declarations &&
         llvm::any_of(declarations->decls(), [&](const Decl *declaration) {
           const auto *variable = dyn_cast<VarDecl>(declaration);
           return !variable || isa<DecompositionDecl>(variable) ||
                  isUsedIn(variable, later);
         });
}

/// A plain variable that can be declared before a launch and assigned by it.
VarDecl *exportable(Stmt *statement) {
  auto *declarations = dyn_cast<DeclStmt>(statement);
  auto *variable = declarations && declarations->isSingleDecl()
                       ? dyn_cast<VarDecl>(declarations->getSingleDecl())
                       : nullptr;
  if (!variable || !variable->hasLocalStorage() ||
      !variable->getType()->isScalarType() ||
      variable->getType()->isVariablyModifiedType() || !variable->hasInit() ||
      variable->getInitStyle() != VarDecl::CInit ||
      variable->getInit()->isConstantInitializer(variable->getASTContext(),
                                                 /*ForRef=*/false))
    return nullptr;
  return variable;
}

bool declaresReference(const Stmt *statement) {
  const auto *declarations = dyn_cast<DeclStmt>(statement);
  return declarations &&
         llvm::any_of(declarations->decls(), [](const Decl *declaration) {
           const auto *variable = dyn_cast<VarDecl>(declaration);
           return variable && variable->getType()->isReferenceType();
         });
}

class Partitioner {
public:
  Partitioner(const Region &whole, const Refusal &cause,
              mlir::MLIRContext &context, Sites &sites)
      : whole(whole), wholeCause(cause), context(context), sites(sites) {}

  /// Looks for kernels inside a statement that cannot be imported.
  void descend(Stmt *statement, const Refusal &cause);

  std::vector<Region> parts;
  std::optional<Refusal> error;
  /// Why functions that seem to sweep stay on the host.
  std::vector<Refusal> missed;
  /// Whether a sweep has constant bounds that leave it no cell.
  bool hasEmptySweep = false;

private:
  enum class Role { Host, Plain, Sweep };

  Region partOf(MutableArrayRef<Stmt *> statements) const;
  Role classify(Stmt *&statement, std::optional<Refusal> &cause);
  void leavePackingToHost(ArrayRef<Stmt *> statements,
                          MutableArrayRef<Role> roles) const;
  void split(MutableArrayRef<Stmt *> statements, const Stmt *loop);
  bool canRebind(MutableArrayRef<Stmt *> declarations, const Region &part);
  void splitChild(Stmt *parent, const Stmt *child, const Stmt *loop);

  /// How deep the loops around each sweep's accesses nest.
  llvm::DenseMap<const Stmt *, unsigned> depths;
  const Region &whole;
  const Refusal &wholeCause;
  mlir::MLIRContext &context;
  Sites &sites;
};

Region Partitioner::partOf(MutableArrayRef<Stmt *> statements) const {
  Region part = whole;
  part.slots = statements;
  part.statements.assign(statements.begin(), statements.end());
  part.isPart = true;
  return part;
}

Partitioner::Role Partitioner::classify(Stmt *&statement,
                                        std::optional<Refusal> &cause) {
  auto result = importRegion(partOf(statement), "probe", context, sites);
  if (const auto *refusal = std::get_if<Refusal>(&result)) {
    cause = *refusal;
    return Role::Host;
  }
  // A snapshot, as in `if (t % 10 == 0) copy(frames[t / 10], u)`.
  if (isa<IfStmt>(statement) && !reaches(statement, computesElements) &&
      std::get<ImportedKernel>(result)
          .module
          ->walk([&](mlir::Operation *op) {
            return op->getLoc() == wholeCause.location
                       ? mlir::WalkResult::interrupt()
                       : mlir::WalkResult::advance();
          })
          .wasInterrupted() &&
      wholeCause.isHostWork) {
    cause = wholeCause;
    return Role::Host;
  }
  unsigned &deepest = depths[statement];
  std::get<ImportedKernel>(result).module->walk(
      [&](mlir::memref::ViewOp access) {
        unsigned depth = 0;
        for (mlir::Operation *op = access; op; op = op->getParentOp())
          depth += isa<mlir::scf::ForOp>(op);
        deepest = std::max(deepest, depth);
      });
  hasEmptySweep |= deepest == 0 && reaches(statement, looksLikeSweep);
  return deepest > 0 ? Role::Sweep : Role::Plain;
}

/// Loops that copy faces to and from the buffers of MPI belong with its calls.
void Partitioner::leavePackingToHost(ArrayRef<Stmt *> statements,
                                     MutableArrayRef<Role> roles) const {
  unsigned deepest = 0;
  std::set<const ValueDecl *> messages;
  for (const Stmt *statement : statements) {
    deepest = std::max(deepest, depths.lookup(statement));
    if (callsMpi(statement))
      messages.merge(buffersOf(statement));
  }
  for (const Stmt *statement : statements)
    if (depths.lookup(statement) == deepest)
      for (const ValueDecl *buffer : buffersOf(statement))
        messages.erase(buffer);
  for (auto [statement, role] : llvm::zip(statements, roles))
    if (role == Role::Sweep &&
        llvm::any_of(buffersOf(statement), [&](const ValueDecl *buffer) {
          return messages.contains(buffer);
        }))
      role = Role::Host;
}

/// Whether declarations mean the same after the part that follows them.
bool Partitioner::canRebind(MutableArrayRef<Stmt *> declarations,
                            const Region &part) {
  for (Stmt *&statement : declarations) {
    auto alone = importRegion(partOf(statement), "probe", context, sites);
    const auto *imported = std::get_if<ImportedKernel>(&alone);
    if (!isa<DeclStmt>(statement) || !imported ||
        !imported->image.outputs.empty() ||
        !surveyStatement(whole, statement, context, sites)
             .image.touches.empty())
      return false;
  }
  // They read only pointers and plain variables, then.
  auto result = importRegion(part, "probe", context, sites);
  const auto *kernel = std::get_if<ImportedKernel>(&result);
  return kernel &&
         llvm::all_of(kernel->image.outputs,
                      [&](const KernelImage::Output &output) {
                        const HostProgram &program = kernel->image.program;
                        const HostValue &address =
                            program[program[output.before].operands[0]];
                        const auto *variable =
                            address.kind == HostValue::Kind::Root
                                ? dyn_cast_or_null<VarDecl>(
                                      kernel->roots[address.word].variable)
                                : nullptr;
                        return variable && variable->hasLocalStorage() &&
                               variable->getType()->isArithmeticType() &&
                               program[output.before].type != ScalarType::I64 &&
                               !isUsedIn(variable, declarations);
                      });
}

/// `loop` is set if the statements are its whole body.
void Partitioner::split(MutableArrayRef<Stmt *> statements, const Stmt *loop) {
  SmallVector<Role> roles;
  SmallVector<std::optional<Refusal>> causes(statements.size());
  for (auto [statement, cause] : llvm::zip(statements, causes))
    roles.push_back(classify(statement, cause));
  leavePackingToHost(statements, roles);
  // Beside a sweep, a branch with work for the host is the occasional output,
  // and its loops run where the arrays then are. So do those of an exchange.
  bool hasSweep = llvm::is_contained(roles, Role::Sweep);
  for (auto [statement, cause] : llvm::zip(statements, causes)) {
    if (!cause)
      continue;
    bool isOutput =
        loop && isa<IfStmt>(statement) && hasHostWork(statement, *cause);
    bool isExchange =
        callsMpi(statement) && !reaches(statement, computesElements);
    if (!hasSweep || !(isOutput || isExchange))
      descend(statement, *cause);
  }
  for (size_t begin = 0; begin < statements.size();) {
    size_t limit = std::find(roles.begin() + begin, roles.end(), Role::Host) -
                   roles.begin();
    size_t sweep =
        std::find(roles.begin() + begin, roles.begin() + limit, Role::Sweep) -
        roles.begin();
    // No launch can assign a reference. If the host needs one, the kernel ends
    // before the swap, and the host binds the reference after the launch.
    size_t reference =
        std::find_if(statements.begin() + begin, statements.begin() + sweep,
                     declaresReference) -
        statements.begin();
    bool rebinds =
        loop && sweep < limit &&
        llvm::any_of(
            statements.slice(reference, sweep - reference),
            [&](const Stmt *statement) {
              return declaresFor(statement, statements.drop_front(limit));
            });
    while (rebinds && roles[limit - 1] != Role::Sweep)
      --limit;
    // What the host needs later is declared on the host, if it can be.
    size_t end = sweep;
    while (end < limit &&
           (!declaresFor(statements[end], statements.drop_front(limit)) ||
            (roles[end] == Role::Sweep && exportable(statements[end]))))
      ++end;
    for (size_t i = end; i-- > sweep;)
      if (declaresFor(statements[i], statements.drop_front(end)) &&
          !exportable(statements[i]))
        end = i;
    for (size_t i = begin; i < sweep; ++i)
      if (declaresFor(statements[i], statements.drop_front(end)))
        begin = i + 1;

    if (end > sweep) {
      Region &part =
          parts.emplace_back(partOf(statements.slice(begin, end - begin)));
      for (Stmt *statement : part.statements)
        if (declaresFor(statement, statements.drop_front(end)))
          part.exported.push_back(exportable(statement));
      if (rebinds &&
          canRebind(statements.slice(reference, begin - reference), part)) {
        part.rebound = begin - reference;
        begin = reference;
        part.slots = statements.slice(begin, end - begin);
        part.statements.assign(part.slots.begin(), part.slots.end());
      }
      part.loop = loop;
      part.before.assign(statements.begin(), statements.begin() + begin);
      part.after.assign(statements.begin() + end, statements.end());
    } else if (sweep < limit) {
      missed.push_back(
          {sites.locationOf(statements[sweep]->getBeginLoc(), {}),
           "its result is needed by a later statement that runs "
           "on the host; declare the variable first, and assign it here"});
    }
    begin = std::max(end, sweep + 1);
  }
}

void Partitioner::splitChild(Stmt *parent, const Stmt *child,
                             const Stmt *loop) {
  if (!child)
    return;
  Stmt *&slot = *llvm::find(parent->children(), child);
  if (auto *block = dyn_cast<CompoundStmt>(slot))
    split({block->body_begin(), block->body_end()}, loop);
  else
    split(slot, loop);
}

void Partitioner::descend(Stmt *statement, const Refusal &cause) {
  size_t known = parts.size();
  if (!hasHostWork(statement, cause) && reaches(statement, looksLikeSweep)) {
    error = error.value_or(cause);
    return;
  }
  if (const Stmt *inner = markedStatement(statement))
    return descend(const_cast<Stmt *>(inner), cause);
  if (auto *attributed = dyn_cast<AttributedStmt>(statement))
    return descend(attributed->getSubStmt(), cause);
  if (auto *block = dyn_cast<CompoundStmt>(statement))
    return split({block->body_begin(), block->body_end()}, nullptr);
  if (auto *choice = dyn_cast<IfStmt>(statement)) {
    splitChild(choice, choice->getThen(), nullptr);
    return splitChild(choice, choice->getElse(), nullptr);
  }
  if (isLoop(statement)) {
    const Stmt *body = isa<DoStmt>(statement)
                           ? cast<DoStmt>(statement)->getBody()
                           : llvm::to_vector(statement->children()).back();
    splitChild(statement, body, canRunAhead(statement) ? statement : nullptr);
  }
  if (parts.size() > known || hasEmptySweep)
    return;
  if (contains(statement, looksLikeSweep))
    error = error.value_or(cause);
  else if (reaches(statement, looksLikeSweep))
    missed.push_back(cause);
}

} // namespace

std::vector<Region> partitionRegion(const Region &region, const Refusal &cause,
                                    mlir::MLIRContext &context, Sites &sites) {
  Stmt *statement = region.statements.front();
  Partitioner partitioner(region, cause, context, sites);
  // Such a `break` would leave the marker, and not the loop around it.
  if (!contains(statement, llvm::IsaPred<BreakStmt>, [](const Stmt *node) {
        return isLoop(node) || isa<SwitchStmt>(node);
      }))
    partitioner.descend(statement, cause);
  if (!partitioner.error && partitioner.parts.empty() &&
      partitioner.missed.empty() && partitioner.hasEmptySweep &&
      cause.isHostWork) {
    diagnose(region.ast().getDiagnostics(), DiagnosticsEngine::Warning,
             region.annotation.getBegin(),
             "this statement sweeps over no array, so it stays on the host");
    return {};
  }
  // Each part is imported with the way round its loop, past all the others.
  constexpr size_t mostParts = 100;
  if (partitioner.parts.size() > mostParts)
    partitioner.error = {
        sites.locationOf(partitioner.parts[mostParts].begin(), {}),
        "work for the host cuts this statement into more than " +
            std::to_string(mostParts) +
            " kernels; split it among several pragmas"};
  if (partitioner.error || partitioner.parts.empty()) {
    Refusal reason =
        partitioner.missed.empty() ? cause : partitioner.missed.front();
    reportRefusal(partitioner.error.value_or(reason), region, sites);
    return {};
  }
  for (const Refusal &reason : partitioner.missed) {
    sites.report(DiagnosticsEngine::Warning, reason.location,
                 "a loop over an array stays on the host: " + reason.message);
    sites.noteCalls(reason.location);
  }
  llvm::sort(partitioner.parts, [&](const Region &a, const Region &b) {
    return region.ast().getSourceManager().isBeforeInTranslationUnit(
        a.statements[0]->getBeginLoc(), b.statements[0]->getBeginLoc());
  });
  return std::move(partitioner.parts);
}

} // namespace wafer::frontend
