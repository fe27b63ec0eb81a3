// Lets the host move a face of the grid without the blocks that it lies in.

#ifndef WAFER_LOWERING_COMPILE_SHUTTLE_H
#define WAFER_LOWERING_COMPILE_SHUTTLE_H

#include "lowering/Compile/Fit.h"

namespace wafer {

/// Adds Manifest::Shuttle, in memory that the plan has left over, if it has.
void addShuttle(Lowered &lowered);

} // namespace wafer

#endif
