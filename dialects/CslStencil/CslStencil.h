// The csl_stencil dialect: one PE's share of a stencil kernel.

#ifndef WAFER_DIALECTS_CSLSTENCIL_CSLSTENCIL_H
#define WAFER_DIALECTS_CSLSTENCIL_CSLSTENCIL_H

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include "dialects/CslStencil/Dialect.h.inc"
#include "dialects/CslStencil/Enums.h.inc"

#define GET_ATTRDEF_CLASSES
#include "dialects/CslStencil/Attributes.h.inc"

#define GET_OP_CLASSES
#include "dialects/CslStencil/Ops.h.inc"

namespace wafer::csl_stencil {

/// On a kernel: its GridAttr.
inline constexpr llvm::StringLiteral gridAttribute = "csl_stencil.grid";
/// On a `stencil.apply`: how many cells of z it takes at a time.
inline constexpr llvm::StringLiteral chunkAttribute = "csl_stencil.chunk";

void registerBufferization(mlir::DialectRegistry &registry);

} // namespace wafer::csl_stencil

#endif
