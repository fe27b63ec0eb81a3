// Syntax and verifiers of the stencil dialect's ops.

#include "dialects/Stencil/Stencil.h"

using namespace mlir;
using namespace wafer::stencil;

static ParseResult parseAccessTypes(OpAsmParser &parser, Type &temp,
                                    Type &value) {
  TempType type;
  if (parser.parseType(type))
    return failure();
  temp = type;
  value = type.getElementType();
  return succeeded(parser.parseOptionalArrow()) ? parser.parseType(value)
                                                : success();
}

static void printAccessTypes(OpAsmPrinter &printer, Operation *, TempType temp,
                             Type value) {
  printer << Type(temp);
  if (value != temp.getElementType())
    printer << " -> " << value;
}

#define GET_OP_CLASSES
#include "dialects/Stencil/Ops.cpp.inc"

LogicalResult StoreOp::verify() {
  TempType temp = getTemp().getType();
  FieldType field = getField().getType();
  if (temp.getRank() != field.getRank() ||
      temp.getCellType() != field.getCellType())
    return emitOpError("needs a temp of the field's rank and cell type");
  for (auto [inner, outer] : llvm::zip(temp.getBox(), field.getBox()))
    if (!outer.contains(inner) || inner.isUniform() != outer.isUniform())
      return emitOpError("writes outside the field");
  return success();
}

void ApplyOp::build(OpBuilder &builder, OperationState &state,
                    TypeRange outputs, ValueRange inputs) {
  state.addOperands(inputs);
  state.addTypes(outputs);
  Block &body = state.addRegion()->emplaceBlock();
  for (Value input : inputs)
    body.addArgument(input.getType(), input.getLoc());
}

ParseResult ApplyOp::parse(OpAsmParser &parser, OperationState &state) {
  SmallVector<OpAsmParser::Argument> arguments;
  auto parseInput = [&]() -> ParseResult {
    OpAsmParser::Argument &argument = arguments.emplace_back();
    OpAsmParser::UnresolvedOperand input;
    return failure(parser.parseArgument(argument) || parser.parseEqual() ||
                   parser.parseOperand(input) ||
                   parser.parseColonType(argument.type) ||
                   parser.resolveOperand(input, argument.type, state.operands));
  };
  return failure(parser.parseCommaSeparatedList(OpAsmParser::Delimiter::Paren,
                                                parseInput) ||
                 parser.parseArrowTypeList(state.types) ||
                 parser.parseOptionalAttrDictWithKeyword(state.attributes) ||
                 parser.parseRegion(*state.addRegion(), arguments));
}

void ApplyOp::print(OpAsmPrinter &printer) {
  printer << '(';
  llvm::interleaveComma(
      getBody()->getArguments(), printer, [&](BlockArgument argument) {
        printer << argument << " = " << getInputs()[argument.getArgNumber()]
                << " : " << argument.getType();
      });
  printer << ')';
  printer.printArrowTypeList(getResultTypes());
  printer.printOptionalAttrDictWithKeyword((*this)->getAttrs());
  printer << ' ';
  printer.printRegion(getRegion(), /*printEntryBlockArgs=*/false);
}

static LogicalResult verifyRecurrence(ApplyOp apply) {
  uint64_t scanned = *apply.getScanAxis();
  if (scanned >= apply.getBox().size() || apply.getBox()[scanned].isUniform())
    return apply.emitOpError("scans an axis that its box lacks");
  if (apply.getNumResults() != 1 || apply.getInputs().empty())
    return apply.emitOpError("needs one result and a first input to scan");
  for (Operation *user : apply.getBody()->getArgument(0).getUsers())
    for (auto [axis, offset] :
         llvm::enumerate(cast<AccessOp>(user).getOffsets()))
      if (offset != 0 && axis != scanned)
        return user->emitOpError("leaves the line of its recurrence");
  return success();
}

LogicalResult ApplyOp::verifyRegions() {
  if (getNumResults() == 0)
    return emitOpError("needs a result");
  if (!llvm::equal(getBody()->getArgumentTypes(), getInputs().getTypes()))
    return emitOpError("needs a block argument of each input's type");
  for (Value input : getBody()->getArguments())
    for (Operation *user : input.getUsers())
      if (!isa<AccessOp>(user))
        return user->emitOpError("may not use a sweep's input directly");

  auto terminator = dyn_cast<ReturnOp>(getBody()->back());
  if (!terminator || terminator.getValues().size() != getNumResults())
    return emitOpError("must end by returning a value for each result");
  for (auto [value, output] : llvm::zip(terminator.getValues(), getOutputs())) {
    auto type = cast<TempType>(output.getType());
    if (type.getBox() != getBox())
      return emitOpError("needs one box for all results");
    if (getElementTypeOrSelf(value) != type.getCellType())
      return terminator.emitOpError("gives ")
             << value.getType() << " for cells of " << type.getCellType();
  }
  return getScanAxis() ? verifyRecurrence(*this) : success();
}

LogicalResult AccessOp::verify() {
  ApplyOp apply = getParentOp();
  auto input = dyn_cast<BlockArgument>(getTemp());
  if (!input || input.getOwner() != apply.getBody())
    return emitOpError("must read an input of its sweep");
  TempType temp = getTemp().getType();
  if (getElementTypeOrSelf(getType()) != temp.getCellType())
    return emitOpError("must give its input's cell type");
  if (apply.getNumResults() == 0)
    return success(); // The sweep reports this.
  if (getOffsets().size() != temp.getRank() ||
      apply.getBox().size() != temp.getRank())
    return emitOpError("needs an offset for each axis of its sweep");
  for (auto [axis, offset] : llvm::enumerate(getOffsets())) {
    Interval available = temp.getBox()[axis];
    if (available.isUniform() && offset != 0)
      return emitOpError("is offset along the uniform axis ") << axis;
    if (!available.contains(apply.getBox()[axis].shifted(offset)))
      return emitOpError("reads outside its input along axis ") << axis;
  }
  return success();
}

LogicalResult IndexOp::verify() {
  ApplyOp apply = getParentOp();
  if (apply.getNumResults() != 0 && (getAxis() >= apply.getBox().size() ||
                                     apply.getBox()[getAxis()].isUniform()))
    return emitOpError("names an axis that its sweep lacks");
  return success();
}

LogicalResult ReduceOp::verify() {
  if (getType() != getTemp().getType().getCellType())
    return emitOpError("must give its input's cell type");
  return success();
}

template <typename GridType>
static LogicalResult verifyCell(Operation *op, GridType grid, Type value,
                                ValueRange indices) {
  if (indices.size() != grid.getRank())
    return op->emitOpError("needs an index for each axis");
  if (value != grid.getCellType())
    return op->emitOpError("needs a value of the grid's cell type");
  return success();
}

LogicalResult ExtractOp::verify() {
  return verifyCell(*this, getTemp().getType(), getType(), getIndices());
}

LogicalResult InsertOp::verify() {
  return verifyCell(*this, getField().getType(), getValue().getType(),
                    getIndices());
}
