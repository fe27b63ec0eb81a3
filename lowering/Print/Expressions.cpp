#include "lowering/Print/Expressions.h"
#include "lowering/Support.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include <charconv>

using namespace mlir;
using namespace wafer;
using llvm::formatv;

FailureOr<std::string> wafer::spellType(Type type, Location loc) {
  if (auto pointer = dyn_cast<csl::PointerType>(type)) {
    FailureOr<std::string> element = spellType(pointer.getElementType(), loc);
    return failed(element) ? element : "[*]" + *element;
  }
  if (type.isIndex())
    return std::string("i16");
  if (type.isF32())
    return std::string("f32");
  if (type.isInteger(1))
    return std::string("bool");
  if (type.isInteger(8) || type.isInteger(16) || type.isInteger(32))
    return (type.isUnsignedInteger() ? "u" : "i") +
           std::to_string(type.getIntOrFloatBitWidth());
  return emitError(loc) << "a PE has no values of type " << type
                        << "; use float or int";
}

std::string wafer::spellLine(Location loc) {
  auto position = loc->findInstanceOf<FileLineColLoc>();
  if (!position)
    return "";
  std::string file =
      llvm::sys::path::filename(position.getFilename().getValue()).str();
  std::replace_if(
      file.begin(), file.end(), [](char c) { return !llvm::isPrint(c); }, '?');
  return file + ":" + std::to_string(position.getLine());
}

/// The shortest decimal that cslc, which reads it as a double, rounds back.
static Expression spellFloat(float value) {
  if (!std::isfinite(value) || (value == 0 && std::signbit(value)))
    return {formatv("@bitcast(f32, @as(u32, {0:x}))",
                    llvm::bit_cast<uint32_t>(value))};
  auto decimal = [](auto number) {
    std::array<char, 128> digits;
    return std::string(digits.data(),
                       std::to_chars(digits.begin(), digits.end(), number,
                                     std::chars_format::fixed)
                           .ptr);
  };
  std::string text = decimal(value);
  double reread = 0;
  std::from_chars(text.data(), text.data() + text.size(), reread);
  if (float(reread) != value)
    text = decimal(double(value));
  if (!StringRef(text).contains('.'))
    text += ".0";
  return {text, value < 0, true};
}

static Expression spellConstant(TypedAttr constant) {
  if (auto number = dyn_cast<FloatAttr>(constant))
    return spellFloat(number.getValue().convertToFloat());
  APInt number = cast<IntegerAttr>(constant).getValue();
  if (number.getBitWidth() == 1)
    return {number.isOne() ? "true" : "false"};
  return {std::to_string(number.getSExtValue()), number.isNegative(), true};
}

bool wafer::repeatsOperands(Operation *op) {
  return isa<arith::MaxNumFOp, arith::MinNumFOp, arith::MaxSIOp, arith::MinSIOp,
             arith::MaxUIOp, arith::MinUIOp, arith::CmpFOp, math::AbsIOp>(op);
}

namespace {

/// Fills patterns in which {0}, {1} and {2} are the operands; {3} and {4} the
/// first two with a type; {5} and {6} those as unsigned; {7} the result's type.
class Speller {
public:
  Speller(Operation *op, ArrayRef<Expression> operands, std::string resultType)
      : op(op), operands(operands), resultType(std::move(resultType)) {}

  FailureOr<Expression> spell() {
    if (auto constant = dyn_cast<arith::ConstantOp>(op))
      return spellConstant(constant.getValue());
    if (auto dsd = dyn_cast<csl::DsdOp>(op))
      return spellDsd(dsd);
    if (auto call = dyn_cast<csl::MemberCallOp>(op))
      return Expression{formatv("{0}.{1}({2})", call.getSymbol(),
                                call.getMember(), list(operands))};
    if (auto member = dyn_cast<csl::MemberValueOp>(op)) {
      std::string name =
          formatv("{0}.{1}", member.getSymbol(), member.getMember());
      return operands.empty()
                 ? Expression{name}
                 : Expression{"comptime " + name + "(" + list(operands) + ")",
                              true};
    }
    if (auto address = dyn_cast<csl::AddressOp>(op))
      return Expression{formatv(
          false, address.getOffset() ? "@ptrcast({2}, &{0}[{1}])" : "&{0}",
          address.getSymbol(), address.getOffset(), resultType)};
    if (isa<csl::ParamValueOp, csl::ReadOp>(op))
      return Expression{
          op->getAttrOfType<FlatSymbolRefAttr>("symbol").getValue().str()};
    if (isa<csl::LoadOp>(op))
      return Expression{element()};
    if (isa<arith::AddIOp>(op) && operands[1].isLiteral &&
        operands[1].text.front() == '-' && operands[1].text != "-2147483648")
      return Expression{operand(0) + " - " + operands[1].text.substr(1), true};
    if (StringRef pattern = findPattern(); !pattern.empty())
      return fill(pattern);
    if (StringRef function = findLibraryFunction(); !function.empty())
      return Expression{formatv("math.{0}({1})", function, list(operands))};
    if (isa<math::MathDialect>(op->getDialect()) || isa<arith::RemFOp>(op))
      return emitError(op->getLoc())
             << "CSL has no '" << op->getName().stripDialect() << "'; it has "
             << libraryFunctions();
    return op->emitOpError("has no form in CSL");
  }

private:
  std::string operand(size_t index) const {
    if (index >= operands.size())
      return "";
    const Expression &value = operands[index];
    return value.isCompound ? "(" + value.text + ")" : value.text;
  }

  /// The first operand, a pointer, indexed by the second.
  std::string element() const {
    return StringRef(operand(0)).ltrim('&').str() + "[" + operands[1].text +
           "]";
  }

  std::string typeOf(size_t index) const {
    return spellType(op->getOperand(index).getType(), op->getLoc())
        .value_or("");
  }

  std::string typed(size_t index) const {
    // `&u` points to an array of one length, and another pointer may not.
    if (index < operands.size() && operands[index].text.starts_with('&'))
      return formatv("@ptrcast({0}, {1})", typeOf(index), operands[index].text);
    if (index >= operands.size() || !operands[index].isLiteral)
      return operand(index);
    return formatv("@as({0}, {1})", typeOf(index), operands[index].text);
  }

  std::string asUnsigned(size_t index) const {
    if (index >= operands.size())
      return "";
    return formatv("@bitcast(u{0}, {1})", StringRef(typeOf(index)).drop_front(),
                   typed(index));
  }

  Expression fill(StringRef pattern) const {
    // In a choice at run time, neither side may be an untyped number.
    bool isChoice = pattern.starts_with("if ");
    auto plain = [&](size_t i) { return isChoice ? typed(i) : operand(i); };
    return {formatv(false, pattern.data(), plain(0), plain(1), plain(2),
                    typed(0), typed(1), asUnsigned(0), asUnsigned(1),
                    resultType),
            !pattern.starts_with("@") && !pattern.starts_with("math.")};
  }

  static std::string list(ArrayRef<Expression> values) {
    return llvm::join(
        llvm::map_range(values, [](const Expression &e) { return e.text; }),
        ", ");
  }

  Expression spellDsd(csl::DsdOp dsd) const {
    size_t rank = dsd.getExtents().size();
    // Cerebras does not say whether `.offset` counts elements or 16-bit words.
    std::string fields =
        ".base_address = " +
        (operands[1].text == "0" ? operands[0].text : "&" + element());
    SmallVector<Expression> extents(operands.slice(2, rank));
    if (dsd.isMem1d()) {
      fields += ", .extent = " + list(extents);
      if (operands.back().text != "1")
        fields += ", .stride = " + operands.back().text;
      return {"@get_dsd(mem1d_dsd, .{ " + fields + " })"};
    }
    for (Expression &extent : extents)
      if (!extent.isLiteral)
        extent.text = "@as(u16, " + extent.text + ")";
    return {"@get_dsd(mem4d_dsd, .{ " + fields + ", .extent = .{ " +
            list(extents) + " }, .stride = .{ " +
            list(operands.take_back(rank)) + " } })"};
  }

  static StringRef patternFor(arith::CmpIPredicate predicate) {
    static constexpr StringLiteral patterns[] = {
        "{0} == {1}",  "{0} != {1}",  "{0} < {1}",   "{0} <= {1}",
        "{0} > {1}",   "{0} >= {1}",  "({5}) < {6}", "({5}) <= {6}",
        "({5}) > {6}", "({5}) >= {6}"};
    return patterns[unsigned(predicate)];
  }

  static StringRef patternFor(arith::CmpFPredicate predicate) {
    static constexpr StringLiteral patterns[] = {"false",
                                                 "{0} == {1}",
                                                 "{0} > {1}",
                                                 "{0} >= {1}",
                                                 "{0} < {1}",
                                                 "{0} <= {1}",
                                                 "{0} < {1} or {0} > {1}",
                                                 "{0} == {0} and {1} == {1}",
                                                 "!({0} < {1} or {0} > {1})",
                                                 "!({0} <= {1})",
                                                 "!({0} < {1})",
                                                 "!({0} >= {1})",
                                                 "!({0} > {1})",
                                                 "{0} != {1}",
                                                 "{0} != {0} or {1} != {1}",
                                                 "true"};
    return patterns[unsigned(predicate)];
  }

  /// CSL keeps bool apart from the integers.
  StringRef findBoolPattern() const {
    bool gives = op->getResult(0).getType().isInteger(1);
    bool takes =
        op->getNumOperands() && op->getOperand(0).getType().isInteger(1);
    if (gives && isa<arith::TruncIOp>(op))
      return "({3} & 1) != 0";
    if (!takes)
      return "";
    if (isa<arith::XOrIOp>(op) && operands[1].text == "true")
      return "!{0}";
    return llvm::StringSwitch<StringRef>(op->getName().getStringRef())
        .Case("arith.andi", "{0} and {1}")
        .Case("arith.ori", "{0} or {1}")
        .Case("arith.xori", "{0} != {1}")
        .Cases({"arith.extui", "arith.index_castui"},
               "if ({0}) @as({7}, 1) else @as({7}, 0)")
        .Case("arith.extsi", "if ({0}) @as({7}, -1) else @as({7}, 0)")
        .Case("arith.uitofp", "if ({0}) @as(f32, 1.0) else @as(f32, 0.0)")
        .Case("arith.sitofp", "if ({0}) @as(f32, -1.0) else @as(f32, 0.0)")
        .Default("");
  }

  static std::string libraryFunctions() {
    SmallVector<StringRef> names;
#define MATH_FUNCTION(NAME, FUNCTION, ARGUMENTS, OP, CSL)                      \
  if (!StringRef(CSL).empty())                                                 \
    names.push_back(#FUNCTION);
#include "runtime/image/Operations.def"
    return llvm::join(names, ", ");
  }

  StringRef findLibraryFunction() const {
    return llvm::StringSwitch<StringRef>(op->getName().getStringRef())
#define MATH_FUNCTION(NAME, FUNCTION, ARGUMENTS, OP, CSL) .Case(OP, CSL)
#include "runtime/image/Operations.def"
        .Default("");
  }

  StringRef findPattern() const {
    if (auto compare = dyn_cast<arith::CmpIOp>(op))
      return patternFor(compare.getPredicate());
    if (auto compare = dyn_cast<arith::CmpFOp>(op))
      return patternFor(compare.getPredicate());
    if (StringRef pattern = findBoolPattern(); !pattern.empty())
      return pattern;
    // A literal is no NaN.
    if (isa<arith::MaxNumFOp>(op) && operands[1].isLiteral)
      return "if ({0} > {1}) {0} else {1}";
    if (isa<arith::MinNumFOp>(op) && operands[1].isLiteral)
      return "if ({0} < {1}) {0} else {1}";
    static const llvm::StringMap<StringRef> patterns = {
        {"arith.addf", "{0} + {1}"},
        {"arith.addi", "{0} + {1}"},
        {"arith.subf", "{0} - {1}"},
        {"arith.subi", "{0} - {1}"},
        {"arith.mulf", "{0} * {1}"},
        {"arith.muli", "{0} * {1}"},
        {"arith.divf", "{0} / {1}"},
        {"arith.divsi", "{0} / {1}"},
        {"arith.remsi", "{0} % {1}"},
        {"arith.divui", "@bitcast({7}, {5} / {6})"},
        {"arith.remui", "@bitcast({7}, {5} % {6})"},
        {"arith.negf", "-{0}"},
        {"arith.andi", "{0} & {1}"},
        {"arith.ori", "{0} | {1}"},
        {"arith.xori", "{0} ^ {1}"},
        {"arith.shli", "{3} << @as(u16, {1})"},
        {"arith.shrsi", "{3} >> @as(u16, {1})"},
        {"arith.shrui", "@bitcast({7}, {5} >> @as(u16, {1}))"},
        {"arith.select", "if ({0}) {1} else {2}"},
        {"arith.maxsi", "if ({0} > {1}) {0} else {1}"},
        {"arith.minsi", "if ({0} < {1}) {0} else {1}"},
        {"arith.maxui", "if ({5} > {6}) {0} else {1}"},
        {"arith.minui", "if ({5} < {6}) {0} else {1}"},
        {"arith.maxnumf", "if ({0} > {1} or {1} != {1}) {0} else {1}"},
        {"arith.minnumf", "if ({0} < {1} or {1} != {1}) {0} else {1}"},
        {"arith.bitcast", "@bitcast({7}, {3})"},
        {"arith.index_cast", "@as({7}, {0})"},
        {"arith.index_castui", "@as({7}, {5})"},
        {"arith.extsi", "@as({7}, {0})"},
        {"arith.extui", "@as({7}, {5})"},
        {"arith.trunci", "@as({7}, {0})"},
        {"arith.sitofp", "@as(f32, {0})"},
        {"arith.uitofp", "@as(f32, {5})"},
        {"arith.fptosi", "@as({7}, {0})"},
        {"arith.fptoui", "@as({7}, @as(u32, {0}))"},
        {"csl.cast", "@ptrcast({7}, {0})"},
        {"math.fma", "{0} * {1} + {2}"},
        {"math.absi", "if ({0} < 0) -{0} else {0}"},
        {"math.isfinite", "math.isFinite_f32({0})"},
        {"math.isinf", "math.isInf_f32({0})"},
        {"math.isnan", "math.isNaN_f32({0})"},
        {"math.rsqrt", "math.invsqrt_f32({0})"}};
    return patterns.lookup(op->getName().getStringRef());
  }

  Operation *op;
  ArrayRef<Expression> operands;
  std::string resultType;
};

} // namespace

FailureOr<Expression> wafer::spellOp(Operation *op,
                                     ArrayRef<Expression> operands) {
  if (!isa<csl::MemberCallOp>(op) &&
      (op->getNumResults() != 1 || op->getNumRegions() != 0))
    return op->emitOpError("has no form in CSL");
  FailureOr<std::string> type = std::string();
  if (op->getNumResults() == 1 && !isa<csl::DsdOp>(op))
    type = spellType(op->getResult(0).getType(), op->getLoc());
  if (failed(type))
    return failure();
  return Speller(op, operands, *type).spell();
}
