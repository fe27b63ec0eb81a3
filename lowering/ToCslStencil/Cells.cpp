// Ops between fields and scalars: reductions, and single cells.

#include "lowering/Prepare/Statement.h"
#include "lowering/ToCslStencil/Conversions.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"

using namespace mlir;
using namespace wafer;
using stencil::Reduction;

static Value combine(OpBuilder &builder, Location loc, Reduction kind,
                     Value left, Value right) {
  using Kind = arith::AtomicRMWKind;
  static constexpr Kind onFloats[] = {Kind::addf, Kind::minnumf, Kind::maxnumf};
  static constexpr Kind onIntegers[] = {Kind::addi, Kind::mins, Kind::maxs};
  return arith::getReductionOp(
      (left.getType().isF32() ? onFloats : onIntegers)[unsigned(kind)], builder,
      loc, left, right);
}

static Value allReduce(OpBuilder &builder, Location loc, const Grid &grid,
                       Reduction kind, Value value) {
  if (grid.width() * grid.height() == 1)
    return value;
  return csl_stencil::AllReduceOp::create(builder, loc,
                                          stringifyReduction(kind), value);
}

/// `compute()` where `condition` holds, and `otherwise` elsewhere.
static Value valueIf(OpBuilder &builder, Location loc, Value condition,
                     function_ref<Value(OpBuilder &)> compute,
                     Value otherwise) {
  return scf::IfOp::create(
             builder, loc, condition,
             [&](OpBuilder &inner, Location) {
               scf::YieldOp::create(inner, loc, compute(inner));
             },
             [&](OpBuilder &inner, Location) {
               scf::YieldOp::create(inner, loc, otherwise);
             })
      .getResult(0);
}

/// `start` and all of `cells`, combined by one vector instruction.
static Value accumulate(OpBuilder &builder, Location loc,
                        csl_stencil::Function function, Value cells,
                        Value start) {
  auto type = RankedTensorType::get({1, 1, 1}, start.getType());
  SmallVector<Value> first(3, indexConstant(builder, loc, 0));
  Value total =
      bufferization::AllocTensorOp::create(builder, loc, type, ValueRange());
  total = tensor::InsertOp::create(builder, loc, start, total, first);
  total = csl_stencil::AccumulateOp::create(builder, loc, type, function, cells,
                                            total)
              .getResult();
  return tensor::ExtractOp::create(builder, loc, total, first);
}

static Value reduceSlice(OpBuilder &builder, stencil::ReduceOp reduce,
                         Value cells, ArrayRef<OpFoldResult> sizes,
                         Value start) {
  using csl_stencil::Function;
  Location loc = reduce.getLoc();
  Reduction kind = reduce.getKind();
  auto cellByCell = [&](OpBuilder &outer) {
    return forEachCell(outer, loc, sizes, start,
                       [&](OpBuilder &inner, ValueRange cell, Value total) {
                         Value next =
                             tensor::ExtractOp::create(inner, loc, cells, cell);
                         return combine(inner, loc, kind, total, next);
                       });
  };
  if (!start.getType().isF32() || kind == Reduction::Min)
    return cellByCell(builder);
  if (kind == Reduction::Sum)
    return accumulate(builder, loc, Function::Add, cells, start);
  if (reduce.getNoNans())
    return accumulate(builder, loc, Function::Max, cells, start);

  // `@fmaxs` must meet no NaN, and a sum shows whether there may be one.
  Value sum = accumulate(builder, loc, Function::Add, cells, start);
  Value isNumber =
      arith::CmpFOp::create(builder, loc, arith::CmpFPredicate::OEQ, sum, sum);
  return scf::IfOp::create(
             builder, loc, isNumber,
             [&](OpBuilder &inner, Location) {
               scf::YieldOp::create(
                   inner, loc,
                   accumulate(inner, loc, Function::Max, cells, start));
             },
             [&](OpBuilder &inner, Location) {
               scf::YieldOp::create(inner, loc, cellByCell(inner));
             })
      .getResult(0);
}

Value wafer::convertReduce(PeContext &pe, stencil::ReduceOp reduce) {
  OpBuilder builder(reduce);
  Location loc = reduce.getLoc();
  Reduction kind = reduce.getKind();
  stencil::BoxRef box = stencil::boxOf(reduce.getTemp());
  Window window = pe.windowOf(loc, box, /*once=*/true);
  Slice slice{
      {window.start[0], window.start[1], builder.getIndexAttr(0)},
      {window.size[0], window.size[1], builder.getIndexAttr(box[2].size())}};

  // Every PE may count the starting value toward a minimum, but not a sum.
  Value start = reduce.getInitial();
  if (kind == Reduction::Sum)
    start = start.getType().isF32() ? f32Constant(builder, loc, -0.0f)
                                    : i32Constant(builder, loc, 0);
  auto reduceOwn = [&](OpBuilder &inner) {
    Value block = pe.tensorOf(inner, fieldOf(reduce.getTemp()));
    return reduceSlice(inner, reduce, slice.extractFrom(inner, loc, block),
                       slice.sizes, start);
  };
  Value total =
      allReduce(builder, loc, pe.grid, kind,
                valueIf(builder, loc, window.active, reduceOwn, start));
  return kind == Reduction::Sum
             ? combine(builder, loc, kind, reduce.getInitial(), total)
             : total;
}

namespace {
/// Where a cell would lie in this PE's block, and whether it does.
struct LocalCell {
  SmallVector<Value> indices;
  Value isHere;
};
} // namespace

/// With `once`, only the first of the PEs that hold copies has the cell.
static LocalCell locate(OpBuilder &builder, Location loc, const PeContext &pe,
                        stencil::BoxRef box, ValueRange coordinates,
                        bool once) {
  LocalCell cell{{}, arith::ConstantIntOp::create(builder, loc, 1, 1)};
  auto require = [&](arith::CmpIPredicate predicate, Value value,
                     int64_t bound) {
    Value holds = builder.createOrFold<arith::CmpIOp>(
        loc, predicate, value, i32Constant(builder, loc, bound));
    cell.isHere = builder.createOrFold<arith::AndIOp>(loc, holds, cell.isHere);
  };
  for (size_t axis : {0, 1, 2}) {
    if (box[axis].isUniform()) {
      if (once && axis < 2)
        require(arith::CmpIPredicate::eq, pe.firstCell(builder, loc, axis),
                pe.grid.axes[axis].origin);
      cell.indices.push_back(indexConstant(builder, loc, 0));
      continue;
    }
    Value first = axis == 2 ? i32Constant(builder, loc, box[2].lower)
                            : pe.firstCell(builder, loc, axis);
    Value local =
        builder.createOrFold<arith::SubIOp>(loc, coordinates[axis], first);
    require(arith::CmpIPredicate::sge, local, 0);
    require(arith::CmpIPredicate::slt, local, pe.grid.blockOf(box)[axis]);
    cell.indices.push_back(builder.createOrFold<arith::IndexCastOp>(
        loc, builder.getIndexType(), local));
  }
  return cell;
}

Value wafer::convertExtract(PeContext &pe, stencil::ExtractOp extract) {
  OpBuilder builder(extract);
  Location loc = extract.getLoc();
  Value field = fieldOf(extract.getTemp());
  LocalCell cell = locate(builder, loc, pe, stencil::boxOf(field),
                          extract.getIndices(), /*once=*/true);
  // The other PEs add integer zeros, so every bit arrives as it is.
  auto loadBits = [&](OpBuilder &inner) {
    Value value = memref::LoadOp::create(inner, loc, pe.memrefOf(inner, field),
                                         cell.indices);
    return inner.createOrFold<arith::BitcastOp>(loc, inner.getI32Type(), value);
  };
  Value bits = valueIf(builder, loc, cell.isHere, loadBits,
                       i32Constant(builder, loc, 0));
  if (!extract->hasAttr(deferredAttribute))
    bits = allReduce(builder, loc, pe.grid, Reduction::Sum, bits);
  return builder.createOrFold<arith::BitcastOp>(loc, extract.getType(), bits);
}

void wafer::mergeDeferredTables(PeContext &pe, func::FuncOp kernel) {
  for (BlockArgument table : kernel.getArguments()) {
    if (!kernel.getArgAttr(table.getArgNumber(), deferredAttribute) ||
        pe.grid.width() * pe.grid.height() == 1)
      continue;
    auto builder = OpBuilder::atBlockBegin(&kernel.front());
    csl_stencil::ClearCopiesOp::create(builder, kernel.getLoc(), table);
    builder.setInsertionPoint(kernel.front().getTerminator());
    csl_stencil::GatherOp::create(builder, kernel.getLoc(), table);
  }
}

void wafer::convertInsert(PeContext &pe, stencil::InsertOp insert) {
  OpBuilder builder(insert);
  Location loc = insert.getLoc();
  LocalCell cell = locate(builder, loc, pe, stencil::boxOf(insert.getField()),
                          insert.getIndices(), /*once=*/false);
  scf::IfOp::create(builder, loc, cell.isHere, [&](OpBuilder &inner, Location) {
    memref::StoreOp::create(inner, loc, insert.getValue(),
                            pe.memrefOf(inner, insert.getField()),
                            cell.indices);
    scf::YieldOp::create(inner, loc);
  });
}
