#include "lowering/Raise/Terms.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace wafer::raising {

using Kind = Term::Kind;

Range Range::of(ScalarType type) {
  if (type == ScalarType::I1)
    return {0, 1};
  return {minIntN(bitsOf(type)), maxIntN(bitsOf(type))};
}

/// Wraps as 64-bit integers do.
static int64_t multiplyAdd(int64_t a, int64_t b, int64_t c) {
  return uint64_t(a) * uint64_t(b) + uint64_t(c);
}

void Linear::add(const Linear &other, int64_t factor) {
  constant = multiplyAdd(other.constant, factor, constant);
  for (auto [atom, coefficient] : other.atoms) {
    auto *same =
        find_if(atoms, [&](auto entry) { return entry.first == atom; });
    if (same == atoms.end())
      same = &atoms.emplace_back(atom, 0);
    same->second = multiplyAdd(coefficient, factor, same->second);
  }
  erase_if(atoms, [](auto entry) { return entry.second == 0; });
}

static std::optional<Range> product(Range a, Range b) {
  std::optional<Range> result;
  for (int64_t x : {a.low, a.high})
    for (int64_t y : {b.low, b.high}) {
      int64_t corner = 0;
      if (MulOverflow(x, y, corner))
        return std::nullopt;
      result = result.value_or(Range{corner, corner}).hull({corner, corner});
    }
  return result;
}

std::optional<Range> Linear::range() const {
  Range sum{constant, constant};
  for (auto [atom, coefficient] : atoms) {
    std::optional<Range> part =
        product(atom->range, {coefficient, coefficient});
    if (!part || AddOverflow(sum.low, part->low, sum.low) ||
        AddOverflow(sum.high, part->high, sum.high))
      return std::nullopt;
  }
  return sum;
}

SmallVector<const Term *> findTerms(const Term *term,
                                    function_ref<bool(const Term *)> wanted) {
  SetVector<const Term *> all;
  all.insert(term);
  for (size_t i = 0; i < all.size(); ++i) {
    const Term *next = all[i];
    all.insert_range(next->operands);
  }
  return filter_to_vector(all, wanted);
}

SmallVector<const Term *> countersIn(const Term *term) {
  return findTerms(term, std::mem_fn(&Term::isCounter));
}

SmallVector<const Term *> conjuncts(const Term *condition) {
  SetVector<const Term *> all;
  all.insert(condition);
  for (size_t i = 0; i < all.size(); ++i)
    if (const Term *next = all[i]; next->is(Opcode::And))
      all.insert_range(next->operands);
  return filter_to_vector(all, [](const Term *term) {
    return !term->is(Opcode::And) && term->constant() != 1;
  });
}

std::optional<Word> evaluate(const Term *term, Assignment &values) {
  if (auto found = values.find(term); found != values.end())
    return found->second;
  if (term->kind != Kind::Operation || term->onData)
    return term->constant();
  SmallVector<Word, 3> words;
  for (const Term *operand : term->operands) {
    std::optional<Word> word = evaluate(operand, values);
    if (!word)
      return std::nullopt;
    words.push_back(*word);
  }
  return values[term] = compute(term->opcode, term->type,
                                term->operands.back()->type, words);
}

std::optional<int64_t> residueOf(const Term *term, int64_t modulus) {
  int64_t sum = mod(term->linear.constant, modulus);
  for (auto [atom, coefficient] : term->linear.atoms) {
    if (coefficient % modulus != 0 && atom->modulus % modulus != 0)
      return std::nullopt;
    sum += mod(coefficient, modulus) * atom->residue;
  }
  return sum % modulus;
}

/// Whether the term's linear form is its value, and not only congruent to it.
static bool isExact(const Term *term) {
  std::optional<Range> range = term->linear.range();
  return range && Range::of(term->type).contains(*range);
}

static std::optional<Linear> linearOf(const Term &term) {
  const Term *a = term.operands.front(), *b = term.operands.back();
  Linear result;
  switch (term.opcode) {
  case Opcode::Add:
  case Opcode::Sub:
    result = a->linear;
    result.add(b->linear, term.is(Opcode::Add) ? 1 : -1);
    return result;
  case Opcode::Mul:
    if (a->constant())
      std::swap(a, b);
    if (!b->constant())
      return std::nullopt;
    result.add(a->linear, b->word);
    return result;
  case Opcode::ShiftLeft:
    if (!b->constant() || !Range{0, 31}.contains(b->range))
      return std::nullopt;
    result.add(a->linear, int64_t(1) << b->word);
    return result;
  case Opcode::Truncate:
    return a->linear;
  case Opcode::SignExtend:
  case Opcode::ZeroExtend:
    if (isExact(a) && (term.is(Opcode::SignExtend) ? a->type != ScalarType::I1
                                                   : a->range.low >= 0))
      return a->linear;
    return std::nullopt;
  default:
    return std::nullopt;
  }
}

/// For an operation that is not linear.
static std::optional<Range> rangeOf(const Term &term) {
  Range a = term.operands.front()->range, b = term.operands.back()->range;
  switch (term.opcode) {
  case Opcode::Mul:
    return product(a, b);
  case Opcode::Div:
    if (b.low <= 0)
      return std::nullopt;
    return Range{std::min(a.low / b.low, a.low / b.high),
                 std::max(a.high / b.low, a.high / b.high)};
  case Opcode::Rem:
    if (b.low <= 0)
      return a.hull({0, 0});
    return Range{a.low < 0 ? 1 - b.high : 0, b.high - 1};
  case Opcode::RemUnsigned:
    return b.low > 0 ? std::optional(Range{0, b.high - 1}) : std::nullopt;
  case Opcode::And:
    if (a.low < 0 && b.low < 0)
      return std::nullopt;
    return Range{0, b.low >= 0 ? b.high : a.high};
  case Opcode::Or:
  case Opcode::Xor:
    if (a.low < 0 || b.low < 0)
      return std::nullopt;
    return Range{0, int64_t(NextPowerOf2(a.high | b.high) - 1)};
  case Opcode::ShiftRight:
    return a.hull({0, 0});
  case Opcode::Select:
    return term.operands[1]->range.hull(b);
  case Opcode::SignExtend:
    return a.hull({-1, -1});
  case Opcode::ZeroExtend:
    return a.low >= 0
               ? a
               : Range{0, int64_t(maxUIntN(bitsOf(term.operands[0]->type)))};
  default:
    return std::nullopt;
  }
}

const Term *Terms::atom(Term term) {
  term.id = storage.size();
  for (const Term *operand : term.operands) {
    term.depth = std::max(term.depth, operand->depth + 1);
    term.onCounters |= operand->onCounters;
    term.onData |= operand->onData;
    term.onScalars |= operand->onScalars;
    if (!term.unfinished)
      term.unfinished = operand->unfinished;
  }
  Term &stored = storage.emplace_back(std::move(term));
  if (stored.kind == Kind::Previous || stored.kind == Kind::Fold)
    stored.unfinished = &stored;
  if (stored.kind == Kind::Constant) {
    stored.range = {stored.word, stored.word};
    stored.linear.constant = stored.word;
    return &stored;
  }

  bool isInteger = stored.kind == Kind::Operation && !isFloat(stored.type);
  std::optional<Linear> linear;
  if (isInteger && stored.type != ScalarType::I1)
    linear = linearOf(stored);
  stored.linear = linear.value_or(Linear{0, {{&stored, 1}}});
  if (isInteger) {
    std::optional<Range> range = linear ? linear->range() : rangeOf(stored);
    Range all = Range::of(stored.type);
    stored.range = range && all.contains(*range) ? *range : all;
  }
  return &stored;
}

const Term *Terms::intern(Term term) {
  const Term *&known =
      shared[{term.kind, term.type, term.opcode, term.word, term.operands}];
  if (!known)
    known = atom(std::move(term));
  return known;
}

const Term *Terms::constant(ScalarType type, Word word) {
  Term term(Kind::Constant, type, location);
  term.word = isFloat(type) ? word : integerWord(type, word);
  return intern(std::move(term));
}

const Term *Terms::row(const Term *table, const Term *offset) {
  Term term(Kind::Row, ScalarType::I64, location);
  term.isPointer = true;
  term.operands = {table, offset};
  return intern(std::move(term));
}

const Term *Terms::resize(const Term *value, ScalarType type) {
  if (value->type == type)
    return value;
  if (value->type == ScalarType::I1)
    return apply(Opcode::ZeroExtend, type, value);
  return apply(bitsOf(type) > bitsOf(value->type) ? Opcode::SignExtend
                                                  : Opcode::Truncate,
               type, value);
}

const Term *Terms::fromLinear(const Linear &linear, ScalarType type) {
  const Term *sum = constant(type, linear.constant);
  for (auto [atom, coefficient] : linear.atoms)
    sum = binary(
        Opcode::Add,
        binary(Opcode::Mul, resize(atom, type), constant(type, coefficient)),
        sum);
  return sum;
}

/// `opcode` is Div or Rem, and rounds down.
const Term *Terms::simplifyDivision(Opcode opcode, const Term *a,
                                    int64_t divisor) {
  Linear quotient, rest{a->linear.constant};
  bool shrank = false;
  for (auto [atom, coefficient] : a->linear.atoms) {
    if (coefficient % divisor == 0) {
      quotient.atoms.emplace_back(atom, coefficient / divisor);
    } else if (opcode == Opcode::Rem && atom->modulus % divisor == 0) {
      rest.constant += coefficient * atom->residue;
      shrank = true;
    } else {
      rest.atoms.emplace_back(atom, coefficient);
    }
  }
  std::optional<Range> range = rest.range();
  if (!range)
    return nullptr;
  quotient.constant = divideFloorSigned(range->low, divisor);
  rest.constant -= quotient.constant * divisor;
  if (divideFloorSigned(range->high, divisor) == quotient.constant)
    return fromLinear(opcode == Opcode::Div ? quotient : rest, a->type);
  if (shrank)
    return binary(opcode, fromLinear(rest, a->type),
                  constant(a->type, divisor));
  return nullptr;
}

const Term *Terms::simplify(Opcode opcode, ScalarType type,
                            ArrayRef<const Term *> operands) {
  using enum Opcode;
  const Term *a = operands.front(), *b = operands.back();
  std::optional<Word> left = a->constant(), right = b->constant();
  bool isNatural = a->range.low >= 0 && b->range.low >= 0;
  switch (opcode) {
  case Add:
    return left == 0 ? b : right == 0 ? a : nullptr;
  case Sub:
    return right == 0 ? a : nullptr;
  case Mul:
    return left == 1 ? b : right == 1 ? a : nullptr;
  case DivUnsigned:
    return isNatural ? binary(Div, a, b) : nullptr;
  case RemUnsigned:
    if (!isNatural && right && *right > 0 && isPowerOf2_64(*right))
      return binary(And, a, constant(type, *right - 1));
    return isNatural ? binary(Rem, a, b) : nullptr;
  case LessUnsigned:
    return isNatural ? test(Less, a, b) : nullptr;
  case LessEqualUnsigned:
    return isNatural ? test(LessEqual, a, b) : nullptr;
  case UnsignedToFloat:
    return isNatural && a->type != ScalarType::I1
               ? apply(SignedToFloat, type, a)
               : nullptr;
  case Div:
  case Rem:
    if (right == 1)
      return opcode == Div ? a : constant(type, 0);
    return right && *right > 0 && isNatural && isExact(a)
               ? simplifyDivision(opcode, a, *right)
               : nullptr;
  case Xor:
    if (type == ScalarType::I1 && right == 1 && a->is(Xor) &&
        a->operands[1] == b)
      return a->operands[0];
    if (type == ScalarType::I1 && right == 1 && a->is(Or))
      return test(And, negation(a->operands[0]), negation(a->operands[1]));
    return nullptr;
  case And:
  case Or:
    if (type == ScalarType::I1 && left)
      return *left == (opcode == And) ? b : a;
    if (type == ScalarType::I1 && right)
      return *right == (opcode == And) ? a : b;
    if (opcode == And && right && Range{1, INT32_MAX}.contains(b->range) &&
        isPowerOf2_64(*right + 1) && isExact(a))
      return simplifyDivision(Rem, a, *right + 1);
    return nullptr;
  case Equal:
  case NotEqual:
  case Less:
  case LessEqual: {
    Linear difference = isExact(b) ? b->linear : Linear{0, {{b, 1}}};
    difference.add(isExact(a) ? a->linear : Linear{0, {{a, 1}}}, -1);
    std::optional<Range> gap = difference.range();
    if (!gap)
      return nullptr;
    auto holds = [&](int64_t gap) {
      return compute(opcode, type, ScalarType::I64, {0, gap});
    };
    Word first = holds(gap->low);
    if (first == holds(gap->high) &&
        first == holds(std::clamp<int64_t>(0, gap->low, gap->high)))
      return boolean(first);
    return nullptr;
  }
  case Truncate:
    if ((a->is(ZeroExtend) || a->is(SignExtend)) &&
        a->operands[0]->type == type)
      return a->operands[0];
    // `most = x > most ? x : most` in a type narrower than int.
    if (a->is(Select) && a->unfinished)
      return select(a->operands[0], apply(Truncate, type, a->operands[1]),
                    apply(Truncate, type, a->operands[2]));
    return nullptr;
  case Select:
    if (left || operands[1] == b)
      return left == 0 ? b : operands[1];
    if (type == ScalarType::I1 && right == 0)
      return test(And, a, operands[1]);
    if (type == ScalarType::I1 && operands[1]->constant() == 1)
      return test(Or, a, b);
    return nullptr;
  default:
    return nullptr;
  }
}

const Term *Terms::apply(Opcode opcode, ScalarType type,
                         ArrayRef<const Term *> operands) {
  SmallVector<Word, 3> words;
  for (const Term *operand : operands)
    if (operand->constant())
      words.push_back(operand->word);
  if (words.size() == operands.size())
    return constant(type, compute(opcode, type, operands.back()->type, words));
  if (const Term *simpler = simplify(opcode, type, operands))
    return simpler;

  Term term(Kind::Operation, type, location);
  term.opcode = opcode;
  term.operands.assign(operands);
  term.isPointer = operands.back()->isPointer;
  const Term *result = intern(std::move(term));
  if (!isFloat(type) && result->linear.atoms.empty())
    return constant(type, result->linear.constant);
  return result;
}

} // namespace wafer::raising
