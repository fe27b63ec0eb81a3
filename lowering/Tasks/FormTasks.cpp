// Cuts functions at each wait, since a CSL task runs to its end.
//
//   for (t) { a(); await; b(t); }
//
// becomes
//
//   fn loop()   { if (t < n) { a(); } }
//   fn resume() { b(t); t += 1; loop(); }      called by the awaited task
//
// Only the control flow around a wait is taken apart. It becomes branches
// between blocks, and each tree of blocks with one way in, a piece, becomes a
// function.

#include "dialects/Csl/Csl.h"
#include "lowering/Passes.h"
#include "lowering/Support.h"
#include "lowering/ToCsl/Names.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Transforms/DialectConversion.h"
#include "mlir/Transforms/RegionUtils.h"

namespace wafer {
#define GEN_PASS_DEF_FORMTASKSPASS
#include "lowering/Passes.h.inc"
} // namespace wafer

using namespace mlir;
using namespace wafer;

static bool waits(Operation *op) {
  return op->walk([](csl::AwaitOp) { return WalkResult::interrupt(); })
      .wasInterrupted();
}

/// Leaves each wait as the last op but one of a block of the function itself.
static LogicalResult flattenAroundWaits(csl::FuncOp function) {
  ConversionTarget target(*function.getContext());
  target.markUnknownOpDynamicallyLegal([&](Operation *op) {
    return op == function || op->getNumRegions() == 0 || !waits(op);
  });
  RewritePatternSet patterns(function.getContext());
  populateSCFToControlFlowConversionPatterns(patterns);
  if (failed(applyPartialConversion(function, target, std::move(patterns))))
    return failure();
  for (auto wait : collectOps<csl::AwaitOp>(function)) {
    Block *rest = wait->getBlock()->splitBlock(wait->getNextNode());
    auto builder = OpBuilder::atBlockEnd(wait->getBlock());
    cf::BranchOp::create(builder, wait.getLoc(), rest);
  }
  for (Block &block : function.getBody())
    if (!isa<cf::BranchOp, cf::CondBranchOp, csl::ReturnOp>(block.back()))
      return block.back().emitOpError("cannot lead to a wait");
  return success();
}

static csl::AwaitOp waitEnding(Block *block) {
  return dyn_cast_or_null<csl::AwaitOp>(block->getTerminator()->getPrevNode());
}

/// Cheaper to make again than to keep; and no global can hold a descriptor.
static bool isRemade(Value value) {
  return csl::isComptime(value) || value.getDefiningOp<csl::DsdOp>();
}

namespace {

/// The functions that each task may go on with.
class Dispatchers {
public:
  Dispatchers(csl::ModuleOp module, Names &names)
      : module(module), names(names) {}

  /// Has `task` call `function` when it next runs.
  void resumeWith(OpBuilder &builder, Location loc, StringAttr task,
                  csl::FuncOp function) {
    Table &table = tables[task];
    if (!table.state) {
      auto globals = OpBuilder::atBlockEnd(module.getBody());
      table.state = csl::VarOp::create(globals, loc,
                                       names.claim(task.getValue() + "_point"),
                                       globals.getIndexType(), IntegerAttr());
    }
    table.functions.insert(function);
    int64_t point =
        llvm::find(table.functions, function) - table.functions.begin();
    csl::WriteOp::create(builder, loc, indexConstant(builder, loc, point),
                         table.state.getSymName());
  }

  void fillTasks() {
    for (auto &[name, table] : tables) {
      auto task = module.lookupSymbol<csl::TaskOp>(name);
      Location loc = task.getLoc();
      OpBuilder builder(task.getBody().front().getTerminator());
      Value point = csl::ReadOp::create(builder, loc, builder.getIndexType(),
                                        table.state.getSymName());
      int64_t cases = table.functions.size() - 1;
      auto choice = scf::IndexSwitchOp::create(
          builder, loc, TypeRange(), point,
          llvm::to_vector(llvm::seq<int64_t>(cases)), cases);
      for (auto [number, function] : llvm::enumerate(table.functions)) {
        builder.createBlock(int64_t(number) == cases
                                ? &choice.getDefaultRegion()
                                : &choice.getCaseRegions()[number]);
        csl::CallOp::create(builder, loc, csl::FuncOp(function).getSymName());
        scf::YieldOp::create(builder, loc);
      }
    }
  }

private:
  struct Table {
    csl::VarOp state;
    llvm::SetVector<csl::FuncOp> functions;
  };

  csl::ModuleOp module;
  Names &names;
  llvm::MapVector<StringAttr, Table> tables;
};

class Cutter {
public:
  Cutter(csl::FuncOp function, Names &names, Dispatchers &dispatchers)
      : function(function), names(names), dispatchers(dispatchers),
        task(collectOps<csl::AwaitOp>(function)
                 .front()
                 .getSymbolAttr()
                 .getAttr()) {}

  void run() {
    declarePieces();
    DenseSet<Block *> visited, onPath;
    for (Block *head : llvm::make_first_range(pieces))
      findCycles(head, visited, onPath);
    for (Block &block : function.getBody())
      for (Operation &op : block)
        forEachUse(&op, [&](Value used) { keepFor(used, headOf(&block)); });
    for (auto [head, piece] : pieces)
      emitPiece(head, piece);
    function.erase();
  }

private:
  static bool isHead(Block *block) {
    Block *before = block->getSinglePredecessor();
    return !before || waitEnding(before);
  }

  static Block *headOf(Block *block) {
    while (!isHead(block))
      block = block->getSinglePredecessor();
    return block;
  }

  static void forEachUse(Operation *op, function_ref<void(Value)> visit) {
    llvm::for_each(op->getOperands(), visit);
    visitUsedValuesDefinedAbove(op->getRegions(),
                                [&](OpOperand *use) { visit(use->get()); });
  }

  void declarePieces() {
    OpBuilder builder(function);
    for (Block &block : function.getBody()) {
      if (block.isEntryBlock()) {
        pieces[&block] = builder.cloneWithoutRegions(function);
      } else if (isHead(&block)) {
        StringRef role = block.getSinglePredecessor()    ? "after_wait"
                         : block.getNumSuccessors() == 2 ? "loop"
                                                         : "rejoin";
        pieces[&block] = csl::FuncOp::create(builder, block.back().getLoc(),
                                             names.claim(role), TypeRange());
        llvm::for_each(block.getArguments(), [&](Value v) { globalFor(v); });
      }
    }
  }

  /// Pieces call each other, but CSL has no recursion: a jump that would close
  /// a cycle of calls goes through the task instead.
  void findCycles(Block *block, DenseSet<Block *> &visited,
                  DenseSet<Block *> &onPath) {
    if (!visited.insert(block).second || waitEnding(block))
      return;
    onPath.insert(block);
    for (Block *next : block->getSuccessors()) {
      if (onPath.contains(next))
        closingJumps.insert({block, next});
      findCycles(next, visited, onPath);
    }
    onPath.erase(block);
  }

  csl::VarOp globalFor(Value value) {
    csl::VarOp &global = globals[value];
    if (!global) {
      OpBuilder builder(function);
      global = csl::VarOp::create(builder, value.getLoc(),
                                  names.claim(nameOf(value) + "_now"),
                                  value.getType(), IntegerAttr());
    }
    return global;
  }

  void keepFor(Value value, Block *head) {
    if (headOf(value.getParentBlock()) == head)
      return;
    if (!isRemade(value)) {
      globalFor(value);
      return;
    }
    for (Value operand : value.getDefiningOp()->getOperands())
      keepFor(operand, head);
  }

  /// A global is read at the piece's start, before a jump can overwrite it.
  Value obtain(OpBuilder &builder, Value value, IRMapping &values) {
    if (Value known = values.lookupOrNull(value))
      return known;
    if (isRemade(value)) {
      for (Value operand : value.getDefiningOp()->getOperands())
        obtain(builder, operand, values);
      builder.clone(*value.getDefiningOp(), values);
      return values.lookup(value);
    }
    Value &read = reads[value];
    if (!read) {
      auto start = OpBuilder::atBlockBegin(pieceBody);
      read = csl::ReadOp::create(start, function.getLoc(), value.getType(),
                                 globals.lookup(value).getSymName());
    }
    values.map(value, read);
    return read;
  }

  void define(OpBuilder &builder, Value old, Value now, IRMapping &values) {
    values.map(old, now);
    if (csl::VarOp global = globals.lookup(old))
      csl::WriteOp::create(builder, old.getLoc(), now, global.getSymName());
  }

  void emitPiece(Block *head, csl::FuncOp piece) {
    pieceBody = &piece.getBody().emplaceBlock();
    reads.clear();
    auto builder = OpBuilder::atBlockEnd(pieceBody);
    IRMapping values;
    if (head->isEntryBlock())
      for (BlockArgument old : head->getArguments())
        define(builder, old,
               pieceBody->addArgument(old.getType(), old.getLoc()), values);
    emitBlock(builder, head, values);
    csl::ReturnOp::create(builder, piece.getLoc());
  }

  void emitBlock(OpBuilder &builder, Block *block, IRMapping values) {
    for (Operation &op : block->without_terminator()) {
      if (auto wait = dyn_cast<csl::AwaitOp>(op))
        return dispatchers.resumeWith(builder, op.getLoc(),
                                      wait.getSymbolAttr().getAttr(),
                                      pieces.lookup(block->getSuccessor(0)));
      forEachUse(&op, [&](Value used) { obtain(builder, used, values); });
      Operation *copy = builder.clone(op, values);
      for (auto [old, now] : llvm::zip(op.getResults(), copy->getResults()))
        define(builder, old, now, values);
    }

    if (auto jump = dyn_cast<cf::BranchOp>(block->back()))
      return emitJump(builder, block, 0, jump.getDestOperands(), values);
    auto fork = dyn_cast<cf::CondBranchOp>(block->back());
    if (!fork)
      return;
    auto side = [&](unsigned successor, ValueRange operands) {
      return [&, successor, operands](OpBuilder &inner, Location loc) {
        emitJump(inner, block, successor, operands, values);
        scf::YieldOp::create(inner, loc);
      };
    };
    scf::IfOp::create(builder, fork.getLoc(),
                      obtain(builder, fork.getCondition(), values),
                      side(0, fork.getTrueDestOperands()),
                      side(1, fork.getFalseDestOperands()));
  }

  void emitJump(OpBuilder &builder, Block *from, unsigned successor,
                ValueRange operands, IRMapping values) {
    Block *to = from->getSuccessor(successor);
    Location loc = from->back().getLoc();
    auto passed = llvm::map_to_vector(operands, [&](Value operand) {
      return obtain(builder, operand, values);
    });
    for (auto [argument, value] : llvm::zip(to->getArguments(), passed))
      define(builder, argument, value, values);
    if (!isHead(to))
      return emitBlock(builder, to, values);
    csl::FuncOp piece = pieces.lookup(to);
    if (!closingJumps.contains({from, to})) {
      csl::CallOp::create(builder, loc, piece.getSymName());
      return;
    }
    dispatchers.resumeWith(builder, loc, task, piece);
    csl::ActivateOp::create(builder, loc, task.getValue());
  }

  csl::FuncOp function;
  Names &names;
  Dispatchers &dispatchers;
  StringAttr task;
  llvm::MapVector<Block *, csl::FuncOp> pieces;
  DenseSet<std::pair<Block *, Block *>> closingJumps;
  DenseMap<Value, csl::VarOp> globals;

  Block *pieceBody = nullptr;
  DenseMap<Value, Value> reads;
};

struct FormTasks : wafer::impl::FormTasksPassBase<FormTasks> {
  void runOnOperation() override {
    for (auto module : collectOps<csl::ModuleOp>(getOperation())) {
      Names names(module);
      Dispatchers dispatchers(module, names);
      for (Operation *body : llvm::to_vector(
               llvm::make_pointer_range(module.getBody()->getOperations()))) {
        if (!waits(body))
          continue;
        auto function = dyn_cast<csl::FuncOp>(body);
        if (!function || isCalled(function)) {
          body->emitOpError("waits, which only a function that the host calls "
                            "may do");
          return signalPassFailure();
        }
        if (failed(flattenAroundWaits(function)))
          return signalPassFailure();
        Cutter(function, names, dispatchers).run();
      }
      dispatchers.fillTasks();
    }
  }

  static bool isCalled(csl::FuncOp function) {
    return llvm::any_of(collectOps<csl::CallOp>(function->getParentOp()),
                        [&](csl::CallOp call) {
                          return call.getSymbol() == function.getSymName();
                        });
  }
};

} // namespace
