#include "lowering/ToCsl/View.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"

using namespace mlir;
using namespace wafer;

/// `base + index * stride`.
static Value advance(OpBuilder &builder, Location loc, OpFoldResult base,
                     OpFoldResult index, int64_t stride) {
  Value step = builder.createOrFold<arith::MulIOp>(
      loc, getValueOrCreateConstantIndexOp(builder, loc, index),
      indexConstant(builder, loc, stride));
  return builder.createOrFold<arith::AddIOp>(
      loc, getValueOrCreateConstantIndexOp(builder, loc, base), step);
}

FailureOr<View> View::of(OpBuilder &builder, Value memref) {
  if (auto cast = memref.getDefiningOp<memref::CastOp>())
    return of(builder, cast.getSource());
  auto type = cast<MemRefType>(memref.getType());
  auto subview = memref.getDefiningOp<memref::SubViewOp>();
  if (!subview) {
    if (!type.hasStaticShape() || !type.getLayout().isIdentity())
      return emitError(memref.getLoc(),
                       "an array on a PE needs a static shape");
    auto reshaped = memref.getDefiningOp<memref::ReinterpretCastOp>();
    View view{reshaped ? reshaped.getSource() : memref,
              builder.getIndexAttr(0)};
    for (auto [size, stride] :
         llvm::zip(type.getShape(), type.getStridesAndOffset().first))
      view.dimensions.push_back({builder.getIndexAttr(size), stride});
    return view;
  }

  FailureOr<View> view = of(builder, subview.getSource());
  if (failed(view))
    return failure();
  if (type.getRank() != subview.getSourceType().getRank() ||
      !getConstantIntValues(subview.getMixedStrides()))
    return subview.emitOpError("must keep its rank, and have constant strides");
  for (auto [dimension, offset, size, stride] :
       llvm::zip(view->dimensions, subview.getMixedOffsets(),
                 subview.getMixedSizes(), subview.getMixedStrides())) {
    view->offset = advance(builder, subview.getLoc(), view->offset, offset,
                           dimension.stride);
    dimension = {size, dimension.stride * *getConstantIntValue(stride)};
  }
  return view;
}

Value View::pointer(OpBuilder &builder) const {
  Value cells = castAhead(builder, root, pointerTypeOf(root.getType()));
  if (!isInHalves)
    return cells;
  Type half = builder.getIntegerType(16, /*isSigned=*/false);
  return csl::CastOp::create(builder, root.getLoc(), pointerTypeOf(half),
                             cells);
}

Value View::indexOf(OpBuilder &builder, Location loc,
                    ValueRange indices) const {
  OpFoldResult index = offset;
  for (auto [dimension, at] : llvm::zip(dimensions, indices))
    index = advance(builder, loc, index, at, dimension.stride);
  return getValueOrCreateConstantIndexOp(builder, loc, index);
}

static Value multiply(OpBuilder &builder, Location loc, OpFoldResult left,
                      OpFoldResult right) {
  return builder.createOrFold<arith::MulIOp>(
      loc, getValueOrCreateConstantIndexOp(builder, loc, left),
      getValueOrCreateConstantIndexOp(builder, loc, right));
}

Value View::count(OpBuilder &builder, Location loc) const {
  Value total = indexConstant(builder, loc, 1);
  for (Dimension dimension : dimensions)
    total = multiply(builder, loc, total, dimension.size);
  return total;
}

View View::stretchedTo(const View &shape) const {
  View view = *this;
  for (auto [own, wanted] : llvm::zip(view.dimensions, shape.dimensions))
    if (isOneInteger(own.size))
      own = {wanted.size, 0};
  return view;
}

View View::inHalves(OpBuilder &builder, Location loc) const {
  View view = *this;
  view.offset = multiply(builder, loc, offset, builder.getIndexAttr(2));
  for (Dimension &dimension : view.dimensions)
    dimension.stride *= 2;
  view.dimensions.push_back({builder.getIndexAttr(2), 1});
  view.isInHalves = true;
  return view;
}

Value View::descriptor(OpBuilder &builder, Location loc) const {
  // Innermost first.
  SmallVector<Dimension, 3> merged;
  for (Dimension outer : llvm::reverse(dimensions)) {
    if (isOneInteger(outer.size))
      continue;
    if (!merged.empty()) {
      Dimension &inner = merged.back();
      std::optional<int64_t> length = getConstantIntValue(inner.size);
      if (length ? outer.stride == *length * inner.stride
                 : outer.stride == 0 && inner.stride == 0) {
        inner.size = multiply(builder, loc, outer.size, inner.size);
        continue;
      }
    }
    merged.push_back(outer);
  }
  if (merged.empty())
    merged.push_back({builder.getIndexAttr(1), 1});

  // CSL's stride is the jump from the last element visited, so it first undoes
  // the walk through the dimensions within.
  SmallVector<Value> extents, jumps;
  OpFoldResult rewind = builder.getIndexAttr(0);
  for (Dimension dimension : merged) {
    extents.insert(extents.begin(), getValueOrCreateConstantIndexOp(
                                        builder, loc, dimension.size));
    jumps.push_back(advance(builder, loc, rewind, builder.getIndexAttr(1),
                            dimension.stride));
    rewind =
        advance(builder, loc, jumps.back(), dimension.size, -dimension.stride);
  }
  return csl::DsdOp::create(
      builder, loc, csl::DsdType::get(builder.getContext()), pointer(builder),
      getValueOrCreateConstantIndexOp(builder, loc, offset), extents, jumps);
}
