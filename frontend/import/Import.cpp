#include "frontend/import/Import.h"

#include "frontend/import/EarlyRaise.h"
#include "frontend/import/Importer.h"
#include "lowering/Raise/ImportedForm.h"

using namespace clang;

namespace wafer::frontend {

HostId ImportedKernel::append(HostValue value) {
  notes[image.program.size()];
  image.program.push_back(std::move(value));
  return image.program.size() - 1;
}

std::optional<HostId> ImportedKernel::appendConstant(mlir::Value value) {
  std::optional<ScalarType> type = imported::scalarTypeOf(value.getType());
  std::optional<Word> word = imported::constantOf(value);
  if (!word)
    return std::nullopt;
  return append({.type = *type, .word = *word});
}

mlir::Value ImportedKernel::appendArgument(HostId value, StringRef name) {
  mlir::func::FuncOp kernel = function();
  mlir::Builder builder(kernel.getContext());
  image.arguments.push_back(value);
  (void)kernel.insertArgument(
      kernel.getNumArguments(),
      imported::typeOf(image.program[value].type, kernel.getContext()),
      builder.getDictionaryAttr(builder.getNamedAttr(
          imported::nameAttribute, builder.getStringAttr(name))),
      kernel.getLoc());
  return kernel.getArguments().back();
}

bool dependsOn(const HostProgram &program, HostId value,
               llvm::function_ref<bool(HostId)> test) {
  llvm::SetVector<HostId> all;
  if (value != noHostValue)
    all.insert(value);
  for (size_t i = 0; i < all.size(); ++i)
    all.insert_range(program[all[i]].operands);
  return llvm::any_of(all, test);
}

void reportRefusal(const Refusal &refusal, const Region &region,
                   const Sites &sites) {

  sites.report(DiagnosticsEngine::Error, refusal.location, refusal.message);
  if (refusal.suggestsPrecision && !region.isAttribute)
    diagnose(region.ast().getDiagnostics(), DiagnosticsEngine::Note,
             region.annotation.getBegin(),
             "add 'precision(f32)' to compute in float")
        << region.addClause("precision(f32)");
  sites.noteCalls(refusal.location);
}

/// At the given sizes, or else at plausible ones.
static std::optional<RaiseFailure> likelyFailure(const ImportedKernel &kernel,
                                                 const Region &region) {
  EarlyRaise early = raiseEarly(kernel, region.clauses.sizes);
  const auto &outcome = early.result ? early.result : early.guessed;
  if (outcome && std::holds_alternative<RaiseFailure>(*outcome))
    return std::get<RaiseFailure>(*outcome);
  return std::nullopt;
}

std::variant<ImportedKernel, Refusal> importRegion(const Region &region,
                                                   StringRef name,
                                                   mlir::MLIRContext &context,
                                                   Sites &sites) {
  auto result = Importer(region, context, sites, /*inWindows=*/false).run(name);
  auto *kernel = std::get_if<ImportedKernel>(&result);
  if (!kernel)
    return result;
  auto inWindows = [&] {
    return Importer(region, context, sites, /*inWindows=*/true).run(name);
  };
  if (hasTablesInTime(kernel->function()))
    return inWindows();
  if (region.isPart || !isOneSweep(kernel->function()))
    return result;

  // Only its sizes tell a history from a grid with one more axis.
  std::optional<RaiseFailure> failure = likelyFailure(*kernel, region);
  if (!failure || !failure->suggestsSteps)
    return result;
  auto marching = inWindows();
  kernel = std::get_if<ImportedKernel>(&marching);
  if (kernel)
    kernel->function()->setAttr(imported::marchingAttribute,
                                mlir::UnitAttr::get(&context));
  return std::move(kernel && !likelyFailure(*kernel, region) ? marching
                                                             : result);
}

} // namespace wafer::frontend
