// One PE's view of a kernel's fields and boxes.

#ifndef WAFER_LOWERING_TOCSLSTENCIL_PECONTEXT_H
#define WAFER_LOWERING_TOCSLSTENCIL_PECONTEXT_H

#include "lowering/Plan/Grid.h"
#include <map>

namespace wafer {

/// The cells of a box that this PE holds, along x and y.
struct Window {
  std::array<mlir::OpFoldResult, 2> start, size;
  /// Whether it holds any.
  mlir::Value active;
};

class PeContext {
public:
  PeContext(mlir::func::FuncOp kernel, const Grid &grid)
      : grid(grid), prologue(mlir::OpBuilder::atBlockBegin(&kernel.front())) {}

  const Grid grid;

  mlir::MemRefType storageTypeOf(stencil::BoxRef box, mlir::Type cell) const;
  /// A box of a field's storage, counted from the start of its block.
  mlir::Value partOf(mlir::OpBuilder &builder, mlir::Value field, Shape start,
                     Shape size) const;
  /// A field's block, without its ghost cells.
  mlir::Value memrefOf(mlir::OpBuilder &builder, mlir::Value field) const;
  mlir::Value tensorOf(mlir::OpBuilder &builder, mlir::Value field,
                       bool writable = false) const;

  /// Every PE along a uniform axis holds a copy of its cells. With `once`, only
  /// the first of them is active.
  Window windowOf(mlir::Location loc, stencil::BoxRef box, bool once = false);

  /// The coordinate of the first cell of this PE's block, as an i32.
  mlir::Value firstCell(mlir::OpBuilder &builder, mlir::Location loc,
                        size_t axis) const;

private:
  csl_stencil::WindowOp windowAlong(mlir::Location loc, size_t axis,
                                    stencil::Interval cells);

  mlir::OpBuilder prologue;
  std::map<std::array<int64_t, 3>, csl_stencil::WindowOp> windows;
};

/// A box within a tensor of rank 3.
struct Slice {
  llvm::SmallVector<mlir::OpFoldResult, 3> offsets, sizes;

  mlir::Value extractFrom(mlir::OpBuilder &builder, mlir::Location loc,
                          mlir::Value tensor) const;
  mlir::Value insertInto(mlir::OpBuilder &builder, mlir::Location loc,
                         mlir::Value part, mlir::Value tensor) const;
};

mlir::Value asTensor(mlir::OpBuilder &builder, mlir::Value memref,
                     bool writable = false);

/// `base + offset`, folded if `base` is constant.
mlir::OpFoldResult addIndex(mlir::OpBuilder &builder, mlir::Location loc,
                            mlir::OpFoldResult base, int64_t offset);

/// Loops over `sizes`, carrying one value. `body` gets the indices and the
/// carried value, and gives the next.
mlir::Value
forEachCell(mlir::OpBuilder &builder, mlir::Location loc,
            llvm::ArrayRef<mlir::OpFoldResult> sizes, mlir::Value initial,
            llvm::function_ref<mlir::Value(mlir::OpBuilder &, mlir::ValueRange,
                                           mlir::Value)>
                body);

} // namespace wafer

#endif
