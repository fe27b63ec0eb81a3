// Implicit conversions, and the operators.

#include "simulator/csl/Evaluator.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/SaveAndRestore.h"
#include <cmath>

namespace wafer::sim {

static bool fits(const Type &type, __int128 value) {
  if (type.is(TypeKind::ComptimeInt))
    return value == int64_t(value);
  int64_t wrapped = wrap(type.scalar, value);
  return isSigned(type.scalar) ? value == wrapped : value == uint64_t(wrapped);
}

static __int128 exactValue(const Value &value) {
  return isSigned(value.type->scalar) ? __int128(value.bits)
                                      : uint64_t(value.bits);
}

/// Whether every integer of type `from` is one of type `to`.
static bool widens(const Type &from, const Type &to) {
  return from.is(TypeKind::Integer) && to.is(TypeKind::Integer) &&
         from.size < to.size && (isSigned(to.scalar) || !isSigned(from.scalar));
}

static bool pointerConverts(const Type &from, const Type &to) {
  if (from.isConst && !to.isConst)
    return false;
  if (from.isMany == to.isMany && from.element == to.element)
    return true;
  return to.isMany && !from.isMany && from.element->is(TypeKind::Array) &&
         from.element->element == to.element;
}

Value Evaluator::requireKnown(Value value, const Node &node) const {
  if (!value.isKnown())
    error(node, "this value must be known at comptime");
  return value;
}

int64_t Evaluator::knownInteger(const Value &value, const Node &node,
                                const Twine &what, int64_t lowest,
                                int64_t highest) const {
  if (!value.type->isInteger())
    error(node, what + " must be an integer, not '" + value.type->name + "'");
  if (!value.isKnown())
    error(node, what + " must be known at comptime");
  if (exactValue(value) < lowest || exactValue(value) > highest)
    error(node, what + " must be from " + Twine(lowest) + " to " +
                    Twine(highest) + ", not " + Twine(value.bits));
  return value.bits;
}

std::optional<Value> Evaluator::coerceNumber(const Value &value,
                                             const Type *type,
                                             const Node &node) {
  if (value.type->isInteger() && type->isInteger()) {
    if (value.isKnown() && !fits(*type, exactValue(value)))
      error(node, "the value " + Twine(value.bits) + " does not fit type '" +
                      type->name + "'");
    if (value.isKnown() ||
        (!compilation.isSdk14() && widens(*value.type, *type)))
      return Value{type, value.kind, value.bits};
  }
  if (!value.type->isFloat() || !type->isFloat() || !value.isKnown())
    return std::nullopt;
  double real = value.real();
  if (type->is(TypeKind::ComptimeFloat))
    return Value::known(type, std::bit_cast<int64_t>(real));
  Value result = Value::known(type, fromDouble(type->scalar, real));
  if (std::isinf(result.real()) && !std::isinf(real))
    error(node, "the value does not fit type '" + type->name + "'");
  if (value.is(TypeKind::ComptimeFloat) || result.real() == real)
    return result;
  return std::nullopt;
}

std::optional<Value> Evaluator::coerceStruct(const Value &value,
                                             const Type *type,
                                             const Node &node) {
  if (!value.elements || value.type->isTuple() != type->isTuple())
    return std::nullopt;
  budget.spendOnParts(type->count());
  if (!type->isTuple())
    budget.spendOnSearch(type->count() * value.type->count());
  std::vector<Value> elements;
  for (auto [i, field] : llvm::enumerate(type->fields)) {
    std::optional<size_t> index =
        type->isTuple() ? i : value.type->findField(field.name);
    if (!index || *index >= value.type->count())
      error(node, "missing field '" + field.name + "' of '" + type->name + "'");
    elements.push_back(coerce(value[*index], field.type, node));
  }
  if (elements.size() != value.type->count())
    return std::nullopt;
  return Value::aggregate(type, std::move(elements));
}

Value Evaluator::coerce(Value value, const Type *type, const Node &node) {
  const Type &from = *value.type;
  if (&from == type || type->is(TypeKind::Any) ||
      (type->is(TypeKind::AnyStruct) && from.is(TypeKind::Struct)))
    return value;
  if (!isReachable && from.is(TypeKind::Void))
    return zero(type, node);

  std::optional<Value> result = coerceNumber(value, type, node);
  if (from.is(TypeKind::Struct) && type->is(TypeKind::Struct))
    result = coerceStruct(value, type, node);
  if (type->is(TypeKind::Pointer)) {
    if (from.is(TypeKind::Pointer) && pointerConverts(from, *type))
      result = Value{type, value.kind, value.bits};
    if (from.is(TypeKind::Function) && type->element == &from && type->isConst)
      result = Value::known(type, instantiate(value, node));
  }
  if (!result)
    error(node, "expected type '" + type->name + "', got '" + from.name + "'");
  return *result;
}

const Type *Evaluator::commonType(const Type *a, const Type *b) const {
  auto converts = [&](const Type &from, const Type &to) {
    return (from.is(TypeKind::ComptimeInt) && to.isInteger()) ||
           (from.is(TypeKind::ComptimeFloat) && to.isFloat()) ||
           (!compilation.isSdk14() && widens(from, to));
  };
  return a == b || converts(*b, *a) ? a : converts(*a, *b) ? b : nullptr;
}

static bool isShift(Arithmetic op) {
  return op == Arithmetic::ShiftLeft || op == Arithmetic::ShiftRight;
}

static bool isDivision(Arithmetic op) {
  return op == Arithmetic::Divide || op == Arithmetic::Remainder;
}

static bool accepts(Arithmetic op, const Type &type, bool isSdk14) {
  if (type.isInteger())
    return true;
  if (type.isFloat())
    return isComparison(op) || op <= Arithmetic::Divide;
  if (op != Arithmetic::Equal && op != Arithmetic::NotEqual)
    return false;
  return type.isIdentifier() || type.is(TypeKind::Bool) ||
         type.is(TypeKind::Enum) || type.is(TypeKind::String) ||
         (type.is(TypeKind::Type) && !isSdk14);
}

Value Evaluator::fold(Arithmetic op, const Value &left, const Value &right,
                      const Node &node) {
  const Type *type = left.type;
  if (type->is(TypeKind::ComptimeFloat)) {
    if (isComparison(op))
      return boolean(compare(op, left.real(), right.real()));
    double result = floatArithmetic(op, left.real(), right.real());
    if (std::isnan(result) || (isDivision(op) && right.real() == 0))
      error(node, "a comptime_float cannot be divided by zero or become NaN");
    return Value::known(type, std::bit_cast<int64_t>(result));
  }
  int64_t bits = applyArithmetic(op, type->scalar, left.bits, right.bits);
  if (isComparison(op))
    return boolean(bits);
  if (!type->isInteger())
    return Value::known(type, bits);

  __int128 a = exactValue(left), b = exactValue(right), exact = 0;
  bool overflows = false;
  if (op == Arithmetic::Add || op == Arithmetic::Subtract)
    exact = op == Arithmetic::Add ? a + b : a - b;
  else if (op == Arithmetic::Multiply)
    overflows =
        std::fabs(double(a) * double(b)) > 0x1p65 || !fits(*type, a * b);
  else if (op == Arithmetic::ShiftLeft && type->is(TypeKind::ComptimeInt))
    overflows = a && (b > 62 || !fits(*type, a * (int64_t(1) << b)));
  if (overflows || !fits(*type, exact))
    error(node, "the result does not fit type '" + type->name + "'" +
                    (type->isComptimeOnly ? ", which is 64 bits here" : ""));
  return Value::known(type, bits);
}

unsigned Evaluator::costOf(Arithmetic op, const Value &right) const {
  if (right.type->isFloat())
    return op == Arithmetic::Divide ? costs.floatDivide
                                    : costs.floatInstruction;
  if ((op != Arithmetic::Multiply && !isDivision(op)) ||
      (right.isKnown() && llvm::isPowerOf2_64(right.bits)))
    return costs.instruction;
  if (op == Arithmetic::Multiply)
    return costs.integerMultiply;
  return right.isKnown() ? 2 * costs.integerMultiply : costs.integerDivide;
}

Value Evaluator::binary(Arithmetic op, Value left, Value right,
                        const Node &node) {
  if (frame.isExact)
    for (Value *side : {&left, &right})
      if (side->isKnown() && side->type->isInteger())
        side->type = get(TypeKind::ComptimeInt);

  if (isShift(op) && right.type->isInteger()) {
    if (right.is(TypeKind::ComptimeInt) ? right.bits < 0
                                        : isSigned(right.type->scalar))
      error(node,
            "a shift count must be unsigned, not '" + right.type->name + "'");
    if (left.is(TypeKind::ComptimeInt) && !right.isKnown())
      error(node, "a comptime_int cannot be shifted by a run-time count; "
                  "convert it with @as");
  } else if (left.type != right.type) {
    const Type *common = commonType(left.type, right.type);
    if (!common)
      error(node, "the operands of '" + node.text +
                      "' have different types, '" + left.type->name +
                      "' and '" + right.type->name + "'");
    left = coerce(left, common, node);
    right = coerce(right, common, node);
  }
  const Type *type = left.type;
  if (!accepts(op, *type, compilation.isSdk14()))
    error(node,
          "'" + node.text + "' does not apply to type '" + type->name + "'");
  if (isDivision(op) && type->isInteger() && right.isKnown() && !right.bits)
    error(node, "division by zero");
  if (left.isKnown() && right.isKnown())
    return fold(op, left, right, node);
  return emitValue({.opcode = Opcode::Arithmetic,
                    .type = type->scalar,
                    .variant = uint8_t(op),
                    .a = operand(left, node),
                    .b = operand(right, node)},
                   isComparison(op) ? get(TypeKind::Bool) : type,
                   costOf(op, right), node);
}

Value Evaluator::math(MathFunction which, const Value &a, const Value &b,
                      const Node &node) {
  if (!a.type->isFloat())
    error(node, "expected a float, got '" + a.type->name + "'");
  bool isSimple = which <= MathFunction::Ceil;
  if (a.isKnown() && (isSimple || which == MathFunction::Tanh)) {
    double result = applyMath(which, a.real(), 0);
    return Value::known(a.type, a.type->isComptimeOnly
                                    ? std::bit_cast<int64_t>(result)
                                    : fromDouble(a.type->scalar, result));
  }
  if (a.type->isComptimeOnly)
    error(node, "expected f16 or f32, got 'comptime_float'");
  return emitValue({.opcode = Opcode::Math,
                    .type = a.type->scalar,
                    .variant = uint8_t(which),
                    .a = operand(a, node),
                    .b = operand(b, node)},
                   a.type,
                   isSimple                         ? costs.floatInstruction
                   : which <= MathFunction::InvSqrt ? costs.squareRoot
                                                    : costs.transcendental,
                   node);
}

Value Evaluator::evaluateUnary(const Node &node) {
  if (node.kind == NodeKind::Not)
    return binary(Arithmetic::Equal, evaluateAs(node[0], get(TypeKind::Bool)),
                  boolean(false), node);
  Value value = evaluate(node[0]);
  const Type *type = value.type;
  if (node.kind == NodeKind::Complement) {
    if (!type->is(TypeKind::Integer))
      error(node, "'~' needs a fixed-width integer, not '" + type->name + "'");
    return binary(Arithmetic::Xor, value,
                  Value::known(type, wrap(type->scalar, -1)), node);
  }
  if (type->isFloat())
    return math(MathFunction::Negate, value, value, node);
  if (!type->isInteger())
    error(node, "'-' does not apply to type '" + type->name + "'");
  return binary(Arithmetic::Subtract, integer(0), value, node);
}

Value Evaluator::evaluateLogical(const Node &node) {
  const Type *type = get(TypeKind::Bool);
  bool decisive = node.kind == NodeKind::Or;
  Value left = evaluateAs(node[0], type);
  if (left.isKnown())
    return bool(left.bits) == decisive ? left : evaluateAs(node[1], type);

  Value result = emitValue({.opcode = Opcode::Move, .a = operand(left, node)},
                           type, 0, node);
  unsigned skip =
      emit({.opcode = decisive ? Opcode::JumpIfTrue : Opcode::JumpIfFalse,
            .a = operand(left, node)},
           costs.branch, node);
  llvm::SaveAndRestore conditional(runTimeDepth, runTimeDepth + 1);
  llvm::SaveAndRestore reachable(isReachable);
  Operand right = operand(evaluateAs(node[1], type), node);
  emit({.opcode = Opcode::Move, .result = Operand(result.bits), .a = right}, 0,
       node);
  function->land(skip);
  return result;
}

} // namespace wafer::sim
