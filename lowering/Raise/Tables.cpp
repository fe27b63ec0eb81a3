// Arrays that are indexed by the step, such as a source's wavelet or a trace.

#include "lowering/Raise/Arrays.h"

using namespace llvm;

namespace wafer::raising {

/// The offsets that the access takes where its guards may hold.
static std::optional<Range> offsetsTaken(const Access *access) {
  constexpr int64_t mostSteps = 1 << 22;
  const Term *offset = access->offsets.back();
  auto variables = findTerms(offset, [](const Term *term) {
    return term->operands.empty() && !term->constant();
  });
  SmallVector<const Term *> guards = conjuncts(access->outerGuard);
  append_range(guards, conjuncts(access->guard));
  if (variables.size() != 1 || variables[0]->onData || guards.empty() ||
      !Range{-mostSteps, mostSteps}.contains(variables[0]->range))
    return offset->range;
  std::optional<Range> taken;
  for (int64_t value = variables[0]->range.low;
       value <= variables[0]->range.high; ++value) {
    Assignment known = {{variables[0], value}};
    if (any_of(guards,
               [&](const Term *guard) { return evaluate(guard, known) == 0; }))
      continue;
    Word at = *evaluate(offset, known);
    taken = taken.value_or(Range{at, at}).hull({at, at});
  }
  return taken;
}

Outcome makeTable(Program &program, const std::set<unsigned> &arguments,
                  ArrayRef<Access *> accesses) {
  Access *first = accesses.front();
  if (arguments.size() != 1)
    return refuseSizes(first->location,
                       program.quote(first->pointer) +
                           " is swapped, but no loop sweeps over it; keep its "
                           "elements in variables");
  int64_t size = bytesOf(first->type);
  // Rows that are allocated apart are tables of their own.
  MapVector<SmallVector<const Term *, 2>, SmallVector<Access *>,
            std::map<SmallVector<const Term *, 2>, unsigned>>
      rows;
  for (Access *access : accesses)
    rows[SmallVector<const Term *, 2>(drop_end(access->offsets))].push_back(
        access);

  for (const auto &[path, members] : rows) {
    std::optional<Range> whole;
    for (Access *access : members) {
      std::optional<Range> taken = offsetsTaken(access);
      const Term *offset = access->offsets.back();
      if (offset->onData || !narrowRange.contains(taken.value_or(Range())) ||
          residueOf(offset, size) != 0 ||
          any_of(path, [](const Term *step) { return !step->constant(); }))
        return atEachStep(
            refuse(access->location,
                   "the wafer cannot tell which elements of " +
                       program.quote(access->pointer) +
                       " this reaches; index it by the counter of a 'for' "
                       "loop with fixed "
                       "bounds, no 'break' and no work for the host"));
      if (!taken)
        continue;
      access->footprint = {{taken->low / size, taken->high / size + 1}};
      whole = whole.value_or(*taken).hull(*taken);
    }
    Range bytes = whole.value_or(Range());
    Array &table = program.arrays.emplace_back(
        Array{Array::Kind::Table, arguments, {.type = first->type}});
    for (const Term *step : path)
      table.view.steps.push_back({step->word, {0}});
    table.view.steps.push_back({bytes.low, {size}});
    table.bounds = {{0, (bytes.high - bytes.low) / size + 1}};
    for (Access *access : members) {
      access->array = &table;
      for (Span &span : access->footprint)
        span = {span.begin - bytes.low / size, span.end - bytes.low / size};
    }
  }
  return std::nullopt;
}

} // namespace wafer::raising
