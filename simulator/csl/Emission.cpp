// Turning values into operands, and control flow into jumps.

#include "simulator/csl/Evaluator.h"

namespace wafer::sim {

FunctionBuilder &Evaluator::builder(const Node &node) const {
  if (frame.isComptime)
    error(node, "this expression cannot be evaluated at comptime");
  return *function;
}

Operand Evaluator::constant(int64_t bits) {
  auto [entry, isNew] = constants.try_emplace(bits, ~code.constants.size());
  if (isNew)
    code.constants.push_back(bits);
  return entry->second;
}

Operand Evaluator::operand(const Value &value, const Node &node) {
  if (value.type->isAggregate())
    return operand(spill(value, node), node);
  if (!value.isKnown())
    return value.bits;
  if (value.is(TypeKind::Pointer) && Storage::isComptime(value.bits))
    error(node, "a comptime variable has no address at run time");
  return constant(value.bits);
}

unsigned Evaluator::emit(Instruction instruction, unsigned cycles,
                         const Node &node) {
  budget.spendOnBytes(2 * (sizeof(Instruction) + sizeof(Location)));
  instruction.cycles = cycles;
  return builder(node).add(instruction, where(node));
}

Value Evaluator::emitValue(Instruction instruction, const Type *type,
                           unsigned cycles, const Node &node) {
  instruction.result = builder(node).newRegister();
  emit(instruction, cycles, node);
  return {type, type->isAggregate() ? Value::InMemory : Value::Register,
          instruction.result};
}

Join Evaluator::open(Join::Kind kind, StringRef label, const Type *type) {
  if (type && (type->is(TypeKind::Any) || type->is(TypeKind::AnyStruct)))
    type = nullptr;
  bool hasResult = !frame.isComptime && type != get(TypeKind::Void);
  return {kind,
          label,
          type,
          frame.isComptime,
          hasResult ? function->newRegister() : kZero,
          frame.joins};
}

void Evaluator::push(Join &join) { frame.joins = &join; }

void Evaluator::arrive(Join &join, Value value, const Node &node) {
  if (!isReachable)
    return;
  if (join.type)
    value = join.type->is(TypeKind::Void) ? nothing()
                                          : coerce(value, join.type, node);
  isReachable = false;
  if (join.isComptime)
    return join.arrivals.push_back({value, 0, 0, &node});

  if (value.kind == Value::Mixed)
    value = {value.type, Value::InMemory, operand(value, node)};
  // The move waits for the type, which a later arrival may decide.
  unsigned move = function->add({Opcode::Nop}, where(node));
  unsigned jump = function->add(
      {.opcode = Opcode::Jump, .cycles = uint8_t(costs.takenBranch)},
      where(node));
  join.arrivals.push_back({value, move, jump, &node});
}

Value Evaluator::finish(Join &join) {
  frame.joins = join.outer;
  if (join.arrivals.empty())
    return nothing();
  isReachable = true;
  const Value &first = join.arrivals.front().value;
  if (join.isComptime)
    return first;

  const Type *type = first.type;
  for (const Join::Arrival &arrival : join.arrivals) {
    function->land(arrival.jump);
    const Type *common = commonType(type, arrival.value.type);
    if (!common)
      error(*arrival.node, "expected type '" + type->name + "', got '" +
                               arrival.value.type->name + "'");
    type = common;
  }
  bool isAlone = join.arrivals.size() == 1;
  if (type->is(TypeKind::Void) || (isAlone && first.isKnown()))
    return first;
  if (type->isComptimeOnly)
    error(*join.arrivals.front().node,
          "a value of type '" + type->name +
              "' cannot depend on run-time control flow; convert it with @as");

  for (const Join::Arrival &arrival : join.arrivals) {
    // Widening an integer in a register takes no instruction.
    Value value = arrival.value;
    if (value.isKnown() || value.type->isFloat())
      value = coerce(value, type, *arrival.node);
    Operand source = operand(value, *arrival.node);
    (*function)[arrival.move] = {.opcode = Opcode::Move,
                                 .cycles =
                                     uint8_t(isAlone ? 0 : costs.instruction),
                                 .result = join.result,
                                 .a = source};
  }
  return {type, type->isAggregate() ? Value::InMemory : Value::Register,
          join.result};
}

} // namespace wafer::sim
