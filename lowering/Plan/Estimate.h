// The cycles and the memory that a kernel would take on a given grid.

#ifndef WAFER_LOWERING_PLAN_ESTIMATE_H
#define WAFER_LOWERING_PLAN_ESTIMATE_H

#include "dialects/Target/Target.h"
#include "lowering/Exchange/Footprint.h"
#include "lowering/Plan/MemoryTable.h"
#include "lowering/Plan/Schedule.h"

namespace wafer {

struct Plan {
  Grid grid;
  /// Whether constant fields are exchanged once, outside their loops.
  bool hoists = false;
  /// For each sweep, in program order.
  llvm::SmallVector<int64_t> chunks;
  /// For ranking plans: each loop is taken to run the same number of times.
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

  /// The longest chunks that fit on `grid`.
  Plan planOn(const Grid &grid, bool hoists) const;

  struct Input {
    Footprint footprint;
    /// Its load, if the loop around the sweep never writes the field.
    stencil::LoadOp constant;
  };
  struct Sweep {
    stencil::ApplyOp op;
    llvm::SmallVector<Input> inputs;
    Schedule schedule;
    /// The boxes of the scratch fields that are live while it runs.
    llvm::SmallVector<stencil::BoxRef> scratch;
    double runs;
  };
  llvm::ArrayRef<Sweep> getSweeps() const { return sweeps; }

  bool hasConstantInput() const {
    return llvm::any_of(sweeps, [](const Sweep &sweep) {
      return llvm::any_of(sweep.inputs, [](const Input &input) {
        return bool(input.constant);
      });
    });
  }

private:
  std::array<int64_t, 4> widestReach(const Grid &grid) const;

  mlir::func::FuncOp kernel;
  Target target;
  int64_t reserve;
  llvm::SmallVector<Sweep, 0> sweeps;
  /// How often all PEs combine a value, and in how many places.
  double reductionRuns = 0;
  int64_t reductions = 0;
};

} // namespace wafer

#endif
