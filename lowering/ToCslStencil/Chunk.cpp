// Emits a sweep's schedule on the slices of one chunk.

#include "lowering/Exchange/Footprint.h"
#include "lowering/Plan/Schedule.h"
#include "lowering/Prepare/Statement.h"
#include "lowering/ToCslStencil/Conversions.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"

using namespace mlir;
using namespace wafer;
using csl_stencil::Function;
using stencil::AccessOp;
using Step = Schedule::Step;

static float identityOf(Function function) {
  if (function == Function::Max)
    return -std::numeric_limits<float>::infinity();
  return function == Function::Mul ? 1.0f : -0.0f;
}

namespace {

class ChunkEmitter {
public:
  ChunkEmitter(OpBuilder &builder, const PeContext &pe, stencil::ApplyOp sweep,
               const Chunk &chunk, ArrayRef<InputCells> inputs)
      : builder(builder), pe(pe), sweep(sweep), chunk(chunk), inputs(inputs),
        sizes({chunk.window.size[0], chunk.window.size[1], chunk.size}) {
    for (unsigned input = 0; input < inputs.size(); ++input)
      footprints.emplace_back(sweep, input);
  }

  SmallVector<Value> run(ValueRange outputs) {
    Location loc = sweep.getLoc();
    SmallVector<Slice> slices;
    for (auto [result, output] : llvm::zip(sweep.getResults(), outputs)) {
      stencil::BoxRef box = stencil::boxOf(storeOf(result).getField());
      Slice slice = sliceOfBlock(loc, box, {0, 0, 0});
      // A recurrence also reads its column beyond the cells that it writes.
      if (sweep.getScanAxis()) {
        scanStart = sweep.getBox()[2].lower - box[2].lower;
        slice.offsets[2] = index(0);
        slice.sizes[2] = index(box[2].size());
      }
      slices.push_back(slice);
      oldOutputs.push_back(slice.extractFrom(builder, loc, output));
    }

    Schedule schedule =
        Schedule::of(sweep, llvm::map_to_vector(inputs, [](const auto &input) {
                       return input.exchange;
                     }));
    ArrayRef<Step> steps = schedule.steps;
    SmallVector<Value> current = oldOutputs;
    emitSteps(steps.take_front(schedule.firstGuarded), current);

    OpBuilder::InsertionGuard restore(builder);
    scf::IfOp guard;
    if (schedule.firstGuarded > 0) {
      guard = scf::IfOp::create(builder, loc, outputs.getTypes(),
                                chunk.window.active, /*withElseRegion=*/true);
      builder.setInsertionPointToStart(guard.elseBlock());
      scf::YieldOp::create(builder, loc, outputs);
      builder.setInsertionPointToStart(guard.thenBlock());
    }
    emitSteps(steps.drop_front(schedule.firstGuarded), current);
    for (auto [slice, part, output] : llvm::zip(slices, current, outputs))
      part = slice.insertInto(builder, loc, part, output);
    if (!guard)
      return current;
    scf::YieldOp::create(builder, loc, current);
    return guard.getResults();
  }

private:
  OpFoldResult index(int64_t value) { return builder.getIndexAttr(value); }

  /// The window moved by `offsets`, in something that is uniform where `box`
  /// is.
  Slice sliceAt(Location loc, stencil::BoxRef box, Shape offsets,
                OpFoldResult zStart) {
    Slice slice;
    for (size_t axis : {0, 1, 2}) {
      bool isUniform = box[axis].isUniform();
      OpFoldResult start = axis == 2 ? zStart : chunk.window.start[axis];
      slice.offsets.push_back(
          addIndex(builder, loc, isUniform ? index(0) : start, offsets[axis]));
      slice.sizes.push_back(isUniform ? index(1) : sizes[axis]);
    }
    return slice;
  }

  Slice sliceOfBlock(Location loc, stencil::BoxRef box, Shape offsets) {
    if (!box[2].isUniform())
      offsets[2] += sweep.getBox()[2].lower - box[2].lower;
    return sliceAt(loc, box, offsets, chunk.start);
  }

  OpFoldResult zStartIn(const InputCells &input) {
    return input.isChunk ? index(0) : chunk.start;
  }

  Value read(AccessOp access) {
    if (std::optional<unsigned> output = outputReadBy(access))
      return oldOutputs[*output];
    Location loc = access.getLoc();
    ArrayRef<int64_t> offset = access.getOffsets();
    const InputCells &input = inputs[access.getInputIndex()];
    if (footprints[access.getInputIndex()].isLocal(pe.grid, offset))
      return sliceOfBlock(loc, input.box, {offset[0], offset[1], offset[2]})
          .extractFrom(builder, loc, input.block);
    auto [x, y] = input.halo.displacement({offset[0], offset[1]});
    return sliceAt(loc, input.box, {x, y, offset[2] - input.lowest},
                   zStartIn(input))
        .extractFrom(builder, loc, input.buffer);
  }

  Value valueOf(const Schedule::Operand &operand) {
    if (operand.step)
      return stepResults[*operand.step];
    if (Value invariant = invariantOf(operand.value))
      return invariant;
    return read(operand.value.getDefiningOp<AccessOp>());
  }

  Value createTemporary(const Step &step) {
    Shape shape = {chunk.mostRows,
                   pe.grid.axes[1].localHull(sweep.getBox()[1]).size(),
                   chunk.longest};
    Value whole = bufferization::AllocTensorOp::create(
        builder, step.loc, RankedTensorType::get(shape, step.cellType),
        ValueRange());
    return Slice{{index(0), index(0), index(0)}, sizes}.extractFrom(
        builder, step.loc, whole);
  }

  Value destinationOf(const Step &step, ArrayRef<Value> outputs) {
    if (step.output)
      return outputs[*step.output];
    return step.overwrites ? stepResults[*step.overwrites]
                           : createTemporary(step);
  }

  void emitSteps(ArrayRef<Step> steps, MutableArrayRef<Value> outputs) {
    while (!steps.empty()) {
      const Step &step = steps.front();
      size_t count = 1;
      if (step.kind == Step::Kind::Arrive) {
        count = inputs[step.exchanged].exchange.arrivals[step.side];
        emitStream(steps.take_front(count));
      } else {
        stepResults.push_back(emit(step, destinationOf(step, outputs)));
        if (step.output)
          outputs[*step.output] = stepResults.back();
      }
      steps = steps.drop_front(count);
    }
  }

  /// The steps of one link, nearest column first.
  void emitStream(ArrayRef<Step> steps) {
    size_t first = stepResults.size();
    SmallVector<Value> seeds, totals;
    SmallVector<Attribute> functions;
    SmallVector<int64_t> targets, seedOf;
    for (const Step &step : steps) {
      functions.push_back(
          csl_stencil::FunctionAttr::get(builder.getContext(), step.function));
      bool isSeeded = !step.overwrites && !step.inputs.empty();
      seedOf.push_back(isSeeded ? int64_t(seeds.size()) : -1);
      if (isSeeded)
        seeds.push_back(valueOf(step.inputs.front()));
      if (step.overwrites >= first) {
        targets.push_back(int64_t(targets[*step.overwrites - first]));
      } else {
        targets.push_back(totals.size());
        totals.push_back(destinationOf(step, {}));
      }
    }

    const Step &any = steps.front();
    const InputCells &input = inputs[any.exchanged];
    int64_t height = any.value.getDefiningOp<AccessOp>().getOffsets()[2];
    Value column = sliceOfBlock(any.loc, input.box, {0, 0, height})
                       .extractFrom(builder, any.loc, input.block);
    auto stream = csl_stencil::StreamOp::create(
        builder, any.loc, ValueRange(totals).getTypes(), linkFrom(any.side),
        column, seeds, totals, builder.getArrayAttr(functions), targets,
        seedOf);
    for (int64_t target : targets)
      stepResults.push_back(stream.getResult(target));
  }

  Value emit(const Step &step, Value destination) {
    if (step.kind == Step::Kind::Scalar)
      return emitLoop(step, destination);
    if (step.kind == Step::Kind::Accumulate) {
      const InputCells &input = inputs[step.exchanged];
      Slice star{{index(0), index(0), zStartIn(input)},
                 {index(4), index(input.exchange.starRadius), chunk.size}};
      return csl_stencil::AccumulateOp::create(
                 builder, step.loc, destination.getType(), step.function,
                 star.extractFrom(builder, step.loc, input.buffer), destination)
          .getResult();
    }
    SmallVector<Value> operands;
    for (const Schedule::Operand &operand : step.inputs)
      operands.push_back(valueOf(operand));
    Function function = step.function;
    if (operands.empty())
      operands.push_back(
          f32Constant(builder, step.loc,
                      identityOf(std::exchange(function, Function::Move))));
    return csl_stencil::VectorOp::create(builder, step.loc,
                                         destination.getType(), function,
                                         operands, destination)
        .getResult();
  }

  bool isCarried(const Schedule::Operand &operand) {
    auto access = operand.value.getDefiningOp<AccessOp>();
    return sweep.getScanAxis() && access && access.getInputIndex() == 0;
  }

  static Value extractCell(OpBuilder &inner, Location loc, Value tensor,
                           SmallVector<Value> cell) {
    for (auto [at, size] :
         llvm::zip(cell, cast<TensorType>(tensor.getType()).getShape()))
      if (size == 1)
        at = indexConstant(inner, loc, 0);
    return tensor::ExtractOp::create(inner, loc, tensor, cell);
  }

  Value emitLoop(const Step &step, Value destination) {
    Location loc = step.loc;
    SmallVector<Value> operands;
    for (const Schedule::Operand &operand : step.inputs)
      operands.push_back(isCarried(operand) ? destination : valueOf(operand));

    auto body = [&](OpBuilder &inner, ValueRange indices, Value written) {
      SmallVector<Value> cell(indices);
      if (sweep.getScanBackward())
        cell[2] = arith::SubIOp::create(
            inner, loc, indexConstant(inner, loc, chunk.longest - 1), cell[2]);
      auto inDestination = [&](int64_t offset) {
        SmallVector<Value> moved = cell;
        moved[2] = getValueOrCreateConstantIndexOp(
            inner, loc, addIndex(inner, loc, cell[2], scanStart + offset));
        return moved;
      };

      IRMapping scalars;
      for (auto [operand, value] : llvm::zip(step.inputs, operands)) {
        Value scalar = value;
        if (isCarried(operand))
          scalar = tensor::ExtractOp::create(
              inner, loc, written,
              inDestination(
                  operand.value.getDefiningOp<AccessOp>().getOffsets()[2]));
        else if (value == destination)
          scalar =
              tensor::ExtractOp::create(inner, loc, written, inDestination(0));
        else if (isa<TensorType>(value.getType()))
          scalar = extractCell(inner, loc, value, cell);
        scalars.map(operand.value, scalar);
      }
      Value result = evaluate(inner, step.value, cell, scalars);
      return tensor::InsertOp::create(inner, loc, result, written,
                                      inDestination(0));
    };
    return forEachCell(builder, loc, sizes, destination, body);
  }

  Value coordinateOf(OpBuilder &inner, stencil::IndexOp op, ValueRange cell) {
    Location loc = op.getLoc();
    size_t axis = op.getAxis();
    Value start = getValueOrCreateConstantIndexOp(
        inner, loc, axis == 2 ? chunk.start : chunk.window.start[axis]);
    Value local = arith::IndexCastOp::create(
        inner, loc, inner.getI32Type(),
        inner.createOrFold<arith::AddIOp>(loc, cell[axis], start));
    Value first = axis == 2 ? i32Constant(inner, loc, sweep.getBox()[2].lower)
                            : pe.firstCell(inner, loc, axis);
    return inner.createOrFold<arith::AddIOp>(loc, local, first);
  }

  /// One cell of a value of the sweep's body.
  Value evaluate(OpBuilder &inner, Value value, ValueRange cell,
                 IRMapping &scalars) {
    if (Value known = scalars.lookupOrNull(value))
      return known;
    Operation *op = value.getDefiningOp();
    if (auto position = dyn_cast<stencil::IndexOp>(op)) {
      scalars.map(value, coordinateOf(inner, position, cell));
    } else if (auto splat = dyn_cast<tensor::SplatOp>(op)) {
      scalars.map(value, evaluate(inner, splat.getInput(), cell, scalars));
    } else {
      for (Value operand : op->getOperands())
        evaluate(inner, operand, cell, scalars);
      for (Value result : inner.clone(*op, scalars)->getResults())
        result.setType(getElementTypeOrSelf(result));
    }
    return scalars.lookup(value);
  }

  OpBuilder &builder;
  const PeContext &pe;
  stencil::ApplyOp sweep;
  const Chunk &chunk;
  ArrayRef<InputCells> inputs;
  SmallVector<OpFoldResult, 3> sizes;
  SmallVector<Footprint, 0> footprints;
  SmallVector<Value> oldOutputs, stepResults;
  /// Where a recurrence's first cell lies in its destination.
  int64_t scanStart = 0;
};

} // namespace

SmallVector<Value> wafer::emitChunk(OpBuilder &builder, const PeContext &pe,
                                    stencil::ApplyOp sweep, const Chunk &chunk,
                                    ArrayRef<InputCells> inputs,
                                    ValueRange outputs) {
  return ChunkEmitter(builder, pe, sweep, chunk, inputs).run(outputs);
}
