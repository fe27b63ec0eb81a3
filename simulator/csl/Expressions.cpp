// The dispatch over nodes; literals and types.

#include "simulator/csl/Builtins.h"
#include "llvm/Support/SaveAndRestore.h"

namespace wafer::sim {

constexpr unsigned kDeepestEvaluation = 1200;
constexpr int64_t kMostArrayElements = 1 << 22;

Value Evaluator::evaluate(const Node &node, const Type *wanted) {
  if (nesting >= kDeepestEvaluation)
    error(node, "expressions or comptime calls are nested too deeply: the "
                "simulator's limit is " +
                    Twine(kDeepestEvaluation) + " levels");
  llvm::SaveAndRestore nested(nesting, nesting + 1);
  budget.step(node.location);

  switch (node.kind) {
  case NodeKind::Integer:
    return integer(node.bits);
  case NodeKind::Float:
    return Value::known(get(TypeKind::ComptimeFloat), node.bits);
  case NodeKind::String:
    return compilation.string(node.text);
  case NodeKind::Name:
  case NodeKind::Dereference:
  case NodeKind::Member:
  case NodeKind::Index:
    return load(place(node, Access::Read), node);
  case NodeKind::Negate:
  case NodeKind::Not:
  case NodeKind::Complement:
    return evaluateUnary(node);
  case NodeKind::AddressOf:
    return addressOf(node[0]);
  case NodeKind::Comptime:
    return evaluateComptime(node[0]);
  case NodeKind::Binary: {
    Value left = evaluate(node[0]);
    return binary(node.op, std::move(left), evaluate(node[1]), node);
  }
  case NodeKind::And:
  case NodeKind::Or:
    return evaluateLogical(node);
  case NodeKind::Call:
    return evaluateCall(node);
  case NodeKind::Builtin:
    return evaluateBuiltin(*this, node);
  case NodeKind::Literal:
    return node.children[0] ? evaluateTypedLiteral(node)
                            : evaluateLiteral(node);
  case NodeKind::TensorAccess:
    return evaluateTensorAccess(node);
  case NodeKind::Block:
    return evaluateBlock(node, wanted);
  case NodeKind::If:
    return evaluateIf(node, wanted);
  case NodeKind::Switch:
    return evaluateSwitch(node, wanted);
  case NodeKind::Assign:
  case NodeKind::Update:
    evaluateAssignment(node);
    return nothing();
  case NodeKind::While:
    evaluateWhile(node);
    return nothing();
  case NodeKind::For:
    evaluateFor(node);
    return nothing();
  case NodeKind::Break:
  case NodeKind::Continue:
  case NodeKind::Return:
    evaluateExit(node);
    return nothing();
  default:
    return typeValue(evaluateTypeExpression(node));
  }
}

Value Evaluator::evaluateComptime(const Node &node, const Type *type) {
  llvm::SaveAndRestore comptime(frame.isComptime, true);
  return requireKnown(type ? evaluateAs(node, type) : evaluate(node), node);
}

const Type *Evaluator::evaluateType(const Node &node) {
  Value value = evaluateComptime(node);
  if (!value.is(TypeKind::Type))
    error(node,
          "expected a type, got a value of type '" + value.type->name + "'");
  return value.unwrap<const Type>();
}

const Type *Evaluator::typeOf(const Node &node) {
  Function discarded;
  FunctionBuilder scratch(discarded);
  llvm::SaveAndRestore target(function, &scratch);
  // A jump out of the discarded code would have nowhere to start.
  llvm::SaveAndRestore<Join *> joins(frame.joins, nullptr);
  return place(node, Access::Read).type;
}

Value Evaluator::makeStruct(ArrayRef<std::pair<StringRef, Value>> fields) {
  SmallVector<Type::Field> declared;
  std::vector<Value> elements;
  for (const auto &[name, value] : fields) {
    declared.push_back({name, value.type});
    elements.push_back(value);
  }
  return Value::aggregate(types.structure(declared), std::move(elements));
}

Value Evaluator::zero(const Type *type, const Node &node) {
  if (type->is(TypeKind::Array))
    return Value::aggregate(type, {zero(type->element, node)});
  if (type->is(TypeKind::Struct)) {
    budget.spendOnParts(type->count() + 1);
    std::vector<Value> elements;
    for (const Type::Field &field : type->fields)
      elements.push_back(zero(field.type, node));
    return Value::aggregate(type, std::move(elements));
  }
  if (type->isComptimeOnly && !type->isInteger() && !type->isFloat())
    error(node, "a value of type '" + type->name + "' needs an initialiser");
  return Value::known(type, 0);
}

static void checkFieldNames(const Evaluator &evaluator,
                            ArrayRef<const Node *> fields) {
  llvm::SmallDenseSet<const char *, 16> seen;
  for (const Node *field : fields) {
    if (field->text.empty() != fields.front()->text.empty())
      evaluator.error(*field, "either all fields have names, or none has");
    if (!field->text.empty() && !seen.insert(field->text.data()).second)
      evaluator.error(*field, "duplicate field '" + field->text + "'");
  }
}

Value Evaluator::evaluateLiteral(const Node &node) {
  ArrayRef<const Node *> fields = node.from(1);
  budget.spendOnParts(fields.size());
  std::vector<Value> elements;
  elements.reserve(fields.size());
  for (const Node *field : fields)
    elements.push_back(evaluate((*field)[0]));

  const Type *&type = node.lastLiteralType;
  auto hasType = [](const Value &value, const Type::Field &field) {
    return value.type == field.type;
  };
  if (!type || !llvm::equal(elements, type->fields, hasType)) {
    checkFieldNames(*this, fields);
    SmallVector<Type::Field> declared;
    for (auto [field, value] : llvm::zip(fields, elements))
      declared.push_back({field->text, value.type});
    type = types.structure(declared);
  }
  return Value::aggregate(type, std::move(elements));
}

Value Evaluator::evaluateTypedLiteral(const Node &node) {
  const Type *type = evaluateType(node[0]);
  if (type->is(TypeKind::Struct))
    return coerce(evaluateLiteral(node), type, node);
  if (!type->is(TypeKind::Array))
    error(node, "'" + type->name + "' is neither an array nor a struct");
  if (node.from(1).size() != type->count())
    error(node, "expected " + Twine(type->count()) + " elements, got " +
                    Twine(node.from(1).size()));
  budget.spendOnParts(type->count());
  std::vector<Value> elements;
  for (const Node *field : node.from(1)) {
    if (!field->text.empty())
      error(*field, "the elements of an array have no names");
    elements.push_back(evaluateAs((*field)[0], type->element));
  }
  return Value::aggregate(type, std::move(elements));
}

/// Gives the struct of base, offset, strides and extents that it stands for.
/// The subscripts' coefficients come from evaluating them at a few points.
Value Evaluator::evaluateTensorAccess(const Node &node) {
  const Node &access = node[0];
  ArrayRef<const Node *> variables = node.from(1);
  if (variables.empty() || variables.size() > 4)
    error(node, "a tensor access has one to four variables");
  Value base = typeOf(access[0])->is(TypeKind::Pointer) ? evaluate(access[0])
                                                        : addressOf(access[0]);
  requireKnown(base, access[0]);
  const Type &array = *base.type->element;
  if (!array.is(TypeKind::Array) || base.type->isMany)
    error(access, "a tensor access needs an array or a pointer to one");
  if (access.from(1).size() != array.dimensions.size())
    error(access,
          "expected one subscript for each dimension of '" + array.name + "'");

  SmallVector<int64_t, 4> extents, point(variables.size());
  for (const Node *variable : variables)
    extents.push_back(knownInteger(evaluateComptime((*variable)[0]),
                                   (*variable)[0], "an extent", 0, UINT16_MAX));
  auto offsetAt = [&](ArrayRef<int64_t> indices) {
    Scope scope(*this);
    frame.isExact = true;
    for (auto [variable, index] : llvm::zip(variables, indices))
      locals.push_back({variable->text, Place::temporary(integer(index))});
    int64_t offset = 0;
    for (auto [subscript, length] : llvm::zip(access.from(1), array.dimensions))
      offset = offset * length + knownInteger(evaluateComptime(*subscript),
                                              *subscript, "a subscript",
                                              INT32_MIN, INT32_MAX);
    return offset;
  };
  if (locals.size() + variables.size() > locals.capacity())
    error(node, "too many variables are in scope");

  int64_t origin = offsetAt(point), rewound = 0;
  SmallVector<std::pair<StringRef, Value>, 4> strides, lengths;
  SmallVector<int64_t, 4> corner(variables.size());
  for (size_t d = variables.size(); d--;) {
    point[d] = 1;
    int64_t step = offsetAt(point) - origin;
    point[d] = 0;
    strides.push_back({"", integer(step - rewound)});
    lengths.insert(lengths.begin(), {"", integer(extents[d])});
    corner[d] = std::max<int64_t>(extents[d] - 1, 0);
    rewound += step * corner[d];
    if (offsetAt(corner) != origin + rewound)
      error(access, "the subscripts of a tensor access must be affine");
  }
  return makeStruct({{"base_address", base},
                     {"offset", integer(origin)},
                     {"stride", makeStruct(strides)},
                     {"extent", makeStruct(lengths)}});
}

const Type *Evaluator::evaluateEnumType(const Node &node) {
  const Type *underlying = evaluateType(node[0]);
  if (!underlying->is(TypeKind::Integer))
    error(node[0], "an enum needs a fixed-width integer type");
  checkFieldNames(*this, node.from(1));
  SmallVector<Type::Field> members;
  std::set<int64_t> taken;
  for (const Node *member : node.from(1)) {
    members.push_back({member->text, underlying});
    if (!member->children[0])
      continue;
    members.back().offset = evaluateComptime((*member)[0], underlying).bits;
    if (!taken.insert(members.back().offset).second)
      error(*member, "two members of the enum have one value");
  }
  int64_t next = 0;
  for (auto [member, field] : llvm::zip(node.from(1), members)) {
    if (member->children[0])
      continue;
    while (taken.count(next))
      ++next;
    field.offset = coerce(integer(next++), underlying, *member).bits;
  }
  return types.enumeration(underlying, members, node.location);
}

const Type *Evaluator::evaluateTypeExpression(const Node &node) {
  SmallVector<Type::Field> fields;
  switch (node.kind) {
  case NodeKind::ArrayType: {
    SmallVector<int64_t, 4> dimensions;
    int64_t count = 1;
    for (const Node *length : node.from(1)) {
      dimensions.push_back(knownInteger(evaluateComptime(*length), *length,
                                        "a length", 0, kMostArrayElements));
      if ((count *= dimensions.back()) > kMostArrayElements)
        error(node, "an array has at most " + Twine(kMostArrayElements) +
                        " elements");
    }
    const Type *element = evaluateType(node[0]);
    if (element->is(TypeKind::Array))
      error(node, "an array cannot hold arrays; write [a, b]T");
    if (element->size > kMostArrayElements)
      error(node, "the elements of this array are too large");
    return types.array(element, dimensions);
  }
  case NodeKind::PointerType: {
    const Type *pointee = evaluateType(node[0]);
    if (pointee->isComptimeOnly && !pointee->is(TypeKind::Function))
      error(node, "there are no pointers to '" + pointee->name + "'");
    return types.pointer(pointee, node.isConst, node.isMany);
  }
  case NodeKind::FunctionType:
    for (const Node *parameter : node.from(1))
      fields.push_back({"", evaluateType((*parameter)[0])});
    return types.function(fields, evaluateType(node[0]), node.isTask);
  case NodeKind::StructType:
    checkFieldNames(*this, node.children);
    for (const Node *field : node.children)
      fields.push_back({field->text, evaluateType((*field)[0])});
    return types.structure(fields, node.location);
  case NodeKind::EnumType:
    return evaluateEnumType(node);
  default:
    error(node, "expected an expression");
  }
}

} // namespace wafer::sim
