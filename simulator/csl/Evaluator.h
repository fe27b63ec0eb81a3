// Checks and evaluates the syntax tree of a layout or of one tile's program.
//
// One walk does both of CSL's jobs, as in Zig's compiler: what is known at
// comptime is computed at once, and for the rest it emits bytecode. So only
// what is reachable is checked, as with cslc.

#ifndef WAFER_SIMULATOR_CSL_EVALUATOR_H
#define WAFER_SIMULATOR_CSL_EVALUATOR_H

#include "simulator/csl/Compilation.h"
#include "simulator/csl/FunctionBuilder.h"
#include "simulator/csl/Storage.h"

namespace wafer::sim {

struct Module;

/// What an expression names, before it is read or written.
struct Place {
  enum Kind : uint8_t {
    /// `value` is all there is.
    Temporary,
    /// `slot` is a comptime variable. The elements of `value`, if any, are the
    /// indices that lead to a part of it, which may move until it is stored to.
    Comptime,
    /// `value` is the register of a variable.
    Register,
    /// `value` is the address.
    Memory,
  };

  Kind kind = Temporary;
  const Type *type = nullptr;
  Value value;
  Value *slot = nullptr;
  bool isConst = true;

  static Place temporary(Value value) {
    return {Temporary, value.type, std::move(value)};
  }
  static Place memory(const Type *type, Value address, bool isConst) {
    return {Memory, type, std::move(address), nullptr, isConst};
  }
};

enum class Access : uint8_t { Read, Write, Address };

struct Variable {
  StringRef name;
  /// A Comptime variable keeps its value in `place.value`.
  Place place;
  unsigned alignment = 0;
  /// Where a constant was put when its address was first needed.
  int64_t address = 0;
  /// The run-time branches and loops around its declaration.
  unsigned runTimeDepth = 0;
};

/// A declaration in one instance of a module. A function value wraps one.
struct Global {
  Module *module;
  const Node *node;
  enum { Unresolved, Resolving, Resolved } state = Unresolved;
  Variable variable;
};

struct Module {
  const SyntaxTree *tree;
  Value arguments;
  Location importedAt;
  unsigned depth = 0;
  /// Its place in the order of import.
  uint64_t index = 0;
  std::vector<Global> globals;
};

/// Where the arms of a branch, or the exits of a block, loop or call, meet.
struct Join {
  enum Kind : uint8_t { Branch, Block, Break, Continue, Call };
  struct Arrival {
    Value value;
    unsigned move, jump;
    const Node *node;
  };

  Kind kind;
  StringRef label;
  /// Null to take it from the values; void to discard them.
  const Type *type;
  bool isComptime;
  Operand result;
  Join *outer;
  SmallVector<Arrival, 1> arrivals;
};

struct Argument {
  Value value;
  const Node *node;
};

class Evaluator {
public:
  /// `program` is null for the layout.
  Evaluator(Compilation &compilation, TileCode &code, TileProgram *program,
            ArrayRef<Allocation> plan = {});

  // Modules.cpp
  void runLayout(const SyntaxTree &tree);
  void compileTile();
  Value importModule(const SyntaxTree &tree, Value arguments, const Node &node);
  /// The global that a plain or qualified name refers to, if it does.
  Global *findGlobal(const Node &node);

  // Expressions.cpp
  /// `wanted` is the type that the result will be coerced to, if known.
  Value evaluate(const Node &node, const Type *wanted = nullptr);
  Value evaluateAs(const Node &node, const Type *type) {
    return coerce(evaluate(node, type), type, node);
  }
  /// Evaluates as if under the keyword `comptime`.
  Value evaluateComptime(const Node &node, const Type *type = nullptr);
  const Type *evaluateType(const Node &node);
  const Type *typeOf(const Node &node);
  Value makeStruct(ArrayRef<std::pair<StringRef, Value>> fields);
  Value zero(const Type *type, const Node &node);

  // Operators.cpp
  Value coerce(Value value, const Type *type, const Node &node);
  Value requireKnown(Value value, const Node &node) const;
  int64_t knownInteger(const Value &value, const Node &node, const Twine &what,
                       int64_t lowest, int64_t highest) const;
  Value binary(Arithmetic op, Value left, Value right, const Node &node);
  Value math(MathFunction function, const Value &a, const Value &b,
             const Node &node);

  // Places.cpp
  Place place(const Node &node, Access access);
  Place member(Place parent, StringRef name, Access access, const Node &node);
  Value load(const Place &place, const Node &node);
  void store(const Place &place, const Value &value, const Node &node);
  Value addressOf(const Node &node);
  /// Memory that belongs to the function being compiled.
  Place allocateLocal(StringRef name, const Type *type, const Node &node,
                      unsigned alignment = 0);

  // Calls.cpp
  Value call(const Value &callee, llvm::MutableArrayRef<Argument> arguments,
             const Node &node);
  /// Calls a function by evaluating its body here.
  Value expand(const Value &callee, llvm::MutableArrayRef<Argument> arguments,
               const Node &node);
  /// The address of a function that is not generic, which will be compiled.
  unsigned instantiate(const Value &function, const Node &node);

  // Emission.cpp
  Operand constant(int64_t bits);
  Operand operand(const Value &value, const Node &node);
  unsigned emit(Instruction instruction, unsigned cycles, const Node &node);
  /// Emits an instruction that gives a value of `type` in a new register.
  Value emitValue(Instruction instruction, const Type *type, unsigned cycles,
                  const Node &node);
  FunctionBuilder &builder(const Node &node) const;

  /// Within the simulator's libraries this is the user's call.
  Location where(const Node &node) const {
    return node.location.file->isLibrary && frame.caller.file ? frame.caller
                                                              : node.location;
  }
  [[noreturn]] void error(const Node &node, const Twine &message) const {
    fail(where(node), message);
  }
  void warn(const Node &node, const Twine &message) const {
    compilation.warn(where(node), message);
  }

  const Type *get(TypeKind kind) const { return types.get(kind); }
  const Type *get(ScalarType type) const { return types.get(type); }
  Value nothing() const { return Value::known(get(TypeKind::Void), 0); }
  Value boolean(bool value) const {
    return Value::known(get(TypeKind::Bool), value);
  }
  Value integer(int64_t value) const {
    return Value::known(get(TypeKind::ComptimeInt), value);
  }
  Value typeValue(const Type *type) const {
    return Value::wrapping(get(TypeKind::Type), type);
  }

  /// What is being evaluated, outermost.
  enum class Context : uint8_t { Initializer, Layout, ComptimeBlock, Function };
  Context context() const { return frame.context; }
  bool isComptime() const { return frame.isComptime; }

  Compilation &compilation;
  Budget &budget;
  TypeTable &types;
  const CostModel &costs;
  TileCode &code;
  TileProgram *const program;
  Storage storage;
  /// The task that each ID is bound to.
  std::array<const Global *, kTaskIds> boundTasks = {};
  /// Where each ID is first activated at comptime.
  std::array<Location, kTaskIds> activations = {};
  /// A bit for each ID that is unblocked at comptime.
  uint64_t unblocked = 0;
  /// A bit for each queue that @initialize_queue has been called for.
  uint8_t initializedInputs = 0, initializedOutputs = 0;
  /// Run-time branches and loops around the current expression.
  unsigned runTimeDepth = 0;

private:
  /// The scope of one call or of one declaration.
  struct Frame {
    Module *module = nullptr;
    size_t firstLocal = 0;
    Join *joins = nullptr;
    Context context = Context::Initializer;
    bool isComptime = true;
    /// Integers have no width, as in the subscripts of a tensor access.
    bool isExact = false;
    Location caller;
  };

  /// Drops the locals declared, and restores the frame, when it ends.
  class Scope {
  public:
    explicit Scope(Evaluator &evaluator)
        : evaluator(evaluator), frame(evaluator.frame),
          locals(evaluator.locals.size()) {}
    Scope(const Scope &) = delete;
    ~Scope() {
      evaluator.frame = frame;
      evaluator.locals.resize(locals);
    }

  private:
    Evaluator &evaluator;
    Frame frame;
    size_t locals;
  };

  /// A function for one set of generic arguments.
  struct Instance {
    Global *global;
    /// A Known value is compiled in; a Register is passed.
    std::vector<Value> parameters;
    const Type *result;
    unsigned index;
  };

  // Modules.cpp
  void enter(Module &module, Context context);
  Global *findGlobal(Module &module, StringRef name);
  Variable &resolve(Global &global);
  Value parameterValue(Global &global, const Type *type);
  Value commandLineValue(const Node &node, const Type *type);
  void defineVariable(Global &global);
  unsigned evaluateAlignment(const Node &variable);
  void runModules();
  void finishTasks();

  // Expressions.cpp
  Value evaluateLiteral(const Node &node);
  Value evaluateTypedLiteral(const Node &node);
  Value evaluateTensorAccess(const Node &node);
  const Type *evaluateTypeExpression(const Node &node);
  const Type *evaluateEnumType(const Node &node);

  // Operators.cpp
  std::optional<Value> coerceNumber(const Value &value, const Type *type,
                                    const Node &node);
  std::optional<Value> coerceStruct(const Value &value, const Type *type,
                                    const Node &node);
  const Type *commonType(const Type *a, const Type *b) const;
  Value fold(Arithmetic op, const Value &left, const Value &right,
             const Node &node);
  unsigned costOf(Arithmetic op, const Value &right) const;
  Value evaluateUnary(const Node &node);
  Value evaluateLogical(const Node &node);

  // Places.cpp
  Variable *findLocal(StringRef name);
  Place placeOfName(const Node &node, Access access);
  Place placeOf(Variable &variable, Access access, const Node &node);
  Place element(const Node &node, Access access);
  Place part(Place parent, size_t index, Access access, const Node &node);
  /// What a Comptime place holds now.
  Value &reach(const Place &place, Access access, const Node &node);
  Place pointee(const Value &pointer, const Node &node);
  Value offsetBy(const Value &address, int64_t bytes, const Node &node);
  int64_t placeConstant(const Value &value, StringRef name, unsigned alignment,
                        const Node &node);
  /// The address of an array or struct, putting it in memory if need be.
  Value spill(const Value &value, const Node &node);
  Variable &declare(const Node &name, Place place);
  void declareConstant(const Node &name, const Value &value);

  // Statements.cpp
  void execute(const Node &statement);
  Value evaluateBlock(const Node &node, const Type *wanted);
  void evaluateVariable(const Node &node);
  Value snapshot(const Value &value, const Node &node);
  void evaluateAssignment(const Node &node);
  Value evaluateIf(const Node &node, const Type *wanted);
  Value evaluateSwitch(const Node &node, const Type *wanted);
  void evaluateExit(const Node &node);

  // Loops.cpp
  void evaluateWhile(const Node &node);
  void evaluateFor(const Node &node);
  void unrollFor(const Node &node, const Value &sequence);
  void emitFor(const Node &node, const Value &sequence);
  void runLoopBody(const Node &loop);

  // Calls.cpp
  Value evaluateCall(const Node &node);
  const Type *signatureOf(const Node &function);
  const Type *bindParameters(const Global &function,
                             llvm::MutableArrayRef<Argument> arguments,
                             const Node &node);
  Value runBody(const Node &function, const Type *result);
  Value emitCall(Operand function, ArrayRef<Argument> arguments,
                 const Type *result, const Node &node);
  unsigned instantiate(Global &global, std::vector<Value> parameters,
                       const Type *result);
  void compile(const Instance &instance);

  // Emission.cpp
  Join open(Join::Kind kind, StringRef label, const Type *type);
  /// Makes `join` the target of `break`, `continue` or `return`.
  void push(Join &join);
  void arrive(Join &join, Value value, const Node &node);
  Value finish(Join &join);

  Frame frame;
  /// Never reallocated, so a Place may point into it.
  std::vector<Variable> locals;
  /// False after a `break` or `return`, until its Join is finished.
  bool isReachable = true;
  unsigned nesting = 0;
  FunctionBuilder *function = nullptr;

  std::deque<Module> modules;
  size_t modulesRun = 0;
  std::deque<Instance> instances;
  std::unordered_map<int64_t, Operand> constants;
  /// Constant arrays that are in memory; holding the key keeps it unique.
  std::map<std::shared_ptr<std::vector<Value>>, int64_t> constantAddresses;
};

} // namespace wafer::sim

#endif
