// The tiled loop's builder, syntax, verifier and loop interface.

#include "dialects/CslStencil/CslStencil.h"

using namespace mlir;
using namespace wafer::csl_stencil;

static constexpr StringLiteral parallel = "parallel", reduction = "reduction";

static ArrayAttr allParallel(Builder &builder, size_t loops) {
  return builder.getStrArrayAttr(SmallVector<StringRef>(loops, parallel));
}

static SmallVector<Type> tensorTypesOf(TypeRange types) {
  return llvm::filter_to_vector(types, llvm::IsaPred<RankedTensorType>);
}

static void setProperties(OperationState &state, int32_t loops, int32_t inputs,
                          int32_t outputs, ArrayAttr iterators) {
  auto &properties = state.getOrAddProperties<TiledLoopOp::Properties>();
  properties.operandSegmentSizes = {loops, loops, loops, inputs, outputs};
  properties.iterator_types = iterators;
}

void TiledLoopOp::build(OpBuilder &builder, OperationState &state,
                        ValueRange lowerBounds, ValueRange upperBounds,
                        ValueRange steps, ValueRange inputs, ValueRange outputs,
                        ArrayAttr iteratorTypes) {
  for (ValueRange group : {lowerBounds, upperBounds, steps, inputs, outputs})
    state.addOperands(group);
  setProperties(state, steps.size(), inputs.size(), outputs.size(),
                iteratorTypes ? iteratorTypes
                              : allParallel(builder, steps.size()));
  state.addTypes(tensorTypesOf(outputs.getTypes()));
  Block &body = state.addRegion()->emplaceBlock();
  for (ValueRange group : {steps, inputs, outputs})
    for (Value value : group)
      body.addArgument(value.getType(), state.location);
}

/// Parses `keyword (%argument = %operand : type, ...)` if it is there.
static ParseResult
parseBindings(OpAsmParser &parser, StringRef keyword, OperationState &state,
              SmallVectorImpl<OpAsmParser::Argument> &arguments) {
  if (parser.parseOptionalKeyword(keyword))
    return success();
  return parser.parseCommaSeparatedList(
      OpAsmParser::Delimiter::Paren, [&]() -> ParseResult {
        OpAsmParser::Argument &argument = arguments.emplace_back();
        OpAsmParser::UnresolvedOperand operand;
        return failure(
            parser.parseArgument(argument) || parser.parseEqual() ||
            parser.parseOperand(operand) ||
            parser.parseColonType(argument.type) ||
            parser.resolveOperand(operand, argument.type, state.operands));
      });
}

ParseResult TiledLoopOp::parse(OpAsmParser &parser, OperationState &state) {
  Builder &builder = parser.getBuilder();
  SmallVector<OpAsmParser::Argument> arguments;
  if (parser.parseArgumentList(arguments, OpAsmParser::Delimiter::Paren))
    return failure();
  size_t loops = arguments.size();
  for (OpAsmParser::Argument &counter : arguments)
    counter.type = builder.getIndexType();

  auto parseIndices = [&]() -> ParseResult {
    SmallVector<OpAsmParser::UnresolvedOperand> indices;
    return failure(parser.parseOperandList(indices, loops,
                                           OpAsmParser::Delimiter::Paren) ||
                   parser.resolveOperands(indices, builder.getIndexType(),
                                          state.operands));
  };
  if (parser.parseEqual() || parseIndices() || parser.parseKeyword("to") ||
      parseIndices() || parser.parseKeyword("step") || parseIndices() ||
      parseBindings(parser, "ins", state, arguments))
    return failure();
  size_t firstOutput = arguments.size();
  if (parseBindings(parser, "outs", state, arguments))
    return failure();
  size_t outputs = arguments.size() - firstOutput;
  state.addTypes(
      tensorTypesOf(ValueRange(state.operands).take_back(outputs).getTypes()));

  ArrayAttr iterators = allParallel(builder, loops);
  if (succeeded(parser.parseOptionalKeyword("iterators")) &&
      parser.parseAttribute(iterators))
    return failure();
  setProperties(state, loops, firstOutput - loops, outputs, iterators);
  return failure(parser.parseRegion(*state.addRegion(), arguments) ||
                 parser.parseOptionalAttrDict(state.attributes));
}

static void printBindings(OpAsmPrinter &printer, StringRef keyword,
                          ValueRange arguments, ValueRange operands) {
  if (operands.empty())
    return;
  printer << ' ' << keyword << " (";
  llvm::interleaveComma(
      llvm::zip(arguments, operands), printer, [&](auto binding) {
        auto [argument, operand] = binding;
        printer << argument << " = " << operand << " : " << operand.getType();
      });
  printer << ')';
}

void TiledLoopOp::print(OpAsmPrinter &printer) {
  printer << " (" << ValueRange(getInductionVars()) << ") = ("
          << getLowerBounds() << ") to (" << getUpperBounds() << ") step ("
          << getSteps() << ')';
  printBindings(printer, "ins", getRegionInputs(), getInputs());
  printBindings(printer, "outs", getRegionOutputs(), getOutputs());
  Builder builder(getContext());
  if (getIteratorTypes() != allParallel(builder, getNumLoops()))
    printer << " iterators " << getIteratorTypes();
  printer << ' ';
  printer.printRegion(getRegion(), /*printEntryBlockArgs=*/false);
  printer.printOptionalAttrDict(
      (*this)->getDiscardableAttrDictionary().getValue());
}

LogicalResult TiledLoopOp::verifyRegions() {
  unsigned loops = getNumLoops();
  if (loops == 0 || getLowerBounds().size() != loops ||
      getUpperBounds().size() != loops)
    return emitOpError("needs two bounds and a step for each of its loops, of "
                       "which there is at least one");
  if (getIteratorTypes().size() != loops)
    return emitOpError("needs an iterator type for each loop");
  for (StringRef type : getIteratorTypes().getAsValueRange<StringAttr>())
    if (type != parallel && type != reduction)
      return emitOpError("has the unknown iterator type '") << type << "'";

  // The steps stand for the counters, and precede the inputs and outputs.
  if (!llvm::equal(getBody()->getArgumentTypes(),
                   getOperands().drop_front(2 * loops).getTypes()))
    return emitOpError(
        "needs a block argument for each loop, input and output");
  SmallVector<Type> tensors = tensorTypesOf(getOutputs().getTypes());
  if (!llvm::equal(getResultTypes(), tensors))
    return emitOpError("needs a result for each tensor output, and no other");
  auto yield = dyn_cast<YieldOp>(getBody()->back());
  if (!yield || !llvm::equal(yield.getValues().getTypes(), tensors))
    return emitOpError("must yield a value for each tensor output");
  return success();
}

SmallVector<Region *> TiledLoopOp::getLoopRegions() { return {&getRegion()}; }

std::optional<SmallVector<Value>> TiledLoopOp::getLoopInductionVars() {
  return SmallVector<Value>(getInductionVars().begin(),
                            getInductionVars().end());
}

std::optional<SmallVector<OpFoldResult>> TiledLoopOp::getLoopLowerBounds() {
  return SmallVector<OpFoldResult>(getLowerBounds());
}

std::optional<SmallVector<OpFoldResult>> TiledLoopOp::getLoopUpperBounds() {
  return SmallVector<OpFoldResult>(getUpperBounds());
}

std::optional<SmallVector<OpFoldResult>> TiledLoopOp::getLoopSteps() {
  return SmallVector<OpFoldResult>(getSteps());
}
