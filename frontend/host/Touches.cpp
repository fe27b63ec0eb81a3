// From a survey's IR to the touches of its image. The integer arithmetic of the
// IR joins the host's program, and its counted loops become a touch's loops.

#include "frontend/host/Surveyor.h"

#include "lowering/Raise/ImportedForm.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace wafer::frontend {
namespace {

using Kind = HostValue::Kind;
/// Unset for a value that is not known before the statement runs.
using Known = std::optional<HostId>;

class TouchReader {
public:
  explicit TouchReader(ImportedKernel &kernel)
      : kernel(kernel), image(kernel.image) {}

  void read(func::FuncOp function);

private:
  struct Place {
    /// The known conditions around it, and those around its outermost loop.
    HostId guard, outerGuard;
    std::vector<Touch::Loop> loops;
  };

  Known apply(Opcode opcode, ScalarType type, ArrayRef<Known> operands);
  Known known(mlir::Value value) const { return values.lookup(value); }
  Known addressOf(mlir::Value buffer, mlir::Value offset) {
    return apply(Opcode::Add, ScalarType::I64, {known(buffer), known(offset)});
  }

  bool isLinear(HostId id, HostId counter) const;
  Place within(Place place, Known condition);
  Known compute(Operation *op);
  void add(Touch touch, const Place &place);
  void readMarker(func::CallOp call, const Place &place);
  void read(Operation *op, const Place &place);

  ImportedKernel &kernel;
  KernelImage &image;
  HostId always = 0;
  DenseMap<mlir::Value, Known> values;
};

Known TouchReader::apply(Opcode opcode, ScalarType type,
                         ArrayRef<Known> operands) {
  HostValue value{.kind = Kind::Compute, .type = type, .opcode = opcode};
  for (Known operand : operands) {
    if (!operand)
      return std::nullopt;
    value.operands.push_back(*operand);
  }
  return kernel.append(std::move(value));
}

bool TouchReader::isLinear(HostId id, HostId counter) const {
  auto moves = [&](HostId value) {
    return dependsOn(image.program, value, counter);
  };
  const HostValue &value = image.program[id];
  if (id == counter || !moves(id))
    return true;
  using enum Opcode;
  return value.kind == Kind::Compute && bitsOf(value.type) >= 32 &&
         (llvm::is_contained({Add, Sub, SignExtend, ZeroExtend, Truncate},
                             value.opcode) ||
          (value.opcode == Mul && !llvm::all_of(value.operands, moves))) &&
         llvm::all_of(value.operands, [&](HostId operand) {
           return isLinear(operand, counter);
         });
}

TouchReader::Place TouchReader::within(Place place, Known condition) {
  if (condition)
    place.guard = *apply(Opcode::And, ScalarType::I1, {place.guard, condition});
  if (place.loops.empty())
    place.outerGuard = place.guard;
  return place;
}

Known TouchReader::compute(Operation *op) {
  mlir::Value result = op->getResult(0);
  bool isPointer = isa<MemRefType>(result.getType());
  ScalarType type =
      imported::scalarTypeOf(result.getType()).value_or(ScalarType::I64);
  if (isFloat(type))
    return std::nullopt;
  if (Known constant = kernel.appendConstant(result))
    return constant;
  if (isa<arith::IndexCastOp>(op))
    return known(op->getOperand(0));
  if (auto view = dyn_cast<memref::ViewOp>(op))
    return addressOf(view.getSource(), view.getByteShift());
  if (isa<memref::LoadOp>(op) && isPointer && known(op->getOperand(0)))
    return kernel.append(
        {.kind = Kind::Load, .operands = {*known(op->getOperand(0)), always}});
  std::optional<imported::Recognised> operation =
      imported::recogniseOperation(op);
  if (!operation)
    return std::nullopt;
  return apply(operation->opcode, type,
               llvm::map_to_vector(operation->operands, [&](mlir::Value value) {
                 return known(value);
               }));
}

void TouchReader::add(Touch touch, const Place &place) {
  if (touch.kind <= Touch::Kind::Text) {
    touch = {.kind = touch.kind,
             .written = touch.written,
             .guard = place.outerGuard};
  } else {
    touch.guard = place.guard;
    touch.loops = place.loops;
  }
  if (!touch.loops.empty() && touch.kind == Touch::Kind::Bytes) {
    HostId counter = touch.loops.back().counter;

    touch.isStrided = isLinear(touch.address, counter) &&
                      !dependsOn(image.program, touch.guard, counter) &&
                      !dependsOn(image.program, touch.size, counter);
  }
  image.touches.push_back(std::move(touch));
}

static bool isScratch(mlir::Value buffer) {
  auto call = buffer.getDefiningOp<func::CallOp>();
  return call && call.getCallee() == marker::scratch;
}

void TouchReader::readMarker(func::CallOp call, const Place &place) {
  OperandRange operands = call.getOperands();
  Touch touch{.kind = Touch::Kind::Bytes};
  auto require = [&](Known value) {
    if (!value)
      touch.kind = Touch::Kind::Everything;
    return value.value_or(-1);
  };
  if (call.getCallee() == marker::access) {
    auto view = operands[0].getDefiningOp<memref::ViewOp>();
    if (isScratch(view.getSource()))
      return;
    touch.written =
        llvm::any_of(view->getUsers(), llvm::IsaPred<memref::StoreOp>);
    std::optional<ScalarType> type =
        imported::scalarTypeOf(view.getType().getElementType());
    // A table of rows is no field.
    if (!type)
      return;
    touch.address = require(known(view));
    touch.size = kernel.append({.word = bytesOf(*type)});
    return add(touch, place);
  }
  if (call.getCallee() != marker::touch ||
      (!operands.empty() && isScratch(operands[0])))
    return;
  auto kind =
      Touch::Kind(call->getAttrOfType<IntegerAttr>(marker::kind).getInt());
  touch = {.kind = kind, .written = call->hasAttr(marker::written)};
  if (!operands.empty()) {
    // The forecast knows a variable by the value that gives its address.
    touch.address = require(kind == Touch::Kind::Variable
                                ? known(operands[0])
                                : addressOf(operands[0], operands[1]));
    touch.size = require(known(operands[2]));
  }
  if (kind == Touch::Kind::Message) {
    touch.datatype = require(addressOf(operands[3], operands[4]));
    touch.communicator = require(addressOf(operands[5], operands[6]));
  }
  add(touch, kind == Touch::Kind::Variable ? within(place, known(operands[3]))
                                           : place);
}

void TouchReader::read(Operation *op, const Place &place) {
  auto readRegion = [&](mlir::Region &region, const Place &inside) {
    for (Operation &inner : region.getOps())
      read(&inner, inside);
  };
  if (auto call = dyn_cast<func::CallOp>(op))
    return readMarker(call, place);
  if (auto choice = dyn_cast<scf::IfOp>(op)) {
    Known test = known(choice.getCondition());
    readRegion(choice.getThenRegion(), within(place, test));
    readRegion(
        choice.getElseRegion(),
        within(place, apply(Opcode::Xor, ScalarType::I1, {test, always})));
    for (OpResult result : choice.getResults()) {
      unsigned index = result.getResultNumber();
      values[result] = apply(
          Opcode::Select,
          imported::scalarTypeOf(result.getType()).value_or(ScalarType::I64),
          {test, known(choice.thenYield().getOperand(index)),
           known(choice.elseYield().getOperand(index))});
    }
    return;
  }
  Place inside = place;
  if (auto loop = dyn_cast<scf::ForOp>(op)) {
    Known lower = known(loop.getLowerBound()), step = known(loop.getStep());
    Known upper = apply(Opcode::Select, ScalarType::I64,
                        {place.guard, known(loop.getUpperBound()), lower});
    if (upper && step) {
      HostId counter = kernel.append({.kind = Kind::Counter});
      values[loop.getInductionVar()] = counter;
      inside.loops.push_back({counter, *lower, *upper, *step});
    }
  }
  for (mlir::Region &region : op->getRegions())
    readRegion(region, inside);
  if (op->getNumResults() == 1 && op->getNumRegions() == 0)
    values[op->getResult(0)] = compute(op);
}

void TouchReader::read(func::FuncOp function) {
  always = kernel.append({.type = ScalarType::I1, .word = 1});
  // The host's compiler may fuse these, and so round otherwise than we do.
  auto mayBeFused = [&](HostId id) {
    auto is = [&](HostId value, Opcode opcode) {
      return image.program[value].kind == Kind::Compute &&
             image.program[value].opcode == opcode;
    };
    return (is(id, Opcode::FloatAdd) || is(id, Opcode::FloatSub)) &&
           llvm::any_of(image.program[id].operands, [&](HostId operand) {
             return is(operand, Opcode::FloatMul);
           });
  };
  for (auto [argument, id] :
       llvm::zip(function.getArguments(), image.arguments))
    if (!dependsOn(image.program, id, mayBeFused))
      values[argument] = id;
  for (Operation &op : function.getOps())
    read(&op, {always, always});
}

} // namespace

void readTouches(ImportedKernel &kernel) {
  TouchReader(kernel).read(kernel.function());
}

} // namespace wafer::frontend
