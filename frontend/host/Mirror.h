// Copies scalar arithmetic from a kernel's IR into its host program.

#ifndef WAFER_FRONTEND_HOST_MIRROR_H
#define WAFER_FRONTEND_HOST_MIRROR_H

#include "frontend/import/Import.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace wafer::frontend {

class Mirror {
public:
  /// Unset for a value that only the wafer can compute.
  using Known = std::optional<HostId>;
  /// The IR's values in one step, as the host computes them.
  using Step = llvm::DenseMap<mlir::Value, Known>;

  explicit Mirror(ImportedKernel &kernel)
      : kernel(kernel), image(kernel.image) {}

  Known copy(mlir::Value value, Step &step);

protected:
  ImportedKernel &kernel;
  KernelImage &image;

private:
  Known compute(mlir::OpResult result, Step &step);
  Known copyLoop(mlir::scf::ForOp counted, unsigned result, Step &step);
};

} // namespace wafer::frontend

#endif
