#include "simulator/csl/FunctionBuilder.h"
#include "simulator/Target.h"

namespace wafer::sim {

static bool isJump(const Instruction &instruction) {
  return instruction.opcode >= Opcode::Jump &&
         instruction.opcode <= Opcode::MapPass;
}

unsigned FunctionBuilder::add(const Instruction &instruction,
                              Location location) {
  if (here() >= 1 << 20)
    fail(location, "ran out of PE memory: '" + function.name +
                       "' expands to over a million instructions");
  function.code.push_back(instruction);
  function.locations.push_back(location);
  return here() - 1;
}

/// Does what any compiler would: a jump to a jump goes straight to the end of
/// the chain, and a jump to the next instruction goes away.
static void shortenJumps(std::vector<Instruction> &code) {
  auto skipNops = [&](int index) {
    while (code[index].opcode == Opcode::Nop)
      ++index;
    return index;
  };
  for (int i = code.size() - 1; i >= 0; --i) {
    Instruction &jump = code[i];
    if (!isJump(jump) || jump.result <= i || jump.opcode == Opcode::MapPass)
      continue;
    jump.result = skipNops(jump.result);
    const Instruction &target = code[jump.result];
    if (jump.result == skipNops(i + 1))
      jump = {Opcode::Nop};
    else if (target.opcode == Opcode::Jump)
      jump.result = target.result;
    else if (target.opcode == Opcode::Return && jump.opcode == Opcode::Jump)
      jump = target;
  }
}

static unsigned sizeOf(const Instruction &instruction) {
  if (instruction.opcode == Opcode::Vector ||
      instruction.opcode == Opcode::MapPass)
    return CodeSize::kVectorOperation;
  bool takesRoom = instruction.cycles || instruction.opcode == Opcode::Call;
  return takesRoom ? CodeSize::kInstruction : 0;
}

unsigned FunctionBuilder::estimateBytes(unsigned first, unsigned end) const {
  unsigned bytes = 0;
  for (unsigned i = first; i < end; ++i)
    bytes += sizeOf(function.code[i]);
  return bytes;
}

unsigned FunctionBuilder::finish() {
  std::vector<Instruction> &code = function.code;
  shortenJumps(code);
  std::vector<unsigned> newIndex;
  unsigned kept = 0;
  for (size_t i = 0; i < code.size(); ++i) {
    newIndex.push_back(kept);
    if (code[i].opcode == Opcode::Nop)
      continue;
    function.locations[kept] = function.locations[i];
    code[kept++] = code[i];
  }
  code.resize(kept);
  function.locations.resize(kept);

  for (Instruction &instruction : code)
    if (isJump(instruction))
      instruction.result = newIndex[instruction.result];
  return CodeSize::kFunction + estimateBytes(0, kept);
}

} // namespace wafer::sim
