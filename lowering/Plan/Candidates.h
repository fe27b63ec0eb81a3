// The ways to deal a kernel's cells to a rectangle of PEs.

#ifndef WAFER_LOWERING_PLAN_CANDIDATES_H
#define WAFER_LOWERING_PLAN_CANDIDATES_H

#include "lowering/Options.h"
#include "lowering/Plan/Estimate.h"

namespace wafer {

/// The cells that some field has, along x and y.
using Domain = std::array<stencil::Interval, 2>;

/// Without `withZeros`, it leaves out padding that is always 0.
Domain findDomain(mlir::func::FuncOp kernel, bool withZeros = true);

struct Candidates {
  Domain domain;
  /// The most PEs along x and y.
  Planar fabric;
  /// The only block to consider, if the user gave one.
  std::optional<LoweringOptions::Extent> block;

  Grid::Axis axisWith(size_t axis, int64_t cellsPerPe) const;

  /// The grid of the smallest blocks, and those whose arrays fit. Those of
  /// fewer PEs come first.
  llvm::SmallVector<Grid> worthTrying(const Estimator &estimator) const;
};

} // namespace wafer

#endif
