#include "lowering/Plan/Explain.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace wafer;

static std::string describe(Cycles cycles) {
  return llvm::formatv("; about {0} cycles of arithmetic and {1} of messages",
                       int64_t(cycles.arithmetic), int64_t(cycles.messages));
}

static void describe(const PlannedSweep &sweep, Plan::Sweep part,
                     const Plan &plan) {
  stencil::ApplyOp apply = sweep.op;
  int64_t exchanged = 0, kept = 0, relays = 0;
  for (const PlannedSweep::Input &input : sweep.inputs) {
    Footprint::Exchange needed = input.footprint.exchangeOn(plan.grid);
    relays += needed.relays.size();
    if (!needed.halo.isEmpty())
      ++(input.constant && plan.tactics.hoists ? kept : exchanged);
  }
  int64_t loops = sweep.schedule.scalarLoops();
  InFlightDiagnostic remark = emitRemark(apply.getLoc());
  remark << "sweep with vector instructions: "
         << int64_t(sweep.schedule.steps.size()) - loops
         << ", scalar loops: " << loops << ", halos: " << exchanged;
  if (kept)
    remark << ", halos exchanged once as their fields are constant: " << kept;
  if (relays)
    remark << ", distant blocks relayed: " << relays;
  if (part.chunk < apply.getBox()[2].size())
    remark << "; in chunks of " << part.chunk << " cells, as longer do not fit";
  if (part.strips > 1)
    remark << "; in " << part.strips
           << " strips, as a whole block does not fit";
  remark << describe(part.cycles);
}

void wafer::explainPlan(func::FuncOp kernel, const Estimator &estimator,
                        const Plan &plan, bool isBlockGiven) {
  const Grid &grid = plan.grid;
  emitRemark(kernel.getLoc())
      << "'" << kernel.getName() << "' runs on " << grid.width() << " x "
      << grid.height() << " PEs" << (grid.fold ? ", as one folded line" : "")
      << ", in blocks of " << grid.axes[0].block << " x " << grid.axes[1].block
      << (grid.hasGhosts() ? " with ghost cells" : "")
      << (grid.hasRadii() ? " exchanged on arrival" : "")
      << (plan.takesZerosBeyond ? " with zeros beyond the edge" : "")
      << (grid.wraps ? " around the edges" : "") << ": "
      << (!isBlockGiven ? "the fewest estimated cycles of the plans that fit"
                        : "the block was given")
      << (plan.tactics.unrolls ? "; its swaps are unrolled" : "");
  for (auto [sweep, part] : llvm::zip(estimator.getSweeps(), plan.sweeps))
    describe(sweep, part, plan);
  for (const Estimator::Reduction &reduction : estimator.getReductions())
    emitRemark(reduction.op->getLoc())
        << "reduction" << describe(estimator.cyclesOf(reduction, grid));
}
