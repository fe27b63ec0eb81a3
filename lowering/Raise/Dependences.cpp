// Checks that a sweep may run access by access, each over all of its cells,
// where the loops ran it cell by cell. That holds unless some cell is touched
// by two accesses, one of them a write, that the loops reached in the other
// order.

#include "lowering/Raise/Program.h"

using namespace llvm;

namespace wafer::raising {
namespace {

std::optional<Box> overlapOf(const Access &a, const Access &b) {
  Box common;
  for (auto [x, y] : zip(a.footprint, b.footprint)) {
    common.push_back({std::max(x.begin, y.begin), std::min(x.end, y.end)});
    if (common.back().size() <= 0)
      return std::nullopt;
  }
  return common;
}

std::optional<unsigned> axisMovedBy(const Access &access, const Term *counter) {
  for (auto [axis, coordinate] : enumerate(access.coordinates))
    if (coordinate.counter == counter)
      return axis;
  return std::nullopt;
}

/// How far `second`'s counter is ahead of `first`'s, at a cell of `common`.
Range leadOf(const Access &first, const Term *early, const Access &second,
             const Term *late, const Box &common) {
  std::optional<unsigned> a = axisMovedBy(first, early),
                          b = axisMovedBy(second, late);
  auto valuesOf = [&](const Access &access, const Term *counter,
                      std::optional<unsigned> axis) {
    if (!axis)
      return counter->range;
    int64_t offset = access.coordinates[*axis].offset;
    return Range{common[*axis].begin - offset, common[*axis].end - 1 - offset};
  };
  Range x = valuesOf(first, early, a), y = valuesOf(second, late, b);
  Range lead{y.low - x.high, y.high - x.low};
  if (a && a == b)
    lead.low = lead.high = y.low - x.low;
  return early->countsDown ? Range{-lead.high, -lead.low} : lead;
}

/// Whether the loops may reach `second` before `first` at a cell of `common`.
bool mayRunBefore(const Access &first, const Access &second,
                  const Box &common) {
  // Inside a tile the loops keep their order, but the tiles are in another.
  bool isTiled = false, someBehind = false;
  int openTiles = 0;
  for (auto [a, b] : zip(first.moments, second.moments)) {
    if (a.order != b.order)
      return someBehind || b.order < a.order || openTiles > 0;
    if (!a.counter || !b.counter)
      continue;
    if (a.counter->isTile) {
      isTiled = true;
      ++openTiles;
      continue;
    }
    openTiles -= a.counter->fillsTile;
    Range lead = leadOf(first, a.counter, second, b.counter, common);
    if (!isTiled && lead.low != 0)
      return lead.low < 0;
    someBehind |= lead.low < 0;
  }
  return someBehind;
}

constexpr int64_t period = 12;

/// Whether `term` repeats every `period` cells along each axis, as anything
/// does along a shorter one.
bool isPeriodic(const Term *term) {
  if (term->isCounter())
    return term->extent() <= period;
  if (!term->onCounters)
    return term->constant().has_value();
  if (term->kind != Term::Kind::Operation)
    return false;
  const Term *a = term->operands.front();
  Word divisor = term->operands.back()->constant().value_or(0);
  if ((term->is(Opcode::Rem) && divisor > 0 && period % divisor == 0 &&
       a->range.low >= 0) ||
      (term->is(Opcode::And) && term->type != ScalarType::I1 &&
       (divisor == 1 || divisor == 3)))
    return all_of(a->linear.atoms, [](auto entry) {
      return entry.first->isCounter() || isPeriodic(entry.first);
    });
  return all_of(term->operands, isPeriodic);
}

/// Whether guards on position, such as red and black, keep the two apart.
bool guardsExclude(const Access &first, const Access &second, Box cells) {
  auto periodicGuards = [](const Access &access) {
    return filter_to_vector(conjuncts(access.guard), isPeriodic);
  };
  SmallVector<const Term *> guards[] = {periodicGuards(first),
                                        periodicGuards(second)};
  if (guards[0].empty() && guards[1].empty())
    return false;
  int64_t count = 1;
  for (Span &span : cells) {
    span.end = std::min(span.end, span.begin + period);
    count *= span.size();
  }
  for (int64_t cell = 0; cell < count; ++cell) {
    auto runs = [&](const Access &access, ArrayRef<const Term *> conditions) {
      Assignment known;
      for (const Term *counter : access.domain)
        if (counter->extent() == 1)
          known[counter] = counter->range.low;
      int64_t rest = cell;
      for (auto [coordinate, span] : zip(access.coordinates, cells)) {
        if (coordinate.counter)
          known[coordinate.counter] =
              span.begin + rest % span.size() - coordinate.offset;
        rest /= span.size();
      }
      return none_of(conditions, [&](const Term *guard) {
        return evaluate(guard, known) == 0;
      });
    };
    if (runs(first, guards[0]) && runs(second, guards[1]))
      return false;
  }
  return true;
}

/// The counter along which `read` trails `write`, if they differ in no other.
const Term *recurrenceCounter(const Access &read, const Access &write) {
  if (read.isWrite || !write.isWrite || read.pointer != write.pointer ||
      read.domain != write.domain || any_of(write.moments, [](Moment moment) {
        return moment.counter && moment.counter->isTile;
      }))
    return nullptr;
  const Term *counter = nullptr;
  for (auto [from, to] : zip(read.coordinates, write.coordinates)) {
    if (from.counter != to.counter || (from.offset != to.offset && counter))
      return nullptr;
    if (from.offset != to.offset)
      counter = to.counter;
  }
  return counter;
}

/// Where one loop visits two edges, they depend on each other near the corner
/// only. False if that is not the case, or peeling has not helped.
bool peelCorners(const Access &first, const Access &second, Hints &hints) {
  constexpr int64_t widestCorner = 6;
  bool peels = false;
  for (const Term *counter : first.domain) {
    std::optional<unsigned> a = axisMovedBy(first, counter),
                            b = axisMovedBy(second, counter);
    if (a && b && a != b && counter->extent() > 1 &&
        hints.peeled[counter->owner] < widestCorner) {
      ++hints.peeled[counter->owner];
      peels = true;
    }
  }
  return peels;
}

Failure refuseDependence(const Program &program, const Access &first,
                         const Access &second) {
  std::string name = program.quote(first.pointer);
  Failure failure = refuse(
      first.location, first.isWrite
                          ? "this store to " + name +
                                " overwrites a cell that an earlier iteration "
                                "of the same sweep " +
                                (second.isWrite ? "stores to" : "still reads") +
                                ", so the result depends on the order of "
                                "cells; split the loop in two"
                          : "this reads a cell of " + name +
                                " that an earlier iteration of the same sweep "
                                "has updated in place, but the wafer "
                                "updates all cells at once; write to a second "
                                "array and swap the two, or use a "
                                "red-black order");
  failure.suggestsSteps = true;
  failure.noteLocation = second.location;
  failure.note =
      second.isWrite ? "the cell is written here" : "the cell is read here";
  return failure;
}

Outcome checkWrite(const Program &program, const Access &write) {
  for (const Term *counter : write.domain)
    if (counter->extent() > 1 && !axisMovedBy(write, counter))
      return refuse(
          write.location,
          "every value of '" + counter->name +
              "' stores to the same element of " +
              program.quote(write.pointer) +
              ", so the result depends on the order of cells; "
              "accumulate in a local variable, and store that after the loop",
          counter);
  return std::nullopt;
}

/// A recurrence has the array to itself: one write, and reads along one axis.
Outcome checkRecurrence(const Program &program, const Access &write) {
  for (const Access *other : program.accesses) {
    if (other == &write || other->array != write.array ||
        other->domain != write.domain ||
        !mayAlias(other->pointer, write.pointer))
      continue;
    bool isAlong = !other->isWrite && other->pointer == write.pointer &&
                   llvm::equal(other->coordinates, write.coordinates,
                               [&](Coordinate a, Coordinate b) {
                                 return a.counter == b.counter &&
                                        (a.offset == b.offset ||
                                         a.counter == write.scanCounter);
                               });
    if (!isAlong)
      return refuseDependence(program,
                              **find_if(program.accesses,
                                        [&](const Access *read) {
                                          return read->scanWrite == &write;
                                        }),
                              write);
  }
  return std::nullopt;
}

} // namespace

Outcome checkDependences(Program &program, Hints &hints) {
  std::map<std::pair<unsigned, const Array *>, std::vector<Access *>> groups;
  for (Access *access : program.accesses) {
    if (access->isWrite)
      if (Outcome failure = checkWrite(program, *access))
        return failure;
    if (access->sweep == 0 || access->keepsOld)
      continue;
    std::vector<Access *> &earlier = groups[{access->sweep, access->array}];
    for (Access *first : earlier) {
      if (!first->isWrite && !access->isWrite)
        continue;
      std::optional<Box> common = overlapOf(*first, *access);
      if (common && first->wraps.size() + access->wraps.size() > 0 &&
          mayAlias(first->pointer, access->pointer))
        return refuseDependence(program, *first, *access);
      if (!common || !mayAlias(first->pointer, access->pointer) ||
          !mayRunBefore(*first, *access, *common) ||
          guardsExclude(*first, *access, *common))
        continue;
      if (peelCorners(*first, *access, hints))
        return std::nullopt;
      // Only a PE's own column can be walked in order.
      const Term *counter = recurrenceCounter(*first, *access);
      if (program.rank < 3) {
        hints.needsThreeAxes |= counter && access->domain.size() >= 3;
        counter = nullptr;
      }
      if (!counter || (access->scanCounter && access->scanCounter != counter) ||
          first->scanWrite)
        return refuseDependence(program, *first, *access);
      access->scanCounter = counter;
      first->scanWrite = access;
    }
    earlier.push_back(access);
  }
  for (const Access *access : program.accesses)
    if (access->scanCounter)
      if (Outcome failure = checkRecurrence(program, *access))
        return failure;
  return std::nullopt;
}

} // namespace wafer::raising
