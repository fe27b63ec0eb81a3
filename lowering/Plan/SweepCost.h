// What one sweep costs on one grid.

#ifndef WAFER_LOWERING_PLAN_SWEEPCOST_H
#define WAFER_LOWERING_PLAN_SWEEPCOST_H

#include "dialects/Target/Target.h"
#include "lowering/Exchange/Footprint.h"
#include "lowering/Plan/Schedule.h"

namespace wafer {

/// What a plan decides besides its grid.
struct Tactics {
  /// Whether constant fields are exchanged once, outside their loops.
  bool hoists = false;
  /// Whether loops that rotate fields get a body for each arrangement.
  bool unrolls = false;
  bool takesTurns = true;
  bool padsBanks = true;
  bool accumulatesStars = true;
  /// Into how many strips of rows a 2D sweep with temporaries cuts its block.
  int64_t strips = 1;
};

/// What the planner knows of a sweep, whatever the grid.
struct PlannedSweep {
  struct Input {
    Footprint footprint;
    /// Its load, if the loop around the sweep never writes the field.
    stencil::LoadOp constant;
  };
  /// Whether the addresses of its fields are known when the CSL is compiled.
  enum class Addresses { Known, KnownIfUnrolled, Unknown };

  stencil::ApplyOp op;
  llvm::SmallVector<Input> inputs;
  Schedule schedule;
  /// The boxes of the scratch fields that are live while it runs.
  llvm::SmallVector<stencil::BoxRef> scratch;
  double runs = 1;
  Addresses addresses = Addresses::Known;
  /// How many copies of its code unrolling makes.
  int64_t copies = 1;
};

struct SweepCost {
  /// A quantity that is paid once a chunk, and again for each cell of z in it.
  template <typename T>
  struct PerChunk {
    T fixed = 0, perCell = 0;
  };

  PerChunk<int64_t> bufferCells;
  /// On the busiest PE. Messages include the waits for them.
  PerChunk<double> arithmetic, messages;
  int64_t scratchCells = 0, keptCells = 0, codeBytes = 0, strips = 1;

  static SweepCost of(const PlannedSweep &sweep, const Grid &grid,
                      Tactics tactics, const Target &target);
  /// Without its exchanges.
  static int64_t codeBytesOf(const Schedule &schedule);
};

} // namespace wafer

#endif
