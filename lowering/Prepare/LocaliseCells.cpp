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

namespace {

class Localiser {
public:
  Localiser(InsertOp write, BoxRef cell) : write(write), cell(cell) {}

  void run() {
    OpBuilder builder(write);
    auto sweep = ApplyOp::create(
        builder, write.getLoc(),
        TempType::get(cell, write.getValue().getType()), ValueRange());
    auto body = OpBuilder::atBlockBegin(sweep.getBody());
    ReturnOp::create(body, write.getLoc(),
                     moveInto(sweep, body, write.getValue()));
    StoreOp::create(builder, write.getLoc(), sweep.getResult(0),
                    write.getField());
    write.erase();
  }

private:
  /// `value` within the sweep, where what it takes from nearby cells is read.
  Value moveInto(ApplyOp sweep, OpBuilder &body, Value value) {
    Operation *op = value.getDefiningOp();
    if (moved.contains(value) || !op || op->getBlock() != write->getBlock())
      return moved.lookupOrDefault(value);
    moved.map(value, value);
    if (auto read = dyn_cast<ExtractOp>(op)) {
      if (auto offsets = offsetsTo(read, cell)) {
        sweep.getInputsMutable().append(read.getTemp());
        Value input = sweep.getBody()->addArgument(read.getTemp().getType(),
                                                   read.getLoc());
        moved.map(
            value,
            AccessOp::create(body, read.getLoc(), input, *offsets).getValue());
      }
    } else if (isa_and_present<arith::ArithDialect, math::MathDialect>(
                   op->getDialect())) {
      bool readsCells = false;
      for (Value operand : op->getOperands())
        readsCells |= moveInto(sweep, body, operand) != operand;
      if (readsCells)
        body.clone(*op, moved);
    }
    return moved.lookup(value);
  }

  InsertOp write;
  BoxRef cell;
  IRMapping moved;
};

struct LocaliseCells : wafer::impl::LocaliseCellsPassBase<LocaliseCells> {
  void runOnOperation() override {
    for (auto write : collectOps<InsertOp>(getOperation()))
      if (std::optional<Box> cell =
              cellAt(boxOf(write.getField()), write.getIndices()))
        Localiser(write, *cell).run();
  }
};

} // namespace
