// The form in which a statement reaches Raise.
//
// It is one func.func of scf, arith, math and memref ops, in C's own types.
// Its arguments are the values that do not change inside the statement, and its
// results those that the statement leaves in variables. A pointer is a
// memref<?xi8> and an offset in bytes; an access is a memref.view of rank 0,
// which may hold a further pointer. Memrefs of static shape work too.

#ifndef WAFER_LOWERING_RAISE_IMPORTEDFORM_H
#define WAFER_LOWERING_RAISE_IMPORTEDFORM_H

#include "mlir/IR/Builders.h"
#include "runtime/image/Arithmetic.h"
#include <optional>

namespace wafer::imported {

/// On arguments and results: the user's name for it.
inline constexpr llvm::StringLiteral nameAttribute = "wafer.name";
/// On a pointer argument: the size of its array in bytes, where it is declared.
inline constexpr llvm::StringLiteral extentAttribute = "wafer.extent";
/// On an argument: it is the most steps that this launch may take, after which
/// another goes on; or `allSteps`.
inline constexpr llvm::StringLiteral windowAttribute = "wafer.window";
inline constexpr Word allSteps = INT32_MAX;
/// On a loop: the user's names for the values that it carries.
inline constexpr llvm::StringLiteral carriedAttribute = "wafer.carried";
/// On the function: its outermost loop is one of steps, although each store
/// moves with it, as in `u[t + 1][x] = u[t][x - 1]`.
inline constexpr llvm::StringLiteral marchingAttribute = "wafer.marching";
/// On an scf.for: the user's name for its counter.
inline constexpr llvm::StringLiteral counterAttribute = "wafer.counter";

mlir::Type typeOf(ScalarType type, mlir::MLIRContext *context);
/// Nothing for a memref. An index counts as I64.
std::optional<ScalarType> scalarTypeOf(mlir::Type type);

mlir::Value createConstant(mlir::OpBuilder &builder, mlir::Location location,
                           ScalarType type, Word value);
/// Nothing unless it is a constant of a ScalarType.
std::optional<Word> constantOf(mlir::Value value);
mlir::Value createOperation(mlir::OpBuilder &builder, mlir::Location location,
                            Opcode opcode, ScalarType type,
                            mlir::ValueRange operands);

struct Recognised {
  Opcode opcode;
  llvm::SmallVector<mlir::Value, 3> operands;
};
std::optional<Recognised> recogniseOperation(mlir::Operation *op);

} // namespace wafer::imported

#endif
