#include "lowering/Plan/Arrivals.h"

using namespace mlir;
using namespace wafer;
using stencil::AccessOp;

static bool isSum(Operation *op) {
  return isa<arith::AddFOp, arith::SubFOp>(op);
}

/// Whether `value` is an inner node of the tree that its user is in.
static bool isInner(Value value) {
  Operation *op = value.getDefiningOp();
  if (invariantOf(value) || !value.hasOneUse())
    return false;
  Operation *user = *value.user_begin();
  return isSum(op) ? isSum(user)
                   : isa<arith::MulFOp>(op) && isa<arith::MulFOp>(user);
}

static void flatten(Operation *op, bool isSubtracted,
                    SmallVectorImpl<Gathering::Operand> &operands) {
  for (auto [number, value] : llvm::enumerate(op->getOperands())) {
    bool negative = isSubtracted != (number == 1 && isa<arith::SubFOp>(op));
    if (isInner(value))
      flatten(value.getDefiningOp(), negative, operands);
    else
      operands.push_back({value, negative});
  }
}

static bool isInOwnColumn(Value value) {
  auto access = value.getDefiningOp<AccessOp>();
  return access && access.getOffsets()[0] == 0 && access.getOffsets()[1] == 0;
}

SmallVector<Gathering, 0>
wafer::findGatherings(stencil::ApplyOp apply,
                      ArrayRef<Schedule::Exchange> exchanges) {
  llvm::SetVector<Value> arriving;
  for (auto access : apply.getBody()->getOps<AccessOp>())
    if (access.getInputIndex() < exchanges.size() && !isInOwnColumn(access) &&
        *llvm::max_element(exchanges[access.getInputIndex()].arrivals) > 0)
      arriving.insert(access);

  SmallVector<Gathering, 0> gatherings;
  for (Operation &op : *apply.getBody()) {
    if (!(isSum(&op) || isa<arith::MulFOp>(op)) || isInner(op.getResult(0)))
      continue;
    Gathering tree{op.getResult(0), !isSum(&op)};
    SmallVector<Gathering::Operand> operands;
    flatten(&op, false, operands);
    for (Gathering::Operand operand : operands) {
      if (operand.value.hasOneUse() && arriving.remove(operand.value))
        tree.arriving.push_back(operand);
      else if (isInOwnColumn(operand.value) && !operand.isSubtracted)
        tree.own.push_back(operand.value);
      else
        tree.later.push_back(operand);
    }
    if (!tree.arriving.empty())
      gatherings.push_back(std::move(tree));
  }
  for (Value access : arriving)
    gatherings.push_back({access, false, {{access}}});
  return gatherings;
}
