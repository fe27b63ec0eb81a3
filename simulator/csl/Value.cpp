#include "simulator/csl/Value.h"
#include "simulator/Layout.h"
#include "llvm/ADT/STLExtras.h"

namespace wafer::sim {

Value Value::aggregate(const Type *type, std::vector<Value> elements) {
  bool isKnown = llvm::all_of(elements, std::mem_fn(&Value::isKnown));
  return {type, isKnown ? Known : Mixed, 0,
          std::make_shared<std::vector<Value>>(std::move(elements))};
}

Value &Value::mutableAt(size_t i) {
  if (elements->size() != type->count())
    elements = std::make_shared<std::vector<Value>>(type->count(), (*this)[0]);
  else if (elements.use_count() > 1)
    elements = std::make_shared<std::vector<Value>>(*elements);
  return (*elements)[i];
}

bool Value::operator==(const Value &other) const {
  return type == other.type && kind == other.kind && bits == other.bits &&
         (elements == other.elements ||
          (elements && other.elements && *elements == *other.elements));
}

llvm::hash_code hashValue(const Value &value) {
  llvm::hash_code hash = llvm::hash_combine(value.type, value.bits);
  if (value.elements)
    for (const Value &element : *value.elements)
      hash = llvm::hash_combine(hash, hashValue(element));
  return hash;
}

static std::string scalarToString(const Value &value) {
  const Type &type = *value.type;
  if (type.is(TypeKind::Direction) && value.bits < kDirections)
    return kDirectionNames[value.bits];
  if (type.isInteger() || type.isIdentifier() || type.is(TypeKind::Enum))
    return std::to_string(value.bits);
  if (type.isFloat())
    return std::to_string(value.real());
  if (type.is(TypeKind::Bool))
    return value.bits ? "true" : "false";
  if (type.is(TypeKind::String))
    return *value.unwrap<const std::string>();
  return type.is(TypeKind::Type) ? value.unwrap<const Type>()->name : type.name;
}

std::string toString(const Value &value, Budget &budget) {
  const Type &type = *value.type;
  std::string text = type.isAggregate() ? "{" : scalarToString(value);
  for (size_t i = 0; type.isAggregate() && i < type.count(); ++i) {
    text += i ? ", " : "";
    if (type.is(TypeKind::Struct) && !type.isTuple())
      text += ("." + type.fields[i].name + " = ").str();
    text += toString(value[i], budget);
  }
  budget.spendOnParts(1 + text.size() / sizeof(Value));
  return type.isAggregate() ? text + "}" : text;
}

} // namespace wafer::sim
