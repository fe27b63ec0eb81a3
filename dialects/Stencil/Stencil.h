// The stencil dialect: sweeps over grids of static shape.

#ifndef WAFER_DIALECTS_STENCIL_STENCIL_H
#define WAFER_DIALECTS_STENCIL_STENCIL_H

#include "dialects/Stencil/Box.h"
#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include "dialects/Stencil/Dialect.h.inc"
#include "dialects/Stencil/Enums.h.inc"

#define GET_TYPEDEF_CLASSES
#include "dialects/Stencil/Types.h.inc"

namespace wafer::stencil {

/// On a kernel's argument or result: what the user calls it.
inline constexpr llvm::StringLiteral nameAttribute = "stencil.name";

/// The temp that loading from a field of this type gives.
mlir::Type contentsOf(mlir::Type field);

/// The box of a field or a temp.
BoxRef boxOf(mlir::Value grid);

} // namespace wafer::stencil

#define GET_OP_CLASSES
#include "dialects/Stencil/Ops.h.inc"

#endif
