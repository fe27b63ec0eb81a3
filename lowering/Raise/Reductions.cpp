// Scalars that a loop over cells carries: sums, minima, maxima, and temporaries
// whose last value is used afterwards.

#include "lowering/Raise/Evaluator.h"

#include "llvm/Support/SaveAndRestore.h"
#include <cmath>

namespace wafer::raising {
namespace {

using Combine = Contribution::Kind;

/// Reads `next` as `previous`, combined with what this cell and the cells of
/// inner loops give.
class Matcher {
public:
  Matcher(Terms &terms, const Term *previous)
      : terms(terms), previous(previous) {}

  /// The part that this cell gives, or null if `next` is no reduction. `guards`
  /// hold wherever `next` is chosen.
  const Term *match(const Term *next,
                    llvm::SmallVector<const Term *> guards = {});

  bool uses(const Term *term) {
    if (!term->unfinished || term == previous)
      return term == previous;
    if (auto known = users.find(term); known != users.end())
      return known->second;
    bool result = llvm::any_of(
        term->operands, [&](const Term *operand) { return uses(operand); });
    return users[term] = result;
  }

  std::optional<Combine> kind;
  /// Those of inner loops.
  llvm::SetVector<Contribution *> inner;
  /// The value and the condition of each Update, the last first.
  llvm::SmallVector<std::pair<const Term *, const Term *>> updates;
  /// Whether the cell has `x > most ? x : most`, and whether it has fmax.
  bool comparesNew = false, callsLibrary = false;

private:
  const Term *identity();
  const Term *combine(Combine how, const Term *a, const Term *b);
  const Term *matchExtreme(const Term *choice,
                           llvm::ArrayRef<const Term *> guards);

  bool absorb(const Term *fold, llvm::ArrayRef<const Term *> guards);

  Terms &terms;
  const Term *previous;
  llvm::DenseMap<const Term *, bool> users;
};

const Term *identityOf(Terms &terms, Combine kind, ScalarType type) {
  if (kind == Combine::Sum)
    return terms.constant(type, 0);
  if (isFloat(type))
    return terms.constant(
        type, floatWord(type, kind == Combine::Min ? INFINITY : -INFINITY));
  if (kind == Combine::UnsignedMin || kind == Combine::UnsignedMax)
    return terms.constant(type, kind == Combine::UnsignedMin ? -1 : 0);
  Range all = Range::of(type == ScalarType::I64 ? ScalarType::I32 : type);
  return terms.constant(type, kind == Combine::Min ? all.high : all.low);
}

/// Until the kind is known, `previous` stands for "nothing".
const Term *Matcher::identity() {
  return kind ? identityOf(terms, *kind, previous->type) : previous;
}

/// `a` is what an earlier part of the body gave.
const Term *Matcher::combine(Combine how, const Term *a, const Term *b) {
  if (!a || kind.value_or(how) != how || b->unfinished)
    return nullptr;
  kind = how;
  b = isFloat(b->type) && b->type != previous->type
          ? terms.apply(b->type == ScalarType::F32 ? Opcode::FloatExtend
                                                   : Opcode::FloatTruncate,
                        previous->type, b)
          : terms.resize(b, previous->type);
  if (a == previous || a == identity())
    return b;
  if (how == Combine::Sum)
    return terms.binary(isFloat(a->type) ? Opcode::FloatAdd : Opcode::Add, a,
                        b);
  if (isFloat(a->type))
    return terms.binary(
        how == Combine::Min ? Opcode::FloatMin : Opcode::FloatMax, a, b);
  bool isSigned = how == Combine::Min || how == Combine::Max;
  const Term *less =
      terms.test(isSigned ? Opcode::Less : Opcode::LessUnsigned, a, b);
  return how == Combine::Min || how == Combine::UnsignedMin
             ? terms.select(less, a, b)
             : terms.select(less, b, a);
}

bool Matcher::absorb(const Term *fold, llvm::ArrayRef<const Term *> guards) {
  Contribution *contribution = fold->contribution;
  llvm::SmallVector<const Term *> applied = conjuncts(contribution->guard);
  for (const Term *guard : guards)
    for (const Term *part : conjuncts(guard))
      if (!llvm::is_contained(applied, part))
        return false;
  if (contribution->kind == Combine::Last ||
      kind.value_or(contribution->kind) != contribution->kind)
    return false;
  kind = contribution->kind;
  return inner.insert(contribution);
}

const Term *withoutConversions(const Term *term) {
  while (term->is(Opcode::FloatExtend) || term->is(Opcode::FloatTruncate))
    term = term->operands[0];
  return term;
}

/// Whether two terms are equal, or read the same cells in the same way, as when
/// `fabs(a[i] - b[i])` is written out in both a test and an assignment.
bool isSameValue(const Term *a, const Term *b, unsigned depth = 0) {
  constexpr unsigned deepest = 12;
  a = withoutConversions(a);
  b = withoutConversions(b);
  if (a == b)
    return true;
  if (a->kind == Term::Kind::Read && b->kind == Term::Kind::Read)
    return a->access->pointer == b->access->pointer &&
           a->access->offsets == b->access->offsets && a->word == b->word;
  return depth < deepest && a->kind == Term::Kind::Operation &&
         b->is(a->opcode) && (isFloat(a->type) || a->type == b->type) &&
         llvm::equal(
             a->operands, b->operands,
             [&](const Term *x, const Term *y) {
               return isSameValue(x, y, depth + 1);
             });
}

/// `best < x ? x : best` and its variants.
const Term *Matcher::matchExtreme(const Term *choice,
                                  llvm::ArrayRef<const Term *> guards) {
  using enum Opcode;
  const Term *test = choice->operands[0], *taken = choice->operands[1],
             *other = choice->operands[2];
  const Term *also = terms.boolean(true);
  if (test->is(And) && !uses(taken)) {
    bool first = uses(test->operands[0]);
    also = test->operands[first];
    test = test->operands[!first];
  }
  bool isUnsigned = test->is(LessUnsigned) || test->is(LessEqualUnsigned);
  if (!isUnsigned && !test->is(Less) && !test->is(LessEqual) &&
      !test->is(FloatLess) && !test->is(FloatLessEqual))
    return nullptr;
  const Term *smaller = test->operands[0], *larger = test->operands[1];
  // C compares narrow integers as ints.
  if ((smaller->is(ZeroExtend) || smaller->is(SignExtend)) &&
      larger->is(smaller->opcode) && smaller->type != taken->type) {
    isUnsigned |= smaller->is(ZeroExtend);
    smaller = smaller->operands[0];
    larger = larger->operands[0];
  }
  Combine how = isUnsigned ? Combine::UnsignedMax : Combine::Max;
  if (isSameValue(taken, smaller) && isSameValue(other, larger))
    how = isUnsigned ? Combine::UnsignedMin : Combine::Min;
  else if (!isSameValue(taken, larger) || !isSameValue(other, smaller))
    return nullptr;
  bool isTakenOnFailure = uses(taken);
  if (isTakenOnFailure)
    std::swap(taken, other);
  if (isFloat(taken->type) && isTakenOnFailure) {
    const Term *runs = terms.boolean(true);
    for (const Term *guard : guards)
      runs = terms.test(And, runs, guard);
    updates.emplace_back(taken, runs);
  }
  comparesNew |= isFloat(taken->type) && !isTakenOnFailure;
  const Term *earlier = match(other, llvm::to_vector(guards));
  return combine(
      how, earlier,
      terms.select(also, taken, identityOf(terms, how, taken->type)));
}

const Term *Matcher::match(const Term *next,
                           llvm::SmallVector<const Term *> guards) {
  using enum Opcode;
  next = withoutConversions(next);
  if (next == previous)
    return identity();
  if (next->kind == Term::Kind::Fold)
    return absorb(next, guards) ? match(next->operands[0], guards) : nullptr;
  if (next->kind != Term::Kind::Operation)
    return nullptr;

  const Term *a = next->operands.front(), *b = next->operands.back();
  if (next->is(Select)) {
    if (uses(a))
      return matchExtreme(next, guards);
    const Term *parts[2];
    for (unsigned side = 0; side < 2; ++side) {
      guards.push_back(side ? terms.negation(a) : a);
      // A flag that any cell may set, or clear.
      const Term *value = next->operands[1 + side];
      parts[side] = value->constant() && value->type == ScalarType::I1
                        ? combine(value->word ? Combine::Max : Combine::Min,
                                  previous, value)
                        : match(value, guards);
      guards.pop_back();
      if (!parts[side])
        return nullptr;
    }
    return terms.select(a, parts[0] == previous ? identity() : parts[0],
                        parts[1]);
  }

  bool subtracts = next->is(Sub) || next->is(FloatSub);
  if (!subtracts && !uses(a))
    std::swap(a, b);
  std::optional<Combine> how;
  if (subtracts || next->is(Add) || next->is(FloatAdd))
    how = Combine::Sum;
  else if (next->is(FloatMin) ||
           (next->is(And) && next->type == ScalarType::I1))
    how = Combine::Min;
  else if (next->is(FloatMax) || (next->is(Or) && next->type == ScalarType::I1))
    how = Combine::Max;
  if (!how || uses(b))
    return nullptr;
  callsLibrary |= next->is(FloatMin) || next->is(FloatMax);
  // The total of a row, added to that of the grid.
  for (b = withoutConversions(b); b->kind == Term::Kind::Fold;
       b = b->operands[0])
    if (subtracts || b->contribution->kind != *how || b->contribution->nanSum ||
        !absorb(b, guards))
      return nullptr;
  if (subtracts)
    b = isFloat(b->type) ? terms.apply(FloatNegate, b->type, b)
                         : terms.binary(Sub, terms.constant(b->type, 0), b);
  return combine(*how, match(a, guards), b);
}

} // namespace

const Term *Evaluator::fold(const Term *initial, Contribution *contribution) {
  Term term(Term::Kind::Fold, contribution->value->type, terms.location);
  term.contribution = contribution;
  term.onData = true;
  term.range = contribution->value->range;
  if (contribution->kind != Combine::Last) {
    term.type = initial->type;
    term.operands = {initial};
    term.range = term.range.hull(initial->range);
  }
  if (contribution->kind == Combine::Sum && !isFloat(term.type)) {
    int64_t cells = 1;
    for (const Term *counter : contribution->domain)
      cells *= counter->extent();
    Linear total{0, {{initial, 1}, {contribution->value, cells}}};
    std::optional<Range> range = total.range();
    term.range = range && Range::of(term.type).contains(*range)
                     ? *range
                     : Range::of(term.type);
  }
  return terms.atom(std::move(term));
}

const Term *Evaluator::contribute(Combine kind, const Term *value,
                                  const Term *initial) {
  if (kind != Combine::Last)
    value = terms.select(guard, value, identityOf(terms, kind, value->type));
  checkFinished(value);
  Contribution &contribution = program.contributions.emplace_back(
      Contribution{kind, value, domain, guard, moments});
  append(Statement::Kind::Contribute).contribution = &contribution;
  return fold(initial, &contribution);
}

/// `if (c) flag = 1` and `flag |= c` ask whether any cell did so. Null if
/// `next` is neither.
const Term *Evaluator::finishFlag(const Term *previous, const Term *next,
                                  const Term *initial) {
  using enum Opcode;
  if (previous->type == ScalarType::I1 || previous->isPointer)
    return nullptr;
  Term copy = *previous;
  copy.type = ScalarType::I1;
  copy.range = {0, 1};
  const Term *wasSet = terms.atom(std::move(copy));
  // What it is set to; `previous` if its low bit is set.
  const Term *setting = nullptr;
  llvm::DenseMap<const Term *, const Term *> known;
  auto isSet = [&](auto &self, const Term *value) -> const Term * {
    if (value == previous)
      return wasSet;
    if (auto found = known.find(value); found != known.end())
      return found->second;
    auto either = [&](const Term *rest, const Term *now,
                      const Term *to) -> const Term * {
      rest = self(self, rest);
      if (!rest || (setting && setting != to))
        return nullptr;
      setting = to;
      return terms.test(Or, rest, now);
    };
    const Term *result = nullptr;
    if (value->is(Or) && Range{0, 1}.contains(value->operands[1]->range)) {
      const Term *bit = value->operands[1];
      result =
          either(value->operands[0],
                 bit->is(ZeroExtend) && bit->operands[0]->type == ScalarType::I1
                     ? bit->operands[0]
                     : terms.test(NotEqual, bit, terms.constant(bit->type, 0)),
                 previous);
    } else if (value->is(Select)) {
      const Term *test = value->operands[0], *a = value->operands[1],
                 *b = value->operands[2];
      if (a->constant())
        result = either(b, test, a);
      else if (b->constant())
        result = either(a, terms.negation(test), b);
      else if (const Term *x = self(self, a), *y = self(self, b); x && y)
        result = terms.select(test, x, y);
    }
    return known[value] = result;
  };
  const Term *flag = isSet(isSet, next);
  if (!flag || Matcher(terms, previous).uses(flag))
    return nullptr;
  const Term *any = finishCarried(wasSet, flag, terms.boolean(false));
  if (setting == previous)
    return terms.binary(Or, initial, terms.resize(any, initial->type));
  return terms.select(any, setting, initial);
}

/// What a loop leaves in a variable that starts as `initial`, if one iteration
/// takes it from `previous` to `next`.
const Term *Evaluator::finishCarried(const Term *previous, const Term *next,
                                     const Term *initial) {
  if (next == previous)
    return initial;
  Matcher matcher(terms, previous);
  if (!matcher.uses(next) && !next->isPointer && guard->constant() == 1) {
    bool isLast = next->kind == Term::Kind::Fold &&
                  next->contribution->kind == Combine::Last;
    return isLast || (!next->onCounters && !next->unfinished)
               ? next
               : contribute(Combine::Last, next, initial);
  }
  llvm::SaveAndRestore atUpdate(
      terms.location, next->constant() ? terms.location : next->location);
  if (const Term *flag = finishFlag(previous, next, initial))
    return flag;
  const Term *own = next->isPointer ? nullptr : matcher.match(next);
  if (!own || !matcher.kind)
    return fail(refuse(
        next->location,
        "'" + previous->name +
            "' passes from one cell to the next and is used later, but the "
            "wafer can only sum such a value or take its minimum or maximum; "
            "if it is a "
            "temporary, declare it inside the loop",
        previous));
  for (Contribution *contribution : matcher.inner)
    initial = fold(initial, contribution);
  if (own == previous || own == identityOf(terms, *matcher.kind, own->type))
    return initial;
  const Term *result = contribute(*matcher.kind, own, initial);
  result->contribution->keepsFirstNan =
      matcher.comparesNew && !matcher.callsLibrary;
  if (matcher.updates.empty())
    return result;
  if (matcher.comparesNew || matcher.callsLibrary)
    return refuseOrderOfNans();
  llvm::SmallVector<std::pair<const Term *, const Term *>> updates;
  for (auto [value, runs] : llvm::reverse(matcher.updates))
    updates.emplace_back(
        terms.select(runs, value,
                     identityOf(terms, *matcher.kind, value->type)),
        runs);
  addUpdates(*result->contribution, updates);
  return result;
}

/// Finishes a reduction where its sweep ends.
const Term *Evaluator::assignScalar(const Term *value) {
  if (value->unfinished && value->kind == Term::Kind::Operation)
    return terms.apply(
        value->opcode, value->type,
        llvm::map_to_vector(value->operands, [&](const Term *part) {
          return assignScalar(part);
        }));
  if (value->kind != Term::Kind::Fold || stopped())
    return value;
  const Term *initial = value;
  llvm::SmallVector<Contribution *> chain;
  for (; initial->kind == Term::Kind::Fold && !initial->operands.empty();
       initial = initial->operands[0])
    chain.push_back(initial->contribution);
  Values operands = {value};
  llvm::SaveAndRestore atUpdate(terms.location, value->location);
  if (llvm::any_of(chain, std::mem_fn(&Contribution::nanSum)))
    operands.push_back(findNans(chain, initial));
  const Term *variable = newVariable(value, 0, "", value->range);
  Statement &statement = append(Statement::Kind::Assign);
  statement.operands = operands;
  statement.results = {variable};
  if (llvm::none_of(chain, std::mem_fn(&Contribution::keepsFirstNan)))
    return variable;
  return terms.select(terms.test(Opcode::FloatNotEqual, initial, initial),
                      initial, variable);
}

} // namespace wafer::raising
