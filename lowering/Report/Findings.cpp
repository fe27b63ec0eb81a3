#include "lowering/Report/Findings.h"
#include "lowering/Plan/Search.h"
#include "lowering/Prepare/Statement.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;
using namespace wafer;
using namespace wafer::report;
using csl_stencil::HaloAttr;

Breakdown &Breakdown::operator+=(const Breakdown &more) {
  arithmetic += more.arithmetic;
  messages += more.messages;
  reductions += more.reductions;
  arithmeticLimit += more.arithmeticLimit;
  linkLimit += more.linkLimit;
  return *this;
}

Breakdown Findings::step() const {
  Breakdown sum;
  for (const Line &line : lines)
    if (line.isInStep)
      sum += line.cycles;
  return sum;
}

int64_t Findings::tileCount() const {
  int64_t count = 1;
  if (lowered.manifest.tiling)
    for (const TileAxis &axis : lowered.manifest.tiling->axes)
      count *= axis.count();
  return count;
}

/// A copy of a planned module, taken to the end of `stage`.
static OwningOpRef<ModuleOp> lowerTo(const Findings &findings, Stage stage) {
  OwningOpRef<ModuleOp> module = findings.planned.get().clone();
  PassManager passes(module->getContext());
  addLowering(passes, findings.options, stage);
  return succeeded(passes.run(*module)) ? std::move(module) : nullptr;
}

static bool isInLoop(Operation *op) {
  return op->getParentOfType<LoopLikeOpInterface>();
}

static Line &lineOf(Findings &findings, Operation *op) {
  Line wanted{.isInStep = !findings.hasLoop || isInLoop(op)};
  if (auto place = op->getLoc()->findInstanceOf<FileLineColLoc>()) {
    wanted.file = place.getFilename().str();
    wanted.number = place.getLine();
  }
  for (Line &line : findings.lines)
    if (line.number == wanted.number && line.file == wanted.file &&
        line.isInStep == wanted.isInStep)
      return line;
  return findings.lines.emplace_back(wanted);
}

static StringRef whySlow(Operation *op) {
  if (isa<arith::DivFOp>(op))
    return "division";
  if (isa<arith::MaxNumFOp, arith::MinNumFOp>(op))
    return "fmax or fmin";
  if (isa<arith::CmpFOp, arith::CmpIOp, arith::SelectOp>(op))
    return "conditions";
  if (isa<math::MathDialect>(op->getDialect()) && !isa<math::AbsFOp>(op))
    return "math functions";
  if (op->getNumResults() == 1 && op->getResult(0).getType().isInteger(32) &&
      !isa<arith::ConstantOp, stencil::AccessOp>(op))
    return "integers";
  return "";
}

static void addSweep(Findings &findings, const PlannedSweep &planned,
                     Plan::Sweep part) {
  stencil::ApplyOp sweep = planned.op;
  Line &line = lineOf(findings, sweep);
  ++line.sweeps;
  line.cycles.arithmetic += part.cycles.arithmetic;
  line.cycles.messages += part.cycles.messages;
  int64_t scalarLoops = planned.schedule.scalarLoops();
  line.scalarLoops += scalarLoops;
  stencil::BoxRef box = sweep.getBox();
  line.isChunked |= part.chunk < box[2].size();
  auto readsOf = [](stencil::ApplyOp one) {
    return llvm::range_size(one.getBody()->getOps<stencil::AccessOp>());
  };
  if (!line.widest || readsOf(sweep) > readsOf(line.widest))
    line.widest = sweep;

  double products = 0, others = 0;
  for (Operation &op : sweep.getBody()->without_terminator()) {
    if (StringRef why = whySlow(&op); scalarLoops && !why.empty())
      line.slowOperations.insert(why.str());
    if (isa<arith::MulFOp>(op))
      ++products;
    else if (!isa<stencil::AccessOp, stencil::IndexOp, arith::ConstantOp>(op))
      ++others;
  }
  if (sweep.getScanAxis())
    line.slowOperations.insert("a recurrence");
  const Grid &grid = findings.lowered.grid;
  double cells = double(cellsIn(grid.largestShareOf(box)));
  // Each product can take an addition with it.
  line.cycles.arithmeticLimit +=
      cells * (products * Target::cyclesPerMultiply +
               std::max(others - products, 0.0) *
                   Target::named(findings.options.arch)->cyclesPerAdd);
}

/// Every PE repeats what a step computes between its sweeps. Only divisions and
/// math functions weigh.
static void addScalarCode(Findings &findings) {
  DenseSet<Operation *> varying;
  findings.plannedKernel().walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isa<stencil::ApplyOp>(op))
      return WalkResult::skip();
    bool varies =
        !isPure(op) || llvm::any_of(op->getOperands(), [&](Value operand) {
          return isa<BlockArgument>(operand)
                     ? !isa<func::FuncOp>(
                           operand.getParentBlock()->getParentOp())
                     : varying.contains(operand.getDefiningOp());
        });
    if (!varies || !isInLoop(op))
      return WalkResult::advance();
    varying.insert(op);
    if (scalarCyclesOf(op) > Target::cyclesPerScalarOp) {
      Line &line = lineOf(findings, op);
      line.cycles.arithmetic += scalarCyclesOf(op);
      line.scalarCycles += scalarCyclesOf(op);
    }
    return WalkResult::advance();
  });
}

/// Records whom the halo comes from, and gives its columns.
static int64_t addHalo(Findings &findings, HaloAttr halo) {
  if (halo.getLayout() == csl_stencil::Layout::Relay) {
    findings.relays = true;
    ArrayRef<int64_t> slab = halo.getSlab();
    return (slab[1] - slab[0]) * (slab[3] - slab[2]);
  }
  ArrayRef<int64_t> reach = halo.getReach();
  const auto &axes = findings.lowered.grid.axes;
  for (auto [side, pes] : llvm::enumerate(findings.reach))
    pes = std::max(pes,
                   llvm::divideCeilSigned(reach[side], axes[side / 2].block));
  findings.needsCorners |= halo.getCorners();
  auto cellsAlong = [&](size_t axis) {
    int64_t lower = reach[2 * axis], upper = reach[2 * axis + 1];
    return axes[axis].pes > 2 ? lower + upper : std::max(lower, upper);
  };
  int64_t alongX = cellsAlong(0), alongY = cellsAlong(1);
  return alongX * axes[1].block + alongY * axes[0].block +
         (halo.getCorners() ? alongX * alongY : 0);
}

static void addTraffic(Findings &findings, ModuleOp perPe) {
  perPe.walk([&](csl_stencil::ApplyOp apply) {
    int64_t columns = 0;
    for (HaloAttr halo : apply.getHalos().getAsRange<HaloAttr>())
      columns += addHalo(findings, halo);
    apply.walk([&](csl_stencil::StreamOp stream) {
      auto arrivals = int64_t(stream.getFunctions().size());
      // Cells come from the side opposite to the way that they travel.
      int64_t &reach = findings.reach[size_t(stream.getLink()) ^ 1];
      reach = std::max(reach, arrivals);
      columns += arrivals;
    });
    if (columns)
      lineOf(findings, apply).cycles.linkLimit +=
          double(columns * apply.getExtent()) * Target::cyclesPerWavelet;
  });
  perPe.walk([&](csl_stencil::ReceiveOp receive) {
    int64_t words = addHalo(findings, receive.getHalo()) *
                    getConstantIntValue(receive.getSize()).value_or(0);
    if (!findings.hasLoop || isInLoop(receive))
      lineOf(findings, receive).cycles.linkLimit +=
          double(words) * Target::cyclesPerWavelet;
  });
  perPe.walk([&](csl_stencil::AllReduceOp) { findings.reduces = true; });
}

std::optional<Findings> Findings::of(ModuleOp module,
                                     const LoweringOptions &options) {
  ScopedDiagnosticHandler silence(module.getContext(), [](Diagnostic &) {});
  FailureOr<Lowered> lowered = lowerToFit(module, options);
  if (failed(lowered))
    return std::nullopt;
  Findings findings{module, options, std::move(*lowered)};
  findings.planned = findings.lowered.source->clone();
  PassManager preparation(module.getContext());
  addPreparation(preparation, options, findings.lowered.attempt);
  if (failed(preparation.run(*findings.planned)))
    return std::nullopt;
  func::FuncOp kernel = findings.plannedKernel();
  Estimator estimator(kernel, *Target::named(options.arch),
                      findings.lowered.attempt.reserve);
  FailureOr<Plan> plan = planKernel(kernel, estimator, options);
  if (failed(plan))
    return std::nullopt;

  findings.hasLoop =
      llvm::any_of(collectOps<stencil::ApplyOp>(kernel), isInLoop);
  for (auto [sweep, part] : llvm::zip(estimator.getSweeps(), plan->sweeps))
    addSweep(findings, sweep, part);
  for (const Estimator::Reduction &reduction : estimator.getReductions())
    lineOf(findings, reduction.op).cycles.reductions +=
        estimator.cyclesOf(reduction, plan->grid).total();
  if (findings.hasLoop)
    addScalarCode(findings);
  if (OwningOpRef<ModuleOp> perPe = lowerTo(findings, Stage::CslStencil))
    addTraffic(findings, *perPe);
  llvm::sort(findings.lines, [](const Line &a, const Line &b) {
    return std::tuple(a.isInStep, a.cycles.total(), b.number, b.file) >
           std::tuple(b.isInStep, b.cycles.total(), a.number, a.file);
  });
  return findings;
}

std::vector<std::pair<StringRef, std::string>>
report::printStages(const Findings &findings) {
  std::vector<std::pair<StringRef, std::string>> stages;
  auto add = [&](StringRef name, ModuleOp module) {
    if (!module)
      return;
    llvm::raw_string_ostream text(stages.emplace_back(name, "").second);
    for (Operation &op : module.getOps()) {
      op.print(text, OpPrintingFlags().useLocalScope());
      text << '\n';
    }
  };
  add("stencil", findings.module);
  add("tiles", *findings.lowered.tiled);
  for (auto [name, stage] : {std::pair("plan", Stage::Plan),
                             {"tensorize", Stage::Tensorize},
                             {"csl-stencil", Stage::CslStencil},
                             {"tiled-loop", Stage::TiledLoop},
                             {"bufferize", Stage::Bufferize},
                             {"csl", Stage::Csl},
                             {"tasks", Stage::Tasks}})
    add(name, *lowerTo(findings, stage));
  return stages;
}
