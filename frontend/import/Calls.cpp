// Calls: known by meaning, inlined, or refused.

#include "frontend/import/Importer.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace wafer::frontend {

/// The name by which a function of the C or C++ library is known; else empty.
static StringRef libraryName(const FunctionDecl *function) {
  if (!function->getIdentifier() || isa<CXXMethodDecl>(function))
    return "";
  StringRef name = function->getName();
  if (name.consume_front("__builtin_"))
    return name;
  const FunctionDecl *definition = function->getDefinition();
  if (!definition)
    return function->getBuiltinID() ||
                   isInSystemHeader(function->getCanonicalDecl())
               ? name
               : "";
  bool isStandard = function->isExternC() ||
                    function->getQualifiedNameAsString().starts_with("std::");
  return isStandard && isInSystemHeader(definition) ? name : "";
}

/// What goes wrong in such a function is a fault of its arguments.
static bool isAccessor(const FunctionDecl *function) {
  QualType result = function->getReturnType();
  return function->getOverloadedOperator() == OO_Subscript ||
         (result->isReferenceType() &&
          result->getPointeeType()->isScalarType());
}

Undefined Importer::refuseOpaque(const FunctionDecl *callee) {
  std::string name = callee->getQualifiedNameAsString();
  if (StringRef plain = name; plain.consume_front("__builtin_"))
    name = plain.str();
  if (!callee->getBuiltinID() && !isInSystemHeader(callee->getCanonicalDecl()))
    return failAsHostWork(
        "the body of '" + name +
        "' is not in this translation unit, so it cannot run on the "
        "wafer; define it in a header, or put the pragma on the loops "
        "inside it");
  if (name.find("rand") != std::string::npos)
    return failAsHostWork(
        "'" + name +
        "' changes its generator at each call, so results would depend "
        "on the order of cells; fill an array with the numbers before "
        "the annotated statement");
  return failAsHostWork(
      "'" + name +
      "' cannot run on the wafer; move the call out of the annotated "
      "statement");
}

Value Importer::inlineCall(const Expr *site, const FunctionDecl *callee,
                           const Address &self, Arguments arguments,
                           Address result) {
  const FunctionDecl *definition = nullptr;
  if (!callee->hasBody(definition) || !definition->getBody() ||
      callee->isVariadic() || arguments.size() != definition->getNumParams())
    return refuseOpaque(callee);
  std::string name = callee->getNameAsString();
  if (calls.size() >= deepestCall)
    return fail(
        "calls to '" + name + "' nest more than " + Twine(deepestCall) +
        " deep; the wafer inlines every call, so write a recursion as a "
        "loop");

  // Temporaries among the arguments outlive the call, since it may return a
  // reference to one.
  Frame frame{definition, self};
  for (auto [parameter, argument] :
       llvm::zip(definition->parameters(), arguments)) {
    QualType type = parameter->getType();
    Address address;
    if (type->isReferenceType()) {
      address = lvalue(argument);
    } else {
      address = newLocal(argument, type, parameter->getName());
      initialise(address, type, argument);
    }
    frame.variables[parameter] = address;
  }

  mlir::Location callSite = scalars.location;
  bool wasStopped = stopped();
  llvm::SaveAndRestore inCall(context, contextFor(site));
  Scope scope(*this);
  QualType resultType = definition->getReturnType();
  bool returnsValue = !resultType->isVoidType() && !isAggregate(resultType);
  frame.result = returnsValue ? newLocal(definition, resultType) : result;
  frame.returned = newFlag(definition, "returned");
  frames.push_back(std::move(frame));
  calls.push_back({site->getExprLoc(), name});
  for (const ParmVarDecl *parameter : definition->parameters())
    bindArraySizes(parameter->getType());
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(definition))
    initialiseMembers(constructor);
  execute(definition->getBody());
  // Whatever stops the library's own code, the user cannot change it.
  if (refusal && isInSystemHeader(definition) &&
      refusal->location == callSite && !refusal->suggestsPrecision &&
      !wasStopped && !isAccessor(definition))
    *refusal = {callSite,
                "'" + callee->getQualifiedNameAsString() +
                    "' cannot run on the wafer; move the call out of the "
                    "annotated statement",
                /*isHostWork=*/true};
  Value value =
      returnsValue ? load(frames.back().result, resultType) : Undefined{};
  calls.pop_back();
  frames.pop_back();
  return value;
}

Value Importer::call(const CallExpr *expr, const Address &result) {
  const FunctionDecl *callee = expr->getDirectCallee();
  Arguments arguments(expr->getArgs(), expr->getNumArgs());
  if (!callee && !isa<CXXMemberCallExpr>(expr) &&
      !isa<CXXPseudoDestructorExpr>(expr->getCallee()->IgnoreParens()))
    callee = pointer(expr->getCallee()).function;
  if (!callee)
    return failAsHostWork(
        "the function called here is chosen at run time; call it by "
        "name, or pass it as a template argument or lambda");
  if (expr->isPRValue() && (callee->isConstexpr() || callee->getBuiltinID()))
    if (std::optional<Scalar> constant = fold(expr))
      return *constant;

  if (StringRef name = libraryName(callee); !name.empty())
    if (std::optional<Value> value = callLibrary(name, expr, result))
      return *value;
  const auto *method = dyn_cast<CXXMethodDecl>(callee);
  const auto *access =
      dyn_cast<MemberExpr>(expr->getCallee()->IgnoreParenImpCasts());
  if (method && method->isStatic() && access)
    member(access);
  if (method && method->isStatic() && isa<CXXOperatorCallExpr>(expr))
    discard(arguments.consume_front());
  if (!method || !method->isImplicitObjectMemberFunction())
    return inlineCall(expr, callee, {}, arguments, result);

  const auto *memberCall = dyn_cast<CXXMemberCallExpr>(expr);
  const Expr *object = memberCall ? memberCall->getImplicitObjectArgument()
                                  : arguments.consume_front();

  if (method->isVirtual() && !(access && access->hasQualifier()) &&
      !declaresSameEntity(
          method->getDevirtualizedMethod(object, /*IsAppleKext=*/false),
          method))
    return failAsHostWork(
        "'" + method->getNameAsString() +
        "' is virtual, so the function called here is chosen at run "
        "time; mark it or its class 'final', or put the pragma inside "
        "each override");

  Address self =
      object->getType()->isPointerType() ? pointer(object) : lvalue(object);
  if (std::optional<Value> value =
          callContainer(expr, method, self, arguments, result))
    return *value;
  if (method->isTrivial() && (method->isCopyAssignmentOperator() ||
                              method->isMoveAssignmentOperator())) {
    copy(self, lvalue(arguments[0]),
         ast.getCanonicalTagType(method->getParent()));
    return self;
  }
  return inlineCall(expr, method, self, arguments, result);
}

} // namespace wafer::frontend
