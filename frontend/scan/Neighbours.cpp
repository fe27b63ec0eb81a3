#include "frontend/scan/Neighbours.h"

#include "dialects/Stencil/Stencil.h"
#include "lowering/Raise/Raise.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace wafer::scan {

/// The kernel's argument behind a field or a temp, through swaps and padded
/// copies.
static std::optional<unsigned> fieldOf(Value start) {
  llvm::SetVector<Value> sources;
  sources.insert(start);
  for (size_t i = 0; i < sources.size(); ++i) {
    Value value = sources[i];
    Operation *owner = value.getDefiningOp();
    if (auto argument = dyn_cast<BlockArgument>(value)) {
      owner = argument.getOwner()->getParentOp();
      if (isa<func::FuncOp>(owner))
        return argument.getArgNumber();
      if (auto loop = dyn_cast<LoopLikeOpInterface>(owner))
        if (OpOperand *first = loop.getTiedLoopInit(argument))
          sources.insert(first->get());
    }
    for (Operation *user : value.getUsers())
      if (auto store = dyn_cast<stencil::StoreOp>(user);
          store && isa<stencil::AllocOp>(owner))
        sources.insert(store.getTemp());
    for (Value operand : owner->getOperands())
      if (isa<stencil::FieldType, stencil::TempType>(operand.getType()))
        sources.insert(operand);
  }
  return std::nullopt;
}

static int64_t cellsOf(stencil::ApplyOp sweep) {
  int64_t cells = 1;
  for (stencil::Interval range : sweep.getBox())
    cells *= range.size();
  return cells;
}

void Neighbours::add(const RaisedKernel &kernel) {
  SmallVector<stencil::ApplyOp> stencils;
  int64_t largest = 0;
  kernel.module.get().walk([&](stencil::ApplyOp sweep) {
    rank = std::max(rank, sweep.getBox().size());
    bool repeats = sweep->getParentOfType<LoopLikeOpInterface>() != nullptr;
    hasSteps |= repeats;
    Offsets offsets;
    for (auto access : sweep.getRegion().getOps<stencil::AccessOp>())
      offsets.insert(access.getOffsets().vec());
    // A shifted copy counts at every step, as where a lattice gas streams.
    if (repeats)
      offsets.emplace(sweep.getBox().size(), 0);
    if (offsets.size() < 2)
      return;
    stencils.push_back(sweep);
    largest = std::max(largest, cellsOf(sweep));
  });
  readsNeighbours |= !stencils.empty();

  // Edges have offsets of their own, which a periodic one makes very long.
  for (stencil::ApplyOp sweep : stencils)
    if (2 * cellsOf(sweep) >= largest)
      sweep.walk([&](stencil::AccessOp access) {
        std::optional<unsigned> field =
            fieldOf(sweep.getInputs()[access.getInputIndex()]);
        reads[{field ? kernel.binding.fields[*field].view.name : "an array",
               field.value_or(0)}]
            .insert(access.getOffsets().vec());
      });
}

/// Each field has an origin of its own, so only the differences between its
/// offsets mean anything.
static std::string shapeOf(const Neighbours::Offsets &offsets) {
  SmallVector<std::string> extents;
  std::vector<int64_t> centre;
  size_t box = 1;
  for (size_t axis = 0; axis < offsets.begin()->size(); ++axis) {
    std::vector<int64_t> along;
    for (const std::vector<int64_t> &offset : offsets)
      along.push_back(offset[axis]);
    llvm::sort(along);
    int64_t extent = along.back() - along.front() + 1;
    extents.push_back(std::to_string(extent));
    box *= extent;
    centre.push_back(along[along.size() / 2]);
  }
  bool isStar = llvm::all_of(offsets, [&](const std::vector<int64_t> &offset) {
    return llvm::count_if(llvm::zip(offset, centre), [](auto pair) {
             return std::get<0>(pair) != std::get<1>(pair);
           }) <= 1;
  });
  StringRef shape = isStar ? "star" : offsets.size() == box ? "box" : "stencil";
  return (Twine(offsets.size()) + "-point " + shape + " (" +
          llvm::join(extents, " x ") + ")")
      .str();
}

std::string Neighbours::describe() const {
  std::map<std::string, std::set<StringRef>> arraysByShape;
  for (const auto &[array, offsets] : reads)
    if (offsets.size() > 1)
      arraysByShape[shapeOf(offsets)].insert(array.first);
  std::string text = std::to_string(rank) + "D";
  for (const auto &[shape, arrays] : arraysByShape)
    text += "; " + shape + " of " + llvm::join(arrays, ", ");
  if (arraysByShape.empty())
    text += readsNeighbours ? "; one shift of each array" : "; no neighbours";
  return text;
}

} // namespace wafer::scan
