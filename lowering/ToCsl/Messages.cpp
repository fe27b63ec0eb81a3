#include "lowering/ToCsl/Messages.h"
#include "lowering/ToCsl/View.h"

using namespace mlir;
using namespace wafer;
using csl_stencil::Function;
using Library = Program::Library;

namespace {

struct MessageConverter {
  OpBuilder &builder;
  Program &program;

  /// Runs `emit` inside an `if` on a library's constant, or on its function at
  /// compile time.
  void emitIf(Location loc, Library library, StringRef member,
              ValueRange arguments, function_ref<void()> emit) {
    Value holds =
        csl::MemberValueOp::create(builder, loc, builder.getI1Type(),
                                   program.use(library), member, arguments);
    OpBuilder::InsertionGuard restore(builder);
    builder.setInsertionPointToStart(
        scf::IfOp::create(builder, loc, holds).thenBlock());
    emit();
  }

  LogicalResult rewrite(csl_stencil::ShiftOp op) {
    struct Transfer {
      csl_stencil::Link link;
      Value source, destination, count;
    };
    Location loc = op.getLoc();
    SmallVector<Transfer> transfers;
    for (auto [link, source, destination] :
         llvm::zip(op.getLinks().getAsRange<csl_stencil::LinkAttr>(),
                   op.getSources(), op.getDestinations())) {
      FailureOr<View> from = View::of(builder, source);
      FailureOr<View> to = View::of(builder, destination);
      if (failed(from) || failed(to))
        return failure();
      transfers.push_back({link.getValue(), from->descriptor(builder, loc),
                           to->descriptor(builder, loc),
                           to->count(builder, loc)});
    }
    if (!op.getInTurns()) {
      for (auto [link, source, destination, count] : transfers)
        program.call(builder, loc, Library::Halo,
                     "shift_" + stringifyLink(link),
                     {source, destination, count});
      csl::AwaitOp::create(builder, loc, program.dispatcher());
      return success();
    }

    auto onEachLink = [&](StringRef verb, Value Transfer::*cells) {
      for (const Transfer &transfer : transfers)
        program.call(
            builder, loc, Library::Stream,
            verb + (op.getAround() ? "_around" : ""),
            {linkValue(loc, transfer.link), transfer.*cells, transfer.count});
    };
    auto give = [&] { onEachLink("give", &Transfer::source); };
    emitIf(loc, Library::Stream, "gives_first", {}, give);
    onEachLink("take", &Transfer::destination);
    emitIf(loc, Library::Stream, "gives_last", {}, give);
    return success();
  }

  Value linkValue(Location loc, csl_stencil::Link link) {
    return csl::MemberValueOp::create(
        builder, loc, builder.getIndexType(), program.use(Library::Links),
        (stringifyLink(link) + "ward").str(), ValueRange());
  }

  /// Each column is written twice, before the send and after it. Which of the
  /// two a PE runs is known when it is compiled.
  LogicalResult rewrite(csl_stencil::StreamOp op) {
    if (!op.hasPureBufferSemantics())
      return op.emitOpError("must be bufferized first");
    Location loc = op.getLoc();
    IRMapping descriptors;
    FailureOr<View> column = View::of(builder, op.getSource());
    for (Value memref : op->getOperands()) {
      FailureOr<View> view = View::of(builder, memref);
      if (failed(view) || failed(column))
        return failure();
      descriptors.map(memref,
                      view->stretchedTo(*column).descriptor(builder, loc));
    }
    Value count = column->count(builder, loc);
    Value link = linkValue(loc, op.getLink());
    auto forEachColumn = [&](StringRef when, bool areZeros) {
      for (auto [index, attr] : llvm::enumerate(
               op.getFunctions().getAsRange<csl_stencil::FunctionAttr>())) {
        Function function = attr.getValue();
        int64_t seed = op.getSeedOf()[index];
        if (areZeros && seed < 0 &&
            (function == Function::Add || function == Function::Sub))
          continue;
        SmallVector<Value> arguments = {
            descriptors.lookup(op.getOutputs()[op.getTargets()[index]])};
        if (function != Function::Move && function != Function::Neg)
          arguments.push_back(seed < 0
                                  ? Value(arguments.front())
                                  : descriptors.lookup(op.getSeeds()[seed]));
        if (!areZeros) {
          arguments.insert(arguments.begin(), link);
          arguments.push_back(count);
        }
        emitIf(loc, Library::Links, when,
               {link, indexConstant(builder, loc, index + 1)}, [&] {
                 program.call(builder, loc, Library::Stream,
                              stringifyFunction(function) +
                                  (areZeros ? "_zero" : ""),
                              arguments);
               });
      }
    };
    forEachColumn("comes_before", /*areZeros=*/false);
    program.call(builder, loc, Library::Stream, "send",
                 {link, descriptors.lookup(op.getSource()), count});
    forEachColumn("comes_after", /*areZeros=*/false);
    if (op->getParentOfType<func::FuncOp>()->hasAttr(zerosBeyondAttribute))
      forEachColumn("is_beyond_edge", /*areZeros=*/true);
    return success();
  }

  LogicalResult rewrite(csl_stencil::AllReduceOp op) {
    Location loc = op.getLoc();
    StringRef type = op.getType().isF32() ? "_f32" : "_i32";
    op.replaceAllUsesWith(program.call(builder, loc, Library::Reduce,
                                       op.getKind() + type, op.getValue(),
                                       op.getType()));
    return success();
  }

  LogicalResult callOnTable(Location loc, StringRef member, Value table) {
    FailureOr<View> view = View::of(builder, table);
    if (failed(view))
      return failure();
    program.call(builder, loc, Library::Reduce, member,
                 {view->pointer(builder), view->count(builder, loc)});
    return success();
  }

  LogicalResult rewrite(csl_stencil::ClearCopiesOp op) {
    return callOnTable(op.getLoc(), "clear_copies", op.getTable());
  }

  LogicalResult rewrite(csl_stencil::GatherOp op) {
    return callOnTable(op.getLoc(), "gather", op.getTable());
  }
};

} // namespace

std::optional<LogicalResult>
wafer::convertMessage(OpBuilder &builder, Program &program, Operation *op) {
  return TypeSwitch<Operation *, std::optional<LogicalResult>>(op)
      .Case<csl_stencil::ShiftOp, csl_stencil::StreamOp,
            csl_stencil::AllReduceOp, csl_stencil::ClearCopiesOp,
            csl_stencil::GatherOp>([&](auto known) {
        return MessageConverter{builder, program}.rewrite(known);
      })
      .Default(std::nullopt);
}
