#include "lowering/ToCsl/Names.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace wafer;

static constexpr size_t longestName = 48;

static bool isReserved(StringRef name) {
  static const llvm::StringSet<> words = {"EAST",
                                          "NORTH",
                                          "RAMP",
                                          "SOUTH",
                                          "WEST",
                                          "align",
                                          "and",
                                          "anyopaque",
                                          "anytype",
                                          "asm",
                                          "bf16",
                                          "bool",
                                          "break",
                                          "cb16",
                                          "color",
                                          "const",
                                          "continue",
                                          "direction",
                                          "else",
                                          "enum",
                                          "export",
                                          "extern",
                                          "f16",
                                          "f32",
                                          "f64",
                                          "false",
                                          "fn",
                                          "for",
                                          "if",
                                          "inline",
                                          "layout",
                                          "linkname",
                                          "noinline",
                                          "null",
                                          "or",
                                          "packed",
                                          "param",
                                          "range",
                                          "return",
                                          "sr",
                                          "struct",
                                          "switch",
                                          "task",
                                          "true",
                                          "type",
                                          "union",
                                          "var",
                                          "void",
                                          "while",
                                          "xdsr",
                                          "ut_id",
                                          "fifo",
                                          "queue",
                                          "undefined",
                                          "linksection",
                                          "imported_module",
                                          "input_queue",
                                          "output_queue",
                                          "mem1d_dsd",
                                          "mem4d_dsd",
                                          "fabin_dsd",
                                          "fabout_dsd",
                                          "fifo_dsd",
                                          "circbuf_dsd",
                                          "local_task_id",
                                          "data_task_id",
                                          "control_task_id",
                                          "dsr_dest",
                                          "dsr_src0",
                                          "dsr_src1",
                                          "dsr_fifo_dest",
                                          "dsr_fifo_src1",
                                          "comptime",
                                          "comptime_int",
                                          "comptime_float",
                                          "comptime_string",
                                          "comptime_struct"};
  bool isIntegerType = name.size() > 1 && (name[0] == 'i' || name[0] == 'u') &&
                       llvm::all_of(name.drop_front(), llvm::isDigit);
  return isIntegerType || words.contains(name);
}

Names::Names(csl::ModuleOp module) {
  for (auto symbol : module.getBody()->getOps<SymbolOpInterface>())
    taken.insert(symbol.getName());
  for (auto task : module.getBody()->getOps<csl::TaskOp>())
    taken.insert(taskIdOf(task.getSymName()));
}

std::string Names::claim(const Twine &wish) {
  // Each run of other characters becomes one underscore, and none leads.
  std::string stem;
  for (char letter : wish.str()) {
    if (llvm::isAlnum(letter))
      stem += letter;
    else if (!stem.empty() && stem.back() != '_')
      stem += '_';
  }
  stem = StringRef(stem).take_front(longestName).rtrim('_').str();
  if (stem.empty() || llvm::isDigit(stem.front()))
    stem = "value" + stem;

  std::string name = stem;
  for (unsigned suffix = 1; isReserved(name) || !taken.insert(name).second;
       ++suffix)
    name = stem + "_" + std::to_string(suffix);
  return name;
}

std::string wafer::nameOf(Value value, StringRef fallback) {
  if (auto named = dyn_cast<NameLoc>(value.getLoc());
      named && !isa<csl::DsdType>(value.getType()))
    return named.getName().str();
  if (!value.getDefiningOp())
    return fallback.str();
  return TypeSwitch<Operation *, std::string>(value.getDefiningOp())
      .Case<csl::AddressOp, csl::ReadOp>(
          [](auto reference) { return reference.getSymbol().str(); })
      .Case([](csl::DsdOp dsd) {
        return nameOf(dsd.getBase(), "cells") + "_dsd";
      })
      .Default(fallback.str());
}
