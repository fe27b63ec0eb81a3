// A kernel that takes one step of a host loop would be specialised on `t % 2`,
// and its fields would change places at every launch. With a branch for each
// phase, which the wafer chooses, all launches share one kernel and its fields.

#include "frontend/import/Importer.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace wafer::frontend {

/// The launch checks that `value` is what its branch takes it for.
Scalar Importer::fixedInPhase(Scalar value, Word word) {
  Scalar fixed = scalars.constant(value.type, word);
  assume(scalars.test(Opcode::Or, scalars.negation(phase->isCurrent),
                      scalars.test(Opcode::Equal, value, fixed)),
         "'" + region.phases->counter->getName() +
             "' is negative, or is changed by more than its loop");
  return fixed;
}

/// Nothing unless `value` is `counter` plus a constant.
static std::optional<Word> leadOver(Scalar counter, Scalar value,
                                    const ScalarBuilder &scalars) {
  if (value == counter)
    return 0;
  auto definition = scalars.definitionOf(value);
  if (!definition ||
      (definition->opcode != Opcode::Add && definition->opcode != Opcode::Sub))
    return std::nullopt;
  std::optional<Word> lead =
                          leadOver(counter, definition->operands[0], scalars),
                      term = scalars.constantOf(definition->operands[1]);
  if (!lead || !term)
    return std::nullopt;
  return compute(definition->opcode, value.type, value.type, {*lead, *term});
}

Scalar Importer::remainderInPhase(Scalar value) {
  using enum Opcode;
  auto definition =
      phase && value.isInvariant() ? scalars.definitionOf(value) : std::nullopt;
  if (!definition ||
      !llvm::is_contained({Rem, RemUnsigned, And}, definition->opcode))
    return value;
  Word count = region.phases->count,
       divisor = scalars.constantOf(definition->operands[1]).value_or(0);
  if (definition->opcode == And)
    divisor = divisor == 1 || divisor == 3 ? divisor + 1 : 0;
  std::optional<Word> lead =
      leadOver(phase->counter, definition->operands[0], scalars);
  if (!lead || divisor < 2 || count % divisor != 0 ||
      (definition->opcode != And &&
       *lead < -region.phases->first.value_or(INT32_MAX)))
    return value;
  return fixedInPhase(
      value, llvm::mod(llvm::mod(*lead, divisor) + phase->number, divisor));
}

void Importer::executePhase(unsigned number, Scalar isCurrent) {
  const Phases &phases = *region.phases;
  auto onHost = [&](const VarDecl *variable) {
    return asScalar(load(rootAddress(variable), variable->getType()));
  };
  llvm::SaveAndRestore inPhase(
      phase, std::optional(Phase{number, onHost(phases.counter), isCurrent}));
  llvm::SaveAndRestore apart(context, contextFor(&phases, number));
  auto outerNames = frames.back().variables;
  Scope scope(*this);
  // A local stands in for the variable, which the part only reads.
  auto standIn = [&](const VarDecl *variable, Scalar value) {
    std::optional<Word> word = scalars.constantOf(value);
    if (!word || stopped())
      return;
    Address local =
        newLocal(variable, variable->getType(), variable->getName());
    store(local, variable->getType(), fixedInPhase(onHost(variable), *word));
    frames.back().variables[variable] = local;
  };
  if (phases.isCounter)
    standIn(phases.counter, scalars.integer(number));
  for (const VarDecl *variable : phases.derived)
    standIn(variable, scalar(variable->getInit()));
  executeSequence(region.statements);
  frames.back().variables = std::move(outerNames);
}

/// The branches from `first` on. The last takes whatever is left.
void Importer::executePhases(unsigned first) {
  const Phases &phases = *region.phases;
  Scalar counter =
      asScalar(load(rootAddress(phases.counter), phases.counter->getType()));
  Scalar count = scalars.constant(counter.type, phases.count);
  auto remainder = [&](Scalar value) {
    return scalars.apply(Opcode::Rem, value.type, {value, count});
  };
  Scalar current = scalars.convert(
      remainder(scalars.add(remainder(counter), count)), ScalarType::I32);
  notes[current.host].name = "phase";
  Scalar number = scalars.constant(ScalarType::I32, first);
  auto execute = [&] {
    executePhase(first, scalars.test(Opcode::Equal, current, number));
  };
  if (first + 1 == phases.count)
    return execute();
  // Raise would specialise the kernel on a condition that is an invariant.
  branch(scalars.test(Opcode::Equal,
                      ScalarBuilder::varying(scalars.materialise(current)),
                      number),
         execute, [&] { executePhases(first + 1); });
}

} // namespace wafer::frontend
