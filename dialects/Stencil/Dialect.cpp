// The stencil dialect's registration and types.

#include "dialects/Stencil/Stencil.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace wafer::stencil;

#include "dialects/Stencil/Dialect.cpp.inc"
#include "dialects/Stencil/Enums.cpp.inc"

#define GET_TYPEDEF_CLASSES
#include "dialects/Stencil/Types.cpp.inc"

void StencilDialect::initialize() {
  addTypes<
#define GET_TYPEDEF_LIST
#include "dialects/Stencil/Types.cpp.inc"
      >();
  addOperations<
#define GET_OP_LIST
#include "dialects/Stencil/Ops.cpp.inc"
      >();
}

template <typename GridType>
static Type parseGrid(AsmParser &parser) {
  SMLoc start = parser.getCurrentLocation();
  if (parser.parseLess())
    return {};
  Box box;
  while (true) {
    Interval range = Interval::uniform();
    if (succeeded(parser.parseOptionalLSquare())) {
      if (parser.parseInteger(range.lower) || parser.parseComma() ||
          parser.parseInteger(range.upper) || parser.parseRSquare())
        return {};
    } else if (failed(parser.parseOptionalStar())) {
      break;
    }
    box.push_back(range);
    if (parser.parseXInDimensionList())
      return {};
  }
  Type element;
  if (parser.parseType(element) || parser.parseGreater())
    return {};
  return parser.getChecked<GridType>(start, parser.getContext(), BoxRef(box),
                                     element);
}

static void printGrid(AsmPrinter &printer, BoxRef box, Type element) {
  printer << '<';
  for (Interval range : box) {
    if (range.isUniform())
      printer << "* x ";
    else
      printer << '[' << range.lower << ", " << range.upper << "] x ";
  }
  printer << element << '>';
}

static LogicalResult verifyGrid(function_ref<InFlightDiagnostic()> emitError,
                                BoxRef box, Type element) {
  if (box.empty() || box.size() > 3)
    return emitError() << "a grid has one to three axes, not " << box.size();
  for (Interval range : box)
    if (!range.isUniform() && range.lower >= range.upper)
      return emitError() << "the range [" << range.lower << ", " << range.upper
                         << "] is empty";
  if (auto block = dyn_cast<RankedTensorType>(element)) {
    if (!block.hasStaticShape() || block.getRank() != int64_t(box.size()))
      return emitError() << "a block has a static extent for each axis";
    element = block.getElementType();
  }
  if (!element.isF32() && !element.isSignlessInteger(32))
    return emitError() << "cells are f32 or i32, not " << element;
  return success();
}

Type FieldType::parse(AsmParser &parser) {
  return parseGrid<FieldType>(parser);
}

Type TempType::parse(AsmParser &parser) { return parseGrid<TempType>(parser); }

void FieldType::print(AsmPrinter &printer) const {
  printGrid(printer, getBox(), getElementType());
}

void TempType::print(AsmPrinter &printer) const {
  printGrid(printer, getBox(), getElementType());
}

LogicalResult FieldType::verify(function_ref<InFlightDiagnostic()> emitError,
                                BoxRef box, Type element) {
  return verifyGrid(emitError, box, element);
}

LogicalResult TempType::verify(function_ref<InFlightDiagnostic()> emitError,
                               BoxRef box, Type element) {
  return verifyGrid(emitError, box, element);
}

Type wafer::stencil::contentsOf(Type field) {
  auto type = cast<FieldType>(field);
  return TempType::get(type.getBox(), type.getElementType());
}

BoxRef wafer::stencil::boxOf(Value grid) {
  if (auto field = dyn_cast<FieldType>(grid.getType()))
    return field.getBox();
  return cast<TempType>(grid.getType()).getBox();
}
