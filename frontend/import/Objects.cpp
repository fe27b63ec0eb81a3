// Declarations, initialisers and constructors.

#include "frontend/import/Importer.h"

#include "clang/AST/Attr.h"

using namespace clang;

namespace wafer::frontend {

bool Importer::checkLocalType(QualType type) {
  const CXXRecordDecl *record =
      ast.getBaseElementType(type)->getAsCXXRecordDecl();
  if (!record || !record->hasDefinition() || record->hasTrivialDestructor())
    return true;
  failAsHostWork(
      "this creates a '" + record->getQualifiedNameAsString() +
      "', whose destructor cannot run on the wafer; create it before the "
      "annotated statement, or use a reference");
  return false;
}

void Importer::initialiseFromList(const Address &address, QualType type,
                                  Arguments elements, const Expr *filler) {
  if (const ConstantArrayType *array = ast.getAsConstantArrayType(type)) {
    QualType inner = array->getElementType();
    for (size_t i = 0; i < array->getZExtSize() && !stopped(); ++i) {
      Address place = element(address, scalars.integer(i), inner);
      if (const Expr *value = i < elements.size() ? elements[i] : filler)
        initialise(place, inner, value);
      else
        zero(place, inner);
    }
    return;
  }
  const RecordDecl *record = type->getAsRecordDecl();
  if (const auto *derived = dyn_cast<CXXRecordDecl>(record))
    for (const CXXBaseSpecifier &base : derived->bases())
      initialise(advance(address, offsetOfBase(derived, base.getType())),
                 base.getType(), elements.consume_front());
  for (auto [field, value] : llvm::zip(record->fields(), elements)) {
    // `this` in a default initialiser is the new object, which has no frame.
    if (!value ||
        (isa<CXXDefaultInitExpr>(value) && !value->isEvaluatable(ast)))
      fail("member '" + field->getName() +
           "' has no initialiser that the wafer can evaluate; give it one");
    else
      initialise(memberAddress(address, field), field->getType(), value);
  }
}

void Importer::initialise(const Address &address, QualType type,
                          const Expr *expr) {
  expr = unwrap(expr);
  At at(*this, expr);
  if (stopped())
    return;
  if (type->isReferenceType())
    return store(address, type, lvalue(expr));
  if (!isAggregate(type))
    return store(address, type, rvalue(expr));
  if (expr->isGLValue())
    return copy(address, lvalue(expr), type);

  if (const auto *node = dyn_cast<CXXConstructExpr>(expr))
    return construct(address, node);
  if (const auto *node = dyn_cast<CallExpr>(expr))
    return void(call(node, address));
  if (const auto *node = dyn_cast<InitListExpr>(expr)) {
    if (node->isTransparent())
      return initialise(address, type, node->getInit(0));
    return initialiseFromList(address, type, node->inits(),
                              node->getArrayFiller());
  }
  if (const auto *node = dyn_cast<CXXParenListInitExpr>(expr))
    return initialiseFromList(address, type, node->getInitExprs(),
                              node->getArrayFiller());
  // Both standard libraries hold a pointer and a length.
  if (const auto *node = dyn_cast<CXXStdInitializerListExpr>(expr)) {
    const Expr *array = node->getSubExpr();
    store(address, ast.VoidPtrTy, decay(lvalue(array)));
    return store(
        advance(address, sizeOf(ast.VoidPtrTy)), ast.getSizeType(),
        scalars.integer(
            ast.getAsConstantArrayType(array->getType())->getSExtSize()));
  }
  if (const auto *node = dyn_cast<LambdaExpr>(expr))
    return initialiseFromList(
        address, type, {node->capture_init_begin(), node->capture_init_end()},
        nullptr);
  if (const auto *node = dyn_cast<ArrayInitLoopExpr>(expr))
    return copy(address, lvalue(node->getCommonExpr()->getSourceExpr()), type);
  if (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr>(expr))
    return zero(address, type);
  if (const auto *node = dyn_cast<CastExpr>(expr);
      node && isAggregate(node->getSubExpr()->getType()) &&
      ast.hasSameUnqualifiedType(type, node->getSubExpr()->getType()))
    return initialise(address, type, node->getSubExpr());
  if (const auto *node = dyn_cast<CompoundLiteralExpr>(expr))
    return initialise(address, type, node->getInitializer());
  if (const auto *node = dyn_cast<ConditionalOperator>(expr))
    return branch(
        condition(node->getCond()),
        [&] { initialise(address, type, node->getTrueExpr()); },
        [&] { initialise(address, type, node->getFalseExpr()); });
  if (const auto *node = dyn_cast<BinaryOperator>(expr)) {
    if (!node->isCommaOp())
      return copy(address, asAddress(binary(node)), type);
    discard(node->getLHS());
    return initialise(address, type, node->getRHS());
  }
  if (const auto *node = dyn_cast<MemberExpr>(expr))
    return copy(address, member(node), type);
  unsupported(expr);
}

void Importer::construct(const Address &address, const CXXConstructExpr *expr) {
  const CXXConstructorDecl *constructor = expr->getConstructor();
  QualType type = expr->getType();
  if (expr->requiresZeroInitialization())
    zero(address, type);
  if (constructor->isTrivial()) {
    if (constructor->isCopyOrMoveConstructor())
      copy(address, lvalue(expr->getArg(0)), type);
    return;
  }
  Arguments arguments(expr->getArgs(), expr->getNumArgs());
  int64_t total = ast.getTypeSizeInChars(type).getQuantity();
  int64_t size =
      ast.getTypeSizeInChars(ast.getBaseElementType(type)).getQuantity();
  for (int64_t offset = 0; offset < total; offset += size)
    inlineCall(expr, constructor, advance(address, offset), arguments, {});
}

void Importer::initialiseMembers(const CXXConstructorDecl *constructor) {
  Address self = frames.back().self;
  for (const CXXCtorInitializer *initialiser : constructor->inits()) {
    const Expr *value = initialiser->getInit();
    if (const FieldDecl *field = initialiser->getMember())
      initialise(memberAddress(self, field), field->getType(), value);
    else if (const Type *base = initialiser->getBaseClass())
      initialise(advance(self, offsetOfBase(constructor->getParent(),
                                            QualType(base, 0))),
                 value->getType(), value);
    else if (initialiser->isDelegatingInitializer())
      initialise(self, value->getType(), value);
    else
      unsupported(value);
  }
}

void Importer::declare(const VarDecl *variable) {
  QualType type = variable->getType();
  const Expr *value = variable->getInit();
  if (variable->hasExternalStorage())
    return;
  if (variable->hasAttr<CleanupAttr>())
    return void(failAsHostWork("the cleanup of '" + variable->getName() +
                               "' cannot run on the wafer; declare it before "
                               "the annotated statement"));
  if (isDeclaredOnHost(variable))
    return reassign(variable);
  bindArraySizes(type);
  if (variable->isStaticLocal() &&
      (!type.isConstant(ast) ||
       (value && !value->isConstantInitializer(ast, /*ForRef=*/false))))
    failAsHostWork(
        "static variable '" + variable->getName() +
        "' is declared inside the annotated statement; declare it before");

  Address address;
  if (type->isReferenceType()) {
    address = lvalue(value);
    if (address.isLocal() && address.name == extremeName)
      boundExtremes.insert(address.local);
  } else {
    address = newLocal(variable, type, variable->getName());
    frames.back().variables[variable] = address;
    std::optional<Scalar> constant;
    if (value && variable->isConstexpr())
      constant = fold(value);
    if (constant)
      store(address, type, *constant);
    else if (value)
      initialise(address, type, value);
    // An invariant reaches the CSL under the first name that it was given.
    Value stored = valueOf({Cell::Kind::Local, address.local});
    if (const auto *number = std::get_if<Scalar>(&stored);
        number && number->isInvariant() && !scalars.constantOf(*number) &&
        !isAggregate(type) && calls.empty() && notes[number->host].name.empty())
      notes[number->host].name = variable->getName();
  }
  frames.back().variables[variable] = address;
  if (const auto *parts = dyn_cast<DecompositionDecl>(variable))
    for (const BindingDecl *binding : parts->flat_bindings())
      if (const VarDecl *holder = binding->getHoldingVar())
        declare(holder);
}

} // namespace wafer::frontend
