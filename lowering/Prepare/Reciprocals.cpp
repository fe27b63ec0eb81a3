#include "lowering/Prepare/Reciprocals.h"
#include "lowering/Prepare/FieldAliases.h"
#include "lowering/Prepare/Statement.h"

using namespace mlir;
using namespace wafer;

static bool isPartOfSum(Operation *op) {
  auto isSum = llvm::IsaAndPresentPred<arith::AddFOp, arith::SubFOp>;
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
        if (operand.getParentBlock() == op->getBlock() &&
            operand.getDefiningOp())
          factors.insert(operand.getDefiningOp());
  return llvm::any_of(factors, isSum) || llvm::all_of(op->getUsers(), isSum);
}

/// The values whose last bit can change a cell's comparison or integer. 82 / 41
/// is 2, but 82 * (1 / 41) rounds down to 1.
static llvm::SetVector<Value> findDecisive(Operation *root) {
  llvm::SetVector<Value> decisive;
  for (auto sweep : collectOps<stencil::ApplyOp>(root))
    for (Operation &op : *sweep.getBody())
      if (isa<arith::CmpFOp, arith::FPToSIOp, arith::FPToUIOp, arith::BitcastOp,
              math::FloorOp, math::CeilOp>(op))
        decisive.insert_range(op.getOperands());

  auto stores = collectOps<stencil::StoreOp>(root);
  for (size_t next = 0; next < decisive.size(); ++next) {
    auto value = dyn_cast<OpResult>(decisive[next]);
    if (!value)
      continue;
    TypeSwitch<Operation *>(value.getOwner())
        .Case([&](stencil::AccessOp access) {
          decisive.insert(
              access.getParentOp().getInputs()[access.getInputIndex()]);
        })
        .Case([&](stencil::ApplyOp sweep) {
          decisive.insert(sweep.getBody()->getTerminator()->getOperand(
              value.getResultNumber()));
        })
        .Case([&](stencil::LoadOp load) {
          for (stencil::StoreOp store : stores)
            if (mayAlias(store.getField(), load.getField()))
              decisive.insert(store.getTemp());
        })
        .Default(
            [&](Operation *op) { decisive.insert_range(op->getOperands()); });
  }
  return decisive;
}

static bool hasExactReciprocal(Value divisor) {
  APFloat constant(0.0f);
  return matchPattern(divisor, m_ConstantFloat(&constant)) &&
         constant.getExactInverse(nullptr);
}

DenseSet<Operation *> wafer::findLooseDivisions(Operation *root) {
  llvm::SetVector<Value> decisive = findDecisive(root);
  DenseSet<Operation *> loose;
  for (auto division : collectOps<arith::DivFOp>(root))
    if (allowsReciprocal(division) || hasExactReciprocal(division.getRhs()) ||
        (!decisive.contains(division) && isPartOfSum(division)))
      loose.insert(division);
  return loose;
}
