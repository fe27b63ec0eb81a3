// Terms as arith and math ops. An integer narrower than 32 bits is held
// sign-extended. A wider one keeps its low 32 bits, which is exact for sums and
// products; anything else needs a range that shows it to fit.

#include "lowering/Raise/Emitter.h"

#include "lowering/Raise/ImportedForm.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace wafer::raising {

using Kind = Term::Kind;
using enum ScalarType;

static ScalarType narrow(ScalarType type) {
  return isFloat(type) ? F32 : type == I1 ? I1 : I32;
}

Value Emitter::constant(ScalarType type, Word word) {
  return imported::createConstant(
      builder, location, narrow(type),
      isFloat(type) ? narrowScalar(word) : integerWord(narrow(type), word));
}

Value Emitter::create(Opcode opcode, ScalarType type, ValueRange operands) {
  return imported::createOperation(builder, location, opcode, narrow(type),
                                   operands);
}

Value Emitter::toCell(Value value) {
  if (!value.getType().isInteger(1))
    return value;
  return create(Opcode::Select, I32,
                {value, constant(I32, 1), constant(I32, 0)});
}

Value Emitter::fromCell(Value value, ScalarType type) {
  return type == I1 ? create(Opcode::NotEqual, I1, {value, constant(I32, 0)})
                    : value;
}

bool Emitter::checkWidth(const Term *term, Range allowed) {
  if (term->type != I64 || term->isPointer || allowed.contains(term->range))
    return true;
  fail(refuseSizes(term->constant() ? location : term->location,
                   "this 64-bit integer may not fit in the wafer's 32 bits; "
                   "use int or float"));
  return false;
}

Value Emitter::emitOperation(const Term *term) {
  using enum Opcode;
  Opcode opcode = term->opcode;
  const Term *first = term->operands.front(), *last = term->operands.back();
  SmallVector<Value, 3> operands;
  for (const Term *operand : term->operands)
    operands.push_back(emit(operand));
  auto wrap = [&](Value value) {
    if (term->type != I8 && term->type != I16)
      return value;
    if (opcode == Truncate && Range::of(term->type).contains(first->range))
      return value;
    Value spare = constant(I32, 32 - bitsOf(term->type));
    return create(ShiftRight, I32,
                  {create(ShiftLeft, I32, {value, spare}), spare});
  };
  auto unsignedBits = [&](Value value) {
    if (first->type == I1)
      return toCell(value);
    if (bitsOf(first->type) >= 32 || first->range.low >= 0)
      return value;
    return create(And, I32,
                  {value, constant(I32, llvm::maxUIntN(bitsOf(first->type)))});
  };

  switch (opcode) {
  case FloatExtend:
  case FloatTruncate:
    return operands[0];
  case SignExtend:
    return first->type == I1
               ? create(Sub, I32, {constant(I32, 0), toCell(operands[0])})
               : operands[0];
  case ZeroExtend:
    return unsignedBits(operands[0]);
  case Truncate:
    return term->type == I1
               ? fromCell(create(And, I32, {operands[0], constant(I32, 1)}), I1)
               : wrap(operands[0]);
  case Add:
  case Sub:
  case Mul:
    return wrap(create(opcode, term->type, operands));
  case And:
  case Or:
  case Xor:
  case Select:
    return create(opcode, term->type, operands);
  case UnsignedToFloat:
    if (bitsOf(first->type) < 32)
      return create(SignedToFloat, F32, unsignedBits(operands[0]));
    break;
  case FloatToUnsigned:
    if (bitsOf(term->type) < 32)
      opcode = FloatToSigned;
    break;
  default:
    break;
  }

  if (term->type == F64 && (opcode == FloatMul || opcode == FloatDiv))
    for (const Term *factor : term->operands) {
      if (factor->kind == Kind::Argument)
        factors.insert(factor->word);
      else if (factor->constant() && !fitsFloat(factor->word))
        fail(refuse(location,
                    "this scales by a double that is too large or too small "
                    "for the wafer's floats; rescale the problem"));
    }
  if (isHostOnly(opcode))
    return fail(refuse(location,
                       "the wafer has no such function for values that vary"));
  bool isUnsigned = llvm::is_contained(
      {DivUnsigned, RemUnsigned, ShiftRightUnsigned, UnsignedToFloat}, opcode);
  for (const Term *operand : term->operands)
    checkWidth(operand, {isUnsigned ? 0 : INT32_MIN, INT32_MAX});
  if (term->type == I64 &&
      (opcode == FloatToSigned || opcode == FloatToUnsigned))
    checkWidth(term);
  if (term->type == I64 &&
      llvm::is_contained({ShiftLeft, ShiftRight, ShiftRightUnsigned}, opcode))
    checkWidth(last, {0, 31});
  if (first->type == I1)
    for (Value &operand : operands)
      operand = toCell(operand);
  // Both sides of a branch run, so a division may meet a zero that C never saw.
  if (llvm::is_contained({Div, DivUnsigned, Rem, RemUnsigned}, opcode) &&
      last->range.contains({0, 0}))
    operands[1] = create(Select, I32,
                         {create(Equal, I1, {operands[1], constant(I32, 0)}),
                          constant(I32, 1), operands[1]});
  return wrap(create(opcode, term->type, operands));
}

Value Emitter::emitUncached(const Term *term, const Array *array) {
  // After a failure, the statements that it needs may have been skipped.
  if (failure)
    return constant(term->type, 0);
  switch (term->kind) {
  case Kind::Constant:
    return constant(term->type, term->word);
  case Kind::Argument:
    if (array)
      return fields.at({term->word, array});
    if (term->isPointer)
      return constant(I32, term->word);
    return fromCell(scalarArgument(term, {.argument = unsigned(term->word),
                                          .type = term->type}),
                    term->type);
  case Kind::Counter:
    return emitIndex(term);
  case Kind::Variable:
    return scope.variables.at({term->word, array});
  case Kind::Read:
    return emitAccess(term);
  case Kind::Operation:
    break;
  case Kind::Row:
  case Kind::Previous:
  case Kind::Fold:
    fail(refuse(location,
                "a pointer to a row, or a temporary, is set inside "
                "this loop and used after it; declare it inside the loop"));
    return constant(term->type, 0);
  }
  if (!array)
    return emitOperation(term);

  Value condition = emit(term->operands[0]);
  Value sides[] = {emit(term->operands[1], array),
                   emit(term->operands[2], array)};
  auto yields = [](Value field) {
    return [field](OpBuilder &inside, Location location) {
      scf::YieldOp::create(inside, location, field);
    };
  };
  return scf::IfOp::create(builder, location, condition, yields(sides[0]),
                           yields(sides[1]))
      .getResult(0);
}

Value Emitter::emit(const Term *term, const Array *array) {
  // What is the same for all cells is computed before the sweep.
  OpBuilder::InsertionGuard restore(builder);
  llvm::SaveAndRestore inCell(cell);
  if (cell && !term->onCounters) {
    builder.setInsertionPoint(cell->apply);
    cell = nullptr;
  }
  if (Value known =
          cell ? cell->values.lookup(term) : scope.values.lookup({term, array}))
    return known;
  llvm::SaveAndRestore atTerm(location, term->kind == Kind::Operation ||
                                                term->kind == Kind::Read
                                            ? term->location
                                            : location);
  Value value = emitUncached(term, array);
  return (cell ? cell->values[term] : scope.values[{term, array}]) = value;
}

} // namespace wafer::raising
