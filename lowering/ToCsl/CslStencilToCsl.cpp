// Turns a PE's bufferized function into the entry point of a CSL module.

#include "dialects/Target/Target.h"
#include "lowering/Passes.h"
#include "lowering/ToCsl/Messages.h"
#include "lowering/ToCsl/View.h"
#include "mlir/IR/Iterators.h"

namespace wafer {
#define GEN_PASS_DEF_CSLSTENCILTOCSLPASS
#include "lowering/Passes.h.inc"
} // namespace wafer

using namespace mlir;
using namespace wafer;
using csl_stencil::Function;
using Library = Program::Library;

static csl::Builtin builtinFor(Function function, Type cell) {
  switch (function) {
  case Function::Move:
    return cell.isF32() ? csl::Builtin::Fmovs : csl::Builtin::Mov32;
  case Function::Neg:
    return csl::Builtin::Fnegs;
  case Function::Abs:
    return csl::Builtin::Fabss;
  case Function::Add:
    return csl::Builtin::Fadds;
  case Function::Sub:
    return csl::Builtin::Fsubs;
  case Function::Mul:
    return csl::Builtin::Fmuls;
  case Function::Max:
    return csl::Builtin::Fmaxs;
  case Function::MulAdd:
    return csl::Builtin::Fmacs;
  case Function::And:
    return csl::Builtin::And16;
  case Function::Xor:
    return csl::Builtin::Xor16;
  }
  llvm_unreachable("unknown function");
}

namespace {

class Converter {
public:
  Converter(func::FuncOp kernel, const Grid &grid)
      : kernel(kernel), program(kernel, grid), builder(kernel.getContext()) {}

  LogicalResult run() {
    Location loc = kernel.getLoc();
    program.use(Library::Memcpy);
    builder.setInsertionPointToStart(&kernel.front());
    declareArguments();
    loadScalars();
    if (unsigned results = kernel.getNumResults())
      resultArray = program.declare(Program::HostArray::Results,
                                    builder.getI32Type(), results);
    timestamps = program.declare(Program::HostArray::Timestamps,
                                 builder.getIntegerType(16, /*isSigned=*/false),
                                 /*length=*/6);
    program.call(builder, loc, Library::Timer, "start",
                 addressOf(loc, timestamps));

    for (Operation *op : collectOps<Operation *>(kernel)) {
      builder.setInsertionPoint(op);
      if (failed(convert(op)))
        return failure();
    }
    kernel.walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
      if (isa<memref::SubViewOp, memref::CastOp, memref::ReinterpretCastOp>(
              op) &&
          op->use_empty())
        op->erase();
    });
    createEntry();
    return success();
  }

private:
  Value addressOf(Location loc, csl::VarOp array) {
    return csl::AddressOp::create(
        builder, loc, csl::PointerType::get(loc.getContext(), array.getType()),
        array.getSymName());
  }

  /// Past cslc's limit on arguments, the host writes them all to an array.
  void loadScalars() {
    Block &body = kernel.front();
    unsigned count = body.getNumArguments();
    if (count <= Target::mostLaunchArguments)
      return;
    Location loc = kernel.getLoc();
    Value array = addressOf(loc, program.declare(Program::HostArray::Scalars,
                                                 builder.getI32Type(), count));
    for (BlockArgument argument : body.getArguments()) {
      Value bits = csl::LoadOp::create(
          builder, argument.getLoc(), builder.getI32Type(), array,
          indexConstant(builder, loc, argument.getArgNumber()));
      argument.replaceAllUsesWith(builder.createOrFold<arith::BitcastOp>(
          argument.getLoc(), argument.getType(), bits));
    }
    body.eraseArguments(0, count);
  }

  /// Arrays become exported globals, in order. Scalars stay arguments.
  void declareArguments() {
    for (BlockArgument argument : kernel.getArguments()) {
      auto name = kernel.getArgAttrOfType<StringAttr>(argument.getArgNumber(),
                                                      stencil::nameAttribute);
      auto type = dyn_cast<MemRefType>(argument.getType());
      if (!type) {
        if (name)
          argument.setLoc(NameLoc::get(name, kernel.getLoc()));
        continue;
      }
      csl::VarOp array =
          program.declareArray(name ? name.getValue() : "field",
                               type.getElementType(), type.getNumElements());
      program.exportSymbol(array.getSymName());
      argument.replaceAllUsesWith(
          castAhead(builder, addressOf(kernel.getLoc(), array), type));
    }
    kernel.front().eraseArguments([](BlockArgument argument) {
      return isa<MemRefType>(argument.getType());
    });
  }

  void createEntry() {
    builder.setInsertionPointToEnd(program.getModule().getBody());
    auto entry =
        csl::FuncOp::create(builder, kernel.getLoc(), Program::entryName,
                            kernel.front().getArgumentTypes());
    entry.getBody().takeBody(kernel.getBody());
    program.exportSymbol(Program::entryName);
    kernel.erase();

    AttrTypeReplacer replacer;
    replacer.addReplacement(
        [](MemRefType type) -> Type { return pointerTypeOf(type); });
    replacer.recursivelyReplaceElementsIn(entry, /*replaceAttrs=*/false,
                                          /*replaceLocs=*/false,
                                          /*replaceTypes=*/true);
    dropIdleCasts(entry);
    nameLoopVariables(entry);
  }

  /// A pointer that a loop carries takes the name of the array it starts at.
  static void nameLoopVariables(csl::FuncOp entry) {
    auto name = [](BlockArgument variable, StringRef text) {
      if (!isa<NameLoc>(variable.getLoc()))
        variable.setLoc(NameLoc::get(
            StringAttr::get(variable.getContext(), text), variable.getLoc()));
    };
    for (auto loop : collectOps<LoopLikeOpInterface>(entry)) {
      if (std::optional<Value> counter = loop.getSingleInductionVar())
        name(cast<BlockArgument>(*counter),
             counter->getType().isIndex() ? "cell" : "step");
      for (auto [initial, variable] :
           llvm::zip(loop.getInits(), loop.getRegionIterArgs()))
        name(variable, nameOf(initial));
    }
  }

  LogicalResult convert(Operation *op) {
    if (isa_and_present<math::MathDialect>(op->getDialect()))
      program.use(Library::Math);
    std::optional<LogicalResult> converted =
        TypeSwitch<Operation *, std::optional<LogicalResult>>(op)
            .Case<csl_stencil::VectorOp, csl_stencil::AccumulateOp,
                  csl_stencil::WindowOp, csl_stencil::PositionOp,
                  memref::GetGlobalOp, memref::LoadOp, memref::StoreOp,
                  memref::CopyOp, func::ReturnOp>(
                [&](auto known) { return rewrite(known); })
            .Default([&](Operation *) {
              return convertMessage(builder, program, op);
            });
    if (converted && succeeded(*converted))
      op->erase();
    return converted.value_or(success());
  }

  /// One instruction over `shape`'s cells.
  LogicalResult emitBuiltin(Location loc, Function function, Value output,
                            ValueRange inputs, Value shape) {
    FailureOr<View> walk = View::of(builder, shape);
    SmallVector<Value> operands = {output};
    llvm::append_range(operands, inputs);
    for (Value &operand : operands) {
      if (!isa<MemRefType>(operand.getType()))
        continue;
      FailureOr<View> view = View::of(builder, operand);
      if (failed(view) || failed(walk))
        return failure();
      View cells = view->stretchedTo(*walk);
      operand =
          (function >= Function::And ? cells.inHalves(builder, loc) : cells)
              .descriptor(builder, loc);
    }
    csl::BuiltinOp::create(builder, loc,
                           builtinFor(function, getElementTypeOrSelf(output)),
                           operands.front(), ArrayRef(operands).drop_front());
    return success();
  }

  LogicalResult rewrite(csl_stencil::VectorOp op) {
    if (!op.hasPureBufferSemantics())
      return op.emitOpError("must be bufferized first");
    return emitBuiltin(op.getLoc(), op.getFunction(), op.getOutput(),
                       op.getInputs(), op.getOutput());
  }

  LogicalResult rewrite(csl_stencil::AccumulateOp op) {
    if (!op.hasPureBufferSemantics())
      return op.emitOpError("must be bufferized first");
    return emitBuiltin(op.getLoc(), op.getFunction(), op.getOutput(),
                       {op.getOutput(), op.getInput()}, op.getInput());
  }

  LogicalResult rewrite(memref::CopyOp op) {
    return emitBuiltin(op.getLoc(), Function::Move, op.getTarget(),
                       op.getSource(), op.getTarget());
  }

  LogicalResult rewrite(csl_stencil::WindowOp op) {
    csl::WindowOp parameters = program.parametersOf(op);
    auto valueOf = [&](StringRef name) -> Value {
      return csl::ParamValueOp::create(builder, op.getLoc(),
                                       builder.getIndexType(), name);
    };
    op->replaceAllUsesWith(ValueRange{valueOf(parameters.getStart()),
                                      valueOf(parameters.getCount())});
    return success();
  }

  LogicalResult rewrite(csl_stencil::PositionOp op) {
    op.replaceAllUsesWith(program.call(
        builder, op.getLoc(), Library::Links,
        op.getAxis() == 0 ? "position_x" : "position_y", {}, op.getType()));
    return success();
  }

  LogicalResult rewrite(memref::GetGlobalOp op) {
    MemRefType type = op.getType();
    csl::VarOp &array = globals[op.getNameAttr()];
    if (!array)
      array = program.declareArray(op.getName(), type.getElementType(),
                                   type.getNumElements());
    op.replaceAllUsesWith(
        castAhead(builder, addressOf(op.getLoc(), array), type));
    return success();
  }

  LogicalResult rewrite(memref::LoadOp op) {
    FailureOr<View> view = View::of(builder, op.getMemRef());
    if (failed(view))
      return failure();
    Value index = view->indexOf(builder, op.getLoc(), op.getIndices());
    op.replaceAllUsesWith(Value(csl::LoadOp::create(
        builder, op.getLoc(), op.getType(), view->pointer(builder), index)));
    return success();
  }

  LogicalResult rewrite(memref::StoreOp op) {
    FailureOr<View> view = View::of(builder, op.getMemRef());
    if (failed(view))
      return failure();
    Value index = view->indexOf(builder, op.getLoc(), op.getIndices());
    csl::StoreOp::create(builder, op.getLoc(), op.getValue(),
                         view->pointer(builder), index);
    return success();
  }

  LogicalResult rewrite(func::ReturnOp op) {
    Location loc = op.getLoc();
    for (auto [number, value] : llvm::enumerate(op.getOperands())) {
      if (!value.getType().isF32() && !value.getType().isInteger(32))
        return op.emitOpError("may return only i32 and f32 from a kernel");
      Value bits = builder.createOrFold<arith::BitcastOp>(
          loc, builder.getI32Type(), value);
      Value array = addressOf(loc, resultArray);
      csl::StoreOp::create(builder, loc, bits, array,
                           indexConstant(builder, loc, number));
    }
    program.call(builder, loc, Library::Timer, "stop",
                 addressOf(loc, timestamps));
    program.call(builder, loc, Library::Memcpy, "unblock_cmd_stream");
    csl::ReturnOp::create(builder, loc);
    return success();
  }

  func::FuncOp kernel;
  Program program;
  OpBuilder builder;
  csl::VarOp resultArray, timestamps;
  DenseMap<Attribute, csl::VarOp> globals;
};

struct CslStencilToCsl : wafer::impl::CslStencilToCslPassBase<CslStencilToCsl> {
  void runOnOperation() override {
    for (auto kernel : collectOps<func::FuncOp>(getOperation())) {
      FailureOr<Grid> grid = Grid::require(kernel);
      if (failed(grid) || failed(Converter(kernel, *grid).run()))
        return signalPassFailure();
    }
    for (auto global : collectOps<memref::GlobalOp>(getOperation()))
      if (global.isPrivate() &&
          SymbolTable::symbolKnownUseEmpty(global, global->getParentOp()))
        global.erase();
  }
};

} // namespace
