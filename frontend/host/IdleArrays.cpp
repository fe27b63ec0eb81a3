#include "frontend/host/IdleArrays.h"

#include "frontend/host/Mirror.h"
#include "lowering/Raise/ImportedForm.h"
#include "lowering/Raise/Roles.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;

namespace wafer::frontend {
namespace {

using Kind = HostValue::Kind;

/// The body of a branch, or of an inner loop, in a counted loop of steps.
struct Occasional {
  mlir::Region *region;
  scf::ForOp steps;
};

class Sparer : Mirror {
public:
  using Mirror::Mirror;
  void run();

private:
  Known isEntered(mlir::Region &region, Step &step);
  Known isEverEntered(Occasional code);
  bool dependsOnStepAlone(Occasional code);
  void enterOnlyIf(mlir::Region &region, HostId condition);
};

Mirror::Known Sparer::isEntered(mlir::Region &region, Step &step) {
  if (auto loop = dyn_cast<scf::ForOp>(region.getParentOp())) {
    Known lower = copy(loop.getLowerBound(), step),
          upper = copy(loop.getUpperBound(), step);
    return lower && upper ? Known(kernel.apply(Opcode::Less, ScalarType::I1,
                                               {*lower, *upper}))
                          : std::nullopt;
  }
  auto choice = dyn_cast<scf::IfOp>(region.getParentOp());
  Known test = choice ? copy(choice.getCondition(), step) : std::nullopt;
  if (!test || &region == &choice.getThenRegion())
    return test;
  return kernel.apply(
      Opcode::Xor, ScalarType::I1,
      {*test, kernel.append({.type = ScalarType::I1, .word = 1})});
}

/// Counts the steps up to the first that enters it.
Mirror::Known Sparer::isEverEntered(Occasional code) {
  Step step;
  Known lower = copy(code.steps.getLowerBound(), step),
        upper = copy(code.steps.getUpperBound(), step),
        stride = copy(code.steps.getStep(), step);
  if (!lower || !upper || !stride)
    return std::nullopt;
  HostId counter = kernel.append({Kind::Counter});
  step[code.steps.getInductionVar()] = counter;
  Known entered = isEntered(*code.region, step);
  if (!entered)
    return std::nullopt;
  HostId isStep = kernel.apply(Opcode::Less, ScalarType::I1, {counter, *upper});
  HostId goesOn =
      kernel.apply(Opcode::Select, ScalarType::I1,
                   {*entered, kernel.append({.type = ScalarType::I1}), isStep});
  return kernel.append(
      {.kind = Kind::Repeat,
       .type = ScalarType::I1,
       .operands = {
           kernel.append({.word = INT64_MAX}), goesOn, isStep, counter, *lower,
           kernel.apply(Opcode::Add, ScalarType::I64, {counter, *stride})}});
}

bool Sparer::dependsOnStepAlone(Occasional code) {
  size_t size = image.program.size();
  Step outside;
  bool result = !isEntered(*code.region, outside) && isEverEntered(code);
  image.program.resize(size);
  return result;
}

void Sparer::enterOnlyIf(mlir::Region &region, HostId condition) {
  kernel.notes[condition].usuallyTrue = true;
  mlir::Value flag = kernel.appendArgument(condition, "is_reached");
  Operation *op = region.getParentOp();
  OpBuilder builder(op);
  auto unlessIdle = [&](mlir::Value usual, mlir::Value idle) {
    return arith::SelectOp::create(builder, op->getLoc(), flag, usual, idle)
        .getResult();
  };
  if (auto loop = dyn_cast<scf::ForOp>(op))
    return loop.setUpperBound(
        unlessIdle(loop.getUpperBound(), loop.getLowerBound()));
  op->setOperand(0, unlessIdle(op->getOperand(0),
                               imported::createConstant(
                                   builder, op->getLoc(), ScalarType::I1,
                                   region.getRegionNumber())));
}

void Sparer::run() {
  func::FuncOp function = kernel.function();
  raising::Roles roles(function);
  llvm::SetVector<mlir::Region *> guarded;
  SmallVector<Occasional> found;
  for (BlockArgument array : function.getArguments()) {
    if (!isa<MemRefType>(array.getType()))
      continue;
    SmallVector<Occasional> around;
    auto isOccasional = [&](Operation *use) {
      SmallVector<scf::ForOp> loops;
      for (auto loop = use->getParentOfType<scf::ForOp>(); loop;
           loop = loop->getParentOfType<scf::ForOp>())
        loops.push_back(loop);
      // Raise itself finds how far a table is used.
      if (loops.size() < 2 || roles.visitsCells(loops.back()))
        return false;
      size_t known = around.size();
      for (mlir::Region *region = use->getParentRegion();
           region->getParentOp() != loops.back();
           region = region->getParentRegion())
        if (dependsOnStepAlone({region, loops.back()}))
          around.push_back({region, loops.back()});
      return around.size() > known;
    };
    if (llvm::all_of(array.getUsers(), isOccasional))
      llvm::copy_if(around, std::back_inserter(found), [&](Occasional code) {
        return guarded.insert(code.region);
      });
  }
  for (Occasional code : found)
    enterOnlyIf(*code.region, *isEverEntered(code));
}

} // namespace

void spareIdleArrays(ImportedKernel &kernel) { Sparer(kernel).run(); }

} // namespace wafer::frontend
