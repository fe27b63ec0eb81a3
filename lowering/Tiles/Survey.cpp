#include "lowering/Tiles/Survey.h"
#include "lowering/Prepare/FieldAliases.h"
#include "lowering/Prepare/Statement.h"
#include "lowering/Tiles/Subscripts.h"

using namespace mlir;
using namespace wafer;
using namespace wafer::stencil;
using namespace wafer::tiles;

/// What lies within this many cells of the grid's end counts as its boundary.
static int64_t boundaryWidth(Interval cells) {
  return std::min<int64_t>(16, cells.size() / 8);
}

static bool touchesGrid(Operation *root) {
  return root
      ->walk([](Operation *op) {
        return isa<ApplyOp, ExtractOp>(op) ? WalkResult::interrupt()
                                           : WalkResult::advance();
      })
      .wasInterrupted();
}

bool tiles::repeatsSteps(Operation *op) {
  return llvm::any_of(collectOps<LoopLikeOpInterface>(op),
                      [](Operation *loop) { return touchesGrid(loop); });
}

static Sides reachOf(AccessOp access, size_t axis) {
  int64_t offset = access.getOffsets()[axis];
  return {-offset, offset};
}

static Sides reachOf(ApplyOp sweep, size_t axis) {
  Sides reach = {};
  for (auto access : sweep.getBody()->getOps<AccessOp>())
    for (size_t side : {0, 1})
      reach[side] = std::max(reach[side], reachOf(access, axis)[side]);
  return reach;
}

Survey::Survey(func::FuncOp kernel) : kernel(kernel) {
  auto include = [&](Type type) {
    auto field = dyn_cast<FieldType>(type);
    if (!field)
      return;
    if (axes.empty())
      axes.resize(field.getRank());
    if (axes.size() != field.getRank())
      return refuse(kernel, "its arrays differ in their number of axes");
    for (auto [axis, range] : llvm::zip(axes, field.getBox()))
      axis.cells = axis.cells.hull(range);
  };
  llvm::for_each(kernel.getArgumentTypes(), include);
  kernel.walk([&](AllocOp scratch) { include(scratch.getType()); });
  findSteps(kernel.front());
  kernel.walk([&](Operation *op) {
    if (isa<ReduceOp>(op))
      refuse(op, "this reduction needs every tile");
    else if (isa<InsertOp>(op))
      refuse(op, "the cell that this writes is known only as the loop runs");
    else if (auto read = dyn_cast<ExtractOp>(op))
      followRead(read);
    else if (auto scratch = dyn_cast<AllocOp>(op))
      checkScratch(scratch);
  });
  for (const Receiver &receiver : receivers)
    checkTable(receiver);
  if (obstacle)
    return;
  for (size_t axis = 0; axis < axes.size(); ++axis) {
    kernel.walk([&](ApplyOp sweep) { measureEnds(sweep, axis); });
    for (const Step &step : steps)
      measureGrowth(step, axis);
  }
}

void Survey::refuse(Operation *op, const Twine &reason) {
  if (!obstacle)
    obstacle = Obstacle{op->getLoc(), reason.str()};
}

void Survey::findSteps(Block &block) {
  Step step;
  auto close = [&] {
    if (llvm::any_of(step.ops, touchesGrid))
      steps.push_back(step);
    step.ops.clear();
  };
  for (Operation &op : block.without_terminator()) {
    if (!repeatsSteps(&op)) {
      step.ops.push_back(&op);
      continue;
    }
    close();
    if (!isa<scf::ForOp, scf::WhileOp, scf::IfOp>(op))
      refuse(&op, "this is no 'for', 'while' or 'if'");
    for (Region &region : op.getRegions())
      for (Block &inner : region)
        findSteps(inner);
  }
  close();
}

const Survey::Step *Survey::stepOf(Operation *op) const {
  for (const Step &step : steps)
    if (llvm::any_of(step.ops,
                     [&](Operation *outer) { return outer->isAncestor(op); }))
      return &step;
  return nullptr;
}

/// Only the tile that holds a cell knows it, so it may decide nothing.
void Survey::followRead(ExtractOp read) {
  SetVector<Operation *> users(read->user_begin(), read->user_end());
  auto isArithmetic = [](Operation *op) {
    return isa_and_present<arith::ArithDialect, math::MathDialect>(
        op->getDialect());
  };
  for (size_t next = 0; next < users.size(); ++next)
    if (isArithmetic(users[next]))
      users.insert_range(users[next]->getUsers());
  for (Operation *user : users) {
    if (isArithmetic(user))
      continue;
    auto store = dyn_cast<memref::StoreOp>(user);
    if (store && llvm::none_of(store.getIndices(), [&](Value index) {
          return users.contains(index.getDefiningOp());
        }))
      addReceiver(read, store);
    else if (isa<scf::IfOp, scf::ForOp, scf::ConditionOp>(user))
      refuse(read, "this cell decides what the loop does, and only one tile "
                   "holds it");
    else
      refuse(read, "this cell goes to a variable or to distant cells, and "
                   "only one tile holds it");
  }
}

void Survey::addReceiver(ExtractOp read, memref::StoreOp store) {
  auto *receiver = llvm::find_if(
      receivers, [&](const Receiver &other) { return other.store == store; });
  if (receiver == receivers.end())
    receiver = &receivers.emplace_back(
        Receiver{store, {}, Box(axes.size(), Interval::uniform())});
  receiver->reads.push_back(read);
  for (auto [cell, range, index] :
       llvm::zip(receiver->cell, boxOf(read.getTemp()), read.getIndices())) {
    if (range.isUniform())
      continue;
    std::optional<int64_t> at = getConstantIntValue(index);
    if (!at)
      return refuse(read,
                    "the cell that this reads is known only as the loop runs");
    cell = cell.hull({*at, *at + 1});
    if (cell.size() > 1)
      return refuse(read, "this combines cells that two tiles may hold");
  }
  if (stepOf(store) != stepOf(read))
    refuse(store,
           "this records a cell that was read before a loop began or ended");
}

/// Tiles take their steps out of order, which no other access may show.
void Survey::checkTable(const Receiver &receiver) {
  memref::StoreOp store = receiver.store;
  Value table = store.getMemRef();
  bool isArgument =
      isa<BlockArgument>(table) && table.getParentBlock() == &kernel.front();
  for (Operation *user : table.getUsers()) {
    const auto *other = llvm::find_if(
        receivers, [&](const Receiver &one) { return one.store == user; });
    if (!isArgument || other == receivers.end())
      return refuse(
          store,
          "this records a cell in an array that the loop also uses elsewhere");
    if (other->cell != receiver.cell &&
        mayStoreToOneElement(store, other->store))
      return refuse(store, "this and another receiver may record in the same "
                           "element; give each an array of its own");
  }
}

/// The host keeps no scratch field between visits.
void Survey::checkScratch(AllocOp scratch) {
  if (!llvm::all_of(scratch->getUsers(), [&](Operation *user) {
        return stepOf(user) && stepOf(user) == stepOf(scratch);
      }))
    refuse(scratch, "these values wait on the wafer while a loop runs");
}

/// How far an edge loop and its reads lie from their end of the grid.
std::optional<int64_t> Survey::edgeOf(ApplyOp sweep, size_t axis) const {
  Interval cells = axes[axis].cells, box = sweep.getBox()[axis];
  Sides reach = reachOf(sweep, axis);
  int64_t depth = std::min(box.upper + reach[1] - cells.lower,
                           cells.upper - box.lower + reach[0]);
  return depth <= boundaryWidth(cells) ? std::optional(depth) : std::nullopt;
}

Sides Survey::insetOf(ApplyOp sweep, size_t axis) const {
  Interval cells = axes[axis].cells, box = sweep.getBox()[axis];
  Sides inset = reachOf(sweep, axis);
  Sides gap = {box.lower - cells.lower, cells.upper - box.upper};
  if (!edgeOf(sweep, axis))
    for (size_t side : {0, 1})
      if (gap[side] <= boundaryWidth(cells))
        inset[side] = gap[side];
  return inset;
}

void Survey::measureEnds(ApplyOp sweep, size_t axis) {
  Axis &along = axes[axis];
  if (sweep.getBox()[axis].isUniform())
    return;
  if (sweep.getScanAxis() == axis) {
    along.isScanned = true;
    along.obstacle = {sweep.getLoc(),
                      "this recurrence would run from one tile into the next"};
  }
  if (std::optional<int64_t> depth = edgeOf(sweep, axis)) {
    along.edge = std::max(along.edge, *depth);
    return;
  }
  Sides reach = reachOf(sweep, axis), inset = insetOf(sweep, axis);
  for (size_t side : {0, 1}) {
    along.base[side] = std::max(along.base[side], inset[side] - reach[side]);
    if (2 * reach[side] >= along.cells.size() && !along.obstacle)
      along.obstacle = {sweep.getLoc(),
                        llvm::formatv("this reads {0} cells away, across the "
                                      "grid, as a periodic boundary does",
                                      reach[side])};
  }
}

void Survey::measureGrowth(const Step &step, size_t axis) {
  // How much deeper than at the step's start each field's ends are spoilt.
  SmallVector<std::pair<Value, Sides>> spoilt;
  auto depthOf = [&](Value field) {
    Sides depth = {};
    for (auto [written, cells] : spoilt)
      if (mayAlias(written, field))
        depth = {std::max(depth[0], cells[0]), std::max(depth[1], cells[1])};
    return depth;
  };
  auto follow = [&](ApplyOp sweep) {
    if (sweep.getBox()[axis].isUniform() || edgeOf(sweep, axis))
      return;
    Sides depth = {};
    for (auto [index, input] : llvm::enumerate(sweep.getInputs())) {
      Sides before = depthOf(fieldOf(input));
      for (AccessOp access : accessesOf(sweep, index))
        for (size_t side : {0, 1})
          depth[side] =
              std::max(depth[side], before[side] + reachOf(access, axis)[side]);
    }
    for (Value result : sweep.getResults())
      spoilt.emplace_back(storeOf(result).getField(), depth);
    for (auto [growth, cells] : llvm::zip(axes[axis].growth, depth))
      growth = std::max(growth, cells);
  };
  for (Operation *op : step.ops)
    op->walk(follow);
}
