// Sets of a field's cells, and the boxes in which they travel.

#ifndef WAFER_RUNTIME_LAUNCH_BOXES_H
#define WAFER_RUNTIME_LAUNCH_BOXES_H

#include "runtime/Placement.h"
#include "runtime/image/Binding.h"
#include <vector>

namespace wafer {

/// Positions among a field's cells, which are dense over its bounds.
using CellSpans = std::vector<Span>;

CellBox boxOf(llvm::ArrayRef<Span> bounds);

/// A few boxes that cover the cells, and not many more.
std::vector<CellBox> coverWithBoxes(CellSpans cells,
                                    llvm::ArrayRef<Span> bounds);

/// The cells of a box, in the order of a transfer.
CellSpans spansOf(llvm::ArrayRef<CellRange> box, llvm::ArrayRef<Span> bounds);

} // namespace wafer

#endif
