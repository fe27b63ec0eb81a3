// Arrays with a row or plane for each step, such as `history[t][x]`. Each slice
// that the launch uses becomes a field of its own, and the time loop rotates
// them as it would swapped pointers.

#include "lowering/Raise/Program.h"

#include "lowering/Raise/ImportedForm.h"

using namespace llvm;

namespace wafer::raising {
namespace {

/// An access whose offset at `level` is `rest + stride * counter`.
struct Moving {
  Access *access;
  size_t level;
  int64_t stride;
  Linear rest;
};

/// The range of a counter that resumes is wide, so `int` arithmetic on it looks
/// as if it might wrap. An index that did would be out of bounds.
Linear withoutExtensions(const Linear &linear) {
  Linear result{linear.constant};
  for (auto [atom, coefficient] : linear.atoms) {
    bool extends =
        (atom->is(Opcode::SignExtend) || atom->is(Opcode::ZeroExtend)) &&
        atom->operands[0]->type == ScalarType::I32;
    result.add(extends ? withoutExtensions(atom->operands[0]->linear)
                       : atom->linear,
               coefficient);
  }
  return result;
}

std::optional<Moving> asMoving(Access *access, const Term *counter) {
  const auto *first = find_if(
      access->offsets, [](const Term *offset) { return !offset->constant(); });
  if (first == access->offsets.end() || !access->wraps.empty() ||
      access->pointer->kind != Term::Kind::Argument ||
      access->outerGuard->constant() != 1)
    return std::nullopt;
  Linear whole = withoutExtensions((*first)->linear);
  Moving moving{access, size_t(first - access->offsets.begin()), 0,
                Linear{whole.constant}};
  for (auto [atom, coefficient] : whole.atoms) {
    if (atom->isCounter())
      moving.rest.atoms.emplace_back(atom, coefficient);
    else if (atom->kind == Term::Kind::Variable && atom->word == counter->word)
      moving.stride = coefficient;
    else
      return std::nullopt;
  }
  if (moving.stride == 0 || !moving.rest.range())
    return std::nullopt;
  return moving;
}

/// Whether `access` goes through the same pointers as `model`, as far as the
/// step moves that.
bool sharesArray(const Access *access, const Moving &model) {
  return mayAlias(access->pointer, model.access->pointer) &&
         access->offsets.size() > model.level &&
         ArrayRef(access->offsets).take_front(model.level) ==
             ArrayRef(model.access->offsets).take_front(model.level);
}

class Slicer {
public:
  Slicer(Program &program, Statement &loop) : program(program), loop(loop) {}
  Outcome run();

private:
  Outcome slice(ArrayRef<Moving> accesses);
  /// Makes the loop carry these, and gives the variables that hold them.
  SmallVector<const Term *> rotate(ArrayRef<const Term *> slices);

  Program &program;
  Statement &loop;
  int64_t lower = 0, step = 0, trips = 0;
};

SmallVector<const Term *> Slicer::rotate(ArrayRef<const Term *> slices) {
  Body &body = loop.bodies[0];
  auto addVariables = [&](SmallVectorImpl<const Term *> &list) {
    unsigned group = ++program.groups;
    return map_to_vector(slices, [&](const Term *slice) {
      Term variable(Term::Kind::Variable, slice->type, loop.location);
      variable.isPointer = variable.onScalars = true;
      variable.word = Word(program.variables.size());
      variable.group = group;
      program.variables.push_back(program.terms.atom(std::move(variable)));
      return list.emplace_back(program.variables.back());
    });
  };
  SmallVector<const Term *> variables = addVariables(body.arguments),
                            results = addVariables(loop.results);
  for (auto [index, variable] : enumerate(variables)) {
    loop.operands.push_back(slices[index]);
    body.yields.push_back(variables[(index + 1) % slices.size()]);
    variable->sources = {slices[index], body.yields.back()};
    results[index]->sources = {variable};
  }
  return variables;
}

Outcome Slicer::slice(ArrayRef<Moving> accesses) {
  constexpr int64_t mostSteps = 64, mostLevels = 8;
  const Moving &model = accesses.front();
  int64_t pitch = model.stride * step, origin = INT64_MAX;
  for (const Moving &moving : accesses)
    origin = std::min(origin, moving.rest.range()->low);
  // Rows most likely start at a multiple of their length.
  auto findLevels = [&](int64_t start) {
    SmallVector<int64_t> levels;
    for (const Moving &moving : accesses) {
      Range bytes = *moving.rest.range();
      levels.push_back((bytes.low - start) / std::abs(pitch));
      if (levels.back() != (bytes.high - start) / std::abs(pitch) ||
          levels.back() >= mostLevels || moving.stride != model.stride)
        return SmallVector<int64_t>();
    }
    return levels;
  };
  SmallVector<int64_t> levels =
      findLevels(origin - mod(origin, std::abs(pitch)));
  if (levels.empty())
    levels = findLevels(origin);
  if (levels.empty())
    return std::nullopt;
  // A read of rows still to come is Gauss-Seidel, and no history.
  if (program.function->hasAttr(imported::marchingAttribute))
    for (auto [write, own] : zip(accesses, levels))
      for (int64_t level : levels)
        if (write.access->isWrite && (pitch > 0 ? level > own : level < own))
          return std::nullopt;
  for (const Moving &moving : accesses)
    if (std::optional<int64_t> extent = program.declaredBytes(*moving.access);
        extent && moving.access->guard->constant() == 1)
      for (int64_t index : {lower, lower + (trips - 1) * step})
        if (!Range{-moving.stride * index, *extent - 1 - moving.stride * index}
                 .contains(*moving.rest.range()))
          return refuseSizes(moving.access->location,
                             "this access lies outside " +
                                 program.quote(moving.access->pointer) +
                                 " at some step; check the loop's bounds");
  if (trips > mostSteps)
    return atEachStep(refuseSizes(
        model.access->location,
        program.quote(model.access->pointer) +
            " has a part for each step, and a launch takes at most " +
            Twine(mostSteps) +
            " of them; put the pragma on the loop of steps"));

  // The first slice is the one that the loop is first done with.
  int64_t highest = *max_element(levels), firstLevel = pitch < 0 ? highest : 0;
  unsigned firstSlice =
      program.function.getNumArguments() + program.slices.size();
  SmallVector<const Term *> slices;
  for (int64_t index = 0; index < std::max<int64_t>(trips + highest, 2);
       ++index) {
    Term slice = *model.access->pointer;
    slice.word = firstSlice + index;
    slices.push_back(program.terms.atom(std::move(slice)));
    program.slices.push_back(
        {unsigned(model.access->pointer->word), unsigned(model.level),
         model.stride * lower + firstLevel * std::abs(pitch) + index * pitch});
  }
  SmallVector<const Term *> variables = rotate(slices);
  for (auto [moving, level] : zip(accesses, levels)) {
    int64_t index = std::abs(level - firstLevel);
    Linear offset = moving.rest;
    offset.constant -= level * std::abs(pitch);
    moving.access->pointer = variables[index];
    moving.access->offsets[moving.level] =
        program.terms.fromLinear(offset, ScalarType::I64);
    moving.access->slices = {firstSlice + index, firstSlice + index + trips};
  }
  return std::nullopt;
}

Outcome Slicer::run() {
  Assignment known = program.knownArguments;
  std::optional<Word> from = evaluate(loop.operands[0], known),
                      to = evaluate(loop.operands[1], known),
                      by = evaluate(loop.operands[2], known);
  if (!from || !to || !by || *by <= 0)
    return std::nullopt;
  lower = *from;
  step = *by;
  trips = divideCeilSigned(*to - lower, step);

  const Term *counter = loop.bodies[0].arguments[0];
  for (Access *access : program.accesses) {
    std::optional<Moving> model = asMoving(access, counter);
    if (!model || none_of(access->offsets, [](const Term *offset) {
          return offset->onCounters;
        }))
      continue;
    SmallVector<Moving> all;
    bool allMove = true;
    for (Access *other : program.accesses) {
      if (!sharesArray(other, *model))
        continue;
      std::optional<Moving> moving = asMoving(other, counter);
      allMove &= moving && moving->level == model->level;
      if (allMove)
        all.push_back(*moving);
    }
    if (allMove)
      if (Outcome failure = slice(all))
        return failure;
  }
  return std::nullopt;
}

} // namespace

Outcome sliceBySteps(Program &program) {
  // Without windows, a longer loop could not run at all.
  if (program.window)
    for (Statement &statement : program.body.statements)
      if (statement.kind == Statement::Kind::For)
        return Slicer(program, statement).run();
  return std::nullopt;
}

} // namespace wafer::raising
