// Runs an imported function with its sizes, and records what is left to do as a
// Program. After a failure every method returns a harmless value.

#ifndef WAFER_LOWERING_RAISE_EVALUATOR_H
#define WAFER_LOWERING_RAISE_EVALUATOR_H

#include "lowering/Raise/Program.h"
#include "lowering/Raise/Roles.h"

namespace wafer::raising {

class Evaluator {
public:
  using Values = llvm::SmallVector<const Term *>;

  Evaluator(Program &program, const Roles &roles, Hints &hints);
  Outcome run(llvm::ArrayRef<Word> arguments);

private:
  static constexpr int64_t mostUnrolledIterations = 64;
  static constexpr unsigned mostPieces = 4096;
  static constexpr unsigned mostSteps = 1'000'000;

  /// Asks a loop over cells to run again as two, the second from `at`.
  struct Split {
    const Term *counter;
    int64_t at;
  };

  /// A loop's counter, or counters, as a sweep sees them.
  struct CellLoop {
    mlir::scf::ForOp op;
    const Term *lower, *upper;
    int64_t step;
    bool countsDown;
    /// What each counter is multiplied by, the largest first.
    llvm::SmallVector<int64_t> pitches;
    bool fillsTile = false;
  };

  /// Of a loop around sweeps: what is known of each of its variables.
  using Phase = std::vector<std::optional<Word>>;
  struct SteppingLoop;

  // Evaluate.cpp
  bool stopped() const { return failure || split || restarts; }
  const Term *fail(Failure reason);
  Statement &append(Statement::Kind kind);
  const Term *valueOf(mlir::Value value) {
    return values.lookup_or(value, terms.integer(0));
  }
  void bind(mlir::ValueRange targets, llvm::ArrayRef<const Term *> sources);
  Values evaluateBlock(mlir::Block &block);
  void evaluate(mlir::Operation *op);
  void evaluateIf(mlir::scf::IfOp choice);
  const Term *select(const Term *condition, const Term *a, const Term *b);
  const Term *offsetOf(mlir::Value memref, mlir::ValueRange indices);
  Access *newAccess(mlir::Value memref, mlir::ValueRange indices,
                    ScalarType type);
  const Term *read(Access *access);
  void write(Access *access, const Term *value);
  bool checkFinished(const Term *value);
  const Term *newVariable(const Term *like, unsigned group,
                          llvm::StringRef name = "",
                          std::optional<Range> range = std::nullopt);
  const Term *argumentTerm(mlir::BlockArgument argument);
  /// `value`, but if it is an argument that was taken for a constant, as an
  /// argument again. Launches that differ only in such values share their CSL.
  const Term *atRunTime(mlir::Value value);
  Values appendIf(const Term *condition, Body then, Body otherwise);
  static llvm::StringRef carriedName(mlir::Operation *loop, unsigned slot);
  static llvm::StringRef counterName(mlir::Operation *loop);

  // Steps.cpp
  void evaluateFor(mlir::scf::ForOp loop);
  void unroll(mlir::scf::ForOp loop);
  void evaluateSteps(mlir::Operation *op);
  bool evaluatePhases(SteppingLoop &loop);
  bool addPhases(SteppingLoop &loop, unsigned region,
                 llvm::ArrayRef<const Term *> incoming);
  Body dispatch(SteppingLoop &loop, unsigned region);

  // Sweeps.cpp
  void evaluateSweep(mlir::scf::ForOp loop);
  bool mergeTiles(CellLoop &loop);
  Values evaluatePieces(const CellLoop &loop, const Box &box, Values carried);
  Values evaluatePiece(const CellLoop &loop,
                       llvm::ArrayRef<const Term *> counters,
                       const Values &carried);
  const Term *compareOnCells(Opcode opcode, const Term *a, const Term *b);
  void splitDivision(const Term *division);
  void splitMirrored(const Term *offset);

  // Wraps.cpp
  /// Asks for a cut that brings `term` closer to being linear, if there is one.
  void splitOn(const Term *term);
  void wrapRead(Access &access);
  void wrapWrite(Access &access);

  // Reductions.cpp
  const Term *finishFlag(const Term *previous, const Term *next,
                         const Term *initial);
  const Term *finishCarried(const Term *previous, const Term *next,
                            const Term *initial);
  const Term *fold(const Term *initial, Contribution *contribution);
  const Term *contribute(Contribution::Kind kind, const Term *value,
                         const Term *initial);
  const Term *assignScalar(const Term *value);

  // Nans.cpp
  const Term *refuseOrderOfNans();
  /// Each update is its value, and the condition under which it runs.
  void
  addUpdates(Contribution &extreme,
             llvm::ArrayRef<std::pair<const Term *, const Term *>> updates);
  /// Numbers the updates of one reduction, and gives whether it met a NaN.
  const Term *findNans(llvm::ArrayRef<Contribution *> chain,
                       const Term *initial);

  Program &program;
  Terms &terms;
  const Roles &roles;
  Hints &hints;
  llvm::DenseMap<mlir::Value, const Term *> values;
  llvm::DenseMap<mlir::Value, const Term *> argumentTerms;
  /// Where statements go.
  std::vector<Statement> *statements;
  Domain domain;
  llvm::SmallVector<Moment, 6> moments;
  const Term *guard, *outerGuard;
  unsigned sweep = 0, sweeps = 0, pieces = 0, steps = 0;
  unsigned writes = 0;
  Outcome failure;
  std::optional<Split> split;
  bool restarts = false;
  /// Unset if the statement never runs in windows; else whether it does now.
  std::optional<bool> inWindows;
  /// The outermost loop of the current sweep, and whether that is padded.
  mlir::Operation *sweepLoop = nullptr;
  bool pads = false;
  size_t firstStatement = 0;
};

} // namespace wafer::raising

#endif
