// CSL's `@` functions.

#ifndef WAFER_SIMULATOR_CSL_BUILTINS_H
#define WAFER_SIMULATOR_CSL_BUILTINS_H

#include "simulator/csl/Evaluator.h"
#include "llvm/ADT/SmallBitVector.h"

namespace wafer::sim {

/// One use of a builtin, whose arguments are evaluated when asked for.
struct BuiltinCall {
  Evaluator &evaluator;
  const Node &node;

  size_t size() const { return node.children.size(); }
  Value value(size_t i) const { return evaluator.evaluate(node[i]); }
  Value value(size_t i, const Type *type) const {
    return evaluator.evaluateAs(node[i], type);
  }
  Value known(size_t i) const {
    return evaluator.requireKnown(value(i), node[i]);
  }
  /// The bits of a Known value of a predefined type.
  int64_t known(size_t i, TypeKind kind) const {
    return evaluator.requireKnown(value(i, evaluator.get(kind)), node[i]).bits;
  }
  int64_t integer(size_t i, const Twine &what, int64_t lowest,
                  int64_t highest) const {
    return evaluator.knownInteger(value(i), node[i], what, lowest, highest);
  }
  const Type *type(size_t i) const { return evaluator.evaluateType(node[i]); }
  StringRef string(size_t i) const {
    return *evaluator.evaluateComptime(node[i], evaluator.get(TypeKind::String))
                .unwrap<const std::string>();
  }

  [[noreturn]] void error(const Twine &message) const {
    evaluator.error(node, message);
  }
  [[noreturn]] void error(size_t i, const Twine &message) const {
    evaluator.error(node[i], message);
  }
};

/// Reads a struct of options, and rejects those that nobody asks for.
class Fields {
public:
  Fields(Evaluator &evaluator, Value value, const Node &node);

  std::optional<Value> find(StringRef name);
  Value require(StringRef name);
  /// The bits of a Known field of a predefined type.
  std::optional<int64_t> known(StringRef name, TypeKind kind);
  bool flag(StringRef name) { return known(name, TypeKind::Bool).value_or(0); }
  int64_t integer(StringRef name, int64_t lowest, int64_t highest);
  /// For `.name = .{ .choice = true }`: the index of the choice.
  std::optional<unsigned> choice(StringRef name, ArrayRef<StringRef> choices);
  void finish() const;

  Evaluator &evaluator;
  const Node &node;

private:
  Value value;
  llvm::SmallBitVector used;
};

struct Builtin {
  enum Where : uint8_t {
    Anywhere,
    InLayout,
    /// In a tile's top-level comptime block, or what that calls.
    InComptimeBlock,
    AtRunTime,
    InLibrary,
  };

  StringRef name;
  unsigned fewestArguments, mostArguments;
  Where where;
  Value (*evaluate)(const BuiltinCall &);
};

ArrayRef<Builtin> languageBuiltins();
ArrayRef<Builtin> libraryBuiltins();
ArrayRef<Builtin> layoutBuiltins();
ArrayRef<Builtin> taskBuiltins();
ArrayRef<Builtin> descriptorBuiltins();
ArrayRef<Builtin> vectorBuiltins();

Value evaluateBuiltin(Evaluator &evaluator, const Node &node);
Value evaluateMap(const BuiltinCall &call);

/// The ID that an activation or an unblocking of `task` acts on.
Value taskIdOf(Evaluator &evaluator, Value task, Action action,
               const Node &node);
OperandKind operandKindOf(const Type &type);
inline bool isVector(OperandKind kind) { return kind >= OperandKind::Mem1d; }
/// What it costs to start an operation on this operand.
unsigned startCycles(const Evaluator &evaluator, const Value &operand);
/// Emits the instruction that runs `site`.
Value emitSite(const BuiltinCall &call, Opcode opcode, VectorSite site,
               unsigned cycles);
/// The `.rx` and `.tx` of `fields`; a side that is left out is empty.
Route readRoute(Fields &fields);
ColorConfig readColorConfig(Evaluator &evaluator, unsigned color,
                            const Value &value, const Node &node);

} // namespace wafer::sim

#endif
