// Streams a grid that is too large for the fabric through it, in overlapped
// tiles. docs/large-grids.md has the scheme.

#ifndef WAFER_LOWERING_TILES_TILES_H
#define WAFER_LOWERING_TILES_TILES_H

#include "lowering/Options.h"
#include "lowering/Tiles/Survey.h"
#include "runtime/folder/Manifest.h"

namespace wafer::tiles {

struct Tiling {
  /// For a kernel that reads no neighbour along a cut axis.
  static constexpr int64_t allSteps = INT32_MAX;

  /// In one visit.
  int64_t steps = 1;
  /// For each of the grid's axes. One tile spans those that are not cut.
  llvm::SmallVector<TileAxis, 3> axes;

  bool cuts(size_t axis) const { return axes[axis].count() > 1; }
  /// "141 x 150"
  std::string describeTile() const;
};

/// A clamped read gives the few cells of a corner one fixed cell. Each alone can
/// read that at an offset, which needs no word from another tile.
void splitCorners(mlir::Operation *root);

/// The passes that then leave a kernel as `Survey` takes it.
void addSurveyPasses(mlir::OpPassManager &passes);

/// The cheapest tiling for each of a falling series of guesses at what a PE can
/// hold. If there is none, the obstacles say why; there is neither if the size
/// of the grid is not the trouble.
struct Choices {
  std::vector<Tiling> tilings;
  llvm::SmallVector<Obstacle> obstacles;
};
Choices chooseTilings(const Survey &survey, const LoweringOptions &options);

/// Makes the kernel that of one visit to any tile, as `Manifest::Tiling` has
/// it. This uses up the survey.
void narrowToTile(const Survey &survey, const Tiling &tiling);

/// Adds a function that calls that kernel for each tile, and gives its loop.
csl_stencil::TiledLoopOp addTileLoop(mlir::func::FuncOp tile,
                                     const Tiling &tiling);

/// Adds the loop to the manifest of the tile's kernel, for the host to run.
void describeTileLoop(Manifest &manifest, csl_stencil::TiledLoopOp loop,
                      mlir::func::FuncOp whole);

/// A remark on how the grid is tiled.
mlir::Diagnostic explainTiling(mlir::func::FuncOp kernel, const Tiling &tiling);

} // namespace wafer::tiles

#endif
