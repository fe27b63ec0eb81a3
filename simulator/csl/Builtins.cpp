#include "simulator/csl/Builtins.h"

namespace wafer::sim {

Fields::Fields(Evaluator &evaluator, Value given, const Node &node)
    : evaluator(evaluator), node(node), value(std::move(given)) {
  if (!value.is(TypeKind::Struct) || !value.elements ||
      (value.type->isTuple() && value.type->count()))
    evaluator.error(node, "expected a struct with named fields, got '" +
                              value.type->name + "'");
  used.resize(value.type->count());
}

std::optional<Value> Fields::find(StringRef name) {
  std::optional<size_t> index = value.type->findField(name);
  if (!index)
    return std::nullopt;
  used.set(*index);
  return value[*index];
}

Value Fields::require(StringRef name) {
  std::optional<Value> field = find(name);
  if (!field)
    evaluator.error(node, "missing field '." + name + "'");
  return *field;
}

std::optional<int64_t> Fields::known(StringRef name, TypeKind kind) {
  std::optional<Value> field = find(name);
  if (!field)
    return std::nullopt;
  if (!field->is(kind) || !field->isKnown())
    evaluator.error(node, "'." + name + "' must be a comptime value of type '" +
                              evaluator.get(kind)->name + "'");
  return field->bits;
}

int64_t Fields::integer(StringRef name, int64_t lowest, int64_t highest) {
  std::optional<Value> field = find(name);
  return field ? evaluator.knownInteger(*field, node, "'." + name + "'", lowest,
                                        highest)
               : 0;
}

std::optional<unsigned> Fields::choice(StringRef name,
                                       ArrayRef<StringRef> choices) {
  std::optional<Value> field = find(name);
  if (!field)
    return std::nullopt;
  Fields inner(evaluator, *field, node);
  SmallVector<unsigned, 1> chosen;
  for (auto [index, choice] : llvm::enumerate(choices))
    if (inner.flag(choice))
      chosen.push_back(index);
  inner.finish();
  if (chosen.size() != 1)
    evaluator.error(node, "exactly one field of '." + name + "' must be true");
  return chosen.front();
}

void Fields::finish() const {
  if (int unused = used.find_first_unset(); unused >= 0)
    evaluator.error(node, "'." + value.type->fields[unused].name +
                              "' is not allowed here, or is not implemented in "
                              "the simulator");
}

static const Builtin *findBuiltin(StringRef name) {
  for (ArrayRef<Builtin> table :
       {languageBuiltins(), libraryBuiltins(), layoutBuiltins(), taskBuiltins(),
        descriptorBuiltins(), vectorBuiltins()})
    for (const Builtin &builtin : table)
      if (builtin.name == name)
        return &builtin;
  return nullptr;
}

Value evaluateBuiltin(Evaluator &evaluator, const Node &node) {
  BuiltinCall call{evaluator, node};
  if (!node.builtin)
    node.builtin = findBuiltin(node.text);
  const auto *builtin = static_cast<const Builtin *>(node.builtin);
  if (!builtin ||
      (builtin->where == Builtin::InLibrary && !node.location.file->isLibrary))
    call.error("@" + node.text +
               " is no builtin, or is not implemented in the simulator");
  if (call.size() < builtin->fewestArguments ||
      call.size() > builtin->mostArguments)
    call.error("@" + node.text + " cannot take " + Twine(call.size()) +
               " arguments");

  using Context = Evaluator::Context;
  if (builtin->where == Builtin::InLayout &&
      evaluator.context() != Context::Layout)
    call.error("@" + node.text + " belongs in the layout block");
  if (builtin->where == Builtin::InComptimeBlock &&
      (evaluator.context() != Context::ComptimeBlock || !evaluator.program))
    call.error("@" + node.text +
               " belongs in a tile's top-level comptime block");
  if (builtin->where == Builtin::AtRunTime && evaluator.isComptime())
    call.error("@" + node.text + " cannot be evaluated at comptime");
  return builtin->evaluate(call);
}

} // namespace wafer::sim
