#include "lowering/Raise/Raise.h"

#include "dialects/Stencil/Stencil.h"
#include "lowering/Raise/ImportedForm.h"
#include "lowering/Raise/Program.h"
#include "lowering/Raise/Roles.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace wafer {

using namespace raising;

void RaiseFailure::emit() const {
  InFlightDiagnostic error = emitError(location, message);
  if (noteLocation)
    error.attachNote(*noteLocation) << note;
}

std::vector<unsigned> shapeArguments(func::FuncOp function) {
  Roles roles(function);
  std::vector<unsigned> positions;
  for (BlockArgument argument : function.getArguments())
    if (argument.getType().isIntOrIndex() &&
        (roles.isShape(argument) || roles.isTraced(argument) ||
         function.getArgAttr(argument.getArgNumber(),
                             imported::windowAttribute)))
      positions.push_back(argument.getArgNumber());
  return positions;
}

bool hasTablesInTime(func::FuncOp function) {
  return Roles(function).hasTablesInTime();
}

bool isOneSweep(func::FuncOp function) {
  SmallVector<scf::ForOp> outermost;
  bool hasInner = false;
  function.walk([&](scf::ForOp loop) {
    if (loop->getParentOfType<LoopLikeOpInterface>())
      hasInner = true;
    else
      outermost.push_back(loop);
  });
  return hasInner && outermost.size() == 1 &&
         Roles(function).visitsCells(outermost[0]);
}

/// A short loop that fails as an axis, such as one over a radius or over
/// components, may work unrolled.
static void unrollSuspect(const Program &program, const Roles &roles,
                          const Failure &failure, Hints &hints) {
  constexpr int64_t mostNeighbours = 64, mostComponents = 27;
  Operation *best = nullptr;
  auto cost = [&](Operation *loop) {
    return std::pair(roles.hasStores(loop), program.trips.at(loop));
  };
  for (const Term *suspect : llvm::reverse(failure.suspects)) {
    Operation *loop = suspect->owner;
    if (!program.trips.contains(loop) || hints.unrolled.contains(loop))
      continue;
    // A nest has one loop over components, and a stale value is no sign of it.
    if (roles.hasStores(loop) &&
        (suspect->kind == Term::Kind::Previous ||
         llvm::any_of(hints.unrolled, [&](Operation *other) {
           return roles.hasStores(other) &&
                  (other->isAncestor(loop) || loop->isAncestor(other));
         })))
      continue;
    // The only loop over cells would leave no sweep. One over points, as over
    // a line of receivers, stands beside a longer one.
    bool hasOtherAxis = llvm::any_of(program.trips, [&](const auto &entry) {
      return entry.first != loop && !hints.unrolled.contains(entry.first) &&
             (loop->isAncestor(entry.first) || entry.first->isAncestor(loop) ||
              (roles.hasStores(loop) && entry.second > program.trips.at(loop)));
    });
    if (hasOtherAxis &&
        cost(loop).second <=
            (roles.hasStores(loop) ? mostComponents : mostNeighbours) &&
        (!best || cost(loop) < cost(best)))
      best = loop;
  }
  if (best)
    hints.unrolled.insert(best);
}

/// Starts afresh without one of the choices that may have led astray.
static void giveUpOneHint(Hints &hints) {
  Hints fresh{.cutsAtDivisions = hints.cutsAtDivisions,
              .mayPad = hints.mayPad,
              .mayFindComponents = hints.mayFindComponents};
  if (!hints.padded.empty())
    fresh.mayPad = false;
  else if (!hints.components.empty())
    fresh.mayFindComponents = false;
  else if (hints.hasCutAtDivision)
    fresh.cutsAtDivisions = false;
  else
    return;
  hints = fresh;
}

static Outcome attempt(Program &program, const Roles &roles,
                       ArrayRef<Word> arguments, Hints &hints,
                       RaisedKernel &kernel) {
  Hints given = hints;
  Outcome failure = evaluateProgram(program, roles, arguments, hints);
  if (failure || hints != given || program.accesses.empty())
    return failure;
  failure = sliceBySteps(program);
  if (!failure)
    failure = recoverArrays(program, hints);
  if (!failure && hints == given)
    failure = checkDependences(program, hints);
  if (!failure && hints == given)
    failure = emitKernel(program, kernel);
  return failure;
}

std::variant<RaisedKernel, RaiseFailure> raiseKernel(func::FuncOp function,
                                                     ArrayRef<Word> arguments) {
  function.getContext()
      ->loadDialect<stencil::StencilDialect, arith::ArithDialect,
                    math::MathDialect, memref::MemRefDialect,
                    scf::SCFDialect>();
  Roles roles(function);
  if (Operation *test = findTestOfClock(function))
    return atEachStep(refuse(
        test->getLoc(),
        "this tests a double that the loop adds up, and in the wafer's floats "
        "it could turn a step early or late; count the steps in an int"));
  Hints hints;
  Outcome telling;
  // Each attempt but the last adds a hint about a loop, or drops them all and
  // forbids one kind. That leaves a loop a dozen or so in each of four rounds.
  constexpr size_t attemptsForEachLoop = 64;
  size_t attempts = 1;
  function.walk([&](scf::ForOp) { attempts += attemptsForEachLoop; });
  while (attempts-- > 0) {
    Program program(function);
    RaisedKernel kernel;
    Hints given = hints;
    Outcome failure = attempt(program, roles, arguments, hints, kernel);
    if (hints != given)
      continue;
    if (!failure) {
      if (kernel.binding.fields.empty())
        return RaisedKernel();
      return kernel;
    }
    if (!hints.padded.empty() && failure->suspects.empty()) {
      hints.padded.clear();
      hints.mayPad = false;
      continue;
    }
    // Unrolling a loop over a radius is routine, so what fails after that is
    // the true cause. What fails after unrolling any other loop is not.
    // Nor is what fails once a flat loop is no longer cut into rows.
    bool isCut = hints.cutsAtDivisions || !telling || !telling->dependsOnStep;
    if (!telling ||
        (isCut && llvm::none_of(hints.unrolled, [&](Operation *loop) {
           return roles.hasStores(loop);
         })))
      telling = failure;
    unrollSuspect(program, roles, *failure, hints);
    if (hints == given)
      giveUpOneHint(hints);
    if (hints == given)
      break;
  }
  return telling.value_or(refuseSizes(function.getLoc(),
                                      "these loops fit no grid at these sizes; "
                                      "give each sweep a pragma of its own"));
}

namespace {

struct RaisePass : PassWrapper<RaisePass, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(RaisePass)

  RaisePass() = default;
  RaisePass(const RaisePass &other) : PassWrapper(other) {}

  StringRef getArgument() const override { return "raise-to-stencil"; }
  StringRef getDescription() const override {
    return "Raise loops over memrefs to sweeps over fields";
  }
  void getDependentDialects(DialectRegistry &registry) const override {
    registry
        .insert<stencil::StencilDialect, arith::ArithDialect, math::MathDialect,
                memref::MemRefDialect, scf::SCFDialect>();
  }

  LogicalResult raiseFunction(func::FuncOp function) {
    SmallVector<Word> arguments =
        llvm::to_vector(llvm::seq<Word>(function.getNumArguments()));
    std::vector<unsigned> shape = shapeArguments(function);
    if (shape.size() != sizes.size())
      return function.emitError()
             << "has " << shape.size()
             << " arguments that are sizes; give their values with sizes=N,...";
    for (auto [position, value] : llvm::zip(shape, sizes))
      arguments[position] = value;
    auto result = raiseKernel(function, arguments);
    if (auto *failure = std::get_if<RaiseFailure>(&result)) {
      failure->emit();
      return mlir::failure();
    }
    if (ModuleOp raised = *std::get<RaisedKernel>(result).module) {
      raised.getBody()->front().moveBefore(function);
      function.erase();
    }
    return success();
  }

  void runOnOperation() override {
    for (auto function :
         llvm::make_early_inc_range(getOperation().getOps<func::FuncOp>()))
      if (!function.isDeclaration() && failed(raiseFunction(function)))
        signalPassFailure();
  }

  ListOption<int64_t> sizes{
      *this, "sizes",
      llvm::cl::desc("The value of each argument that is a size, in order")};
};

} // namespace

void registerRaisePass() { PassRegistration<RaisePass>(); }

} // namespace wafer
