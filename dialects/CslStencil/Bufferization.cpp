// How one-shot bufferization takes csl_stencil ops from tensors to memrefs.

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "dialects/CslStencil/CslStencil.h"
#include "mlir/Dialect/Bufferization/IR/DstBufferizableOpInterfaceImpl.h"

using namespace mlir;
using namespace mlir::bufferization;
using namespace wafer::csl_stencil;

/// `values`, with a buffer in place of each tensor.
static FailureOr<SmallVector<Value>>
getBuffers(RewriterBase &rewriter, ValueRange values,
           const BufferizationOptions &options, BufferizationState &state) {
  SmallVector<Value> buffers;
  for (Value value : values) {
    FailureOr<Value> buffer = isa<TensorType>(value.getType())
                                  ? getBuffer(rewriter, value, options, state)
                                  : value;
    if (failed(buffer))
      return failure();
    buffers.push_back(*buffer);
  }
  return buffers;
}

static bool isTensor(Value value) { return isa<TensorType>(value.getType()); }

/// Whether an instruction only carries on in the output of an earlier one. The
/// analysis compares every read of a buffer with every write, for each operand,
/// which is cubic in a sum's terms. Whatever would conflict with a later link
/// of such a chain conflicts with its first write too, so only that one is
/// shown.
static bool continuesChain(OpOperand &operand) {
  auto next = dyn_cast<VectorOp>(operand.getOwner());
  auto previous = operand.get().getDefiningOp<VectorOp>();
  return next && previous && previous->getBlock() == next->getBlock() &&
         operand.get() == next.getOutput() &&
         llvm::all_of(previous->getUsers(),
                      [&](Operation *user) { return user == next; });
}

namespace {

template <typename OpType>
struct WritingModel
    : DstBufferizableOpInterfaceExternalModel<WritingModel<OpType>, OpType> {
  static constexpr bool isCellwise = std::is_same_v<OpType, VectorOp>;

  bool bufferizesToMemoryRead(Operation *op, OpOperand &operand,
                              const AnalysisState &) const {
    bool isOutput = cast<DestinationStyleOpInterface>(op).isDpsInit(&operand);
    // One read stands for a link's uses of the total.
    return continuesChain(operand) ? isOutput : !isCellwise || !isOutput;
  }

  bool bufferizesToMemoryWrite(Operation *op, OpOperand &operand,
                               const AnalysisState &) const {
    return cast<DestinationStyleOpInterface>(op).isDpsInit(&operand) &&
           !continuesChain(operand);
  }

  /// The default would search back along the chain.
  bool resultBufferizesToMemoryWrite(Operation *op, OpResult result,
                                     const AnalysisState &) const {
    return !continuesChain(
        *cast<DestinationStyleOpInterface>(op).getTiedOpOperand(result));
  }

  bool bufferizesToElementwiseAccess(Operation *, const AnalysisState &,
                                     ArrayRef<OpOperand *>) const {
    return isCellwise;
  }

  LogicalResult bufferize(Operation *op, RewriterBase &rewriter,
                          const BufferizationOptions &options,
                          BufferizationState &state) const {
    auto buffers = getBuffers(rewriter, op->getOperands(), options, state);
    if (failed(buffers))
      return failure();
    auto lowered = OpType::create(rewriter, op->getLoc(), TypeRange(), *buffers,
                                  op->getAttrs());
    ValueRange outputs = lowered.getDpsInits();
    replaceOpWithBufferizedValues(rewriter, op,
                                  outputs.take_front(op->getNumResults()));
    return success();
  }
};

struct TiledLoopModel
    : BufferizableOpInterface::ExternalModel<TiledLoopModel, TiledLoopOp> {
  /// Operands and block arguments end alike: the inputs, then the outputs.
  static unsigned argumentToOperand(TiledLoopOp loop) {
    return 2 * loop.getNumLoops();
  }

  static bool isOutput(TiledLoopOp loop, unsigned operand) {
    return operand >= loop->getNumOperands() - loop.getOutputs().size();
  }

  static OpOperand &tiedOperand(TiledLoopOp loop, Value value) {
    if (auto argument = dyn_cast<BlockArgument>(value))
      return loop->getOpOperand(argument.getArgNumber() +
                                argumentToOperand(loop));
    auto tensors = llvm::make_filter_range(
        loop.getOutputsMutable(),
        [](OpOperand &output) { return isTensor(output.get()); });
    return *std::next(tensors.begin(), cast<OpResult>(value).getResultNumber());
  }

  bool bufferizesToMemoryRead(Operation *, OpOperand &,
                              const AnalysisState &) const {
    return true;
  }

  bool bufferizesToMemoryWrite(Operation *op, OpOperand &operand,
                               const AnalysisState &) const {
    return isOutput(cast<TiledLoopOp>(op), operand.getOperandNumber());
  }

  AliasingValueList getAliasingValues(Operation *op, OpOperand &operand,
                                      const AnalysisState &) const {
    for (OpResult result : op->getResults())
      if (&tiedOperand(cast<TiledLoopOp>(op), result) == &operand)
        return {{result, BufferRelation::Equivalent}};
    return {};
  }

  bool isWritable(Operation *op, Value value, const AnalysisState &) const {
    auto loop = cast<TiledLoopOp>(op);
    return isOutput(loop, tiedOperand(loop, value).getOperandNumber());
  }

  bool isRepetitiveRegion(Operation *, unsigned) const { return true; }

  FailureOr<BufferLikeType>
  getBufferType(Operation *op, Value value, const BufferizationOptions &options,
                const BufferizationState &state,
                SmallVector<Value> &invocationStack) const {
    return bufferization::getBufferType(
        tiedOperand(cast<TiledLoopOp>(op), value).get(), options, state,
        invocationStack);
  }

  LogicalResult bufferize(Operation *op, RewriterBase &rewriter,
                          const BufferizationOptions &options,
                          BufferizationState &state) const {
    auto loop = cast<TiledLoopOp>(op);
    auto inputs = getBuffers(rewriter, loop.getInputs(), options, state);
    auto outputs = getBuffers(rewriter, loop.getOutputs(), options, state);
    if (failed(inputs) || failed(outputs))
      return failure();
    auto lowered = TiledLoopOp::create(
        rewriter, loop.getLoc(), loop.getLowerBounds(), loop.getUpperBounds(),
        loop.getSteps(), *inputs, *outputs, loop.getIteratorTypes());
    lowered->setDiscardableAttrs(op->getDiscardableAttrDictionary());

    rewriter.setInsertionPointToStart(lowered.getBody());
    SmallVector<Value> arguments;
    for (auto [old, now] : llvm::zip(loop.getBody()->getArguments(),
                                     lowered.getBody()->getArguments()))
      arguments.push_back(
          isTensor(old)
              ? ToTensorOp::create(rewriter, old.getLoc(), old.getType(), now)
              : Value(now));
    rewriter.mergeBlocks(loop.getBody(), lowered.getBody(), arguments);

    SmallVector<Value> results;
    for (auto [old, buffer] : llvm::zip(loop.getOutputs(), *outputs))
      if (isTensor(old))
        results.push_back(buffer);
    replaceOpWithBufferizedValues(rewriter, op, results);
    return success();
  }
};

/// Copies each value to its output. Where it was computed there, the copy is
/// onto itself and canonicalization drops it.
struct YieldModel
    : BufferizableOpInterface::ExternalModel<YieldModel, YieldOp> {
  bool bufferizesToMemoryRead(Operation *, OpOperand &,
                              const AnalysisState &) const {
    return true;
  }

  bool bufferizesToMemoryWrite(Operation *, OpOperand &,
                               const AnalysisState &) const {
    return false;
  }

  AliasingValueList getAliasingValues(Operation *, OpOperand &,
                                      const AnalysisState &) const {
    return {};
  }

  static SmallVector<Value> tensorOutputsOf(TiledLoopOp loop) {
    return llvm::filter_to_vector(ValueRange(loop.getRegionOutputs()),
                                  isTensor);
  }

  /// The copies happen one after another, so a value that lives in another
  /// output's buffer must be set aside first.
  LogicalResult resolveConflicts(Operation *op, RewriterBase &rewriter,
                                 const AnalysisState &analysis,
                                 const BufferizationState &state) const {
    auto loop = dyn_cast<TiledLoopOp>(op->getParentOp());
    if (!loop)
      return success();
    SmallVector<Value> outputs = tensorOutputsOf(loop);
    for (OpOperand &operand : op->getOpOperands()) {
      Value value = operand.get(), own = outputs[operand.getOperandNumber()];
      if (llvm::none_of(outputs, [&](Value output) {
            return output != own &&
                   analysis.areAliasingBufferizedValues(value, output);
          }))
        continue;
      FailureOr<Value> copy = allocateTensorForShapedValue(
          rewriter, op->getLoc(), value, analysis.getOptions(), state);
      if (failed(copy))
        return failure();
      rewriter.modifyOpInPlace(op, [&] { operand.set(*copy); });
    }
    return success();
  }

  LogicalResult bufferize(Operation *op, RewriterBase &rewriter,
                          const BufferizationOptions &options,
                          BufferizationState &state) const {
    auto loop = dyn_cast<TiledLoopOp>(op->getParentOp());
    if (!loop)
      return op->emitOpError("bufferizes only in a tiled loop");
    auto values = getBuffers(rewriter, op->getOperands(), options, state);
    auto outputs = getBuffers(rewriter, tensorOutputsOf(loop), options, state);
    if (failed(values) || failed(outputs))
      return failure();
    for (auto [value, output] : llvm::zip(*values, *outputs))
      if (failed(options.createMemCpy(rewriter, op->getLoc(), value, output)))
        return failure();
    rewriter.replaceOpWithNewOp<YieldOp>(op, ValueRange());
    return success();
  }
};

} // namespace

void wafer::csl_stencil::registerBufferization(DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *context, CslStencilDialect *) {
    AccumulateOp::attachInterface<WritingModel<AccumulateOp>>(*context);
    ReceiveOp::attachInterface<WritingModel<ReceiveOp>>(*context);
    StreamOp::attachInterface<WritingModel<StreamOp>>(*context);
    VectorOp::attachInterface<WritingModel<VectorOp>>(*context);
    TiledLoopOp::attachInterface<TiledLoopModel>(*context);
    YieldOp::attachInterface<YieldModel>(*context);
  });
}
