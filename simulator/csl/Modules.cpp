// Modules and their globals, each resolved when it is first used.

#include "simulator/csl/Evaluator.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace wafer::sim {

constexpr unsigned kMostLocals = 4096;
constexpr unsigned kDeepestImport = 64, kMostModules = 100000;

Evaluator::Evaluator(Compilation &compilation, TileCode &code,
                     TileProgram *program, ArrayRef<Allocation> plan)
    : compilation(compilation), budget(compilation.budget),
      types(compilation.types), costs(compilation.costs), code(code),
      program(program), storage(code, plan, budget) {
  locals.reserve(kMostLocals);
}

void Evaluator::enter(Module &module, Context context) {
  frame = {.module = &module,
           .firstLocal = locals.size(),
           .context = context,
           .caller = module.importedAt};
}

Value Evaluator::importModule(const SyntaxTree &tree, Value arguments,
                              const Node &node) {
  Location location = where(node);
  if (!arguments.is(TypeKind::Struct) ||
      (arguments.type->isTuple() && arguments.type->count()))
    fail(location, "the parameters of a module must be a struct with named "
                   "fields, not '" +
                       arguments.type->name + "'");
  unsigned depth = frame.module ? frame.module->depth + 1 : 0;
  if (depth > kDeepestImport || modules.size() > kMostModules)
    fail(location, "modules import each other without end");

  budget.spendOnBytes(tree.declarations.size() * 2 * sizeof(Global));
  budget.spendOnSearch(tree.declarations.size() * arguments.type->count());
  Module &module =
      modules.emplace_back(&tree, arguments, location, depth, modules.size());
  for (const Node *declaration : tree.declarations)
    module.globals.push_back({&module, declaration});
  for (const Type::Field &field : arguments.type->fields)
    if (!llvm::any_of(tree.declarations, [&](const Node *declaration) {
          return declaration->isParam && declaration->text == field.name;
        }))
      compilation.warn(location, "'" + tree.file->path + "' has no param '" +
                                     field.name + "'");
  return Value::wrapping(get(TypeKind::Module), &module);
}

Global *Evaluator::findGlobal(Module &module, StringRef name) {
  auto found = module.tree->globals.find(name.data());
  return found == module.tree->globals.end() ? nullptr
                                             : &module.globals[found->second];
}

Global *Evaluator::findGlobal(const Node &node) {
  if (node.kind == NodeKind::Name)
    return findLocal(node.text) ? nullptr
                                : findGlobal(*frame.module, node.text);
  if (node.kind != NodeKind::Member || !typeOf(node[0])->is(TypeKind::Module))
    return nullptr;
  return findGlobal(*evaluate(node[0]).unwrap<Module>(), node.text);
}

Value Evaluator::commandLineValue(const Node &node, const Type *type) {
  const CompileOptions &options = compilation.options;
  auto color = options.colors.find(node.text.str());
  auto number = options.params.find(node.text.str());
  bool isColor = color != options.colors.end();
  if (!isColor && number == options.params.end())
    return {};
  int64_t given = (isColor ? color : number)->second;
  if (type && type->is(TypeKind::Bool))
    return boolean(knownInteger(integer(given), node, "a bool", 0, 1));
  if (!isColor && !(type && type->is(TypeKind::Color)))
    return integer(given);
  return Value::known(
      get(TypeKind::Color),
      knownInteger(integer(given), node, "a colour", 0, kColors - 1));
}

Value Evaluator::parameterValue(Global &global, const Type *type) {
  const Node &node = *global.node;
  const Module &module = *global.module;
  if (auto index = module.arguments.type->findField(node.text))
    return module.arguments[*index];
  if (!program && !module.depth)
    if (Value given = commandLineValue(node, type); given.type)
      return given;
  if (!node.children[2])
    error(node, "param '" + node.text + "' was given no value");
  return evaluate(node[2], type);
}

unsigned Evaluator::evaluateAlignment(const Node &variable) {
  if (!variable.children[1])
    return 0;
  int64_t alignment = knownInteger(evaluateComptime(variable[1]), variable[1],
                                   "an alignment", 1, 1 << 15);
  if (!llvm::isPowerOf2_64(alignment))
    error(variable[1], "an alignment must be a power of two");
  return alignment;
}

void Evaluator::defineVariable(Global &global) {
  const Node &node = *global.node;
  Variable &variable = global.variable;
  variable.alignment = evaluateAlignment(node);
  const Type *type = node.children[0] ? evaluateType(node[0]) : nullptr;
  Value value;
  if (node.isParam || node.children[2]) {
    value =
        node.isParam ? parameterValue(global, type) : evaluate(node[2], type);
    const Node &blamed = node.isParam ? node : node[2];
    value = requireKnown(type ? coerce(value, type, blamed) : value, blamed);
    type = value.type;
  }
  if (node.isConst) {
    variable.place = Place::temporary(value);
    return;
  }
  if (type->isComptimeOnly)
    error(node, "a global of type '" + type->name + "' must be const");
  const Module &module = *global.module;
  int64_t address = storage.allocate(
      node.text, *type, variable.alignment, /*isConst=*/false, where(node),
      module.index << 32 | (&global - module.globals.data()));
  if (value.type)
    storage.write(address, value, where(node));
  variable.place = Place::memory(type, integer(address), /*isConst=*/false);
}

Variable &Evaluator::resolve(Global &global) {
  if (global.state == Global::Resolved)
    return global.variable;
  const Node &node = *global.node;
  if (global.state == Global::Resolving)
    error(node, "'" + node.text + "' depends on itself");
  global.state = Global::Resolving;

  Scope scope(*this);
  llvm::SaveAndRestore reachable(isReachable, true);
  enter(*global.module, Context::Initializer);
  global.variable.name = node.text;
  if (node.kind == NodeKind::Function)
    global.variable.place =
        Place::temporary(Value::wrapping(signatureOf(node), &global));
  else
    defineVariable(global);
  global.state = Global::Resolved;
  return global.variable;
}

/// An import counts even if nothing uses it, for its comptime blocks.
static bool isImport(const Node *node) {
  if (node && node->kind == NodeKind::If)
    return llvm::any_of(node->from(1), isImport);
  return node && node->kind == NodeKind::Builtin &&
         node->text == "import_module";
}

void Evaluator::runModules() {
  while (modulesRun < modules.size()) {
    Module &module = modules[modulesRun++];
    for (Global &global : module.globals) {
      const Node &node = *global.node;
      if (node.kind == NodeKind::Variable && isImport(node.children[2]))
        resolve(global);
      if (node.kind != NodeKind::Comptime)
        continue;
      Scope scope(*this);
      enter(module, Context::ComptimeBlock);
      execute(node[0]);
    }
  }
}

void Evaluator::runLayout(const SyntaxTree &tree) {
  Node start{.kind = NodeKind::Layout, .location = {tree.file, 1, 1}};
  Module &module = *importModule(tree, makeStruct({}), start).unwrap<Module>();
  std::set<std::string> declared;
  for (const Global &global : module.globals)
    if (global.node->isParam)
      declared.insert(global.node->text.str());
  const CompileOptions &options = compilation.options;
  for (const auto *given : {&options.params, &options.colors})
    for (const auto &[name, value] : *given)
      if (!declared.count(name))
        warn(start, "the command line sets '" + name + "', which is no param");

  runModules();
  for (Global &global : module.globals) {
    if (global.node->kind != NodeKind::Layout)
      continue;
    Scope scope(*this);
    enter(module, Context::Layout);
    execute((*global.node)[0]);
  }

  Layout &layout = compilation.layout;
  layout.params = options.params;
  layout.colors = options.colors;
  for (Global &global : module.globals) {
    if (!global.node->isParam || global.state != Global::Resolved)
      continue;
    const Value &value = global.variable.place.value;
    if (value.type->isInteger() || value.is(TypeKind::Color))
      (value.is(TypeKind::Color) ? layout.colors
                                 : layout.params)[global.node->text.str()] =
          value.bits;
  }
}

void Evaluator::finishTasks() {
  unsigned dataIds = compilation.isWse3() ? kQueues : kColors;
  for (unsigned id = 0; id < kTaskIds; ++id) {
    TaskBinding::Kind kind = code.tasks[id].kind;
    if (activations[id].file && kind != TaskBinding::Local)
      fail(activations[id], "no local task is bound to ID " + Twine(id));
    if (id < dataIds && kind == TaskBinding::Unbound && !(unblocked >> id & 1))
      code.blocked |= uint64_t(1) << id;
  }
}

void Evaluator::compileTile() {
  Node start{.kind = NodeKind::Layout, .location = program->location};
  code.exports.resize(compilation.exports.size());
  importModule(*program->tree, program->arguments, start);
  runModules();
  // Compiling one function asks for others.
  for (size_t next = 0; next < instances.size(); ++next) {
    compile(instances[next]);
    runModules();
  }
  finishTasks();
}

} // namespace wafer::sim
