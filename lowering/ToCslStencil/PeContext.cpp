#include "lowering/ToCslStencil/PeContext.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"

using namespace mlir;
using namespace wafer;
using stencil::Interval;

MemRefType PeContext::storageTypeOf(stencil::BoxRef box, Type cell) const {
  return MemRefType::get(grid.storageOf(box), cell);
}

Value PeContext::partOf(OpBuilder &builder, Value field, Shape start,
                        Shape size) const {
  auto type = cast<stencil::FieldType>(field.getType());
  Value storage = castAhead(builder, field,
                            storageTypeOf(type.getBox(), type.getCellType()));
  if (size == grid.storageOf(type.getBox()))
    return storage;
  for (auto [cell, first] : llvm::zip(start, grid.blockStartOf(type.getBox())))
    cell += first;
  return memref::SubViewOp::create(builder, field.getLoc(), storage, start,
                                   size, Shape{1, 1, 1});
}

Value PeContext::memrefOf(OpBuilder &builder, Value field) const {
  return partOf(builder, field, {0, 0, 0}, grid.blockOf(stencil::boxOf(field)));
}

Value PeContext::tensorOf(OpBuilder &builder, Value field,
                          bool writable) const {
  return asTensor(builder, memrefOf(builder, field), writable);
}

Value wafer::asTensor(OpBuilder &builder, Value memref, bool writable) {
  return bufferization::ToTensorOp::create(
      builder, memref.getLoc(),
      memref::getTensorTypeFromMemRefType(memref.getType()), memref,
      /*restrict=*/true, writable);
}

csl_stencil::WindowOp PeContext::windowAlong(Location loc, size_t axis,
                                             Interval cells) {
  csl_stencil::WindowOp &window =
      windows[{int64_t(axis), cells.lower, cells.upper}];
  if (!window)
    window = csl_stencil::WindowOp::create(
        prologue, loc, prologue.getIndexType(), prologue.getIndexType(), axis,
        cells.lower, cells.upper);
  return window;
}

Window PeContext::windowOf(Location loc, stencil::BoxRef box, bool once) {
  Window window;
  window.active = arith::ConstantIntOp::create(prologue, loc, 1, 1);
  for (size_t axis : {0, 1}) {
    const Grid::Axis &pes = grid.axes[axis];
    Interval cells = box[axis];
    if (cells.isUniform() && once)
      cells = {pes.origin, pes.origin + 1};
    if (pes.isEven(cells)) {
      window.start[axis] = prologue.getIndexAttr(pes.localHull(cells).lower);
      window.size[axis] = prologue.getIndexAttr(pes.localHull(cells).size());
    } else {
      window.start[axis] = windowAlong(loc, axis, cells).getStart();
      window.size[axis] = windowAlong(loc, axis, cells).getCount();
    }
    if (pes.isOnEveryPe(cells))
      continue;
    Value count = windowAlong(loc, axis, cells).getCount();
    Value holdsSome =
        arith::CmpIOp::create(prologue, loc, arith::CmpIPredicate::sgt, count,
                              indexConstant(prologue, loc, 0));
    window.active =
        matchPattern(window.active, m_One())
            ? holdsSome
            : arith::AndIOp::create(prologue, loc, window.active, holdsSome);
  }
  return window;
}

Value PeContext::firstCell(OpBuilder &builder, Location loc,
                           size_t axis) const {
  const Grid::Axis &pes = grid.axes[axis];
  Value origin = i32Constant(builder, loc, pes.origin);
  if (pes.pes == 1)
    return origin;
  Value number =
      csl_stencil::PositionOp::create(builder, loc, builder.getI32Type(), axis);
  Value before = builder.createOrFold<arith::MulIOp>(
      loc, number, i32Constant(builder, loc, pes.block));
  return builder.createOrFold<arith::AddIOp>(loc, before, origin);
}

Value Slice::extractFrom(OpBuilder &builder, Location loc, Value tensor) const {
  SmallVector<OpFoldResult> strides(3, builder.getIndexAttr(1));
  return tensor::ExtractSliceOp::create(builder, loc, tensor, offsets, sizes,
                                        strides);
}

Value Slice::insertInto(OpBuilder &builder, Location loc, Value part,
                        Value tensor) const {
  SmallVector<OpFoldResult> strides(3, builder.getIndexAttr(1));
  return tensor::InsertSliceOp::create(builder, loc, part, tensor, offsets,
                                       sizes, strides);
}

OpFoldResult wafer::addIndex(OpBuilder &builder, Location loc,
                             OpFoldResult base, int64_t offset) {
  if (std::optional<int64_t> constant = getConstantIntValue(base))
    return builder.getIndexAttr(*constant + offset);
  if (offset == 0)
    return base;
  return Value(arith::AddIOp::create(builder, loc, cast<Value>(base),
                                     indexConstant(builder, loc, offset)));
}

Value wafer::forEachCell(
    OpBuilder &builder, Location loc, ArrayRef<OpFoldResult> sizes,
    Value initial, function_ref<Value(OpBuilder &, ValueRange, Value)> body) {
  SmallVector<Value> zeros(sizes.size(), indexConstant(builder, loc, 0));
  SmallVector<Value> ones(sizes.size(), indexConstant(builder, loc, 1));
  return scf::buildLoopNest(
             builder, loc, zeros,
             getValueOrCreateConstantIndexOp(builder, loc, sizes), ones,
             initial,
             [&](OpBuilder &inner, Location, ValueRange indices,
                 ValueRange carried) -> scf::ValueVector {
               return {body(inner, indices, carried.front())};
             })
      .results.front();
}
