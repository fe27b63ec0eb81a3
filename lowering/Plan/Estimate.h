// The cycles and the memory that a kernel would take on a given grid.

#ifndef WAFER_LOWERING_PLAN_ESTIMATE_H
#define WAFER_LOWERING_PLAN_ESTIMATE_H

#include "lowering/Plan/MemoryTable.h"
#include "lowering/Plan/SweepCost.h"
#include "lowering/Prepare/FieldAliases.h"

namespace wafer {

struct Cycles {
  double arithmetic = 0, messages = 0;

  double total() const { return arithmetic + messages; }
};

struct Plan {
  Grid grid;
  Tactics tactics;
  /// Whether columns from beyond the fabric's edge stand for zeros.
  bool takesZerosBeyond = false;
  struct Sweep {
    int64_t chunk, strips;
    /// For one run of it.
    Cycles cycles;
  };
  /// In program order.
  llvm::SmallVector<Sweep> sweeps;
  /// A loop whose count is unknown is taken to run 100 times.
  double cycles = 0;
  /// With the shortest chunks, if the plan does not fit.
  MemoryTable memory;
};

class Estimator {
public:
  Estimator(mlir::func::FuncOp kernel, const Target &target, int64_t reserve);

  /// `grid`, with room around each block for every halo.
  Grid withGhosts(Grid grid) const;

  /// `grid`, set up to take columns on arrival, if the kernel allows that. A
  /// link of radius above 1 carries nothing else, so then every exchange must
  /// use it.
  std::optional<Grid> withRadii(Grid grid) const;

  bool takesAllOnArrival(const Grid &grid) const;

  /// The longest chunks that fit on `grid`.
  Plan planOn(const Grid &grid, Tactics tactics) const;

  /// No plan with these blocks takes fewer cycles.
  double leastCyclesOn(const Grid &grid) const;

  /// Whether a PE has room for its blocks of the arguments and the sweeps'
  /// code, at least.
  bool mayFit(const Grid &grid) const;

  llvm::ArrayRef<PlannedSweep> getSweeps() const { return sweeps; }

  struct Reduction {
    mlir::Operation *op;
    /// The cells that it combines. A single cell has none.
    stencil::BoxRef box;
    double runs, cyclesPerCell, cyclesOnTheWay;
  };
  llvm::ArrayRef<Reduction> getReductions() const { return reductions; }
  /// For one run of it.
  Cycles cyclesOf(const Reduction &reduction, const Grid &grid) const;

  /// Which choices could make a difference.
  bool hasConstantInput = false, hasRotation = false, hasDistantReads = false;

private:
  void addSweep(stencil::ApplyOp apply,
                llvm::ArrayRef<stencil::AllocOp> scratchFields,
                LoopWrites &writes);
  void addArrays(MemoryTable &memory, const Grid &grid) const;
  std::array<int64_t, 4> widestReach(const Grid &grid) const;

  struct Array {
    llvm::StringRef name;
    mlir::Type type;
  };
  llvm::SmallVector<Array> arrays;
  Target target;
  int64_t reserve, leastCodeBytes;
  llvm::SmallVector<PlannedSweep, 0> sweeps;
  llvm::SmallVector<Reduction> reductions;
};

} // namespace wafer

#endif
