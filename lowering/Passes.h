#ifndef WAFER_LOWERING_PASSES_H
#define WAFER_LOWERING_PASSES_H

namespace wafer {

/// Makes our passes and pipelines known by name.
void registerPasses();

} // namespace wafer

#endif
