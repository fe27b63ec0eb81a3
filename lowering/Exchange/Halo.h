// The geometry of an exchange: its buffer, and the shifts that fill it.
//
// Cells move one PE at a time, along x and then along y, and each PE forwards
// what it has just received. So any radius needs only the eight colours of the
// links between neighbours.

#ifndef WAFER_LOWERING_EXCHANGE_HALO_H
#define WAFER_LOWERING_EXCHANGE_HALO_H

#include "lowering/Plan/Grid.h"

namespace wafer {

/// A position or an extent along x and y.
using Planar = std::array<int64_t, 2>;

/// West, east, north and south are the sides 0 to 3.
inline size_t sideOf(size_t axis, int64_t offset) {
  return 2 * axis + (offset > 0);
}

/// Cells from a side travel the opposite way.
inline csl_stencil::Link linkFrom(size_t side) {
  return csl_stencil::Link(side ^ 1);
}

/// A `HaloAttr` as plain numbers.
struct Halo {
  csl_stencil::Layout layout = csl_stencil::Layout::Tile;
  /// To the west, east, north and south.
  std::array<int64_t, 4> reach = {};
  bool corners = false;
  std::array<stencil::Interval, 2> slab = {};

  static Halo from(csl_stencil::HaloAttr attr);
  csl_stencil::HaloAttr toAttr(mlir::MLIRContext *context) const;

  /// On arrival: how many columns come from each side. A link's radius is the
  /// same for the whole kernel, so some may be unwanted.
  std::array<int64_t, 4> arrivalsOn(const Grid &grid) const {
    std::array<int64_t, 4> arrivals = {};
    for (size_t side = 0; side < 4; ++side)
      if (layout == csl_stencil::Layout::Arrival && reach[side])
        arrivals[side] = grid.radii[side];
    return arrivals;
  }

  /// The radius of a star that is the same on every side, or 0.
  int64_t starRadius() const {
    return layout == csl_stencil::Layout::Star && llvm::all_equal(reach)
               ? reach.front()
               : 0;
  }

  bool isEmpty() const { return reach == std::array<int64_t, 4>{}; }

  /// The buffer for `height` cells of z from a source of this block.
  Shape bufferFor(Shape block, int64_t height) const;

  /// What to add to a cell's local index to find, in the buffer, the cell at
  /// `offset` from it.
  Planar displacement(Planar offset) const;

  /// A rectangle of columns that goes from `from` to `to` in the buffer.
  struct Move {
    /// `from` is in the source block instead.
    bool isFromSource;
    Planar from, to, size;
  };
  struct Transfer {
    csl_stencil::Link link;
    Move move;
  };
  /// Transfers of which none needs another's cells.
  using Shift = llvm::SmallVector<Transfer, 4>;
  struct Phase {
    llvm::SmallVector<Shift, 2> shifts;
    int64_t repeats = 1;
  };

  /// What the PE copies from its own block before the first shift.
  std::optional<Move> ownPart(Shape block) const;
  /// Only shifts that go in turns may take both axes at once.
  llvm::SmallVector<Phase, 1> phases(Shape block, bool inTurns) const;
};

} // namespace wafer

#endif
