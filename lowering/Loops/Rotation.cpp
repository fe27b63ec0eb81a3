#include "lowering/Loops/Rotation.h"
#include <numeric>

using namespace mlir;
using namespace wafer;

static constexpr int64_t longestPeriod = 4;

bool wafer::isFixedArray(Value array) {
  if (Operation *op = array.getDefiningOp())
    return !isa<arith::SelectOp>(op) && op->getNumRegions() == 0;
  return isa<FunctionOpInterface>(array.getParentBlock()->getParentOp());
}

/// The variable whose value `variable` gets at the end of each step, if any.
static std::optional<unsigned> successorOf(scf::ForOp loop, unsigned variable) {
  auto variables = loop.getRegionIterArgs();
  auto *found = llvm::find(variables, loop.getYieldedValues()[variable]);
  if (found == variables.end())
    return std::nullopt;
  return found - variables.begin();
}

std::optional<Rotation> Rotation::of(scf::ForOp loop) {
  Rotation rotation;
  bool movesArrays = false;
  for (auto [variable, initial] : llvm::enumerate(loop.getInitArgs())) {
    std::optional<unsigned> next = successorOf(loop, variable);
    int64_t cycle = 1;
    for (; next && *next != variable && cycle < longestPeriod; ++cycle)
      next = successorOf(loop, *next);
    if (next != variable)
      continue;
    if (!initial.getType().isIntOrIndexOrFloat()) {
      if (!isFixedArray(initial))
        return std::nullopt;
      movesArrays |= cycle > 1;
    }
    rotation.successors[variable] = *successorOf(loop, variable);
    rotation.period = std::lcm(rotation.period, cycle);
  }
  if (!movesArrays || rotation.period > longestPeriod)
    return std::nullopt;
  return rotation;
}
