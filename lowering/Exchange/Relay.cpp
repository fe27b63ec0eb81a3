// Splits a sweep's distant reads off into copies from whole blocks away.

#include "lowering/Exchange/Footprint.h"
#include "lowering/Passes.h"
#include "lowering/Prepare/Statement.h"

namespace wafer {
#define GEN_PASS_DEF_RELAYPASS
#include "lowering/Passes.h.inc"
} // namespace wafer

using namespace mlir;
using namespace wafer;
using namespace wafer::stencil;

/// Has `accesses`, all to one input, read a copy of it moved by `shift` cells.
static void relay(ApplyOp apply, ArrayRef<AccessOp> accesses, Shape shift) {
  Value input = apply.getInputs()[AccessOp(accesses.front()).getInputIndex()];
  Box box;
  for (AccessOp access : accesses) {
    SmallVector<int64_t> rest(access.getOffsets());
    for (size_t axis : {0, 1, 2}) {
      rest[axis] -= shift[axis];
      Interval read = boxOf(input)[axis].isUniform()
                          ? Interval::uniform()
                          : apply.getBox()[axis].shifted(rest[axis]);
      if (box.size() == axis)
        box.push_back(read);
      box[axis] = box[axis].hull(read);
    }
    access.setOffsets(rest);
  }

  OpBuilder builder(apply);
  Location loc = AccessOp(accesses.front()).getLoc();
  Value scratch = AllocOp::create(
      builder, loc,
      FieldType::get(box, cast<TempType>(input.getType()).getElementType()));
  Value source = LoadOp::create(builder, loc, fieldOf(input));
  source.getDefiningOp()->setAttr(pinnedAttribute, builder.getUnitAttr());
  ApplyOp copy = createCopy(builder, loc, source, box, shift);
  copy->setAttr(relayAttribute, builder.getUnitAttr());
  if (Attribute chunk = apply->getAttr(csl_stencil::chunkAttribute))
    copy->setAttr(csl_stencil::chunkAttribute, chunk);
  StoreOp::create(builder, loc, copy.getResult(0), scratch);

  Value fetched = LoadOp::create(builder, loc, scratch);
  Value argument = addInput(apply, fetched);
  for (AccessOp access : accesses)
    access.getTempMutable().assign(argument);
}

namespace {
struct Relay : wafer::impl::RelayPassBase<Relay> {
  void runOnOperation() override {
    if (failed(verifySerialised(getOperation())))
      return signalPassFailure();
    for (auto apply : collectOps<ApplyOp>(getOperation())) {
      FailureOr<Grid> grid = Grid::require(apply);
      if (failed(grid))
        return signalPassFailure();
      if (apply->hasAttr(relayAttribute))
        continue;
      // The inputs that this adds get their turn: what is left of one offset
      // may still be far from what is left of the others.
      for (unsigned input = 0; input < apply.getInputs().size(); ++input)
        while (relayOnce(apply, input, *grid)) {
        }
      dropIdleInputs(apply);
    }
  }

  /// Taking accesses away can leave others far, so this goes one at a time.
  static bool relayOnce(ApplyOp apply, unsigned input, const Grid &grid) {
    Footprint footprint(apply, input);
    SmallVector<Planar> relays = footprint.exchangeOn(grid).relays;
    if (relays.empty())
      return false;
    Planar hops = relays.front();
    auto isServed = [&](AccessOp access) {
      return footprint.relayHops(grid, access.getOffsets()) == hops;
    };
    relay(apply, llvm::filter_to_vector(accessesOf(apply, input), isServed),
          {hops[0] * grid.axes[0].block, hops[1] * grid.axes[1].block, 0});
    return true;
  }
};
} // namespace
