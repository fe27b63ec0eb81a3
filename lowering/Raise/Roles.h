// What each value and loop of an imported function is for, as far as that shows
// without the sizes.

#ifndef WAFER_LOWERING_RAISE_ROLES_H
#define WAFER_LOWERING_RAISE_ROLES_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace wafer::raising {

class Roles {
public:
  explicit Roles(mlir::func::FuncOp function);

  /// Whether anything that the statement leaves behind depends on it.
  bool isLive(mlir::Value value) const { return live.contains(value); }
  /// Whether it decides which cells are accessed.
  bool isShape(mlir::Value value) const { return shape.contains(value); }
  /// Whether it is an argument that decides how far a table is used.
  bool isTraced(mlir::Value value) const { return traced.contains(value); }
  bool hasTablesInTime() const { return hasTables; }
  /// Whether it decides the bounds of a sweep, or a condition on position.
  bool steers(mlir::Value value) const { return steering.contains(value); }
  /// If only its remainder by a small number is shape (`t % 3`), that number.
  int64_t modulusOf(mlir::Value value) const {
    return moduli.lookup_or(value, 1);
  }

  /// Whether the counter picks the element of each store inside the loop or, if
  /// there is none, that of some load.
  bool visitsCells(mlir::scf::ForOp loop) const {
    return cellLoops.contains(loop);
  }
  /// Whether it does so only through the bounds of inner loops.
  bool visitsTiles(mlir::scf::ForOp loop) const {
    return visitsCells(loop) &&
           !indexingCounters.contains(loop.getInductionVar());
  }
  /// Whether it only computes a value that the sweep around it stores, as a
  /// loop over a radius does.
  bool feedsStore(mlir::Operation *loop) const {
    return feeding.contains(loop);
  }
  bool hasStores(mlir::Operation *op) const { return storing.contains(op); }
  /// The place of an op in the text of the function.
  int64_t orderOf(mlir::Operation *op) const { return order.lookup(op); }

private:
  void findLive(mlir::func::FuncOp function);
  void findCellLoops();
  void findFeedingLoops();
  void findShape(mlir::func::FuncOp function);
  void markTable(mlir::Operation *access, mlir::ValueRange subscripts);
  void markShape(mlir::Value value, int64_t modulus, bool steers);
  bool isInSweep(mlir::Operation *op) const;

  llvm::SmallVector<mlir::Operation *> accesses;
  llvm::DenseSet<mlir::Value> live, shape, traced, steering, indexingCounters;
  llvm::DenseMap<mlir::Value, int64_t> moduli;
  llvm::DenseSet<mlir::Operation *> cellLoops, storing, feeding;
  llvm::DenseMap<mlir::Operation *, int64_t> order;
  bool hasTables = false;
};

/// A comparison or rounding of a double that a loop carries and no array feeds,
/// such as simulated time; null if there is none.
mlir::Operation *findTestOfClock(mlir::func::FuncOp function);

} // namespace wafer::raising

#endif
