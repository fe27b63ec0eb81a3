// The csl dialect: the part of the Cerebras Software Language that we write.

#ifndef WAFER_DIALECTS_CSL_CSL_H
#define WAFER_DIALECTS_CSL_CSL_H

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include "dialects/Csl/Dialect.h.inc"
#include "dialects/Csl/Enums.h.inc"

#define GET_TYPEDEF_CLASSES
#include "dialects/Csl/Types.h.inc"

#define GET_OP_CLASSES
#include "dialects/Csl/Ops.h.inc"

namespace wafer::csl {

/// Whether cslc knows the value: it is built from constants, parameters and
/// the addresses of globals alone.
bool isComptime(mlir::Value value);

} // namespace wafer::csl

#endif
