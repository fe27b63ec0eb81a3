// The host's loop over tiles: as IR, and as the manifest hands it to a runtime.

#include "lowering/Passes.h"
#include "lowering/Prepare/Statement.h"
#include "lowering/Tiles/Tiles.h"
#include "mlir/IR/ImplicitLocOpBuilder.h"
#include "mlir/Pass/PassManager.h"

namespace wafer {
#define GEN_PASS_DEF_TILEPASS
#include "lowering/Passes.h.inc"
} // namespace wafer

using namespace mlir;
using namespace wafer;
using namespace wafer::tiles;
using csl_stencil::TiledLoopOp;

// On the loop: the steps of a visit; and for each counter the grid's axis, and
// the cells that a visit spoils at a tile's two ends.
static constexpr StringLiteral stepsAttribute = "stencil.steps",
                               axesAttribute = "stencil.axes",
                               belowAttribute = "stencil.below",
                               aboveAttribute = "stencil.above";

namespace {

/// Builds one round of visits. It reads each array from one buffer on the host
/// and leaves it in another, which the next round reads.
class RoundBuilder {
public:
  RoundBuilder(func::FuncOp tile, const Tiling &tiling)
      : tile(tile), tiling(tiling), builder(tile.getLoc(), tile.getContext()) {
    for (size_t axis = 0; axis < tiling.axes.size(); ++axis)
      if (tiling.cuts(axis))
        cutAxes.push_back(int64_t(axis));
  }

  TiledLoopOp build() {
    SmallVector<Type> arrays, scalars;
    for (Type type : tile.getArgumentTypes().drop_back(cutAxes.size() + 1))
      if (type.isIntOrFloat())
        scalars.push_back(type);
      else
        arrays.push_back(bufferFor(type, /*isWhole=*/true));
    scalars.push_back(builder.getI32Type());
    builder.setInsertionPointAfter(tile);
    auto round = func::FuncOp::create(
        builder, (tile.getName() + "_round").str(),
        builder.getFunctionType(
            llvm::to_vector(llvm::concat<Type>(arrays, arrays, scalars)), {}));
    builder.setInsertionPointToStart(round.addEntryBlock());
    ValueRange given = round.getArguments();
    TiledLoopOp loop = createLoop(given.take_front(arrays.size()),
                                  given.slice(arrays.size(), arrays.size()));
    func::ReturnOp::create(builder);
    builder.setInsertionPointToStart(loop.getBody());
    fillBody(loop, given.take_back(scalars.size()));
    return loop;
  }

private:
  /// Cells of a buffer along one axis.
  struct Slice {
    Value start, size;
  };
  using Slices = SmallVector<std::optional<Slice>, 3>;

  Value index(int64_t value) {
    return indexConstant(builder, builder.getLoc(), value);
  }

  MemRefType bufferFor(Type type, bool isWhole) const {
    auto field = dyn_cast<stencil::FieldType>(type);
    if (!field)
      return cast<MemRefType>(type);
    SmallVector<int64_t> shape;
    for (auto [axis, range] : llvm::enumerate(field.getBox()))
      shape.push_back(isWhole && tiling.cuts(axis) && !range.isUniform()
                          ? tiling.axes[axis].upper - tiling.axes[axis].lower
                          : range.size());
    return MemRefType::get(shape, field.getElementType());
  }

  /// Each counter is a tile's origin, before the last tile moves back.
  TiledLoopOp createLoop(ValueRange inputs, ValueRange outputs) {
    SmallVector<Value> lower, upper, strides;
    SmallVector<int64_t> below, above;
    for (int64_t axis : cutAxes) {
      const TileAxis &tiles = tiling.axes[axis];
      lower.push_back(index(tiles.lower));
      upper.push_back(index(tiles.upper - tiles.below - tiles.above));
      strides.push_back(index(tiles.stride()));
      below.push_back(tiles.below);
      above.push_back(tiles.above);
    }
    auto loop =
        TiledLoopOp::create(builder, lower, upper, strides, inputs, outputs);
    loop->setAttr(stepsAttribute, builder.getI64IntegerAttr(tiling.steps));
    loop->setAttr(axesAttribute, builder.getDenseI64ArrayAttr(cutAxes));
    loop->setAttr(belowAttribute, builder.getDenseI64ArrayAttr(below));
    loop->setAttr(aboveAttribute, builder.getDenseI64ArrayAttr(above));
    return loop;
  }

  Value view(Value buffer, Type array, const Slices &slices) {
    auto field = dyn_cast<stencil::FieldType>(array);
    if (!field)
      return buffer;
    SmallVector<OpFoldResult> starts, sizes;
    for (auto [slice, range] : llvm::zip(slices, field.getBox())) {
      bool isCut = slice && !range.isUniform();
      starts.push_back(isCut ? getAsOpFoldResult(slice->start)
                             : builder.getIndexAttr(0));
      sizes.push_back(isCut ? getAsOpFoldResult(slice->size)
                            : builder.getIndexAttr(range.size()));
    }
    SmallVector<OpFoldResult> strides(sizes.size(), builder.getIndexAttr(1));
    return memref::SubViewOp::create(builder, buffer, starts, sizes, strides);
  }

  void fillBody(TiledLoopOp loop, ValueRange scalars) {
    Slices window(tiling.axes.size()), keptOfTile = window, keptOfGrid = window;
    SmallVector<Value> origins;
    auto minus = [&](Value a, Value b) {
      return builder.createOrFold<arith::SubIOp>(a, b);
    };
    for (auto [axis, counter] : llvm::zip(cutAxes, loop.getInductionVars())) {
      const TileAxis &tiles = tiling.axes[axis];
      Value origin =
          arith::MinSIOp::create(builder, counter, index(tiles.lastOrigin()));
      auto unlessAt = [&](int64_t end, int64_t there,
                          int64_t elsewhere) -> Value {
        Value isThere = arith::CmpIOp::create(builder, arith::CmpIPredicate::eq,
                                              origin, index(end));
        Value value = index(there);
        return arith::SelectOp::create(builder, isThere, value,
                                       index(elsewhere));
      };
      Value first = unlessAt(tiles.lower, 0, tiles.below);
      Value count = minus(
          unlessAt(tiles.lastOrigin(), tiles.size, tiles.size - tiles.above),
          first);
      Value start = minus(origin, index(tiles.lower));
      window[axis] = {start, index(tiles.size)};
      keptOfTile[axis] = {first, count};
      keptOfGrid[axis] = {arith::AddIOp::create(builder, start, first), count};
      origins.push_back(
          arith::IndexCastOp::create(builder, builder.getI32Type(), origin));
    }

    SmallVector<Value> operands;
    SmallVector<std::pair<Value, Type>> onWafer;
    for (Type type : tile.getArgumentTypes().drop_back(origins.size() + 1)) {
      if (type.isIntOrFloat()) {
        operands.push_back(scalars[operands.size() - onWafer.size()]);
        continue;
      }
      Value cells =
          memref::AllocaOp::create(builder, bufferFor(type, /*isWhole=*/false));
      memref::CopyOp::create(
          builder, view(loop.getRegionInputs()[onWafer.size()], type, window),
          cells);
      onWafer.emplace_back(cells, type);
      operands.push_back(castAhead(builder, cells, type));
    }
    llvm::append_range(operands, origins);
    operands.push_back(scalars.back());
    func::CallOp::create(builder, tile, operands);
    for (auto [array, output] : llvm::zip(onWafer, loop.getRegionOutputs())) {
      Value kept = view(array.first, array.second, keptOfTile);
      memref::CopyOp::create(builder, kept,
                             view(output, array.second, keptOfGrid));
    }
    csl_stencil::YieldOp::create(builder, ValueRange());
  }

  func::FuncOp tile;
  const Tiling &tiling;
  ImplicitLocOpBuilder builder;
  SmallVector<int64_t> cutAxes;
};

struct TilePass : wafer::impl::TilePassBase<TilePass> {
  using TilePassBase::TilePassBase;

  void runOnOperation() override {
    LoweringOptions options;
    if (llvm::Error error = options.setExtents(llvm::to_vector(fabric),
                                               llvm::to_vector(block))) {
      emitError(getOperation()->getLoc(), toString(std::move(error)));
      return signalPassFailure();
    }
    splitCorners(getOperation());
    OpPassManager preparation;
    addSurveyPasses(preparation);
    if (failed(runPipeline(preparation, getOperation())))
      return signalPassFailure();
    for (auto kernel : collectOps<func::FuncOp>(getOperation())) {
      Survey survey(kernel);
      Choices choices = chooseTilings(survey, options);
      for (const Obstacle &obstacle : choices.obstacles) {
        emitError(obstacle.loc) << obstacle.describe();
        signalPassFailure();
      }
      if (choices.tilings.empty())
        continue;
      narrowToTile(survey, choices.tilings.front());
      addTileLoop(kernel, choices.tilings.front());
    }
  }
};

} // namespace

TiledLoopOp tiles::addTileLoop(func::FuncOp tile, const Tiling &tiling) {
  return RoundBuilder(tile, tiling).build();
}

void tiles::describeTileLoop(Manifest &manifest, TiledLoopOp loop,
                             func::FuncOp whole) {
  auto numbers = [&](StringRef name) {
    return loop->getAttrOfType<DenseI64ArrayAttr>(name).asArrayRef();
  };
  Manifest::Tiling &tiling = manifest.tiling.emplace();
  tiling.steps = loop->getAttrOfType<IntegerAttr>(stepsAttribute).getInt();
  for (auto [lower, upper, stride, below, above] :
       llvm::zip(loop.getLowerBounds(), loop.getUpperBounds(), loop.getSteps(),
                 numbers(belowAttribute), numbers(aboveAttribute)))
    tiling.axes.push_back({*getConstantIntValue(lower),
                           *getConstantIntValue(upper) + below + above,
                           *getConstantIntValue(stride) + below + above, below,
                           above});

  auto tile = loop->getParentOfType<ModuleOp>().lookupSymbol<func::FuncOp>(
      whole.getName());
  ArrayRef<int64_t> cutAxes = numbers(axesAttribute);
  auto field = manifest.fields.begin();
  for (auto [number, type] : llvm::enumerate(whole.getArgumentTypes())) {
    if (type.isIntOrFloat())
      continue;
    field->replayed =
        field->written && tile.getArgAttr(number, replayedAttribute);
    auto described = (field++)->axes.begin();
    auto cells = dyn_cast<stencil::FieldType>(type);
    for (auto [axis, range] :
         llvm::enumerate(cells ? cells.getBox() : stencil::BoxRef())) {
      if (range.isUniform())
        continue;
      if (const auto *cut = llvm::find(cutAxes, int64_t(axis));
          cut != cutAxes.end())
        described->whole = {cut - cutAxes.begin(), range.lower, range.upper};
      ++described;
    }
  }
}
