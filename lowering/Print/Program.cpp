// A PE's module as a CSL file, with its declarations grouped by kind.

#include "dialects/Target/Target.h"
#include "lowering/Print/Expressions.h"
#include "lowering/Print/Print.h"
#include "lowering/Print/Statements.h"

using namespace mlir;
using namespace wafer;

namespace {

class ProgramPrinter {
public:
  ProgramPrinter(csl::ModuleOp module, Sdk sdk, raw_ostream &stream)
      : module(module), sdk(sdk), out(stream), names(module) {}

  LogicalResult run() {
    for (Operation &op : *module.getBody())
      if (!isa<csl::ParamOp, csl::ImportOp, csl::VarOp, csl::ExportOp,
               csl::FuncOp, csl::TaskOp>(op))
        return op.emitOpError("has no form in CSL");
    out << "// What every PE runs. Written by wafercc";
    if (std::string line = spellLine(module.getLoc()); !line.empty())
      out << " from " << line;
    out << ".\n";

    printGroup<csl::ParamOp>([&](csl::ParamOp param) { print(param); });
    printGroup<csl::TaskOp>([&](csl::TaskOp task) {
      out << "const " << taskIdOf(task.getSymName())
          << ": local_task_id = @get_local_task_id(" << task.getId() << ");\n";
    });
    printGroup<csl::ImportOp>([&](csl::ImportOp import) { print(import); });
    printGroup<csl::VarOp>([&](csl::VarOp global) { print(global); });
    printGroup<csl::ExportOp>([&](csl::ExportOp op) { printPointer(op); });
    for (auto function : module.getBody()->getOps<csl::FuncOp>()) {
      out << "\nfn " << function.getSymName();
      hasFailed |= failed(printBody(function.getBody(), names, out));
    }
    for (auto task : module.getBody()->getOps<csl::TaskOp>()) {
      out << "\ntask " << task.getSymName();
      hasFailed |= failed(printBody(task.getBody(), names, out));
    }
    printComptime();
    return failure(hasFailed);
  }

private:
  template <typename OpType>
  void printGroup(function_ref<void(OpType)> print) {
    auto ops = module.getBody()->getOps<OpType>();
    if (!ops.empty())
      out << '\n';
    llvm::for_each(ops, print);
  }

  std::string spell(Type type) {
    FailureOr<std::string> text = spellType(type, module.getLoc());
    hasFailed |= failed(text);
    return text.value_or("");
  }

  void print(csl::ParamOp param) {
    out << "param " << param.getSymName();
    if (std::optional<Type> type = param.getType())
      out << ": " << spell(*type);
    else if (sdk == Sdk::V1_4)
      out << ": comptime_struct";
    out << ";\n";
  }

  void printParameter(Attribute value) {
    if (auto fields = dyn_cast<DictionaryAttr>(value)) {
      out << ".{ ";
      llvm::interleaveComma(fields, out, [&](NamedAttribute field) {
        out << '.' << field.getName().getValue() << " = ";
        printParameter(field.getValue());
      });
      out << " }";
    } else if (auto symbol = dyn_cast<FlatSymbolRefAttr>(value)) {
      StringRef name = symbol.getValue();
      out << (module.lookupSymbol<csl::TaskOp>(name) ? taskIdOf(name)
                                                     : name.str());
    } else {
      emitError(module.getLoc()) << "cannot pass " << value << " to a library";
      hasFailed = true;
    }
  }

  void print(csl::ImportOp import) {
    out << "const " << import.getSymName() << " = @import_module(\"";
    out.write_escaped(import.getPath()) << '"';
    if (std::optional<Attribute> parameters = import.getParameters()) {
      out << ", ";
      printParameter(*parameters);
    }
    out << ");\n";
  }

  void print(csl::VarOp global) {
    out << "var " << global.getSymName();
    std::string type = spell(global.getType());
    if (std::optional<uint64_t> length = global.getLength()) {
      type = "[" + std::to_string(*length) + "]" + type;
      if (global.getLead())
        out << ": " << type << " align("
            << Target::bankPeriod * Target::bytesPerCell << ')';
      out << " = @zeros(" << type << ");\n";
    } else {
      out << ": " << type << ";\n";
    }
  }

  /// The host reaches an array through a pointer to it.
  void printPointer(csl::ExportOp op) {
    auto array = module.lookupSymbol<csl::VarOp>(op.getSymbol());
    if (!array)
      return;
    pointers[op] = names.claim(op.getSymbol() + "_ptr");
    out << "var " << pointers[op] << ": [*]" << spell(array.getType()) << " = &"
        << op.getSymbol() << ";\n";
  }

  void printComptime() {
    out << "\ncomptime {\n";
    out.indent();
    for (auto import : module.getBody()->getOps<csl::ImportOp>())
      if (std::optional<StringRef> member = import.getInitializer())
        out << import.getSymName() << '.' << *member << "();\n";
    for (auto task : module.getBody()->getOps<csl::TaskOp>())
      out << "@bind_local_task(" << task.getSymName() << ", "
          << taskIdOf(task.getSymName()) << ");\n";
    for (auto op : module.getBody()->getOps<csl::ExportOp>()) {
      if (pointers.contains(op))
        out << "@export_symbol(" << pointers[op] << ", \"" << op.getSymbol()
            << "\");\n";
      else
        out << "@export_symbol(" << op.getSymbol() << ");\n";
    }
    out.unindent() << "}\n";
  }

  csl::ModuleOp module;
  Sdk sdk;
  raw_indented_ostream out;
  Names names;
  DenseMap<Operation *, std::string> pointers;
  bool hasFailed = false;
};

} // namespace

LogicalResult wafer::printProgram(csl::ModuleOp module, Sdk sdk,
                                  raw_ostream &out) {
  return ProgramPrinter(module, sdk, out).run();
}
