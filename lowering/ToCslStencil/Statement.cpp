// Joins a sweep with its exchanges and stores in one `csl_stencil.apply`.

#include "lowering/Prepare/Statement.h"
#include "lowering/ToCslStencil/Conversions.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"

using namespace mlir;
using namespace wafer;
using csl_stencil::ExchangeOp;

static int64_t heightOf(ExchangeOp exchange) {
  return int64_t(exchange.getUpper()) - int64_t(exchange.getLower());
}

/// The index in a PE's block of the first cell of z that is exchanged.
static int64_t startOf(ExchangeOp exchange) {
  stencil::Interval z = stencil::boxOf(exchange)[2];
  return z.isUniform() ? 0 : int64_t(exchange.getLower()) - z.lower;
}

static RankedTensorType bufferTypeOf(const PeContext &pe, ExchangeOp exchange,
                                     int64_t height) {
  auto temp = cast<stencil::TempType>(exchange.getType());
  return RankedTensorType::get(
      Halo::from(exchange.getHalo())
          .bufferFor(pe.grid.blockOf(temp.getBox()), height),
      temp.getCellType());
}

/// An exchange that has left its sweep's loop fills a buffer of full height.
static Value receiveAhead(const PeContext &pe, ExchangeOp exchange) {
  OpBuilder builder(exchange);
  Location loc = exchange.getLoc();
  RankedTensorType type = bufferTypeOf(pe, exchange, heightOf(exchange));
  Value source = pe.tensorOf(builder, fieldOf(exchange));
  Value start = indexConstant(builder, loc, startOf(exchange));
  Value size = indexConstant(builder, loc, heightOf(exchange));
  Value buffer =
      bufferization::AllocTensorOp::create(builder, loc, type, ValueRange());
  return csl_stencil::ReceiveOp::create(builder, loc, type, source, start, size,
                                        buffer, exchange.getHalo())
      .getResult();
}

/// Fills the field's own ghost cells, and gives the tile that they are part of.
static Value receiveGhosts(const PeContext &pe, ExchangeOp exchange) {
  OpBuilder builder(exchange);
  Location loc = exchange.getLoc();
  Value field = fieldOf(exchange);
  Halo halo = Halo::from(exchange.getHalo());
  Value tile = pe.partOf(builder, field,
                         {-halo.reach[0], -halo.reach[2], startOf(exchange)},
                         halo.bufferFor(pe.grid.blockOf(stencil::boxOf(field)),
                                        heightOf(exchange)));
  Value block = pe.memrefOf(builder, field);
  Value start = indexConstant(builder, loc, startOf(exchange));
  Value size = indexConstant(builder, loc, heightOf(exchange));
  csl_stencil::ReceiveOp::create(builder, loc, Type(), block, start, size, tile,
                                 exchange.getHalo());
  return tile;
}

/// Emits the chunk a strip of rows at a time, so that its temporaries are
/// small.
static SmallVector<Value> emitStrips(OpBuilder &builder, const PeContext &pe,
                                     stencil::ApplyOp sweep, Chunk chunk,
                                     ArrayRef<InputCells> inputs,
                                     SmallVector<Value> outputs) {
  auto strips = sweep->getAttrOfType<IntegerAttr>(stripsAttribute);
  if (!strips || strips.getInt() <= 1)
    return emitChunk(builder, pe, sweep, chunk, inputs, outputs);
  Location loc = sweep.getLoc();
  const Chunk whole = chunk;
  chunk.mostRows = llvm::divideCeilSigned(whole.mostRows, strips.getInt());
  for (int64_t row = 0; row < whole.mostRows; row += chunk.mostRows) {
    Value left = getValueOrCreateConstantIndexOp(
        builder, loc, addIndex(builder, loc, whole.window.size[0], -row));
    chunk.window.start[0] = addIndex(builder, loc, whole.window.start[0], row);
    chunk.window.size[0] =
        getAsOpFoldResult(builder.createOrFold<arith::MinSIOp>(
            loc, left, indexConstant(builder, loc, chunk.mostRows)));
    Value hasRows = builder.createOrFold<arith::CmpIOp>(
        loc, arith::CmpIPredicate::sgt, left, indexConstant(builder, loc, 0));
    outputs = scf::IfOp::create(
                  builder, loc, hasRows,
                  [&](OpBuilder &inner, Location) {
                    scf::YieldOp::create(
                        inner, loc,
                        emitChunk(inner, pe, sweep, chunk, inputs, outputs));
                  },
                  [&](OpBuilder &inner, Location) {
                    scf::YieldOp::create(inner, loc, outputs);
                  })
                  .getResults();
  }
  return outputs;
}

void wafer::convertStatement(PeContext &pe, stencil::ApplyOp sweep,
                             bool fullStencil) {
  OpBuilder builder(sweep);
  Location loc = sweep.getLoc();
  stencil::Interval z = sweep.getBox()[2];
  int64_t longest = z.size();
  if (auto planned =
          sweep->getAttrOfType<IntegerAttr>(csl_stencil::chunkAttribute))
    longest = std::clamp<int64_t>(planned.getInt(), 1, longest);

  SmallVector<InputCells> inputs;
  bool hasArrivals = false;
  SmallVector<Value> sources;
  SmallVector<Attribute> halos;
  SmallVector<int64_t> starts, margins;
  SmallVector<Type> arguments(2, builder.getIndexType());
  for (Value temp : sweep.getInputs()) {
    InputCells &input = inputs.emplace_back(
        InputCells{stencil::boxOf(temp), pe.tensorOf(builder, fieldOf(temp))});
    auto exchange = temp.getDefiningOp<ExchangeOp>();
    if (!exchange)
      continue;
    bool isFlat = input.box[2].isUniform();
    int64_t margin = isFlat ? 0 : heightOf(exchange) - z.size();
    input.halo = Halo::from(exchange.getHalo());
    if (input.halo.layout == csl_stencil::Layout::Arrival) {
      if (exchange->getBlock() == sweep->getBlock()) {
        input.exchange.arrivals = input.halo.arrivalsOn(pe.grid);
        hasArrivals = true;
        continue;
      }
      // Columns that come once, before the loop, must be kept.
      input.halo.layout = csl_stencil::Layout::Star;
      exchange.setHaloAttr(input.halo.toAttr(builder.getContext()));
    }
    input.lowest = isFlat ? 0 : int64_t(exchange.getLower()) - z.lower;
    if (fullStencil && margin == 0 && (!isFlat || z.size() == 1))
      input.exchange.starRadius = input.halo.starRadius();
    if (input.halo.layout == csl_stencil::Layout::Ghost) {
      input.buffer = asTensor(builder, receiveGhosts(pe, exchange));
      continue;
    }
    input.isChunk = exchange->getBlock() == sweep->getBlock();
    if (!input.isChunk) {
      input.buffer = receiveAhead(pe, exchange);
      continue;
    }
    sources.push_back(input.block);
    halos.push_back(exchange.getHalo());
    starts.push_back(startOf(exchange));
    margins.push_back(margin);
    arguments.push_back(
        bufferTypeOf(pe, exchange, isFlat ? 1 : longest + margin));
  }

  SmallVector<Value> outputs;
  for (Value result : sweep.getResults())
    outputs.push_back(
        pe.tensorOf(builder, storeOf(result).getField(), /*writable=*/true));
  TypeRange outputTypes = ValueRange(outputs).getTypes();
  llvm::append_range(arguments, outputTypes);

  Window window = pe.windowOf(loc, sweep.getBox());
  Value active = hasArrivals ? arith::ConstantIntOp::create(builder, loc, 1, 1)
                             : window.active;
  auto apply = csl_stencil::ApplyOp::create(
      builder, loc, outputTypes, sources, outputs, active,
      builder.getArrayAttr(halos), starts, margins, z.size(), longest);
  for (auto [result, updated] :
       llvm::zip(sweep.getResults(), apply.getResults()))
    bufferization::MaterializeInDestinationOp::create(
        builder, loc, updated, pe.memrefOf(builder, storeOf(result).getField()))
        .setWritable(true);

  Block *body =
      builder.createBlock(&apply.getRegion(), {}, arguments,
                          SmallVector<Location>(arguments.size(), loc));
  const BlockArgument *received = apply.getReceived().begin();
  for (InputCells &input : inputs)
    if (input.isChunk)
      input.buffer = *received++;
  Chunk chunk{window, body->getArgument(0), body->getArgument(1), longest,
              pe.grid.axes[0].localHull(sweep.getBox()[0]).size()};
  if (longest == z.size())
    chunk.start = builder.getIndexAttr(0);
  if (z.size() % longest == 0)
    chunk.size = builder.getIndexAttr(longest);
  csl_stencil::YieldOp::create(
      builder, loc,
      emitStrips(builder, pe, sweep, chunk, inputs,
                 llvm::to_vector_of<Value>(apply.getRegionOutputs())));
}
