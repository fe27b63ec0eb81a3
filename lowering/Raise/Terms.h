// The values of a statement whose sizes are known. Terms are shared, so equal
// values are equal pointers, and each integer term knows its range and its
// linear form.

#ifndef WAFER_LOWERING_RAISE_TERMS_H
#define WAFER_LOWERING_RAISE_TERMS_H

#include "mlir/IR/Location.h"
#include "runtime/image/Binding.h"
#include "llvm/ADT/MapVector.h"
#include <deque>
#include <map>

namespace mlir {
class Operation;
} // namespace mlir

namespace wafer::raising {

struct Access;
struct Contribution;
struct Term;

/// Both ends are included.
struct Range {
  int64_t low = 0, high = 0;

  static Range of(ScalarType type);
  bool operator==(const Range &) const = default;
  bool contains(Range other) const {
    return low <= other.low && other.high <= high;
  }
  Range hull(Range other) const {
    return {std::min(low, other.low), std::max(high, other.high)};
  }
};

/// What the launch allows a 64-bit integer to be, so that 32 bits hold it.
inline constexpr Range narrowRange{-(int64_t(1) << 30), int64_t(1) << 30};

/// constant + sum(coefficient * atom).
struct Linear {
  int64_t constant = 0;
  llvm::SmallVector<std::pair<const Term *, int64_t>, 3> atoms;

  void add(const Linear &other, int64_t factor);
  /// Nothing if it overflows.
  std::optional<Range> range() const;
};

struct Term {
  enum class Kind {
    Constant,
    /// Of the imported function; `word` numbers it.
    Argument,
    /// The counter of a loop over cells, in one piece of its range. The
    /// loop's own counter moves by `word` when it moves by one.
    Counter,
    /// What a loop or branch around the sweeps carries; `word` numbers it.
    Variable,
    /// An element of an array; `word` counts the writes before it.
    Read,
    /// The pointer found at operands[0] + operands[1] bytes.
    Row,
    /// What a loop over cells carries from the cell before.
    Previous,
    /// operands[0], combined with every cell of a contribution.
    Fold,
    Operation,
  };

  Term(Kind kind, ScalarType type, mlir::Location location)
      : kind(kind), type(type), location(location) {}

  bool is(Opcode wanted) const {
    return kind == Kind::Operation && opcode == wanted;
  }
  bool isCounter() const { return kind == Kind::Counter; }
  std::optional<Word> constant() const {
    return kind == Kind::Constant ? std::optional(word) : std::nullopt;
  }
  int64_t extent() const { return range.high - range.low + 1; }

  Kind kind;
  ScalarType type;
  mlir::Location location;
  unsigned id = 0;
  /// The longest way down through its operands.
  unsigned depth = 0;
  bool isPointer = false;
  Opcode opcode = Opcode::Add;
  Word word = 0;
  llvm::SmallVector<const Term *, 3> operands;
  Range range;
  Linear linear;

  /// What it depends on.
  bool onCounters = false, onData = false, onScalars = false;
  /// A Previous or Fold in it, which nothing but a reduction may use.
  const Term *unfinished = nullptr;

  /// Counter, Previous, Variable: the loop or branch, and the user's name.
  mlir::Operation *owner = nullptr;
  llvm::StringRef name;
  /// Counter: which of the loop's counters it is, when a flat loop has several;
  /// whether the loop visits it downward; and whether it only picks a tile.
  unsigned part = 0;
  bool countsDown = false, isTile = false;
  /// Counter: it runs through all the tiles of an outer loop.
  bool fillsTile = false;
  /// Variable: it is `residue` modulo `modulus`.
  int64_t modulus = 1, residue = 0;
  /// Variable: the values that flow into it. Those of one `group` are in step.
  mutable llvm::SmallVector<const Term *, 2> sources;
  unsigned group = 0;
  Access *access = nullptr;
  Contribution *contribution = nullptr;
};

/// The terms that `term` is made of and that satisfy `wanted`, each once.
llvm::SmallVector<const Term *>
findTerms(const Term *term, llvm::function_ref<bool(const Term *)> wanted);

llvm::SmallVector<const Term *> countersIn(const Term *term);

/// The operands of a chain of `and`s.
llvm::SmallVector<const Term *> conjuncts(const Term *condition);

/// The value of `term` given those of some atoms; nothing if it needs others.
using Assignment = llvm::SmallDenseMap<const Term *, Word, 8>;
std::optional<Word> evaluate(const Term *term, Assignment &values);

/// `term` modulo `modulus`, if it is known.
std::optional<int64_t> residueOf(const Term *term, int64_t modulus);

class Terms {
public:
  explicit Terms(mlir::Location location) : location(location) {}

  /// A term that equals no other.
  const Term *atom(Term term);
  const Term *constant(ScalarType type, Word word);
  const Term *integer(int64_t value) {
    return constant(ScalarType::I64, value);
  }
  const Term *boolean(bool value) { return constant(ScalarType::I1, value); }
  const Term *row(const Term *table, const Term *offset);

  const Term *apply(Opcode opcode, ScalarType type,
                    llvm::ArrayRef<const Term *> operands);
  const Term *binary(Opcode opcode, const Term *a, const Term *b) {
    return apply(opcode, a->type, {a, b});
  }
  const Term *test(Opcode opcode, const Term *a, const Term *b) {
    return apply(opcode, ScalarType::I1, {a, b});
  }
  const Term *negation(const Term *a) {
    return test(Opcode::Xor, a, boolean(true));
  }
  const Term *select(const Term *condition, const Term *a, const Term *b) {
    return apply(Opcode::Select, a->type, {condition, a, b});
  }
  const Term *resize(const Term *value, ScalarType type);
  const Term *fromLinear(const Linear &linear, ScalarType type);

  /// Where new terms come from.
  mlir::Location location;

private:
  const Term *intern(Term term);
  const Term *simplify(Opcode opcode, ScalarType type,
                       llvm::ArrayRef<const Term *> operands);
  const Term *simplifyDivision(Opcode opcode, const Term *a, int64_t divisor);

  using Key = std::tuple<Term::Kind, ScalarType, Opcode, Word,
                         llvm::SmallVector<const Term *, 3>>;
  std::deque<Term> storage;
  std::map<Key, const Term *> shared;
};

} // namespace wafer::raising

#endif
