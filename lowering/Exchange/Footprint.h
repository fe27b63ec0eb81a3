// What a sweep needs of one input, on a given grid of PEs.

#ifndef WAFER_LOWERING_EXCHANGE_FOOTPRINT_H
#define WAFER_LOWERING_EXCHANGE_FOOTPRINT_H

#include "lowering/Exchange/Halo.h"

namespace wafer {

class Footprint {
public:
  Footprint(stencil::ApplyOp apply, unsigned input);

  /// Whether every PE finds what it reads at `offset` in its own block.
  bool isLocal(const Grid &grid, llvm::ArrayRef<int64_t> offset) const;

  /// For an offset far beyond the others: how many PEs away to fetch a block
  /// so that the rest of the offset is short.
  std::optional<Planar> relayHops(const Grid &grid,
                                  llvm::ArrayRef<int64_t> offset) const;

  /// The relay that brings the sweep's box from `hops` PEs away.
  Halo relayOver(const Grid &grid, Planar hops) const;

  struct Exchange {
    /// Empty if nothing is needed.
    Halo halo;
    /// The least and the greatest offset along z that needs the halo.
    int64_t lowest = 0, highest = 0;
    /// The distinct relays that are needed besides.
    llvm::SmallVector<Planar> relays;
  };
  Exchange exchangeOn(const Grid &grid) const;

  /// Whether some grid would need a relay.
  bool hasDistantReads() const;

  stencil::BoxRef inputBox() const { return input; }

private:
  /// The cells by which a read passes the block's lower or upper edge.
  int64_t overhang(const Grid &grid, size_t axis, int64_t offset) const;

  stencil::Box sweep, input;
  llvm::SmallVector<Shape> offsets;
  bool isRelay, mayStream;
  /// For each side, the greatest offset that is not far beyond the others.
  std::array<int64_t, 4> near = {};
};

} // namespace wafer

#endif
