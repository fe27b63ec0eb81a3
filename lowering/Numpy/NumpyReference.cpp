// A field or a temp is an array whose index 0 is its box's lower corner, with
// length 1 along a uniform axis. A sweep is slices and whole-array arithmetic.

#include "lowering/Numpy/NumpyReference.h"
#include "dialects/Stencil/Stencil.h"
#include "lowering/Numpy/NumpyExpressions.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using llvm::formatv;

namespace wafer::reference {
namespace {

using stencil::Box;
using stencil::boxOf;
using stencil::BoxRef;
using Strings = SmallVector<std::string>;

constexpr StringLiteral preamble =
    R"("""The kernel in NumPy, as it was before lowering. run.py checks against it."""

import numpy as np

f32, f64, i32, u32 = np.float32, np.float64, np.int32, np.uint32


def run(fields, scalars):
    """Updates the fields in place, and returns the results."""
)";

constexpr StringLiteral reservedWords =
    "False None True and as assert async await break class continue def del "
    "elif else except finally for from global if import in is lambda nonlocal "
    "not or pass raise return try while with yield "
    "ValueError f32 f64 fields i32 np range scalars u32 __debug__";

/// A longer expression gets a name.
constexpr size_t mostInlineLength = 56;

std::string commas(ArrayRef<std::string> items) {
  return llvm::join(items, ", ");
}

std::string plus(StringRef variable, int64_t offset) {
  if (!offset)
    return variable.str();
  return formatv("{0} {1} {2}", variable, offset < 0 ? '-' : '+',
                 std::abs(offset));
}

std::string shapeOf(BoxRef box) {
  Strings sizes;
  for (stencil::Interval range : box)
    sizes.push_back(std::to_string(range.size()));
  return "[" + commas(sizes) + "]";
}

std::string zeros(BoxRef box, Type cell) {
  return formatv("np.zeros({0}, {1})", shapeOf(box), spell(cell));
}

class Printer {
public:
  std::string print(func::FuncOp kernel) {
    taken.insert_range(llvm::split(reservedWords, ' '));
    out << preamble;
    printArguments(kernel);
    printBlock(kernel.front());
    line("return [{0}]",
         commas(textsOf(kernel.front().getTerminator()->getOperands())));
    return text;
  }

private:
  /// The sweep whose body is being printed. A recurrence takes one layer of its
  /// axis at a time, and its first input is the array that it updates.
  struct Sweep {
    BoxRef box;
    std::optional<size_t> scanAxis;
    std::string position;
    Value updated;
    Box updatedBox;
  };

  template <typename... Parts>
  void line(const char *format, Parts &&...parts) {
    out.indent(4 * depth) << formatv(format, std::forward<Parts>(parts)...)
                          << '\n';
  }

  void indented(function_ref<void()> body) {
    size_t before = text.size();
    ++depth;
    body();
    if (text.size() == before)
      line("pass");
    --depth;
  }

  std::string freshName(StringRef hint) {
    std::string stem;
    for (char letter : hint)
      stem += llvm::isAlnum(letter) ? letter : '_';
    if (stem.empty() || llvm::isDigit(stem[0]))
      stem.insert(0, "v");
    std::string name = stem;
    while (!taken.insert(name).second)
      name = stem + std::to_string(++lastSuffix[stem]);
    return name;
  }

  std::string define(Value value, StringRef hint) {
    return (expressions[value] = {freshName(hint)}).text;
  }

  Strings defineAll(ValueRange values, StringRef hint) {
    return llvm::map_to_vector(
        values, [&](Value value) { return define(value, hint); });
  }

  std::string textOf(Value value) { return expressions.lookup(value).text; }

  Strings textsOf(ValueRange values) {
    return llvm::map_to_vector(values,
                               [&](Value value) { return textOf(value); });
  }

  void assign(ArrayRef<std::string> names, ValueRange values) {
    if (!names.empty())
      line("{0} = {1}", commas(names), commas(textsOf(values)));
  }

  void alias(ValueRange values, ArrayRef<std::string> names) {
    for (auto [value, name] : llvm::zip_equal(values, names))
      expressions[value] = {name};
  }

  /// Gives a pure value its expression, inline where that reads well.
  void bind(Value value, Expression expression) {
    if (value.hasOneUse() && expression.text.size() <= mostInlineLength &&
        value.user_begin()->getBlock() == value.getParentBlock())
      expressions[value] = std::move(expression);
    else
      line("{0} = {1}", define(value, "x"), expression.text);
  }

  void printArguments(func::FuncOp kernel) {
    unsigned fields = 0, scalars = 0;
    for (BlockArgument argument : kernel.getArguments()) {
      auto given = kernel.getArgAttrOfType<StringAttr>(argument.getArgNumber(),
                                                       stencil::nameAttribute);
      std::string name = define(argument, given ? given.getValue() : "arg");
      auto field = dyn_cast<stencil::FieldType>(argument.getType());
      if (argument.getType().isIntOrIndexOrFloat())
        line("{0} = scalars[{1}]", name, scalars++);
      else if (field &&
               llvm::is_contained(field.getBox(), stencil::Interval::uniform()))
        line("{0} = fields[{1}].reshape({2})", name, fields++,
             shapeOf(field.getBox()));
      else
        line("{0} = fields[{1}]", name, fields++);
    }
  }

  void printBlock(Block &block) {
    for (Operation &op : block.without_terminator())
      TypeSwitch<Operation *>(&op)
          .Case<scf::ForOp, scf::WhileOp, scf::IfOp, stencil::AllocOp,
                stencil::LoadOp, stencil::StoreOp, stencil::ApplyOp,
                stencil::AccessOp, stencil::IndexOp, stencil::ReduceOp,
                stencil::ExtractOp, stencil::InsertOp, memref::LoadOp,
                memref::StoreOp>([&](auto known) { printOp(known); })
          .Default([&](Operation *other) { printArithmetic(other); });
  }

  /// Prints a block, and assigns what it yields.
  void printBody(Block &block, ArrayRef<std::string> yielded) {
    printBlock(block);
    assign(yielded, block.getTerminator()->getOperands());
  }

  void printArithmetic(Operation *op) {
    SmallVector<Expression> operands;
    for (Value operand : op->getOperands())
      operands.push_back(expressions.lookup(operand));
    // A choice of fields must give one of them, where np.where gives a copy.
    if (isa<arith::SelectOp>(op) &&
        isa<stencil::FieldType>(op->getResult(0).getType()))
      return line("{0} = {1} if {2} else {3}",
                  define(op->getResult(0), "chosen"), operands[1].text,
                  operands[0].text, operands[2].text);
    std::optional<Expression> expression = spell(op, operands);
    if (!expression) {
      defineAll(op->getResults(), "x");
      line("raise ValueError(\"the reference cannot evaluate {0}\")",
           op->getName().getStringRef());
    } else if (operands.empty()) {
      expressions[op->getResult(0)] = *expression;
    } else {
      bind(op->getResult(0), *expression);
    }
  }

  void printOp(scf::ForOp loop) {
    Strings carried = defineAll(loop.getRegionIterArgs(), "carried");
    assign(carried, loop.getInitArgs());
    auto named = dyn_cast<NameLoc>(loop.getLoc());
    line("for {0} in np.arange({1}, {2}, {3}, {4}):",
         define(loop.getInductionVar(), named ? named.getName().strref() : "t"),
         textOf(loop.getLowerBound()), textOf(loop.getUpperBound()),
         textOf(loop.getStep()), spell(loop.getStep().getType()));
    indented([&] { printBody(*loop.getBody(), carried); });
    alias(loop.getResults(), carried);
  }

  void printOp(scf::WhileOp loop) {
    Strings carried = defineAll(loop.getBeforeArguments(), "carried");
    Strings passed = defineAll(loop.getResults(), "passed");
    assign(carried, loop.getInits());
    line("while True:");
    indented([&] {
      printBlock(*loop.getBeforeBody());
      assign(passed, loop.getConditionOp().getArgs());
      line("if not {0}:", textOf(loop.getConditionOp().getCondition()));
      indented([&] { line("break"); });
      alias(loop.getAfterArguments(), passed);
      printBody(*loop.getAfterBody(), carried);
    });
  }

  void printOp(scf::IfOp branch) {
    Strings results = defineAll(branch.getResults(), "chosen");
    line("if {0}:", textOf(branch.getCondition()));
    indented([&] { printBody(*branch.thenBlock(), results); });
    if (!branch.elseBlock())
      return;
    line("else:");
    indented([&] { printBody(*branch.elseBlock(), results); });
  }

  /// The subscript for `part`, moved by `offsets`, in an array over `whole`.
  std::string slice(BoxRef whole, BoxRef part,
                    ArrayRef<int64_t> offsets = {}) const {
    Strings ranges;
    for (auto [axis, outer, inner] : llvm::enumerate(whole, part)) {
      if (outer.isUniform() || inner.isUniform()) {
        ranges.push_back(":");
        continue;
      }
      int64_t shift = (offsets.empty() ? 0 : offsets[axis]) - outer.lower;
      if (axis == sweep.scanAxis)
        ranges.push_back(formatv("{0} : {1}", plus(sweep.position, shift),
                                 plus(sweep.position, shift + 1)));
      else
        ranges.push_back(
            formatv("{0}:{1}", inner.lower + shift, inner.upper + shift));
    }
    return "[" + commas(ranges) + "]";
  }

  void printOp(stencil::AllocOp op) {
    line("{0} = {1}", define(op, "scratch"),
         zeros(boxOf(op), op.getType().getCellType()));
  }

  void printOp(stencil::LoadOp op) {
    std::string field = textOf(op.getField());
    line("{0} = {1}.copy()", define(op, field + "_now"), field);
  }

  void printOp(stencil::StoreOp op) {
    line("{0}{1} = {2}", textOf(op.getField()),
         slice(boxOf(op.getField()), boxOf(op.getTemp())),
         textOf(op.getTemp()));
  }

  void printOp(stencil::ApplyOp op) {
    Block &body = op.getRegion().front();
    alias(body.getArguments(), textsOf(op.getInputs()));
    if (op.getScanAxis())
      return printRecurrence(op);
    sweep = {op.getBox()};
    printBlock(body);
    for (auto [result, cell] :
         llvm::zip_equal(op.getResults(), body.getTerminator()->getOperands()))
      line("{0} = np.full({1}, {2}, {3})", define(result, "sweep"),
           shapeOf(op.getBox()), textOf(cell), spell(cell.getType()));
  }

  void printRecurrence(stencil::ApplyOp op) {
    Block &body = op.getRegion().front();
    Value first = op.getInputs().front();
    Value cell = body.getTerminator()->getOperand(0);
    BoxRef box = op.getBox();
    Box hull;
    for (auto [given, swept] : llvm::zip_equal(boxOf(first), box))
      hull.push_back(given.hull(swept));
    std::string state = define(body.getArgument(0), "state");
    line("{0} = {1}", state, zeros(hull, cell.getType()));
    line("{0}{1} = {2}", state, slice(hull, boxOf(first)), textOf(first));

    size_t axis = *op.getScanAxis();
    sweep = {box, axis, freshName("k"), body.getArgument(0), hull};
    line("for {0} in range({1}, {2}){3}:", sweep.position, box[axis].lower,
         box[axis].upper, op.getScanBackward() ? "[::-1]" : "");
    indented([&] {
      printBlock(body);
      line("{0}{1} = {2}", state, slice(hull, box), textOf(cell));
    });
    sweep = {};
    line("{0} = {1}{2}", define(op.getResult(0), "sweep"), state,
         slice(hull, box));
  }

  void printOp(stencil::AccessOp op) {
    BoxRef whole = op.getTemp() == sweep.updated ? BoxRef(sweep.updatedBox)
                                                 : boxOf(op.getTemp());
    bind(op, {textOf(op.getTemp()) + slice(whole, sweep.box, op.getOffsets())});
  }

  void printOp(stencil::IndexOp op) {
    size_t axis = op.getAxis();
    if (axis == sweep.scanAxis)
      return bind(op, {"i32(" + sweep.position + ")"});
    Strings shape(sweep.box.size(), "1");
    shape[axis] = "-1";
    line("{0} = np.arange({1}, {2}, dtype=i32).reshape({3})",
         define(op, "index"), sweep.box[axis].lower, sweep.box[axis].upper,
         commas(shape));
  }

  void printOp(stencil::ReduceOp op) {
    std::string cells = textOf(op.getTemp()), start = textOf(op.getInitial());
    if (op.getKind() == stencil::Reduction::Sum)
      line("{0} = {1}({2}.sum(dtype={3}, initial={4}))", define(op, "total"),
           spell(op.getType()), cells, op.getType().isF32() ? "f64" : "i32",
           start);
    else
      line("{0} = np.f{1}.reduce({2}, axis=None, initial={3})",
           define(op, "extreme"), stringifyEnum(op.getKind()), cells, start);
  }

  std::string cellOf(Value grid, ValueRange indices) {
    Strings subscripts;
    for (auto [range, index] : llvm::zip_equal(boxOf(grid), indices)) {
      if (range.isUniform())
        subscripts.push_back("0");
      else if (range.lower)
        subscripts.push_back(plus("(" + textOf(index) + ")", -range.lower));
      else
        subscripts.push_back(textOf(index));
    }
    return formatv("{0}[{1}]", textOf(grid), commas(subscripts));
  }

  void printOp(stencil::ExtractOp op) {
    line("{0} = {1}", define(op, "cell"),
         cellOf(op.getTemp(), op.getIndices()));
  }

  void printOp(stencil::InsertOp op) {
    line("{0} = {1}", cellOf(op.getField(), op.getIndices()),
         textOf(op.getValue()));
  }

  std::string entryOf(Value table, ValueRange indices) {
    return formatv("{0}[{1}]", textOf(table),
                   indices.empty() ? "0" : commas(textsOf(indices)));
  }

  void printOp(memref::LoadOp op) {
    line("{0} = {1}", define(op, "entry"),
         entryOf(op.getMemRef(), op.getIndices()));
  }

  void printOp(memref::StoreOp op) {
    line("{0} = {1}", entryOf(op.getMemRef(), op.getIndices()),
         textOf(op.getValueToStore()));
  }

  std::string text;
  llvm::raw_string_ostream out{text};
  unsigned depth = 1;
  DenseMap<Value, Expression> expressions;
  llvm::StringSet<> taken;
  llvm::StringMap<unsigned> lastSuffix;
  Sweep sweep;
};

} // namespace
} // namespace wafer::reference

std::string wafer::printNumpyReference(func::FuncOp kernel) {
  return reference::Printer().print(kernel);
}
