// A memref as a pointer and a walk from it.

#ifndef WAFER_LOWERING_TOCSL_VIEW_H
#define WAFER_LOWERING_TOCSL_VIEW_H

#include "dialects/Csl/Csl.h"
#include "lowering/Support.h"

namespace wafer {

struct View {
  struct Dimension {
    mlir::OpFoldResult size;
    int64_t stride;
  };

  /// The whole array that it is part of, as a memref of plain layout.
  mlir::Value root;
  mlir::OpFoldResult offset;
  llvm::SmallVector<Dimension, 3> dimensions;
  bool isInHalves = false;

  /// Follows subviews and casts back to the array. Fails, with an error, on a
  /// view that drops an axis or has a stride known only at run time.
  static mlir::FailureOr<View> of(mlir::OpBuilder &builder, mlir::Value memref);

  mlir::Value pointer(mlir::OpBuilder &builder) const;
  mlir::Value indexOf(mlir::OpBuilder &builder, mlir::Location loc,
                      mlir::ValueRange indices) const;
  mlir::Value count(mlir::OpBuilder &builder, mlir::Location loc) const;

  /// Repeats each axis of size 1 for as long as `shape`'s.
  View stretchedTo(const View &shape) const;

  /// The same bytes as 16-bit elements.
  View inHalves(mlir::OpBuilder &builder, mlir::Location loc) const;

  /// A descriptor of as few dimensions as the walk allows.
  mlir::Value descriptor(mlir::OpBuilder &builder, mlir::Location loc) const;
};

inline csl::PointerType pointerTypeOf(mlir::Type memref) {
  return csl::PointerType::get(memref.getContext(),
                               mlir::getElementTypeOrSelf(memref));
}

} // namespace wafer

#endif
