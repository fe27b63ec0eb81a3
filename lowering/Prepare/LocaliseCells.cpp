// Turns the update of one fixed cell into a sweep of one cell.

#include "lowering/Passes.h"
#include "lowering/Prepare/Statement.h"

namespace wafer {
#define GEN_PASS_DEF_LOCALISECELLSPASS
#include "lowering/Passes.h.inc"
} // namespace wafer

using namespace mlir;
using namespace wafer;
using namespace wafer::stencil;

/// Beyond this many cells, a halo costs more than telling every PE.
static constexpr int64_t farthest = 4;

/// The one cell at `indices`, if those are constants within `grid`.
static std::optional<Box> cellAt(BoxRef grid, ValueRange indices) {
  Box cell;
  for (auto [range, index] : llvm::zip(grid, indices)) {
    std::optional<int64_t> at = getConstantIntValue(index);
    if (!range.isUniform() && !(at && range.contains({*at, *at + 1})))
      return std::nullopt;
    cell.push_back(range.isUniform() ? range : Interval{*at, *at + 1});
  }
  return cell;
}

static std::optional<SmallVector<int64_t>> offsetsTo(ExtractOp read,
                                                     BoxRef from) {
  std::optional<Box> cell = cellAt(boxOf(read.getTemp()), read.getIndices());
  if (!cell)
    return std::nullopt;
  SmallVector<int64_t> offsets;
  for (auto [there, here] : llvm::zip(*cell, from)) {
    if (!there.isUniform() &&
        (here.isUniform() || std::abs(there.lower - here.lower) > farthest))
      return std::nullopt;
    offsets.push_back(there.isUniform() ? 0 : there.lower - here.lower);
  }
  return offsets;
}

static void rewriteAsSweep(InsertOp write, BoxRef cell) {
  OpBuilder builder(write);
  Location loc = write.getLoc();
  auto sweep = ApplyOp::create(builder, loc,
                               TempType::get(cell, write.getValue().getType()),
                               ValueRange());
  StoreOp::create(builder, loc, sweep.getResult(0), write.getField());
  builder.setInsertionPointToStart(sweep.getBody());
  ReturnOp::create(builder, loc, write.getValue());
  write.erase();
}

namespace {

/// Has a sweep of one cell read nearby cells itself.
class Localiser {
public:
  explicit Localiser(ApplyOp sweep)
      : sweep(sweep), body(OpBuilder::atBlockBegin(sweep.getBody())) {}

  void run() {
    for (Operation *op :
         llvm::to_vector(llvm::make_pointer_range(*sweep.getBody())))
      for (OpOperand &operand : op->getOpOperands())
        operand.set(moveIn(operand.get()));
  }

private:
  Value moveIn(Value value) {
    Operation *op = value.getDefiningOp();
    if (moved.contains(value) || !op || op->getBlock() != sweep->getBlock())
      return moved.lookupOrDefault(value);
    moved.map(value, value);
    if (auto read = dyn_cast<ExtractOp>(op)) {
      if (auto offsets = offsetsTo(read, sweep.getBox())) {
        Value input = addInput(sweep, read.getTemp());
        moved.map(
            value,
            AccessOp::create(body, read.getLoc(), input, *offsets).getValue());
      }
    } else if (isa_and_present<arith::ArithDialect, math::MathDialect>(
                   op->getDialect())) {
      bool readsCells = false;
      for (Value operand : op->getOperands())
        readsCells |= moveIn(operand) != operand;
      if (readsCells)
        body.clone(*op, moved);
    }
    return moved.lookup(value);
  }

  ApplyOp sweep;
  OpBuilder body;
  IRMapping moved;
};

struct LocaliseCells : wafer::impl::LocaliseCellsPassBase<LocaliseCells> {
  void runOnOperation() override {
    for (auto write : collectOps<InsertOp>(getOperation()))
      if (std::optional<Box> cell =
              cellAt(boxOf(write.getField()), write.getIndices()))
        rewriteAsSweep(write, *cell);
    for (auto sweep : collectOps<ApplyOp>(getOperation()))
      if (llvm::all_of(sweep.getBox(),
                       [](Interval range) { return range.size() == 1; }))
        Localiser(sweep).run();
  }
};

} // namespace
