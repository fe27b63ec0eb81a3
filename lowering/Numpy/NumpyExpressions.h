// The NumPy spelling of `arith` and `math` ops, for scalars and arrays alike.

#ifndef WAFER_LOWERING_NUMPY_NUMPYEXPRESSIONS_H
#define WAFER_LOWERING_NUMPY_NUMPYEXPRESSIONS_H

#include "mlir/IR/Operation.h"
#include <optional>
#include <string>

namespace wafer::reference {

/// Python's, the loosest first.
enum class Precedence {
  Comparison,
  Or,
  Xor,
  And,
  Shift,
  Sum,
  Product,
  Unary,
  Atom
};

struct Expression {
  std::string text;
  Precedence precedence = Precedence::Atom;
};

/// Nothing if the op is not one that we know.
std::optional<Expression> spell(mlir::Operation *op,
                                llvm::ArrayRef<Expression> operands);

/// The NumPy scalar type, by the name that reference.py gives it.
std::string spell(mlir::Type type);

} // namespace wafer::reference

#endif
