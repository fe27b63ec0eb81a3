// Blocks, declarations, assignments and branches.

#include "simulator/csl/Evaluator.h"
#include "llvm/Support/SaveAndRestore.h"

namespace wafer::sim {

void Evaluator::execute(const Node &statement) {
  if (statement.kind == NodeKind::Variable)
    return evaluateVariable(statement);
  Operand firstFree = frame.isComptime ? 0 : function->nextRegister;
  evaluate(statement, get(TypeKind::Void));
  if (!frame.isComptime)
    function->nextRegister = firstFree;
}

Value Evaluator::evaluateBlock(const Node &node, const Type *wanted) {
  Scope scope(*this);
  auto run = [&] {
    for (const Node *statement : node.children)
      if (isReachable)
        execute(*statement);
  };
  if (node.text.empty()) {
    run();
    return nothing();
  }
  Join join = open(Join::Block, node.text, wanted);
  push(join);
  run();
  arrive(join, nothing(), node);
  return finish(join);
}

/// A value that later stores to variables cannot change.
Value Evaluator::snapshot(const Value &value, const Node &node) {
  if (value.isKnown())
    return value;
  if (value.kind == Value::Register)
    return emitValue({.opcode = Opcode::Move, .a = operand(value, node)},
                     value.type, 0, node);
  if (value.kind == Value::InMemory) {
    Place home = allocateLocal(node.text, value.type, node);
    store(home, value, node);
    return load(home, node);
  }
  std::vector<Value> elements;
  for (const Value &element : *value.elements)
    elements.push_back(snapshot(element, node));
  return Value::aggregate(value.type, std::move(elements));
}

void Evaluator::evaluateVariable(const Node &node) {
  llvm::SaveAndRestore comptime(frame.isComptime,
                                frame.isComptime || node.isComptime);
  unsigned alignment = evaluateAlignment(node);
  const Type *type = node.children[0] ? evaluateType(node[0]) : nullptr;
  Value value;
  if (node.children[2])
    value = type ? evaluateAs(node[2], type) : evaluate(node[2]);
  if (!isReachable)
    return;
  if (frame.isComptime && value.type)
    requireKnown(value, node[2]);
  if (node.isConst) {
    declareConstant(node, snapshot(value, node));
    locals.back().alignment = alignment;
    return;
  }

  type = type && !type->is(TypeKind::Any) ? type : value.type;
  if (!type)
    error(node, "a variable of type 'anytype' needs an initialiser");
  bool isAddressed = frame.module->tree->addressed.contains(node.text.data());
  Place home{.type = type, .isConst = false};
  if (frame.isComptime) {
    home.kind = Place::Comptime;
    home.value = value.type ? value : zero(type, node);
    if (isAddressed && !type->isComptimeOnly && comptime.get()) {
      int64_t address = storage.allocateComptime(*type, where(node));
      storage.write(address, home.value, where(node));
      home = Place::memory(type, integer(address), /*isConst=*/false);
    }
    declare(node, home);
    return;
  }
  if (type->isComptimeOnly)
    error(node,
          "a variable of type '" + type->name + "' must be const or comptime");
  if (isAddressed || type->isAggregate()) {
    home = allocateLocal(node.text, type, node, alignment);
  } else {
    home.kind = Place::Register;
    home.value = {type, Value::Register, function->newRegister()};
    if (!value.type)
      value = zero(type, node);
  }
  if (value.type)
    store(home, value, node);
  declare(node, home);
}

void Evaluator::evaluateAssignment(const Node &node) {
  if (node[0].kind == NodeKind::Name && node[0].text == "_") {
    evaluate(node[1]);
    return;
  }
  Place target = place(node[0], Access::Write);
  Value value;
  if (node.kind == NodeKind::Update) {
    Value right = evaluate(node[1]);
    value = binary(node.op, load(target, node), right, node);
  } else {
    value = evaluate(node[1], target.type);
  }
  if (!isReachable)
    return;
  value = coerce(value, target.type, node[1]);
  // A literal may name parts of the very variable that it replaces.
  store(target, value.kind == Value::Mixed ? snapshot(value, node) : value,
        node);
}

Value Evaluator::evaluateIf(const Node &node, const Type *wanted) {
  auto evaluateArm = [&](bool condition) {
    const Node *arm = node.children[condition ? 1 : 2];
    return arm ? evaluate(*arm, wanted) : nothing();
  };
  Value condition = evaluateAs(node[0], get(TypeKind::Bool));
  if (condition.isKnown())
    return evaluateArm(condition.bits);

  unsigned skip =
      emit({.opcode = Opcode::JumpIfFalse, .a = operand(condition, node)},
           costs.branch, node);
  llvm::SaveAndRestore conditional(runTimeDepth, runTimeDepth + 1);
  Join join = open(Join::Branch, "", wanted);
  arrive(join, evaluateArm(true), node[1]);
  function->land(skip);
  isReachable = true;
  arrive(join, evaluateArm(false), node.children[2] ? node[2] : node);
  return finish(join);
}

Value Evaluator::evaluateSwitch(const Node &node, const Type *wanted) {
  Value input = evaluate(node[0]);
  const Type *type = input.type;
  if (!type->is(TypeKind::Integer) && !type->is(TypeKind::Enum))
    error(node[0], "a switch needs a fixed-width integer or an enum, not '" +
                       type->name + "'");
  std::map<int64_t, const Node *> arms;
  const Node *otherwise = nullptr;
  for (const Node *arm : node.from(1)) {
    if (arm->from(1).empty() && std::exchange(otherwise, arm))
      error(*arm, "a switch has one 'else'");
    budget.spendOnParts(arm->from(1).size());
    for (const Node *label : arm->from(1))
      if (!arms.emplace(evaluateComptime(*label, type).bits, arm).second)
        error(*label, "duplicate value in a switch");
  }
  bool isCovered = type->is(TypeKind::Enum)
                       ? arms.size() == type->fields.size()
                       : type->size == 1 && arms.size() == 256;
  if (!otherwise && (!isCovered || arms.empty()))
    error(node, "this switch needs an 'else' for the values that it omits");
  if (!otherwise)
    otherwise = node.children.back();
  if (input.isKnown()) {
    auto found = arms.find(input.bits);
    return evaluate((*(found == arms.end() ? otherwise : found->second))[0],
                    wanted);
  }

  // Charged as a jump table would be: one test and one taken branch.
  std::multimap<const Node *, unsigned> entries;
  for (auto [label, arm] : arms) {
    Value matches = emitValue({.opcode = Opcode::Arithmetic,
                               .variant = uint8_t(Arithmetic::Equal),
                               .a = operand(input, node),
                               .b = constant(label)},
                              get(TypeKind::Bool), 0, node);
    entries.emplace(
        arm, emit({.opcode = Opcode::JumpIfTrue, .a = operand(matches, node)},
                  entries.empty() ? costs.takenBranch : 0, node));
  }
  entries.emplace(otherwise, emit({Opcode::Jump}, costs.branch, node));

  llvm::SaveAndRestore conditional(runTimeDepth, runTimeDepth + 1);
  Join join = open(Join::Branch, "", wanted);
  for (const Node *arm : node.from(1)) {
    for (auto [key, entry] : llvm::make_range(entries.equal_range(arm)))
      function->land(entry);
    isReachable = true;
    arrive(join, evaluate((*arm)[0], wanted), *arm);
  }
  return finish(join);
}

void Evaluator::evaluateExit(const Node &node) {
  auto isTarget = [&](const Join &join) {
    if (node.kind == NodeKind::Return)
      return join.kind == Join::Call;
    if (!node.text.empty() && join.label != node.text)
      return false;
    if (node.kind == NodeKind::Continue)
      return join.kind == Join::Continue;
    return join.kind == Join::Break ||
           (join.kind == Join::Block && !node.text.empty());
  };
  Join *join = frame.joins;
  while (join && !isTarget(*join))
    join = join->outer;
  if (!join)
    error(node, node.kind == NodeKind::Return
                    ? "there is no function to return from here"
                    : "there is no loop or labelled block to leave");
  Value value = nothing();
  if (node.children[0])
    value = evaluate(node[0], join->type);
  if (join->kind == Join::Call && join->type)
    value = coerce(value, join->type, node.children[0] ? node[0] : node);
  arrive(*join, value, node);
}

} // namespace wafer::sim
