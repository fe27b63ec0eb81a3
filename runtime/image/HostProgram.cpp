#include "runtime/image/HostProgram.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

namespace wafer {

Word HostEvaluator::evaluate(HostId id) {
  if (!values[id]) {
    // A load's later guards may depend on the load; they matter only where an
    // earlier one holds, so this placeholder never reaches a result.
    values[id] = 0;
    std::optional<Word> supplied = supply(id);
    values[id] = supplied ? *supplied : derive(program[id]);
  }
  return *values[id];
}

Word HostEvaluator::rowBytes(Word begin, Word end, Word step) {
  std::optional<Word> common;
  for (Word row = begin; row < end; row += step) {
    Word bytes = load(row + sizeof(void *), ScalarType::I64) -
                 load(row, ScalarType::I64);
    if (common.value_or(bytes) != bytes)
      return -1;
    common = bytes;
  }
  return common.value_or(0);
}

Word HostEvaluator::repeat(const HostValue &value) {
  llvm::ArrayRef<HostId> operands = value.operands;
  llvm::ArrayRef<HostId> triples = operands.drop_front(3);
  Word most = evaluate(operands[0]);
  llvm::SmallVector<Word> words(triples.size() / 3);
  for (Word taken = 0;; ++taken) {
    for (auto [i, word] : llvm::enumerate(words))
      word = evaluate(triples[3 * i + (taken == 0 ? 1 : 2)]);
    std::fill(values.begin() + triples.front(),
              values.begin() + (&value - program.data()), std::nullopt);
    for (auto [i, word] : llvm::enumerate(words))
      values[triples[3 * i]] = word;
    if (taken >= most || !evaluate(operands[1]))
      return evaluate(operands[2]);
  }
}

Word HostEvaluator::derive(const HostValue &value) {
  llvm::ArrayRef<HostId> operands = value.operands;
  switch (value.kind) {
  case HostValue::Kind::Constant:
    return value.word;
  case HostValue::Kind::Root:
  case HostValue::Kind::Result:
  case HostValue::Kind::StepsTaken:
  case HostValue::Kind::StepsAllowed:
  case HostValue::Kind::RunsAhead:
  case HostValue::Kind::Counter:
    return 0;
  case HostValue::Kind::Load:
    if (llvm::any_of(operands.drop_front(),
                     [&](HostId guard) { return evaluate(guard); }))
      return load(evaluate(operands[0]), value.type);
    return 0;
  case HostValue::Kind::RowBytes:
    return rowBytes(evaluate(operands[0]), evaluate(operands[1]), value.word);
  case HostValue::Kind::Repeat:
    return repeat(value);
  case HostValue::Kind::Compute:
    break;
  }

  if (value.opcode == Opcode::Select)
    return evaluate(operands[evaluate(operands[0]) ? 1 : 2]);
  if (value.opcode == Opcode::And && !evaluate(operands[0]))
    return 0;
  llvm::SmallVector<Word, 2> words;
  for (HostId operand : operands)
    words.push_back(evaluate(operand));
  return compute(value.opcode, value.type, program[operands.back()].type,
                 words);
}

} // namespace wafer
