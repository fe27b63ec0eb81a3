// A statement with its sizes filled in: what the stages of Raise pass on.
//
// A sweep is a run of reads and writes, each of which stands for all cells of
// its domain at once. checkDependences shows that this order gives what the
// loops gave.

#ifndef WAFER_LOWERING_RAISE_PROGRAM_H
#define WAFER_LOWERING_RAISE_PROGRAM_H

#include "lowering/Raise/Raise.h"
#include "lowering/Raise/Terms.h"
#include <set>

namespace wafer::raising {

/// The counters of the loops over cells, the outermost first.
using Domain = llvm::SmallVector<const Term *, 3>;
using Box = std::vector<Span>;

/// One level of an access's place in the order of the original loops.
struct Moment {
  int64_t order;
  const Term *counter = nullptr;
};

/// Where an access does not take the element that its counter says.
struct Wrap {
  /// From a value of the counter to the one whose element it takes.
  std::map<int64_t, int64_t> moved;
  /// The values whose elements it takes at all.
  Range taken;
};

/// `counter + offset`, or the offset alone.
struct Coordinate {
  const Term *counter = nullptr;
  int64_t offset = 0;
  const Wrap *wrap = nullptr;

  Span span() const {
    if (wrap)
      return {wrap->taken.low + offset, wrap->taken.high + 1 + offset};
    return counter ? Span{counter->range.low + offset,
                          counter->range.high + 1 + offset}
                   : Span{offset, offset + 1};
  }
};

/// Cells that become one field for each pointer argument in `arguments`.
struct Array {
  enum class Kind {
    Field,
    /// Read only, and the same all along the axes that have no stride.
    Profile,
    /// Indexed by the step, or by nothing that varies; each PE holds it whole.
    Table,
    /// One element that is only read.
    Element,
  };

  Kind kind = Kind::Field;
  std::set<unsigned> arguments;
  /// Its `argument` and `name` are not used.
  HostView view;
  /// An axis that a profile lacks has an empty span.
  Box bounds;
  /// For a table whose place moves from launch to launch: in bytes, what of its
  /// offset the wafer learns at run time.
  Linear movingStart;
  /// As Binding::Field describes.
  bool flagsStores = false;
};

struct Access {
  mlir::Location location;
  ScalarType type;
  /// An Argument, a Variable or a choice between such.
  const Term *pointer = nullptr;
  /// In bytes. A pointer is loaded between each and the next.
  llvm::SmallVector<const Term *, 2> offsets;
  bool isWrite = false;
  /// It only fetches what a guarded write leaves unchanged.
  bool keepsOld = false;
  Domain domain;
  /// The conditions inside the sweep, and those around it.
  const Term *guard = nullptr, *outerGuard = nullptr;
  /// 0 outside any sweep.
  unsigned sweep = 0;
  llvm::SmallVector<Moment, 6> moments;
  /// By counter.
  std::map<const Term *, Wrap> wraps;

  /// From sliceBySteps: the numbers of the slices that it reaches.
  std::optional<Span> slices;

  // From recoverArrays.
  Array *array = nullptr;
  /// Along each axis of the kernel.
  llvm::SmallVector<Coordinate, 3> coordinates;
  Box footprint;

  // From checkDependences.
  /// For a read in a recurrence: the write whose results it sees.
  const Access *scanWrite = nullptr;
  /// For that write: the counter that it runs along.
  const Term *scanCounter = nullptr;
};

/// One `most = most > x ? most : x` in a cell. It takes a NaN, which the next
/// one replaces.
struct Update {
  /// x where it runs; and unless that is everywhere, whether it does.
  const Contribution *value, *ran;
  /// Rises in the order of the loops, from 0.
  const Term *position = nullptr;
};

/// What each cell of a domain gives to a scalar.
struct Contribution {
  enum class Kind { Sum, Min, Max, UnsignedMin, UnsignedMax, Last };

  Kind kind;
  const Term *value;
  Domain domain;
  const Term *guard;
  llvm::SmallVector<Moment, 6> moments;
  /// The wafer's Min and Max pass over a NaN. For Updates, which do not: a sum
  /// that is NaN if any x is.
  std::vector<Update> updates;
  Contribution *nanSum = nullptr;
  /// For `x > most ? x : most`, which never replaces a NaN that it starts with.
  bool keepsFirstNan = false;
};

struct Statement;

struct Body {
  llvm::SmallVector<const Term *> arguments;
  std::vector<Statement> statements;
  /// In the first body of a While, the last is the condition.
  llvm::SmallVector<const Term *> yields;
};

struct Statement {
  enum class Kind { Read, Write, Contribute, Assign, If, For, While };

  Kind kind;
  mlir::Location location;
  Access *access = nullptr;
  Contribution *contribution = nullptr;
  /// Read: its term. Write: the value. Assign: a Fold, and if that has Updates,
  /// whether a NaN is among them. If: the condition. For: the
  /// bounds and the step, then as for While. While: the initial values.
  llvm::SmallVector<const Term *> operands;
  llvm::SmallVector<const Term *> results;
  std::vector<Body> bodies;
};

/// What an earlier attempt learned about the loops.
struct Hints {
  std::set<mlir::Operation *> unrolled;
  /// A flat loop's counter is cut into several at these multiples.
  std::map<mlir::Operation *, std::set<int64_t>> pitches;
  /// Whether `c / width` may cut a flat loop.
  bool cutsAtDivisions = true;
  bool hasCutAtDivision = false;
  /// Loops whose edges get ghost cells, and whether any may.
  std::set<mlir::Operation *> padded;
  bool mayPad = true;
  /// Whether loops over the components of a cell may be unrolled unasked, and
  /// those that were.
  bool mayFindComponents = true;
  std::set<mlir::Operation *> components;
  /// How many cells at each end of a loop over edges run by themselves, since
  /// the edges meet there.
  std::map<mlir::Operation *, int64_t> peeled;
  /// Whether a recurrence needs three axes, though some have only one cell.
  bool needsThreeAxes = false;

  bool operator==(const Hints &) const = default;
};

struct Failure : RaiseFailure {
  /// Unrolling the loop of one of these may help.
  llvm::SmallVector<const Term *> suspects;
};
using Outcome = std::optional<Failure>;

inline Failure refuse(mlir::Location location, const llvm::Twine &message,
                      llvm::ArrayRef<const Term *> suspects = {}) {
  return {{location, message.str()}, llvm::to_vector(suspects)};
}

inline Failure refuseSizes(mlir::Location location, const llvm::Twine &message,
                           llvm::ArrayRef<const Term *> suspects = {}) {
  return {{location, message.str(), /*dependsOnSizes=*/true},
          llvm::to_vector(suspects)};
}

inline Failure refuseLength(mlir::Location location, const llvm::Twine &what) {
  Failure failure = refuse(
      location, what + ", which is more code than a PE can hold; split the "
                       "statement among several pragmas");
  failure.isTooLarge = true;
  return failure;
}

inline Failure atEachStep(Failure failure) {
  failure.dependsOnStep = true;
  return failure;
}

/// The part of an array that belongs to one step. It counts as an argument,
/// numbered after those of the function.
struct Slice {
  unsigned argument;
  /// What it adds to which of an access's offsets.
  unsigned level;
  int64_t bytes;
};

struct Program {
  Program(mlir::func::FuncOp function)
      : function(function), terms(function.getLoc()) {}

  /// The user's name for the array that `pointer` leads to, in quotes.
  std::string quote(const Term *pointer) const;
  llvm::StringRef argumentName(unsigned argument) const;
  /// Null for an argument of the function itself.
  const Slice *sliceOf(unsigned argument) const;
  /// The size of an argument's array, if its declaration is in view.
  std::optional<int64_t> extentOf(unsigned argument) const;
  /// That size, if `access` indexes such an array directly.
  std::optional<int64_t> declaredBytes(const Access &access) const;

  mlir::func::FuncOp function;
  Terms terms;
  Body body;
  /// By their numbers.
  std::vector<const Term *> variables;
  /// Arguments that stay arguments of the kernel, though their values are
  /// known. They decide which part of a table a launch needs, but not the CSL.
  Assignment knownArguments;
  /// The argument that has imported::windowAttribute.
  const Term *window = nullptr;
  std::vector<Slice> slices;
  /// How many groups of Variables there are.
  unsigned groups = 0;
  std::deque<Access> accessStorage;
  std::deque<Contribution> contributions;
  std::deque<Array> arrays;
  /// Those of `body`, in its order.
  std::vector<Access *> accesses;
  /// The whole number of iterations of each loop over cells.
  std::map<mlir::Operation *, int64_t> trips;
  /// As RaisedKernel describes.
  bool needsSmallSizes = false;
  unsigned rank = 0;
  llvm::DenseMap<const Term *, unsigned> axisOf;
};

/// The arguments that a pointer may be.
std::set<unsigned> argumentsOf(const Term *pointer);
/// Whether two pointers may be equal at one moment.
bool mayAlias(const Term *a, const Term *b);

class Roles;

// The stages, in order. One that changes `hints` wants a new attempt.
Outcome evaluateProgram(Program &program, const Roles &roles,
                        llvm::ArrayRef<Word> arguments, Hints &hints);
Outcome sliceBySteps(Program &program);
Outcome recoverArrays(Program &program, Hints &hints);
Outcome checkDependences(Program &program, Hints &hints);
Outcome emitKernel(Program &program, RaisedKernel &kernel);

} // namespace wafer::raising

#endif
