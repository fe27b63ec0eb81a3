// Whether a kernel can run a tile at a time, and how far tiles must overlap.

#ifndef WAFER_LOWERING_TILES_SURVEY_H
#define WAFER_LOWERING_TILES_SURVEY_H

#include "lowering/Support.h"
#include <array>

namespace wafer::tiles {

/// A number of cells at the low end of an axis, and one at the high end.
using Sides = std::array<int64_t, 2>;

struct Obstacle {
  mlir::Location loc;
  std::string reason;

  std::string describe() const {
    return "the grid cannot stream through the fabric in tiles, since " +
           reason;
  }
};

/// Of a serialised kernel.
struct Survey {
  explicit Survey(mlir::func::FuncOp kernel);

  /// The sweeps between two loop headers or ends, and whatever lies among them.
  /// The kernel's steps are the runs of these, in the order that they happen.
  struct Step {
    llvm::SmallVector<mlir::Operation *> ops;
  };

  struct Axis {
    /// Those that some field has.
    stencil::Interval cells = stencil::Interval::uniform();
    /// A visit of `n` steps spoils `base + n * growth` cells at a tile's ends.
    Sides base = {}, growth = {};
    /// How far the edge loops and their reads lie from the grid's ends. They
    /// spoil nothing, so long as no tile is cut that near.
    int64_t edge = 0;
    /// Why no tile may cut this axis.
    std::optional<Obstacle> obstacle;
    bool isScanned = false;
  };

  /// Cells of the grid, copied to a table that the kernel never reads.
  struct Receiver {
    mlir::memref::StoreOp store;
    llvm::SmallVector<mlir::Operation *> reads;
    /// Uniform along an axis that none of the fields read has.
    stencil::Box cell;
  };

  /// The cells that a sweep leaves out at each end of a tile. Where the sweep
  /// stops near the grid's ends, that is the same in every tile.
  Sides insetOf(stencil::ApplyOp sweep, size_t axis) const;

  mlir::func::FuncOp kernel;
  llvm::SmallVector<Axis, 3> axes;
  llvm::SmallVector<Step> steps;
  llvm::SmallVector<Receiver> receivers;
  /// Why the kernel cannot run in tiles at all.
  std::optional<Obstacle> obstacle;

private:
  void refuse(mlir::Operation *op, const llvm::Twine &reason);
  void findSteps(mlir::Block &block);
  const Step *stepOf(mlir::Operation *op) const;
  void followRead(stencil::ExtractOp read);
  void addReceiver(stencil::ExtractOp read, mlir::memref::StoreOp store);
  void checkTable(const Receiver &receiver);
  void checkScratch(stencil::AllocOp scratch);
  std::optional<int64_t> edgeOf(stencil::ApplyOp sweep, size_t axis) const;
  void measureEnds(stencil::ApplyOp sweep, size_t axis);
  void measureGrowth(const Step &step, size_t axis);
};

/// Whether `op` is or holds a loop with a step in it.
bool repeatsSteps(mlir::Operation *op);

} // namespace wafer::tiles

#endif
