// The simulator's `<...>` modules, and the builtins that only they may use.

#include "simulator/csl/Builtins.h"

namespace wafer::sim {
namespace {

constexpr std::pair<StringRef, StringRef> kLibraries[] = {
#include "simulator/library/Libraries.inc"
};

/// In the order of their enums.
constexpr StringRef kIntrinsics[] = {"unblock_commands",
                                     "x",
                                     "y",
                                     "enable_clock",
                                     "disable_clock",
                                     "read_clock",
                                     "random",
                                     "seed_random",
                                     "print_string",
                                     "print_integer",
                                     "print_float",
                                     "set_routes",
                                     "set_switch",
                                     "clear_switches",
                                     "reset_switch_position",
                                     "exit_teardown"};
constexpr StringRef kMathFunctions[] = {"negate", "abs",     "floor", "ceil",
                                        "sqrt",   "invsqrt", "exp",   "log",
                                        "sin",    "cos",     "tanh",  "pow"};

size_t indexOf(ArrayRef<StringRef> names, const BuiltinCall &call) {
  const StringRef *found = llvm::find(names, call.string(0));
  if (found == names.end())
    call.error(0, "unknown name");
  return found - names.begin();
}

Value emitIntrinsic(const BuiltinCall &call, Intrinsic which,
                    ArrayRef<Operand> operands) {
  Evaluator &e = call.evaluator;
  Instruction instruction{.opcode = Opcode::Intrinsic,
                          .variant = uint8_t(which)};
  for (auto [to, from] :
       llvm::zip(std::array{&instruction.a, &instruction.b}, operands))
    *to = from;
  return e.emitValue(instruction, e.get(ScalarType::U16),
                     which == Intrinsic::ReadClock ? e.costs.timestamp
                                                   : e.costs.instruction,
                     call.node);
}

Value intrinsic(const BuiltinCall &call) {
  Evaluator &e = call.evaluator;
  auto which = Intrinsic(indexOf(kIntrinsics, call));
  if (which == Intrinsic::PrintString) {
    e.code.strings.push_back(call.string(1).str());
    return emitIntrinsic(call, which, e.constant(e.code.strings.size() - 1));
  }
  SmallVector<Operand, 2> operands;
  for (size_t i = 1; i < call.size(); ++i)
    operands.push_back(e.operand(call.value(i), call.node));
  return emitIntrinsic(call, which, operands);
}

Value math(const BuiltinCall &call) {
  Value a = call.value(1);
  return call.evaluator.math(MathFunction(indexOf(kMathFunctions, call)), a,
                             call.size() == 3 ? call.value(2) : a, call.node);
}

/// Declares a colour that memcpy streams on: to the device, or from it.
Value stream(const BuiltinCall &call) {
  TileCode &code = call.evaluator.code;
  unsigned color = call.integer(0, "a memcpy colour", 0, kFirstMemcpyColor - 1);
  (call.known(1, TypeKind::Bool) ? code.streamsIn : code.streamsOut) |=
      1 << color;
  return call.evaluator.nothing();
}

/// A struct of `.rx` and `.tx` as the bits that <directions> uses.
Value routeBits(const BuiltinCall &call) {
  Fields fields(call.evaluator, call.known(0), call.node);
  Route route = readRoute(fields);
  fields.finish();
  return call.evaluator.integer(route.rx << kDirections | route.tx);
}

constexpr Builtin kBuiltins[] = {
    {"intrinsic", 1, 3, Builtin::InLibrary, intrinsic},
    {"math", 2, 3, Builtin::InLibrary, math},
    {"stream", 2, 2, Builtin::InLibrary, stream},
    {"route_bits", 1, 1, Builtin::InLibrary, routeBits},
    {"has_memcpy", 0, 0, Builtin::InLibrary,
     [](const BuiltinCall &call) {
       return call.evaluator.boolean(call.evaluator.compilation.options.memcpy);
     }},
    {"random16", 0, 0, Builtin::AtRunTime,
     [](const BuiltinCall &call) {
       return emitIntrinsic(call, Intrinsic::Random, {});
     }},
};

} // namespace

ArrayRef<Builtin> libraryBuiltins() { return kBuiltins; }

std::optional<StringRef> findLibrary(StringRef name) {
  for (auto [candidate, text] : kLibraries)
    if (candidate == name)
      return text;
  return std::nullopt;
}

} // namespace wafer::sim
