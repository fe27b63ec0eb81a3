// Spells each receive out as shifts between neighbours.

#include "lowering/Exchange/Halo.h"
#include "lowering/Passes.h"

namespace wafer {
#define GEN_PASS_DEF_EXPANDEXCHANGESPASS
#include "lowering/Passes.h.inc"
} // namespace wafer

using namespace mlir;
using namespace wafer;
using namespace wafer::csl_stencil;

namespace {

class Expander {
public:
  Expander(ReceiveOp receive, bool inTurns)
      : receive(receive), inTurns(inTurns), builder(receive),
        loc(receive.getLoc()) {}

  void run() {
    Halo halo = Halo::from(receive.getHalo());
    Shape block;
    llvm::copy(cast<MemRefType>(receive.getSource().getType()).getShape(),
               block.begin());
    if (std::optional<Halo::Move> own = halo.ownPart(block)) {
      Value from = sourceOf(*own);
      VectorOp::create(builder, loc, Type(), Function::Move, from,
                       destinationOf(*own));
    }
    for (const Halo::Phase &phase : halo.phases(block, inTurns)) {
      OpBuilder::InsertionGuard guard(builder);
      if (phase.repeats > 1)
        builder.setInsertionPointToStart(
            scf::ForOp::create(builder, loc, indexConstant(builder, loc, 0),
                               indexConstant(builder, loc, phase.repeats),
                               indexConstant(builder, loc, 1))
                .getBody());
      for (const Halo::Shift &shift : phase.shifts)
        emitShift(shift);
    }
    receive.erase();
  }

private:
  Value columns(Value memref, Planar at, Planar size, OpFoldResult z) {
    auto index = [&](int64_t n) { return builder.getIndexAttr(n); };
    SmallVector<OpFoldResult> offsets = {index(at[0]), index(at[1]), z};
    SmallVector<OpFoldResult> sizes = {index(size[0]), index(size[1]),
                                       receive.getSize()};
    SmallVector<OpFoldResult> strides(3, index(1));
    return memref::SubViewOp::create(builder, loc, memref, offsets, sizes,
                                     strides);
  }

  Value sourceOf(const Halo::Move &move) {
    if (move.isFromSource)
      return columns(receive.getSource(), move.from, move.size,
                     receive.getStart());
    return columns(receive.getOutput(), move.from, move.size,
                   builder.getIndexAttr(0));
  }

  Value destinationOf(const Halo::Move &move) {
    return columns(receive.getOutput(), move.to, move.size,
                   builder.getIndexAttr(0));
  }

  void emitShift(const Halo::Shift &shift) {
    bool goesAround = receive.getHalo().getLayout() == Layout::Relay &&
                      Grid::around(receive).value_or(Grid()).wraps;
    SmallVector<Attribute> links;
    SmallVector<Value> sources, destinations;
    for (const Halo::Transfer &transfer : shift) {
      links.push_back(LinkAttr::get(builder.getContext(), transfer.link));
      sources.push_back(sourceOf(transfer.move));
      destinations.push_back(destinationOf(transfer.move));
    }
    ShiftOp::create(builder, loc, builder.getArrayAttr(links), sources,
                    destinations, inTurns, goesAround);
  }

  ReceiveOp receive;
  bool inTurns;
  OpBuilder builder;
  Location loc;
};

struct ExpandExchanges : wafer::impl::ExpandExchangesPassBase<ExpandExchanges> {
  using ExpandExchangesPassBase::ExpandExchangesPassBase;

  void runOnOperation() override {
    for (auto receive : collectOps<ReceiveOp>(getOperation())) {
      if (!receive.hasPureBufferSemantics()) {
        receive.emitOpError("must be bufferized first");
        return signalPassFailure();
      }
      Expander(receive, turns).run();
    }
  }
};

} // namespace
