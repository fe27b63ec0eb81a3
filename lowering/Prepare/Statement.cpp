#include "lowering/Prepare/Statement.h"

using namespace mlir;
using namespace wafer;
using namespace wafer::stencil;

LogicalResult wafer::verifySerialised(Operation *kernel) {
  WalkResult walk = kernel->walk([](Operation *op) -> WalkResult {
    if (!isa<ApplyOp, ReduceOp, ExtractOp>(op))
      return WalkResult::advance();
    auto isReady = [](Value value) {
      auto temp = dyn_cast<TempType>(value.getType());
      return !temp || (temp.getRank() == 3 &&
                       (value.getDefiningOp<ApplyOp>() ? bool(storeOf(value))
                                                       : bool(fieldOf(value))));
    };
    auto isLoaded = [&](Value value) {
      return isReady(value) && !value.getDefiningOp<ApplyOp>();
    };
    if (llvm::all_of(op->getOperands(), isLoaded) &&
        llvm::all_of(op->getResults(), isReady))
      return WalkResult::advance();
    return op->emitOpError(
        "is not a statement of rank 3; run stencil-orient and "
        "stencil-serialise first");
  });
  return failure(walk.wasInterrupted());
}

ApplyOp wafer::createCopy(OpBuilder &builder, Location loc, Value temp,
                          BoxRef box, ArrayRef<int64_t> offsets) {
  Type cell = cast<TempType>(temp.getType()).getElementType();
  auto copy = ApplyOp::create(builder, loc, TempType::get(box, cell), temp);
  auto body = OpBuilder::atBlockBegin(copy.getBody());
  SmallVector<int64_t> padded(offsets);
  padded.resize(box.size());
  Value value =
      AccessOp::create(body, loc, copy.getBody()->getArgument(0), padded);
  ReturnOp::create(body, loc, value);
  return copy;
}

void wafer::dropIdleInputs(ApplyOp apply) {
  Block *body = apply.getBody();
  // A recurrence's first input means something else than an equal one.
  unsigned first = apply.getScanAxis() ? 1 : 0;
  for (unsigned input = apply.getInputs().size(); input-- > first;) {
    for (unsigned other = first; other < input; ++other)
      if (apply.getInputs()[other] == apply.getInputs()[input])
        body->getArgument(input).replaceAllUsesWith(body->getArgument(other));
    if (body->getArgument(input).use_empty()) {
      body->eraseArgument(input);
      apply->eraseOperand(input);
    }
  }
}
