// Questions about a sweep once `stencil-serialise` has made it a statement.

#ifndef WAFER_LOWERING_PREPARE_STATEMENT_H
#define WAFER_LOWERING_PREPARE_STATEMENT_H

#include "lowering/Support.h"

namespace wafer {

/// The field that a temp was loaded from, through any exchange, or null.
inline mlir::Value fieldOf(mlir::Value temp) {
  if (auto exchange = temp.getDefiningOp<csl_stencil::ExchangeOp>())
    temp = exchange.getSource();
  auto load = temp.getDefiningOp<stencil::LoadOp>();
  return load ? mlir::Value(load.getField()) : mlir::Value();
}

/// The store that is a sweep result's only use, or null.
inline stencil::StoreOp storeOf(mlir::Value result) {
  return result.hasOneUse()
             ? llvm::dyn_cast<stencil::StoreOp>(*result.user_begin())
             : stencil::StoreOp();
}

inline llvm::SmallVector<stencil::AccessOp> accessesOf(stencil::ApplyOp apply,
                                                       unsigned input) {
  return llvm::filter_to_vector(apply.getBody()->getOps<stencil::AccessOp>(),
                                [&](stencil::AccessOp access) {
                                  return access.getInputIndex() == input;
                                });
}

inline bool isCentre(stencil::AccessOp access) {
  return llvm::all_of(access.getOffsets(),
                      [](int64_t offset) { return offset == 0; });
}

/// What `@fmaxs` makes of a NaN is not published, so it stands for `fmax` only
/// where the user has promised that there are none.
inline bool hasNoNans(mlir::arith::ArithFastMathInterface op) {
  return bitEnumContainsAll(op.getFastMathFlagsAttr().getValue(),
                            mlir::arith::FastMathFlags::nnan);
}

/// Fails, with an error, unless the kernel's temps all pass straight from
/// loads to statements to stores.
mlir::LogicalResult verifySerialised(mlir::Operation *kernel);

/// A sweep over `box` that reads `temp` at `offsets`, or at the centre.
stencil::ApplyOp createCopy(mlir::OpBuilder &builder, mlir::Location loc,
                            mlir::Value temp, stencil::BoxRef box,
                            llvm::ArrayRef<int64_t> offsets = {});

/// Gives the sweep one more input, and returns what its body knows that by.
inline mlir::Value addInput(stencil::ApplyOp apply, mlir::Value temp) {
  apply.getInputsMutable().append(temp);
  return apply.getBody()->addArgument(temp.getType(), temp.getLoc());
}

/// Drops the inputs that a sweep never reads, and merges equal ones.
void dropIdleInputs(stencil::ApplyOp apply);

} // namespace wafer

#endif
