// The parts of recoverArrays: Grids.cpp finds each array's dimensions from
// strides, Axes.cpp lays them in one index space, and Tables.cpp takes the
// rest.

#ifndef WAFER_LOWERING_RAISE_ARRAYS_H
#define WAFER_LOWERING_RAISE_ARRAYS_H

#include "lowering/Raise/Program.h"

namespace wafer::raising {

struct Dimension {
  /// Which of an access's offsets it moves.
  unsigned level;
  int64_t stride;

  bool operator==(const Dimension &) const = default;
};

/// An access whose offsets are read as `rest + sum(coordinate * stride)`.
struct Subscripted {
  Access *access;
  llvm::SmallVector<Coordinate, 3> coordinates;
  llvm::SmallVector<int64_t, 2> rest;
};

/// Accesses that may touch the same cells. They agree on `rest`.
struct Grid {
  std::set<unsigned> arguments;
  /// The slowest first.
  llvm::SmallVector<Dimension, 3> dimensions;
  std::vector<Subscripted> accesses;

  bool isWritten() const {
    return llvm::any_of(accesses, [](const Subscripted &entry) {
      return entry.access->isWrite;
    });
  }
};

Failure refuseSubscript(const Program &program, const Access *access,
                        const llvm::Twine &cause);

/// Adds the grids of accesses that have one type, and go through as many
/// pointers.
Outcome findGrids(const Program &program, const std::set<unsigned> &arguments,
                  llvm::ArrayRef<Access *> accesses, Hints &hints,
                  std::vector<Grid> &grids);

/// Gives an array that only flat loops write the rows of the others.
void cutFlatLoops(llvm::ArrayRef<Grid> grids, Hints &hints);

/// Makes the program's fields and profiles.
Outcome assignAxes(Program &program, llvm::ArrayRef<Grid> grids,
                   unsigned leastRank);

/// Makes a table of accesses that no counter over cells moves.
Outcome makeTable(Program &program, const std::set<unsigned> &arguments,
                  llvm::ArrayRef<Access *> accesses);

} // namespace wafer::raising

#endif
