// Leaves a kernel as a list of statements that read only nearby cells.

#include "lowering/Passes.h"
#include "lowering/Tiles/Tiles.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;
using namespace wafer;
using namespace wafer::stencil;

/// Whether the sweep takes a scalar that comes from a fixed cell.
static bool usesFixedCell(ApplyOp sweep) {
  SetVector<Operation *> sources;
  sources.insert_range(llvm::make_pointer_range(*sweep.getBody()));
  for (size_t next = 0; next < sources.size(); ++next)
    for (Value operand : sources[next]->getOperands()) {
      Operation *source = operand.getDefiningOp();
      if (isa_and_present<ExtractOp>(source))
        return true;
      if (source && source->getNumRegions() == 0)
        sources.insert(source);
    }
  return false;
}

static void splitIntoCells(ApplyOp sweep, Box box, size_t axis) {
  if (axis < box.size()) {
    Interval range = box[axis];
    for (int64_t offset = 0; offset < range.size(); ++offset) {
      if (!range.isUniform())
        box[axis] = {range.lower + offset, range.lower + offset + 1};
      splitIntoCells(sweep, box, axis + 1);
    }
    return;
  }
  OpBuilder builder(sweep);
  Operation *cell = builder.clone(*sweep);
  for (auto [result, whole] :
       llvm::zip(cell->getResults(), sweep.getResults())) {
    result.setType(
        TempType::get(box, cast<TempType>(whole.getType()).getElementType()));
    for (Operation *store : whole.getUsers())
      OpBuilder(store).clone(*store)->setOperand(0, result);
  }
}

void tiles::splitCorners(Operation *root) {
  constexpr int64_t mostCells = 27;
  for (auto sweep : collectOps<ApplyOp>(root)) {
    int64_t cells = 1;
    for (Interval range : sweep.getBox())
      cells = std::min(cells * range.size(), mostCells + 1);
    if (cells == 1 || cells > mostCells || sweep.getScanAxis() ||
        !llvm::all_of(sweep->getUsers(), llvm::IsaPred<StoreOp>) ||
        !usesFixedCell(sweep))
      continue;
    splitIntoCells(sweep, Box(sweep.getBox()), 0);
    for (Operation *store : llvm::to_vector(sweep->getUsers()))
      store->erase();
    sweep.erase();
  }
}

void tiles::addSurveyPasses(OpPassManager &passes) {
  passes.addPass(createLocaliseCellsPass());
  passes.addPass(createCanonicalizerPass());
  passes.addPass(createCSEPass());
  passes.addPass(createSerialisePass());
}
