// The dialects and the small IR helpers that most passes use.

#ifndef WAFER_LOWERING_SUPPORT_H
#define WAFER_LOWERING_SUPPORT_H

#include "dialects/CslStencil/CslStencil.h"
#include "dialects/Stencil/Stencil.h"
#include "lowering/Attributes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

namespace wafer {

/// The ops of one kind in and under `root`, in program order, so that the
/// caller may then change the IR freely.
template <typename OpType>
llvm::SmallVector<OpType> collectOps(mlir::Operation *root) {
  llvm::SmallVector<OpType> ops;
  root->walk<mlir::WalkOrder::PreOrder>([&](OpType op) { ops.push_back(op); });
  return ops;
}

/// How often `op` runs, if a loop whose count is unknown takes `assumedTrips`.
/// A loop that never runs counts once, so that its plan still matters.
inline double runsOf(mlir::Operation *op, uint64_t assumedTrips) {
  double runs = 1;
  while (auto loop = op->getParentOfType<mlir::LoopLikeOpInterface>()) {
    std::optional<llvm::APInt> trips = loop.getStaticTripCount();
    runs *= double(trips ? std::max<uint64_t>(trips->getZExtValue(), 1)
                         : assumedTrips);
    op = loop;
  }
  return runs;
}

/// Changes field and temp types wherever they occur under `root`. No op needs
/// to be known: a region op's results and block arguments change together.
template <typename Convert>
void replaceGridTypes(mlir::Operation *root, Convert convert) {
  mlir::AttrTypeReplacer replacer;
  replacer.addReplacement(
      [&](stencil::FieldType type) -> mlir::Type { return convert(type); });
  replacer.addReplacement(
      [&](stencil::TempType type) -> mlir::Type { return convert(type); });
  replacer.recursivelyReplaceElementsIn(root, /*replaceAttrs=*/true,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
}

/// `value` as `type`, until a later change of types makes the two the same and
/// `dropIdleCasts` removes the cast.
inline mlir::Value castAhead(mlir::OpBuilder &builder, mlir::Value value,
                             mlir::Type type) {
  return mlir::UnrealizedConversionCastOp::create(builder, value.getLoc(), type,
                                                  value)
      .getResult(0);
}

inline void dropIdleCasts(mlir::Operation *root) {
  for (auto cast : collectOps<mlir::UnrealizedConversionCastOp>(root))
    if (llvm::equal(cast.getOperandTypes(), cast.getResultTypes())) {
      cast.replaceAllUsesWith(cast.getOperands());
      cast.erase();
    }
}

inline mlir::Value indexConstant(mlir::OpBuilder &builder, mlir::Location loc,
                                 int64_t value) {
  return mlir::arith::ConstantIndexOp::create(builder, loc, value);
}

inline mlir::Value i32Constant(mlir::OpBuilder &builder, mlir::Location loc,
                               int64_t value) {
  return mlir::arith::ConstantIntOp::create(builder, loc, value, 32);
}

inline mlir::Value f32Constant(mlir::OpBuilder &builder, mlir::Location loc,
                               float value) {
  return mlir::arith::ConstantOp::create(builder, loc,
                                         builder.getF32FloatAttr(value));
}

} // namespace wafer

#endif
