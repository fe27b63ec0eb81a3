#include "lowering/Tiles/Subscripts.h"

using namespace mlir;
using namespace wafer;

namespace {
/// `scale * variable + offset`. A subscript lies in its table, so none wraps.
struct Linear {
  Value variable;
  int64_t scale = 1, offset = 0;
};
} // namespace

static Linear linearOf(Value value) {
  if (std::optional<int64_t> constant = getConstantIntValue(value))
    return {{}, 0, *constant};
  Operation *op = value.getDefiningOp();
  if (isa_and_present<arith::IndexCastOp>(op))
    return linearOf(op->getOperand(0));
  if (!isa_and_present<arith::AddIOp, arith::MulIOp>(op))
    return {value};
  // Canonicalization has put any constant on the right.
  std::optional<int64_t> constant = getConstantIntValue(op->getOperand(1));
  if (!constant)
    return {value};
  auto [variable, scale, offset] = linearOf(op->getOperand(0));
  if (isa<arith::AddIOp>(op))
    return {variable, scale, offset + *constant};
  return {variable, scale * *constant, offset * *constant};
}

/// The greatest difference between two values of a counter, if it is known.
static std::optional<int64_t> spanOf(Value variable) {
  scf::ForOp loop = scf::getForInductionVarOwner(variable);
  if (!loop)
    return std::nullopt;
  std::optional<int64_t> lower = getConstantIntValue(loop.getLowerBound());
  std::optional<int64_t> upper = getConstantIntValue(loop.getUpperBound());
  return lower && upper ? std::optional(*upper - 1 - *lower) : std::nullopt;
}

static bool mayMeet(Value first, Value second) {
  Linear one = linearOf(first), other = linearOf(second);
  if (one.variable != other.variable || one.scale != other.scale)
    return true;
  int64_t apart = std::abs(one.offset - other.offset),
          scale = std::abs(one.scale);
  if (scale == 0)
    return apart == 0;
  std::optional<int64_t> span = spanOf(one.variable);
  return apart % scale == 0 && (!span || apart / scale <= *span);
}

bool tiles::mayStoreToOneElement(memref::StoreOp first,
                                 memref::StoreOp second) {
  return llvm::all_of_zip(first.getIndices(), second.getIndices(), mayMeet);
}
