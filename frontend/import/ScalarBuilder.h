// Arithmetic at three binding times. An operation on constants is folded, one
// on invariants joins the host's program, and any other becomes an MLIR op.

#ifndef WAFER_FRONTEND_IMPORT_SCALARBUILDER_H
#define WAFER_FRONTEND_IMPORT_SCALARBUILDER_H

#include "mlir/IR/Builders.h"
#include "runtime/image/HostProgram.h"
#include <map>

namespace wafer::frontend {

inline constexpr HostId noHostValue = -1;

struct Scalar {
  ScalarType type = ScalarType::I64;
  /// Set for an invariant, which includes a constant. Value 0 is the I64 zero.
  HostId host = 0;
  /// Set otherwise.
  mlir::Value value;

  bool isInvariant() const { return host != noHostValue; }
  bool operator==(const Scalar &) const = default;
};

class ScalarBuilder {
public:
  struct Definition {
    Opcode opcode;
    llvm::SmallVector<Scalar, 3> operands;
  };

  explicit ScalarBuilder(mlir::MLIRContext *context);

  /// Starts a function whose arguments go to `entry`. Host values keep their
  /// numbers from one function to the next.
  void startFunction(mlir::Block *entry);

  Scalar constant(ScalarType type, Word word);
  Scalar integer(int64_t value) { return constant(ScalarType::I64, value); }
  Scalar boolean(bool value) { return constant(ScalarType::I1, value); }
  Scalar host(HostValue value);
  Scalar host(HostId id) const { return {program[id].type, id}; }
  static Scalar varying(mlir::Value value);
  /// What host memory holds at `address`, which is read where `guard` holds.
  Scalar load(HostId address, ScalarType type, HostId guard);

  Scalar apply(Opcode opcode, ScalarType type, llvm::ArrayRef<Scalar> operands);
  Scalar add(Scalar a, Scalar b) { return apply(Opcode::Add, a.type, {a, b}); }
  Scalar sub(Scalar a, Scalar b) { return apply(Opcode::Sub, a.type, {a, b}); }
  Scalar mul(Scalar a, Scalar b) { return apply(Opcode::Mul, a.type, {a, b}); }
  Scalar div(Scalar a, Scalar b) { return apply(Opcode::Div, a.type, {a, b}); }
  Scalar test(Opcode opcode, Scalar a, Scalar b) {
    return apply(opcode, ScalarType::I1, {a, b});
  }
  Scalar negation(Scalar a) { return test(Opcode::Xor, a, boolean(true)); }
  Scalar select(Scalar condition, Scalar a, Scalar b) {
    return apply(Opcode::Select, a.type, {condition, a, b});
  }
  /// C's conversion. `isSigned` describes the source if that is an integer, and
  /// else the result.
  Scalar convert(Scalar value, ScalarType type, bool isSigned = true);

  std::optional<Word> constantOf(Scalar scalar) const;
  std::optional<Definition> definitionOf(Scalar scalar) const;

  mlir::Value materialise(Scalar scalar);
  /// noHostValue unless `value` is an argument of the function.
  HostId hostValueOf(mlir::Value value) const;
  /// The memref argument for the memory at a host address.
  mlir::Value bufferAt(HostId address);
  mlir::MemRefType bufferType();

  mlir::OpBuilder builder;
  mlir::Location location;
  HostProgram program;
  /// The host value of each of the function's arguments.
  std::vector<HostId> arguments;

private:
  std::optional<Scalar> simplify(Opcode opcode, ScalarType type,
                                 llvm::ArrayRef<Scalar> operands);
  std::optional<Scalar> moveConstantOutward(Scalar a, Scalar b);
  mlir::Value addArgument(HostId id, mlir::Type type);

  mlir::Block *entry = nullptr;
  std::map<HostValue, HostId> ids;
  llvm::DenseMap<HostId, mlir::Value> scalars, buffers;
  llvm::DenseMap<mlir::Value, Definition> definitions;
};

} // namespace wafer::frontend

#endif
