// Expressions, as values and as addresses.

#include "frontend/import/Importer.h"

using namespace clang;

namespace wafer::frontend {

Scalar Importer::asScalar(const Value &value) {
  if (const auto *scalar = std::get_if<Scalar>(&value))
    return *scalar;
  fail("this has no value that the wafer can compute with");
  return {};
}

Address Importer::asAddress(const Value &value) {
  if (const auto *address = std::get_if<Address>(&value))
    return *address;
  if (std::holds_alternative<Untracked>(value))
    fail("this may refer to one of several local objects, which the wafer "
         "cannot follow; choose between their values instead");
  fail("this pointer has no value here; assign it first");
  return {.base = 0};
}

Undefined Importer::unsupported(const Stmt *node) {
  StringRef what = "this construct";
  if (isa<CXXNewExpr, CXXDeleteExpr>(node))
    what = "allocation";
  else if (isa<CXXThrowExpr, CXXTryStmt>(node))
    what = "exception handling";
  else if (isa<GotoStmt, IndirectGotoStmt, LabelStmt>(node))
    what = "'goto'";
  else if (isa<AsmStmt>(node))
    what = "inline assembly";
  else if (isa<StringLiteral, PredefinedExpr>(node))
    what = "text";
  return failAsHostWork(
      what +
      " cannot run on the wafer; move it out of the annotated statement");
}

Scalar Importer::index(const Expr *expr) {
  return scalars.convert(scalar(expr), ScalarType::I64,
                         expr->getType()->isSignedIntegerOrEnumerationType());
}

Scalar Importer::truthOf(const Value &value) {
  const auto *address = std::get_if<Address>(&value);
  if (!address)
    return scalars.convert(asScalar(value), ScalarType::I1);
  auto [pointer, null] = comparable(*address, Address{.base = 0});
  return scalars.test(Opcode::NotEqual, pointer, null);
}

Scalar Importer::condition(const Expr *expr) {
  At at(*this, expr);
  Scope scope(*this);
  return truthOf(rvalue(expr));
}

/// Steps over the nodes that only stand for another expression.
const Expr *Importer::unwrap(const Expr *expr) {
  while (true) {
    expr = expr->IgnoreParens();
    if (const auto *full = dyn_cast<FullExpr>(expr))
      expr = full->getSubExpr();
    else if (const auto *bound = dyn_cast<CXXBindTemporaryExpr>(expr))
      expr = bound->getSubExpr();
    else if (const auto *argument = dyn_cast<CXXDefaultArgExpr>(expr))
      expr = argument->getExpr();
    else if (const auto *initial = dyn_cast<CXXDefaultInitExpr>(expr))
      expr = initial->getExpr();
    else if (const auto *parameter =
                 dyn_cast<SubstNonTypeTemplateParmExpr>(expr))
      expr = parameter->getReplacement();
    else if (const auto *rewritten = dyn_cast<CXXRewrittenBinaryOperator>(expr))
      expr = rewritten->getSemanticForm();
    else if (const auto *picked = dyn_cast<PackIndexingExpr>(expr))
      expr = picked->getSelectedExpr();
    else
      return expr;
  }
}

std::optional<Scalar> Importer::fold(const Expr *expr) {
  Expr::EvalResult result;
  if (expr->isValueDependent() ||
      !(expr->getType()->isArithmeticType() ||
        expr->getType()->isEnumeralType()) ||
      !expr->EvaluateAsRValue(result, ast) || result.HasSideEffects)
    return std::nullopt;
  return scalarFrom(result.Val, expr->getType());
}

void Importer::discard(const Expr *expr) {
  if (expr->isPRValue() && isAggregate(expr->getType()) &&
      !isa<BinaryOperator>(unwrap(expr)))
    lvalue(expr);
  else
    evaluate(expr);
}

Value Importer::choose(const void *node, Scalar test,
                       llvm::function_ref<Value()> then,
                       llvm::function_ref<Value()> otherwise) {
  Cell result = newFlag(node, "choice");
  state[result] = Undefined{};
  auto keep = [&](Value value) { state[result] = std::move(value); };
  branch(test, [&] { keep(then()); }, [&] { keep(otherwise()); });
  Value value = state[result];
  state.erase(result);
  return value;
}

Value Importer::rvalue(const Expr *expr) {
  expr = unwrap(expr);
  if (!expr->isGLValue() || expr->getType()->isFunctionType())
    return evaluate(expr);
  At at(*this, expr);
  if (const auto *choice = dyn_cast<ConditionalOperator>(expr))
    return choose(
        expr, condition(choice->getCond()),
        [&] { return rvalue(choice->getTrueExpr()); },
        [&] { return rvalue(choice->getFalseExpr()); });
  if (const auto *adjusted = dyn_cast<ImplicitCastExpr>(expr);
      adjusted && adjusted->getCastKind() == CK_NoOp)
    return rvalue(adjusted->getSubExpr());
  if (isa<DeclRefExpr, MemberExpr>(expr) && expr->getType().isConstQualified())
    if (std::optional<Scalar> constant = fold(expr))
      return *constant;
  return load(lvalue(expr), expr->getType());
}

Address Importer::lvalue(const Expr *expr) {
  if (expr->isGLValue() || expr->getType()->isFunctionType())
    return asAddress(evaluate(expr));
  Address temporary = newLocal(expr, expr->getType());
  initialise(temporary, expr->getType(), expr);
  return temporary;
}

Address Importer::member(const MemberExpr *expr) {
  const auto *field = dyn_cast<FieldDecl>(expr->getMemberDecl());
  if (!field) {
    if (expr->getBase()->HasSideEffects(ast))
      discard(expr->getBase());
    return variableAddress(expr->getMemberDecl());
  }
  Address address = memberAddress(expr->isArrow() ? pointer(expr->getBase())
                                                  : lvalue(expr->getBase()),
                                  field);
  if (field->getType()->isReferenceType())
    return asAddress(load(address, field->getType()));
  return address;
}

Value Importer::convertBy(const CastExpr *expr) {
  const Expr *from = expr->getSubExpr();
  if (const auto *written = dyn_cast<ExplicitCastExpr>(expr))
    bindArraySizes(written->getTypeAsWritten());
  switch (expr->getCastKind()) {
  case CK_LValueToRValue:
    return rvalue(from);
  case CK_NoOp:
  case CK_BitCast:
  case CK_LValueBitCast:
  case CK_UserDefinedConversion:
  case CK_FunctionToPointerDecay:
    return evaluate(from);
  case CK_ArrayToPointerDecay: {
    Address first = decay(lvalue(from));
    // An array of one element may stand for a flexible member.
    if (const auto *array = ast.getAsConstantArrayType(from->getType());
        array && array->getZExtSize() > 1 && first.isInvariant() &&
        !first.isElement && array->isConstantSizeType())
      first.declaredBytes = ast.getTypeSizeInChars(array).getQuantity();
    return first;
  }
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
    return advance(from->getType()->isPointerType() ? pointer(from)
                                                    : lvalue(from),
                   offsetAlong(expr, from->getType()));
  case CK_BaseToDerived:
    return advance(asAddress(evaluate(from)),
                   -offsetAlong(expr, expr->getType()));
  case CK_NullToPointer:
    return Address{.base = 0};
  case CK_ToVoid:
    discard(from);
    return Undefined{};
  case CK_PointerToBoolean:
    return truthOf(rvalue(from));
  case CK_IntegralCast:
  case CK_IntegralToBoolean:
  case CK_IntegralToFloating:
  case CK_FloatingToIntegral:
  case CK_FloatingToBoolean:
  case CK_FloatingCast:
    // A long double constant is fine once it has been rounded.
    if (from->getType()->isSpecificBuiltinType(BuiltinType::LongDouble))
      if (std::optional<Scalar> constant = fold(expr))
        return *constant;
    return convert(scalar(from), from->getType(), expr->getType());
  default:
    return fail("the wafer cannot convert '" + from->getType().getAsString() +
                "' to '" + expr->getType().getAsString() +
                "'; convert it before the annotated statement");
  }
}

/// A prvalue gives its value, and a glvalue its address.
Value Importer::evaluate(const Expr *expr) {
  expr = unwrap(expr);
  At at(*this, expr);
  if (stopped())
    return Undefined{};
  if (onExpression)
    if (std::optional<Value> value = onExpression(expr))
      return *value;

  if (const auto *node = dyn_cast<CastExpr>(expr))
    return convertBy(node);
  if (const auto *node = dyn_cast<BinaryOperator>(expr))
    return binary(node);
  if (const auto *node = dyn_cast<UnaryOperator>(expr))
    return unary(node);
  if (const auto *node = dyn_cast<DeclRefExpr>(expr);
      node && !isa<EnumConstantDecl>(node->getDecl()))
    return variableAddress(node->getDecl());
  if (const auto *node = dyn_cast<ArraySubscriptExpr>(expr);
      node && node->getBase()->getType()->isPointerType()) {
    Address array = pointer(node->getBase());
    return element(array, index(node->getIdx()), node->getType());
  }
  if (const auto *node = dyn_cast<MemberExpr>(expr);
      node && !isa<EnumConstantDecl>(node->getMemberDecl())) {
    Address address = member(node);
    return node->isPRValue() ? load(address, node->getType()) : address;
  }
  if (const auto *node = dyn_cast<CallExpr>(expr))
    return call(node);
  if (const auto *node = dyn_cast<ConditionalOperator>(expr))
    return choose(
        expr, condition(node->getCond()),
        [&] { return evaluate(node->getTrueExpr()); },
        [&] { return evaluate(node->getFalseExpr()); });
  if (isa<CXXThisExpr>(expr))
    return thisAddress();
  if (const auto *node = dyn_cast<MaterializeTemporaryExpr>(expr))
    return lvalue(node->getSubExpr());
  if (const auto *node = dyn_cast<CompoundLiteralExpr>(expr)) {
    Address object = lvalue(node->getInitializer());
    return node->isPRValue() ? load(object, node->getType()) : object;
  }
  if (const auto *node = dyn_cast<InitListExpr>(expr);
      node && node->getNumInits() == 1)
    return evaluate(node->getInit(0));
  if (const auto *node = dyn_cast<StmtExpr>(expr)) {
    const CompoundStmt *body = node->getSubStmt();
    Scope scope(*this);
    for (const Stmt *statement : body->body()) {
      if (statement == body->body_back() && !node->getType()->isVoidType())
        return rvalue(cast<ValueStmt>(statement)->getExprStmt());
      execute(statement);
      if (scalars.constantOf(isJumping()) != 0)
        return unsupported(node);
    }
    return Undefined{};
  }
  if (isa<CXXNullPtrLiteralExpr, GNUNullExpr>(expr) ||
      (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr, InitListExpr>(expr) &&
       isPointer(expr->getType())))
    return Address{.base = 0};
  if (isa<CXXScalarValueInitExpr>(expr) && expr->getType()->isVoidType())
    return Undefined{};
  if (std::optional<Scalar> constant = fold(expr))
    return *constant;
  if (const auto *node = dyn_cast<UnaryExprOrTypeTraitExpr>(expr);
      node && node->getKind() == UETT_SizeOf) {
    if (node->isArgumentType())
      bindArraySizes(node->getArgumentType());
    else
      discard(node->getArgumentExpr());
    return sizeOf(node->getTypeOfArgument());
  }
  if (expr->getType()->isArithmeticType())
    scalarTypeOf(expr->getType());
  return unsupported(expr);
}

} // namespace wafer::frontend
