#include "lowering/ToCsl/Names.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace wafer;

static constexpr size_t longestName = 48;

static constexpr StringLiteral reservedWords =
    "EAST NORTH RAMP SOUTH WEST align and anyopaque anytype asm bf16 bool "
    "break cb16 circbuf_dsd color comptime comptime_float comptime_int "
    "comptime_string comptime_struct const continue control_task_id "
    "data_task_id direction dsr_dest dsr_fifo_dest dsr_fifo_src1 dsr_src0 "
    "dsr_src1 else enum export extern f16 f32 f64 fabin_dsd fabout_dsd false "
    "fifo fifo_dsd fn for if imported_module inline input_queue layout "
    "linkname linksection local_task_id mem1d_dsd mem4d_dsd noinline null or "
    "output_queue packed param queue range return sr struct switch task true "
    "type undefined union ut_id var void while xdsr";

static bool isReserved(StringRef name) {
  static const llvm::StringSet<> words(llvm::from_range,
                                       llvm::split(reservedWords, ' '));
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
  while (isReserved(name) || !taken.insert(name).second)
    name = stem + "_" + std::to_string(++lastSuffixes[stem]);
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
