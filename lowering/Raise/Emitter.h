// Writes a Program in the stencil dialect, where every integer is an i32 and
// every floating-point number an f32.

#ifndef WAFER_LOWERING_RAISE_EMITTER_H
#define WAFER_LOWERING_RAISE_EMITTER_H

#include "dialects/Stencil/Stencil.h"
#include "lowering/Raise/Program.h"

namespace wafer::raising {

class Emitter {
public:
  explicit Emitter(Program &program);
  Outcome run(RaisedKernel &kernel);

private:
  /// A term as a scalar (a pointer as the number of its argument), or a pointer
  /// as one of the fields behind it.
  using Use = std::pair<const Term *, const Array *>;

  /// The ops that the current block can see.
  struct Scope {
    llvm::DenseMap<Use, mlir::Value> values;
    /// By the number of a Variable.
    std::map<std::pair<Word, const Array *>, mlir::Value> variables;
    /// The latest stencil.load of each field.
    llvm::DenseMap<Use, mlir::Value> contents;
  };

  /// Where the cells of a sweep lie: `counter + offset` along each axis, for
  /// the values of the counter in `box`.
  struct Placement {
    llvm::SmallVector<Coordinate, 3> axes;
    Box box;
  };

  /// A result of a sweep: for a write or for a contribution.
  struct Output {
    const Statement *statement;
    const Term *value;
  };

  /// The body of the stencil.apply being built.
  struct Cell {
    Cell(const Placement &placement, stencil::ApplyOp apply,
         const Access *scanWrite)
        : placement(placement), apply(apply), scanWrite(scanWrite) {}

    const Placement &placement;
    stencil::ApplyOp apply;
    const Access *scanWrite;
    llvm::DenseMap<const Term *, mlir::Value> values;
    std::map<std::pair<unsigned, std::vector<int64_t>>, mlir::Value> accesses;
  };

  // Emit.cpp
  mlir::Value fail(Failure reason);
  void findUses();
  void markUsed(Use use);
  void markUsed(const Body &body);
  void addArguments(Binding &binding);
  mlir::Value scalarArgument(const void *key, HostView source);
  mlir::Type typeOf(Use use);
  llvm::SmallVector<std::pair<unsigned, const Array *>>
  slotsOf(llvm::ArrayRef<const Term *> variables);
  llvm::SmallVector<mlir::Value>
  carry(llvm::ArrayRef<const Term *> terms,
        llvm::ArrayRef<std::pair<unsigned, const Array *>> slots);
  void define(llvm::ArrayRef<const Term *> variables,
              llvm::ArrayRef<std::pair<unsigned, const Array *>> slots,
              mlir::ValueRange values);
  void emitBody(const Body &body, mlir::Block *block,
                llvm::function_ref<void()> begin,
                llvm::function_ref<void()> end);
  void emitStatements(const Body &body);
  void emitControl(const Statement &statement);
  void emitResults(Binding &binding);

  // EmitSweeps.cpp
  mlir::Value contentsOf(const Access *access);
  mlir::Value tableIndex(const Access *access, int64_t shift = 0);
  void emitRead(const Statement &statement);
  void emitOutput(const Statement &statement);
  std::optional<Placement> placementOf(const Contribution &contribution);
  void flush();
  llvm::SmallVector<Placement> slicesOf(llvm::ArrayRef<const Term *> reads);
  void emitApply(const Placement &placement,
                 llvm::ArrayRef<const Term *> reads);
  mlir::Value emitAccess(const Term *read);
  mlir::Value emitIndex(const Term *counter);

  // EmitFolds.cpp
  mlir::Value ordered(const Contribution &contribution, mlir::Value value);
  mlir::Value emitFold(const Term *fold);
  mlir::Value
  reduceCells(const Contribution *contribution, const Term *position,
              stencil::Reduction kind, mlir::Value total,
              llvm::function_ref<mlir::Value(mlir::Value, mlir::Value)> body);
  mlir::Value emitAfterLastNan(const Term *fold);
  void emitAssign(const Statement &statement);

  // EmitGhosts.cpp
  void addGhosts(llvm::ArrayRef<const Term *> reads);
  void storeWrapped(mlir::Value temp, const Access &write,
                    const Placement &placement);
  void copyCells(mlir::Value temp, mlir::Value field, const Box &box,
                 llvm::ArrayRef<int64_t> offsets);

  // EmitScalars.cpp
  mlir::Value constant(ScalarType type, Word word);
  mlir::Value create(Opcode opcode, ScalarType type, mlir::ValueRange operands);
  mlir::Value toCell(mlir::Value value);
  mlir::Value fromCell(mlir::Value value, ScalarType type);
  mlir::Value emit(const Term *term, const Array *array = nullptr);
  mlir::Value emitUncached(const Term *term, const Array *array);
  mlir::Value emitOperation(const Term *term);
  bool checkWidth(const Term *term, Range allowed = Range::of(ScalarType::I32));

  Program &program;
  mlir::OpBuilder builder;
  mlir::Location location;
  mlir::func::FuncOp function;
  Outcome failure;

  /// Every Use that the kernel needs, and the contributions that it does.
  llvm::DenseSet<Use> used;
  std::map<Word, llvm::SetVector<const Array *>> variableUses;
  llvm::DenseSet<const Contribution *> usedContributions;
  std::map<std::pair<unsigned, const Array *>, mlir::Value> fields;
  llvm::DenseMap<const void *, mlir::Value> scalarArguments;
  std::vector<Binding::Scalar> scalarSources;
  std::set<unsigned> factors;

  Scope scope;
  /// The temp that a read sees, or for a table the element.
  llvm::DenseMap<const Access *, mlir::Value> snapshots;
  /// For a wrapped read: its snapshot before it was given ghost cells.
  llvm::DenseMap<const Access *, mlir::Value> unpadded;
  llvm::DenseMap<const Contribution *, llvm::SmallVector<mlir::Value, 1>> temps;
  llvm::DenseMap<const Contribution *, Placement> placements;
  /// Outputs that wait to share one stencil.apply.
  llvm::SmallVector<Output> pending;
  Placement pendingPlacement;
  llvm::DenseSet<const Access *> finishedScans;
  Cell *cell = nullptr;
};

} // namespace wafer::raising

#endif
