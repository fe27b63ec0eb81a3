// Reads that wrap round, are clamped, or are skipped at an edge. Cutting a
// sweep at each such edge copies its body (2r + 1)^rank times. So where that
// would be many, the read keeps its one offset, and records the few cells at
// which it takes another element, or none. EmitGhosts.cpp then pads the array.

#include "lowering/Raise/Evaluator.h"

using namespace llvm;

namespace wafer::raising {

static bool isOnPosition(const Term *term) {
  return term->onCounters && !term->onData && !term->onScalars;
}

void Evaluator::splitOn(const Term *term) {
  for (const Term *part : findTerms(term, isOnPosition)) {
    if (part->kind == Term::Kind::Operation && part->opcode >= Opcode::Equal &&
        part->opcode <= Opcode::LessEqualUnsigned)
      compareOnCells(part->opcode, part->operands[0], part->operands[1]);
    splitDivision(part);
  }
}

/// Makes `offset` linear in `counter`. False if too many cells deviate.
static bool straighten(Linear &offset, const Term *counter,
                       ArrayRef<const Term *> guards, Wrap &wrap) {
  constexpr int64_t longest = 1 << 16;
  constexpr size_t mostDeviations = 32;
  Linear own;
  for (auto entry : offset.atoms)
    if (is_contained(countersIn(entry.first), counter))
      own.atoms.push_back(entry);
  if (counter->extent() > longest)
    return false;

  std::map<int64_t, int64_t> bytes, steps;
  for (int64_t index = counter->range.low; index <= counter->range.high;
       ++index) {
    Assignment known = {{counter, index}};
    if (any_of(guards,
               [&](const Term *guard) { return evaluate(guard, known) == 0; }))
      continue;
    int64_t &sum = bytes[index];
    for (auto [atom, coefficient] : own.atoms) {
      std::optional<Word> value = evaluate(atom, known);
      if (!value)
        return false;
      sum += *value * coefficient;
    }
    if (bytes.contains(index - 1) && sum > bytes[index - 1])
      ++steps[sum - bytes[index - 1]];
  }
  auto commonest = [](const std::map<int64_t, int64_t> &counts) {
    return max_element(counts, less_second())->first;
  };
  if (steps.empty())
    return false;
  int64_t stride = commonest(steps);
  std::map<int64_t, int64_t> starts;
  for (auto [index, sum] : bytes)
    ++starts[sum - stride * index];
  int64_t start = commonest(starts);

  wrap.taken = {INT64_MAX, INT64_MIN};
  for (auto [index, sum] : bytes) {
    if ((sum - start) % stride != 0)
      return false;
    int64_t taken = (sum - start) / stride;
    wrap.taken = wrap.taken.hull({taken, taken});
    if (taken != index)
      wrap.moved[index] = taken;
  }
  offset.add(own, -1);
  offset.add({start, {{counter, stride}}}, 1);
  return wrap.moved.size() <= mostDeviations;
}

void Evaluator::wrapRead(Access &access) {
  SmallVector<const Term *> guards =
      filter_to_vector(conjuncts(guard), isOnPosition);
  for (const Term *condition : guards)
    if (countersIn(condition).size() > 1)
      splitOn(condition);

  for (const Term *&offset : access.offsets) {
    Linear linear = offset->linear;
    for (const Term *counter : countersIn(offset)) {
      auto usesCounter = [&](const Term *term) {
        return term != counter && is_contained(countersIn(term), counter);
      };
      if (none_of(guards, usesCounter) &&
          none_of(make_first_range(linear.atoms), usesCounter))
        continue;
      Wrap wrap;
      if (!access.wraps.contains(counter) &&
          straighten(linear, counter, guards, wrap)) {
        if (!wrap.moved.empty() ||
            wrap.taken.high - wrap.taken.low + 1 != counter->extent())
          access.wraps[counter] = wrap;
        continue;
      }
      for (const Term *condition : guards)
        splitOn(condition);
      return splitOn(offset);
    }
    offset = terms.fromLinear(linear, offset->type);
  }
}

/// Leaves the write as it is unless each cell has an element of its own.
void Evaluator::wrapWrite(Access &access) {
  Access wrapped = access;
  wrapRead(wrapped);
  for (const auto &[counter, wrap] : wrapped.wraps) {
    std::set<int64_t> elements;
    for (auto [index, taken] : wrap.moved)
      if (!elements.insert(taken).second ||
          (counter->range.contains({taken, taken}) &&
           !wrap.moved.contains(taken)))
        return;
  }
  access = std::move(wrapped);
}

} // namespace wafer::raising
