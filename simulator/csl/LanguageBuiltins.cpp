// Builtins for conversions, types, arrays, structs, strings and modules.

#include "simulator/csl/Builtins.h"
#include <cmath>

namespace wafer::sim {
namespace {

bool isNumber(const Type &type) {
  return type.isInteger() || type.isFloat() || type.is(TypeKind::Bool) ||
         type.is(TypeKind::Enum);
}

Value convertKnown(const BuiltinCall &call, const Value &value,
                   const Type *to) {
  Evaluator &e = call.evaluator;
  const Type &from = *value.type;
  if (to->is(TypeKind::Bool))
    return e.boolean(from.isFloat() ? value.real() != 0 : value.bits != 0);
  if (to->is(TypeKind::ComptimeFloat))
    return Value::known(
        to, std::bit_cast<int64_t>(from.isFloat() ? value.real() : value.bits));
  if (from.isFloat() && to->isFloat())
    return Value::known(to, fromDouble(to->scalar, value.real()));
  const Type *integerType = to->is(TypeKind::Enum) ? to->element : to;
  if (from.isFloat()) {
    if (!(std::fabs(value.real()) < 0x1p63))
      call.error("the value does not fit type '" + to->name + "'");
    return Value::known(
        to, e.coerce(e.integer(value.real()), integerType, call.node).bits);
  }
  if (from.is(TypeKind::ComptimeInt) && !to->isFloat())
    e.coerce(value, integerType, call.node);
  return Value::known(to, convertScalar(to->scalar, from.scalar, value.bits));
}

Value as(const BuiltinCall &call) {
  Evaluator &e = call.evaluator;
  const Type *to = call.type(0);
  Value value = call.value(1);
  const Type &from = *value.type;
  if (&from == to)
    return value;
  if (!isNumber(from) || !isNumber(*to) ||
      (from.is(TypeKind::Enum) && to->is(TypeKind::Enum)))
    call.error("@as cannot convert '" + from.name + "' to '" + to->name + "'");
  if (value.isKnown())
    return convertKnown(call, value, to);
  if (to->isComptimeOnly)
    e.requireKnown(value, call.node[1]);
  unsigned cycles = from.isFloat() || to->isFloat() ? e.costs.floatInstruction
                    : to->size > from.size          ? e.costs.instruction
                                                    : 0;
  return e.emitValue({.opcode = Opcode::Convert,
                      .type = to->scalar,
                      .variant = uint8_t(from.scalar),
                      .a = e.operand(value, call.node)},
                     to, cycles, call.node);
}

Value bitcast(const BuiltinCall &call) {
  Evaluator &e = call.evaluator;
  const Type *to = call.type(0);
  Value value = call.value(1);
  auto hasBits = [](const Type &type) {
    return (isNumber(type) || type.is(TypeKind::Pointer) ||
            type.isIdentifier()) &&
           !type.isComptimeOnly;
  };
  if (!hasBits(*to) || !hasBits(*value.type) || to->size != value.type->size)
    call.error("@bitcast needs two types of one width, not '" +
               value.type->name + "' and '" + to->name + "'");
  if (value.isKnown())
    return Value::known(to, wrap(to->scalar, value.bits));
  return e.emitValue({.opcode = Opcode::Move,
                      .type = to->scalar,
                      .a = e.operand(value, call.node)},
                     to, 0, call.node);
}

Value ptrcast(const BuiltinCall &call) {
  const Type *to = call.type(0);
  Value value = call.value(1);
  if (!to->is(TypeKind::Pointer) || !value.is(TypeKind::Pointer))
    call.error("@ptrcast converts one pointer type to another");
  value.type = to;
  return value;
}

Value getInt(const BuiltinCall &call) {
  Value value = call.value(0);
  if (value.type->isIdentifier() && !value.is(TypeKind::Direction))
    value.type = call.evaluator.get(ScalarType::U16);
  else if (value.is(TypeKind::Enum))
    value.type = value.type->element;
  else if (!value.type->isInteger())
    call.error(0, "a '" + value.type->name + "' holds no integer");
  return value;
}

Value isArch(const BuiltinCall &call) {
  StringRef name = call.string(0);
  if (name != "wse2" && name != "wse3")
    call.error(0, "the architecture must be \"wse2\" or \"wse3\"");
  return call.evaluator.boolean((name == "wse3") ==
                                call.evaluator.compilation.isWse3());
}

const Type *arrayType(const BuiltinCall &call) {
  const Type *type = call.type(0);
  if (!type->is(TypeKind::Array))
    call.error(0, "expected an array type, got '" + type->name + "'");
  return type;
}

Value constants(const BuiltinCall &call) {
  const Type *type = arrayType(call);
  return Value::aggregate(
      type, {call.evaluator.evaluateComptime(call.node[1], type->element)});
}

Value makeArray(Evaluator &e, ScalarType element, ArrayRef<int64_t> numbers) {
  e.budget.spendOnParts(numbers.size());
  std::vector<Value> elements;
  for (int64_t number : numbers)
    elements.push_back(Value::known(e.get(element), number));
  return Value::aggregate(e.types.array(e.get(element), numbers.size()),
                          std::move(elements));
}

Value range(const BuiltinCall &call) {
  Evaluator &e = call.evaluator;
  const Type *type = call.type(0);
  if (!type->isInteger())
    call.error(0, "a range needs an integer type");
  if (call.size() == 3)
    call.error("@range takes (type, stop) or (type, start, stop, step)");
  if (call.size() == 2)
    return Value::aggregate(
        e.types.range(type),
        {Value::known(type, 0), call.value(1, type), Value::known(type, 1)});
  Value result = Value::aggregate(
      e.types.range(type),
      {call.value(1, type), call.value(2, type), call.value(3, type)});
  if (result[2].isKnown() && !result[2].bits)
    call.error(3, "the step of a range cannot be 0");
  return result;
}

template <size_t Index>
Value rangePart(const BuiltinCall &call) {
  Value value = call.value(0);
  if (!value.is(TypeKind::Range))
    call.error(0, "expected a range, got '" + value.type->name + "'");
  return value[Index];
}

Value comptimeAssert(const BuiltinCall &call) {
  Evaluator &e = call.evaluator;
  if (!e.evaluateComptime(call.node[0], e.get(TypeKind::Bool)).bits)
    call.error(call.size() == 2 ? "comptime assertion failed: " + call.string(1)
                                : Twine("comptime assertion failed"));
  return e.nothing();
}

Value runTimeAssert(const BuiltinCall &call) {
  Evaluator &e = call.evaluator;
  if (e.isComptime())
    return comptimeAssert(call);
  Value condition = call.value(0, e.get(TypeKind::Bool));
  e.emit({.opcode = Opcode::Assert, .a = e.operand(condition, call.node)},
         e.costs.branch, call.node);
  return e.nothing();
}

Value comptimePrint(const BuiltinCall &call) {
  std::string line;
  for (size_t i = 0; i < call.size(); ++i) {
    Value value = call.known(i);
    line += (i ? " " : "") + toString(value, call.evaluator.budget);
  }
  call.evaluator.compilation.print(line);
  return call.evaluator.nothing();
}

Value importModule(const BuiltinCall &call) {
  Evaluator &e = call.evaluator;
  StringRef name = call.string(0);
  Value arguments =
      call.size() == 2 ? e.evaluateComptime(call.node[1]) : e.makeStruct({});
  return e.importModule(e.compilation.load(name, call.node.location), arguments,
                        call.node);
}

Value concatStructs(const BuiltinCall &call) {
  Evaluator &e = call.evaluator;
  if (!e.compilation.isSdk14())
    call.error(
        "SDK 2.10 has no @concat_structs; nest the structs, or ask for "
        "SDK 1.4's syntax (wafer-sim --sdk=1.4, or WAFER_SDK=1.4 for cslc)");
  SmallVector<std::pair<StringRef, Value>, 16> fields;
  for (size_t i : {0, 1}) {
    Value value = call.known(i);
    if (!value.is(TypeKind::Struct))
      call.error(i, "expected a struct, got '" + value.type->name + "'");
    for (auto [index, field] : llvm::enumerate(value.type->fields)) {
      e.budget.spend(fields.size());
      if (!fields.empty() && fields[0].first.empty() != field.name.empty())
        call.error(i, "either all fields have names, or none has");
      if (!field.name.empty() &&
          llvm::is_contained(llvm::make_first_range(fields), field.name))
        call.error(i, "duplicate field '" + field.name + "'");
      fields.push_back({field.name, value[index]});
    }
  }
  return e.makeStruct(fields);
}

Value hasField(const BuiltinCall &call) {
  const Type *type = call.evaluator.typeOf(call.node[0]);
  if (!type->is(TypeKind::Struct))
    call.error(0, "expected a struct, got '" + type->name + "'");
  call.evaluator.budget.spendOnSearch(type->count());
  return call.evaluator.boolean(type->findField(call.string(1)).has_value());
}

Value strcat(const BuiltinCall &call) {
  std::string text;
  for (size_t i = 0; i < call.size(); ++i)
    text += call.string(i);
  if (text.size() > UINT16_MAX)
    call.error("the simulator's strings have at most 65535 bytes");
  return call.evaluator.compilation.string(text);
}

constexpr unsigned kAny = ~0U;

constexpr Builtin kBuiltins[] = {
    {"as", 2, 2, Builtin::Anywhere, as},
    {"bitcast", 2, 2, Builtin::Anywhere, bitcast},
    {"ptrcast", 2, 2, Builtin::AtRunTime, ptrcast},
    {"get_int", 1, 1, Builtin::Anywhere, getInt},
    {"is_arch", 1, 1, Builtin::Anywhere, isArch},
    {"constants", 2, 2, Builtin::Anywhere, constants},
    {"range", 2, 4, Builtin::Anywhere, range},
    {"range_start", 1, 1, Builtin::Anywhere, rangePart<0>},
    {"range_stop", 1, 1, Builtin::Anywhere, rangePart<1>},
    {"range_step", 1, 1, Builtin::Anywhere, rangePart<2>},
    {"assert", 1, 1, Builtin::Anywhere, runTimeAssert},
    {"comptime_assert", 1, 2, Builtin::Anywhere, comptimeAssert},
    {"comptime_print", 0, kAny, Builtin::Anywhere, comptimePrint},
    {"import_module", 1, 2, Builtin::Anywhere, importModule},
    {"concat_structs", 2, 2, Builtin::Anywhere, concatStructs},
    {"has_field", 2, 2, Builtin::Anywhere, hasField},
    {"strcat", 0, kAny, Builtin::Anywhere, strcat},
    {"field", 2, 2, Builtin::Anywhere,
     [](const BuiltinCall &call) {
       Evaluator &e = call.evaluator;
       return e.load(e.place(call.node, Access::Read), call.node);
     }},
    {"zeros", 1, 1, Builtin::Anywhere,
     [](const BuiltinCall &call) {
       return call.evaluator.zero(arrayType(call), call.node);
     }},
    {"type_of", 1, 1, Builtin::Anywhere,
     [](const BuiltinCall &call) {
       return call.evaluator.typeValue(call.evaluator.typeOf(call.node[0]));
     }},
    {"is_same_type", 2, 2, Builtin::Anywhere,
     [](const BuiltinCall &call) {
       return call.evaluator.boolean(call.type(0) == call.type(1));
     }},
    {"is_comptime", 0, 0, Builtin::Anywhere,
     [](const BuiltinCall &call) {
       return call.evaluator.boolean(call.evaluator.isComptime());
     }},
    {"fp16", 0, 0, Builtin::Anywhere,
     [](const BuiltinCall &call) {
       return call.evaluator.typeValue(call.evaluator.get(ScalarType::F16));
     }},
    {"dimensions", 1, 1, Builtin::Anywhere,
     [](const BuiltinCall &call) {
       return makeArray(call.evaluator, ScalarType::U32,
                        arrayType(call)->dimensions);
     }},
    {"element_count", 1, 1, Builtin::Anywhere,
     [](const BuiltinCall &call) {
       return Value::known(call.evaluator.get(ScalarType::U32),
                           arrayType(call)->count());
     }},
    {"element_type", 1, 1, Builtin::Anywhere,
     [](const BuiltinCall &call) {
       return call.evaluator.typeValue(arrayType(call)->element);
     }},
    {"rank", 1, 1, Builtin::Anywhere,
     [](const BuiltinCall &call) {
       return Value::known(call.evaluator.get(ScalarType::U16),
                           arrayType(call)->dimensions.size());
     }},
    {"strlen", 1, 1, Builtin::Anywhere,
     [](const BuiltinCall &call) {
       return call.evaluator.integer(call.string(0).size());
     }},
    {"get_array", 1, 1, Builtin::Anywhere,
     [](const BuiltinCall &call) {
       return makeArray(call.evaluator, ScalarType::U8,
                        llvm::to_vector_of<int64_t>(call.string(0).bytes()));
     }},
    {"get_string_from_byte", 1, 1, Builtin::Anywhere,
     [](const BuiltinCall &call) {
       return call.evaluator.compilation.string(
           std::string(1, char(call.integer(0, "a byte", 0, UINT8_MAX))));
     }},
};

} // namespace

ArrayRef<Builtin> languageBuiltins() { return kBuiltins; }

} // namespace wafer::sim
