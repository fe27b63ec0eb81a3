// Recovers the dimensions of arrays from the strides of their accesses, however
// the subscripts were spelled.

#include "lowering/Raise/Arrays.h"

#include "llvm/ADT/IntEqClasses.h"

using namespace llvm;

namespace wafer::raising {

static SmallVector<const Term *> countersIn(const Access *access) {
  SmallVector<const Term *> counters;
  for (const Term *offset : access->offsets)
    append_range(counters, countersIn(offset));
  return counters;
}

Failure refuseSubscript(const Program &program, const Access *access,
                        const Twine &cause) {
  return refuse(
      access->location,
      "the subscript of " + program.quote(access->pointer) + " " + cause +
          ", so the element is at no fixed offset from the cell; a stencil's "
          "subscripts are a loop counter plus a constant",
      countersIn(access));
}

namespace {

Failure orSteps(Failure failure) {
  failure.suggestsSteps = true;
  return failure;
}

/// The counters that move one offset, with their strides. One that has a single
/// value gives way where it would be a problem.
Linear movingPart(const Term *offset) {
  Linear result{offset->linear.constant};
  for (auto [counter, stride] : offset->linear.atoms) {
    bool clashes = any_of(offset->linear.atoms, [&](auto other) {
      return other.first != counter && std::abs(other.second) == stride;
    });
    if (counter->extent() == 1 && (stride < 0 || clashes))
      result.constant += stride * counter->range.low;
    else
      result.atoms.emplace_back(counter, stride);
  }
  return result;
}

class GridBuilder {
public:
  GridBuilder(const Program &program, Hints &hints, std::vector<Grid> &grids)
      : program(program), hints(hints), grids(grids) {}

  Outcome addGrids(const std::set<unsigned> &arguments,
                   ArrayRef<Access *> accesses);

private:
  Outcome findDimensions(Grid &grid, ArrayRef<Access *> accesses);
  Outcome checkDiagonals(const Grid &grid);
  Outcome divideBy(Grid &grid, unsigned dimension);
  void unrollComponents(const Grid &grid, unsigned dimension);
  void addClusters(const Grid &grid);

  const Program &program;
  Hints &hints;
  std::vector<Grid> &grids;
};

/// A counter in two subscripts, as in `u[d][d]`, shows as a stride that is the
/// sum or difference of others. A short loop of that kind is unrolled.
Outcome GridBuilder::checkDiagonals(const Grid &grid) {
  constexpr int64_t longest = 64;
  for (const Subscripted &entry : grid.accesses) {
    std::set<int64_t> sums = {0}, unused;
    for (auto [dimension, coordinate] : zip(grid.dimensions, entry.coordinates))
      if (!coordinate.counter &&
          dimension.level + 1 == entry.access->offsets.size()) {
        unused.insert(dimension.stride);
        for (int64_t sum : std::set(sums))
          sums.insert({sum + dimension.stride, sum - dimension.stride});
      }
    for (auto [dimension, coordinate] :
         zip(grid.dimensions, entry.coordinates)) {
      const Term *counter = coordinate.counter;
      auto movesWith = [&](Coordinate other) {
        return other.counter == counter;
      };
      // Only the dimensions that some access has together are true ones.
      auto showsTrueDimensions = [&](const Subscripted &other) {
        size_t count = 0;
        for (auto [candidate, own] : zip(grid.dimensions, other.coordinates)) {
          if (own.counter && candidate == dimension)
            return false;
          count += own.counter && unused.contains(candidate.stride);
        }
        return count >= 2;
      };
      if (!counter || counter->extent() == 1 ||
          (count_if(entry.coordinates, movesWith) == 1 &&
           !(sums.contains(dimension.stride) &&
             any_of(grid.accesses, showsTrueDimensions))))
        continue;
      if (program.trips.at(counter->owner) <= longest &&
          program.trips.size() > 1)
        hints.unrolled.insert(counter->owner);
      return refuse(entry.access->location,
                    "'" + counter->name + "' moves two subscripts of " +
                        program.quote(entry.access->pointer) +
                        ", as along a diagonal; sweep over both axes, and test "
                        "the two counters in an 'if'");
    }
  }
  return std::nullopt;
}

Outcome GridBuilder::findDimensions(Grid &grid, ArrayRef<Access *> accesses) {
  for (Access *access : accesses)
    for (auto [level, offset] : enumerate(access->offsets))
      for (auto [counter, stride] : movingPart(offset).atoms) {
        if (stride < 0)
          return orSteps(refuseSubscript(
              program, access, "falls as '" + counter->name + "' rises"));
        if (Dimension dimension{unsigned(level), stride};
            !is_contained(grid.dimensions, dimension))
          grid.dimensions.push_back(dimension);
      }
  sort(grid.dimensions, [](Dimension a, Dimension b) {
    return std::pair(a.level, -a.stride) < std::pair(b.level, -b.stride);
  });

  for (Access *access : accesses) {
    Subscripted &entry = grid.accesses.emplace_back(Subscripted{access});
    entry.coordinates.resize(grid.dimensions.size());
    for (auto [level, offset] : enumerate(access->offsets)) {
      Linear moving = movingPart(offset);
      entry.rest.push_back(moving.constant);
      for (auto [counter, stride] : moving.atoms) {
        size_t dimension =
            find(grid.dimensions, Dimension{unsigned(level), stride}) -
            grid.dimensions.begin();
        const Term *other =
            std::exchange(entry.coordinates[dimension].counter, counter);
        if (auto wrap = access->wraps.find(counter);
            wrap != access->wraps.end())
          entry.coordinates[dimension].wrap = &wrap->second;
        if (other) {
          Failure failure = refuseSubscript(
              program, access,
              "adds up '" + other->name + "' and '" + counter->name + "'");
          failure.dependsOnSizes = true;
          return failure;
        }
      }
    }
  }
  if (Outcome failure = checkDiagonals(grid))
    return failure;
  if (grid.dimensions.size() <= 3)
    return std::nullopt;
  Access *deepest = *max_element(accesses, [](Access *a, Access *b) {
    return countersIn(a).size() < countersIn(b).size();
  });
  return orSteps(refuseSizes(
      deepest->location,
      program.quote(deepest->pointer) +
          " is indexed along more than three axes, or with strides that do not "
          "agree; the wafer takes grids of one to three dimensions",
      countersIn(deepest)));
}

/// Moves whole strides from each access's `rest` to its coordinate. All that
/// lies within one stride must fit one window of that width, or else two
/// coordinates could name the same cell.
Outcome GridBuilder::divideBy(Grid &grid, unsigned dimension) {
  auto [level, stride] = grid.dimensions[dimension];
  bool isLast = level + 1 == grid.accesses[0].rest.size();
  SmallVector<Span> reach;
  for (const Subscripted &entry : grid.accesses) {
    Span bytes{entry.rest[level],
               entry.rest[level] + (isLast ? bytesOf(entry.access->type)
                                           : int64_t(sizeof(void *)))};
    for (auto [inner, coordinate] :
         drop_begin(zip(grid.dimensions, entry.coordinates), dimension + 1)) {
      const Term *counter = coordinate.counter;
      if (inner.level != level || !counter)
        continue;
      bytes.begin += inner.stride * coordinate.span().begin;
      bytes.end += inner.stride * (coordinate.span().end - 1);
      // A flat loop over an array that has rows elsewhere.
      if (inner.stride * counter->extent() > stride &&
          stride % inner.stride == 0 && !entry.coordinates[dimension].counter)
        hints.pitches[counter->owner].insert(stride / inner.stride *
                                             counter->word);
    }
    reach.push_back(bytes);
  }

  auto width = [&](int64_t origin) {
    int64_t end = 0;
    for (Span bytes : reach)
      end = std::max(end, mod(bytes.begin - origin, stride) + bytes.size());
    return end;
  };
  int64_t origin = 0;
  if (width(origin) > stride) {
    std::set<int64_t> starts;
    for (Span bytes : reach)
      starts.insert(mod(bytes.begin + stride / 2, stride) - stride / 2);
    origin = *min_element(
        starts, [&](int64_t a, int64_t b) { return width(a) < width(b); });
  }
  bool fits = width(origin) <= stride;
  if (!fits && grid.isWritten()) {
    size_t widest =
        max_element(reach, [](Span a, Span b) { return a.size() < b.size(); }) -
        reach.begin();
    const Access *access = grid.accesses[widest].access;
    // Then the stride is no row's, and what has it is at fault.
    if (!grid.accesses[widest].coordinates[dimension].counter &&
        countersIn(access).size() > 1)
      for (const Subscripted &entry : grid.accesses)
        if (entry.coordinates[dimension].counter &&
            countersIn(entry.access).size() == 1) {
          Failure failure =
              refuseSubscript(program, entry.access, "skips rows or cells");
          failure.dependsOnSizes = true;
          return failure;
        }
    return refuseSizes(
        access->location,
        "the accesses to " + program.quote(access->pointer) +
            " run past the end of a row into the next; check the loop's bounds "
            "against the length of a row",
        countersIn(access));
  }

  int64_t reference = reach[0].begin;
  for (auto [entry, bytes] : zip(grid.accesses, reach)) {
    // Cells that are only read may have two names, so the nearest will do.
    int64_t whole =
        fits ? divideFloorSigned(bytes.begin - origin, stride)
             : divideFloorSigned(reference, stride) +
                   divideFloorSigned(bytes.begin - reference + stride / 2,
                                     stride);
    entry.coordinates[dimension].offset = whole;
    entry.rest[level] -= whole * stride;
  }
  return std::nullopt;
}

/// If one sweep takes every element along a short dimension one by one, they
/// are components, as the directions of a lattice are. Each is then best a
/// field of its own, so no other loop may keep them together.
void GridBuilder::unrollComponents(const Grid &grid, unsigned dimension) {
  constexpr int64_t fewest = 5, most = 27;
  std::map<std::pair<unsigned, bool>, std::set<int64_t>> taken;
  std::set<mlir::Operation *> loops;
  std::set<int64_t> all;
  for (const Subscripted &entry : grid.accesses) {
    Coordinate coordinate = entry.coordinates[dimension];
    Span span = coordinate.span();
    if (span.size() > most)
      return;
    for (int64_t index = span.begin; index < span.end; ++index)
      all.insert(index);
    if (coordinate.counter)
      loops.insert(coordinate.counter->owner);
    else if (entry.access->sweep != 0)
      taken[{entry.access->sweep, entry.access->isWrite}].insert(span.begin);
  }
  if (!hints.mayFindComponents || grid.dimensions.size() < 2 ||
      !Range{fewest, most}.contains(
          {int64_t(all.size()), int64_t(all.size())}) ||
      !is_contained(make_second_range(taken), all) ||
      any_of(loops, [&](mlir::Operation *loop) {
        return program.trips.at(loop) > most;
      }))
    return;
  hints.components.insert(loops.begin(), loops.end());
}

/// Parts of one array that lie far apart, as `k[0]` and `k[1]` do, are fields
/// of their own.
void GridBuilder::addClusters(const Grid &grid) {
  constexpr int64_t nearby = 4;
  auto slowest = [&](size_t index) {
    return grid.accesses[index].coordinates[0];
  };
  // A thin piece that wraps round has the offset of the next part.
  int64_t longest = 0;
  for (const Subscripted &entry : grid.accesses)
    longest = std::max(longest, entry.coordinates[0].span().size());
  auto movesFar = [&](size_t index) {
    return slowest(index).counter &&
           (longest <= nearby || 2 * slowest(index).span().size() > longest ||
            slowest(index).span().size() > nearby);
  };
  auto gap = [&](size_t a, size_t b) {
    Span x = slowest(a).span(), y = slowest(b).span();
    return std::max(x.begin - y.end, y.begin - x.end);
  };
  size_t count = grid.accesses.size();
  IntEqClasses clusters(count);
  for (size_t a = 0; a < count; ++a) {
    std::optional<size_t> nearest;
    for (size_t b = 0; b < count; ++b) {
      if (gap(a, b) < 0 ||
          (movesFar(a) && movesFar(b) &&
           std::abs(slowest(a).offset - slowest(b).offset) <= nearby))
        clusters.join(a, b);
      if (slowest(b).counter && (!nearest || gap(a, b) < gap(a, *nearest)))
        nearest = b;
    }
    clusters.join(a, nearest.value_or(0));
  }
  clusters.compress();
  size_t first = grids.size();
  grids.resize(first + clusters.getNumClasses(),
               Grid{grid.arguments, grid.dimensions});
  for (auto [index, entry] : enumerate(grid.accesses))
    grids[first + clusters[index]].accesses.push_back(entry);
}

Outcome GridBuilder::addGrids(const std::set<unsigned> &arguments,
                              ArrayRef<Access *> accesses) {
  Grid grid{arguments};
  if (Outcome failure = findDimensions(grid, accesses))
    return failure;
  for (unsigned dimension = 0; dimension < grid.dimensions.size(); ++dimension)
    if (Outcome failure = divideBy(grid, dimension))
      return failure;
  for (unsigned dimension = 0; dimension < grid.dimensions.size(); ++dimension)
    unrollComponents(grid, dimension);
  // The members of an array of structures differ in what is left.
  MapVector<SmallVector<int64_t, 2>, Grid,
            std::map<SmallVector<int64_t, 2>, unsigned>>
      members;
  for (const Subscripted &entry : grid.accesses)
    members.try_emplace(entry.rest, Grid{arguments, grid.dimensions})
        .first->second.accesses.push_back(entry);
  for (const auto &[rest, member] : members) {
    if (member.dimensions.empty())
      grids.push_back(member);
    else
      addClusters(member);
  }
  return std::nullopt;
}

} // namespace

Outcome findGrids(const Program &program, const std::set<unsigned> &arguments,
                  ArrayRef<Access *> accesses, Hints &hints,
                  std::vector<Grid> &grids) {
  return GridBuilder(program, hints, grids).addGrids(arguments, accesses);
}

void cutFlatLoops(ArrayRef<Grid> grids, Hints &hints) {
  const Grid *model = max_element(grids, [](const Grid &a, const Grid &b) {
    return a.dimensions.size() < b.dimensions.size();
  });
  for (const Grid &grid : grids) {
    if (grid.dimensions.size() != 1 || !grid.isWritten())
      continue;
    Dimension last = model->dimensions.back();
    for (const Subscripted &entry : grid.accesses)
      for (Dimension outer : drop_end(model->dimensions)) {
        const Term *counter = entry.coordinates[0].counter;
        int64_t pitch = outer.stride / last.stride;
        if (counter && entry.access->domain.size() == 1 &&
            outer.level == last.level && outer.stride % last.stride == 0 &&
            counter->extent() > 2 * model->dimensions[0].stride / last.stride &&
            counter->extent() % pitch == 0 && grid.accesses.size() <= 2 &&
            counter->range.low == 0)
          hints.pitches[counter->owner].insert(pitch * counter->word);
      }
  }
}

} // namespace wafer::raising
