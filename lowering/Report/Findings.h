// What the report says of a kernel, read from its IR and its plan.

#ifndef WAFER_LOWERING_REPORT_FINDINGS_H
#define WAFER_LOWERING_REPORT_FINDINGS_H

#include "lowering/Compile/Fit.h"
#include <set>

namespace wafer::report {

/// Estimates for the busiest PE, with each sweep and reduction run once.
struct Breakdown {
  double arithmetic = 0, messages = 0, reductions = 0;
  /// What the operations would take at the core's peak rate, and the words that
  /// it receives at the rate of its link.
  double arithmeticLimit = 0, linkLimit = 0;

  double total() const { return arithmetic + messages + reductions; }
  Breakdown &operator+=(const Breakdown &more);
};

/// The work that comes from one line of the source.
struct Line {
  std::string file;
  int64_t number = 0;
  /// False for work before or after the time loop.
  bool isInStep = true;
  Breakdown cycles;
  int64_t sweeps = 0, scalarLoops = 0;
  bool isChunked = false;
  /// The part of its arithmetic that lies outside any sweep.
  double scalarCycles = 0;
  /// What it does that has no vector instruction, in the user's words.
  std::set<std::string> slowOperations;
  /// The sweep with the most reads.
  stencil::ApplyOp widest;
};

struct Findings {
  /// Unset if the kernel does not compile with these options.
  static std::optional<Findings> of(mlir::ModuleOp module,
                                    const LoweringOptions &options);

  mlir::func::FuncOp plannedKernel() const { return kernelOf(*planned); }
  /// The user's axis for each of x, y and z, or -1.
  llvm::ArrayRef<int64_t> sourceAxes() const {
    return plannedKernel()->getAttrOfType<mlir::DenseI64ArrayAttr>(
        sourceAxesAttribute);
  }
  /// Those of a step, or of the whole kernel if it has no loop.
  Breakdown step() const;
  /// The tiles that the grid is cut into, or 1.
  int64_t tileCount() const;

  mlir::ModuleOp module;
  LoweringOptions options;
  Lowered lowered;
  mlir::OwningOpRef<mlir::ModuleOp> planned;
  std::vector<Line> lines;
  bool hasLoop = false, reduces = false, relays = false;
  /// How many PEs away cells come from: to the west, east, north and south.
  std::array<int64_t, 4> reach = {};
  bool needsCorners = false;
};

/// The kernel's text at each stage, under the stage's name.
std::vector<std::pair<llvm::StringRef, std::string>>
printStages(const Findings &findings);

} // namespace wafer::report

#endif
