// Calls: evaluated at comptime, expanded in place, or compiled once for each
// set of generic arguments.

#include "simulator/csl/Evaluator.h"
#include "llvm/Support/SaveAndRestore.h"

namespace wafer::sim {

static bool isNamed(const Node &node, StringRef name) {
  return node.kind == NodeKind::Name && node.text == name;
}

static bool isGeneric(const Node &function) {
  return llvm::any_of(function[0].from(1), [](const Node *parameter) {
    return parameter->isComptime || isNamed((*parameter)[0], "anytype") ||
           isNamed((*parameter)[0], "type");
  });
}

/// A generic function's is `fn() anytype`, until it is called.
const Type *Evaluator::signatureOf(const Node &function) {
  const Node &signature = function[0];
  if (isGeneric(function))
    return types.function({}, get(TypeKind::Any), signature.isTask);
  SmallVector<Type::Field> parameters;
  for (const Node *parameter : signature.from(1)) {
    const Type *type = evaluateType((*parameter)[0]);
    parameters.push_back({"", type});
    declare(*parameter, Place::temporary({type, Value::Register}));
  }
  return types.function(parameters, evaluateType(signature[0]),
                        signature.isTask);
}

Value Evaluator::evaluateCall(const Node &node) {
  Value callee = evaluate(node[0]);
  const Type *type = callee.type;
  if (type->is(TypeKind::Pointer) && !type->isMany)
    type = type->element;
  if (!type->is(TypeKind::Function))
    error(node, "a value of type '" + callee.type->name + "' cannot be called");
  SmallVector<Argument, 4> arguments;
  for (auto [i, argument] : llvm::enumerate(node.from(1))) {
    const Type *wanted = i < type->count() ? type->fields[i].type : nullptr;
    arguments.push_back({evaluate(*argument, wanted), argument});
  }
  return call(callee, arguments, node);
}

static void checkCount(const Evaluator &evaluator, size_t expected,
                       size_t given, const Node &node) {
  if (expected != given)
    evaluator.error(node, "expected " + Twine(expected) + " arguments, got " +
                              Twine(given));
}

/// Enters the callee's frame, and coerces and declares the arguments. Returns
/// the type of the result.
const Type *Evaluator::bindParameters(const Global &function,
                                      llvm::MutableArrayRef<Argument> arguments,
                                      const Node &node) {
  frame = {.module = function.module,
           .firstLocal = locals.size(),
           .context = frame.context,
           .isComptime = frame.isComptime,
           .caller = where(node)};
  const Node &signature = (*function.node)[0];
  checkCount(*this, signature.from(1).size(), arguments.size(), node);
  for (auto [parameter, argument] : llvm::zip(signature.from(1), arguments)) {
    argument.value =
        coerce(argument.value, evaluateType((*parameter)[0]), *argument.node);
    if (parameter->isComptime)
      requireKnown(argument.value, *argument.node);
    declare(*parameter, Place::temporary(argument.value));
  }
  return evaluateType(signature[0]);
}

Value Evaluator::runBody(const Node &function, const Type *result) {
  Join exit = open(Join::Call, "", result);
  push(exit);
  evaluate(function[1]);
  if (isReachable && !result->is(TypeKind::Void))
    error(function,
          "'" + function.text + "' can end without returning a value");
  arrive(exit, nothing(), function);
  return finish(exit);
}

Value Evaluator::expand(const Value &callee,
                        llvm::MutableArrayRef<Argument> arguments,
                        const Node &node) {
  const Global &global = *callee.unwrap<Global>();
  Scope scope(*this);
  const Type *result = bindParameters(global, arguments, node);
  locals.resize(frame.firstLocal);
  for (auto [parameter, argument] :
       llvm::zip((*global.node)[0].from(1), arguments))
    declareConstant(*parameter, argument.value);
  return runBody(*global.node, result);
}

Value Evaluator::emitCall(Operand target, ArrayRef<Argument> arguments,
                          const Type *result, const Node &node) {
  SmallVector<Operand> operands;
  for (const Argument &argument : arguments) {
    if (argument.value.type->isComptimeOnly)
      error(*argument.node,
            "a run-time call cannot pass a value of type '" +
                argument.value.type->name +
                "'; make the parameter comptime or the function inline");
    operands.push_back(operand(argument.value, node));
  }
  if (result->isComptimeOnly && !result->is(TypeKind::Void))
    error(node, "a function that returns '" + result->name +
                    "' must be called at comptime");

  Operand first = builder(node).nextRegister;
  for (Operand argument : operands)
    emitValue({.opcode = Opcode::Move, .a = argument}, get(ScalarType::I64),
              costs.instruction, node);
  Value value =
      emitValue({.opcode = Opcode::Call,
                 .a = target,
                 .b = first,
                 .c = Operand(operands.size())},
                result, target < 0 ? costs.call : costs.indirectCall, node);
  if (result->is(TypeKind::Void))
    return nothing();
  // The callee's own memory holds an array only until its next call.
  return result->isAggregate() ? snapshot(value, node) : value;
}

Value Evaluator::call(const Value &callee,
                      llvm::MutableArrayRef<Argument> arguments,
                      const Node &node) {
  if (callee.is(TypeKind::Pointer)) {
    const Type &type = *callee.type->element;
    if (type.isTask)
      error(node, "a task cannot be called; activate it");
    checkCount(*this, type.count(), arguments.size(), node);
    for (auto [argument, parameter] : llvm::zip(arguments, type.fields))
      argument.value = coerce(argument.value, parameter.type, *argument.node);
    return emitCall(operand(callee, node), arguments, type.element, node);
  }
  if (callee.type->isTask)
    error(node, "a task cannot be called; activate it");

  Global &global = *callee.unwrap<Global>();
  const Node &declaration = *global.node;
  if (frame.isComptime || declaration.isInline ||
      declaration.location.file->isLibrary)
    return expand(callee, arguments, node);

  Scope scope(*this);
  const Type *result = bindParameters(global, arguments, node);
  ArrayRef<const Node *> parameters = declaration[0].from(1);
  std::vector<Value> signature;
  SmallVector<Argument, 4> passed;
  for (auto [parameter, argument] : llvm::zip(parameters, arguments)) {
    bool isCompiledIn =
        parameter->isComptime ||
        (isNamed((*parameter)[0], "anytype") &&
         argument.value.type->isComptimeOnly && argument.value.isKnown());
    signature.push_back(isCompiledIn
                            ? argument.value
                            : Value{argument.value.type, Value::Register});
    if (!isCompiledIn)
      passed.push_back(argument);
  }
  return emitCall(constant(instantiate(global, std::move(signature), result)),
                  passed, result, node);
}

unsigned Evaluator::instantiate(Global &global, std::vector<Value> parameters,
                                const Type *result) {
  uint64_t parts = 0;
  for (const Value &parameter : parameters)
    parts += parameter.type->parts;
  for (const Instance &instance : instances) {
    if (instance.global != &global)
      continue;
    budget.spend(parts);
    if (instance.parameters == parameters)
      return instance.index;
  }
  if (code.functions.size() * CodeSize::kFunction > kMemoryBytes)
    error(*global.node, "ran out of PE memory: there are too many functions");
  instances.push_back({&global, std::move(parameters), result,
                       unsigned(code.functions.size())});
  code.functions.push_back({global.node->text.str()});
  return instances.back().index;
}

unsigned Evaluator::instantiate(const Value &value, const Node &node) {
  Global &global = *value.unwrap<Global>();
  if (global.node->isInline || isGeneric(*global.node))
    error(node, "'" + global.node->text +
                    "' is inline or generic, so it has no address");
  std::vector<Value> parameters;
  for (const Type::Field &parameter : value.type->fields) {
    if (parameter.type->isComptimeOnly)
      error(node,
            "a run-time function cannot take '" + parameter.type->name + "'");
    parameters.push_back({parameter.type, Value::Register});
  }
  return instantiate(global, std::move(parameters), value.type->element);
}

void Evaluator::compile(const Instance &instance) {
  const Node &declaration = *instance.global->node;
  FunctionBuilder body(code.functions[instance.index]);
  llvm::SaveAndRestore target(function, &body);
  Scope scope(*this);
  enter(*instance.global->module, Context::Function);
  frame.isComptime = false;
  isReachable = true;

  // The arguments arrive in the first registers.
  std::vector<Value> values = instance.parameters;
  for (Value &value : values)
    if (!value.isKnown())
      value = {value.type,
               value.type->isAggregate() ? Value::InMemory : Value::Register,
               body.newRegister()};
  for (auto [parameter, value] : llvm::zip(declaration[0].from(1), values))
    declareConstant(*parameter, value);

  Value result = runBody(declaration, instance.result);
  emit({.opcode = Opcode::Return, .a = operand(result, declaration)}, 0,
       declaration);
  code.codeBytes += body.finish();
  isReachable = true;
}

} // namespace wafer::sim
