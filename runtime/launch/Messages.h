// The memory behind the buffer of an MPI call. The program's own MPI is asked,
// so the runtime links to none and knows no implementation's constants.

#ifndef WAFER_RUNTIME_LAUNCH_MESSAGES_H
#define WAFER_RUNTIME_LAUNCH_MESSAGES_H

#include "runtime/launch/HostMemory.h"

namespace wafer {

/// Nothing if MPI cannot be asked.
std::optional<std::vector<Run>> runsOfMessage(Word buffer, int count,
                                              Word datatype, Word communicator);

} // namespace wafer

#endif
