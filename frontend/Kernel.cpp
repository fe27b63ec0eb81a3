#include "frontend/Kernel.h"

#include "frontend/host/Clock.h"
#include "frontend/host/IdleArrays.h"
#include "frontend/host/Levels.h"
#include "frontend/host/Partition.h"
#include "frontend/host/Swaps.h"
#include "frontend/import/EarlyRaise.h"
#include "frontend/source/Markers.h"
#include "frontend/source/Syntax.h"
#include "lowering/Specialise/Specialise.h"
#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "clang/AST/StmtOpenACC.h"
#include "clang/AST/StmtOpenMP.h"

using namespace clang;

namespace wafer::frontend {

static bool isLoopOrBlock(const Stmt *statement) {
  if (const Stmt *inner = markedStatement(statement))
    return isLoopOrBlock(inner);
  if (const auto *attributed = dyn_cast<AttributedStmt>(statement))
    return isLoopOrBlock(attributed->getSubStmt());
  return isLoop(statement) ||
         isa<CompoundStmt, OMPExecutableDirective, OpenACCConstructStmt>(
             statement);
}

static std::string nameOf(const Region &region) {
  if (!region.clauses.name.empty())
    return region.clauses.name;
  StringRef function =
      region.function->getIdentifier() ? region.function->getName() : "kernel";
  unsigned line =
      region.ast().getSourceManager().getPresumedLineNumber(region.begin());
  return (function + "_" + Twine(line)).str();
}

static void warnOfUnknownSizes(const Region &region,
                               ArrayRef<std::string> names) {
  std::string clause = "sizes(" + llvm::join(names, " = 64, ") + " = 64)";
  DiagnosticBuilder warning =
      diagnose(region.ast().getDiagnostics(), DiagnosticsEngine::Warning,
               region.annotation.getBegin(),
               "this kernel's CSL depends on '" + llvm::join(names, "', '") +
                   "', so its folder holds only the IR; give values with " +
                   clause + ", or run the program with WAFER_EMIT");
  if (!region.isAttribute && region.clauses.sizes.empty())
    warning << region.addClause(clause);
}

/// The steps of the first launch, chosen as the launch will choose them.
static Word windowThatFits(const Region &region,
                           const ImportedKernel &imported) {
  if (imported.image.stepsRemain < 0)
    return 0;
  mlir::ScopedDiagnosticHandler quiet(imported.module.get().getContext(),
                                      [](mlir::Diagnostic &) {});
  for (Word window : KernelImage::windows) {
    EarlyRaise early = raiseEarly(imported, region.clauses.sizes, window);
    auto *raised =
        early.result ? std::get_if<RaisedKernel>(&*early.result) : nullptr;
    if (!raised || !raised->module ||
        succeeded(compileRaised(*raised->module, imported.image.options)))
      return window;
  }
  return std::end(KernelImage::windows)[-1];
}

/// A sweep with no loop of steps around it pays for its transfers every time.
static void remarkOnTransfers(const Region &region, const RaisedKernel &raised,
                              bool knowsSizes) {
  bool runsOnce = region.function->isMain() &&
                  !contains(region.function->getBody(), [&](const Stmt *node) {
                    return isLoop(node) && node != region.statements.front() &&
                           contains(node, [&](const Stmt *inner) {
                             return inner == region.statements.front();
                           });
                  });
  if (region.isPart || runsOnce || !raised.module ||
      containsOp<mlir::LoopLikeOpInterface>(raised.module.get().getOperation()))
    return;
  auto describe = [&](bool onlyWritten) {
    int64_t bytes = 0;
    llvm::SetVector<StringRef> names;
    for (const Binding::Field &field : raised.binding.fields) {
      if (onlyWritten && !field.written)
        continue;
      int64_t cells = 1;
      for (Span span : field.bounds)
        cells *= knowsSizes ? span.size() : 1;
      bytes += cells * sizeof(uint32_t);
      names.insert(field.view.name);
    }
    return std::to_string(bytes) + (knowsSizes ? " bytes" : " bytes a cell") +
           (names.empty() ? "" : " ('" + llvm::join(names, "', '") + "')");
  };
  diagnose(region.ast().getDiagnostics(), DiagnosticsEngine::Remark,
           region.annotation.getBegin(),
           "each run of this sweep moves up to " + describe(false) +
               " to the wafer and " + describe(true) +
               " back; with the pragma on the loop of steps around it, they "
               "would move once");
}

/// Lowers the kernel if its sizes are known. False after an error.
static bool lowerEarly(Kernel &kernel, const ImportedKernel &imported,
                       const Flags &flags) {
  const Region &region = kernel.region;
  auto warn = [&](const Twine &message) {
    diagnose(region.ast().getDiagnostics(), DiagnosticsEngine::Warning,
             region.annotation.getBegin(), message);
  };
  EarlyRaise early = raiseEarly(imported, region.clauses.sizes,
                                windowThatFits(region, imported));
  if (early.result && std::holds_alternative<RaiseFailure>(*early.result)) {
    std::get<RaiseFailure>(*early.result).emit();
    return false;
  }
  for (const auto &[name, value] : region.clauses.sizes)
    if (!llvm::is_contained(early.given, name) &&
        !flags.defaults.sizes.contains(name) && !early.unknown.empty())
      warn("'" + name + "' is not a size of this kernel, which depends on '" +
           llvm::join(early.unknown, "', '") + "'");

  mlir::ModuleOp raised =
      early.result ? *std::get<RaisedKernel>(*early.result).module : nullptr;
  kernel.unknownSizes = early.unknown;
  if (const auto &outcome = early.result ? early.result : early.guessed;
      outcome && std::holds_alternative<RaisedKernel>(*outcome))
    remarkOnTransfers(region, std::get<RaisedKernel>(*outcome),
                      early.result.has_value());
  if (raised) {
    mlir::FailureOr<KernelFolder> folder =
        compileRaised(raised, imported.image.options);
    llvm::raw_string_ostream located(kernel.locatedIr);
    if (!flags.reportFile.empty())
      raised->print(located, mlir::OpPrintingFlags().enableDebugInfo());
    if (succeeded(folder))
      kernel.folder = std::move(*folder);
    return succeeded(folder);
  }
  if (early.result)
    warn("this statement sweeps over no array, so it stays on the host");
  else if (!flags.emitDirectory.empty())
    warnOfUnknownSizes(region, early.unknown);
  llvm::raw_string_ostream text(kernel.folder.files["stencil.mlir"]);
  imported.module.get()->print(text);
  return true;
}

static void completeImage(ImportedKernel &imported, const Region &region) {
  ASTContext &ast = region.ast();

  KernelImage &image = imported.image;
  image.location = fileAndLine(ast, region.begin());
  image.options = region.clauses.options;
  if (ast.getLangOpts().NoHonorNaNs)
    image.options["finite-math"];
  if (ast.getLangOpts().AllowRecip)
    image.options["reciprocal-math"];
  mlir::func::FuncOp function = imported.function();
  image.shape = shapeArguments(function);

  for (mlir::BlockArgument argument : function.getArguments())
    if (isa<mlir::MemRefType>(argument.getType()))
      image.pointers.push_back(argument.getArgNumber());
}

static std::optional<Kernel> finishKernel(const Region &region,
                                          ImportedKernel &imported,
                                          const Flags &flags) {
  addUpOnHost(imported);
  spareIdleArrays(imported);
  completeImage(imported, region);
  Kernel kernel{region, imported.image.name};
  llvm::raw_string_ostream bytecode(imported.image.bytecode);
  if (failed(mlir::verify(*imported.module)) ||
      failed(mlir::writeBytecodeToFile(*imported.module, bytecode)) ||
      !lowerEarly(kernel, imported, flags))
    return std::nullopt;
  kernel.image = imported.image.serialise();
  kernel.roots = std::move(imported.roots);
  kernel.closures = std::move(imported.closures);
  return kernel;
}

/// Imports a part that runs ahead in its loop if it can, and else one step.
static std::variant<ImportedKernel, Refusal>
importPart(Region &part, StringRef name, mlir::MLIRContext &context,
           Sites &sites, std::optional<Refusal> &whyStepwise) {
  if (part.loop) {
    auto result = importRegion(part, name, context, sites);
    if (auto *imported = std::get_if<ImportedKernel>(&result);
        imported && imported->everyStepCause) {
      whyStepwise =
          Refusal{*imported->everyStepCause,
                  "this needs the host at every step; move it out of the loop, "
                  "or put it under a condition such as 'step % 100 == 0'",
                  /*isHostWork=*/true};
    } else if (imported) {
      std::optional<RaiseFailure> failure =
          findObstacle(*imported, part.clauses.sizes);
      size_t arguments = imported->image.arguments.size();
      runClockOnHost(*imported, /*answersTests=*/failure.has_value());
      if (imported->image.arguments.size() != arguments)
        failure = findObstacle(*imported, part.clauses.sizes);
      if (!failure)
        return result;
      whyStepwise = Refusal{failure->location, failure->message};
    } else {
      whyStepwise = std::get<Refusal>(result);
    }
  }
  part.loop = nullptr;
  return importRegion(part, name, context, sites);
}

/// `inLoop` is the part as it was before importPart.
static void absorbSwapsIfPossible(ImportedKernel &imported, const Region &part,
                                  const Region &inLoop, Sites &sites) {
  SwapGroups groups = findSwaps(imported, inLoop, sites);
  if (groups.empty())
    return;
  // Any of those arrays may now be the one that is written, so the launch would
  // take a cell that the host reads for an overlap.
  if (hostReadsThrough(imported, groups)) {
    Region keeping = part;
    keeping.keepsElements = true;
    std::optional<Refusal> whyStepwise;
    auto result =
        importPart(keeping, imported.image.name, *imported.module->getContext(),
                   sites, whyStepwise);
    auto *again = std::get_if<ImportedKernel>(&result);
    if (!again || whyStepwise || findObstacle(*again, part.clauses.sizes))
      return;
    imported = std::move(*again);
    groups = findSwaps(imported, inLoop, sites);
  }
  mlir::OwningOpRef<mlir::ModuleOp> module = imported.module->clone();
  KernelImage image = imported.image;
  absorbSwaps(imported, groups);
  if (findObstacle(imported, part.clauses.sizes)) {
    imported.module = std::move(module);
    imported.image = std::move(image);
  }
}

std::vector<Kernel> buildKernels(const Region &region, const Flags &flags,
                                 bool explainsPlan,
                                 mlir::MLIRContext &context) {
  ASTContext &ast = region.ast();
  SourceLocation begin = region.annotation.getBegin();
  if (!isLoopOrBlock(region.statements.front())) {
    diagnose(ast.getDiagnostics(), DiagnosticsEngine::Error, begin,
             misplacedMessage);
    return {};
  }
  Sites sites(ast, context, begin);
  mlir::ScopedDiagnosticHandler handler(
      &context, [&](mlir::Diagnostic &diagnostic) {
        if (explainsPlan ||
            diagnostic.getSeverity() != mlir::DiagnosticSeverity::Remark)
          sites.report(diagnostic);
      });

  std::vector<Kernel> kernels;
  auto finish = [&](const Region &part,
                    std::variant<ImportedKernel, Refusal> result) {
    if (const auto *refusal = std::get_if<Refusal>(&result))
      reportRefusal(*refusal, part, sites);
    else if (std::optional<Kernel> kernel =
                 finishKernel(part, std::get<ImportedKernel>(result), flags))
      kernels.push_back(std::move(*kernel));
  };
  std::string name = nameOf(region);
  auto whole = importRegion(region, name, context, sites);
  if (auto *imported = std::get_if<ImportedKernel>(&whole))
    if (std::optional<RaiseFailure> failure =
            findObstacle(*imported, region.clauses.sizes);
        failure && failure->dependsOnStep)
      whole = Refusal{failure->location, failure->message, /*isHostWork=*/true};
  if (std::holds_alternative<ImportedKernel>(whole)) {
    finish(region, std::move(whole));
    return kernels;
  }

  std::vector<Region> parts =
      partitionRegion(region, std::get<Refusal>(whole), context, sites);
  std::optional<KeptLoop> kept =
      surveyHostStatements(region, parts, context, sites);
  std::optional<Refusal> whyStepwise;
  for (auto [index, part] : llvm::enumerate(parts)) {
    std::optional<Refusal> why;
    Region inLoop = part;
    auto result = importPart(
        part, index == 0 ? name : name + "_" + std::to_string(index + 1),
        context, sites, why);
    if (auto *imported = std::get_if<ImportedKernel>(&result);
        imported && kept) {
      if (!part.loop)
        importInPhases(*imported, part, inLoop.loop, sites);
      absorbSwapsIfPossible(*imported, part, inLoop, sites);
      keepFields(*imported, part, *kept);
    }
    finish(part, std::move(result));
    // A print or an exchange at every step is the program's own choice.
    bool isCheap = why && why->isHostWork && kept && !kept->takesArrays;
    if (!whyStepwise && !isCheap)
      whyStepwise = why;
  }
  if (kernels.empty() || kernels.size() != parts.size())
    return kernels;
  if (whyStepwise) {
    sites.report(
        DiagnosticsEngine::Warning, whyStepwise->location,
        Twine("each step of this loop is a launch of its own") +
            (kept && !kept->takesArrays
                 ? ": "
                 : ", which moves its arrays to the wafer and back: ") +
            whyStepwise->message);
    sites.noteCalls(whyStepwise->location);
  }
  kernels.front().keptLoop = std::move(kept);
  return kernels;
}

} // namespace wafer::frontend
