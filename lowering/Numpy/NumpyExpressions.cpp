#include "lowering/Numpy/NumpyExpressions.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"
#include <charconv>

using namespace mlir;
using llvm::formatv;

namespace wafer::reference {
namespace {

using enum Precedence;

struct Operator {
  const char *symbol;
  Precedence precedence;
};

const llvm::StringMap<Operator> &operators() {
  static const llvm::StringMap<Operator> table = {
      {"arith.addf", {"+", Sum}},     {"arith.addi", {"+", Sum}},
      {"arith.subf", {"-", Sum}},     {"arith.subi", {"-", Sum}},
      {"arith.mulf", {"*", Product}}, {"arith.muli", {"*", Product}},
      {"arith.divf", {"/", Product}}, {"arith.floordivsi", {"//", Product}},
      {"arith.shli", {"<<", Shift}},  {"arith.shrsi", {">>", Shift}},
      {"arith.andi", {"&", And}},     {"arith.xori", {"^", Xor}},
      {"arith.ori", {"|", Or}}};
  return table;
}

/// `$0` to `$2` stand for the operands, and `$T` for the result's type.
const llvm::StringMap<const char *> &calls() {
  static const llvm::StringMap<const char *> table = {
      {"arith.select", "np.where($0, $1, $2)[()]"},
      {"arith.divsi", "i32(np.trunc(np.divide($0, $1)))"},
      {"arith.ceildivsi", "i32(np.ceil(np.divide($0, $1)))"},
      {"arith.remsi", "np.fmod($0, $1)"},
      {"arith.remf", "np.fmod($0, $1)"},
      {"arith.divui", "i32(u32($0) // u32($1))"},
      {"arith.remui", "i32(u32($0) % u32($1))"},
      {"arith.shrui", "i32(u32($0) >> u32($1))"},
      {"arith.minui", "i32(np.minimum(u32($0), u32($1)))"},
      {"arith.maxui", "i32(np.maximum(u32($0), u32($1)))"},
      {"arith.minsi", "np.minimum($0, $1)"},
      {"arith.maxsi", "np.maximum($0, $1)"},
      {"arith.minimumf", "np.minimum($0, $1)"},
      {"arith.maximumf", "np.maximum($0, $1)"},
      {"arith.minnumf", "np.fmin($0, $1)"},
      {"arith.maxnumf", "np.fmax($0, $1)"},
      {"arith.sitofp", "$T($0)"},
      {"arith.uitofp", "$T(u32($0))"},
      {"arith.fptosi", "$T($0)"},
      {"arith.fptoui", "$T(u32($0))"},
      {"arith.extf", "$T($0)"},
      {"arith.truncf", "$T($0)"},
      {"arith.extsi", "$T($0)"},
      {"arith.trunci", "$T($0)"},
      {"arith.index_cast", "$T($0)"},
      {"arith.bitcast", "np.asarray($0).view($T)[()]"},
      {"math.absf", "np.abs($0)"},
      {"math.absi", "np.abs($0)"},
      {"math.acos", "np.arccos($0)"},
      {"math.acosh", "np.arccosh($0)"},
      {"math.asin", "np.arcsin($0)"},
      {"math.asinh", "np.arcsinh($0)"},
      {"math.atan", "np.arctan($0)"},
      {"math.atan2", "np.arctan2($0, $1)"},
      {"math.atanh", "np.arctanh($0)"},
      {"math.copysign", "np.copysign($0, $1)"},
      {"math.fma", "f32(f64($0) * f64($1) + f64($2))"},
      {"math.fpowi", "$T(np.power($0, $1))"},
      {"math.powf", "np.power($0, $1)"},
      {"math.round", "f32(np.trunc(f64($0) + np.copysign(0.5, $0)))"},
      {"math.roundeven", "np.rint($0)"},
      {"math.rsqrt", "np.reciprocal(np.sqrt($0))"}};
  return table;
}

/// The `math` ops that NumPy has under the same name.
constexpr StringLiteral sameName[] = {
    "cbrt",  "ceil", "cos",   "cosh",  "exp",      "exp2",  "expm1",
    "floor", "log",  "log10", "log1p", "log2",     "sin",   "sinh",
    "sqrt",  "tan",  "tanh",  "trunc", "isfinite", "isinf", "isnan"};

std::string bracketed(const Expression &operand, bool needed) {
  return needed ? "(" + operand.text + ")" : operand.text;
}

Expression binary(Operator op, const Expression &left,
                  const Expression &right) {
  // Python chains comparisons, so neither side may be a bare one.
  bool leftIsLooser =
      left.precedence < op.precedence || left.precedence == Comparison;
  return {formatv("{0} {1} {2}", bracketed(left, leftIsLooser), op.symbol,
                  bracketed(right, right.precedence <= op.precedence)),
          op.precedence};
}

Expression unary(StringRef symbol, const Expression &operand) {
  return {symbol.str() + bracketed(operand, operand.precedence < Atom), Unary};
}

Expression call(StringRef pattern, ArrayRef<Expression> operands, Type result) {
  std::string text;
  for (size_t at = 0; at < pattern.size(); ++at) {
    if (pattern[at] != '$')
      text += pattern[at];
    else if (pattern[++at] == 'T')
      text += spell(result);
    else
      text += operands[pattern[at] - '0'].text;
  }
  return {text};
}

template <typename Float>
std::string shortestDecimal(Float value) {
  char digits[32];
  std::string text(digits, std::to_chars(digits, std::end(digits), value).ptr);
  if (!std::isfinite(value))
    return '"' + text + '"';
  // Python's -0 is an integer, and has no sign.
  return text == "-0" ? "-0.0" : text;
}

std::optional<Expression> constant(TypedAttr value) {
  std::string text;
  if (auto truth = dyn_cast<BoolAttr>(value))
    return Expression{truth.getValue() ? "np.True_" : "np.False_"};
  if (auto integer = dyn_cast<IntegerAttr>(value))
    text = std::to_string(integer.getInt());
  else if (auto real = dyn_cast<FloatAttr>(value))
    text = real.getType().isF32()
               ? shortestDecimal(real.getValue().convertToFloat())
               : shortestDecimal(real.getValueAsDouble());
  else
    return std::nullopt;
  return Expression{formatv("{0}({1})", spell(value.getType()), text)};
}

Expression compare(StringRef relation, const Expression &left,
                   const Expression &right) {
  static const llvm::StringMap<const char *> symbols = {
      {"eq", "=="}, {"ne", "!="}, {"lt", "<"},
      {"le", "<="}, {"gt", ">"},  {"ge", ">="}};
  return binary({symbols.at(relation), Comparison}, left, right);
}

Expression compareIntegers(arith::CmpIOp op, ArrayRef<Expression> operands) {
  StringRef name = stringifyEnum(op.getPredicate());
  if (!name.starts_with("u"))
    return compare(name.take_back(2), operands[0], operands[1]);
  return compare(name.take_back(2), call("u32($0)", operands, {}),
                 call("u32($1)", operands, {}));
}

Expression compareFloats(arith::CmpFPredicate predicate,
                         ArrayRef<Expression> operands) {
  using enum arith::CmpFPredicate;
  auto negated = [&](arith::CmpFPredicate opposite) {
    return unary("~", compareFloats(opposite, operands));
  };
  switch (predicate) {
  case AlwaysFalse:
    return {"np.False_"};
  case AlwaysTrue:
    return {"np.True_"};
  case UNO:
    return call("(np.isnan($0) | np.isnan($1))", operands, {});
  case ONE:
    return binary({"|", Or}, compareFloats(OLT, operands),
                  compareFloats(OGT, operands));
  case ORD:
    return negated(UNO);
  case UEQ:
    return negated(ONE);
  case ULT:
    return negated(OGE);
  case ULE:
    return negated(OGT);
  case UGT:
    return negated(OLE);
  case UGE:
    return negated(OLT);
  default:
    return compare(stringifyEnum(predicate).take_back(2), operands[0],
                   operands[1]);
  }
}

/// NumPy's bool is not a one-bit integer, and its integers have a sign.
std::optional<Expression> convertWidth(Operation *op,
                                       ArrayRef<Expression> operands) {
  Type from = op->getOperand(0).getType(), to = op->getResult(0).getType();
  if (isa<arith::TruncIOp>(op) && to.isInteger(1))
    return call("np.bool_(np.bitwise_and($0, 1))", operands, to);
  if (isa<arith::ExtSIOp, arith::SIToFPOp>(op) && from.isInteger(1))
    return call("$T(-i32($0))", operands, to);
  if (!isa<arith::ExtUIOp, arith::IndexCastUIOp>(op))
    return std::nullopt;
  if (from.isInteger(1) || from.isIndex())
    return call("$T($0)", operands, to);
  return call(formatv("$T(np.uint{0}($0))", from.getIntOrFloatBitWidth()).str(),
              operands, to);
}

} // namespace

std::string spell(Type type) {
  if (type.isInteger(1))
    return "np.bool_";
  if (isa<FloatType>(type))
    return type.isF64() ? "f64" : "f32";
  if (type.isIndex() || type.isInteger(32))
    return "i32";
  return formatv("np.int{0}", type.getIntOrFloatBitWidth());
}

std::optional<Expression> spell(Operation *op, ArrayRef<Expression> operands) {
  if (auto literal = dyn_cast<arith::ConstantOp>(op))
    return constant(literal.getValue());
  if (op->getNumResults() != 1 || operands.empty() ||
      !op->getResult(0).getType().isIntOrIndexOrFloat())
    return std::nullopt;
  if (auto comparison = dyn_cast<arith::CmpIOp>(op))
    return compareIntegers(comparison, operands);
  if (auto comparison = dyn_cast<arith::CmpFOp>(op))
    return compareFloats(comparison.getPredicate(), operands);
  if (isa<arith::NegFOp>(op))
    return unary("-", operands[0]);
  if (std::optional<Expression> converted = convertWidth(op, operands))
    return converted;

  StringRef name = op->getName().getStringRef();
  if (auto found = operators().find(name); found != operators().end())
    return binary(found->second, operands[0], operands[1]);
  if (const char *pattern = calls().lookup(name))
    return call(pattern, operands, op->getResult(0).getType());
  if (name.consume_front("math.") && llvm::is_contained(sameName, name))
    return Expression{formatv("np.{0}({1})", name, operands[0].text)};
  return std::nullopt;
}

} // namespace wafer::reference
