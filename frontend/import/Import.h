// Evaluates an annotated statement symbolically, into the form that
// lowering/Raise/ImportedForm.h describes and a program for the host.

#ifndef WAFER_FRONTEND_IMPORT_IMPORT_H
#define WAFER_FRONTEND_IMPORT_IMPORT_H

#include "frontend/source/Region.h"
#include "frontend/source/Sites.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "runtime/image/KernelImage.h"
#include <variant>

namespace wafer::frontend {

/// An argument of wafer_launch.
struct Root {
  /// Null for `this`.
  const clang::ValueDecl *variable = nullptr;
  /// Unset: the variable's address. Else `sizeof` the variable, dereferenced so
  /// many times, for the size of a variable-length array.
  std::optional<unsigned> sizeDepth;

  bool operator==(const Root &) const = default;
};

/// What is known about a host value before the program runs.
struct HostNote {
  std::string name;
  bool isPointer = false;
  /// A condition that only guards against a loop of no iterations.
  bool usuallyTrue = false;
  /// For the size of a std::vector: the bytes in one element.
  int64_t unit = 0;
  /// An expression that it is very likely equal to.
  std::optional<HostId> likely;
};

struct ImportedKernel {
  mlir::OwningOpRef<mlir::ModuleOp> module;
  /// Complete but for its location, options and bytecode.
  KernelImage image;
  std::vector<Root> roots;
  std::map<HostId, HostNote> notes;
  /// The lambdas whose captures the host's program finds by their offsets.
  llvm::SetVector<const clang::CXXRecordDecl *> closures;
  /// What keeps it from running ahead, by needing the host at every step.
  std::optional<mlir::Location> everyStepCause;

  mlir::func::FuncOp function() const {
    return *module.get().getOps<mlir::func::FuncOp>().begin();
  }

  // Additions to the host's program, once the import is over.
  HostId append(HostValue value);
  HostId apply(Opcode opcode, ScalarType type, std::vector<HostId> operands) {
    return append(
        {HostValue::Kind::Compute, type, opcode, 0, std::move(operands)});
  }
  /// Nothing unless `value` is a constant.
  std::optional<HostId> appendConstant(mlir::Value value);
  /// Passes a scalar of the host's program to the kernel.
  mlir::Value appendArgument(HostId value, llvm::StringRef name);
};

/// Why a statement cannot be imported.
struct Refusal {
  mlir::Location location;
  std::string message;
  /// Whether it is plainly the host's job, as printing is.
  bool isHostWork = false;
  bool suggestsPrecision = false;
};

std::variant<ImportedKernel, Refusal> importRegion(const Region &region,
                                                   llvm::StringRef name,
                                                   mlir::MLIRContext &context,
                                                   Sites &sites);

void reportRefusal(const Refusal &refusal, const Region &region,
                   const Sites &sites);

/// Whether `test` holds for a value, or for one that it is computed from.
bool dependsOn(const HostProgram &program, HostId value,
               llvm::function_ref<bool(HostId)> test);

inline bool dependsOn(const HostProgram &program, HostId value, HostId source) {
  return dependsOn(program, value, [&](HostId id) { return id == source; });
}

/// Whether there is an op of that type anywhere in a block or an op.
template <typename Op, typename Parent>
bool containsOp(Parent *parent) {
  return parent->walk([](Op) { return mlir::WalkResult::interrupt(); })
      .wasInterrupted();
}

} // namespace wafer::frontend

#endif
