// CSL's spelling of types, literals and the ops that give one value.

#ifndef WAFER_LOWERING_PRINT_EXPRESSIONS_H
#define WAFER_LOWERING_PRINT_EXPRESSIONS_H

#include "dialects/Csl/Csl.h"

namespace wafer {

struct Expression {
  std::string text;
  /// Whether it needs parentheses as an operand.
  bool isCompound = false;
  /// A number without a type of its own.
  bool isLiteral = false;
};

/// Fails, with an error at `loc`, for a type that a PE lacks.
mlir::FailureOr<std::string> spellType(mlir::Type type, mlir::Location loc);

/// Fails, with an error, for an op that CSL lacks.
mlir::FailureOr<Expression> spellOp(mlir::Operation *op,
                                    llvm::ArrayRef<Expression> operands);

/// Whether `spellOp` writes an operand more than once.
bool repeatsOperands(mlir::Operation *op);

/// `file:line` in printable ASCII, or nothing.
std::string spellLine(mlir::Location loc);

} // namespace wafer

#endif
