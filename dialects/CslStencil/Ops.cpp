// Verifiers and effects of the csl_stencil ops, apart from the tiled loop.

#include "dialects/CslStencil/CslStencil.h"
#include "dialects/Stencil/Stencil.h"

using namespace mlir;
using namespace wafer::csl_stencil;

template <typename EnumAttr>
static ParseResult parseKeywords(OpAsmParser &parser, ArrayAttr &list) {
  SmallVector<Attribute> parsed;
  auto parseOne = [&]() -> ParseResult {
    auto value = FieldParser<decltype(EnumAttr().getValue())>::parse(parser);
    if (failed(value))
      return failure();
    parsed.push_back(EnumAttr::get(parser.getContext(), *value));
    return success();
  };
  if (parser.parseCommaSeparatedList(OpAsmParser::Delimiter::Square, parseOne))
    return failure();
  list = parser.getBuilder().getArrayAttr(parsed);
  return success();
}

template <typename EnumAttr>
static void printKeywords(OpAsmPrinter &printer, Operation *, ArrayAttr list) {
  printer << '[';
  llvm::interleaveComma(
      list.getAsRange<EnumAttr>(), printer,
      [&](EnumAttr one) { printer << stringifyEnum(one.getValue()); });
  printer << ']';
}

static constexpr auto parseLinks = parseKeywords<LinkAttr>;
static constexpr auto printLinks = printKeywords<LinkAttr>;
static constexpr auto parseFunctions = parseKeywords<FunctionAttr>;
static constexpr auto printFunctions = printKeywords<FunctionAttr>;

#define GET_OP_CLASSES
#include "dialects/CslStencil/Ops.cpp.inc"

using Effects = SmallVectorImpl<MemoryEffects::EffectInstance>;

/// Every memref operand is read, and the output is written too.
static void addMemrefEffects(DestinationStyleOpInterface op, Effects &effects) {
  for (OpOperand &operand : op->getOpOperands()) {
    if (!isa<MemRefType>(operand.get().getType()))
      continue;
    effects.emplace_back(MemoryEffects::Read::get(), &operand);
    if (op.isDpsInit(&operand))
      effects.emplace_back(MemoryEffects::Write::get(), &operand);
  }
}

void ReceiveOp::getEffects(Effects &effects) {
  addMemrefEffects(*this, effects);
}

void VectorOp::getEffects(Effects &effects) {
  addMemrefEffects(*this, effects);
}

void AccumulateOp::getEffects(Effects &effects) {
  addMemrefEffects(*this, effects);
}

/// Whether `narrow` can have the shape of `wide` once its unit axes stretch.
static bool stretchesTo(Value narrow, Value wide) {
  auto narrowType = dyn_cast<ShapedType>(narrow.getType());
  if (!narrowType)
    return true;
  return llvm::all_of(llvm::zip(narrowType.getShape(),
                                cast<ShapedType>(wide.getType()).getShape()),
                      [](auto sizes) {
                        auto [from, to] = sizes;
                        return from == 1 || from == to ||
                               ShapedType::isDynamic(from) ||
                               ShapedType::isDynamic(to);
                      });
}

LogicalResult ExchangeOp::verify() {
  auto temp = dyn_cast<wafer::stencil::TempType>(getType());
  if (!temp || temp.getRank() != 3)
    return emitOpError("needs a temp of rank 3");
  wafer::stencil::Interval z{int64_t(getLower()), int64_t(getUpper())};
  if (z.size() < 1 || !temp.getBox()[2].contains(z))
    return emitOpError("covers cells of z that its temp lacks");
  return success();
}

LogicalResult ApplyOp::verifyRegions() {
  size_t sources = getSources().size();
  if (getHalos().size() != sources || getStarts().size() != sources ||
      getMargins().size() != sources)
    return emitOpError("needs a halo, a start and a margin for each source");
  if (getResultTypes() != getOutputs().getTypes())
    return emitOpError("needs a result of each output's type");
  Block *body = getBody();
  if (body->getNumArguments() != 2 + sources + getOutputs().size() ||
      !body->getArgument(0).getType().isIndex() ||
      !body->getArgument(1).getType().isIndex() ||
      ValueRange(getRegionOutputs()).getTypes() != getResultTypes())
    return emitOpError("needs block arguments for the chunk's start and size, "
                       "each received buffer and each output");
  for (Value buffer : getReceived()) {
    auto type = dyn_cast<RankedTensorType>(buffer.getType());
    if (!type || type.getRank() != 3 || !type.hasStaticShape())
      return emitOpError("receives into static tensors of rank 3");
  }
  auto yield = dyn_cast<YieldOp>(body->back());
  if (!yield || yield.getValues().getTypes() != getResultTypes())
    return emitOpError("must yield a value of each output's type");
  return success();
}

LogicalResult ReceiveOp::verify() {
  if (getElementTypeOrSelf(getSource()) != getElementTypeOrSelf(getOutput()))
    return emitOpError("needs a buffer of its source's element type");
  if (!cast<ShapedType>(getSource().getType()).hasStaticShape() ||
      !cast<ShapedType>(getOutput().getType()).hasStaticShape())
    return emitOpError("needs static shapes");
  return success();
}

static size_t arityOf(Function function) {
  if (function == Function::MulAdd)
    return 3;
  return llvm::is_contained({Function::Move, Function::Neg, Function::Abs},
                            function)
             ? 1
             : 2;
}

LogicalResult VectorOp::verify() {
  if (getInputs().size() != arityOf(getFunction()))
    return emitOpError("needs ") << arityOf(getFunction()) << " inputs";
  Type element = getElementTypeOrSelf(getOutput());
  bool isBitwise = getFunction() >= Function::And;
  if (!element.isF32() && getFunction() != Function::Move && !isBitwise)
    return emitOpError("can only move integers");
  auto isScalar = [](Value input) { return !isa<ShapedType>(input.getType()); };
  for (Value input : getInputs())
    if ((isBitwise ? isScalar(input)
                   : getElementTypeOrSelf(input) != element) ||
        !stretchesTo(input, getOutput()))
      return emitOpError("has an input that does not match its output");

  if (getFunction() == Function::MulAdd) {
    if (llvm::any_of(getInputs().drop_back(), isScalar) ||
        !isScalar(getInputs().back()))
      return emitOpError("multiplies a vector by a scalar, and adds a vector");
  } else if (getInputs().size() == 2 && llvm::all_of(getInputs(), isScalar)) {
    return emitOpError("needs a vector among its inputs");
  }
  return success();
}

LogicalResult AccumulateOp::verify() {
  if (!llvm::is_contained({Function::Add, Function::Mul, Function::Max},
                          getFunction()) ||
      !getElementTypeOrSelf(getInput()).isF32() ||
      !getElementTypeOrSelf(getOutput()).isF32())
    return emitOpError("takes the add, mul or max of f32 cells");
  if (!stretchesTo(getOutput(), getInput()))
    return emitOpError("has an output that does not match its input");
  return success();
}

LogicalResult ShiftOp::verify() {
  auto links = llvm::to_vector(getLinks().getAsRange<LinkAttr>());
  if (links.empty() || links.size() != getSources().size())
    return emitOpError("needs a source and a destination for each link");
  if (getAround() && !getInTurns())
    return emitOpError("goes around only in turns");
  if (!getInTurns() &&
      (links.size() > 2 ||
       (links.size() == 2 &&
        (unsigned(links[0].getValue()) ^ unsigned(links[1].getValue())) != 1)))
    return emitOpError("takes one link, or two opposite ones");
  return success();
}

LogicalResult StreamOp::verify() {
  size_t radius = getFunctions().size();
  if (radius == 0 || getTargets().size() != radius ||
      getSeedOf().size() != radius)
    return emitOpError(
        "needs a function, a target and a seed for each distance");
  for (auto [function, target, seed] :
       llvm::zip(getFunctions().getAsRange<FunctionAttr>(), getTargets(),
                 getSeedOf())) {
    if (function.getValue() == Function::Abs ||
        function.getValue() >= Function::Max)
      return emitOpError("takes a column by move, neg, add, sub or mul");
    if (uint64_t(target) >= getOutputs().size() || seed < -1 ||
        seed >= int64_t(getSeeds().size()))
      return emitOpError("names an output or a seed that it lacks");
    if ((seed >= 0 || arityOf(function.getValue()) == 1) &&
        llvm::count(getTargets(), target) > 1)
      return emitOpError(
          "starts an output that another column may reach first");
  }
  return success();
}

LogicalResult AllReduceOp::verify() {
  if (!wafer::stencil::symbolizeReduction(getKind()))
    return emitOpError("takes the sum, min or max");
  return success();
}
