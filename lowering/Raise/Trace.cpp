#include "lowering/Raise/Trace.h"

#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace wafer::raising {
namespace {

/// One way that the statement may have gone.
struct Path {
  /// By the number of a Variable. Those that are absent are unknown.
  std::map<Word, Word> values;
  /// By the id of a condition on data: what this path takes it to be.
  std::map<unsigned, bool> decided;

  auto operator<=>(const Path &) const = default;
};
using Paths = std::vector<Path>;

void removeRepeats(Paths &paths) {
  llvm::sort(paths);
  paths.erase(llvm::unique(paths), paths.end());
}

/// A term's value on one path.
class Valuation {
public:
  Valuation(const Path &path, const Assignment &arguments)
      : path(path), arguments(arguments) {}

  std::optional<Word> of(const Term *term) {
    if (auto known = memo.find(term); known != memo.end())
      return known->second;
    std::optional<Word> value = derive(term);
    if (!value && term->type == ScalarType::I1) {
      if (auto taken = path.decided.find(term->id); taken != path.decided.end())
        value = taken->second;
      else if (!undecided)
        undecided = term;
    }
    return memo[term] = value;
  }

  /// The first condition that stood in the way.
  const Term *undecided = nullptr;

private:
  std::optional<Word> derive(const Term *term) {
    if (isFloat(term->type))
      return std::nullopt;
    if (auto found = arguments.find(term); found != arguments.end())
      return found->second;
    if (term->kind == Term::Kind::Variable) {
      auto found = path.values.find(term->word);
      return found == path.values.end() ? std::nullopt
                                        : std::optional(found->second);
    }
    if (term->kind != Term::Kind::Operation)
      return term->constant();
    SmallVector<Word, 3> words;
    for (const Term *operand : term->operands) {
      std::optional<Word> word = of(operand);
      if (!word)
        return std::nullopt;
      if (term->is(Opcode::Select))
        return of(term->operands[*word ? 1 : 2]);
      if (term->type == ScalarType::I1 &&
          term->is(*word ? Opcode::Or : Opcode::And))
        return word;
      words.push_back(*word);
    }
    return compute(term->opcode, term->type, term->operands.back()->type,
                   words);
  }

  const Path &path;
  const Assignment &arguments;
  SmallDenseMap<const Term *, std::optional<Word>, 16> memo;
};

class Tracer {
public:
  Tracer(const Program &program, ArrayRef<Access *> accesses, bool leaps);

  Trace trace;

private:
  using Terms = ArrayRef<const Term *>;

  void follow(const Term *term);
  bool findRelevant(const Body &body);
  bool stopped();
  void decide(Paths &paths, const Term *term);
  std::optional<Word> valueOf(const Term *term, const Path &path) const {
    return Valuation(path, arguments).of(term);
  }
  /// Gives `variables` the values that `sources` have on `paths`, in a copy of
  /// `outer` for each.
  Paths pass(Paths paths, Terms sources, Terms variables, const Path &outer);
  Paths run(const Body &body, Paths paths);
  void visit(const Access *access, Paths &paths);
  Paths runIf(const Statement &statement, const Path &entry);
  Paths runFor(const Statement &statement, const Path &entry);
  Paths runWhile(const Statement &statement, const Path &entry);

  const Program &program;
  DenseSet<const Access *> wanted;
  /// Whether whatever a loop changes first jumps far ahead, to look for a
  /// bound.
  bool leaps;
  Assignment arguments;
  DenseSet<const Term *> seen;
  DenseSet<Word> followed;
  DenseSet<const Statement *> relevant;
  int64_t effort = 0;
  bool hasGuessed = false;
};

void Tracer::follow(const Term *term) {
  SmallVector<const Term *> work = {term};
  while (!work.empty()) {
    const Term *next = work.pop_back_val();
    if (isFloat(next->type) || !seen.insert(next).second)
      continue;
    append_range(work, next->operands);
    if (next->kind == Term::Kind::Variable) {
      followed.insert(next->word);
      append_range(work, program.variables[next->word]->sources);
    }
  }
}

bool Tracer::findRelevant(const Body &body) {
  bool any = false;
  for (const Statement &statement : body.statements) {
    bool matters = wanted.contains(statement.access);
    for (const Body &inner : statement.bodies) {
      matters |= findRelevant(inner);
      matters |= any_of(statement.results, [&](const Term *result) {
        return followed.contains(result->word);
      });
    }
    if (!matters)
      continue;
    any = true;
    relevant.insert(&statement);
    if (statement.kind == Statement::Kind::While) {
      follow(statement.bodies[0].yields.back());
    } else if (statement.kind == Statement::Kind::If) {
      follow(statement.operands[0]);
    } else if (statement.kind == Statement::Kind::For) {
      for (const Term *bound : Terms(statement.operands).take_front(3))
        follow(bound);
    }
  }
  return any;
}

bool Tracer::stopped() {
  constexpr int64_t mostEffort = 1 << 18, mostEffortAfterLeap = 1 << 14;
  if (++effort > (leaps ? mostEffortAfterLeap : mostEffort) &&
      trace.end == Trace::End::Finished)
    trace.end = Trace::End::TooLong;
  return trace.end != Trace::End::Finished;
}

/// Forks the paths until no condition on data hides the value of `term`.
void Tracer::decide(Paths &paths, const Term *term) {
  for (size_t i = 0; i < paths.size();) {
    Valuation valuation(paths[i], arguments);
    if (valuation.of(term) || !valuation.undecided || stopped()) {
      ++i;
      continue;
    }
    Path other = paths[i];
    other.decided[valuation.undecided->id] = true;
    paths[i].decided[valuation.undecided->id] = false;
    paths.push_back(std::move(other));
  }
}

Paths Tracer::pass(Paths paths, Terms sources, Terms variables,
                   const Path &outer) {
  for (auto [source, variable] : zip(sources, variables))
    if (followed.contains(variable->word))
      decide(paths, source);
  for (Path &path : paths) {
    Path next = outer;
    for (auto [source, variable] : zip(sources, variables))
      if (followed.contains(variable->word))
        if (std::optional<Word> value = valueOf(source, path))
          next.values[variable->word] = *value;
    path = std::move(next);
  }
  removeRepeats(paths);
  return paths;
}

void Tracer::visit(const Access *access, Paths &paths) {
  constexpr int64_t mostCells = 8192;
  const Term *offset = access->offsets.back();
  std::optional<int64_t> extent = program.declaredBytes(*access);
  SmallVector<const Term *> guards = conjuncts(access->guard);
  decide(paths, offset);
  erase_if(paths, [&](const Path &path) {
    if (any_of(guards,
               [&](const Term *guard) { return valueOf(guard, path) == 0; }))
      return false;
    std::optional<Word> at = valueOf(offset, path);
    if (!at) {
      trace.end = Trace::End::Lost;
      trace.culprit = access;
      return true;
    }
    // A valid program has left its loop before it would leave the array.
    if (hasGuessed && extent && (*at < 0 || *at >= *extent))
      return guards.empty();
    Reach &reach = trace.reaches[access];
    reach.possible = reach.possible.value_or(Range{*at, *at}).hull({*at, *at});
    if (!hasGuessed)
      reach.certain = reach.possible;
    if (!leaps && reach.possible->high - reach.possible->low >=
                      mostCells * bytesOf(access->type))
      trace.end = Trace::End::TooLong;
    return false;
  });
}

Paths Tracer::runIf(const Statement &statement, const Path &entry) {
  Paths sides = {entry}, results;
  decide(sides, statement.operands[0]);
  for (const Path &path : sides) {
    const Body &body =
        statement.bodies[valueOf(statement.operands[0], path) == 0];
    append_range(results,
                 pass(run(body, {path}), body.yields, statement.results, path));
  }
  return results;
}

Paths Tracer::runFor(const Statement &statement, const Path &entry) {
  const Body &body = statement.bodies[0];
  Terms operands = statement.operands,
        carried = Terms(body.arguments).drop_front();
  std::optional<Word> lower = valueOf(operands[0], entry),
                      upper = valueOf(operands[1], entry),
                      step = valueOf(operands[2], entry);
  if (!lower || !upper || !step || *step <= 0) {
    trace.end = Trace::End::Lost;
    return {};
  }
  Paths paths = pass({entry}, operands.drop_front(3), carried, entry);
  for (Word index = *lower; index < *upper && !stopped(); index += *step) {
    for (Path &path : paths)
      path.values[body.arguments[0]->word] = index;
    paths = pass(run(body, std::move(paths)), body.yields, carried, entry);
    if (leaps)
      break;
  }
  return pass(std::move(paths), carried, statement.results, entry);
}

Paths Tracer::runWhile(const Statement &statement, const Path &entry) {
  constexpr Word farAhead = Word(1) << 29;
  const Body &before = statement.bodies[0], &after = statement.bodies[1];
  const Term *goesOn = before.yields.back();
  Paths paths = pass({entry}, statement.operands, before.arguments, entry);
  Paths results;
  std::set<Path> visited;
  for (bool isFirst = true; !paths.empty() && !stopped(); isFirst = false) {
    visited.insert(paths.begin(), paths.end());
    Path start = paths.front();
    paths = run(before, std::move(paths));
    decide(paths, goesOn);
    auto leaving = partition(
        paths, [&](const Path &path) { return valueOf(goesOn, path) != 0; });
    hasGuessed |= leaving != paths.begin() && leaving != paths.end();
    append_range(results, pass({leaving, paths.end()}, before.yields,
                               statement.results, entry));
    paths.erase(leaving, paths.end());
    paths = pass(std::move(paths), before.yields, after.arguments, entry);
    paths = pass(run(after, std::move(paths)), after.yields, before.arguments,
                 entry);
    if (leaps && isFirst)
      for (Path &path : paths)
        for (auto &[variable, value] : path.values)
          if (Word old = start.values[variable];
              old != value && bitsOf(program.variables[variable]->type) >= 32)
            value += value > old ? farAhead : -farAhead;
    erase_if(paths, [&](const Path &path) { return visited.contains(path); });
  }
  return results;
}

Paths Tracer::run(const Body &body, Paths paths) {
  for (const Statement &statement : body.statements) {
    if (!relevant.contains(&statement))
      continue;
    if (statement.access) {
      visit(statement.access, paths);
      continue;
    }
    for (const Path &entry : std::exchange(paths, {})) {
      if (stopped())
        return {};
      append_range(paths, statement.kind == Statement::Kind::If
                              ? runIf(statement, entry)
                          : statement.kind == Statement::Kind::For
                              ? runFor(statement, entry)
                              : runWhile(statement, entry));
    }
    removeRepeats(paths);
  }
  return paths;
}

Tracer::Tracer(const Program &program, ArrayRef<Access *> accesses, bool leaps)
    : program(program), wanted(accesses.begin(), accesses.end()), leaps(leaps),
      arguments(program.knownArguments) {
  if (leaps && program.window)
    arguments[program.window] = INT32_MAX;
  for (const Access *access : accesses) {
    follow(access->offsets.back());
    follow(access->guard);
  }
  for (size_t known = -1; known != seen.size();) {
    known = seen.size();
    findRelevant(program.body);
  }
  run(program.body, {Path()});
}

} // namespace

Trace traceAccesses(const Program &program, ArrayRef<Access *> accesses) {
  return Tracer(program, accesses, /*leaps=*/false).trace;
}

bool endsByCounting(const Program &program, ArrayRef<Access *> accesses) {
  return Tracer(program, accesses, /*leaps=*/true).trace.end ==
         Trace::End::Finished;
}

} // namespace wafer::raising
