#include "lowering/Exchange/Halo.h"
#include <numeric>

using namespace mlir;
using namespace wafer;
using csl_stencil::Layout;

Halo Halo::from(csl_stencil::HaloAttr attr) {
  Halo halo{attr.getLayout(), {}, attr.getCorners(), {}};
  llvm::copy(attr.getReach(), halo.reach.begin());
  if (ArrayRef<int64_t> bounds = attr.getSlab(); !bounds.empty())
    halo.slab = {{{bounds[0], bounds[1]}, {bounds[2], bounds[3]}}};
  return halo;
}

csl_stencil::HaloAttr Halo::toAttr(MLIRContext *context) const {
  SmallVector<int64_t> bounds;
  if (layout == Layout::Relay)
    bounds = {slab[0].lower, slab[0].upper, slab[1].lower, slab[1].upper};
  return csl_stencil::HaloAttr::get(context, layout, reach, corners, bounds);
}

/// A star's buffer has a row only for each side that is needed.
static int64_t rowsBefore(const Halo &halo, size_t side) {
  return std::count_if(halo.reach.begin(), halo.reach.begin() + side,
                       [](int64_t cells) { return cells > 0; });
}

Shape Halo::bufferFor(Shape block, int64_t height) const {
  switch (layout) {
  case Layout::Arrival:
    return {};
  case Layout::Star:
    return {rowsBefore(*this, 4), *llvm::max_element(reach), height};
  case Layout::Tile:
  case Layout::Ghost:
    return {reach[0] + block[0] + reach[1], reach[2] + block[1] + reach[3],
            height};
  case Layout::Relay:
    // Two halves, so that a PE receives into one while it sends the other.
    return {2 * slab[0].size(), slab[1].size(), height};
  }
  llvm_unreachable("unknown layout");
}

Planar Halo::displacement(Planar offset) const {
  switch (layout) {
  case Layout::Arrival:
    llvm_unreachable("there is no buffer");
  case Layout::Star: {
    size_t axis = offset[0] == 0;
    return {rowsBefore(*this, sideOf(axis, offset[axis])),
            std::abs(offset[axis]) - 1};
  }
  case Layout::Tile:
  case Layout::Ghost:
    return {reach[0] + offset[0], reach[2] + offset[1]};
  case Layout::Relay: {
    int64_t hops = std::accumulate(reach.begin(), reach.end(), int64_t(0));
    return {hops % 2 * slab[0].size() - slab[0].lower, -slab[1].lower};
  }
  }
  llvm_unreachable("unknown layout");
}

static Halo::Move middleOfTile(const Halo &halo, Shape block) {
  return {true, {0, 0}, {halo.reach[0], halo.reach[2]}, {block[0], block[1]}};
}

std::optional<Halo::Move> Halo::ownPart(Shape block) const {
  if (layout == Layout::Star || layout == Layout::Ghost)
    return std::nullopt;
  if (layout == Layout::Tile)
    return middleOfTile(*this, block);
  return Move{true,
              {slab[0].lower, slab[1].lower},
              {0, 0},
              {slab[0].size(), slab[1].size()}};
}

static Halo::Move starMove(const Halo &halo, size_t side, int64_t hop) {
  int64_t row = rowsBefore(halo, side);
  return {hop == 0,
          hop == 0 ? Planar{0, 0} : Planar{row, hop - 1},
          {row, hop},
          {1, 1}};
}

static Halo::Move tileMove(const Halo &halo, Shape block, size_t side,
                           int64_t hop) {
  size_t axis = side / 2;
  int64_t passed = hop * block[axis];
  int64_t width = std::min(block[axis], halo.reach[side] - passed);
  Halo::Move move = middleOfTile(halo, block);
  if (axis == 1 && halo.corners) {
    move.to[0] = 0;
    move.size[0] += halo.reach[0] + halo.reach[1];
  }
  bool isUpper = side % 2;
  move.to[axis] += isUpper ? block[axis] + passed : -passed - width;
  move.size[axis] = width;
  // What lies there for this PE lies a block nearer for its neighbour.
  move.isFromSource = false;
  move.from = move.to;
  move.from[axis] += isUpper ? -block[axis] : block[axis];
  return move;
}

static SmallVector<Halo::Phase, 1> relayPhases(const Halo &halo) {
  Planar size = {halo.slab[0].size(), halo.slab[1].size()};
  Planar full = {0, 0}, empty = {size[0], 0};
  SmallVector<Halo::Phase, 1> phases;
  for (auto [side, hops] : llvm::enumerate(halo.reach)) {
    Halo::Shift there = {{linkFrom(side), {false, full, empty, size}}};
    Halo::Shift back = {{linkFrom(side), {false, empty, full, size}}};
    if (hops >= 2)
      phases.push_back({{there, back}, hops / 2});
    if (hops % 2) {
      phases.push_back({{there}, 1});
      std::swap(full, empty);
    }
  }
  return phases;
}

SmallVector<Halo::Phase, 1> Halo::phases(Shape block, bool inTurns) const {
  if (layout == Layout::Relay)
    return relayPhases(*this);
  Phase all;
  for (size_t axis : {0, 1}) {
    int64_t farthest = std::max(reach[2 * axis], reach[2 * axis + 1]);
    for (int64_t hop = 0; hop * block[axis] < farthest; ++hop) {
      bool joinsX = inTurns && !corners && size_t(hop) < all.shifts.size();
      Shift &shift = joinsX ? all.shifts[hop] : all.shifts.emplace_back();
      for (size_t side : {2 * axis, 2 * axis + 1})
        if (hop * block[axis] < reach[side])
          shift.push_back(
              {linkFrom(side), layout == Layout::Star
                                   ? starMove(*this, side, hop)
                                   : tileMove(*this, block, side, hop)});
    }
  }
  return {all};
}
