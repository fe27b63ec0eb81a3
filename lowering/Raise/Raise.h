// From an imported statement (ImportedForm.h) and its sizes to the stencil
// dialect. docs/frontend.md walks through the stages.

#ifndef WAFER_LOWERING_RAISE_RAISE_H
#define WAFER_LOWERING_RAISE_RAISE_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "runtime/image/Binding.h"
#include <variant>

namespace wafer {

struct RaisedKernel {
  /// Null if the statement touches no array at these sizes.
  mlir::OwningOpRef<mlir::ModuleOp> module;
  Binding binding;
  /// Whether it unrolls a loop whose length is a size, so that larger sizes may
  /// fail.
  bool needsSmallSizes = false;
};

/// Why a statement is no stencil, in the user's terms.
struct RaiseFailure {
  mlir::Location location;
  std::string message;
  /// Whether other sizes might well succeed.
  bool dependsOnSizes = false;
  std::optional<mlir::Location> noteLocation;
  std::string note;
  /// Whether one step at a time might succeed.
  bool dependsOnStep = false;
  /// Whether it is past one of the Limits.h, so that trying again would be
  /// slow.
  bool isTooLarge = false;
  /// Whether the outermost loop over cells may in truth be one of steps.
  bool suggestsSteps = false;

  void emit() const;
};

/// The integer arguments whose values `raiseKernel` needs: sizes, pitches and
/// radii, but not step counts or coefficients.
std::vector<unsigned> shapeArguments(mlir::func::FuncOp function);

/// `arguments` holds the value of each shape argument, and for each pointer the
/// number of the first argument with the same address.
std::variant<RaisedKernel, RaiseFailure>
raiseKernel(mlir::func::FuncOp function, llvm::ArrayRef<Word> arguments);

/// Whether something that a loop of steps changes picks an element of a table,
/// or a slice of a grid.
bool hasTablesInTime(mlir::func::FuncOp function);

/// Whether the statement is one nest of loops that all seem to visit cells.
bool isOneSweep(mlir::func::FuncOp function);

/// Registers `--raise-to-stencil`.
void registerRaisePass();

} // namespace wafer

#endif
