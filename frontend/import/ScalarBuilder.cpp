#include "frontend/import/ScalarBuilder.h"

#include "lowering/Raise/ImportedForm.h"

namespace wafer::frontend {

using Kind = HostValue::Kind;

ScalarBuilder::ScalarBuilder(mlir::MLIRContext *context)
    : builder(context), location(builder.getUnknownLoc()) {
  integer(0);
}

void ScalarBuilder::startFunction(mlir::Block *block) {
  entry = block;
  builder.setInsertionPointToEnd(entry);
  arguments.clear();
  scalars.clear();
  buffers.clear();
  definitions.clear();
  for (HostValue &value : program)
    if (value.kind == Kind::Load)
      value.operands.resize(1);
}

Scalar ScalarBuilder::host(HostValue value) {
  auto [position, isNew] = ids.try_emplace(value, program.size());
  if (isNew)
    program.push_back(std::move(value));
  return host(position->second);
}

Scalar ScalarBuilder::constant(ScalarType type, Word word) {
  return host({.kind = Kind::Constant,
               .type = type,
               .word = isFloat(type) ? word : integerWord(type, word)});
}

Scalar ScalarBuilder::varying(mlir::Value value) {
  return {*imported::scalarTypeOf(value.getType()), noHostValue, value};
}

Scalar ScalarBuilder::load(HostId address, ScalarType type, HostId guard) {
  Scalar result =
      host({.kind = Kind::Load, .type = type, .operands = {address}});
  HostId always = boolean(true).host;
  std::vector<HostId> &operands = program[result.host].operands;
  auto guards = llvm::drop_begin(operands);
  if (!llvm::is_contained(guards, always) && !llvm::is_contained(guards, guard))
    operands.push_back(guard);
  return result;
}

std::optional<Word> ScalarBuilder::constantOf(Scalar scalar) const {
  if (scalar.isInvariant() && program[scalar.host].kind == Kind::Constant)
    return program[scalar.host].word;
  return std::nullopt;
}

std::optional<ScalarBuilder::Definition>
ScalarBuilder::definitionOf(Scalar scalar) const {
  if (!scalar.isInvariant()) {
    auto found = definitions.find(scalar.value);
    if (found == definitions.end())
      return std::nullopt;
    return found->second;
  }
  const HostValue &value = program[scalar.host];
  if (value.kind != Kind::Compute)
    return std::nullopt;
  Definition definition{value.opcode};
  for (HostId operand : value.operands)
    definition.operands.push_back(host(operand));
  return definition;
}

/// Keeps an invariant sum as (terms) + constant, so that one address reached in
/// two ways is one value.
std::optional<Scalar> ScalarBuilder::moveConstantOutward(Scalar a, Scalar b) {
  if (constantOf(a))
    return add(b, a);
  for (auto [sum, other] : {std::pair(a, b), std::pair(b, a)}) {
    std::optional<Definition> inner = definitionOf(sum);
    if (!inner || inner->opcode != Opcode::Add ||
        !constantOf(inner->operands[1]))
      continue;
    if (constantOf(other))
      return add(inner->operands[0], add(inner->operands[1], other));
    return add(add(inner->operands[0], other), inner->operands[1]);
  }
  return std::nullopt;
}

std::optional<Scalar> ScalarBuilder::simplify(Opcode opcode, ScalarType type,
                                              llvm::ArrayRef<Scalar> operands) {
  Scalar a = operands.front(), b = operands.back();
  std::optional<Word> left = constantOf(a), right = constantOf(b);
  std::optional<Definition> inner = definitionOf(a);
  bool isBoolean = type == ScalarType::I1;
  switch (opcode) {
  case Opcode::Add:
    if (left == 0 || right == 0)
      return left == 0 ? b : a;
    if (a.isInvariant() && b.isInvariant())
      return moveConstantOutward(a, b);
    break;
  case Opcode::Sub:
    if (right == 0 || a == b)
      return a == b ? constant(type, 0) : a;
    if (inner && inner->opcode == Opcode::Add && inner->operands[0] == b)
      return inner->operands[1];
    break;
  case Opcode::Mul:
    if (left == 0 || right == 1)
      return a;
    if (right == 0 || left == 1)
      return b;
    break;
  case Opcode::Div:
    if (right == 1)
      return a;
    break;
  case Opcode::And:
  case Opcode::Or:
    if (isBoolean && left)
      return *left == (opcode == Opcode::And) ? b : a;
    if (isBoolean && right)
      return *right == (opcode == Opcode::And) ? a : b;
    break;
  case Opcode::NotEqual:
    if (right == 0 && inner && inner->opcode == Opcode::ZeroExtend &&
        inner->operands[0].type == ScalarType::I1)
      return inner->operands[0];
    break;
  case Opcode::Select:
    if (left || operands[1] == b)
      return left == 0 ? b : operands[1];
    if (isBoolean && right == 0)
      return test(Opcode::And, a, operands[1]);
    if (isBoolean && constantOf(operands[1]) == 1)
      return test(Opcode::Or, a, b);
    break;
  default:
    break;
  }
  return std::nullopt;
}

Scalar ScalarBuilder::apply(Opcode opcode, ScalarType type,
                            llvm::ArrayRef<Scalar> operands) {
  llvm::SmallVector<Word, 3> words;
  for (Scalar operand : operands)
    if (std::optional<Word> word = constantOf(operand))
      words.push_back(*word);
  if (words.size() == operands.size())
    return constant(type, compute(opcode, type, operands.back().type, words));
  if (std::optional<Scalar> simpler = simplify(opcode, type, operands))
    return *simpler;

  if (llvm::all_of(operands, std::mem_fn(&Scalar::isInvariant))) {
    HostValue value{.kind = Kind::Compute, .type = type, .opcode = opcode};
    for (Scalar operand : operands)
      value.operands.push_back(operand.host);
    return host(std::move(value));
  }
  llvm::SmallVector<mlir::Value, 3> values;
  for (Scalar operand : operands)
    values.push_back(materialise(operand));
  mlir::Value result =
      imported::createOperation(builder, location, opcode, type, values);
  definitions[result] = {opcode, llvm::to_vector<3>(operands)};
  return {type, noHostValue, result};
}

Scalar ScalarBuilder::convert(Scalar value, ScalarType type, bool isSigned) {
  if (value.type == type)
    return value;
  if (type == ScalarType::I1)
    return test(isFloat(value.type) ? Opcode::FloatNotEqual : Opcode::NotEqual,
                value, constant(value.type, 0));
  isSigned &= value.type != ScalarType::I1;
  bool widens = bitsOf(type) > bitsOf(value.type);
  Opcode opcode = Opcode::Truncate;
  if (isFloat(value.type) && isFloat(type))
    opcode = widens ? Opcode::FloatExtend : Opcode::FloatTruncate;
  else if (isFloat(value.type))
    opcode = isSigned ? Opcode::FloatToSigned : Opcode::FloatToUnsigned;
  else if (isFloat(type))
    opcode = isSigned ? Opcode::SignedToFloat : Opcode::UnsignedToFloat;
  else if (widens)
    opcode = isSigned ? Opcode::SignExtend : Opcode::ZeroExtend;
  return apply(opcode, type, value);
}

mlir::Value ScalarBuilder::addArgument(HostId id, mlir::Type type) {
  arguments.push_back(id);
  return entry->addArgument(type, location);
}

mlir::Value ScalarBuilder::materialise(Scalar scalar) {
  if (!scalar.isInvariant())
    return scalar.value;
  mlir::Value &value = scalars[scalar.host];
  if (value)
    return value;
  if (std::optional<Word> word = constantOf(scalar)) {
    auto atEntry = mlir::OpBuilder(builder.getContext());
    atEntry.setInsertionPointToStart(entry);
    value = imported::createConstant(atEntry, location, scalar.type, *word);
  } else {
    value = addArgument(scalar.host,
                        imported::typeOf(scalar.type, builder.getContext()));
  }
  return value;
}

HostId ScalarBuilder::hostValueOf(mlir::Value value) const {
  auto argument = mlir::dyn_cast<mlir::BlockArgument>(value);
  return argument && argument.getOwner() == entry
             ? arguments[argument.getArgNumber()]
             : noHostValue;
}

mlir::MemRefType ScalarBuilder::bufferType() {
  return mlir::MemRefType::get({mlir::ShapedType::kDynamic},
                               builder.getI8Type());
}

mlir::Value ScalarBuilder::bufferAt(HostId address) {
  mlir::Value &buffer = buffers[address];
  if (!buffer)
    buffer = addArgument(address, bufferType());
  return buffer;
}

} // namespace wafer::frontend
