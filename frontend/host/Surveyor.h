// Evaluates host statements with the importer, for their accesses alone.
//
// What the importer would refuse leaves a marker in the IR instead: a call to a
// function that does not exist, for a touch or for a value that is not known.

#ifndef WAFER_FRONTEND_HOST_SURVEYOR_H
#define WAFER_FRONTEND_HOST_SURVEYOR_H

#include "frontend/import/Importer.h"

namespace wafer::frontend {

namespace marker {
/// With the attributes below. Each address among its operands is a buffer and
/// an offset: address, size, then a guard or the datatype and communicator.
inline constexpr llvm::StringLiteral touch = "touch";
inline constexpr llvm::StringLiteral kind = "kind", written = "written";
/// Keeps a memref.view alive.
inline constexpr llvm::StringLiteral access = "access";
/// Gives memory that the statement itself has made, which is no field.
inline constexpr llvm::StringLiteral scratch = "scratch";
inline constexpr llvm::StringLiteral unknown = "unknown";
} // namespace marker

/// Turns the markers and accesses in the kernel's IR into its image's touches.
void readTouches(ImportedKernel &kernel);

class Surveyor {
public:
  Surveyor(const Region &around, clang::Stmt *statement,
           mlir::MLIRContext &context, Sites &sites);

  /// Nothing if not even the markers can describe the statement.
  std::optional<ImportedKernel> survey();
  /// Pairs of the kernel's pointer arguments, of which the first is what the
  /// second was a step earlier.
  std::vector<std::pair<unsigned, unsigned>>
  findSwaps(const ImportedKernel &kernel, const Region &part);

  bool callsMpi = false;

private:
  using Expr = clang::Expr;
  using Stmt = clang::Stmt;
  using QualType = clang::QualType;
  using Arguments = llvm::ArrayRef<const Expr *>;

  // Survey.cpp
  std::optional<ImportedKernel> run(llvm::function_ref<void()> body);
  void execute(const Stmt *statement);
  bool takeOver(const Stmt *statement);
  void declare(const clang::VarDecl *variable);
  void touchCells();
  mlir::Operation *mark(llvm::StringRef name, mlir::TypeRange results,
                        mlir::ValueRange operands = {});
  mlir::Operation *markTouch(Touch::Kind kind, bool written = false,
                             mlir::ValueRange operands = {});
  Value unknown(QualType type);
  Address scratch();
  void forgetLocal(const Address &address, QualType type);
  /// `type` is that of the elements, or void.
  void touch(const Address &address, QualType type, Scalar size, bool written,
             llvm::ArrayRef<Address> handles = {});

  // SurveyCalls.cpp
  static bool isInert(QualType type);
  std::optional<Value> evaluate(const Expr *expr);
  std::optional<Value> call(const clang::CallExpr *expr);
  std::optional<Value> callC(llvm::StringRef name, const clang::CallExpr *expr);
  std::optional<Value> callMpi(llvm::StringRef name,
                               const clang::CallExpr *expr);
  bool callInert(QualType result, Arguments arguments);
  Address touchBuffer(const Expr *pointer, Scalar size, bool written,
                      llvm::ArrayRef<Address> handles = {});
  void use(const Expr *argument);

  // Swaps.cpp
  std::optional<Address> follow(const ImportedKernel &kernel, HostId id);

  Region region;
  Importer importer;
  ScalarBuilder &scalars;

  // One pass.
  bool isRunning = false, touchesData = false;
  /// What arrives may change the addresses of other touches, if there are any.
  std::vector<mlir::Operation *> waits;
};

} // namespace wafer::frontend

#endif
