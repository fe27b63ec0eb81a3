// One annotated statement, from its AST to what the host code embeds.

#ifndef WAFER_FRONTEND_KERNEL_H
#define WAFER_FRONTEND_KERNEL_H

#include "frontend/host/HostStatements.h"
#include "runtime/folder/KernelFolder.h"

namespace wafer::frontend {

struct Kernel {
  Region region;
  std::string name;
  /// A serialised KernelImage.
  std::string image;
  std::vector<Root> roots;
  llvm::SetVector<const clang::CXXRecordDecl *> closures;
  /// For --wafer-emit: the CSL if the sizes are known, and else the IR alone.
  KernelFolder folder;
  /// For --wafer-report: the stencil IR with its locations, or else the sizes
  /// that it waits for.
  std::string locatedIr;
  std::vector<std::string> unknownSizes;
  /// For the first kernel of a loop whose fields stay on the wafer.
  std::optional<KeptLoop> keptLoop;
};

/// One kernel, or several if the region has work for the host. Reports an error
/// if the region is no stencil.
std::vector<Kernel> buildKernels(const Region &region, const Flags &flags,
                                 bool explainsPlan, mlir::MLIRContext &context);

} // namespace wafer::frontend

#endif
