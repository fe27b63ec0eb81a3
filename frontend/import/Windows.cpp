// A loop of steps whose tables are too long for a PE runs as several launches,
// each over a window of its steps.

#include "frontend/import/Importer.h"

#include "frontend/import/Induction.h"
#include "lowering/Raise/ImportedForm.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace wafer::frontend {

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
  if (containsOp<mlir::memref::StoreOp>(header) ||
      containsOp<mlir::memref::StoreOp>(builder.getInsertionBlock()))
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
Scalar Importer::narrowToWindow(Scalar &lower, Scalar &upper, Scalar step) {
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

} // namespace wafer::frontend
