// Turns a kernel into one visit to any of its tiles.
//
// Every visit runs all of the control flow and the scalar code, which is cheap,
// and sweeps only in its own steps. So counters, swapped pointers and nested
// loops need no saving, and one program serves every tile and every visit. A
// loop that carries nothing but swaps skips the turns outside the visit.

#include "lowering/Loops/Rotation.h"
#include "lowering/Prepare/Statement.h"
#include "lowering/Tiles/Tiles.h"
#include "mlir/IR/ImplicitLocOpBuilder.h"

using namespace mlir;
using namespace wafer;
using namespace wafer::stencil;
using namespace wafer::tiles;
using Predicate = arith::CmpIPredicate;

/// The most ops that the copies of one sweep may have together. Beyond that,
/// one copy tests each cell's position.
static constexpr size_t mostCopiedOps = 64;

/// Has an `scf.for`, `while` or `if` carry one more i32, which the caller must
/// add to each terminator.
static Operation *carryOneMore(Operation *op, Value initial) {
  OpBuilder builder(op);
  bool isLoop = !isa<scf::IfOp>(op);
  OperationState state(op->getLoc(), op->getName(), op->getOperands(),
                       op->getResultTypes(), op->getAttrs());
  state.addTypes(initial.getType());
  if (isLoop)
    state.addOperands(initial);
  for (Region &region : op->getRegions())
    state.addRegion()->takeBody(region);
  Operation *wider = builder.create(state);
  for (Region &region : wider->getRegions()) {
    if (region.empty()) {
      builder.createBlock(&region);
      scf::YieldOp::create(builder, op->getLoc());
    }
    if (isLoop)
      region.addArgument(initial.getType(), op->getLoc());
  }
  op->replaceAllUsesWith(wider->getResults().drop_back());
  op->erase();
  return wider;
}

namespace {

/// Along one axis: what a sweep covers in a run of consecutive tiles.
struct Piece {
  Interval cells;
  int64_t firstTile = 0, lastTile = 0;
  /// If set, only the cells of this range of the grid change.
  std::optional<Interval> mask;
};
using Pieces = SmallVector<Piece, 3>;

class Narrower {
public:
  Narrower(const Survey &survey, const Tiling &tiling)
      : survey(survey), tiling(tiling), kernel(survey.kernel),
        builder(kernel.getLoc(), kernel.getContext()) {}

  void run() {
    markReplayedTables();
    for (size_t axis = 0; axis < tiling.axes.size(); ++axis)
      origins.push_back(tiling.cuts(axis)
                            ? addScalar("tile_origin_" + Twine(axis))
                            : Value());
    firstStep = addScalar("first_step");
    builder.setInsertionPointToStart(&kernel.front());
    addResult(countSteps(kernel.front(), constant(0)));

    replaceGridTypes(kernel, [&](auto type) -> Type {
      if (isa<TempType>(type))
        return type;
      Box box(type.getBox());
      for (auto [axis, range] : llvm::enumerate(box))
        if (isCut(box, axis))
          range = {0, tiling.axes[axis].size};
      return FieldType::get(box, type.getElementType());
    });
    for (auto sweep : collectOps<ApplyOp>(kernel))
      narrow(sweep);
    for (const Survey::Receiver &receiver : survey.receivers)
      narrow(receiver);
    for (Operation *op : llvm::reverse(replaced))
      op->erase();
    for (auto load : collectOps<LoadOp>(kernel))
      if (load.use_empty())
        load.erase();
  }

private:
  bool isCut(BoxRef box, size_t axis) const {
    return tiling.cuts(axis) && !box[axis].isUniform();
  }

  Value constant(int64_t value) {
    return i32Constant(builder, builder.getLoc(), value);
  }

  Value andCompare(Value holds, Predicate predicate, Value value,
                   int64_t limit) {
    Value test =
        arith::CmpIOp::create(builder, predicate, value, constant(limit));
    return holds ? arith::AndIOp::create(builder, holds, test) : test;
  }

  Value addScalar(const Twine &name) {
    unsigned number = kernel.getNumArguments();
    (void)kernel.insertArgument(number, builder.getI32Type(), {},
                                kernel.getLoc());
    kernel.setArgAttr(number, nameAttribute, builder.getStringAttr(name));
    return kernel.getArgument(number);
  }

  void addResult(Value steps) {
    unsigned number = kernel.getNumResults();
    kernel.front().getTerminator()->insertOperands(number, steps);
    (void)kernel.insertResult(number, steps.getType(), {});
    kernel.setResultAttr(number, nameAttribute,
                         builder.getStringAttr("steps_in_all"));
  }

  void markReplayedTables() {
    for (BlockArgument table : kernel.getArguments())
      if (isa<MemRefType>(table.getType()) &&
          llvm::none_of(survey.receivers, [&](Survey::Receiver receiver) {
            return receiver.store.getMemRef() == table;
          }))
        kernel.setArgAttr(table.getArgNumber(), replayedAttribute,
                          builder.getUnitAttr());
  }

  /// For a loop whose turns are one step each, and leave nothing but fields and
  /// receivers' tables changed: after how many its variables are as they were.
  std::optional<int64_t> skippablePeriodOf(Operation *op) const {
    auto loop = dyn_cast<scf::ForOp>(op);
    if (!loop || tiling.steps == Tiling::allSteps ||
        !isOneInteger(loop.getStep()) ||
        !loop.getStep().getType().isInteger(32) ||
        llvm::any_of(*loop.getBody(),
                     [](Operation &inner) { return repeatsSteps(&inner); }))
      return std::nullopt;
    for (auto store : collectOps<memref::StoreOp>(loop))
      if (llvm::none_of(survey.receivers, [&](const Survey::Receiver &one) {
            return one.store == store;
          }))
        return std::nullopt;
    Rotation rotation = Rotation::of(loop).value_or(Rotation());
    if (rotation.successors.size() != loop.getNumResults())
      return std::nullopt;
    return rotation.period;
  }

  /// Drops whole periods before and after the visit's steps. Adds the first to
  /// `count`, and gives the number of the others.
  Value skipTurns(scf::ForOp loop, int64_t period, Value &count) {
    builder.setInsertionPoint(loop);
    auto excess = [&](Value over, Value under) -> Value {
      return arith::SubIOp::create(
          builder, arith::MaxSIOp::create(builder, over, under), under);
    };
    auto inWholePeriods = [&](Value turns) -> Value {
      return arith::SubIOp::create(
          builder, turns,
          arith::RemSIOp::create(builder, turns, constant(period)));
    };
    Value turns = excess(loop.getUpperBound(), loop.getLowerBound());
    Value early =
        arith::MinSIOp::create(builder, excess(firstStep, count), turns);
    Value rest = arith::SubIOp::create(builder, turns, early);
    Value last = inWholePeriods(excess(rest, constant(tiling.steps)));
    Value first = inWholePeriods(early);
    loop.setLowerBound(
        arith::AddIOp::create(builder, loop.getLowerBound(), first));
    loop.setUpperBound(
        arith::SubIOp::create(builder, loop.getUpperBound(), last));
    count = arith::AddIOp::create(builder, count, first);
    return last;
  }

  /// Gives the count at the block's end.
  Value countSteps(Block &block, Value count) {
    for (Operation &op : llvm::make_early_inc_range(block)) {
      const auto *step = llvm::find_if(survey.steps, [&](const auto &step) {
        return step.ops.front() == &op;
      });
      if (step != survey.steps.end()) {
        builder.setInsertionPoint(&op);
        Value since = arith::SubIOp::create(builder, count, firstStep);
        Value isDue = andCompare(andCompare({}, Predicate::sge, since, 0),
                                 Predicate::slt, since, tiling.steps);
        for (Operation *member : step->ops)
          member->walk([&, isDue](Operation *inner) { due[inner] = isDue; });
        count = arith::AddIOp::create(builder, count, constant(1));
      } else if (repeatsSteps(&op)) {
        Value skippedLast;
        if (std::optional<int64_t> period = skippablePeriodOf(&op))
          skippedLast = skipTurns(cast<scf::ForOp>(op), *period, count);
        Operation *wider = carryOneMore(&op, count);
        for (Region &region : wider->getRegions()) {
          Value after = countSteps(
              region.front(),
              isa<scf::IfOp>(wider) ? count : region.getArguments().back());
          Operation *end = region.front().getTerminator();
          end->insertOperands(end->getNumOperands(), after);
        }
        count = wider->getResults().back();
        builder.setInsertionPointAfter(wider);
        if (skippedLast)
          count = arith::AddIOp::create(builder, count, skippedLast);
      }
    }
    return count;
  }

  /// Whether `op`'s step is one of this visit, and the tile one of `pieces`.
  Value isTurnOf(Operation *op, ArrayRef<Piece> pieces) {
    Value holds = due.at(op);
    for (auto [piece, tiles, origin] :
         llvm::zip(pieces, tiling.axes, origins)) {
      if (piece.firstTile > 0)
        holds = andCompare(holds, Predicate::sge, origin,
                           tiles.originOf(piece.firstTile));
      if (piece.lastTile < tiles.count() - 1)
        holds = andCompare(holds, Predicate::sle, origin,
                           tiles.originOf(piece.lastTile));
    }
    return holds;
  }

  Pieces piecesAlong(ApplyOp sweep, size_t axis) const {
    Interval box = sweep.getBox()[axis];
    const TileAxis &tiles = tiling.axes[axis];
    if (!isCut(sweep.getBox(), axis))
      return {{box, 0, tiles.count() - 1}};
    Sides inset = survey.insetOf(sweep, axis);
    Pieces pieces;
    for (int64_t tile = 0; tile < tiles.count(); ++tile) {
      Interval local = box.shifted(-tiles.originOf(tile));
      local = {std::max(local.lower, inset[0]),
               std::min(local.upper, tiles.size - inset[1])};
      if (local.size() <= 0)
        continue;
      if (pieces.empty() || pieces.back().cells != local)
        pieces.push_back({local, tile});
      pieces.back().lastTile = tile;
    }
    return pieces;
  }

  void narrow(ApplyOp sweep) {
    SmallVector<Pieces, 3> pieces;
    size_t copies = 1;
    for (size_t axis = 0; axis < tiling.axes.size(); ++axis)
      copies *= pieces.emplace_back(piecesAlong(sweep, axis)).size();
    if (copies * sweep.getBody()->getOperations().size() > mostCopiedOps)
      for (auto [along, box] : llvm::zip(pieces, sweep.getBox())) {
        if (along.size() == 1)
          continue;
        Piece all{along.front().cells.hull(along.back().cells),
                  along.front().firstTile, along.back().lastTile, box};
        for (const Piece &piece : along)
          all.cells = all.cells.hull(piece.cells);
        along = {all};
      }
    copySweep(sweep, pieces, {});
    replaced.insert(sweep);
    replaced.insert_range(sweep->getUsers());
  }

  /// Makes a copy for each way to complete `chosen`.
  void copySweep(ApplyOp sweep, ArrayRef<Pieces> remaining, Pieces chosen) {
    if (!remaining.empty()) {
      chosen.emplace_back();
      for (const Piece &piece : remaining.front()) {
        chosen.back() = piece;
        copySweep(sweep, remaining.drop_front(), chosen);
      }
      return;
    }
    builder.setLoc(sweep.getLoc());
    builder.setInsertionPointAfter(sweep);
    auto guard = scf::IfOp::create(builder, isTurnOf(sweep, chosen),
                                   /*withElseRegion=*/false);
    builder.setInsertionPoint(guard.thenYield());
    auto copy = cast<ApplyOp>(builder.clone(*sweep));
    Box box =
        llvm::map_to_vector<3>(chosen, [](Piece piece) { return piece.cells; });
    SmallVector<Value> targets;
    for (auto [result, old] :
         llvm::zip(copy.getResults(), sweep.getResults())) {
      result.setType(
          TempType::get(box, cast<TempType>(old.getType()).getElementType()));
      targets.push_back(storeOf(old).getField());
      StoreOp::create(builder, result, targets.back());
    }
    builder.setInsertionPoint(copy);
    for (auto [input, argument] :
         llvm::zip(copy->getOpOperands(), copy.getBody()->getArguments())) {
      input.set(LoadOp::create(builder, fieldOf(input.get())));
      argument.setType(input.get().getType());
    }
    for (auto index : collectOps<IndexOp>(copy))
      moveToGrid(index, chosen[index.getAxis()]);
    if (llvm::any_of(chosen, [](Piece piece) { return bool(piece.mask); }))
      addMask(copy, chosen, targets);
  }

  Value positionInGrid(size_t axis) {
    Value local = IndexOp::create(builder, builder.getI32Type(), axis);
    return arith::AddIOp::create(builder, local, origins[axis]);
  }

  void moveToGrid(IndexOp index, const Piece &piece) {
    if (!tiling.cuts(index.getAxis()))
      return;
    builder.setInsertionPoint(index);
    Value position = positionInGrid(index.getAxis());
    // The body may count on the index's range, so as not to divide by zero.
    if (piece.mask)
      position = arith::MinSIOp::create(
          builder,
          arith::MaxSIOp::create(builder, position,
                                 constant(piece.mask->lower)),
          constant(piece.mask->upper - 1));
    index.replaceAllUsesWith(position);
    index.erase();
  }

  void addMask(ApplyOp sweep, ArrayRef<Piece> pieces, ValueRange targets) {
    Operation *end = sweep.getBody()->getTerminator();
    builder.setInsertionPoint(end);
    Value inside;
    for (auto [axis, piece] : llvm::enumerate(pieces))
      if (piece.mask) {
        Value position = positionInGrid(axis);
        inside =
            andCompare(inside, Predicate::sge, position, piece.mask->lower);
        inside =
            andCompare(inside, Predicate::slt, position, piece.mask->upper);
      }
    for (auto [value, target] : llvm::zip(end->getOpOperands(), targets)) {
      OpBuilder before(sweep);
      Value old = LoadOp::create(before, sweep.getLoc(), target);
      Value kept = AccessOp::create(builder, addInput(sweep, old),
                                    SmallVector<int64_t>(pieces.size(), 0));
      value.set(arith::SelectOp::create(builder, inside, value.get(), kept));
    }
  }

  /// Only a tile that keeps the cell reads and records it.
  void narrow(Survey::Receiver receiver) {
    Pieces owner;
    for (auto [axis, tiles] : llvm::enumerate(tiling.axes)) {
      int64_t tile = 0;
      while (isCut(receiver.cell, axis) && tile + 1 < tiles.count() &&
             tiles.firstKept(tile + 1) <= receiver.cell[axis].lower)
        ++tile;
      owner.push_back(
          {receiver.cell[axis].shifted(-tiles.originOf(tile)), tile, tile});
    }
    for (Operation *op : receiver.reads)
      if (replaced.insert(op))
        narrow(cast<ExtractOp>(op), owner);
    builder.setLoc(receiver.store.getLoc());
    builder.setInsertionPoint(receiver.store);
    auto guard = scf::IfOp::create(builder, isTurnOf(receiver.store, owner),
                                   /*withElseRegion=*/false);
    receiver.store->moveBefore(guard.thenYield());
  }

  void narrow(ExtractOp read, Pieces owner) {
    builder.setLoc(read.getLoc());
    builder.setInsertionPoint(read);
    SmallVector<Value> indices = read.getIndices();
    for (auto [axis, piece] : llvm::enumerate(owner))
      if (isCut(boxOf(read.getTemp()), axis))
        indices[axis] = constant(piece.cells.lower);
      else // Receivers in several tiles may share this read.
        piece = {piece.cells, 0, tiling.axes[axis].count() - 1};
    Value zero =
        arith::ConstantOp::create(builder, builder.getZeroAttr(read.getType()));
    auto guard = scf::IfOp::create(builder, TypeRange(read.getType()),
                                   isTurnOf(read, owner),
                                   /*withElseRegion=*/true);
    builder.setInsertionPointToEnd(guard.elseBlock());
    scf::YieldOp::create(builder, zero);
    builder.setInsertionPointToEnd(guard.thenBlock());
    Value cells = LoadOp::create(builder, fieldOf(read.getTemp()));
    Value value = ExtractOp::create(builder, read.getType(), cells, indices);
    scf::YieldOp::create(builder, value);
    read.replaceAllUsesWith(guard.getResult(0));
  }

  const Survey &survey;
  const Tiling &tiling;
  func::FuncOp kernel;
  ImplicitLocOpBuilder builder;
  /// Null along an axis that is not cut.
  SmallVector<Value, 3> origins;
  Value firstStep;
  /// For each op of a step: whether this visit takes that step.
  DenseMap<Operation *, Value> due;
  SetVector<Operation *> replaced;
};

} // namespace

void tiles::narrowToTile(const Survey &survey, const Tiling &tiling) {
  Narrower(survey, tiling).run();
}
