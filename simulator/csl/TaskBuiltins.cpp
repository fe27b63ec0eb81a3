// Builtins for colours, queues and tasks.

#include "simulator/csl/Builtins.h"

namespace wafer::sim {
namespace {

Value identifier(const BuiltinCall &call, TypeKind kind, const Twine &what,
                 int64_t lowest, int64_t highest) {
  Evaluator &e = call.evaluator;
  const Type *type = e.get(kind);
  Value number = call.value(0);
  if (number.isKnown() || type->isComptimeOnly)
    e.knownInteger(number, call.node[0],
                   what + " on " + e.compilation.target.name, lowest, highest);
  else
    number = e.coerce(number, e.get(ScalarType::U16), call.node[0]);
  number.type = type;
  return number;
}

Value getDataTaskId(const BuiltinCall &call) {
  Evaluator &e = call.evaluator;
  Value id = call.value(0, e.get(e.compilation.isWse3() ? TypeKind::InputQueue
                                                        : TypeKind::Color));
  id.type = e.get(TypeKind::DataTaskId);
  return id;
}

void checkNotReserved(const BuiltinCall &call, unsigned id) {
  Evaluator &e = call.evaluator;
  bool memcpy = e.compilation.options.memcpy;
  if (id == kTeardownTask || id == 31)
    call.error(1, "task ID " + Twine(id) + " is reserved by the machine");
  if (memcpy && ((id >= kFirstMemcpyColor && id < kColors) || id == 27 ||
                 id == 28 || id == 30 || (id >= 33 && id <= 37)))
    call.error(1, "task ID " + Twine(id) + " is reserved by memcpy");
  if (memcpy && (id == 24 || id == 40))
    e.warn(call.node[1], "memcpy uses task ID " + Twine(id) + " in transfers");
}

Value bind(const BuiltinCall &call, TaskBinding::Kind kind, TypeKind idKind) {
  Evaluator &e = call.evaluator;
  Value task = call.known(0);
  if (!task.is(TypeKind::Function) || !task.type->isTask)
    call.error(0, "expected a task, got '" + task.type->name + "'");
  unsigned id = call.known(1, idKind);
  if (id >= kTaskIds)
    call.error(1, "there is no task ID " + Twine(id));
  checkNotReserved(call, id);
  TaskBinding &binding = e.code.tasks[id];
  if (binding.kind != TaskBinding::Unbound)
    call.error("task ID " + Twine(id) + " is already bound, at " +
               binding.location.str());

  binding = {kind, e.instantiate(task, call.node), {}, call.node.location};
  unsigned bytes = 0;
  for (const Type::Field &parameter : task.type->fields) {
    if (parameter.type->isAggregate())
      call.error(0, "a task cannot take '" + parameter.type->name + "'");
    binding.parameters.push_back(parameter.type->scalar);
    bytes += std::max<unsigned>(parameter.type->size, 2);
  }
  if (kind == TaskBinding::Local && bytes)
    call.error(0, "a local task takes no parameters");
  if (kind == TaskBinding::Data && (!bytes || bytes > 4))
    call.error(0, "a data task takes a wavelet's 32 bits, as one or two "
                  "parameters");
  if (kind == TaskBinding::Control && bytes > 4)
    call.error(0, "a control task takes at most a wavelet's 32 bits");
  e.boundTasks[id] = task.unwrap<Global>();
  return e.nothing();
}

Value changeState(const BuiltinCall &call, Opcode opcode) {
  Evaluator &e = call.evaluator;
  Value task = call.value(0);
  if (task.is(TypeKind::Function))
    call.error(0, "@" + call.node.text + " takes a task's ID, not the task");
  Value id = taskIdOf(
      e, task, opcode == Opcode::Activate ? Action::Activate : Action::Unblock,
      call.node[0]);
  if (!e.isComptime()) {
    e.emit({.opcode = opcode, .a = e.operand(id, call.node)},
           e.costs.instruction, call.node);
    return e.nothing();
  }
  if (e.context() != Evaluator::Context::ComptimeBlock || !id.isKnown())
    call.error("@" + call.node.text +
               " belongs at run time or in a top-level comptime block");
  uint64_t bit = uint64_t(1) << id.bits;
  if (opcode == Opcode::Activate) {
    e.code.activated |= bit;
    e.activations[id.bits] = call.node.location;
  } else if (opcode == Opcode::Block) {
    e.code.blocked |= bit;
  } else {
    e.code.blocked &= ~bit;
    e.unblocked |= bit;
  }
  return e.nothing();
}

Value initializeQueue(const BuiltinCall &call) {
  Evaluator &e = call.evaluator;
  Value queue = call.known(0);
  bool isInput = queue.is(TypeKind::InputQueue);
  if (!isInput && !queue.is(TypeKind::OutputQueue))
    call.error(0, "expected a queue, got '" + queue.type->name + "'");
  std::string name =
      (isInput ? "input queue " : "output queue ") + std::to_string(queue.bits);
  uint8_t &initialized = isInput ? e.initializedInputs : e.initializedOutputs;
  if (initialized >> queue.bits & 1)
    call.error(name + " is already initialised");
  initialized |= 1 << queue.bits;

  bool isWse3 = e.compilation.isWse3();
  if (e.compilation.options.memcpy && queue.bits <= isWse3) {
    if (isInput && isWse3)
      call.error(name + " is already initialised, by memcpy");
    e.warn(call.node, "memcpy uses " + name + " in transfers");
  }

  Fields fields(e, call.size() == 2 ? call.known(1) : e.makeStruct({}),
                call.node);
  if (isInput || isWse3) {
    fields.require("color");
    auto &colors = isInput ? e.code.inputColors : e.code.outputColors;
    int64_t color = *fields.known("color", TypeKind::Color);
    if (color >= kColors)
      call.error("there is no colour " + Twine(color));
    if (isInput && llvm::is_contained(colors, color))
      call.error("colour " + Twine(color) + " already has an input queue");
    colors[queue.bits] = color;
  }
  if (!isInput && !isWse3 && fields.find("color"))
    call.error("on WSE-2 an output queue takes no '.color'; its DSDs give it");
  if (isInput && !isWse3)
    fields.choice("priority", {"high", "medium", "low"});
  fields.finish();
  return e.nothing();
}

Value setTeardownHandler(const BuiltinCall &call) {
  Evaluator &e = call.evaluator;
  Value handler =
      call.value(0, e.types.function({}, e.get(TypeKind::Void), false));
  unsigned color = call.known(1, TypeKind::Color);
  if (color >= kColors || e.code.teardownHandlers[color])
    call.error("colour " + Twine(color) + " cannot take this teardown handler");
  e.code.teardownHandlers[color] = e.instantiate(handler, call.node);
  return e.nothing();
}

constexpr Builtin kBuiltins[] = {
    {"get_color", 1, 1, Builtin::Anywhere,
     [](const BuiltinCall &call) {
       return identifier(call, TypeKind::Color, "a colour", 0, kColors - 1);
     }},
    {"get_input_queue", 1, 1, Builtin::Anywhere,
     [](const BuiltinCall &call) {
       return identifier(call, TypeKind::InputQueue, "an input queue", 0,
                         kQueues - 1);
     }},
    {"get_output_queue", 1, 1, Builtin::Anywhere,
     [](const BuiltinCall &call) {
       return identifier(call, TypeKind::OutputQueue, "an output queue", 0,
                         call.evaluator.compilation.target.outputQueues - 1);
     }},
    {"get_local_task_id", 1, 1, Builtin::Anywhere,
     [](const BuiltinCall &call) {
       return identifier(call, TypeKind::LocalTaskId, "a local task ID",
                         call.evaluator.compilation.target.firstLocalTask,
                         kLastLocalTask);
     }},
    {"get_control_task_id", 1, 1, Builtin::Anywhere,
     [](const BuiltinCall &call) {
       return identifier(call, TypeKind::ControlTaskId, "a control task ID", 0,
                         kTaskIds - 1);
     }},
    {"get_ut_id", 1, 1, Builtin::Anywhere,
     [](const BuiltinCall &call) {
       if (!call.evaluator.compilation.isWse3())
         call.error("only WSE-3 has @get_ut_id");
       return identifier(call, TypeKind::MicrothreadId, "a microthread", 0,
                         kMicrothreads - 1);
     }},
    {"get_data_task_id", 1, 1, Builtin::Anywhere, getDataTaskId},
    {"bind_local_task", 2, 2, Builtin::InComptimeBlock,
     [](const BuiltinCall &call) {
       return bind(call, TaskBinding::Local, TypeKind::LocalTaskId);
     }},
    {"bind_data_task", 2, 2, Builtin::InComptimeBlock,
     [](const BuiltinCall &call) {
       return bind(call, TaskBinding::Data, TypeKind::DataTaskId);
     }},
    {"bind_control_task", 2, 2, Builtin::InComptimeBlock,
     [](const BuiltinCall &call) {
       return bind(call, TaskBinding::Control, TypeKind::ControlTaskId);
     }},
    {"activate", 1, 1, Builtin::Anywhere,
     [](const BuiltinCall &call) {
       return changeState(call, Opcode::Activate);
     }},
    {"block", 1, 1, Builtin::Anywhere,
     [](const BuiltinCall &call) { return changeState(call, Opcode::Block); }},
    {"unblock", 1, 1, Builtin::Anywhere,
     [](const BuiltinCall &call) {
       return changeState(call, Opcode::Unblock);
     }},
    {"initialize_queue", 1, 2, Builtin::InComptimeBlock, initializeQueue},
    {"set_teardown_handler", 2, 2, Builtin::InComptimeBlock,
     setTeardownHandler},
};

} // namespace

ArrayRef<Builtin> taskBuiltins() { return kBuiltins; }

Value taskIdOf(Evaluator &e, Value task, Action action, const Node &node) {
  if (task.is(TypeKind::Function) && task.type->isTask) {
    const Global *global = task.unwrap<Global>();
    if (llvm::count(e.boundTasks, global) != 1)
      e.error(node, "task '" + global->node->text +
                        "' must be bound to exactly one ID");
    size_t id = llvm::find(e.boundTasks, global) - e.boundTasks.begin();
    bool isLocal = e.code.tasks[id].kind == TaskBinding::Local;
    task = Value::known(
        e.get(isLocal ? TypeKind::LocalTaskId : TypeKind::DataTaskId), id);
  }
  if (task.is(TypeKind::MicrothreadId))
    e.error(node, "blocking a microthread is not implemented in the simulator");
  bool canBlock =
      task.is(TypeKind::DataTaskId) ||
      task.is(e.compilation.isWse3() ? TypeKind::InputQueue : TypeKind::Color);
  if (!task.is(TypeKind::LocalTaskId) &&
      (action == Action::Activate || !canBlock))
    e.error(node, "a '" + task.type->name + "' cannot be " +
                      (action == Action::Activate ? "activated"
                                                  : "blocked or unblocked"));
  if (!task.isKnown())
    return task;
  if (task.bits >= kTaskIds ||
      (action == Action::Activate &&
       e.context() == Evaluator::Context::Function &&
       e.code.tasks[task.bits].kind != TaskBinding::Local))
    e.error(node, "no local task is bound to ID " + Twine(task.bits));
  return task;
}

} // namespace wafer::sim
