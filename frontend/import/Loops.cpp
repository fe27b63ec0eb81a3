// Loops. The body is evaluated with a block argument for each cell that it is
// known to change, and again whenever it turns out to change more.

#include "frontend/import/Importer.h"

#include "lowering/Raise/ImportedForm.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace wafer::frontend {

Scalar Importer::testLoop(const Loop &loop) {
  if (loop.runsAhead)
    return mayRunAhead();
  return loop.condition ? condition(loop.condition) : scalars.boolean(true);
}

void Importer::iterate(const Loop &loop) {
  for (std::optional<Cell> flag : {frames.back().returned, frames.back().broke})
    if (flag)
      state[*flag] = scalars.boolean(false);
  llvm::SaveAndRestore assignedBefore(assigned);
  Scope scope(*this);
  State start = runsInWindows(loop) ? state : State();
  execute(loop.variable);
  execute(loop.body);
  for (const auto &[cell, value] : start)
    if (valueOf(cell) != value)
      changedByBody.insert(cell);
  if (loop.runsAhead)
    executeSequence(region.statements);
  state[*frames.back().continued] = scalars.boolean(false);
  if (loop.increment)
    unlessJumping([&] { execute(loop.increment); });
}

void Importer::unrollToFix(mlir::Value value, const Twine &message,
                           bool mayNest) {
  llvm::SetVector<mlir::Value> sources;
  if (value)
    sources.insert(value);
  for (size_t i = 0; i < sources.size(); ++i)
    if (mlir::Operation *op = sources[i].getDefiningOp())
      sources.insert_range(op->getOperands());
  auto loops = llvm::filter_to_vector<4>(activeLoops, [&](const auto &loop) {
    return llvm::any_of(loop.second->getArguments(), [&](mlir::Value argument) {
      return sources.contains(argument);
    });
  });
  if (!stopped() && !needsHost && !loops.empty() &&
      (mayNest || (loops.size() == 1 && unrollDepth == 0)) &&
      loops.back().first.second != region.loop) {
    unrolledLoops.try_emplace(loops.back().first,
                              Refusal{scalars.location, message.str()});
    if (!mayNest)
      pointLoops.try_emplace(loops.back().first, noHostValue);
    restarts = true;
  }
  fail(message);
}

void Importer::unroll(const Loop &loop, const Refusal &reason, unsigned first) {
  llvm::SaveAndRestore deeper(unrollDepth, unrollDepth + (first == 0));
  auto points = pointLoops.find({context, loop.statement});
  unsigned outside = context;
  for (unsigned iteration = first; !stopped(); ++iteration) {
    llvm::SaveAndRestore inIteration(context,
                                     contextFor(loop.statement, iteration));
    if (scalars.constantOf(isJumping()) == 1)
      return;
    Scalar test = loop.testsFirst || iteration > 0 ? testLoop(loop)
                                                   : scalars.boolean(true);
    if (scalars.constantOf(test) == 0)
      return;
    bool isLast = iteration == mostUnrolledIterations;
    if (!scalars.constantOf(test) && test.isInvariant() &&
        points != pointLoops.end()) {
      if (points->second == noHostValue)
        points->second = test.host;
      if (isLast)
        return assume(scalars.negation(test),
                      "a loop reads the places of more than " +
                          Twine(mostUnrolledIterations) +
                          " cells from a table; mark them in a field instead");
      auto rest = [&] {
        unlessJumping([&] { iterate(loop); });
        llvm::SaveAndRestore betweenIterations(context, outside);
        unroll(loop, reason, iteration + 1);
      };
      return branch(test, rest, [] {});
    }
    if (!scalars.constantOf(test) || isLast) {
      llvm::SaveAndRestore atCause(scalars.location, reason.location);
      return unrollToFix(test.value, reason.message);
    }
    unlessJumping([&] { iterate(loop); });
  }
}

SmallVector<Importer::Slot> Importer::slotsOf(const Changes &changes) {
  SmallVector<Slot> slots;
  for (const auto &[cell, change] : changes) {
    if (change.untracked)
      continue;
    if (change.base)
      slots.push_back({cell, /*isBase=*/true});
    if (change.type || change.offset)
      slots.push_back({cell});
  }
  return slots;
}

Scalar Importer::scalarIn(const Slot &slot, const Changes &changes) {
  Value value = valueOf(slot.cell);
  if (const auto *number = std::get_if<Scalar>(&value))
    return *number;
  if (const auto *address = std::get_if<Address>(&value))
    return address->offset;
  return scalars.constant(changes.at(slot.cell).type.value_or(ScalarType::I64),
                          0);
}

mlir::Value Importer::readSlot(const Slot &slot, const Changes &changes) {
  if (!slot.isBase)
    return scalars.materialise(scalarIn(slot, changes));
  Value value = valueOf(slot.cell);
  const auto *address = std::get_if<Address>(&value);
  return bufferOf(address ? *address : Address{.base = 0});
}

void Importer::writeSlot(const Slot &slot, const Changes &changes,
                         Scalar value) {
  Value old = valueOf(slot.cell);
  if (auto *address = std::get_if<Address>(&old)) {
    address->offset = value;
    address->isElement |= changes.at(slot.cell).isElement;
    state[slot.cell] = *address;
  } else {
    state[slot.cell] = value;
  }
}

void Importer::writeSlot(const Slot &slot, const Changes &changes,
                         mlir::Value value) {
  if (!slot.isBase)
    return writeSlot(slot, changes, ScalarBuilder::varying(value));
  const Change &change = changes.at(slot.cell);
  Address address{.buffer = value,
                  .isElement = change.isElement,
                  .name = nameOf(slot.cell)};
  if (!change.unknownChoices)
    address.choices = change.choices;
  Value old = valueOf(slot.cell);
  if (const auto *before = std::get_if<Address>(&old))
    address.offset = before->offset;
  state[slot.cell] = address;
}

void Importer::enterBlock(mlir::Block *block, const Changes &changes) {
  builder.setInsertionPointToEnd(block);
  for (const Slot &slot : slotsOf(changes))
    writeSlot(slot, changes,
              block->addArgument(readSlot(slot, changes).getType(),
                                 scalars.location));
  for (const auto &[cell, change] : changes)
    if (change.untracked)
      state[cell] = Untracked{};
}

/// Compares the state with that at the `start` of the iteration, and says
/// whether `changes` grew.
bool Importer::noteChanges(Changes &changes, const State &start) {
  Changes known = changes;
  for (const auto &[cell, after] : state) {
    auto found = start.find(cell);
    if (found == start.end() && cell.kind == Cell::Kind::Local)
      continue;
    const Value &before =
        found != start.end() ? found->second : hostCells.at(cell).initial;
    if (before == after || std::holds_alternative<Undefined>(after))
      continue;
    Change &change = changes[cell];
    const auto *from = std::get_if<Address>(&before);
    const auto *to = std::get_if<Address>(&after);
    if (const auto *number = std::get_if<Scalar>(&after)) {
      change.type = number->type;
      continue;
    }
    if (!to || std::holds_alternative<Untracked>(before)) {
      change.untracked = true;
      continue;
    }
    change.offset |= to->offset != (from ? from->offset : Scalar());
    change.isElement |= to->isElement;
    if (from && from->hasBaseOf(*to))
      continue;
    change.base = true;
    for (const Address *address : {from, to}) {
      if (!address)
        continue;
      change.untracked |= address->isLocal() || address->function;
      change.unknownChoices |= address->possibleBases().empty();
      change.choices.merge(address->possibleBases());
    }
  }
  return changes != known;
}

void Importer::nameCarried(mlir::Operation *loop, ArrayRef<Slot> slots) {
  SmallVector<StringRef> names;
  for (const Slot &slot : slots)
    names.push_back(nameOf(slot.cell));
  if (!names.empty())
    loop->setAttr(imported::carriedAttribute, builder.getStrArrayAttr(names));
}

void Importer::buildWhile(const Loop &loop, Changes changes) {
  if (loop.taken) {
    changes[*loop.taken].type = ScalarType::I32;
    changes[*loop.remains].type = ScalarType::I1;
  }
  SmallVector<Slot> slots = slotsOf(changes);
  auto readSlots = [&] {
    return llvm::map_to_vector(
        slots, [&](const Slot &slot) { return readSlot(slot, changes); });
  };
  SmallVector<mlir::Value> initial = readSlots();
  auto op = mlir::scf::WhileOp::create(
      builder, scalars.location, mlir::ValueRange(initial).getTypes(), initial);
  nameCarried(op, slots);

  enterBlock(&op.getBefore().emplaceBlock(), changes);
  activeLoops.push_back({{context, loop.statement}, op.getBeforeBody()});
  if (!loop.testsFirst)
    iterate(loop);
  Scalar goesOn = asScalar(choose(
      loop.statement, isJumping(), [&] { return scalars.boolean(false); },
      [&] { return loop.taken ? testInWindow(loop) : testLoop(loop); }));
  mlir::Value test = scalars.materialise(goesOn);
  mlir::scf::ConditionOp::create(builder, scalars.location, test, readSlots());

  enterBlock(&op.getAfter().emplaceBlock(), changes);
  activeLoops.back().second = op.getAfterBody();
  if (loop.testsFirst)
    iterate(loop);
  if (loop.runsAhead)
    goRound();
  mlir::scf::YieldOp::create(builder, scalars.location, readSlots());
  activeLoops.pop_back();

  builder.setInsertionPointAfter(op);
  for (auto [slot, result] : llvm::zip(slots, op.getResults()))
    writeSlot(slot, changes, result);
}

void Importer::repeat(const Loop &loop) {
  Occurrence occurrence{context, loop.statement};
  Changes &changes = loopChanges[occurrence];
  mlir::OpBuilder::InsertPoint outside = builder.saveInsertionPoint();
  // An enclosing loop may have moved a pointer since this one was last seen.
  for (auto &[cell, change] : changes) {
    Value value = valueOf(cell);
    if (const auto *address = std::get_if<Address>(&value);
        address && change.base) {
      change.unknownChoices |= address->possibleBases().empty();
      change.choices.merge(address->possibleBases());
    }
  }
  State before = state;
  while (true) {
    mlir::Block *body = newBlock();
    enterBlock(body, changes);
    State start = state;
    activeLoops.emplace_back(occurrence, body);
    Scalar test = loop.testsFirst ? testLoop(loop) : scalars.boolean(true);
    // The test may change a cell that the body changes back.
    bool grew = noteChanges(changes, start);
    iterate(loop);
    if (!loop.testsFirst) {
      grew |= !stopped() && noteChanges(changes, start);
      loop.runsAhead ? goRound() : testLoop(loop);
    }
    activeLoops.pop_back();
    bool mayLeave = scalars.constantOf(isJumping()) != 0;
    builder.restoreInsertionPoint(outside);
    if (stopped())
      break;
    grew |= noteChanges(changes, start);
    learned |= grew;
    if (!grew && !mayLeave && buildFor(loop, changes, body, test, before)) {
      testLoop(loop);
      return;
    }
    state = before;
    if (!grew) {
      learned |= whileLoops.insert(occurrence).second;
      return buildWhile(loop, changes);
    }
  }
  state = before;
}

void Importer::executeLoop(Loop loop) {
  if (needsHost)
    return void(fail("a sweep is a kernel of its own"));
  if (activeLoops.size() == deepestLoop)
    return void(fail("loops nest more than " + Twine(deepestLoop) +
                     " deep here; put the pragma on an inner one"));
  Scope scope(*this);
  std::optional<Cell> outerBroke =
      std::exchange(frames.back().broke, newFlag(loop.statement, "broke"));
  std::optional<Cell> outerContinued = std::exchange(
      frames.back().continued, newFlag(loop.statement, "continued"));

  bool isWhile = whileLoops.contains({context, loop.statement});
  if (isWhile && runsInWindows(loop))
    openWindow(loop, loopChanges[{context, loop.statement}]);

  Scalar entered = scalars.boolean(true);
  if (loop.testsFirst)
    runInBlock(newBlock(), entered, [&] { entered = testLoop(loop); });
  auto unrolled = unrolledLoops.find({context, loop.statement});
  std::optional<Scalar> always =
      loop.condition ? fold(loop.condition) : std::nullopt;
  if (!loop.testsFirst && always && scalars.constantOf(*always) == 0) {
    iterate(loop);
  } else if (unrolled != unrolledLoops.end()) {
    unroll(loop, unrolled->second);
  } else if (!entered.isInvariant()) {
    repeat(loop);
  } else if (activeLoops.empty() || isWhile || scalars.constantOf(entered)) {
    // With no steps to take, the arrays need not exist.
    notes[entered.host].usuallyTrue = true;
    branch(entered, [&] { repeat(loop); }, [&] { testLoop(loop); });
  } else {
    llvm::SaveAndRestore guarded(guard,
                                 scalars.test(Opcode::And, guard, entered));
    loop.entered = entered;
    repeat(loop);
  }
  // The host's own loop goes on after a kernel that runs ahead in it.
  if (loop.taken)
    stepsRemain = loop.runsAhead ? scalars.boolean(false)
                                 : asScalar(valueOf(*loop.remains));
  frames.back().broke = outerBroke;
  frames.back().continued = outerContinued;
}

} // namespace wafer::frontend
