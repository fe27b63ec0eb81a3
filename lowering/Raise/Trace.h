// Finds which elements of its tables a statement reaches, by following the
// integers of the loops around the sweeps. A condition on data goes both ways.

#ifndef WAFER_LOWERING_RAISE_TRACE_H
#define WAFER_LOWERING_RAISE_TRACE_H

#include "lowering/Raise/Program.h"

namespace wafer::raising {

/// The offsets that an access takes.
struct Reach {
  std::optional<Range> possible;
  /// Those before data first had the chance to end a loop.
  std::optional<Range> certain;
};

struct Trace {
  enum class End {
    Finished,
    /// A table outgrew a PE, or there were too many steps to follow.
    TooLong,
    /// `culprit`'s offset depends on data.
    Lost,
  };

  End end = End::Finished;
  const Access *culprit = nullptr;
  llvm::DenseMap<const Access *, Reach> reaches;
};

Trace traceAccesses(const Program &program, llvm::ArrayRef<Access *> accesses);

/// Whether the loops around `accesses` end at some step whatever the data.
bool endsByCounting(const Program &program, llvm::ArrayRef<Access *> accesses);

} // namespace wafer::raising

#endif
