// Additions to a kernel that has been imported.

#ifndef WAFER_FRONTEND_IMPORT_ADDITIONS_H
#define WAFER_FRONTEND_IMPORT_ADDITIONS_H

#include "frontend/import/Import.h"
#include "lowering/Raise/ImportedForm.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace wafer::frontend {

inline HostId appendHostValue(ImportedKernel &kernel, HostValue value) {
  HostProgram &program = kernel.image.program;
  kernel.notes[program.size()];
  program.push_back(std::move(value));
  return program.size() - 1;
}

/// Passes a scalar of the host's program to the kernel.
inline mlir::Value appendArgument(ImportedKernel &kernel, HostId value,
                                  llvm::StringRef name) {
  auto function = *kernel.module->getOps<mlir::func::FuncOp>().begin();
  mlir::Builder builder(function.getContext());
  kernel.image.arguments.push_back(value);
  (void)function.insertArgument(
      function.getNumArguments(),
      imported::typeOf(kernel.image.program[value].type, function.getContext()),
      builder.getDictionaryAttr(builder.getNamedAttr(
          imported::nameAttribute, builder.getStringAttr(name))),
      function.getLoc());
  return function.getArguments().back();
}

} // namespace wafer::frontend

#endif
