// The built-in operators.

#include "frontend/import/Importer.h"

using namespace clang;

namespace wafer::frontend {

static bool isSigned(QualType type) {
  return type->isSignedIntegerOrEnumerationType();
}

Scalar Importer::convert(Scalar value, QualType from, QualType to) {
  return scalars.convert(value, scalarTypeOf(to),
                         isSigned(isFloat(value.type) ? to : from));
}

Value Importer::increment(const UnaryOperator *expr) {
  QualType type = expr->getSubExpr()->getType();
  Address address = lvalue(expr->getSubExpr());
  Value before = load(address, type), after;
  int step = expr->isIncrementOp() ? 1 : -1;
  if (type->isPointerType()) {
    after = element(asAddress(before), scalars.integer(step),
                    type->getPointeeType());
  } else {
    Scalar value = asScalar(before);
    if (value.type == ScalarType::I1)
      return unsupported(expr);
    after = arithmetic(BO_Add, value, scalars.integer(step), /*isSigned=*/true);
  }
  store(address, type, after);
  if (expr->isGLValue())
    return address;
  return expr->isPrefix() ? after : before;
}

Value Importer::unary(const UnaryOperator *expr) {
  const Expr *operand = expr->getSubExpr();
  if (expr->isIncrementDecrementOp())
    return increment(expr);
  switch (expr->getOpcode()) {
  case UO_AddrOf:
    if (expr->getType()->isMemberPointerType())
      return unsupported(expr);
    return lvalue(operand);
  case UO_Deref: {
    Address address = pointer(operand);
    address.isElement |= !expr->getType()->isRecordType();
    return address;
  }
  case UO_Plus:
    return rvalue(operand);
  case UO_Minus: {
    Scalar value = scalar(operand);
    if (isFloat(value.type))
      return scalars.apply(Opcode::FloatNegate, value.type, value);
    return scalars.sub(scalars.constant(value.type, 0), value);
  }
  case UO_Not: {
    Scalar value = scalar(operand);
    return scalars.apply(Opcode::Xor, value.type,
                         {value, scalars.constant(value.type, -1)});
  }
  case UO_LNot:
    return scalars.convert(scalars.negation(condition(operand)),
                           scalarTypeOf(expr->getType()));
  default:
    return unsupported(expr);
  }
}

Scalar Importer::arithmetic(BinaryOperatorKind kind, Scalar a, Scalar b,
                            bool isSigned) {
  using enum Opcode;
  if (kind == BO_GT || kind == BO_GE)
    return arithmetic(BinaryOperator::reverseComparisonOp(kind), b, a,
                      isSigned);
  struct Row {
    BinaryOperatorKind kind;
    Opcode forSigned, forUnsigned, forFloat;
  };
  static constexpr Row table[] = {
      {BO_Add, Add, Add, FloatAdd},
      {BO_Sub, Sub, Sub, FloatSub},
      {BO_Mul, Mul, Mul, FloatMul},
      {BO_Div, Div, DivUnsigned, FloatDiv},
      {BO_Rem, Rem, RemUnsigned},
      {BO_And, And, And},
      {BO_Or, Or, Or},
      {BO_Xor, Xor, Xor},
      {BO_Shl, ShiftLeft, ShiftLeft},
      {BO_Shr, ShiftRight, ShiftRightUnsigned},
      {BO_EQ, Equal, Equal, FloatEqual},
      {BO_NE, NotEqual, NotEqual, FloatNotEqual},
      {BO_LT, Less, LessUnsigned, FloatLess},
      {BO_LE, LessEqual, LessEqualUnsigned, FloatLessEqual}};
  const Row *row =
      llvm::find_if(table, [&](const Row &row) { return row.kind == kind; });
  if (row == std::end(table))
    return asScalar(fail(
        "operator '" + BinaryOperator::getOpcodeStr(kind) +
        "' cannot run on the wafer; move it out of the annotated statement"));
  Opcode opcode = isFloat(a.type) ? row->forFloat
                  : isSigned      ? row->forSigned
                                  : row->forUnsigned;
  return scalars.apply(
      opcode, BinaryOperator::isComparisonOp(kind) ? ScalarType::I1 : a.type,
      {a, scalars.convert(b, a.type)});
}

/// Two integers that compare and subtract as the pointers do.
std::pair<Scalar, Scalar> Importer::comparable(const Address &a,
                                               const Address &b) {
  if (a.hasBaseOf(b))
    return {a.offset, b.offset};
  if (a.base != noHostValue && b.base != noHostValue) {
    Scalar gap = scalars.sub(scalars.host(b.base), scalars.host(a.base));
    return {a.offset, scalars.add(b.offset, gap)};
  }
  if (a.isLocal() || b.isLocal() || a.function || b.function)
    return {scalars.integer(0), scalars.integer(1)};
  fail("this compares or subtracts pointers that the loop moves between "
       "arrays; use the step counter or an index instead");
  return {};
}

Value Importer::pointerArithmetic(const BinaryOperator *expr) {
  const Expr *left = expr->getLHS(), *right = expr->getRHS();
  if (isPointer(left->getType()) && isPointer(right->getType())) {
    Address first = pointer(left);
    auto [a, b] = comparable(first, pointer(right));
    if (expr->getOpcode() == BO_Sub)
      return scalars.div(scalars.sub(a, b),
                         sizeOf(left->getType()->getPointeeType()));
    return scalars.convert(
        arithmetic(expr->getOpcode(), a, b, /*isSigned=*/true),
        scalarTypeOf(expr->getType()));
  }
  if (!isPointer(left->getType()))
    std::swap(left, right);
  Address base = pointer(left);
  Scalar count = index(right);
  if (expr->getOpcode() == BO_Sub)
    count = scalars.sub(scalars.integer(0), count);
  return element(base, count, expr->getType()->getPointeeType());
}

Value Importer::assign(const BinaryOperator *expr) {
  const Expr *target = expr->getLHS();
  QualType type = target->getType();
  if (isAggregate(type)) {
    Address from = lvalue(expr->getRHS()), to = lvalue(target);
    copy(to, from, type);
    return to;
  }

  Value value = rvalue(expr->getRHS());
  Address address = lvalue(target);
  if (const auto *compound = dyn_cast<CompoundAssignOperator>(expr)) {
    BinaryOperatorKind kind =
        BinaryOperator::getOpForCompoundAssignment(expr->getOpcode());
    Value before = load(address, type);
    if (type->isPointerType()) {
      Scalar count = scalars.convert(asScalar(value), ScalarType::I64,
                                     isSigned(expr->getRHS()->getType()));
      value = element(asAddress(before),
                      arithmetic(kind, scalars.integer(0), count, true),
                      type->getPointeeType());
    } else {
      QualType common = compound->getComputationLHSType();
      Scalar result = arithmetic(kind, convert(asScalar(before), type, common),
                                 asScalar(value), isSigned(common));
      value = convert(result, compound->getComputationResultType(), type);
    }
  }
  store(address, type, value);
  return expr->isGLValue() ? address : value;
}

Value Importer::binary(const BinaryOperator *expr) {
  const Expr *left = expr->getLHS(), *right = expr->getRHS();
  if (expr->isAssignmentOp())
    return assign(expr);
  if (expr->isCommaOp()) {
    discard(left);
    return evaluate(right);
  }
  if (expr->isPtrMemOp())
    return unsupported(expr);
  if (expr->isLogicalOp()) {
    bool isAnd = expr->getOpcode() == BO_LAnd;
    auto second = [&] { return Value(condition(right)); };
    auto decided = [&] { return Value(scalars.boolean(!isAnd)); };
    Scalar first = condition(left);
    Value result = isAnd ? choose(expr, first, second, decided)
                         : choose(expr, first, decided, second);
    return scalars.convert(asScalar(result), scalarTypeOf(expr->getType()));
  }
  if (isPointer(left->getType()) || isPointer(right->getType()))
    return pointerArithmetic(expr);
  Scalar a = scalar(left), b = scalar(right);
  return scalars.convert(
      remainderInPhase(
          arithmetic(expr->getOpcode(), a, b, isSigned(left->getType()))),
      scalarTypeOf(expr->getType()));
}

} // namespace wafer::frontend
