// Loops around sweeps, which stay loops on the wafer.
//
// Where a variable of such a loop picks an array (`level[t % 3]`, `cur = 1 -
// cur`, the sizes of two swapped grids), the body is evaluated once for each
// phase that the variables go through, and a branch picks among the results.

#include "lowering/Raise/Evaluator.h"

#include "lowering/Raise/ImportedForm.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace wafer::raising {

/// A range that holds `range`, and is the same for most launches if `start` is
/// an argument. Near zero it is kept, so that `(t - 1) % 3` still has phases.
static Range widened(Range range, const Term *start) {
  constexpr int64_t nearZero = 8, mostSteps = 1 << 24;
  if (start->kind != Term::Kind::Argument)
    return range;
  auto outward = [&](int64_t end) {
    return end <= 0 ? std::max(end, -nearZero) : std::max(end, mostSteps);
  };
  return {range.low == INT64_MIN ? range.low : -outward(-range.low),
          outward(range.high)};
}

struct Evaluator::SteppingLoop {
  static constexpr size_t mostPhases = 12;

  /// For an scf.for, slot 0 is the counter.
  struct Slot {
    const Term *initial;
    StringRef name;
    bool isLive;
    /// 0: the phase gives its value. 1: nothing. Else its remainder.
    int64_t modulus = 1;
    /// What to follow instead, if it has too many values.
    int64_t fallback = 1;
    /// `initial` as the kernel gets it.
    const Term *start = initial;

    /// The least value for which its remainder is known.
    int64_t lowest() const { return widened(initial->range, start).low; }
  };

  struct Region {
    Block *block;
    Values arguments;
    std::vector<Phase> phases;
    std::vector<Body> bodies;
  };

  Operation *op;
  SmallVector<Slot> slots;
  SmallVector<Region, 2> regions;
  /// For an scf.for.
  const Term *step = nullptr;
};

void Evaluator::unroll(scf::ForOp loop) {
  std::optional<Word> lower = valueOf(loop.getLowerBound())->constant();
  std::optional<Word> upper = valueOf(loop.getUpperBound())->constant();
  std::optional<Word> step = valueOf(loop.getStep())->constant();
  if (!lower || !upper || !step || *step <= 0)
    return void(fail(
        refuse(loop.getLoc(),
               "the bounds of this inner loop vary from cell to cell or from "
               "step to step; use fixed bounds, and an 'if' inside")));
  if ((*upper - *lower) / *step > mostUnrolledIterations)
    return void(fail(refuseSizes(
        loop.getLoc(),
        "each cell would run this loop more than " +
            Twine(mostUnrolledIterations) +
            " times; a stencil reads a small, fixed set of neighbours")));
  Values carried = llvm::map_to_vector(
      loop.getInitArgs(), [&](Value value) { return valueOf(value); });
  program.needsSmallSizes |= !imported::constantOf(loop.getUpperBound());
  ScalarType type = valueOf(loop.getLowerBound())->type;
  for (Word index = *lower; index < *upper && !stopped(); index += *step) {
    values[loop.getInductionVar()] = terms.constant(type, index);
    bind(loop.getRegionIterArgs(), carried);
    moments.push_back({index});
    carried = evaluateBlock(*loop.getBody());
    moments.pop_back();
  }
  bind(loop.getResults(), carried);
}

void Evaluator::evaluateFor(scf::ForOp loop) {
  const Term *lower = valueOf(loop.getLowerBound()),
             *upper = valueOf(loop.getUpperBound());
  if (upper == lower || upper->range.high <= lower->range.low)
    return bind(loop.getResults(),
                llvm::map_to_vector(loop.getInitArgs(), [&](Value value) {
                  return valueOf(value);
                }));
  bool isUnrolled =
      hints.unrolled.contains(loop) || hints.components.contains(loop);
  isUnrolled |= sweep && roles.feedsStore(loop) && lower->constant() &&
                upper->constant() &&
                upper->word - lower->word <= mostUnrolledIterations;
  if (roles.visitsCells(loop) && !isUnrolled)
    return evaluateSweep(loop);
  constexpr int64_t fewColours = 8;
  if (sweep || isUnrolled ||
      (roles.steers(loop.getInductionVar()) && lower->constant() &&
       upper->constant() && upper->word - lower->word <= fewColours))
    return unroll(loop);
  evaluateSteps(loop);
}

/// The values that `term` may have, or their remainders.
static std::optional<std::set<Word>>
possibleValues(const Term *term, int64_t modulus, unsigned depth = 0) {
  constexpr unsigned deepest = 8;
  if (std::optional<Word> known =
          modulus == 0 ? term->constant() : residueOf(term, modulus))
    return std::set{*known};
  ArrayRef<const Term *> alternatives = term->sources;
  if (term->is(Opcode::Select))
    alternatives = ArrayRef(term->operands).drop_front();
  if (alternatives.empty() || depth == deepest)
    return std::nullopt;
  std::set<Word> all;
  for (const Term *alternative : alternatives) {
    auto some = possibleValues(alternative, modulus, depth + 1);
    if (!some)
      return std::nullopt;
    all.merge(*some);
  }
  return all;
}

/// Adds the phases in which `incoming` may enter a region. If a slot goes
/// through too many, it is no longer followed, and the result is false.
bool Evaluator::addPhases(SteppingLoop &loop, unsigned region,
                          ArrayRef<const Term *> incoming) {
  std::vector<Phase> phases(1), &known = loop.regions[region].phases;
  for (auto [slot, term] : llvm::zip(loop.slots, incoming)) {
    std::vector<std::optional<Word>> choices = {std::nullopt};
    if (slot.modulus != 1) {
      auto possible = possibleValues(term, slot.modulus);
      if (!possible ||
          possible->size() * phases.size() > SteppingLoop::mostPhases ||
          (slot.modulus > 1 && term->range.low < slot.lowest())) {
        slot.modulus = std::exchange(slot.fallback, 1);
        return false;
      }
      choices.assign(possible->begin(), possible->end());
    }
    std::vector<Phase> longer;
    for (const Phase &phase : phases)
      for (std::optional<Word> choice : choices)
        longer.emplace_back(phase).push_back(choice);
    phases = std::move(longer);
  }
  for (const Phase &phase : phases)
    if (!llvm::is_contained(known, phase))
      known.push_back(phase);
  if (known.size() <= SteppingLoop::mostPhases)
    return true;
  SmallVector<size_t> variety;
  for (size_t index = 0; index < loop.slots.size(); ++index) {
    std::set<std::optional<Word>> seen;
    for (const Phase &phase : known)
      seen.insert(phase[index]);
    variety.push_back(seen.size());
  }
  SteppingLoop::Slot &worst =
      loop.slots[llvm::max_element(variety) - variety.begin()];
  worst.modulus = std::exchange(worst.fallback, 1);
  return false;
}

bool Evaluator::evaluatePhases(SteppingLoop &loop) {
  for (SteppingLoop::Region &region : loop.regions) {
    region.phases.clear();
    region.bodies.clear();
  }
  if (!addPhases(loop, 0, llvm::map_to_vector(loop.slots, [](const auto &slot) {
                   return slot.initial;
                 })))
    return false;
  for (unsigned index = 0; !stopped();) {
    SteppingLoop::Region &region = loop.regions[index];
    unsigned next = (index + 1) % loop.regions.size();
    if (region.bodies.size() == region.phases.size()) {
      if (loop.regions[next].bodies.size() == loop.regions[next].phases.size())
        break;
      index = next;
      continue;
    }

    Values arguments = region.arguments;
    for (auto [argument, slot, known] : llvm::zip(
             arguments, loop.slots, region.phases[region.bodies.size()])) {
      if (slot.modulus == 0) {
        argument = terms.constant(argument->type, *known);
      } else if (slot.modulus > 1) {
        // The same variable, with what the phase says about it.
        constexpr int64_t room = 1 << 16;
        Term refined = *argument;
        refined.modulus = slot.modulus;
        refined.residue = *known;
        refined.range = {slot.lowest(), std::min<int64_t>(argument->range.high,
                                                          INT32_MAX - room)};
        argument = terms.atom(std::move(refined));
      }
    }
    bind(region.block->getArguments(), arguments);
    Body body;
    llvm::SaveAndRestore inBody(statements, &body.statements);
    body.yields = evaluateBlock(*region.block);
    if (loop.step)
      body.yields.insert(body.yields.begin(),
                         terms.binary(Opcode::Add, arguments[0], loop.step));
    else if (index == 0)
      std::rotate(body.yields.begin(), body.yields.begin() + 1,
                  body.yields.end());
    for (auto [yield, slot] : llvm::zip(body.yields, loop.slots))
      if (!slot.isLive)
        yield = slot.initial;
    if (!stopped() && !addPhases(loop, next, body.yields))
      return false;
    if (loop.step)
      body.yields[0] = loop.slots[0].initial;
    region.bodies.push_back(std::move(body));
  }
  return true;
}

/// One body that runs that of the current phase.
Body Evaluator::dispatch(SteppingLoop &loop, unsigned index) {
  SteppingLoop::Region &region = loop.regions[index];
  // In one order whichever comes first, so that launches share their fields.
  auto order = llvm::to_vector(llvm::seq(region.phases.size()));
  llvm::sort(order, [&](size_t a, size_t b) {
    return region.phases[a] > region.phases[b];
  });
  Body rest = std::move(region.bodies[order.front()]);
  for (size_t phase : llvm::drop_begin(order)) {
    const Term *matches = terms.boolean(true);
    for (auto [position, slot, argument] :
         llvm::enumerate(loop.slots, region.arguments)) {
      std::optional<Word> known = region.phases[phase][position];
      if (llvm::all_of(region.phases, [&](const Phase &other) {
            return other[position] == known;
          }))
        continue;
      const Term *value = argument;
      if (slot.modulus > 1) {
        const Term *modulus = terms.constant(value->type, slot.modulus);
        value = terms.binary(Opcode::Rem, value, modulus);
        if (slot.lowest() < 0)
          value = terms.binary(
              Opcode::Rem, terms.binary(Opcode::Add, value, modulus), modulus);
      }
      matches = terms.test(Opcode::And, matches,
                           terms.test(Opcode::Equal, value,
                                      terms.constant(value->type, *known)));
    }
    Body both;
    llvm::SaveAndRestore inBody(statements, &both.statements);
    both.yields =
        appendIf(matches, std::move(region.bodies[phase]), std::move(rest));
    rest = std::move(both);
  }
  return rest;
}

void Evaluator::evaluateSteps(Operation *op) {
  if (sweep)
    return void(fail(refuse(
        op->getLoc(),
        "this loop inside a sweep ends on a condition or a 'break', but all "
        "cells run in step on the wafer; give it a counter and fixed bounds")));
  SteppingLoop loop{op};
  auto counted = dyn_cast<scf::ForOp>(op);
  Values operands = llvm::map_to_vector(
      op->getOperands(), [&](Value value) { return valueOf(value); });
  // A later launch may go on where this one stops.
  bool resumes = inWindows.value_or(!counted);
  auto startOf = [&](unsigned operand) {
    return resumes ? atRunTime(op->getOperand(operand)) : operands[operand];
  };
  if (counted) {
    loop.step = operands[2];
    loop.slots.push_back({operands[0], counterName(op), true,
                          roles.modulusOf(counted.getInductionVar()), 1,
                          startOf(0)});
  }
  for (auto [index, initial] :
       llvm::enumerate(ArrayRef(operands).drop_front(counted ? 3 : 0))) {
    Value argument = op->getRegion(0).getArgument(loop.slots.size());
    bool isLive =
        roles.isLive(argument) || roles.isLive(op->getResult(index)) ||
        (!counted && roles.isLive(op->getRegion(1).getArgument(index)));
    bool isExact = roles.isShape(argument) && !isFloat(initial->type) &&
                   !initial->isPointer && initial->type != ScalarType::I1;
    int64_t modulus = roles.modulusOf(argument);
    if (!isLive)
      loop.slots.push_back({terms.integer(0), carriedName(op, index), false});
    else
      loop.slots.push_back({initial, carriedName(op, index), true,
                            isExact ? 0 : modulus, isExact ? modulus : 1,
                            startOf(index + (counted ? 3 : 0))});
  }
  for (Region &region : op->getRegions()) {
    SteppingLoop::Region &part =
        loop.regions.emplace_back(SteppingLoop::Region{&region.front()});
    unsigned group = ++program.groups;
    for (const SteppingLoop::Slot &slot : loop.slots) {
      std::optional<Range> range;
      if (counted && part.arguments.empty()) {
        range = widened({operands[0]->range.low, operands[1]->range.high - 1},
                        slot.start);
        if (slot.modulus == 1 && slot.start != slot.initial)
          range = range->hull({0, 0});
      }
      part.arguments.push_back(
          newVariable(slot.initial, group, slot.name, range));
    }
  }
  while (!evaluatePhases(loop)) {
  }
  if (stopped())
    return;

  terms.location = op->getLoc();
  Statement statement{counted ? Statement::Kind::For : Statement::Kind::While,
                      op->getLoc()};
  std::vector<Body> whole;
  for (unsigned region = 0; region < loop.regions.size(); ++region)
    whole.push_back(dispatch(loop, region));
  statement.bodies.resize(whole.size());
  if (counted) {
    const Term *counter = loop.regions[0].arguments[0];
    statement.operands.assign(operands.begin(), operands.begin() + 3);
    if (loop.slots[0].start != operands[0]) {
      counter->sources = {statement.operands[0] = loop.slots[0].start};
      statement.operands[1] = startOf(1);
    }
    statement.bodies[0].arguments = {counter};
  }

  Values results;
  unsigned group = ++program.groups;
  for (auto [index, slot] :
       llvm::drop_begin(llvm::enumerate(loop.slots), counted ? 1 : 0)) {
    bool isFixed =
        slot.modulus == 0 && llvm::all_of(whole, [&](const Body &body) {
          return body.yields[index] == slot.initial;
        });
    if (!slot.isLive || (isFixed && slot.initial->constant())) {
      results.push_back(slot.initial);
      continue;
    }
    const Term *first = loop.regions[0].arguments[index];

    first->sources = {slot.start, whole.back().yields[index]};
    if (!counted)
      loop.regions[1].arguments[index]->sources = {whole[0].yields[index]};
    const Term *result = newVariable(slot.initial, group, slot.name);
    result->sources = {counted ? first : whole[0].yields[index]};
    results.push_back(result);
    statement.results.push_back(result);
    statement.operands.push_back(slot.start);
    for (auto [body, from, region] :
         llvm::zip(statement.bodies, whole, loop.regions)) {
      body.arguments.push_back(region.arguments[index]);
      body.yields.push_back(from.yields[index]);
    }
  }
  if (!counted)
    statement.bodies[0].yields.push_back(whole[0].yields.back());
  for (auto [body, from] : llvm::zip(statement.bodies, whole))
    body.statements = std::move(from.statements);
  statements->push_back(std::move(statement));
  bind(op->getResults(), results);
}

} // namespace wafer::raising
