// Variables, fields and elements: finding, reading and writing them.

#include "simulator/csl/Builtins.h"
#include "llvm/Support/MathExtras.h"

namespace wafer::sim {

Variable *Evaluator::findLocal(StringRef name) {
  budget.spendOnSearch(locals.size() - frame.firstLocal);
  for (size_t i = locals.size(); i > frame.firstLocal; --i)
    if (locals[i - 1].name.data() == name.data())
      return &locals[i - 1];
  return nullptr;
}

Variable &Evaluator::declare(const Node &name, Place place) {
  if (name.text != "_" && findLocal(name.text))
    error(name, "'" + name.text + "' shadows another local of that name");
  if (locals.size() == locals.capacity())
    error(name, "too many variables are in scope");
  return locals.emplace_back(Variable{.name = name.text,
                                      .place = std::move(place),
                                      .runTimeDepth = runTimeDepth});
}

void Evaluator::declareConstant(const Node &name, const Value &value) {
  if (value.isKnown() || value.kind == Value::InMemory ||
      value.type->isComptimeOnly || frame.isComptime ||
      !frame.module->tree->addressed.contains(name.text.data())) {
    declare(name, Place::temporary(value));
    return;
  }
  Place home = allocateLocal(name.text, value.type, name);
  store(home, value, name);
  home.isConst = true;
  declare(name, home);
}

Place Evaluator::allocateLocal(StringRef name, const Type *type,
                               const Node &node, unsigned alignment) {
  if (type->isComptimeOnly)
    error(node,
          "a value of type '" + type->name + "' must be known at comptime");
  builder(node).function.hasStaticLocals = true;
  return Place::memory(
      type,
      integer(storage.allocate(name, *type, alignment,
                               /*isConst=*/false, where(node))),
      /*isConst=*/false);
}

int64_t Evaluator::placeConstant(const Value &value, StringRef name,
                                 unsigned alignment, const Node &node) {
  if (value.type->isComptimeOnly)
    error(node,
          "a value of type '" + value.type->name + "' has no place in memory");
  auto known = constantAddresses.find(value.elements);
  if (known != constantAddresses.end() && !alignment)
    return known->second;
  int64_t address = storage.allocate(name, *value.type, alignment,
                                     /*isConst=*/true, where(node));
  storage.write(address, value, where(node));
  if (value.elements)
    constantAddresses[value.elements] = address;
  return address;
}

Value Evaluator::spill(const Value &value, const Node &node) {
  if (value.kind == Value::InMemory)
    return value.bits < 0
               ? integer(code.constants[~value.bits])
               : Value{get(ScalarType::U16), Value::Register, value.bits};
  if (value.isKnown())
    return integer(placeConstant(value, "(constant)", 0, node));
  Place home = allocateLocal("(temporary)", value.type, node);
  store(home, value, node);
  return home.value;
}

Place Evaluator::placeOf(Variable &variable, Access access, const Node &node) {
  Place &place = variable.place;
  if (access == Access::Write && place.isConst)
    error(node, "'" + variable.name + "' is const, and cannot be assigned to");
  if (place.kind == Place::Comptime) {
    if (access == Access::Write && variable.runTimeDepth != runTimeDepth)
      error(node, "a store to a comptime variable cannot depend on run-time "
                  "control flow");
    return {Place::Comptime, place.type, {}, &place.value, /*isConst=*/false};
  }
  if (access != Access::Address || place.kind != Place::Temporary ||
      place.type->is(TypeKind::Module) || place.type->is(TypeKind::Function))
    return place;
  if (place.type->isAggregate() && !place.value.isKnown())
    return Place::memory(place.type, spill(place.value, node), true);
  if (!place.value.isKnown())
    return place;
  if (!variable.address)
    variable.address =
        placeConstant(place.value, variable.name, variable.alignment, node);
  return Place::memory(place.type, integer(variable.address), true);
}

Place Evaluator::placeOfName(const Node &node, Access access) {
  if (Variable *local = findLocal(node.text))
    return placeOf(*local, access, node);
  if (Global *global = findGlobal(*frame.module, node.text))
    return placeOf(resolve(*global), access, node);

  if (const Type *type = types.findPredefined(node.text)) {
    if (type->is(TypeKind::AnyStruct) && !compilation.isSdk14() &&
        !node.location.file->isLibrary)
      error(node, "SDK 2.10 has no comptime_struct; leave the type out, or ask "
                  "for SDK 1.4's syntax (wafer-sim --sdk=1.4, or WAFER_SDK=1.4 "
                  "for cslc)");
    return Place::temporary(typeValue(type));
  }
  if (node.text == "true" || node.text == "false")
    return Place::temporary(boolean(node.text == "true"));
  for (auto [direction, name] : llvm::enumerate(kDirectionNames))
    if (node.text == name)
      return Place::temporary(
          Value::known(get(TypeKind::Direction), direction));
  if (node.text == "bf16" || node.text == "cb16")
    error(node, "'" + node.text + "' is not implemented in the simulator");
  error(node, "use of undeclared identifier '" + node.text + "'");
}

Value Evaluator::offsetBy(const Value &address, int64_t bytes,
                          const Node &node) {
  if (address.isKnown())
    return integer(address.bits + bytes);
  if (!bytes)
    return address;
  // The load or store takes a constant offset for free.
  return emitValue({.opcode = Opcode::Arithmetic,
                    .variant = uint8_t(Arithmetic::Add),
                    .a = operand(address, node),
                    .b = constant(bytes)},
                   get(ScalarType::U16), 0, node);
}

Value &Evaluator::reach(const Place &place, Access access, const Node &node) {
  Value *held = place.slot;
  if (!place.value.elements)
    return *held;
  for (const Value &index : *place.value.elements) {
    if (!held->elements || size_t(index.bits) >= held->type->count())
      error(node,
            "this variable changes its type while a part of it is assigned to");
    if (access == Access::Write && !held->ownsElements())
      budget.spendOnParts(held->type->count());
    held = access == Access::Write ? &held->mutableAt(index.bits)
                                   : const_cast<Value *>(&(*held)[index.bits]);
  }
  return *held;
}

Place Evaluator::part(Place parent, size_t index, Access access,
                      const Node &node) {
  if (parent.kind == Place::Comptime && access == Access::Write) {
    const Type *type = reach(parent, Access::Read, node).type->typeAt(index);
    std::vector<Value> path;
    if (parent.value.elements)
      path = *parent.value.elements;
    path.push_back(integer(index));
    return {Place::Comptime, type, Value::aggregate(nullptr, std::move(path)),
            parent.slot, /*isConst=*/false};
  }
  if (parent.kind != Place::Memory) {
    const Value &whole =
        parent.slot ? reach(parent, Access::Read, node) : parent.value;
    if (whole.elements)
      return Place::temporary(whole[index]);
    parent = Place::memory(whole.type, spill(whole, node), true);
  }
  return Place::memory(
      parent.type->typeAt(index),
      offsetBy(parent.value, parent.type->offsetAt(index), node),
      parent.isConst);
}

Place Evaluator::member(Place parent, StringRef name, Access access,
                        const Node &node) {
  const Type *type =
      parent.slot ? reach(parent, Access::Read, node).type : parent.type;
  budget.spendOnSearch(type->fields.size());
  if (type->is(TypeKind::Module)) {
    Module &module = *load(parent, node).unwrap<Module>();
    if (Global *global = findGlobal(module, name))
      return placeOf(resolve(*global), access, node);
    const SourceFile &file = *module.tree->file;
    if (file.isLibrary)
      error(node, "'" + name + "' of " + file.path +
                      " is not implemented in the simulator");
    error(node, "'" + file.path + "' has no member '" + name + "'");
  }
  if (type->is(TypeKind::Type)) {
    type = load(parent, node).unwrap<const Type>();
    budget.spendOnSearch(type->fields.size());
    if (auto index = type->findField(name); index && type->is(TypeKind::Enum))
      return Place::temporary(Value::known(type, type->fields[*index].offset));
  } else if (auto index = type->findField(name);
             index && type->is(TypeKind::Struct)) {
    return part(std::move(parent), *index, access, node);
  }
  error(node, "type '" + type->name + "' has no field '" + name + "'");
}

Place Evaluator::pointee(const Value &pointer, const Node &node) {
  if (!pointer.is(TypeKind::Pointer) || pointer.type->isMany ||
      pointer.type->element->is(TypeKind::Function))
    error(node, "a value of type '" + pointer.type->name +
                    "' cannot be dereferenced");
  return Place::memory(pointer.type->element, pointer, pointer.type->isConst);
}

Place Evaluator::element(const Node &node, Access access) {
  // Writing through a pointer does not write to the pointer.
  bool isPointer =
      access != Access::Read && typeOf(node[0])->is(TypeKind::Pointer);
  Place parent = place(node[0], isPointer ? Access::Read : access);
  SmallVector<Value, 3> indices;
  for (const Node *index : node.from(1))
    if (!indices.emplace_back(evaluate(*index)).type->isInteger())
      error(*index, "an index must be an integer, not '" +
                        indices.back().type->name + "'");
  // An address may be one past the end.
  unsigned slack = access == Access::Address;

  if (parent.type->is(TypeKind::Pointer)) {
    Value pointer = load(parent, node);
    const Type &type = *pointer.type;
    if (type.isMany && indices.size() == 1) {
      const Value &index = indices.front();
      int64_t size = type.element->size;
      if (pointer.isKnown() && index.isKnown()) {
        int64_t address = pointer.bits + int32_t(index.bits) * size;
        if (code.objectAt(address) == code.objectAt(pointer.bits))
          return Place::memory(type.element, integer(address), type.isConst);
      }
      Value address = emitValue({.opcode = Opcode::IndexPointer,
                                 .variant = uint8_t(slack),
                                 .a = operand(pointer, node),
                                 .b = operand(index, node),
                                 .c = constant(size)},
                                get(ScalarType::U16),
                                index.isKnown() ? 0 : costs.instruction, node);
      return Place::memory(type.element, address, type.isConst);
    }
    if (!type.isMany)
      parent = pointee(pointer, node);
  }

  const Type &type =
      *(parent.slot ? reach(parent, Access::Read, node).type : parent.type);
  if (type.isTuple() && indices.size() == 1)
    return part(std::move(parent),
                knownInteger(indices[0], node[1], "the index of a tuple", 0,
                             int64_t(type.count()) - 1),
                access, node);
  if (!type.is(TypeKind::Array) || indices.size() != type.dimensions.size())
    error(node, "a value of type '" + type.name + "' cannot take " +
                    Twine(indices.size()) + " indices");

  size_t known = 0;
  for (auto [i, index] : llvm::enumerate(indices)) {
    int64_t length = type.dimensions[i];
    int64_t last = length - 1 + (parent.kind == Place::Memory ? slack : 0);
    known = known * length +
            (index.isKnown()
                 ? knownInteger(index, node[i + 1], "the index", 0, last)
                 : 0);
  }
  if (llvm::all_of(indices, std::mem_fn(&Value::isKnown)))
    return part(std::move(parent), known, access, node);

  if (parent.kind == Place::Comptime && access == Access::Write)
    error(node, "the index of a comptime variable must be known at comptime");
  if (parent.kind != Place::Memory) {
    parent = node[0].kind == NodeKind::Name && parent.kind == Place::Temporary
                 ? place(node[0], Access::Address)
                 : Place::memory(&type, spill(load(parent, node), node), true);
  }
  Value address = offsetBy(parent.value, known * type.element->size, node);
  int64_t size = type.element->size;
  for (size_t i = indices.size(); i--; size *= type.dimensions[i]) {
    if (indices[i].isKnown())
      continue;
    address =
        emitValue({.opcode = Opcode::Index,
                   .a = operand(address, node),
                   .b = operand(indices[i], node),
                   .c = constant((type.dimensions[i] + slack) << 32 | size)},
                  get(ScalarType::U16),
                  costs.instruction +
                      (llvm::isPowerOf2_64(size) ? 0 : costs.integerMultiply),
                  node);
  }
  return Place::memory(type.element, address, parent.isConst);
}

Place Evaluator::place(const Node &node, Access access) {
  switch (node.kind) {
  case NodeKind::Name:
    return placeOfName(node, access);
  case NodeKind::Dereference:
    return pointee(evaluate(node[0]), node);
  case NodeKind::Index:
    return element(node, access);
  case NodeKind::Member: {
    bool isModule =
        access != Access::Read && typeOf(node[0])->is(TypeKind::Module);
    return member(place(node[0], isModule ? Access::Read : access), node.text,
                  access, node);
  }
  case NodeKind::Builtin:
    if (node.text == "field" && node.children.size() == 2)
      return member(place(node[0], access), BuiltinCall{*this, node}.string(1),
                    access, node);
    [[fallthrough]];
  default:
    return Place::temporary(evaluate(node));
  }
}

Value Evaluator::addressOf(const Node &node) {
  Place target = place(node, Access::Address);
  if (target.type->is(TypeKind::Function))
    return coerce(load(target, node), types.pointer(target.type, true), node);
  if (target.kind != Place::Memory)
    error(node, "only a variable in memory has an address");
  target.value.type = types.pointer(target.type, target.isConst);
  return target.value;
}

Value Evaluator::load(const Place &place, const Node &node) {
  if (place.kind != Place::Memory)
    return place.slot ? reach(place, Access::Read, node) : place.value;
  const Value &address = place.value;
  if (frame.isComptime) {
    if (!address.isKnown() ||
        !storage.isReadable(address.bits, place.type->size))
      error(node, "this value must be known at comptime, but is a variable");
    return storage.read(address.bits, place.type);
  }
  if (place.type->isAggregate())
    return {place.type, Value::InMemory, operand(address, node)};
  return emitValue({.opcode = Opcode::Load,
                    .type = place.type->scalar,
                    .a = operand(address, node)},
                   place.type, costs.instruction, node);
}

void Evaluator::store(const Place &place, const Value &value,
                      const Node &node) {
  if (place.isConst)
    error(node, "cannot assign to a constant");
  if (place.kind == Place::Comptime) {
    reach(place, Access::Write, node) = requireKnown(value, node);
    return;
  }
  if (place.kind == Place::Register) {
    // An instruction writes its result straight to the variable.
    emit({.opcode = Opcode::Move,
          .result = Operand(place.value.bits),
          .a = operand(value, node)},
         value.isKnown() ? costs.instruction : 0, node);
    return;
  }
  const Value &address = place.value;
  if (frame.isComptime) {
    if (!address.isKnown() || !Storage::isComptime(address.bits) ||
        !storage.isReadable(address.bits, place.type->size))
      error(node, "a run-time variable cannot be assigned to at comptime");
    return storage.write(address.bits, requireKnown(value, node), where(node));
  }
  if (value.kind == Value::Mixed) {
    for (size_t i = 0, count = value.type->count(); i < count; ++i)
      store(part(place, i, Access::Write, node), value[i], node);
    return;
  }
  if (!value.type->isAggregate()) {
    emit({.opcode = Opcode::Store,
          .type = place.type->scalar,
          .a = operand(address, node),
          .b = operand(value, node)},
         costs.instruction, node);
    return;
  }
  bool isZero = value.isKnown() && value == zero(value.type, node);
  emit({.opcode = Opcode::Copy,
        .variant = isZero,
        .a = operand(address, node),
        .b = isZero ? kZero : operand(value, node),
        .c = constant(place.type->size)},
       2 * costs.constantDescriptor, node);
}

} // namespace wafer::sim
