#ifndef WAFER_LOWERING_PASSES_H
#define WAFER_LOWERING_PASSES_H

#include "mlir/Pass/Pass.h"

namespace wafer {

#define GEN_PASS_DECL
#include "lowering/Passes.h.inc"

/// Makes our passes and pipelines known by name.
void registerPasses();

} // namespace wafer

#endif
