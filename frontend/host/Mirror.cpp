#include "frontend/host/Mirror.h"

#include "lowering/Raise/ImportedForm.h"

using namespace mlir;

namespace wafer::frontend {

using Kind = HostValue::Kind;
using Known = Mirror::Known;

Known Mirror::compute(OpResult result, Step &step) {
  Operation *op = result.getOwner();
  std::optional<ScalarType> type = imported::scalarTypeOf(result.getType());
  if (!type)
    return std::nullopt;
  if (auto counted = dyn_cast<scf::ForOp>(op))
    return copyLoop(counted, result.getResultNumber(), step);
  if (Known constant = kernel.appendConstant(result))
    return constant;
  std::optional<imported::Recognised> operation =
      imported::recogniseOperation(op);
  if (auto choice = dyn_cast<scf::IfOp>(op))
    operation = {Opcode::Select,
                 {choice.getCondition(),
                  choice.thenYield().getOperand(result.getResultNumber()),
                  choice.elseYield().getOperand(result.getResultNumber())}};
  if (!operation)
    return std::nullopt;
  std::vector<HostId> operands;
  for (mlir::Value operand : operation->operands) {
    Known known = copy(operand, step);
    if (!known)
      return std::nullopt;
    operands.push_back(*known);
  }
  return kernel.apply(operation->opcode, *type, std::move(operands));
}

Known Mirror::copyLoop(scf::ForOp counted, unsigned result, Step &step) {
  Known lower = copy(counted.getLowerBound(), step),
        upper = copy(counted.getUpperBound(), step),
        stride = copy(counted.getStep(), step);
  // The host may repeat steps, but not the cells of an innermost loop.
  if (!lower || !upper || !stride || !containsOp<scf::ForOp>(counted.getBody()))
    return std::nullopt;
  SmallVector<unsigned> carried;
  for (auto [position, first] : llvm::enumerate(counted.getInitArgs()))
    if (!isa<MemRefType>(first.getType()) && copy(first, step))
      carried.push_back(position);

  // Each value that turns out to depend on an array means another try.
  for (size_t size = image.program.size(); llvm::is_contained(carried, result);
       image.program.resize(size)) {
    Step inside = step;
    auto addCounter = [&](mlir::Value value) {
      return *(inside[value] = kernel.append(
                   {Kind::Counter, *imported::scalarTypeOf(value.getType())}));
    };
    HostId counter = addCounter(counted.getInductionVar());
    for (unsigned position : carried)
      addCounter(counted.getRegionIterArg(position));
    HostId wanted = *inside[counted.getRegionIterArg(result)];
    HostValue value{Kind::Repeat, image.program[wanted].type};
    value.operands = {
        kernel.append({.word = INT64_MAX}),
        kernel.apply(Opcode::Less, ScalarType::I1, {counter, *upper}),
        wanted,
        counter,
        *lower,
        kernel.apply(Opcode::Add, ScalarType::I64, {counter, *stride})};
    size_t known = carried.size();
    llvm::erase_if(carried, [&](unsigned position) {
      Known next = copy(counted.getYieldedValues()[position], inside);
      value.operands.insert(value.operands.end(),
                            {*inside[counted.getRegionIterArg(position)],
                             *step[counted.getInitArgs()[position]],
                             next.value_or(0)});
      return !next;
    });
    if (carried.size() == known)
      return kernel.append(std::move(value));
  }
  return std::nullopt;
}

Known Mirror::copy(mlir::Value value, Step &step) {
  if (auto found = step.find(value); found != step.end())
    return found->second;
  Known known;
  if (auto result = dyn_cast<OpResult>(value))
    known = compute(result, step);
  else if (auto argument = cast<BlockArgument>(value);
           isa<func::FuncOp>(argument.getOwner()->getParentOp()))
    known = image.arguments[argument.getArgNumber()];
  else if (auto loop =
               dyn_cast<scf::WhileOp>(argument.getOwner()->getParentOp());
           loop && argument.getOwner() == loop.getAfterBody())
    known =
        copy(loop.getConditionOp().getArgs()[argument.getArgNumber()], step);
  return step[value] = known;
}

} // namespace wafer::frontend
