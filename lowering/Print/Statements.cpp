// The bodies of functions and tasks as CSL statements.

#include "lowering/Print/Statements.h"
#include "lowering/Print/Expressions.h"
#include "lowering/Support.h"

using namespace mlir;
using namespace wafer;

/// Longer expressions get a name, so that lines stay readable.
static constexpr size_t longestInline = 60;

/// Whether the global has one value all through the function, and no loop would
/// read it again and again.
static bool isSteady(csl::ReadOp read) {
  Operation *function =
      read->getParentWithTrait<OpTrait::IsIsolatedFromAbove>();
  WalkResult walk = function->walk([&](Operation *op) {
    auto write = dyn_cast<csl::WriteOp>(op);
    bool isLastCall = isa<csl::CallOp>(op) &&
                      op->getNextNode()->hasTrait<OpTrait::IsTerminator>() &&
                      (op->getParentOp() == function ||
                       isa<csl::ReturnOp>(op->getParentOp()->getNextNode()));
    return (write && write.getSymbol() == read.getSymbol()) ||
                   (isa<csl::CallOp>(op) && !isLastCall) ||
                   isa<LoopLikeOpInterface>(op)
               ? WalkResult::interrupt()
               : WalkResult::advance();
  });
  return !walk.wasInterrupted();
}

namespace {

class BodyPrinter {
public:
  BodyPrinter(Names names, raw_indented_ostream &out)
      : names(std::move(names)), out(out) {}

  LogicalResult run(Region &body) {
    if (!body.hasOneBlock())
      return body.getParentOp()->emitOpError("has branches between blocks");
    out << '(';
    llvm::interleaveComma(body.getArguments(), out, [&](Value argument) {
      out << bind(argument, "argument") << ": " << typeOf(argument);
    });
    out << ") void ";
    printBraced(body.front(), [] {});
    out << '\n';
    return failure(hasFailed);
  }

private:
  std::string typeOf(Value value) {
    FailureOr<std::string> type = spellType(value.getType(), value.getLoc());
    hasFailed |= failed(type);
    return type.value_or("");
  }

  std::string textOf(Value value) { return values.lookup(value).text; }

  std::string bind(Value value, StringRef fallback = "value") {
    return (values[value] = {names.claim(nameOf(value, fallback))}).text;
  }

  void declare(Value variable, Value initial = {}) {
    out << "var " << bind(variable) << ": " << typeOf(variable);
    if (initial)
      out << " = " << textOf(initial);
    out << ";\n";
  }

  /// All at once, since a value may mention another of the variables.
  void assign(ValueRange variables, ValueRange sources, bool mayOverlap) {
    SmallVector<std::pair<Value, std::string>> changes;
    for (auto [variable, source] : llvm::zip(variables, sources))
      if (textOf(variable) != textOf(source))
        changes.push_back({variable, textOf(source)});
    if (mayOverlap && changes.size() > 1)
      for (auto &[variable, text] : changes) {
        std::string next = names.claim("next_" + textOf(variable));
        out << "const " << next << ": " << typeOf(variable) << " = "
            << std::exchange(text, next) << ";\n";
      }
    for (auto &[variable, text] : changes)
      out << textOf(variable) << " = " << text << ";\n";
  }

  void printBlock(Block &block) {
    for (Operation &op : block.without_terminator())
      if (!hasFailed)
        printOp(&op);
  }

  void printBraced(Block &block, function_ref<void()> printEnd) {
    out << "{\n";
    out.indent();
    printBlock(block);
    printEnd();
    out.unindent() << '}';
  }

  void printBranch(Operation *op, Block &block) {
    printBraced(block, [&] {
      assign(op->getResults(), block.getTerminator()->getOperands(), false);
    });
  }

  void noteLine(Operation *op) {
    std::string line = spellLine(op->getLoc());
    if (!line.empty() && line != std::exchange(lastLine, line))
      out << "// " << line << '\n';
  }

  void printOp(Operation *op) {
    if (isa<csl::BuiltinOp, csl::DsdOp, csl::StoreOp, scf::ForOp, scf::WhileOp>(
            op))
      noteLine(op);
    TypeSwitch<Operation *>(op)
        .Case<scf::ForOp, scf::WhileOp, scf::IfOp, scf::IndexSwitchOp,
              csl::BuiltinOp, csl::StoreOp, csl::WriteOp, csl::CallOp,
              csl::ActivateOp>([&](auto known) { print(known); })
        .Default([&](Operation *) { printValue(op); });
  }

  bool isInlined(Operation *op, const Expression &expression) {
    if (isa<csl::DsdOp, csl::CastOp>(op))
      return false;
    if (auto read = dyn_cast<csl::ReadOp>(op))
      return isSteady(read);
    if (isa<csl::MemberValueOp>(op) ||
        (op->getNumOperands() == 0 && isPure(op)))
      return true;
    if (expression.text.size() > longestInline || !isMemoryEffectFree(op))
      return false;
    // A loop's bound and step are evaluated at every turn.
    Operation *user = op->hasOneUse() ? *op->user_begin() : nullptr;
    return csl::isComptime(op->getResult(0)) ||
           (user && user->getBlock() == op->getBlock() &&
            !repeatsOperands(user) && !isa<scf::ForOp>(user));
  }

  void printValue(Operation *op) {
    FailureOr<Expression> expression =
        spellOp(op, llvm::map_to_vector(op->getOperands(), [&](Value operand) {
                  return values.lookup(operand);
                }));
    if (failed(expression)) {
      hasFailed = true;
    } else if (op->use_empty()) {
      if (!isMemoryEffectFree(op) && isa<csl::MemberCallOp>(op))
        out << expression->text << ";\n";
    } else if (Value result = op->getResult(0); isInlined(op, *expression)) {
      values[result] = *expression;
    } else {
      out << "const " << bind(result, isa<csl::LoadOp>(op) ? "cell" : "value");
      if (!isa<csl::DsdOp>(op))
        out << ": " << typeOf(result);
      out << " = " << expression->text << ";\n";
    }
  }

  void print(scf::ForOp loop) {
    if (loop.getUnsignedCmp()) {
      loop.emitOpError("must compare its counter as signed");
      hasFailed = true;
    }
    for (auto [variable, initial, result] : llvm::zip(
             loop.getRegionIterArgs(), loop.getInitArgs(), loop.getResults())) {
      declare(variable, initial);
      values[result] = values.lookup(variable);
    }
    declare(loop.getInductionVar(), loop.getLowerBound());
    std::string counter = textOf(loop.getInductionVar());
    out << "while (" << counter << " < " << textOf(loop.getUpperBound())
        << ") : (" << counter << " += " << textOf(loop.getStep()) << ") ";
    printBraced(*loop.getBody(), [&] {
      assign(loop.getRegionIterArgs(), loop.getYieldedValues(), true);
    });
    out << '\n';
  }

  void print(scf::WhileOp loop) {
    for (auto [variable, initial] :
         llvm::zip(loop.getBeforeArguments(), loop.getInits()))
      declare(variable, initial);
    for (auto [result, argument] :
         llvm::zip(loop.getResults(), loop.getAfterArguments())) {
      declare(result);
      values[argument] = values.lookup(result);
    }
    out << "while (true) ";
    printBraced(*loop.getBeforeBody(), [&] {
      scf::ConditionOp condition = loop.getConditionOp();
      assign(loop.getResults(), condition.getArgs(), false);
      out << "if (!(" << textOf(condition.getCondition()) << ")) { break; }\n";
      printBlock(*loop.getAfterBody());
      assign(loop.getBeforeArguments(), loop.getYieldOp().getOperands(), false);
    });
    out << '\n';
  }

  void print(scf::IfOp branch) {
    for (Value result : branch.getResults())
      declare(result);
    out << "if (" << textOf(branch.getCondition()) << ") ";
    printBranch(branch, *branch.thenBlock());
    if (Block *otherwise = branch.elseBlock();
        otherwise &&
        (branch.getNumResults() || !llvm::hasSingleElement(*otherwise))) {
      out << " else ";
      printBranch(branch, *otherwise);
    }
    out << '\n';
  }

  void print(scf::IndexSwitchOp choice) {
    for (Value result : choice.getResults())
      declare(result);
    out << "switch (" << textOf(choice.getArg()) << ") {\n";
    out.indent();
    auto printCase = [&](const Twine &label, Block &block) {
      out << label << " => ";
      auto call = dyn_cast<csl::CallOp>(block.front());
      if (call && block.getOperations().size() == 2 && !choice.getNumResults())
        out << call.getSymbol() << "()";
      else
        printBranch(choice, block);
      out << ",\n";
    };
    for (auto [number, label] : llvm::enumerate(choice.getCases()))
      printCase(Twine(label), choice.getCaseBlock(number));
    printCase("else", choice.getDefaultBlock());
    out.unindent() << "}\n";
  }

  void print(csl::BuiltinOp builtin) {
    out << '@' << stringifyBuiltin(builtin.getBuiltin()) << '(';
    llvm::interleaveComma(builtin.getOperands(), out, [&](Value operand) {
      if (values.lookup(operand).isLiteral && !operand.getType().isF32())
        out << "@as(i32, " << textOf(operand) << ')';
      else
        out << textOf(operand);
    });
    out << ");\n";
  }

  void print(csl::StoreOp store) {
    Expression pointer = values.lookup(store.getPointer());
    if (pointer.isCompound)
      out << '(' << pointer.text << ')';
    else
      out << StringRef(pointer.text).ltrim('&');
    out << '[' << textOf(store.getIndex()) << "] = " << textOf(store.getValue())
        << ";\n";
  }

  void print(csl::WriteOp write) {
    out << write.getSymbol() << " = " << textOf(write.getValue()) << ";\n";
  }

  void print(csl::CallOp call) { out << call.getSymbol() << "();\n"; }

  void print(csl::ActivateOp activate) {
    out << "@activate(" << taskIdOf(activate.getSymbol()) << ");\n";
  }

  Names names;
  raw_indented_ostream &out;
  DenseMap<Value, Expression> values;
  std::string lastLine;
  bool hasFailed = false;
};

} // namespace

LogicalResult wafer::printBody(Region &body, Names globals,
                               raw_indented_ostream &out) {
  return BodyPrinter(std::move(globals), out).run(body);
}
