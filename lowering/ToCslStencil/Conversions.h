// The csl_stencil form of each stencil op. None erases the op that it converts.

#ifndef WAFER_LOWERING_TOCSLSTENCIL_CONVERSIONS_H
#define WAFER_LOWERING_TOCSLSTENCIL_CONVERSIONS_H

#include "lowering/Exchange/Halo.h"
#include "lowering/Plan/Schedule.h"
#include "lowering/ToCslStencil/PeContext.h"

namespace wafer {

/// Where a statement finds the cells of one input.
struct InputCells {
  /// The input's box, and this PE's block of it.
  stencil::BoxRef box;
  mlir::Value block;

  /// The received cells, if the statement needs any.
  mlir::Value buffer;
  Halo halo;
  /// The offset along z of the buffer's first cell from the first one computed.
  int64_t lowest = 0;
  /// Whether the buffer holds one chunk, and not all of z.
  bool isChunk = false;
  Schedule::Exchange exchange;
};

/// The part of a sweep that one run of a `csl_stencil.apply`'s region computes.
struct Chunk {
  Window window;
  /// Counted from the sweep's first cell along z.
  mlir::OpFoldResult start, size;
  /// The most cells along z, and rows along x, that it can have.
  int64_t longest, mostRows;
};

/// Emits a sweep's instructions for one chunk, and gives the updated outputs.
/// If any input comes on arrival, they are for every PE to run.
llvm::SmallVector<mlir::Value>
emitChunk(mlir::OpBuilder &builder, const PeContext &pe, stencil::ApplyOp sweep,
          const Chunk &chunk, llvm::ArrayRef<InputCells> inputs,
          mlir::ValueRange outputs);

void convertStatement(PeContext &pe, stencil::ApplyOp sweep, bool fullStencil);

mlir::Value convertReduce(PeContext &pe, stencil::ReduceOp reduce);
mlir::Value convertExtract(PeContext &pe, stencil::ExtractOp extract);
void convertInsert(PeContext &pe, stencil::InsertOp insert);

/// Adds what the tables that `stencil-defer-receivers` marked need at each end.
void mergeDeferredTables(PeContext &pe, mlir::func::FuncOp kernel);

} // namespace wafer

#endif
