// The fields of a grid that is too large for the fabric, and the loop that
// streams them through it. docs/large-grids.md has the scheme.

#ifndef WAFER_RUNTIME_TILEDGRID_H
#define WAFER_RUNTIME_TILEDGRID_H

#include "runtime/Connection.h"

namespace wafer {

class TiledGrid {
public:
  /// The connection's manifest has a tiling.
  explicit TiledGrid(Connection &connection);

  /// As Connection's, which has checked the arguments.
  void put(unsigned field, llvm::ArrayRef<Span> box,
           llvm::ArrayRef<uint32_t> cells);
  void get(unsigned field, llvm::ArrayRef<Span> box,
           llvm::MutableArrayRef<uint32_t> cells) const;
  llvm::Expected<std::vector<uint32_t>> run(llvm::ArrayRef<uint32_t> scalars);

private:
  /// A tile's number along each of the tiling's axes.
  using Tile = llvm::SmallVector<int64_t, 3>;
  using Fields = std::vector<std::vector<uint32_t>>;

  bool advance(Tile &tile) const;
  CellBox windowOf(unsigned field, const Tile &tile) const;
  llvm::Error send(unsigned field, const Tile &tile);
  llvm::Error fetch(unsigned field, const Tile &tile, Fields &next);
  llvm::Expected<std::vector<uint32_t>> visit(const Tile &tile,
                                              std::vector<uint32_t> scalars,
                                              int64_t firstStep, Fields &next);

  Connection &connection;
  const Manifest &manifest;
  const Manifest::Tiling &tiling;
  /// Dense over each field's `gridBox`.
  Fields fields;
  /// For each read-only field, the window that the wafer still holds.
  std::vector<CellBox> held;
};

} // namespace wafer

#endif
