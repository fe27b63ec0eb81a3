// Which elements of a table two stores can reach.

#ifndef WAFER_LOWERING_TILES_SUBSCRIPTS_H
#define WAFER_LOWERING_TILES_SUBSCRIPTS_H

#include "lowering/Support.h"

namespace wafer::tiles {

/// In any two runs of them. False for `s[2 * t]` and `s[2 * t + 1]`.
bool mayStoreToOneElement(mlir::memref::StoreOp first,
                          mlir::memref::StoreOp second);

} // namespace wafer::tiles

#endif
