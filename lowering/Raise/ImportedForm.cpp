#include "lowering/Raise/ImportedForm.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace wafer::imported {
namespace {

struct Spelling {
  StringLiteral name, predicate;
};

constexpr Spelling spellings[] = {
#define OPERATION(NAME, OP, PREDICATE) {OP, PREDICATE},
#include "runtime/image/Operations.def"
};

} // namespace

Type typeOf(ScalarType type, MLIRContext *context) {
  if (type == ScalarType::F32)
    return Float32Type::get(context);
  if (type == ScalarType::F64)
    return Float64Type::get(context);
  return IntegerType::get(context, bitsOf(type));
}

std::optional<ScalarType> scalarTypeOf(Type type) {
  if (type.isIndex())
    return ScalarType::I64;
  using enum ScalarType;
  for (ScalarType candidate : {I32, F32, I64, F64, I1, I8, I16})
    if (type == typeOf(candidate, type.getContext()))
      return candidate;
  return std::nullopt;
}

Value createConstant(OpBuilder &builder, Location location, ScalarType type,
                     Word value) {
  Type result = typeOf(type, builder.getContext());
  if (isFloat(type))
    return arith::ConstantOp::create(
        builder, location, builder.getFloatAttr(result, toDouble(value)));
  return arith::ConstantOp::create(builder, location,
                                   builder.getIntegerAttr(result, value));
}

std::optional<Word> constantOf(Value value) {
  std::optional<ScalarType> type = scalarTypeOf(value.getType());
  if (APInt number; type && matchPattern(value, m_ConstantInt(&number)))
    return integerWord(*type, number.getZExtValue());
  if (APFloat number(0.0);
      type && matchPattern(value, m_ConstantFloat(&number)))
    return floatWord(*type, number.convertToDouble());
  return std::nullopt;
}

Value createOperation(OpBuilder &builder, Location location, Opcode opcode,
                      ScalarType type, ValueRange operands) {
  auto [name, predicate] = spellings[static_cast<unsigned>(opcode)];
  if (name == arith::CmpIOp::getOperationName())
    return arith::CmpIOp::create(builder, location,
                                 *arith::symbolizeCmpIPredicate(predicate),
                                 operands[0], operands[1]);
  if (name == arith::CmpFOp::getOperationName())
    return arith::CmpFOp::create(builder, location,
                                 *arith::symbolizeCmpFPredicate(predicate),
                                 operands[0], operands[1]);
  OperationState state(location, name);
  state.addOperands(operands);
  state.addTypes(typeOf(type, builder.getContext()));
  return builder.create(state)->getResult(0);
}

std::optional<Recognised> recogniseOperation(Operation *op) {
  SmallVector<Value, 3> operands(op->getOperands());
  std::string predicate;
  if (auto compare = dyn_cast<arith::CmpIOp>(op))
    predicate = stringifyEnum(compare.getPredicate());
  else if (auto compare = dyn_cast<arith::CmpFOp>(op))
    predicate = stringifyEnum(compare.getPredicate());
  // "sgt" is "slt" the other way round, and so on.
  if (predicate.size() == 3 && predicate[1] == 'g') {
    predicate[1] = 'l';
    std::swap(operands[0], operands[1]);
  }
  for (auto [index, spelling] : llvm::enumerate(spellings))
    if (spelling.name == op->getName().getStringRef() &&
        spelling.predicate == predicate)
      return Recognised{static_cast<Opcode>(index), operands};
  return std::nullopt;
}

} // namespace wafer::imported
