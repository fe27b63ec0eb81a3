// Turns a loop that counts into an scf.for, however it was spelled. Whatever
// moves by a fixed step (a counter, a running index, a walking pointer) becomes
// a function of the one induction variable.

#include "frontend/import/Importer.h"

#include "frontend/import/Induction.h"
#include "lowering/Raise/ImportedForm.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace wafer::frontend {
namespace {

/// The range of an scf.for. For a loop that counts down, it is negated.
struct Range {
  Scalar lower, upper, step;
  unsigned slot;
  bool countsDown;
  /// Whether the test is on the slot's own value.
  bool isDirect;
  /// For a test with `!=`: an invariant that is false if the counter would pass
  /// its bound, or wrap round to it.
  std::optional<Scalar> meetsBound;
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
          induction.distance(moving, body->getArgument(slot), /*isTest=*/true);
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
      Range range{lower,          upper,      upward(*step),
                  unsigned(slot), countsDown, scalars.constantOf(*lead) == 0};
      if (opcode == NotEqual && lower.isInvariant() && upper.isInvariant()) {
        Scalar over = scalars.apply(Rem, ScalarType::I64,
                                    {scalars.sub(upper, lower), range.step});
        range.meetsBound =
            scalars.test(And, scalars.test(LessEqual, lower, upper),
                         scalars.test(Equal, over, scalars.integer(0)));
        if (scalars.constantOf(*range.meetsBound) == 0)
          return std::nullopt;
      }
      return range;
    }
  }
  return std::nullopt;
}

} // namespace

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
  if (range->meetsBound)
    assume(*range->meetsBound, "the counter of a loop that tests with '!=' "
                               "passes its bound, or wraps round");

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
        scalars.mul(narrowToWindow(range->lower, range->upper, range->step),
                    *steps[range->slot]);
    initial[range->slot] =
        scalars.add(initial[range->slot],
                    scalars.convert(moved, initial[range->slot].type));
  }

  mlir::Value lower = scalars.materialise(range->lower);
  mlir::Value upper = scalars.materialise(range->upper);
  // Raise must know if there are no steps, since the arrays then need not
  // exist.
  if (source.entered && containsOp<mlir::scf::ForOp>(body)) {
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
