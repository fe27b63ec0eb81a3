// Sorts the accesses by the array that they reach, and decides what each array
// is on the wafer: a grid, a table, or single elements.

#include "lowering/Raise/Arrays.h"

#include "llvm/ADT/IntEqClasses.h"

using namespace llvm;

namespace wafer::raising {
namespace {

/// Whether something other than the counters over cells moves the access.
bool movesInTime(const Access *access) {
  return any_of(access->offsets, [](const Term *offset) {
    return any_of(offset->linear.atoms,
                  [](auto entry) { return !entry.first->isCounter(); });
  });
}

bool movesInSpace(const Access *access) {
  return any_of(access->offsets,
                [](const Term *offset) { return offset->onCounters; });
}

/// Says why the loop of `counter` counts as one of steps, and not of cells.
void noteStoreThatStands(const Program &program, const Term *counter,
                         Failure &failure) {
  for (const Access *store : program.accesses) {
    if (counter->name.empty() || !store->isWrite || movesInTime(store))
      continue;
    failure.noteLocation = store->location;
    failure.note = ("every value of '" + counter->name +
                    "' stores to the same elements here, so its loop is one of "
                    "steps")
                       .str();
    return;
  }
}

Outcome checkAccess(const Program &program, const Access *access) {
  if (access->type == ScalarType::I64)
    return refuse(
        access->location,
        program.quote(access->pointer) +
            " holds 64-bit integers, which the wafer does not have; use int");
  if (movesInSpace(access))
    for (const Term *offset : access->offsets)
      for (auto [atom, coefficient] : offset->linear.atoms) {
        if (atom->isCounter())
          continue;
        if (atom->onData)
          return refuseSubscript(program, access,
                                 "is itself read from an array");
        Failure failure =
            refuseSubscript(program, access,
                            atom->onCounters && !atom->onScalars
                                ? "is not linear in the loop counters"
                                : "changes from step to step");
        // `(i + 1) % n` is fine for the right n.
        failure.dependsOnSizes =
            atom->is(Opcode::Rem) || atom->is(Opcode::RemUnsigned);
        failure.dependsOnStep = atom->onScalars;
        noteStoreThatStands(program, atom, failure);
        return failure;
      }

  // Only what runs for certain is out of bounds for certain.
  std::set<unsigned> arguments = argumentsOf(access->pointer);
  if (arguments.empty())
    return refuse(access->location, "the wafer cannot follow this pointer; "
                                    "assign it before the annotated statement");
  if (access->guard->constant() != 1 || !access->wraps.empty() ||
      movesInTime(access) || arguments.size() > 1)
    return std::nullopt;
  std::optional<int64_t> extent = program.extentOf(*arguments.begin());
  if (extent && !Range{0, *extent - 1}.contains(access->offsets[0]->range))
    return refuseSizes(
        access->location,
        "this access lies outside " + program.quote(access->pointer) +
            " for some values of the loop counters; check the loop's bounds");
  return std::nullopt;
}

void makeElement(Program &program, Access *access, unsigned argument) {
  HostView view{.type = access->type};
  for (const Term *offset : access->offsets)
    view.steps.push_back({offset->word});
  auto same = find_if(program.arrays, [&](const Array &array) {
    return array.kind == Array::Kind::Element &&
           array.arguments.contains(argument) && array.view.type == view.type &&
           llvm::equal(array.view.steps, view.steps,
                       [](const auto &a, const auto &b) {
                         return a.offset == b.offset;
                       });
  });
  access->array = same != program.arrays.end()
                      ? &*same
                      : &program.arrays.emplace_back(
                            Array{Array::Kind::Element, {argument}, view});
}

} // namespace

Outcome recoverArrays(Program &program, Hints &hints) {
  IntEqClasses families(program.function.getNumArguments() +
                        program.slices.size());
  for (const Access *access : program.accesses) {
    if (Outcome failure = checkAccess(program, access))
      return failure;
    std::set<unsigned> arguments = argumentsOf(access->pointer);
    for (unsigned argument : arguments)
      families.join(*arguments.begin(), argument);
  }
  auto familyOf = [&](const Access *access) {
    return families.findLeader(*argumentsOf(access->pointer).begin());
  };

  // A pointer at a fixed place, such as a member, leads to an array of its own.
  std::set<std::tuple<unsigned, size_t, size_t>> rowTables;
  for (const Access *access : program.accesses)
    for (auto [level, offset] : enumerate(access->offsets))
      if (!offset->constant())
        rowTables.insert({familyOf(access), access->offsets.size(), level});
  using Key = std::tuple<unsigned, ScalarType, std::vector<int64_t>>;
  MapVector<Key, SmallVector<Access *>, std::map<Key, unsigned>> groups;
  for (Access *access : program.accesses) {
    std::vector<int64_t> path;
    for (auto [level, offset] : enumerate(drop_end(access->offsets)))
      path.push_back(
          rowTables.contains({familyOf(access), access->offsets.size(), level})
              ? 0
              : offset->word);
    groups[{familyOf(access), access->type, path}].push_back(access);
  }

  std::vector<Grid> grids;
  for (auto &[key, accesses] : groups) {
    std::set<unsigned> arguments;
    for (const Access *access : accesses)
      arguments.merge(argumentsOf(access->pointer));
    if (arguments.size() == 1 && none_of(accesses, [](const Access *access) {
          return access->isWrite;
        })) {
      erase_if(accesses, [&](Access *access) {
        if (all_of(access->offsets, [](const Term *offset) {
              return offset->constant().has_value();
            }))
          makeElement(program, access, *arguments.begin());
        return access->array;
      });
      if (accesses.empty())
        continue;
    }
    Outcome failure;
    // Swapped grids stay grids where their sweeps are empty.
    if (none_of(accesses, movesInSpace) &&
        (arguments.size() == 1 || any_of(accesses, movesInTime)))
      failure = makeTable(program, arguments, accesses);
    else if (auto *moving = find_if(accesses, movesInTime);
             moving != accesses.end())
      failure = atEachStep(
          refuseSubscript(program, *moving, "changes from step to step"));
    else
      failure = findGrids(program, arguments, accesses, hints, grids);
    if (failure)
      return failure;
  }
  cutFlatLoops(grids, hints);
  return assignAxes(program, grids, hints.needsThreeAxes ? 3 : 1);
}

} // namespace wafer::raising
