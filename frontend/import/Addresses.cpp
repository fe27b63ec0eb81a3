// Where variables, members and elements are.

#include "frontend/import/Importer.h"

using namespace clang;

namespace wafer::frontend {

Address Importer::newLocal(const void *node, StringRef name) {
  auto [position, isNew] =
      localIds.try_emplace({{context, node}, name}, localNames.size());
  if (isNew)
    localNames.push_back(name);
  liveLocals.push_back(position->second);
  return {.local = position->second, .name = name};
}

Address Importer::newLocal(const void *node, QualType type, StringRef name) {
  Address address = newLocal(node, name);
  SmallVector<Leaf> leaves;
  if (!checkLocalType(type))
    return address;
  if (!collectLeaves(type, 0, leaves))
    fail("this local array is too large for the wafer, or its size is not a "
         "constant; declare it before the annotated statement");
  for (const Leaf &leaf : leaves)
    state[{Cell::Kind::Local, address.local, leaf.offset}] = Undefined{};
  return address;
}

Cell Importer::newFlag(const void *node, StringRef name) {
  Cell cell{Cell::Kind::Local, newLocal(node, name).local};
  state[cell] = scalars.boolean(false);
  return cell;
}

Scalar Importer::rootValue(Root root) {
  Word position = llvm::find(roots, root) - roots.begin();
  if (position == Word(roots.size())) {
    roots.push_back(root);
    restarts |= referents.contains(root.variable);
  }
  return scalars.host({.kind = HostValue::Kind::Root, .word = position});
}

Address Importer::hostAddress(Scalar address, StringRef name) {
  HostNote &note = notes[address.host];
  if (note.name.empty())
    note.name = name;
  note.isPointer = true;
  return {.base = address.host, .name = name};
}

Address Importer::rootAddress(const VarDecl *variable) {
  variable = variable->getCanonicalDecl();
  if (std::optional<Address> referent = referentOf(variable))
    return *referent;
  Scalar address = rootValue({variable});
  bool isNew = !notes.contains(address.host);
  Address result = hostAddress(address, variable->getName());
  bindRootSizes(variable);
  QualType type = variable->getMostRecentDecl()->getType();
  if (!isNew || type->isReferenceType() || type->isIncompleteType() ||
      !type->isConstantSizeType())
    return result;

  int64_t size = ast.getTypeSizeInChars(type).getQuantity();
  if (type->isArrayType())
    extents[address.host] = size;
  const Expr *initial = variable->getAnyInitializer();
  if (type.isConstant(ast) && !type.isVolatileQualified() &&
      !isa<ParmVarDecl>(variable) && size <= 8 * mostLocalCells && initial &&
      !initial->isValueDependent()) {
    Expr::EvalResult folded;
    if (initial->EvaluateAsRValue(folded, ast) && !folded.HasSideEffects)
      recordConstants(folded.Val, type, address);
  }
  return result;
}

/// The address of a variable (or of `this`, for null), if the statement also
/// names it. One object must have one address, or an assignment by one name
/// would not show under the other.
std::optional<Address> Importer::addressIfNamed(const ValueDecl *variable) {
  const auto *declared = dyn_cast_or_null<VarDecl>(variable);
  if (declared) {
    variable = declared->getCanonicalDecl();
    if (std::optional<Address> referent = referentOf(declared))
      return referent;
  }
  if (llvm::is_contained(roots, Root{variable}) && (declared || !variable))
    return declared ? rootAddress(declared) : hostAddress(rootValue({}), "");
  referents.insert(variable);
  return std::nullopt;
}

/// For `Grid &old = grid` or `auto &cells = grid.cells` before the statement.
std::optional<Address> Importer::referentOf(const VarDecl *reference) {
  if (!reference->getType()->isLValueReferenceType() ||
      !reference->isLocalVarDecl() || !reference->hasLocalStorage() ||
      !reference->hasInit() || reference->getDeclContext() != region.function)
    return std::nullopt;
  SmallVector<const FieldDecl *> members;
  const Expr *object = reference->getInit()->IgnoreParenNoopCasts(ast);
  while (const auto *access = dyn_cast<MemberExpr>(object)) {
    const auto *field = dyn_cast<FieldDecl>(access->getMemberDecl());
    object = access->getBase()->IgnoreParens();
    if (!field || field->getType()->isReferenceType() ||
        field->getParent()->isUnion() ||
        (access->isArrow() && !isa<CXXThisExpr>(object)))
      return std::nullopt;
    members.push_back(field);
  }
  const auto *name = dyn_cast<DeclRefExpr>(object);
  if (name ? name->getDecl() == reference || name->isNonOdrUse()
           : !isa<CXXThisExpr>(object))
    return std::nullopt;
  std::optional<Address> address =
      addressIfNamed(name ? name->getDecl() : nullptr);
  for (const FieldDecl *field : llvm::reverse(members))
    if (address)
      address = memberAddress(*address, field);
  if (address)
    address->name = reference->getName();
  return address;
}

/// A lambda of the annotated function nearly always refers to the variables of
/// this very call, which the launch checks.
Address Importer::unifyCapture(const ValueDecl *variable, Address captured) {
  const DeclContext *home =
      variable ? variable->getDeclContext()
               : frames.back().function->getParent()->getParent();
  if (home != region.function || !captured.isInvariant() || stopped())
    return captured;
  Address own = addressIfNamed(variable).value_or(
      firstCaptures.try_emplace(variable, captured).first->second);
  if (own != captured)
    assume(scalars.test(Opcode::Equal, hostValueOf(own), hostValueOf(captured)),
           "a lambda that it calls has captured another '" +
               (variable ? variable->getName() : "this") +
               "' than the statement uses");
  return own;
}

/// Inside an inlined lambda, a captured variable (or `this`, for null) is a
/// member of the closure.
std::optional<Address> Importer::capturedAddress(const ValueDecl *variable) {
  const auto *method = dyn_cast<CXXMethodDecl>(frames.back().function);
  if (frames.size() == 1 || !method || !method->getParent()->isLambda())
    return std::nullopt;
  llvm::DenseMap<const ValueDecl *, FieldDecl *> captures;
  FieldDecl *field = nullptr;
  method->getParent()->getCaptureFields(captures, field);
  if (variable)
    field = captures.lookup(variable);
  if (!field)
    return std::nullopt;
  Address closure = frames.back().self;
  if (!closure.isLocal())
    closures.insert(method->getParent());
  Address capture = advance(closure, offsetOf(field));
  capture.name = variable ? variable->getName() : "";
  if (field->getType()->isReferenceType() ||
      (!variable && field->getType()->isPointerType()))
    return unifyCapture(variable, asAddress(load(capture, field->getType())));
  return capture;
}

Address Importer::thisAddress() {
  if (std::optional<Address> captured = capturedAddress(nullptr))
    return *captured;
  if (frames.size() > 1)
    return frames.back().self;
  return hostAddress(rootValue({}), "");
}

Address Importer::variableAddress(const ValueDecl *declaration) {
  if (const auto *function = dyn_cast<FunctionDecl>(declaration))
    return {.function = function};
  const auto &variables = frames.back().variables;
  if (auto found = variables.find(declaration); found != variables.end())
    return found->second;
  if (std::optional<Address> captured = capturedAddress(declaration))
    return *captured;
  if (const auto *binding = dyn_cast<BindingDecl>(declaration)) {
    if (!variables.contains(binding->getDecomposedDecl()))
      return hostAddress(rootValue({binding}), binding->getName());
    return lvalue(binding->getBinding());
  }
  const auto *variable = dyn_cast<VarDecl>(declaration);
  if (variable && (frames.size() == 1 || variable->hasGlobalStorage()))
    return rootAddress(variable);
  return asAddress(fail("'" + declaration->getNameAsString() +
                        "' cannot be reached from the annotated statement; "
                        "pass it as an argument, or capture it"));
}

Address Importer::advance(Address address, Scalar bytes) {
  address.offset = scalars.add(address.offset, bytes);
  return address;
}

Address Importer::advance(Address address, int64_t bytes) {
  return advance(std::move(address), scalars.integer(bytes));
}

Address Importer::memberAddress(Address object, const FieldDecl *field) {
  if (field->isBitField() || field->getParent()->isUnion())
    fail("'" + field->getName() +
         "' is a bit-field or part of a union, which the wafer cannot follow; "
         "copy it to a variable before the annotated statement");
  Address address = advance(std::move(object), offsetOf(field));
  if (!ast.getSourceManager().isInSystemHeader(field->getLocation()) &&
      !field->getName().empty())
    address.name = address.name.empty()
                       ? field->getName()
                       : strings.save(address.name + "." + field->getName());
  return address;
}

/// An array that is a member of a structure is an array of its own.
Address Importer::decay(Address array) {
  if (array.isInvariant() && !array.isElement)
    return hostAddress(hostValueOf(array), array.name);
  return array;
}

Address Importer::element(Address array, Scalar index, QualType type) {
  array.isElement = true;
  return advance(std::move(array), scalars.mul(index, sizeOf(type)));
}

Scalar Importer::hostValueOf(const Address &address) {
  return scalars.add(scalars.host(address.base), address.offset);
}

mlir::Value Importer::bufferOf(const Address &address) {
  if (address.buffer)
    return address.buffer;
  return scalars.bufferAt(std::max(address.base, 0));
}

} // namespace wafer::frontend
