#include "lowering/Passes.h"

void wafer::registerPasses() {}
