// Sets of a field's cells, and the boxes in which they travel.

#ifndef WAFER_RUNTIME_LAUNCH_BOXES_H
#define WAFER_RUNTIME_LAUNCH_BOXES_H

#include "runtime/Connection.h"
#include <vector>

namespace wafer {

/// Positions among a field's cells, which are dense over its bounds.
using CellSpans = std::vector<Span>;

/// A few boxes that cover the cells of a field and not many more; or all of the
/// field, if that is about as quick to move.
std::vector<CellBox> coverWithBoxes(CellSpans cells,
                                    llvm::ArrayRef<Span> bounds,
                                    const Connection &connection,
                                    unsigned field);

/// The cells of a box, in the order of a transfer.
CellSpans spansOf(llvm::ArrayRef<Span> box, llvm::ArrayRef<Span> bounds);

} // namespace wafer

#endif
