// Chooses the size of a tile and the steps of a visit. More steps share the
// cost of the host's transfers, and widen the margins that are computed in
// vain.

#include "dialects/Target/Target.h"
#include "lowering/Tiles/Tiles.h"
#include "runtime/folder/HostScripts.h"

using namespace mlir;
using namespace wafer;
using namespace wafer::tiles;
using llvm::divideCeilSigned;

static constexpr uint64_t assumedTrips = 1000;

/// Each guess at a PE's room for fields is this much of the one before.
static constexpr double shrinkage = 0.85;
static constexpr int guesses = 18;
static constexpr int64_t leastCodeBytes = 2000;

/// 1, 2, 3, ... and then ever larger strides.
static int64_t nextCount(int64_t count) { return count + 1 + count / 8; }

namespace {

class Chooser {
public:
  Chooser(const Survey &survey, const LoweringOptions &options)
      : survey(survey) {
    dealAxes(options);
    func::FuncOp kernel = survey.kernel;
    for (BlockArgument argument : kernel.getArguments())
      if (auto table = dyn_cast<MemRefType>(argument.getType()))
        tableBytes += table.getNumElements() * Target::bytesPerCell;
      else if (auto field = dyn_cast<stencil::FieldType>(argument.getType()))
        fields.push_back(field.getBox());
    for (const Survey::Step &step : survey.steps)
      steps += runsOf(step.ops.front(), assumedTrips);
    steps = std::clamp<double>(steps, 1, Tiling::allSteps);
    kernel.walk([&](stencil::ApplyOp sweep) {
      double share = runsOf(sweep, assumedTrips);
      for (auto [axis, range] : llvm::zip(survey.axes, sweep.getBox()))
        share *= double(range.size()) / double(axis.cells.size());
      cyclesPerCell += share * double(sweep.getBody()->getOperations().size());
    });
  }

  Choices choose() {
    double cells = double(Target::bytesPerPe - Target::systemBytes -
                          leastCodeBytes - tableBytes) /
                   Target::bytesPerCell;
    Tiling whole;
    for (size_t axis = 0; axis < survey.axes.size(); ++axis)
      whole.axes.push_back(*cut(axis, 1, 1));
    Choices choices;
    Location loc = func::FuncOp(survey.kernel).getLoc();
    // A launch can split the tables of a long run, which costs far less.
    if (3 * tableBytes > Target::bytesPerPe)
      return {{}, {{loc, "its tables take over a third of every PE"}}};
    if (fits(whole, cells * std::pow(shrinkage, guesses)))
      return choices;
    if (survey.obstacle)
      return {{}, {*survey.obstacle}};

    for (int guess = 0; guess < guesses; ++guess, cells *= shrinkage) {
      if (best && fits(*best, cells))
        continue;
      best.reset();
      for (double rounds = 1;;) {
        whole.steps = int64_t(std::ceil(steps / rounds));
        search(whole, 0, cells);
        if (whole.steps == 1)
          break;
        rounds = std::max(double(nextCount(int64_t(rounds))),
                          std::ceil(steps / double(whole.steps - 1)));
      }
      if (!best)
        break;
      choices.tilings.push_back(*best);
    }
    if (choices.tilings.empty())
      for (const Survey::Axis &axis : survey.axes)
        if (axis.obstacle && llvm::none_of(choices.obstacles, [&](auto &said) {
              return said.loc == axis.obstacle->loc;
            }))
          choices.obstacles.push_back(*axis.obstacle);
    if (choices.tilings.empty() && choices.obstacles.empty())
      choices.obstacles.push_back(
          {loc, "one step would spoil all of any tile that fits"});
    return choices;
  }

private:
  struct Direction {
    int64_t pes = 1;
    /// The block that the user gave, or 0.
    int64_t block = 0;
  };

  /// As `stencil-orient` will.
  void dealAxes(const LoweringOptions &options) {
    Target target = *Target::named(options.arch);
    auto fabric = options.fabric.value_or(
        LoweringOptions::Extent{target.width, target.height});
    auto block = options.block.value_or(LoweringOptions::Extent());
    SmallVector<size_t> across;
    for (auto [number, axis] : llvm::enumerate(survey.axes))
      if (!axis.isScanned)
        across.push_back(number);
    Direction x{std::min(fabric.x, target.width), block.x};
    Direction y{std::min(fabric.y, target.height), block.y};
    channels = hostChannels(y.pes);
    if (across.size() == 1)
      x.pes *= y.pes;
    directions.resize(survey.axes.size());
    for (auto [axis, direction] : llvm::zip(across, std::array{x, y}))
      directions[axis] = direction;
  }

  /// About `count` tiles along an axis, for visits of `visit` steps.
  std::optional<TileAxis> cut(size_t axis, int64_t count, int64_t visit) const {
    const Survey::Axis &along = survey.axes[axis];
    int64_t cells = along.cells.size();
    int64_t lower = along.cells.isUniform() ? 0 : along.cells.lower;
    TileAxis tiles{lower, lower + cells, cells};
    if (count == 1)
      return tiles;
    tiles.below = along.base[0] + visit * along.growth[0];
    tiles.above = along.base[1] + visit * along.growth[1];
    int64_t overlap = tiles.below + tiles.above;
    if (along.obstacle || count > cells || overlap >= cells)
      return std::nullopt;
    tiles.size = overlap + divideCeilSigned(cells - overlap, count);
    if (tiles.stride() < along.edge)
      return std::nullopt;
    for (; tiles.size < cells; ++tiles.size)
      if (tiles.lastOrigin() - tiles.originOf(tiles.count() - 2) >= along.edge)
        return tiles;
    return std::nullopt;
  }

  double blockAlong(const Tiling &tiling, size_t axis) const {
    auto [pes, block] = directions[axis];
    const TileAxis &tiles = tiling.axes[axis];
    return double(block ? std::min(block, tiles.upper - tiles.lower)
                        : divideCeilSigned(tiles.size, pes));
  }

  bool fits(const Tiling &tiling, double cellsPerPe) const {
    for (auto [direction, tiles] : llvm::zip(directions, tiling.axes))
      if (direction.block && tiles.size > direction.pes * direction.block)
        return false;
    for (stencil::BoxRef box : fields) {
      double cells = 1;
      for (auto [axis, range] : llvm::enumerate(box))
        cells *= range.isUniform() ? 1 : blockAlong(tiling, axis);
      cellsPerPe -= cells;
    }
    return cellsPerPe >= 0;
  }

  double cyclesOf(const Tiling &tiling) const {
    double tiles = 1, cells = 1, cellsPerPe = 1;
    for (auto [axis, along] : llvm::enumerate(tiling.axes)) {
      tiles *= double(along.count());
      cells *= double(along.size);
      cellsPerPe *= blockAlong(tiling, axis);
    }
    double transfers = 2 * double(fields.size());
    double visit = transfers * cells * cyclesPerHostWord / double(channels) +
                   (transfers + 2) * cyclesPerHostCommand;
    return tiles * (std::ceil(steps / double(tiling.steps)) * visit +
                    cellsPerPe * cyclesPerCell);
  }

  /// Whether it would fit with the thinnest tiles along the axes from `first`.
  bool mayFit(Tiling tiling, size_t first, double cellsPerPe) const {
    for (size_t axis = first; axis < tiling.axes.size(); ++axis)
      if (const Survey::Axis &along = survey.axes[axis]; !along.obstacle)
        tiling.axes[axis].size =
            std::min(tiling.axes[axis].size,
                     1 + along.base[0] + along.base[1] +
                         tiling.steps * (along.growth[0] + along.growth[1]));
    return fits(tiling, cellsPerPe);
  }

  /// Tries the ways to cut `axis` and those after it. True if more cuts of the
  /// earlier axes would gain nothing: they only add overlap and visits.
  bool search(Tiling tiling, size_t axis, double cellsPerPe) {
    if (best && cyclesOf(tiling) > fewestCycles)
      return true;
    bool isCut = llvm::any_of(llvm::seq(axis),
                              [&](size_t other) { return tiling.cuts(other); });
    if (isCut && fits(tiling, cellsPerPe)) {
      keep(tiling);
      return true;
    }
    if (axis == tiling.axes.size() || !mayFit(tiling, axis, cellsPerPe))
      return false;
    for (int64_t count = 1;; count = nextCount(count)) {
      std::optional<TileAxis> tiles = cut(axis, count, tiling.steps);
      if (!tiles)
        return false;
      tiling.axes[axis] = *tiles;
      if (search(tiling, axis + 1, cellsPerPe))
        return false;
    }
  }

  void keep(Tiling tiling) {
    if (llvm::all_of(llvm::seq(tiling.axes.size()), [&](size_t axis) {
          return !tiling.cuts(axis) || survey.axes[axis].growth == Sides{};
        }))
      tiling.steps = Tiling::allSteps;
    fewestCycles = cyclesOf(tiling);
    best = std::move(tiling);
  }

  const Survey &survey;
  SmallVector<Direction, 3> directions;
  SmallVector<stencil::BoxRef> fields;
  int64_t tableBytes = 0, channels = 1;
  /// Both are for the whole kernel.
  double steps = 0, cyclesPerCell = 0;
  std::optional<Tiling> best;
  double fewestCycles = 0;
};

} // namespace

Choices tiles::chooseTilings(const Survey &survey,
                             const LoweringOptions &options) {
  return Chooser(survey, options).choose();
}

std::string Tiling::describeTile() const {
  return llvm::join(
      llvm::map_range(axes,
                      [](TileAxis axis) { return std::to_string(axis.size); }),
      " x ");
}

Diagnostic tiles::explainTiling(func::FuncOp kernel, const Tiling &tiling) {
  int64_t count = 1;
  double repeated = 1;
  for (const TileAxis &axis : tiling.axes) {
    count *= axis.count();
    repeated *=
        double(axis.count() * axis.size) / double(axis.upper - axis.lower);
  }
  Diagnostic remark(kernel.getLoc(), DiagnosticSeverity::Remark);
  remark << "the grid of '" << kernel.getName()
         << "' does not fit the fabric, so it streams through in " << count
         << " tiles of " << tiling.describeTile() << " cells, ";
  if (tiling.steps == Tiling::allSteps)
    remark << "each visited once";
  else
    remark << tiling.steps << (tiling.steps == 1 ? " step" : " steps")
           << " a visit";
  remark << "; their overlap adds " << std::llround(100 * (repeated - 1))
         << "% to the work";
  return remark;
}
