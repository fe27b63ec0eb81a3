// Finds what moves by a fixed step in a loop.

#ifndef WAFER_FRONTEND_IMPORT_INDUCTION_H
#define WAFER_FRONTEND_IMPORT_INDUCTION_H

#include "frontend/import/ScalarBuilder.h"

namespace wafer::frontend {

/// Reads the values of one iteration in terms of those before the loop.
class Induction {
public:
  Induction(ScalarBuilder &scalars, mlir::Block *body)
      : scalars(scalars), body(body) {}

  /// Computes `value` before the loop, with `initial` for block arguments.
  std::optional<Scalar> hoist(Scalar value,
                              llvm::ArrayRef<Scalar> initial = {}) {
    if (value.isInvariant() || value.value.getParentBlock() != body)
      return value;
    if (auto argument = mlir::dyn_cast<mlir::BlockArgument>(value.value)) {
      if (initial.empty())
        return std::nullopt;
      return initial[argument.getArgNumber()];
    }
    auto definition = scalars.definitionOf(value);
    if (!definition || ++effort > mostEffort)
      return std::nullopt;
    for (Scalar &operand : definition->operands) {
      std::optional<Scalar> hoisted = hoist(operand, initial);
      if (!hoisted)
        return std::nullopt;
      operand = *hoisted;
    }
    return scalars.apply(definition->opcode, value.type, definition->operands);
  }

  /// `value - argument` as an I64, if that is the same in every iteration. A
  /// test may look at a counter through an `int`, but a step may drop no bits.
  std::optional<Scalar> distance(Scalar value, mlir::Value argument,
                                 bool isTest = false) {
    if (value.value == argument)
      return scalars.integer(0);
    auto definition = scalars.definitionOf(value);
    if (value.isInvariant() || !definition || isFloat(value.type) ||
        bitsOf(value.type) <
            std::min(isTest ? 32U : 64U,
                     argument.getType().getIntOrFloatBitWidth()) ||
        ++effort > mostEffort)
      return std::nullopt;
    auto [opcode, operands] = *definition;
    if (opcode == Opcode::SignExtend || opcode == Opcode::ZeroExtend ||
        opcode == Opcode::Truncate)
      return distance(operands[0], argument, isTest);
    if (opcode != Opcode::Add && opcode != Opcode::Sub)
      return std::nullopt;
    for (unsigned side = 0; side < (opcode == Opcode::Add ? 2 : 1); ++side)
      if (std::optional<Scalar> rest =
              distance(operands[side], argument, isTest))
        if (std::optional<Scalar> term = hoist(operands[1 - side]))
          return scalars.apply(
              opcode, ScalarType::I64,
              {*rest, scalars.convert(*term, ScalarType::I64)});
    return std::nullopt;
  }

private:
  /// The values form a graph, whose paths may be exponentially many.
  static constexpr unsigned mostEffort = 100'000;

  ScalarBuilder &scalars;
  mlir::Block *body;
  unsigned effort = 0;
};

} // namespace wafer::frontend

#endif
