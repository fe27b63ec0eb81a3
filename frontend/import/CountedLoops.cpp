// Turns a loop that counts into an scf.for, however it was spelled. Whatever
// moves by a fixed step (a counter, a running index, a walking pointer) becomes
// a function of the one induction variable.

#include "frontend/import/Importer.h"

#include "lowering/Raise/ImportedForm.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace wafer::frontend {
namespace {

/// Reads the values of one iteration in terms of those before the loop.
class Induction {
public:
  Induction(ScalarBuilder &scalars, mlir::Block *body)
      : scalars(scalars), body(body) {}

  /// Computes `value` before the loop, with `initial` for block arguments.
  std::optional<Scalar> hoist(Scalar value,
                              llvm::ArrayRef<Scalar> initial = {}) {
    if (value.isInvariant() || value.value.getParentBlock() != body)
      return value;
    if (auto argument = mlir::dyn_cast<mlir::BlockArgument>(value.value)) {
      if (initial.empty())
        return std::nullopt;
      return initial[argument.getArgNumber()];
    }
    auto definition = scalars.definitionOf(value);
    if (!definition || ++effort > mostEffort)
      return std::nullopt;
    for (Scalar &operand : definition->operands) {
      std::optional<Scalar> hoisted = hoist(operand, initial);
      if (!hoisted)
        return std::nullopt;
      operand = *hoisted;
    }
    return scalars.apply(definition->opcode, value.type, definition->operands);
  }

  /// `value - argument` as an I64, if that is the same in every iteration.
  std::optional<Scalar> distance(Scalar value, mlir::Value argument) {
    if (value.value == argument)
      return scalars.integer(0);
    auto definition = scalars.definitionOf(value);
    if (value.isInvariant() || !definition || isFloat(value.type) ||
        bitsOf(value.type) <
            std::min(32U, argument.getType().getIntOrFloatBitWidth()) ||
        ++effort > mostEffort)
      return std::nullopt;
    auto [opcode, operands] = *definition;
    if (opcode == Opcode::SignExtend || opcode == Opcode::ZeroExtend ||
        opcode == Opcode::Truncate)
      return distance(operands[0], argument);
    if (opcode != Opcode::Add && opcode != Opcode::Sub)
      return std::nullopt;
    for (unsigned side = 0; side < (opcode == Opcode::Add ? 2 : 1); ++side)
      if (std::optional<Scalar> rest = distance(operands[side], argument))
        if (std::optional<Scalar> term = hoist(operands[1 - side]))
          return scalars.apply(
              opcode, ScalarType::I64,
              {*rest, scalars.convert(*term, ScalarType::I64)});
    return std::nullopt;
  }

private:
  /// The values form a graph, whose paths may be exponentially many.
  static constexpr unsigned mostEffort = 100'000;

  ScalarBuilder &scalars;
  mlir::Block *body;
  unsigned effort = 0;
};

/// The range of an scf.for. For a loop that counts down, it is negated.
struct Range {
  Scalar lower, upper, step;
  unsigned slot;
  bool countsDown;
  /// Whether the test is on the slot's own value.
  bool isDirect;
};

std::optional<Range> findRange(ScalarBuilder &scalars, Induction &induction,
                               mlir::Block *body, Scalar test,
                               llvm::ArrayRef<Scalar> initial,
                               llvm::ArrayRef<std::optional<Scalar>> steps) {
  using enum Opcode;
  auto comparison = scalars.definitionOf(test);
  if (!comparison || comparison->opcode < NotEqual ||
      comparison->opcode > LessEqualUnsigned)
    return std::nullopt;
  Opcode opcode = comparison->opcode;
  bool isSigned = opcode != LessUnsigned && opcode != LessEqualUnsigned;
  for (auto [slot, step] : llvm::enumerate(steps)) {
    for (unsigned side = 0; step && side < 2; ++side) {
      Scalar moving = comparison->operands[side];
      std::optional<Scalar> lead =
          induction.distance(moving, body->getArgument(slot));
      std::optional<Scalar> bound =
          induction.hoist(comparison->operands[1 - side]);
      std::optional<Word> known = scalars.constantOf(*step);
      if (!lead || !bound || known == 0 || !step->isInvariant() ||
          (opcode == NotEqual && !known))
        continue;
      bool countsDown = opcode == NotEqual ? *known < 0 : side == 1;
      std::optional<Scalar> first = induction.hoist(moving, initial);
      if (!first || (known && (*known < 0) != countsDown))
        continue;
      auto upward = [&](Scalar value) {
        value = scalars.convert(value, ScalarType::I64, isSigned);
        return countsDown ? scalars.sub(scalars.integer(0), value) : value;
      };
      bool includesBound = opcode == LessEqual || opcode == LessEqualUnsigned;
      Scalar lower = upward(*first);
      Scalar upper =
          scalars.add(upward(*bound), scalars.integer(includesBound));
      return Range{lower,          upper,      upward(*step),
                   unsigned(slot), countsDown, scalars.constantOf(*lead) == 0};
    }
  }
  return std::nullopt;
}

template <typename Op>
bool contains(mlir::Block *block) {
  return block->walk([](Op) { return mlir::WalkResult::interrupt(); })
      .wasInterrupted();
}

} // namespace

bool Importer::runsInWindows(const Loop &loop) const {
  if (!inWindows || loop.runsAhead)
    return inWindows;
  if (region.loop || region.statements.size() != 1)
    return false;
  const Stmt *statement = region.statements.front();
  while (const auto *block = dyn_cast<clang::CompoundStmt>(statement)) {
    if (block->size() != 1)
      return false;
    statement = block->body_front();
  }
  return loop.statement == statement;
}

/// With `hasDefault`, a launch never tries to take all steps.
Scalar Importer::windowLength(bool hasDefault) {
  Scalar allowed = scalars.convert(
      scalars.host({.kind = HostValue::Kind::StepsAllowed}), ScalarType::I32);
  window = scalars.select(
      scalars.convert(allowed, ScalarType::I1), allowed,
      scalars.constant(ScalarType::I32, hasDefault ? KernelImage::windows[1]
                                                   : imported::allSteps));
  notes[window->host].name = "most_steps";
  scalars.materialise(*window);
  return *window;
}

/// Makes a later launch skip what the header of a `for` does first. False, with
/// nothing changed, if its variables cannot be found again.
bool Importer::resumeVariables(const Loop &loop, const Changes &changes) {
  std::map<Cell, Scalar> strides;
  mlir::Block *header = newBlock();
  runInBlock(header, scalars.boolean(true), [&] {
    enterBlock(header, changes);
    testLoop(loop);
    execute(loop.increment);
    Induction induction(scalars, header);
    for (auto [slot, argument] :
         llvm::zip(slotsOf(changes), header->getArguments()))
      if (changes.at(slot.cell).type && argument.getType().isInteger() &&
          !changedByBody.contains(slot.cell))
        if (auto stride = induction.distance(scalarIn(slot, changes), argument);
            stride && stride->isInvariant())
          strides[slot.cell] = *stride;
  });
  if (contains<mlir::memref::StoreOp>(header) ||
      contains<mlir::memref::StoreOp>(builder.getInsertionBlock()))
    return false;

  Scalar taken = scalars.host({.kind = HostValue::Kind::StepsTaken});
  Scalar isResumed = scalars.convert(taken, ScalarType::I1);
  State resumed = state;
  for (auto &[cell, value] : resumed) {
    if (cell == frames.back().broke || cell == frames.back().continued)
      continue;
    auto *number = std::get_if<Scalar>(&value);
    if (!number || !number->isInvariant())
      return false;
    if (cell.kind != Cell::Kind::Local) {
      *number = scalars.select(isResumed, asScalar(hostCells.at(cell).initial),
                               *number);
      continue;
    }
    if (changes.contains(cell) && !strides.contains(cell))
      return false;
    firstStep =
        scalars.add(*firstStep, scalars.convert(*number, ScalarType::I64));
    if (changes.contains(cell))
      *number = scalars.add(
          *number,
          scalars.convert(scalars.mul(taken, strides[cell]), number->type));
    if (!scalars.constantOf(*number))
      notes[number->host].name = nameOf(cell);
  }
  state = std::move(resumed);
  readFirst.merge(std::set(assigned));
  return true;
}

/// For a loop that does not just count.
void Importer::openWindow(Loop &loop, const Changes &changes) {
  firstStep = scalars.integer(0);
  if (loop.variable || (!loop.runsAhead && !resumeVariables(loop, changes)))
    return;
  windowLength(/*hasDefault=*/loop.runsAhead);
  loop.remains = newFlag(loop.statement, "steps_remain");
  loop.taken = newFlag(loop.statement, "steps_taken");
  state[*loop.taken] = scalars.constant(ScalarType::I32, 0);
}

/// Ends the loop when its window is full, where the next launch can start: that
/// runs the test of a `while` again, but not that of a `do`.
Scalar Importer::testInWindow(const Loop &loop) {
  Scalar before = asScalar(valueOf(*loop.taken));
  Scalar after = scalars.add(before, scalars.constant(before.type, 1));
  state[*loop.taken] = after;
  Scalar hasRoom =
      scalars.test(Opcode::Less, loop.testsFirst ? before : after, *window);
  State untested = state;
  Scalar goesOn = testLoop(loop);
  Scalar stops = scalars.test(Opcode::And, goesOn, scalars.negation(hasRoom));
  if (loop.testsFirst)
    branch(stops, [&] { state = untested; }, [] {});
  state[*loop.remains] = stops;
  return scalars.test(Opcode::And, goesOn, hasRoom);
}

/// Narrows the time loop's range to the steps of one launch, and gives the
/// steps before them. Between launches all else is in the host's variables.
Scalar Importer::openWindow(Scalar &lower, Scalar &upper, Scalar step) {
  Scalar taken = scalars.host({.kind = HostValue::Kind::StepsTaken});
  Scalar allowed = scalars.host({.kind = HostValue::Kind::StepsAllowed});
  windowLength();
  firstStep = lower;
  lower = scalars.add(lower, scalars.mul(taken, step));
  Scalar end = scalars.add(lower, scalars.mul(allowed, step));
  stepsRemain =
      scalars.test(Opcode::And, scalars.convert(allowed, ScalarType::I1),
                   scalars.test(Opcode::Less, end, upper));
  upper = scalars.select(*stepsRemain, end, upper);
  notes[lower.host].name = "first_step";
  notes[upper.host].name = "last_step";
  return taken;
}

/// The state is that after one iteration in `body`.
bool Importer::buildFor(const Loop &source, const Changes &changes,
                        mlir::Block *body, Scalar test, const State &before) {
  llvm::SmallVector<Slot> slots = slotsOf(changes);
  Induction induction(scalars, body);
  llvm::SmallVector<std::optional<Scalar>> steps;
  llvm::SmallVector<mlir::Value> yields;
  for (auto [slot, argument] : llvm::zip(slots, body->getArguments())) {
    bool counts = argument.getType().isInteger() &&
                  !argument.getType().isInteger(1) &&
                  !changes.at(slot.cell).base;
    steps.push_back(counts
                        ? induction.distance(scalarIn(slot, changes), argument)
                        : std::nullopt);
    if (!steps.back())
      yields.push_back(readSlot(slot, changes));
  }

  state = before;
  llvm::SmallVector<Scalar> initial;
  llvm::SmallVector<mlir::Value> carriedInitial;
  llvm::SmallVector<Slot> carried;
  for (auto [slot, step] : llvm::zip(slots, steps)) {
    initial.push_back(scalarIn(slot, changes));
    if (!step) {
      carried.push_back(slot);
      carriedInitial.push_back(readSlot(slot, changes));
    }
  }
  std::optional<Range> range =
      findRange(scalars, induction, body, test, initial, steps);
  if (!range)
    return false;
  assume(scalars.test(Opcode::Less, scalars.integer(0), range->step),
         "a loop steps away from its bound");

  // A walking pointer moves in bytes, but a sweep's counter in elements.
  if (!changes.at(slots[range->slot].cell).type && !range->countsDown &&
      !runsInWindows(source)) {
    Scalar one = scalars.integer(1);
    Scalar bytes = scalars.add(scalars.sub(range->upper, range->lower),
                               scalars.sub(range->step, one));
    range = Range{scalars.integer(0),   scalars.div(bytes, range->step), one,
                  range->slot,
                  /*countsDown=*/false,
                  /*isDirect=*/false};
  }

  if (runsInWindows(source) && range->lower.isInvariant() &&
      range->upper.isInvariant() &&
      llvm::all_of(slots,
                   [&](const Slot &slot) {
                     return slot.cell.kind != Cell::Kind::Local ||
                            &slot == &slots[range->slot];
                   }) &&
      llvm::all_of(before, [&](const auto &entry) {
        return entry.first.kind == Cell::Kind::Local ||
               entry.first == slots[range->slot].cell;
      })) {
    Scalar moved =
        scalars.mul(openWindow(range->lower, range->upper, range->step),
                    *steps[range->slot]);
    initial[range->slot] =
        scalars.add(initial[range->slot],
                    scalars.convert(moved, initial[range->slot].type));
  }

  mlir::Value lower = scalars.materialise(range->lower);
  mlir::Value upper = scalars.materialise(range->upper);
  // Raise must know if there are no steps, since the arrays then need not
  // exist.
  if (source.entered && contains<mlir::scf::ForOp>(body)) {
    notes[source.entered->host].usuallyTrue = true;
    upper = mlir::arith::SelectOp::create(builder, scalars.location,
                                          scalars.materialise(*source.entered),
                                          upper, lower);
  }
  auto loop = mlir::scf::ForOp::create(
      builder, scalars.location, lower, upper, scalars.materialise(range->step),
      carriedInitial,
      [](mlir::OpBuilder &, mlir::Location, mlir::Value, mlir::ValueRange) {});
  nameCarried(loop, carried);
  loop->setAttr(imported::counterAttribute,
                builder.getStringAttr(nameOf(slots[range->slot].cell)));
  auto after = [&](size_t slot, Scalar iterations) {
    Scalar moved = scalars.mul(iterations, *steps[slot]);
    return scalars.add(initial[slot],
                       scalars.convert(moved, initial[slot].type));
  };

  builder.setInsertionPointToEnd(loop.getBody());
  Scalar counter = ScalarBuilder::varying(loop.getInductionVar());
  auto nextCarried = loop.getRegionIterArgs().begin();
  for (auto [slot, argument] : llvm::enumerate(body->getArguments())) {
    mlir::Value value;
    if (!steps[slot])
      value = *nextCarried++;
    else if (slot == range->slot && range->isDirect)
      value = scalars.materialise(scalars.convert(
          range->countsDown ? scalars.sub(scalars.integer(0), counter)
                            : counter,
          initial[slot].type));
    else
      value = scalars.materialise(after(
          slot, scalars.div(scalars.sub(counter, range->lower), range->step)));
    argument.replaceAllUsesWith(value);
    llvm::replace(yields, mlir::Value(argument), value);
  }
  loop.getBody()->getOperations().splice(loop.getBody()->end(),
                                         body->getOperations());
  mlir::scf::YieldOp::create(builder, scalars.location, yields);

  builder.setInsertionPointAfter(loop);
  Scalar last =
      scalars.sub(scalars.sub(range->upper, range->lower), scalars.integer(1));
  Scalar trips =
      scalars.add(scalars.div(last, range->step), scalars.integer(1));
  trips = scalars.select(scalars.test(Opcode::Less, range->lower, range->upper),
                         trips, scalars.integer(0));
  auto nextResult = loop.getResults().begin();
  for (auto [position, slot] : llvm::enumerate(slots)) {
    if (steps[position])
      writeSlot(slot, changes, after(position, trips));
    else
      writeSlot(slot, changes, *nextResult++);
  }
  for (const auto &[cell, change] : changes)
    if (change.untracked)
      state[cell] = Untracked{};
  return true;
}

} // namespace wafer::frontend
