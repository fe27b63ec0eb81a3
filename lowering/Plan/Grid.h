// How cells are dealt to PEs.

#ifndef WAFER_LOWERING_PLAN_GRID_H
#define WAFER_LOWERING_PLAN_GRID_H

#include "lowering/Support.h"
#include <array>

namespace wafer {

using Shape = std::array<int64_t, 3>;

inline int64_t cellsIn(Shape shape) { return shape[0] * shape[1] * shape[2]; }

/// A `GridAttr` as plain numbers, of which the planner tries thousands.
struct Grid {
  struct Axis {
    int64_t origin = 0, block = 1, pes = 1;

    int64_t peOf(int64_t cell) const {
      return llvm::divideFloorSigned(cell - origin, block);
    }
    bool isOnOnePe(stencil::Interval cells) const {
      return peOf(cells.lower) == peOf(cells.upper - 1);
    }
    bool isOnEveryPe(stencil::Interval cells) const {
      return cells.isUniform() ||
             (peOf(cells.lower) == 0 && peOf(cells.upper - 1) == pes - 1);
    }
    /// The local indices that `cells` take on one PE or another.
    stencil::Interval localHull(stencil::Interval cells) const {
      if (cells.isUniform())
        return {0, 1};
      if (!isOnOnePe(cells))
        return {0, block};
      return cells.shifted(-origin - peOf(cells.lower) * block);
    }
    /// The most of `cells` that any one PE holds.
    int64_t largestShare(stencil::Interval cells) const {
      if (cells.isUniform() || isOnOnePe(cells))
        return localHull(cells).size();
      int64_t second = origin + (peOf(cells.lower) + 1) * block;
      return std::min(block,
                      std::max(second - cells.lower, cells.upper - second));
    }
    /// Whether each PE that holds some of `cells` holds all of `localHull`.
    bool isEven(stencil::Interval cells) const {
      return cells.isUniform() || isOnOnePe(cells) ||
             ((cells.lower - origin) % block == 0 &&
              (cells.upper - origin) % block == 0);
    }
  };

  std::array<Axis, 2> axes;
  /// The width of the rows that a line of PEs folds into, or 0.
  int64_t fold = 0;
  /// The spare cells to each block's west, east, north and south.
  std::array<int64_t, 4> ghost = {};

  /// For exchanges on arrival: how many PEs one send reaches from those sides.
  std::array<int64_t, 4> radii = {};

  /// Whether relays may go around, from one edge to the opposite one.
  bool wraps = false;

  bool hasRadii() const { return radii != std::array<int64_t, 4>{}; }
  bool hasGhosts() const { return ghost != std::array<int64_t, 4>{}; }

  int64_t width() const { return fold ? fold : axes[0].pes; }
  int64_t height() const { return fold ? axes[0].pes / fold : axes[1].pes; }

  /// What one PE holds of a box of rank 3.
  Shape blockOf(stencil::BoxRef box) const {
    return {box[0].isUniform() ? 1 : axes[0].block,
            box[1].isUniform() ? 1 : axes[1].block, box[2].size()};
  }

  /// The most of a box that any one PE holds.
  Shape largestShareOf(stencil::BoxRef box) const {
    return {axes[0].largestShare(box[0]), axes[1].largestShare(box[1]),
            box[2].size()};
  }

  /// The block with its ghost cells.
  Shape storageOf(stencil::BoxRef box) const {
    Shape shape = blockOf(box);
    for (size_t axis : {0, 1})
      if (!box[axis].isUniform())
        shape[axis] += ghost[2 * axis] + ghost[2 * axis + 1];
    return shape;
  }

  /// Where the block starts in that storage.
  Shape blockStartOf(stencil::BoxRef box) const {
    return {box[0].isUniform() ? 0 : ghost[0],
            box[1].isUniform() ? 0 : ghost[2], 0};
  }

  /// The grid planned for the kernel around `op`, if there is one.
  static std::optional<Grid> around(mlir::Operation *op) {
    for (; op; op = op->getParentOp())
      if (auto attr = op->getAttrOfType<csl_stencil::GridAttr>(
              csl_stencil::gridAttribute)) {
        Grid grid;
        for (size_t axis : {0, 1})
          grid.axes[axis] = {attr.getOrigin()[axis], attr.getBlock()[axis],
                             attr.getPes()[axis]};
        grid.fold = attr.getFold();
        llvm::copy(attr.getGhost(), grid.ghost.begin());
        llvm::copy(attr.getRadii(), grid.radii.begin());
        grid.wraps = attr.getWraps();
        return grid;
      }
    return std::nullopt;
  }

  /// Like `around`, but a missing plan is an error.
  static mlir::FailureOr<Grid> require(mlir::Operation *op) {
    if (std::optional<Grid> grid = around(op))
      return *grid;
    return op->emitOpError("has no plan; run stencil-plan first");
  }

  void attachTo(mlir::Operation *kernel) const {
    auto [x, y] = axes;
    kernel->setAttr(csl_stencil::gridAttribute,
                    csl_stencil::GridAttr::get(
                        kernel->getContext(), {x.origin, y.origin},
                        {x.block, y.block}, {x.pes, y.pes}, fold,
                        llvm::ArrayRef(ghost).take_front(hasGhosts() ? 4 : 0),
                        llvm::ArrayRef(radii).take_front(hasRadii() ? 4 : 0),
                        wraps));
  }
};

} // namespace wafer

#endif
