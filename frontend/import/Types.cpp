// Sizes, layouts and constants of C's types.

#include "frontend/import/Importer.h"

#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace wafer::frontend {

bool Importer::isPointer(QualType type) {
  return type->isPointerType() || type->isReferenceType() ||
         type->isNullPtrType();
}

bool Importer::isAggregate(QualType type) {
  return type->isRecordType() || type->isArrayType();
}

ScalarType Importer::scalarTypeOf(QualType type) {
  using enum ScalarType;
  if (type->hasBooleanRepresentation())
    return I1;
  if (type->isSpecificBuiltinType(BuiltinType::Float))
    return F32;
  if (type->isSpecificBuiltinType(BuiltinType::Double))
    return F64;
  if (isPointer(type))
    return I64;
  if (type->isIntegralOrEnumerationType() && !type->isBitIntType())
    for (ScalarType candidate : {I8, I16, I32, I64})
      if (ast.getTypeSize(type) == bitsOf(candidate))
        return candidate;
  fail("the wafer has no values of type '" +
       type.getUnqualifiedType().getAsString(ast.getPrintingPolicy()) +
       "'; use float or int");
  return I32;
}

Scalar Importer::sizeOf(QualType type) {
  if (const VariableArrayType *array = ast.getAsVariableArrayType(type)) {
    auto found = arrayBytes.find(array->getSizeExpr());
    if (found != arrayBytes.end())
      return found->second;
    fail("the size of this variable-length array type is not known here; "
         "declare a pointer of the type before the annotated statement");
    return scalars.integer(1);
  }
  if (type->isVoidType() || type->isFunctionType() || type->isIncompleteType())
    return scalars.integer(1);
  return scalars.integer(ast.getTypeSizeInChars(type).getQuantity());
}

void Importer::bindArraySizes(QualType type) {
  // Sizes behind a name were fixed where the name was declared.
  if (type.isNull() || !type->isVariablyModifiedType() ||
      isa<TypedefType, TypeOfExprType, DecltypeType, AutoType>(
          type.getTypePtr()))
    return;
  QualType inner = pointeeOf(ast, type);
  bindArraySizes(inner);
  const VariableArrayType *array = ast.getAsVariableArrayType(type);
  if (array && array->getSizeExpr()) {
    Scalar bytes = scalars.mul(index(array->getSizeExpr()), sizeOf(inner));
    arrayBytes[array->getSizeExpr()] = bytes;
  }
}

/// The sizes were fixed when the variable was declared, so they are passed to
/// the launch and not computed again.
void Importer::bindRootSizes(const ValueDecl *variable) {
  SmallVector<QualType> levels;
  for (QualType type = variable->getType().getNonReferenceType();
       !type.isNull() && type->isVariablyModifiedType();
       type = pointeeOf(ast, type))
    levels.push_back(type);

  for (unsigned depth = levels.size(); depth-- > 0;) {
    const VariableArrayType *array = ast.getAsVariableArrayType(levels[depth]);
    if (!array || !array->getSizeExpr() ||
        arrayBytes.contains(array->getSizeExpr()))
      continue;
    Scalar bytes = rootValue({variable, depth});
    arrayBytes[array->getSizeExpr()] = bytes;
    if (stopped() || array->getSizeExpr()->HasSideEffects(ast))
      continue;
    Scalar count = index(array->getSizeExpr());
    if (count.isInvariant() && !refusal)
      notes[bytes.host].likely =
          scalars.mul(count, sizeOf(array->getElementType())).host;
    refusal.reset();
  }
}

int64_t Importer::offsetOf(const FieldDecl *field) {
  return ast.toCharUnitsFromBits(ast.getFieldOffset(field)).getQuantity();
}

int64_t Importer::offsetOfBase(const CXXRecordDecl *derived, QualType base) {
  const CXXRecordDecl *record = base->getAsCXXRecordDecl();
  for (const CXXBaseSpecifier &specifier : derived->bases())
    if (!specifier.isVirtual() &&
        ast.hasSameUnqualifiedType(specifier.getType(), base))
      return ast.getASTRecordLayout(derived)
          .getBaseClassOffset(record)
          .getQuantity();
  fail("'" + record->getName() +
       "' is a virtual base class, whose place is known only at run time; take "
       "a reference to it before the annotated statement");
  return 0;
}

int64_t Importer::offsetAlong(const CastExpr *cast, QualType derived) {
  if (derived->isPointerType())
    derived = derived->getPointeeType();
  int64_t offset = 0;
  for (const CXXBaseSpecifier *step : cast->path()) {
    offset += offsetOfBase(derived->getAsCXXRecordDecl(), step->getType());
    derived = step->getType();
  }
  return offset;
}

bool Importer::collectLeaves(QualType type, int64_t offset,
                             SmallVectorImpl<Leaf> &leaves) {
  if (type->isArrayType()) {
    const ConstantArrayType *array = ast.getAsConstantArrayType(type);
    if (!array || array->getZExtSize() > mostLocalCells)
      return false;
    QualType inner = array->getElementType();
    int64_t size = ast.getTypeSizeInChars(inner).getQuantity();
    for (int64_t i = 0; i < array->getSExtSize(); ++i)
      if (!collectLeaves(inner, offset + i * size, leaves))
        return false;
    return true;
  }
  const RecordDecl *record = type->getAsRecordDecl();
  if (!record) {
    leaves.push_back({offset, type});
    return leaves.size() <= mostLocalCells;
  }
  if (const auto *derived = dyn_cast<CXXRecordDecl>(record))
    for (const CXXBaseSpecifier &base : derived->bases())
      if (!collectLeaves(base.getType(),
                         offset + offsetOfBase(derived, base.getType()),
                         leaves))
        return false;
  for (const FieldDecl *field : record->fields()) {
    if (field->isBitField() || record->isUnion())
      fail("'" + record->getName() +
           "' has a union or a bit-field in it, which the wafer cannot follow; "
           "copy the members that are needed before the annotated statement");
    if (!field->isZeroSize(ast) &&
        !collectLeaves(field->getType(), offset + offsetOf(field), leaves))
      return false;
  }
  return true;
}

std::optional<Scalar> Importer::scalarFrom(const APValue &value,
                                           QualType type) {
  if (value.isInt() && value.getInt().getBitWidth() <= 64)
    return scalars.constant(scalarTypeOf(type),
                            value.getInt().extOrTrunc(64).getZExtValue());
  if (value.isFloat() && (type->isSpecificBuiltinType(BuiltinType::Float) ||
                          type->isSpecificBuiltinType(BuiltinType::Double))) {
    ScalarType result = scalarTypeOf(type);
    return scalars.constant(
        result, floatWord(result, value.getFloat().convertToDouble()));
  }
  return std::nullopt;
}

void Importer::recordConstants(const APValue &value, QualType type,
                               Scalar address) {
  auto at = [&](int64_t offset) {
    return scalars.add(address, scalars.integer(offset));
  };
  if (value.isArray()) {
    QualType inner = ast.getAsArrayType(type)->getElementType();
    int64_t size = ast.getTypeSizeInChars(inner).getQuantity();
    for (unsigned i = 0; i < value.getArrayInitializedElts(); ++i)
      recordConstants(value.getArrayInitializedElt(i), inner, at(i * size));
  } else if (value.isStruct()) {
    for (const FieldDecl *field : type->getAsRecordDecl()->fields())
      if (!field->isMutable() && !field->isBitField())
        recordConstants(value.getStructField(field->getFieldIndex()),
                        field->getType(), at(offsetOf(field)));
  } else if (type->isBuiltinType() || type->isEnumeralType()) {
    if (std::optional<Scalar> constant = scalarFrom(value, type))
      constantCells[address.host] = *constant;
  }
}

} // namespace wafer::frontend
