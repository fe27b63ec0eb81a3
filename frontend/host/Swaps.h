// Pointers that the host's loop swaps between two launches of a kernel.

#ifndef WAFER_FRONTEND_HOST_SWAPS_H
#define WAFER_FRONTEND_HOST_SWAPS_H

#include "frontend/import/Import.h"

namespace wafer::frontend {

/// The positions of a kernel's arguments that take turns with each other.
using SwapGroups = std::vector<llvm::SmallVector<unsigned>>;

SwapGroups findSwaps(const ImportedKernel &kernel, const Region &part,
                     Sites &sites);

/// Whether the host's program reads a number through one of those pointers.
bool hostReadsThrough(const ImportedKernel &kernel, const SwapGroups &groups);

/// Has the kernel take the pointers in the order of their addresses, and swap
/// them itself. Then an array is the same field at every launch.
void absorbSwaps(ImportedKernel &kernel, const SwapGroups &groups);

} // namespace wafer::frontend

#endif
