// Lays the dimensions of all arrays along the axes of one index space. Two
// dimensions that one counter moves are the same axis, except in a loop over
// edges, which may visit the rows and the columns at once.

#include "lowering/Raise/Arrays.h"

using namespace llvm;

namespace wafer::raising {
namespace {

/// The axis of each of a grid's dimensions.
using Axes = SmallVector<unsigned, 3>;

/// A grid, or the part of one that a profile is, with its place in the space.
struct Placed {
  Grid grid;
  Axes axes;
  bool isProfile = false;
  /// A cell's index is its coordinate minus this.
  SmallVector<int64_t, 3> shift;
};

class AxisSolver {
public:
  explicit AxisSolver(Program &program) : program(program) {}
  Outcome run(ArrayRef<Grid> grids);

private:
  std::optional<Axes> axesFromCounters(const Grid &grid, bool mayGuess);
  void findEdgeCounters(ArrayRef<Grid> grids);
  Outcome adopt(const Grid &grid, const Axes &axes, bool isProfile);
  void followConsumer(const Subscripted &read, Axes &axes);
  void chooseShifts();
  void makeArray(const Placed &entry, ArrayRef<int64_t> origin);

  Program &program;
  std::vector<Placed> placed;
  /// Where a counter moves an access along another axis than its first.
  DenseMap<std::pair<const Access *, const Term *>, unsigned> otherAxes;
  DenseSet<const Term *> edgeCounters;
};

/// Dimensions that no known counter moves take the free axes in order, if
/// `mayGuess` or if some other dimension is known.
std::optional<Axes> AxisSolver::axesFromCounters(const Grid &grid,
                                                 bool mayGuess) {
  unsigned unknown = program.rank;
  Axes axes(grid.dimensions.size(), unknown);
  for (const Subscripted &entry : grid.accesses)
    for (auto [axis, coordinate] : zip(axes, entry.coordinates))
      if (auto found = program.axisOf.find(coordinate.counter);
          found != program.axisOf.end() && axis == unknown &&
          !is_contained(axes, found->second) &&
          (axes.size() < program.rank ||
           !edgeCounters.contains(coordinate.counter)))
        axis = found->second;
  if (!mayGuess && size_t(count(axes, unknown)) == axes.size())
    return std::nullopt;
  for (unsigned &axis : reverse(axes))
    for (unsigned free = program.rank; axis == unknown && free-- > 0;)
      if (!is_contained(axes, free))
        axis = free;
  return axes;
}

/// A counter that moves two dimensions of one array says nothing of their axes,
/// even where the rows and the columns have become separate grids.
void AxisSolver::findEdgeCounters(ArrayRef<Grid> grids) {
  std::map<std::pair<const Term *, std::set<unsigned>>, Dimension> moved;
  for (const Grid &grid : grids)
    for (const Subscripted &entry : grid.accesses)
      for (auto [dimension, coordinate] :
           zip(grid.dimensions, entry.coordinates))
        if (const Term *counter = coordinate.counter;
            counter && moved.try_emplace({counter, grid.arguments}, dimension)
                               .first->second != dimension)
          edgeCounters.insert(counter);
}

Outcome AxisSolver::adopt(const Grid &grid, const Axes &axes, bool isProfile) {
  for (const Subscripted &entry : grid.accesses)
    for (auto [axis, coordinate] : zip(axes, entry.coordinates)) {
      const Term *counter = coordinate.counter;
      if (!counter || counter->extent() == 1) {
        if (counter)
          program.axisOf.try_emplace(counter, axis);
        continue;
      }
      const Access *access = entry.access;
      if (program.axisOf.try_emplace(counter, axis).first->second == axis)
        continue;
      otherAxes[{access, counter}] = axis;
      edgeCounters.insert(counter);
      if (size_t(count_if(access->domain, [](const Term *outer) {
            return outer->extent() > 1;
          })) >= program.rank)
        return refuse(
            access->location,
            "'" + counter->name + "' moves this subscript of " +
                program.quote(access->pointer) +
                " along another axis than elsewhere, as in a "
                "transpose, so the element is at no fixed offset from the "
                "cell; transpose the data before the annotated statement",
            access->domain);
    }
  placed.push_back({grid, axes, isProfile});
  return std::nullopt;
}

/// A profile that is read along an edge lies as the next store of its loop does.
void AxisSolver::followConsumer(const Subscripted &read, Axes &axes) {
  if (otherAxes.empty())
    return;
  auto write =
      std::find_if(find(program.accesses, read.access), program.accesses.end(),
                   [](const Access *other) { return other->isWrite; });
  if (write == program.accesses.end())
    return;
  Axes wanted = axes;
  for (auto [axis, coordinate] : zip(wanted, read.coordinates))
    axis = otherAxes.lookup_or({*write, coordinate.counter}, axis);
  if (std::set(wanted.begin(), wanted.end()).size() == wanted.size())
    axes = wanted;
}

/// Centres each array on the counters, so that a ghost layer or the start of
/// `k[1]` does not become an offset.
void AxisSolver::chooseShifts() {
  constexpr int64_t nearby = 4;
  SmallVector<bool, 3> movesWrites(program.rank, false);
  for (bool writes : {true, false})
    for (Placed &entry : placed) {
      if (entry.grid.isWritten() != writes)
        continue;
      for (auto [dimension, axis] : enumerate(entry.axes)) {
        // The offsets of the accesses with the longest runs.
        std::set<int64_t> offsets;
        std::pair<bool, int64_t> best{false, 0};
        for (const Subscripted &access : entry.grid.accesses) {
          Coordinate coordinate = access.coordinates[dimension];
          std::pair weight{access.access->isWrite && coordinate.counter,
                           coordinate.counter ? coordinate.counter->extent()
                                              : 0};
          if (weight > best)
            offsets.clear();
          best = std::max(best, weight);
          if (weight == best)
            offsets.insert(coordinate.offset);
        }
        int64_t shift = *std::next(offsets.begin(), offsets.size() / 2);
        if (best.second == 0 ||
            (!writes && !movesWrites[axis] && std::abs(shift) <= nearby))
          shift = 0;
        movesWrites[axis] |= writes && shift != 0;
        entry.shift.push_back(shift);
      }
    }
}

/// `origin` is subtracted from every index.
void AxisSolver::makeArray(const Placed &entry, ArrayRef<int64_t> origin) {
  const Subscripted &first = entry.grid.accesses.front();
  Array &array = program.arrays.emplace_back(
      Array{entry.isProfile ? Array::Kind::Profile : Array::Kind::Field,
            entry.grid.arguments,
            {.type = first.access->type}});
  for (int64_t rest : first.rest)
    array.view.steps.push_back({rest, std::vector<int64_t>(program.rank, 0)});
  for (auto [dimension, axis, shift] :
       zip(entry.grid.dimensions, entry.axes, entry.shift)) {
    array.view.steps[dimension.level].strides[axis] = dimension.stride;
    array.view.steps[dimension.level].offset +=
        dimension.stride * (shift + origin[axis]);
  }
  for (const Subscripted &subscripted : entry.grid.accesses) {
    Access *access = subscripted.access;
    access->array = &array;
    access->coordinates.assign(program.rank, Coordinate());
    for (auto [coordinate, axis, shift] :
         zip(subscripted.coordinates, entry.axes, entry.shift))
      access->coordinates[axis] = {coordinate.counter,
                                   coordinate.offset - shift - origin[axis],
                                   coordinate.wrap};
    for (auto [axis, coordinate] : enumerate(access->coordinates))
      access->footprint.push_back(entry.isProfile &&
                                          !is_contained(entry.axes, axis)
                                      ? Span()
                                      : coordinate.span());
    if (array.bounds.empty())
      array.bounds = access->footprint;
    for (auto [bound, span] : zip(array.bounds, access->footprint))
      bound = {std::min(bound.begin, span.begin),
               std::max(bound.end, span.end)};
  }
}

Outcome AxisSolver::run(ArrayRef<Grid> grids) {
  for (const Grid &grid : grids)
    program.rank = std::max<unsigned>(program.rank, grid.dimensions.size());
  findEdgeCounters(grids);
  std::vector<const Grid *> waiting, profiles;
  for (const Grid &grid : grids)
    (grid.isWritten() || grid.dimensions.empty() ||
             grid.dimensions.size() == program.rank
         ? waiting
         : profiles)
        .push_back(&grid);
  llvm::sort(waiting, [](const Grid *a, const Grid *b) {
    return std::tuple(a->dimensions.size(), a->isWritten(), b) >
           std::tuple(b->dimensions.size(), b->isWritten(), a);
  });

  while (!waiting.empty()) {
    auto next = find_if(waiting, [&](const Grid *grid) {
      return grid->dimensions.size() == waiting[0]->dimensions.size() &&
             axesFromCounters(*grid, /*mayGuess=*/false);
    });
    if (next == waiting.end())
      next = waiting.begin();
    if (Outcome failure =
            adopt(**next, *axesFromCounters(**next, /*mayGuess=*/true),
                  /*isProfile=*/false))
      return failure;
    waiting.erase(next);
  }

  // One array may serve as a profile along several axes.
  for (const Grid *grid : profiles) {
    std::map<Axes, Grid> views;
    for (const Subscripted &entry : grid->accesses) {
      Grid single{grid->arguments, grid->dimensions, {entry}};
      Axes axes = *axesFromCounters(single, /*mayGuess=*/true);
      followConsumer(entry, axes);
      views.try_emplace(axes, Grid{grid->arguments, grid->dimensions})
          .first->second.accesses.push_back(entry);
    }
    for (const auto &[axes, view] : views)
      if (Outcome failure = adopt(view, axes, /*isProfile=*/true))
        return failure;
  }

  chooseShifts();
  SmallVector<int64_t, 3> origin(program.rank, 0);
  for (const Placed &entry : placed)
    for (const Subscripted &access : entry.grid.accesses)
      for (auto [coordinate, axis, shift] :
           zip(access.coordinates, entry.axes, entry.shift))
        origin[axis] = std::min(
            {origin[axis], coordinate.span().begin - shift,
             Coordinate{coordinate.counter, coordinate.offset}.span().begin -
                 shift});
  for (const Placed &entry : placed)
    makeArray(entry, origin);
  return std::nullopt;
}

} // namespace

Outcome assignAxes(Program &program, ArrayRef<Grid> grids, unsigned leastRank) {
  program.rank = leastRank;
  return AxisSolver(program).run(grids);
}

} // namespace wafer::raising
