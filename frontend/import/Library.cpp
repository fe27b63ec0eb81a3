// The library functions that are known by meaning.

#include "frontend/import/Importer.h"

#include "frontend/import/Formulas.h"

using namespace clang;

namespace wafer::frontend {

static std::optional<Opcode> mathOpcode(StringRef name) {
  using enum Opcode;
  static const llvm::StringMap<Opcode> opcodes = {
      {"abs", Abs},
      {"fmin", FloatMin},
      {"fmax", FloatMax},
#define MATH_FUNCTION(NAME, FUNCTION, ARGUMENTS, OP, CSL) {#FUNCTION, NAME},
#include "runtime/image/Operations.def"
  };
  auto found = opcodes.find(name);
  if (found == opcodes.end() && name.consume_back("f"))
    found = opcodes.find(name);
  if (found == opcodes.end())
    return std::nullopt;
  return found->second;
}

static std::string functionsOfWafer() {
  SmallVector<StringRef> names;
#define MATH_FUNCTION(NAME, FUNCTION, ARGUMENTS, OP, CSL)                      \
  if (!isHostOnly(Opcode::NAME))                                               \
    names.push_back(#FUNCTION);
#include "runtime/image/Operations.def"
  return llvm::join(names, ", ");
}

std::optional<Value> Importer::callMath(StringRef name, const CallExpr *expr) {
  using enum Opcode;
  if (!llvm::all_of(expr->arguments(), [](const Expr *argument) {
        return argument->getType()->isArithmeticType();
      }))
    return std::nullopt;
  if (isOneOf(name, {"abs", "labs", "llabs"}) &&
      expr->getType()->isIntegerType()) {
    Scalar value = scalar(expr->getArg(0));
    Scalar zero = scalars.constant(value.type, 0);
    return scalars.select(scalars.test(Less, value, zero),
                          scalars.sub(zero, value), value);
  }
  QualType first = expr->getArg(0)->getType();
  if (name == "isinf_sign" && first->isRealFloatingType()) {
    Formulas formulas(scalars, scalarTypeOf(first));
    Scalar value = scalar(expr->getArg(0));
    ScalarType type = scalarTypeOf(expr->getType());
    Scalar size = scalars.convert(formulas.classify("isinf", value), type);
    return scalars.select(formulas.classify("signbit", value),
                          scalars.sub(scalars.constant(type, 0), size), size);
  }
  if (isOneOf(name, {"isnan", "isinf", "isfinite", "signbit"}) &&
      first->isRealFloatingType())
    return scalars.convert(Formulas(scalars, scalarTypeOf(first))
                               .classify(name, scalar(expr->getArg(0))),
                           scalarTypeOf(expr->getType()));
  if (!Formulas::defines(name) && Formulas::defines(name.drop_back()) &&
      name.ends_with("f"))
    name = name.drop_back();
  std::optional<Opcode> opcode = mathOpcode(name);
  if ((!opcode && !Formulas::defines(name)) ||
      !expr->getType()->isRealFloatingType())
    return std::nullopt;

  ScalarType type = scalarTypeOf(expr->getType());
  SmallVector<Scalar, 3> operands;
  for (const Expr *argument : expr->arguments())
    operands.push_back(
        convert(scalar(argument), argument->getType(), expr->getType()));
  auto apply = [&](Opcode opcode, Scalar a, Scalar b) {
    return scalars.apply(opcode, type, {a, b});
  };
  bool isInvariant = llvm::all_of(operands, std::mem_fn(&Scalar::isInvariant));
  if (Formulas::defines(name) && !(opcode && isInvariant))
    return Formulas(scalars, type).call(name, operands);
  if (*opcode == Pow && !isInvariant) {
    Scalar power = operands[0];
    for (int exponent = 1; exponent <= 4; ++exponent)
      if (scalars.constantOf(operands[1]) == floatWord(type, exponent)) {
        while (--exponent > 0)
          power = apply(FloatMul, power, operands[0]);
        return power;
      }
  }
  if (isHostOnly(*opcode) && !isInvariant)
    return fail("the wafer has no '" + name +
                "' for values that vary; write it with " + functionsOfWafer() +
                ", or compute it into an array before the annotated statement");
  return scalars.apply(*opcode, type, operands);
}

/// They return references, but the wafer can choose only between values.
Value Importer::callMinMax(StringRef name, const CallExpr *expr) {
  QualType type = expr->getType().getUnqualifiedType();
  Arguments arguments(expr->getArgs(), expr->getNumArgs());
  if (const auto *list =
          dyn_cast<CXXStdInitializerListExpr>(arguments[0]->IgnoreImplicit()))
    if (const auto *elements =
            dyn_cast<InitListExpr>(list->getSubExpr()->IgnoreImplicit()))
      arguments = elements->inits();
  auto less = [&](Scalar a, Scalar b) {
    return arithmetic(BO_LT, a, b, type->isSignedIntegerOrEnumerationType());
  };
  Scalar result = scalar(arguments[0]);
  for (auto [position, argument] : llvm::enumerate(arguments.drop_front())) {
    Scalar other = scalar(argument);
    bool raises = name == "max" || (name == "clamp" && position == 0);
    result = scalars.select(raises ? less(result, other) : less(other, result),
                            other, result);
  }
  if (expr->isPRValue())
    return result;
  Address temporary = newLocal(expr, type, extremeName);
  store(temporary, type, result);
  return temporary;
}

Value Importer::callMemory(StringRef name, const CallExpr *expr) {
  auto pointeeOf = [&](const Expr *argument) {
    QualType type = argument->IgnoreParenCasts()->getType();
    if (const ArrayType *array = ast.getAsArrayType(type))
      return array->getElementType();
    return type->isPointerType() ? type->getPointeeType() : type;
  };
  auto elementTypeOf = [&](const Expr *argument) {
    return ast.getBaseElementType(pointeeOf(argument)).getUnqualifiedType();
  };
  bool copies = name != "memset";
  QualType type = elementTypeOf(expr->getArg(0));
  if (type->isVoidType() ||
      (copies && !ast.hasSameType(type, elementTypeOf(expr->getArg(1)))))
    return fail("'" + name +
                "' needs typed pointers to one kind of element here; write it "
                "as a loop");
  Address to = decay(pointer(expr->getArg(0)));
  Value from = rvalue(expr->getArg(1));
  if (!copies && scalars.constantOf(asScalar(from)) != 0)
    return fail("on the wafer 'memset' can only clear; write it as a loop");

  Scalar bytes = index(expr->getArg(2));
  // Whole rows keep the array's shape, which a flat loop would lose.
  QualType row = pointeeOf(expr->getArg(0));
  if (std::optional<Word> known = scalars.constantOf(bytes);
      known && *known > fewElements * *scalars.constantOf(sizeOf(type)) &&
      row->isConstantArrayType() && row->isConstantSizeType() &&
      !row->isVariablyModifiedType() && !ast.getTypeSizeInChars(row).isZero() &&
      *known % ast.getTypeSizeInChars(row).getQuantity() == 0 &&
      (!copies || ast.hasSameUnqualifiedType(row, pointeeOf(expr->getArg(1)))))
    type = row;
  Scalar size = sizeOf(type);
  if (bytes.isInvariant())
    assume(scalars.test(Opcode::Equal, scalars.integer(0),
                        scalars.apply(Opcode::Rem, size.type, {bytes, size})),
           "'" + name + "' is given a part of an element");
  Scalar count = scalars.div(bytes, size);
  if (!copies) {
    forEachElement(to, count,
                   [&](Scalar i) { zeroRows(element(to, i, type), type); });
    return to;
  }

  Address source = asAddress(from);
  auto copyAll = [&](bool backward) {
    forEachElement(
        to, count,
        [&](Scalar i) {
          copy(element(to, i, type), element(source, i, type), type);
        },
        backward);
  };
  // The launch refuses bases that differ and still overlap.
  Scalar movesUp = name == "memmove" && to.local == source.local
                       ? scalars.test(Opcode::Less, source.offset, to.offset)
                       : scalars.boolean(false);
  branch(movesUp, [&] { copyAll(true); }, [&] { copyAll(false); });
  return to;
}

/// A pointer, or the library's iterator that only wraps one.
std::optional<Address> Importer::iteratorArgument(const Expr *expr,
                                                  QualType &elementType) {
  QualType type = expr->getType();
  if (type->isPointerType()) {
    elementType = type->getPointeeType().getUnqualifiedType();
    return pointer(expr);
  }
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  SmallVector<Leaf> leaves;
  if (!record || !record->getIdentifier() ||
      !isOneOf(record->getName(), {"__normal_iterator", "__wrap_iter"}) ||
      !collectLeaves(type, 0, leaves) || leaves.size() != 1)
    return std::nullopt;
  elementType = leaves[0].type->getPointeeType().getUnqualifiedType();
  return asAddress(load(lvalue(expr), leaves[0].type));
}

Value Importer::iteratorResult(const Address &value, QualType type,
                               const Address &result) {
  if (type->isRecordType())
    store(result, ast.VoidPtrTy, value);
  return value;
}

std::optional<Value> Importer::callAlgorithm(StringRef name,
                                             const CallExpr *expr,
                                             const Address &result) {
  bool takesCount = name.consume_back("_n");
  if (!isOneOf(name, {"copy", "fill", "swap_ranges"}) ||
      expr->getNumArgs() != 3)
    return std::nullopt;
  auto iterator = [&](unsigned position, QualType &type) {
    if (auto address = iteratorArgument(expr->getArg(position), type))
      return *address;
    type = ast.IntTy;
    return asAddress(fail("on the wafer 'std::" + name +
                          "' takes pointers, or iterators of a vector, array "
                          "or span; write it as a loop"));
  };

  QualType type, targetType;
  Address first = iterator(0, type);
  Scalar count;
  if (takesCount) {
    count = index(expr->getArg(1));
  } else {
    auto [end, begin] = comparable(iterator(1, type), first);
    count = scalars.div(scalars.sub(end, begin), sizeOf(type));
  }
  auto endOf = [&](const Address &start, QualType elementType) {
    Scalar none = scalars.integer(0);
    Scalar done = takesCount
                      ? scalars.select(scalars.test(Opcode::Less, count, none),
                                       none, count)
                      : count;
    return iteratorResult(element(start, done, elementType), expr->getType(),
                          result);
  };
  auto transfer = [&](const Address &to, QualType toType, const Address &from,
                      QualType fromType) {
    if (toType->isArithmeticType() && fromType->isArithmeticType())
      store(to, toType,
            convert(asScalar(load(from, fromType)), fromType, toType));
    else if (ast.hasSameUnqualifiedType(toType, fromType) &&
             (toType.isTriviallyCopyableType(ast) ||
              !vectorElement(toType).isNull()))
      copy(to, from, toType);
    else
      unsupported(expr);
  };

  if (name == "fill") {
    Address value = lvalue(expr->getArg(2));
    forEachElement(first, count, [&](Scalar i) {
      transfer(element(first, i, type), type, value,
               expr->getArg(2)->getType());
    });
    return endOf(first, type);
  }
  Address target = iterator(2, targetType);
  forEachElement(first.isLocal() ? first : target, count, [&](Scalar i) {
    Address to = element(target, i, targetType), from = element(first, i, type);
    if (name == "copy")
      transfer(to, targetType, from, type);
    else if (ast.hasSameType(type, targetType) && swapsMemberwise(type))
      swap(to, from, type);
    else
      unsupported(expr);
  });
  return endOf(target, targetType);
}

std::optional<Value> Importer::callLibrary(StringRef name, const CallExpr *expr,
                                           const Address &result) {
  unsigned count = expr->getNumArgs();
  // Checks that can only stop the program are taken to pass.
  if (isOneOf(name, {"__assert_fail", "__glibcxx_assert_fail",
                     "__libcpp_verbose_abort", "__throw_out_of_range",
                     "__throw_out_of_range_fmt", "verbose_trap", "unreachable",
                     "assume"}))
    return Undefined{};
  if (count == 0)
    return std::nullopt;

  const Expr *first = expr->getArg(0);
  if (name == "prefetch") {
    if (first->HasSideEffects(ast, /*IncludePossibleEffects=*/false))
      discard(first);
    return Undefined{};
  }
  if (isOneOf(name, {"expect", "expect_with_probability", "assume_aligned",
                     "launder"}))
    return rvalue(first);
  if (count == 1 && isOneOf(name, {"move", "forward", "as_const", "addressof",
                                   "__addressof", "move_if_noexcept"}))
    return lvalue(first);
  if (count == 2 && name == "swap" && swapsMemberwise(first->getType()) &&
      ast.hasSameType(first->getType(), expr->getArg(1)->getType())) {
    Address a = lvalue(first);
    swap(a, lvalue(expr->getArg(1)), first->getType());
    return Undefined{};
  }
  if (expr->getType()->isArithmeticType() &&
      (name == "clamp" ? count == 3
                       : isOneOf(name, {"min", "max"}) &&
                             count == (first->isGLValue() ? 2 : 1)))
    return callMinMax(name, expr);
  if (count == 3 && isOneOf(name, {"memcpy", "memmove", "memset"}))
    return callMemory(name, expr);
  if (std::optional<Value> value = callAlgorithm(name, expr, result))
    return value;
  return callMath(name, expr);
}

} // namespace wafer::frontend
