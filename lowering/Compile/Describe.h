// What the host must know of a compiled kernel.

#ifndef WAFER_LOWERING_COMPILE_DESCRIBE_H
#define WAFER_LOWERING_COMPILE_DESCRIBE_H

#include "dialects/Csl/Csl.h"
#include "lowering/Plan/MemoryTable.h"
#include "runtime/folder/Manifest.h"

namespace wafer {

/// The arguments, results and placement of a kernel that has its plan.
Manifest describeKernel(mlir::func::FuncOp planned);

/// Adds the names by which the kernel's program exports them.
void describeExports(Manifest &manifest, csl::ModuleOp program);

struct MemoryUse {
  llvm::StringRef name;
  int64_t bytes = 0;
  bool isArray = false;
};

/// The program's data exactly, and its code from above.
llvm::SmallVector<MemoryUse> listMemory(csl::ModuleOp program);
MemoryTable measureMemory(csl::ModuleOp program);

} // namespace wafer

#endif
