#include "lowering/Prepare/Reciprocals.h"

using namespace mlir;
using namespace wafer;

static bool isPartOfSum(Operation *op) {
  auto isSum =
      llvm::IsaAndPresentPred<arith::AddFOp, arith::SubFOp, math::FmaOp>;
  auto isScaling =
      llvm::IsaAndPresentPred<arith::MulFOp, arith::DivFOp, arith::NegFOp>;
  for (Operation *next = op; next->hasOneUse() && isScaling(next);)
    if (next = *next->user_begin(); isSum(next))
      return true;
  llvm::SetVector<Operation *> factors;
  factors.insert(op);
  for (size_t index = 0; index < factors.size(); ++index)
    if (isScaling(factors[index]))
      for (Value operand : factors[index]->getOperands())
        if (operand.getParentBlock() == op->getBlock())
          factors.insert(operand.getDefiningOp());
  return llvm::any_of(factors, isSum) || llvm::all_of(op->getUsers(), isSum);
}

llvm::SetVector<Operation *> wafer::findLooseDivisions(stencil::ApplyOp sweep) {
  // 82 / 41 is 2, but 82 * (1 / 41) rounds down to 1.
  DenseSet<Operation *> decisive;
  llvm::SetVector<Operation *> loose;
  for (Operation &op : llvm::reverse(sweep.getBody()->without_terminator())) {
    if (isa<arith::CmpFOp, arith::FPToSIOp, arith::FPToUIOp, arith::BitcastOp,
            math::FloorOp, math::CeilOp>(op) ||
        llvm::any_of(op.getUsers(),
                     [&](Operation *user) { return decisive.contains(user); }))
      decisive.insert(&op);
    else if (isa<arith::DivFOp>(op) && isPartOfSum(&op))
      loose.insert(&op);
  }
  return loose;
}
