// @map, which becomes a loop around the call.

#include "simulator/csl/Builtins.h"
#include "llvm/Support/SaveAndRestore.h"

namespace wafer::sim {
namespace {

using enum OperandKind;

class MapLoop {
public:
  explicit MapLoop(const BuiltinCall &call)
      : call(call), e(call.evaluator), node(call.node),
        wide(e.get(ScalarType::I64)) {}

  void emit() {
    Value callee = call.known(0);
    if (!callee.is(TypeKind::Function) ||
        callee.type->element->is(TypeKind::Any))
      call.error(0, "@map needs a function that is not generic");
    const Type &signature = *callee.type;
    bool hasOutput = !signature.element->is(TypeKind::Void);
    if (call.size() != 1 + signature.count() + hasOutput)
      call.error("@map needs an input for each parameter of the function, and "
                 "an output if it returns a value");
    SmallVector<Argument, 4> arguments;
    for (size_t i = 1; i < call.size(); ++i)
      arguments.push_back({call.value(i), &node[i]});
    Value count = shortestLength(arguments);

    FunctionBuilder &function = e.builder(node);
    llvm::SaveAndRestore conditional(e.runTimeDepth, e.runTimeDepth + 1);
    index = e.emitValue({Opcode::Move}, wide, 0, node);
    int32_t top = function.here();
    unsigned leave = e.emit({.opcode = Opcode::MapPass,
                             .a = e.operand(index, node),
                             .b = e.operand(count, node)},
                            0, node);
    std::optional<Argument> output;
    if (hasOutput)
      output = arguments.pop_back_val();
    for (auto [argument, parameter] : llvm::zip(arguments, signature.fields))
      if (isVector(operandKindOf(*argument.value.type)))
        argument.value = read(argument, parameter.type);

    unsigned body = function.here();
    Value result = e.expand(callee, arguments, node);
    bool isScalar = output.has_value();
    for (unsigned i = body; i < function.here(); ++i)
      isScalar |= function[i].cycles && function[i].opcode != Opcode::Jump &&
                  function[i].opcode != Opcode::Vector;
    if (output)
      write(*output, result);
    e.emit({.opcode = Opcode::Arithmetic,
            .variant = uint8_t(Arithmetic::Add),
            .result = Operand(index.bits),
            .a = Operand(index.bits),
            .b = e.constant(1)},
           0, node);
    e.emit({.opcode = Opcode::Jump, .result = top},
           isScalar ? e.costs.mapScalarPass : 0, node);
    function.land(leave);
  }

private:
  Value shortestLength(ArrayRef<Argument> arguments) {
    Value count = e.integer(INT64_MAX);
    for (const Argument &argument : arguments) {
      OperandKind kind = operandKindOf(*argument.value.type);
      if (kind == Fifo)
        e.error(*argument.node, "@map cannot take a FIFO");
      if (kind == Dsr)
        e.error(*argument.node,
                "a DSR in @map is not implemented in the simulator");
      if (isVector(kind))
        count = e.emitValue({.opcode = Opcode::Length,
                             .variant = uint8_t(kind),
                             .a = e.operand(argument.value, node),
                             .b = e.operand(count, node)},
                            wide, startCycles(e, argument.value), node);
    }
    if (count.isKnown())
      call.error("@map needs at least one DSD");
    return count;
  }

  void checkElement(const Argument &dsd, const Type *type) const {
    if ((!type->is(TypeKind::Integer) && !type->is(TypeKind::Float)) ||
        (type->size != 2 && type->size != 4))
      e.error(*dsd.node,
              "the elements of a DSD cannot be '" + type->name + "'");
  }

  Place element(const Argument &dsd, const Type *type) {
    Value address =
        e.emitValue({.opcode = Opcode::ElementAddress,
                     .type = type->scalar,
                     .variant = uint8_t(operandKindOf(*dsd.value.type)),
                     .a = e.operand(dsd.value, node),
                     .b = e.operand(index, node)},
                    wide, 0, node);
    return Place::memory(type, address, /*isConst=*/false);
  }

  /// Moves one wavelet between the fabric and `other`.
  void transfer(const Argument &dsd, const Type *type, OperandKind otherKind,
                const Value &other) {
    Value one = e.emitValue({.opcode = Opcode::SetLength,
                             .a = e.operand(dsd.value, node),
                             .b = e.constant(1),
                             .c = e.constant(1)},
                            dsd.value.type, 0, node);
    VectorSite site{.op = type->size == 2 ? VectorOp::Mov16 : VectorOp::Mov32};
    size_t fabric = dsd.value.is(TypeKind::FabricIn);
    site.kinds[fabric] = operandKindOf(*dsd.value.type);
    site.operands[fabric] = e.operand(one, node);
    site.kinds[1 - fabric] = otherKind;
    site.operands[1 - fabric] = e.operand(other, node);
    emitSite(call, Opcode::Vector, site, 0);
  }

  Value read(const Argument &input, const Type *type) {
    checkElement(input, type);
    if (input.value.is(TypeKind::FabricOut))
      e.error(*input.node, "a 'fabout_dsd' cannot be a source");
    if (!input.value.is(TypeKind::FabricIn))
      return e.load(element(input, type), node);
    Place wavelet = e.allocateLocal("(wavelet)", type, node);
    transfer(input, type, Pointer, wavelet.value);
    return e.load(wavelet, node);
  }

  void write(const Argument &output, const Value &result) {
    OperandKind kind = operandKindOf(*output.value.type);
    if (kind == Pointer) {
      Value pointer = e.coerce(
          output.value, e.types.pointer(result.type, false), *output.node);
      return e.store(Place::memory(result.type, pointer, false), result, node);
    }
    if (kind == Scalar || kind == FabricIn)
      e.error(*output.node,
              "a '" + output.value.type->name + "' cannot be a destination");
    checkElement(output, result.type);
    if (kind == FabricOut)
      return transfer(output, result.type, Scalar, result);
    e.store(element(output, result.type), result, node);
  }

  const BuiltinCall &call;
  Evaluator &e;
  const Node &node;
  const Type *wide;
  Value index;
};

} // namespace

Value evaluateMap(const BuiltinCall &call) {
  MapLoop(call).emit();
  return call.evaluator.nothing();
}

} // namespace wafer::sim
