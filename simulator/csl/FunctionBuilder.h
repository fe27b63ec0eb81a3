// Collects the instructions of one run-time function.

#ifndef WAFER_SIMULATOR_CSL_FUNCTIONBUILDER_H
#define WAFER_SIMULATOR_CSL_FUNCTIONBUILDER_H

#include "simulator/Bytecode.h"

namespace wafer::sim {

class FunctionBuilder {
public:
  explicit FunctionBuilder(Function &function) : function(function) {}

  /// Registers form a stack: a statement gives back those that it took.
  Operand newRegister() {
    function.registers =
        std::max<unsigned>(function.registers, nextRegister + 1);
    return nextRegister++;
  }

  unsigned here() const { return function.code.size(); }
  unsigned add(const Instruction &instruction, Location location);
  Instruction &operator[](unsigned index) { return function.code[index]; }
  /// Makes the jump at `index` go to the next instruction to be added.
  void land(unsigned index) { function.code[index].result = here(); }

  /// Of the instructions from `first` up to `end`.
  unsigned estimateBytes(unsigned first, unsigned end) const;
  /// Tidies the jumps, and returns the estimated size in bytes.
  unsigned finish();

  Function &function;
  Operand nextRegister = 0;
};

} // namespace wafer::sim

#endif
