// Loops: run at comptime, unrolled, or emitted.

#include "simulator/csl/Evaluator.h"
#include "llvm/Support/SaveAndRestore.h"

namespace wafer::sim {

constexpr unsigned kStepsPerPass = 2;
/// SDK 1.4's default. SDK 2.10 raised it, to a value that is not published.
constexpr unsigned kInlinedIterations = 50, kRaisedInlinedIterations = 10000;

void Evaluator::runLoopBody(const Node &loop) {
  budget.spend(kStepsPerPass);
  Join next = open(Join::Continue, loop.text, get(TypeKind::Void));
  push(next);
  execute(*loop.children.back());
  arrive(next, nothing(), loop);
  finish(next);
}

void Evaluator::evaluateWhile(const Node &node) {
  Join exit = open(Join::Break, node.text, get(TypeKind::Void));
  push(exit);
  auto runPass = [&] {
    runLoopBody(node);
    if (isReachable && node.children[1])
      execute(node[1]);
  };
  const Type *boolType = get(TypeKind::Bool);
  if (frame.isComptime) {
    while (isReachable &&
           requireKnown(evaluateAs(node[0], boolType), node[0]).bits)
      runPass();
    finish(exit);
    return;
  }

  llvm::SaveAndRestore conditional(runTimeDepth, runTimeDepth + 1);
  int32_t top = function->here();
  Value condition = evaluateAs(node[0], boolType);
  std::optional<unsigned> leave;
  if (!condition.isKnown())
    leave = emit({.opcode = Opcode::JumpIfFalse, .a = operand(condition, node)},
                 costs.branch, node);
  if (leave || condition.bits) {
    runPass();
    if (isReachable)
      emit({.opcode = Opcode::Jump, .result = top}, costs.takenBranch, node);
    isReachable = leave.has_value();
  }
  if (leave)
    function->land(*leave);
  finish(exit);
}

/// Nothing if it is known only at run time.
static std::optional<uint64_t> countPasses(const Value &sequence) {
  if (!sequence.is(TypeKind::Range))
    return sequence.type->count();
  if (!sequence.isKnown())
    return std::nullopt;
  __int128 span = __int128(sequence[1].bits) - sequence[0].bits;
  int64_t step = sequence[2].bits;
  return std::max<__int128>((span + step + (step > 0 ? -1 : 1)) / step, 0);
}

void Evaluator::unrollFor(const Node &node, const Value &sequence) {
  bool isRange = sequence.is(TypeKind::Range);
  if (isRange)
    requireKnown(sequence, node[0]);
  uint64_t count = *countPasses(sequence);
  if (!frame.isComptime && !node.location.file->isLibrary) {
    uint64_t limit = compilation.options.maxInlinedIterations;
    if (!limit && !compilation.isSdk14() && count > kInlinedIterations)
      warn(node, "cslc may need --max-inlined-iterations for this loop");
    if (!limit)
      limit =
          compilation.isSdk14() ? kInlinedIterations : kRaisedInlinedIterations;
    if (count > limit)
      error(node,
            "exceeded the maximum of " + Twine(limit) + " inlined iterations");
  }

  for (uint64_t i = 0; i < count && isReachable; ++i) {
    Scope scope(*this);
    declareConstant(
        node[1],
        isRange ? Value::known(sequence.type->element,
                               sequence[0].bits + i * sequence[2].bits)
                : load(part(Place::temporary(sequence), i, Access::Read, node),
                       node));
    if (node.children[2])
      declareConstant(node[2], coerce(integer(i), get(ScalarType::U16), node));
    runLoopBody(node);
  }
}

void Evaluator::emitFor(const Node &node, const Value &sequence) {
  // The counters are 64 bits, so that the last step cannot wrap.
  const Type *wide = get(ScalarType::I64);
  auto start = [&](const Value &value, unsigned cycles) {
    return emitValue({.opcode = Opcode::Move, .a = operand(value, node)}, wide,
                     cycles, node);
  };
  auto apply = [&](Arithmetic op, const Value &a, const Value &b,
                   unsigned cycles, Operand result) {
    emit({.opcode = Opcode::Arithmetic,
          .variant = uint8_t(op),
          .result = result,
          .a = operand(a, node),
          .b = operand(b, node)},
         cycles, node);
    return Value{wide, Value::Register, result};
  };

  bool isRange = sequence.is(TypeKind::Range);
  const Type *element = sequence.type->element;
  if (sequence.is(TypeKind::Struct) || element->isComptimeOnly)
    error(node[0], "a run-time loop cannot walk '" + sequence.type->name +
                       "'; use 'inline for'");
  Value base = isRange ? Value() : start(spill(sequence, node), 0);
  Value counter = start(isRange ? sequence[0] : integer(0), costs.instruction);
  Value stop =
      isRange ? snapshot(sequence[1], node) : integer(sequence.type->count());
  Value step = isRange ? snapshot(sequence[2], node) : integer(1);
  Value index = isRange && node.children[2] ? start(integer(0), 0) : counter;

  llvm::SaveAndRestore conditional(runTimeDepth, runTimeDepth + 1);
  int32_t top = function->here();
  Operand test = function->newRegister();
  if (step.isKnown()) {
    apply(step.bits > 0 ? Arithmetic::Less : Arithmetic::Greater, counter, stop,
          0, test);
  } else {
    Value left = apply(Arithmetic::Subtract, stop, counter, 0, test);
    apply(Arithmetic::Greater, apply(Arithmetic::Multiply, left, step, 0, test),
          integer(0), costs.instruction, test);
  }
  unsigned leave =
      emit({.opcode = Opcode::JumpIfFalse, .a = test}, costs.branch, node);

  Scope scope(*this);
  Value current{element, Value::Register, counter.bits};
  if (!isRange) {
    Value address =
        emitValue({.opcode = Opcode::Index,
                   .a = operand(base, node),
                   .b = operand(counter, node),
                   .c = constant(stop.bits << 32 | int64_t(element->size))},
                  wide, 0, node);
    current = load(Place::memory(element, address, true), node);
  }
  declareConstant(node[1], current);
  if (node.children[2])
    declareConstant(node[2],
                    {get(ScalarType::U16), Value::Register, index.bits});
  runLoopBody(node);
  unsigned latch = function->here();
  if (isReachable) {
    apply(Arithmetic::Add, counter, step, costs.instruction, counter.bits);
    if (index.bits != counter.bits)
      apply(Arithmetic::Add, index, integer(1), costs.instruction, index.bits);
    emit({.opcode = Opcode::Jump, .result = top}, costs.takenBranch, node);
  }
  function->land(leave);
  isReachable = true;

  // cslc unrolls a short loop: that costs room, and saves the loop's own time.
  uint64_t passes = countPasses(sequence).value_or(UINT64_MAX);
  unsigned bytes = function->estimateBytes(leave + 1, latch);
  if (!passes || passes > costs.unrolledPasses || bytes > costs.unrolledBytes)
    return;
  code.codeBytes += (passes - 1) * bytes;
  (*function)[leave].cycles = 0;
  for (unsigned i = latch; i < function->here(); ++i)
    (*function)[i].cycles = 0;
}

void Evaluator::evaluateFor(const Node &node) {
  Value sequence = evaluate(node[0]);
  if (!sequence.is(TypeKind::Range) && !sequence.is(TypeKind::Array) &&
      !sequence.type->isTuple())
    error(node[0], "a for loop needs an array or a range, not '" +
                       sequence.type->name + "'");
  Join exit = open(Join::Break, node.text, get(TypeKind::Void));
  push(exit);
  if (frame.isComptime || node.isInline)
    unrollFor(node, sequence);
  else
    emitFor(node, sequence);
  finish(exit);
}

} // namespace wafer::sim
