#include "lowering/Passes.h"
#include "lowering/Pipeline.h"

namespace wafer {
#define GEN_PASS_REGISTRATION
#include "lowering/Passes.h.inc"
} // namespace wafer

void wafer::registerPasses() {
  registerLoweringPasses();
  registerPipeline();
}
