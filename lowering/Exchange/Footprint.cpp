#include "lowering/Exchange/Footprint.h"
#include "lowering/Prepare/Statement.h"

using namespace mlir;
using namespace wafer;
using csl_stencil::Layout;

/// A halo grows over at most this many cells that nothing reads.
static constexpr int64_t widestGap = 8;

/// Whether one send along each link serves every read, each at most once.
static bool isPlainStar(ArrayRef<Shape> offsets) {
  std::array<std::optional<int64_t>, 4> heights;
  SmallVector<Planar> neighbours;
  for (auto [x, y, z] : offsets) {
    if (x == 0 && y == 0)
      continue;
    std::optional<int64_t> &height = heights[x ? sideOf(0, x) : sideOf(1, y)];
    if ((x && y) || height.value_or(z) != z ||
        llvm::is_contained(neighbours, Planar{x, y}))
      return false;
    height = z;
    neighbours.push_back({x, y});
  }
  return true;
}

Footprint::Footprint(stencil::ApplyOp apply, unsigned index)
    : sweep(apply.getBox()), input(stencil::boxOf(apply.getInputs()[index])),
      isRelay(apply->hasAttr(relayAttribute)) {
  std::array<SmallVector<int64_t>, 4> distances;
  for (stencil::AccessOp access : accessesOf(apply, index)) {
    ArrayRef<int64_t> offset = access.getOffsets();
    offsets.push_back({offset[0], offset[1], offset[2]});
    for (size_t axis : {0, 1})
      distances[sideOf(axis, offset[axis])].push_back(std::abs(offset[axis]));
  }
  // A recurrence is one loop, with nothing to fold a column into.
  mayStream = isPlainStar(offsets) && !apply.getScanAxis() && !isRelay &&
              (!input[2].isUniform() || sweep[2].size() == 1);
  for (auto [limit, onSide] : llvm::zip(near, distances)) {
    llvm::sort(onSide);
    for (int64_t distance : onSide)
      if (distance <= limit + widestGap)
        limit = distance;
  }
}

int64_t Footprint::overhang(const Grid &grid, size_t axis,
                            int64_t offset) const {
  if (offset == 0)
    return 0;
  stencil::Interval read =
      grid.axes[axis].localHull(sweep[axis]).shifted(offset);
  return std::max<int64_t>(0, offset < 0 ? -read.lower
                                         : read.upper - grid.axes[axis].block);
}

bool Footprint::isLocal(const Grid &grid, ArrayRef<int64_t> offset) const {
  return !overhang(grid, 0, offset[0]) && !overhang(grid, 1, offset[1]);
}

std::optional<Planar> Footprint::relayHops(const Grid &grid,
                                           ArrayRef<int64_t> offset) const {
  Planar hops = {0, 0};
  for (size_t axis : {0, 1}) {
    if (std::abs(offset[axis]) <= near[sideOf(axis, offset[axis])])
      continue;
    const Grid::Axis &pes = grid.axes[axis];
    stencil::Interval read = sweep[axis].shifted(offset[axis]);
    // Rounding toward zero keeps the fetched cells on the fabric.
    hops[axis] = pes.isOnOnePe(sweep[axis]) && pes.isOnOnePe(read)
                     ? pes.peOf(read.lower) - pes.peOf(sweep[axis].lower)
                     : offset[axis] / pes.block;
  }
  return hops == Planar{0, 0} ? std::nullopt : std::optional(hops);
}

bool Footprint::hasDistantReads() const {
  return llvm::any_of(offsets, [&](Shape offset) {
    return std::abs(offset[0]) > near[sideOf(0, offset[0])] ||
           std::abs(offset[1]) > near[sideOf(1, offset[1])];
  });
}

Halo Footprint::relayOver(const Grid &grid, Planar hops) const {
  Halo halo{Layout::Relay};
  for (size_t axis : {0, 1}) {
    if (int64_t ring = grid.axes[axis].pes;
        grid.wraps && 2 * std::abs(hops[axis]) > ring)
      hops[axis] += hops[axis] > 0 ? -ring : ring;
    halo.reach[sideOf(axis, hops[axis])] = std::abs(hops[axis]);
    halo.slab[axis] = grid.axes[axis].localHull(
        input[axis].isUniform() ? input[axis] : sweep[axis]);
  }
  return halo;
}

Footprint::Exchange Footprint::exchangeOn(const Grid &grid) const {
  if (isRelay) {
    Shape offset = offsets.front();
    return {relayOver(grid, {offset[0] / grid.axes[0].block,
                             offset[1] / grid.axes[1].block})};
  }
  Exchange exchange;
  Halo &halo = exchange.halo;
  for (Shape offset : offsets) {
    if (isLocal(grid, offset))
      continue;
    if (std::optional<Planar> hops = relayHops(grid, offset)) {
      if (!llvm::is_contained(exchange.relays, *hops))
        exchange.relays.push_back(*hops);
      continue;
    }
    if (halo.isEmpty())
      exchange.lowest = exchange.highest = offset[2];
    exchange.lowest = std::min(exchange.lowest, offset[2]);
    exchange.highest = std::max(exchange.highest, offset[2]);
    Planar beyond;
    for (size_t axis : {0, 1}) {
      beyond[axis] = overhang(grid, axis, offset[axis]);
      int64_t &reach = halo.reach[sideOf(axis, offset[axis])];
      reach = std::max(reach, beyond[axis]);
    }
    halo.corners |= beyond[0] && beyond[1];
  }
  Shape block = grid.blockOf(input);
  if (mayStream && exchange.relays.empty() &&
      std::ranges::equal(halo.reach, grid.radii, std::less_equal()))
    halo.layout = Layout::Arrival;
  else if (std::ranges::equal(halo.reach, grid.ghost, std::less_equal()))
    halo.layout = Layout::Ghost;
  else if (block[0] == 1 && block[1] == 1 && !halo.corners)
    halo.layout = Layout::Star;
  return exchange;
}
