// The containers that are known by meaning, since their own code may allocate,
// and std::swap. callContainer lists them. Both libstdc++ and libc++ lay a
// vector out as three pointers: its first element, its end and its capacity.

#include "frontend/import/Importer.h"

#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace wafer::frontend {

static constexpr int64_t pointerBytes = 8;

static bool isStandard(const CXXRecordDecl *record, StringRef name) {
  return record && record->isInStdNamespace() && record->getIdentifier() &&
         record->getName() == name;
}

QualType Importer::vectorElement(QualType type) {
  const auto *record = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      type->getAsCXXRecordDecl());
  if (!isStandard(record, "vector") || !record->isCompleteDefinition() ||
      ast.getTypeSizeInChars(type).getQuantity() != 3 * pointerBytes)
    return {};
  QualType inner = record->getTemplateArgs()[0].getAsType();
  return inner->isBooleanType() ? QualType() : inner;
}

Address Importer::vectorData(const Address &vector) {
  return asAddress(load(vector, ast.VoidPtrTy));
}

Cell Importer::vectorBytesCell(const Address &vector, QualType elementType) {
  auto pointerAt = [&](int64_t offset) {
    Cell cell = hostCell(advance(vector, offset), ast.VoidPtrTy);
    return scalars.host(hostCells.at(cell).load);
  };
  Scalar begin = pointerAt(0), end = pointerAt(pointerBytes);
  Scalar bytes = scalars.sub(end, begin);
  vectorEnds[begin.host] = end.host;
  Cell cell{Cell::Kind::VectorBytes, hostValueOf(vector).host};
  StringRef name = strings.save(vector.name + ".size()");
  if (hostCells.try_emplace(cell, HostCell{bytes, noHostValue, name}).second)
    notes[bytes.host] = {.name = name.str(),
                         .unit = *scalars.constantOf(sizeOf(elementType))};
  return cell;
}

Scalar Importer::vectorBytes(const Address &vector, QualType elementType) {
  if (vector.isInvariant())
    return asScalar(valueOf(vectorBytesCell(vector, elementType)));

  SmallVector<Value> sizes;
  for (HostId base : vector.possibleBases()) {
    if (vector.offset.isInvariant()) {
      sizes.push_back(vectorBytes(
          {.base = base, .offset = vector.offset, .name = vector.name},
          elementType));
    } else if (auto end = vectorEnds.find(base); end != vectorEnds.end()) {
      Scalar bytes = scalars.host({.kind = HostValue::Kind::RowBytes,
                                   .word = 3 * pointerBytes,
                                   .operands = {base, end->second}});
      notes[bytes.host] = {.name = (vector.name + "[0].size()").str(),
                           .unit = *scalars.constantOf(sizeOf(elementType))};
      assume(scalars.test(Opcode::LessEqual, scalars.integer(0), bytes),
             "the rows of '" + vector.name + "' differ in length");
      sizes.push_back(bytes);
    }
  }
  if (sizes.empty() || sizes.size() != vector.possibleBases().size())
    return asScalar(fail("the size of this vector may vary from cell to cell; "
                         "read it before the annotated statement"));
  return assumeEqual(sizes, strings.save(vector.name + ".size()"));
}

/// As vectorBytes, but an invariant: vectors that take turns are taken to be of
/// one size.
Scalar Importer::commonBytes(const Address &vector, QualType elementType) {
  Scalar bytes = vectorBytes(vector, elementType);
  if (bytes.isInvariant() || stopped())
    return bytes;
  SmallVector<Cell> family = {vectorBytesCell(vector, elementType)};
  for (size_t i = 0; i < family.size(); ++i)
    for (auto [one, other] : swappedSizes)
      if (one == family[i] && !llvm::is_contained(family, other))
        family.push_back(other);
  return assumeEqual(
      llvm::map_to_vector(
          family, [&](Cell cell) { return hostCells.at(cell).initial; }),
      nameOf(family.front()));
}

void Importer::assignVector(const Address &to, const Address &from,
                            QualType elementType) {
  if (!elementType.isTriviallyCopyableType(ast) &&
      vectorElement(elementType).isNull()) {
    fail("the wafer cannot copy the elements of this vector; copy their "
         "members in a loop");
    return;
  }
  Scalar bytes = commonBytes(from, elementType),
         room = commonBytes(to, elementType);
  assume(scalars.test(Opcode::Equal, bytes, room),
         "assigning '" + from.name + "' to '" + to.name +
             "' would resize it; give both the same size before the loop");
  Address target = vectorData(to), source = vectorData(from);
  forEachElement(target, scalars.div(bytes, sizeOf(elementType)),
                 [&](Scalar i) {
                   copy(element(target, i, elementType),
                        element(source, i, elementType), elementType);
                 });
}

Value Importer::callVector(const CallExpr *expr, const CXXMethodDecl *method,
                           const Address &vector, Arguments arguments,
                           const Address &result) {
  QualType owner = ast.getCanonicalTagType(method->getParent());
  QualType type = vectorElement(owner);
  std::string name = method->getNameAsString();
  auto size = [&] {
    return scalars.div(vectorBytes(vector, type), sizeOf(type));
  };
  // Its rows may be asked for their common size.
  if (vector.isInvariant() && !vectorElement(type).isNull())
    vectorBytesCell(vector, type);

  if (name == "operator[]" || name == "at") {
    Address data = vectorData(vector);
    return element(data, index(arguments[0]), type);
  }
  if (name == "data")
    return vectorData(vector);
  if (name == "size")
    return size();
  if (name == "empty")
    return scalars.test(Opcode::Equal, size(), scalars.integer(0));
  if (name == "front")
    return element(vectorData(vector), scalars.integer(0), type);
  if (name == "back") {
    Scalar last = scalars.sub(size(), scalars.integer(1));
    return element(vectorData(vector), last, type);
  }
  if (name == "begin" || name == "cbegin")
    return iteratorResult(vectorData(vector), expr->getType(), result);
  if (name == "end" || name == "cend") {
    Scalar bytes = vectorBytes(vector, type);
    return iteratorResult(advance(vectorData(vector), bytes), expr->getType(),
                          result);
  }
  if (name == "swap") {
    swap(vector, lvalue(arguments[0]), owner);
    return Undefined{};
  }
  if (method->isCopyAssignmentOperator()) {
    assignVector(vector, lvalue(arguments[0]), type);
    return vector;
  }
  return failAsHostWork(
      "'std::vector::" + name +
      "' may allocate or free memory, which the wafer cannot do; size "
      "vectors before the annotated statement, and swap or copy them "
      "inside it");
}

std::optional<Value> Importer::callContainer(const CallExpr *expr,
                                             const CXXMethodDecl *method,
                                             const Address &self,
                                             Arguments arguments,
                                             const Address &result) {
  QualType owner = ast.getCanonicalTagType(method->getParent());
  if (!vectorElement(owner).isNull())
    return callVector(expr, method, self, arguments, result);
  if (method->getParent()->isInStdNamespace() && method->getIdentifier() &&
      method->getName() == "swap" && swapsMemberwise(owner)) {
    swap(self, lvalue(arguments[0]), owner);
    return Undefined{};
  }
  return std::nullopt;
}

/// Whether swapping two objects only exchanges their members.
bool Importer::swapsMemberwise(QualType type) {
  type = ast.getBaseElementType(type);
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (!record || type.isTriviallyCopyableType(ast) ||
      !vectorElement(type).isNull() || isStandard(record, "unique_ptr") ||
      isStandard(record, "shared_ptr") || isStandard(record, "valarray"))
    return true;
  auto movesInItsOwnWay = [](const CXXMethodDecl *method) {
    const auto *constructor = dyn_cast<CXXConstructorDecl>(method);
    return method->isUserProvided() &&
           (method->isMoveAssignmentOperator() ||
            isa<CXXDestructorDecl>(method) ||
            (constructor && constructor->isMoveConstructor()));
  };
  return record->hasMoveConstructor() && record->hasMoveAssignment() &&
         llvm::none_of(record->methods(), movesInItsOwnWay) &&
         llvm::all_of(record->bases(),
                      [&](const CXXBaseSpecifier &base) {
                        return swapsMemberwise(base.getType());
                      }) &&
         llvm::all_of(record->fields(), [&](const FieldDecl *field) {
           return swapsMemberwise(field->getType());
         });
}

void Importer::swap(const Address &a, const Address &b, QualType type) {
  if (QualType inner = vectorElement(type); !inner.isNull()) {
    if (!a.isInvariant() || !b.isInvariant()) {
      fail("the wafer can swap two vectors only if both are at fixed places; "
           "swap pointers to them instead");
      return;
    }
    Cell first = vectorBytesCell(a, inner), second = vectorBytesCell(b, inner);
    learned |= swappedSizes.emplace(first, second).second;
    swappedSizes.emplace(second, first);
    Value bytes = valueOf(first);
    state[first] = valueOf(second);
    state[second] = bytes;
    for (int64_t offset = 0; offset < 3 * pointerBytes; offset += pointerBytes)
      swap(advance(a, offset), advance(b, offset), ast.VoidPtrTy);
  } else if (isAggregate(type)) {
    forEachPart(a, b, type, &Importer::swap);
  } else {
    Value first = load(a, type), second = load(b, type);
    store(a, type, second);
    store(b, type, first);
  }
}

} // namespace wafer::frontend
