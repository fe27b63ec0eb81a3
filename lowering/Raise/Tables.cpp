// Arrays that are indexed by the step, such as a source's wavelet or a trace.

#include "lowering/Raise/Arrays.h"

#include "lowering/Raise/Trace.h"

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

/// Whether counted loops alone move the access, over the same range at every
/// launch.
static bool hasFixedRange(const Program &program, const Access *access) {
  auto isCarried = [&](const Term *term) {
    return term->kind == Term::Kind::Variable &&
           !program.variables[term->word]->sources.empty();
  };
  return findTerms(access->offsets.back(), isCarried).empty();
}

/// `term` in the first step, from the kernel's arguments; null if not known.
static const Term *atFirstStep(Program &program, const Term *term,
                               unsigned depth = 0) {
  constexpr unsigned deepest = 24;
  if (term->constant() || program.knownArguments.contains(term))
    return term;
  if (depth == deepest)
    return nullptr;
  if (term->kind == Term::Kind::Variable) {
    ArrayRef<const Term *> sources = program.variables[term->word]->sources;
    return sources.empty() ? nullptr
                           : atFirstStep(program, sources[0], depth + 1);
  }
  if (term->is(Opcode::Select))
    return atFirstStep(program, term->operands[1], depth + 1);
  if (term->kind != Term::Kind::Operation)
    return nullptr;
  SmallVector<const Term *, 3> operands;
  for (const Term *operand : term->operands)
    if (!operands.emplace_back(atFirstStep(program, operand, depth + 1)))
      return nullptr;
  return program.terms.apply(term->opcode, term->type, operands);
}

/// Lets the table follow the first step of the launch, and rounds up its size,
/// so that launches further on have the same CSL.
static void followFirstStep(Program &program, const Access *access,
                            std::optional<Range> &bytes, Array &table) {
  constexpr int64_t fewestCells = 128, nearby = 16;
  int64_t size = bytesOf(access->type);
  const Term *start = atFirstStep(program, access->offsets.back());
  if (!start || start->constant() || residueOf(start, size) != 0)
    return;
  Assignment known = program.knownArguments;
  Word first = *evaluate(start, known);
  Range all = bytes.value_or(Range{first, first}).hull({first, first});
  bool falls = first - all.low > nearby * size;
  int64_t cells = PowerOf2Ceil(
      std::max(fewestCells, (all.high - all.low) / size + 1 - nearby));
  cells += nearby;
  bytes = falls ? Range{all.high - (cells - 1) * size, all.high}
                : Range{all.low, all.low + (cells - 1) * size};
  table.movingStart = start->linear;
  table.movingStart.constant -= first;
}

static Failure refuseTable(const Program &program, const Access *access,
                           const Twine &advice) {
  return atEachStep(
      refuse(access->location, "the wafer cannot tell which elements of " +
                                   program.quote(access->pointer) +
                                   " this reaches; " + advice));
}

static constexpr StringLiteral countingAdvice =
    "index it by an integer that counts the steps";

/// `accesses` are those of one table.
static Outcome findReaches(const Program &program, ArrayRef<Access *> accesses,
                           Trace &trace) {
  for (const Access *access : accesses) {
    const Term *offset = access->offsets.back();
    if (residueOf(offset, bytesOf(access->type)) != 0 ||
        any_of(drop_end(access->offsets),
               [](const Term *step) { return !step->constant(); }))
      return refuseTable(program, access, countingAdvice);
  }
  if (all_of(accesses, [&](const Access *access) {
        if (!hasFixedRange(program, access) || access->offsets.back()->onData)
          return false;
        std::optional<Range> taken = offsetsTaken(access);
        trace.reaches[access] = {taken, taken};
        return narrowRange.contains(taken.value_or(Range()));
      }))
    return std::nullopt;

  trace = traceAccesses(program, accesses);
  const Access *first = accesses.front();
  if (trace.end == Trace::End::Lost)
    return refuseTable(program, trace.culprit ? trace.culprit : first,
                       countingAdvice);
  if (trace.end == Trace::End::TooLong)
    return atEachStep(refuseSizes(
        first->location,
        "the loop may take more steps than a PE can hold elements of " +
            program.quote(first->pointer) +
            " for; put the pragma on that loop itself, or lower its bound"));
  return std::nullopt;
}

static Outcome addTable(Program &program, unsigned argument,
                        ArrayRef<Access *> accesses) {
  Trace trace;
  if (Outcome failure = findReaches(program, accesses, trace))
    return failure;
  Access *first = accesses.front();
  Array &table = program.arrays.emplace_back(
      Array{Array::Kind::Table, {argument}, {.type = first->type}});
  std::optional<Range> bytes;
  bool mayEndSooner = false;
  for (const auto &[access, reach] : trace.reaches) {
    if (reach.possible)
      bytes = bytes.value_or(*reach.possible).hull(*reach.possible);
    mayEndSooner |= reach.possible != reach.certain;
  }
  // Elements of steps that are never taken may not exist.
  if (mayEndSooner && !program.declaredBytes(*first)) {
    table.flagsStores =
        all_of(accesses, [](const Access *access) { return access->isWrite; });
    if (!table.flagsStores && !endsByCounting(program, accesses))
      return refuseTable(program, first,
                         "give the loop a last step, as in 'step < most'");
  }
  followFirstStep(program, first, bytes, table);

  int64_t size = bytesOf(first->type);
  auto [low, high] = bytes.value_or(Range());
  for (const Term *step : drop_end(first->offsets))
    table.view.steps.push_back({step->word, {0}});
  table.view.steps.push_back({low, {size}});
  table.bounds = {{0, ((high - low) / size + 1) * (table.flagsStores ? 2 : 1)}};
  for (Access *access : accesses) {
    access->array = &table;
    Reach reach = trace.reaches.lookup(access);
    if (auto taken = table.flagsStores ? reach.certain : reach.possible)
      access->footprint = {
          {(taken->low - low) / size, (taken->high - low) / size + 1}};
  }
  return std::nullopt;
}

Outcome makeTable(Program &program, const std::set<unsigned> &arguments,
                  ArrayRef<Access *> accesses) {
  Access *first = accesses.front();
  if (arguments.size() != 1)
    return refuseSizes(first->location,
                       program.quote(first->pointer) +
                           " is swapped, but no loop sweeps over it; keep its "
                           "elements in variables");
  // Rows that are allocated apart are tables of their own.
  MapVector<SmallVector<const Term *, 2>, SmallVector<Access *>,
            std::map<SmallVector<const Term *, 2>, unsigned>>
      rows;
  for (Access *access : accesses)
    rows[SmallVector<const Term *, 2>(drop_end(access->offsets))].push_back(
        access);

  for (const auto &[path, members] : rows)
    if (Outcome failure = addTable(program, *arguments.begin(), members))
      return failure;
  return std::nullopt;
}

} // namespace wafer::raising
