// How overlapped tiles cover one axis of a grid.

#ifndef WAFER_RUNTIME_FOLDER_TILEAXIS_H
#define WAFER_RUNTIME_FOLDER_TILEAXIS_H

#include <algorithm>
#include <cstdint>

namespace wafer {

/// Tiles of `size` cells cover those from `lower` up to `upper`. A visit spoils
/// the first `below` and the last `above` cells of a tile, except at the ends
/// of the grid. The last tile moves back to end where the grid does.
struct TileAxis {
  int64_t lower = 0, upper = 0, size = 0, below = 0, above = 0;

  int64_t stride() const { return size - below - above; }
  int64_t lastOrigin() const { return upper - size; }
  int64_t count() const {
    return (lastOrigin() - lower + stride() - 1) / stride() + 1;
  }
  int64_t originOf(int64_t tile) const {
    return std::min(lower + tile * stride(), lastOrigin());
  }

  /// The tile gives the cells from `firstKept(tile)` up to those of the next.
  int64_t firstKept(int64_t tile) const {
    return tile == 0 ? lower : tile == count() ? upper : originOf(tile) + below;
  }
};

} // namespace wafer

#endif
