#include "lowering/Passes.h"
#include "lowering/Pipeline.h"
#include "lowering/Raise/Raise.h"

namespace wafer {
#define GEN_PASS_REGISTRATION
#include "lowering/Passes.h.inc"
} // namespace wafer

void wafer::registerPasses() {
  registerLoweringPasses();
  registerPipeline();
  registerRaisePass();
}
