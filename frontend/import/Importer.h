// The symbolic evaluator behind importRegion.
//
// It runs the statement once, with every call inlined. Variables become SSA
// values, and only the elements of arrays stay in memory. Some facts come to
// light late, such as which cells a loop changes and which pointers are arrays,
// so it runs again until a pass learns nothing new.
//
// After an error every method returns a harmless value, and only the first
// error is reported.

#ifndef WAFER_FRONTEND_IMPORT_IMPORTER_H
#define WAFER_FRONTEND_IMPORT_IMPORTER_H

#include "frontend/import/Import.h"
#include "frontend/import/Values.h"
#include "frontend/source/Syntax.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/AST/StmtOpenMP.h"
#include "llvm/Support/StringSaver.h"

namespace wafer::frontend {

class Importer {
public:
  Importer(const Region &region, mlir::MLIRContext &context, Sites &sites,
           bool inWindows = false);
  std::variant<ImportedKernel, Refusal> run(llvm::StringRef name);

private:
  friend class Surveyor;

  using Action = llvm::function_ref<void()>;
  using Expr = clang::Expr;
  using Stmt = clang::Stmt;
  using QualType = clang::QualType;
  using StringRef = llvm::StringRef;
  using Arguments = llvm::ArrayRef<const Expr *>;

  static constexpr unsigned deepestCall = 64;
  static constexpr unsigned deepestLoop = 32;
  static constexpr unsigned deepestNesting = 1000;
  static constexpr unsigned mostUnrolledIterations = 32;
  static constexpr unsigned longestLookup = 32;
  /// An array so short is copied element by element, and not in a sweep.
  static constexpr Word fewElements = 4;
  static constexpr unsigned mostLocalCells = 1024;

  /// That of the local which stands in for what std::min and its kin refer to.
  static constexpr llvm::StringLiteral extremeName = "min or max";

  /// A call being inlined, or the annotated statement itself.
  struct Frame {
    const clang::FunctionDecl *function = nullptr;
    Address self;
    /// Where the result goes.
    Address result;
    std::optional<Cell> returned, broke, continued;
    /// A reference is bound to its referent.
    std::map<const clang::ValueDecl *, Address> variables;
  };

  struct Loop {
    const Stmt *statement;
    const Expr *condition;
    const Expr *increment;
    const Stmt *body;
    /// That of a range-based `for`.
    const Stmt *variable = nullptr;
    bool testsFirst = true;
    /// It is the host's loop around the region, whose body is the region.
    bool runsAhead = false;
    /// An invariant that is false if the loop takes no step.
    std::optional<Scalar> entered;
    /// For a loop that stops when its window is full: the steps that it has
    /// taken, and whether more remain.
    std::optional<Cell> taken, remains;
  };

  /// How a loop changes a cell.
  struct Change {
    /// Unset for a pointer.
    std::optional<ScalarType> type;
    bool base = false, offset = false, untracked = false;
    bool unknownChoices = false, isElement = false;
    std::set<HostId> choices;

    bool operator==(const Change &) const = default;
  };
  using Changes = std::map<Cell, Change>;

  /// One value that a loop carries: a scalar, or half of a pointer.
  struct Slot {
    Cell cell;
    bool isBase = false;
  };

  /// A piece of syntax, in one chain of calls and unrolled iterations.
  using Occurrence = std::pair<unsigned, const void *>;

  struct HostCell {
    Value initial;
    HostId load = noHostValue;
    StringRef name;
  };

  /// The branch for one of the region's Phases.
  struct Phase {
    unsigned number;
    /// Invariants: the counter, and whether this launch takes the branch.
    Scalar counter, isCurrent;
  };

  struct Leaf {
    int64_t offset;
    QualType type;
  };

  /// Makes `node` the place of new ops and errors, for a scope.
  class At {
  public:
    At(Importer &importer, const Stmt *node);
    ~At();

  private:
    Importer &importer;
    mlir::Location outer;
  };

  /// Ends the lives of the locals that were made since it began.
  class Scope {
  public:
    explicit Scope(Importer &importer)
        : importer(importer), first(importer.liveLocals.size()) {}
    ~Scope();

  private:
    Importer &importer;
    size_t first;
  };

  // Importer.cpp
  void importOnce(mlir::Block *entry);
  void collectOutputs(ImportedKernel &kernel,
                      llvm::SmallVectorImpl<mlir::Value> &results);
  void buildFunction(ImportedKernel &kernel, mlir::Block &entry,
                     StringRef name);
  std::string nameOfHostValue(HostId id, unsigned depth);
  std::optional<Refusal> findGather(const ImportedKernel &kernel);
  void keepUsedHostValues(ImportedKernel &kernel);
  Undefined fail(const llvm::Twine &message);
  Undefined failAsHostWork(const llvm::Twine &message);
  bool stopped() const { return refusal || restarts; }
  void assume(Scalar holds, const llvm::Twine &otherwise);
  /// Keeps the block until the pass ends, since values in it may be compared.
  mlir::Block *newBlock();
  unsigned contextFor(const void *node, unsigned iteration = 0);

  // Types.cpp
  ScalarType scalarTypeOf(QualType type);
  static bool isPointer(QualType type);
  static bool isAggregate(QualType type);
  Scalar sizeOf(QualType type);
  void bindArraySizes(QualType type);
  void bindRootSizes(const clang::ValueDecl *variable);
  int64_t offsetOf(const clang::FieldDecl *field);
  int64_t offsetOfBase(const clang::CXXRecordDecl *derived, QualType base);
  int64_t offsetAlong(const clang::CastExpr *cast, QualType derived);
  /// False if the type has more than mostLocalCells scalars and pointers.
  bool collectLeaves(QualType type, int64_t offset,
                     llvm::SmallVectorImpl<Leaf> &leaves);
  std::optional<Scalar> scalarFrom(const clang::APValue &value, QualType type);
  void recordConstants(const clang::APValue &value, QualType type,
                       Scalar address);

  // Addresses.cpp
  Address newLocal(const void *node, StringRef name);
  Address newLocal(const void *node, QualType type, StringRef name = "");
  Cell newFlag(const void *node, StringRef name);
  Scalar rootValue(Root root);
  Address variableAddress(const clang::ValueDecl *variable);
  Address rootAddress(const clang::VarDecl *variable);
  std::optional<Address> addressIfNamed(const clang::ValueDecl *variable);
  std::optional<Address> referentOf(const clang::VarDecl *reference);
  Address unifyCapture(const clang::ValueDecl *variable, Address captured);
  std::optional<Address> capturedAddress(const clang::ValueDecl *variable);
  Address thisAddress();
  Address hostAddress(Scalar address, StringRef name);
  Address advance(Address address, Scalar bytes);
  Address advance(Address address, int64_t bytes);
  Address memberAddress(Address object, const clang::FieldDecl *field);
  Address decay(Address array);
  Address element(Address array, Scalar index, QualType type);
  Scalar hostValueOf(const Address &address);
  mlir::Value bufferOf(const Address &address);

  // Memory.cpp
  Value valueOf(Cell cell);
  StringRef nameOf(Cell cell);
  Cell hostCell(const Address &address, QualType type);
  Value accessCell(const Address &address, QualType type,
                   llvm::function_ref<Value(Cell)> access, size_t next = 0);
  std::optional<Cell> localCell(const Address &address);
  void learn(std::set<HostId> &bases, const Address &address);
  mlir::Value viewElement(const Address &address, QualType type);
  Value loadElement(const Address &address, QualType type);
  std::optional<Scalar> lookUp(const Address &address, QualType type);
  Scalar assumeEqual(llvm::ArrayRef<Value> values, StringRef name);
  Value load(const Address &address, QualType type);
  void forgetExtremes(const Address &changed);
  void store(const Address &address, QualType type, Value value);
  /// Visits the bases, members or elements of two objects of an aggregate type.
  void forEachPart(const Address &a, const Address &b, QualType type,
                   void (Importer::*visit)(const Address &, const Address &,
                                           QualType));
  void copy(const Address &to, const Address &from, QualType type);
  void zero(const Address &address, QualType type);
  void zeroRows(const Address &address, QualType type);
  void forEachElement(const Address &array, Scalar count,
                      llvm::function_ref<void(Scalar)> body,
                      bool backward = false);

  // Expressions.cpp
  Scalar asScalar(const Value &value);
  Address asAddress(const Value &value);
  Scalar scalar(const Expr *expr) { return asScalar(rvalue(expr)); }
  Address pointer(const Expr *expr) { return asAddress(rvalue(expr)); }
  Scalar index(const Expr *expr);
  Scalar condition(const Expr *expr);
  Scalar truthOf(const Value &value);
  const Expr *unwrap(const Expr *expr);
  std::optional<Scalar> fold(const Expr *expr);
  void discard(const Expr *expr);
  /// The value of a scalar or pointer, loaded if `expr` is an lvalue.
  Value rvalue(const Expr *expr);
  Value evaluate(const Expr *expr);
  /// The address of a glvalue, or of a temporary that holds a prvalue.
  Address lvalue(const Expr *expr);
  Address member(const clang::MemberExpr *expr);
  Value convertBy(const clang::CastExpr *expr);
  Value choose(const void *node, Scalar test, llvm::function_ref<Value()> then,
               llvm::function_ref<Value()> otherwise);
  Undefined unsupported(const Stmt *node);

  // Operators.cpp
  Scalar convert(Scalar value, QualType from, QualType to);
  Value unary(const clang::UnaryOperator *expr);
  Value increment(const clang::UnaryOperator *expr);
  Value binary(const clang::BinaryOperator *expr);
  Value assign(const clang::BinaryOperator *expr);
  Scalar arithmetic(clang::BinaryOperatorKind kind, Scalar a, Scalar b,
                    bool isSigned);
  Value pointerArithmetic(const clang::BinaryOperator *expr);
  std::pair<Scalar, Scalar> comparable(const Address &a, const Address &b);

  // Objects.cpp
  void initialise(const Address &address, QualType type, const Expr *expr);
  void initialiseFromList(const Address &address, QualType type,
                          Arguments elements, const Expr *filler);
  void construct(const Address &address, const clang::CXXConstructExpr *expr);
  void initialiseMembers(const clang::CXXConstructorDecl *constructor);
  bool checkLocalType(QualType type);
  void declare(const clang::VarDecl *variable);

  // Calls.cpp
  /// `result` is where a result of class type goes.
  Value call(const clang::CallExpr *expr, const Address &result = {});
  Value inlineCall(const Expr *site, const clang::FunctionDecl *callee,
                   const Address &self, Arguments arguments, Address result);
  Undefined refuseOpaque(const clang::FunctionDecl *callee);

  // Library.cpp
  std::optional<Value> callMath(StringRef name, const clang::CallExpr *expr);
  std::optional<Value> callLibrary(StringRef name, const clang::CallExpr *expr,
                                   const Address &result);
  Value callMinMax(StringRef name, const clang::CallExpr *expr);
  Value callMemory(StringRef name, const clang::CallExpr *expr);
  std::optional<Value> callAlgorithm(StringRef name,
                                     const clang::CallExpr *expr,
                                     const Address &result);
  std::optional<Address> iteratorArgument(const Expr *expr,
                                          QualType &elementType);
  Value iteratorResult(const Address &value, QualType type,
                       const Address &result);

  // Containers.cpp
  /// Nothing, with no argument evaluated, if the method is to be inlined.
  std::optional<Value> callContainer(const clang::CallExpr *expr,
                                     const clang::CXXMethodDecl *method,
                                     const Address &self, Arguments arguments,
                                     const Address &result);
  /// Null unless `type` is a std::vector of the usual three pointers.
  QualType vectorElement(QualType type);
  Value callVector(const clang::CallExpr *expr,
                   const clang::CXXMethodDecl *method, const Address &vector,
                   Arguments arguments, const Address &result);
  Address vectorData(const Address &vector);
  Cell vectorBytesCell(const Address &vector, QualType elementType);
  Scalar vectorBytes(const Address &vector, QualType elementType);
  Scalar commonBytes(const Address &vector, QualType elementType);
  void assignVector(const Address &to, const Address &from,
                    QualType elementType);
  bool swapsMemberwise(QualType type);
  void swap(const Address &a, const Address &b, QualType type);

  // Branches.cpp
  void branch(Scalar test, Action then, Action otherwise);
  State runInBlock(mlir::Block *block, Scalar test, Action action);
  Value
  merge(Scalar test, const Value &a, const Value &b,
        llvm::function_ref<Scalar(Scalar, Scalar)> mergeScalars,
        llvm::function_ref<mlir::Value(mlir::Value, mlir::Value)> mergeBuffers);
  void jump(std::optional<Cell> flag, StringRef keyword);
  Scalar isJumping();
  void unlessJumping(Action action);

  // Statements.cpp
  void execute(const Stmt *statement);
  void executeNow(const Stmt *statement);
  void executeSequence(llvm::ArrayRef<const Stmt *> statements);
  void executeIf(const clang::IfStmt *statement,
                 llvm::ArrayRef<const Stmt *> rest);
  void executeSwitch(const clang::SwitchStmt *statement);
  void executeReturn(const clang::ReturnStmt *statement);
  void executeDirective(const clang::OMPExecutableDirective *directive);

  // Loops.cpp
  void executeLoop(Loop loop);
  Scalar testLoop(const Loop &loop);
  void iterate(const Loop &loop);
  void unroll(const Loop &loop, const Refusal &reason, unsigned first = 0);
  void repeat(const Loop &loop);
  /// Fails with `message` unless unrolling a loop would make `value` constant.
  void unrollToFix(mlir::Value value, const llvm::Twine &message,
                   bool mayNest = true);
  bool noteChanges(Changes &changes, const State &start);
  llvm::SmallVector<Slot> slotsOf(const Changes &changes);
  Scalar scalarIn(const Slot &slot, const Changes &changes);
  mlir::Value readSlot(const Slot &slot, const Changes &changes);
  void writeSlot(const Slot &slot, const Changes &changes, mlir::Value value);
  void writeSlot(const Slot &slot, const Changes &changes, Scalar value);
  void enterBlock(mlir::Block *block, const Changes &changes);
  void buildWhile(const Loop &loop, Changes changes);
  void nameCarried(mlir::Operation *loop, llvm::ArrayRef<Slot> slots);

  // RunAhead.cpp
  void executeRegion();
  void tryAhead(Action action);
  Scalar goRound();
  Scalar mayRunAhead();
  bool isDeclaredOnHost(const clang::VarDecl *variable);
  void reassign(const clang::VarDecl *variable);

  // Phases.cpp
  void executePhases(unsigned first);
  void executePhase(unsigned number, Scalar isCurrent);
  Scalar fixedInPhase(Scalar value, Word word);
  Scalar remainderInPhase(Scalar value);

  // Windows.cpp
  bool runsInWindows(const Loop &loop) const;
  Scalar windowLength(bool hasDefault = false);
  bool resumeVariables(const Loop &loop, const Changes &changes);
  void openWindow(Loop &loop, const Changes &changes);
  Scalar testInWindow(const Loop &loop);
  Scalar narrowToWindow(Scalar &lower, Scalar &upper, Scalar step);

  // CountedLoops.cpp
  bool buildFor(const Loop &source, const Changes &changes, mlir::Block *body,
                Scalar test, const State &before);

  const Region &region;
  clang::ASTContext &ast;
  Sites &sites;
  /// Whether the time loop may stop early, for a later launch to go on.
  bool inWindows;
  /// The nodes that one pass may visit.
  unsigned mostSteps = 2'000'000;
  ScalarBuilder scalars;
  mlir::OpBuilder &builder;
  llvm::BumpPtrAllocator allocator;
  llvm::UniqueStringSaver strings{allocator};

  // What stays from pass to pass.
  std::map<std::pair<Occurrence, unsigned>, unsigned> contexts;
  std::map<std::pair<Occurrence, StringRef>, LocalId> localIds;
  std::vector<StringRef> localNames;
  std::vector<Root> roots;
  /// Variables that a reference leads to, and that are no roots so far.
  std::set<const clang::ValueDecl *> referents;
  std::map<Cell, HostCell> hostCells;
  std::map<HostId, Scalar> constantCells;
  std::map<HostId, HostNote> notes;
  /// The bytes of the arrays that are variables.
  std::map<HostId, int64_t> extents;
  /// The end of the std::vector whose elements start at the key.
  std::map<HostId, HostId> vectorEnds;
  /// The sizes of vectors that are swapped with each other, both ways round.
  std::set<std::pair<Cell, Cell>> swappedSizes;
  /// Bases that are indexed by something that varies, and those of them that
  /// are stored to.
  std::set<HostId> arrays, writtenArrays;
  /// Bases with an element that is assigned as a cell.
  std::set<HostId> assignedBases;
  std::map<Occurrence, Changes> loopChanges;
  std::map<Occurrence, Refusal> unrolledLoops;
  /// Those of them that read coordinates from tables, as loops over receivers
  /// do, and each one's first test if that is known only at the launch.
  std::map<Occurrence, HostId> pointLoops;
  /// The loops that do not just count.
  std::set<Occurrence> whileLoops;
  /// What the body of the time loop changes, as against its header.
  std::set<Cell> changedByBody;
  llvm::SetVector<const clang::CXXRecordDecl *> closures;

  // One pass.
  State state;
  std::vector<Frame> frames;
  llvm::SmallVector<Site::Call> calls;
  std::vector<LocalId> liveLocals;
  /// Those of extremeName that a variable refers to.
  std::set<LocalId> boundExtremes;
  std::map<const clang::ValueDecl *, Address> firstCaptures;
  /// The offsets of the cells in each of assignedBases, as they were first met.
  std::map<std::pair<HostId, ScalarType>, std::vector<Scalar>> fixedElements;
  std::vector<std::pair<Occurrence, mlir::Block *>> activeLoops;
  std::vector<std::unique_ptr<mlir::Block>> blocks;
  llvm::DenseMap<const Expr *, Scalar> arrayBytes;
  std::vector<KernelImage::Assumption> assumptions;
  /// Host cells that are assigned on every path to here, and those that are
  /// read where they are not.
  std::set<Cell> assigned, readFirst;
  /// An invariant that holds wherever the current code runs.
  Scalar guard;
  unsigned context = 0, nesting = 0, steps = 0, accesses = 0;
  bool learned = false, restarts = false;
  std::optional<Refusal> refusal;
  std::optional<Phase> phase;
  /// Set on the way round a host loop.
  std::optional<Cell> needsHost;
  /// Set by a Surveyor, which takes over what only the host can do.
  std::function<void(const Stmt *)> onStatement;
  std::function<std::optional<Value>(const Expr *)> onExpression;
  /// Whether the statement itself has started the OpenMP team that runs here.
  bool ownsTeam = false;
  unsigned branchDepth = 0, unrollDepth = 0;
  /// Set if the time loop may run as several launches.
  std::optional<Scalar> stepsRemain, firstStep, window;
  std::optional<mlir::Location> everyStepCause;
};

} // namespace wafer::frontend

#endif
