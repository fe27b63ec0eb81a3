#include "lowering/Plan/Candidates.h"

using namespace mlir;
using namespace wafer;
using stencil::Interval;

Domain wafer::findDomain(func::FuncOp kernel, bool withZeros) {
  Domain domain = {Interval::uniform(), Interval::uniform()};
  auto include = [&](stencil::BoxRef box) {
    for (size_t axis : {0, 1})
      domain[axis] = domain[axis].hull(box[axis]);
  };
  for (Type type : kernel.getArgumentTypes())
    if (auto field = dyn_cast<stencil::FieldType>(type))
      include(field.getBox());
  kernel.walk([&](stencil::AllocOp scratch) {
    auto bounds = scratch->getAttrOfType<DenseI64ArrayAttr>(nonZeroAttribute);
    if (bounds && !withZeros)
      include({{bounds[0], bounds[1]}, {bounds[2], bounds[3]}});
    else
      include(scratch.getType().getBox());
  });
  return domain;
}

Grid::Axis Candidates::axisWith(size_t axis, int64_t cellsPerPe) const {
  Interval cells = domain[axis];
  cellsPerPe = std::min(cellsPerPe, cells.size());
  return {cells.isUniform() ? 0 : cells.lower, cellsPerPe,
          llvm::divideCeilSigned(cells.size(), cellsPerPe)};
}

/// For each number of PEs, the smallest block that needs no more.
static SmallVector<Grid::Axis> choicesAlong(const Candidates &candidates,
                                            size_t axis) {
  const auto &[domain, fabric, block] = candidates;
  bool isLine = domain[1].isUniform();
  int64_t most = isLine ? fabric[0] * fabric[1] : fabric[axis];
  SmallVector<Grid::Axis> choices;
  if (block) {
    if (Grid::Axis only =
            candidates.axisWith(axis, axis == 0 ? block->x : block->y);
        only.pes <= most)
      choices.push_back(only);
    return choices;
  }
  int64_t cells = domain[axis].size();
  for (int64_t pes = 1; pes <= std::min(most, cells); ++pes) {
    int64_t cellsPerPe = llvm::divideCeilSigned(cells, pes);
    if (choices.empty() || cellsPerPe < choices.back().block)
      choices.push_back(candidates.axisWith(axis, cellsPerPe));
  }
  return choices;
}

/// A line of PEs that is longer than `width` folds into rows.
static Grid gridOf(Grid::Axis x, Grid::Axis y, int64_t width) {
  Grid grid{{x, y}};
  if (x.pes > width) {
    int64_t rows = llvm::divideCeilSigned(x.pes, width);
    grid.fold = llvm::divideCeilSigned(x.pes, rows);
    grid.axes[0].pes = rows * grid.fold;
  }
  return grid;
}

SmallVector<Grid> Candidates::worthTrying(const Estimator &estimator) const {
  SmallVector<Grid> grids;
  SmallVector<Grid::Axis> alongX = choicesAlong(*this, 0),
                          alongY = choicesAlong(*this, 1);
  for (Grid::Axis x : llvm::reverse(alongX))
    for (Grid::Axis y : llvm::reverse(alongY)) {
      Grid grid = gridOf(x, y, fabric[0]);
      if (!grids.empty() && !estimator.mayFit(grid))
        break;
      grids.push_back(grid);
    }
  llvm::sort(grids, [](const Grid &a, const Grid &b) {
    auto keyOf = [](const Grid &grid) {
      return std::tuple(grid.width() * grid.height(), grid.axes[0].pes,
                        -grid.axes[0].block);
    };
    return keyOf(a) < keyOf(b);
  });
  return grids;
}
