#include "frontend/Kernel.h"

#include "frontend/Markers.h"
#include "frontend/Sizes.h"
#include "lowering/Specialise/Specialise.h"
#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/IR/Verifier.h"
#include "clang/AST/StmtOpenACC.h"
#include "clang/AST/StmtOpenMP.h"

using namespace clang;

namespace wafer::frontend {

static bool isLoopOrBlock(const Stmt *statement) {
  if (const Stmt *inner = markedStatement(statement))
    return isLoopOrBlock(inner);
  if (const auto *attributed = dyn_cast<AttributedStmt>(statement))
    return isLoopOrBlock(attributed->getSubStmt());
  return isa<ForStmt, CXXForRangeStmt, WhileStmt, DoStmt, CompoundStmt,
             OMPExecutableDirective, OpenACCConstructStmt>(statement);
}

static std::string nameOf(const Region &region, unsigned line) {
  if (!region.clauses.name.empty())
    return region.clauses.name;
  StringRef function =
      region.function->getIdentifier() ? region.function->getName() : "kernel";
  return (function + "_" + Twine(line)).str();
}

static void warnOfUnknownSizes(const Region &region,
                               ArrayRef<std::string> names) {
  ASTContext &ast = region.function->getASTContext();
  std::string clause = "sizes(" + llvm::join(names, " = 64, ") + " = 64)";
  DiagnosticBuilder warning =
      diagnose(ast.getDiagnostics(), DiagnosticsEngine::Warning,
               region.annotation.getBegin(),
               "this kernel's CSL depends on '" + llvm::join(names, "', '") +
                   "', so its folder holds only the IR; give values with " +
                   clause + ", or run the program with WAFER_EMIT");
  if (!region.isAttribute && region.clauses.sizes.empty())
    warning << FixItHint::CreateInsertion(
        Lexer::getLocForEndOfToken(region.annotation.getEnd(), 0,
                                   ast.getSourceManager(), ast.getLangOpts()),
        " " + clause);
}

/// Lowers the kernel if its sizes are known. False after an error.
static bool lowerEarly(Kernel &kernel, const ImportedKernel &imported,
                       const Flags &flags) {
  const Region &region = kernel.region;
  auto warn = [&](const Twine &message) {
    diagnose(region.function->getASTContext().getDiagnostics(),
             DiagnosticsEngine::Warning, region.annotation.getBegin(), message);
  };
  EarlyRaise early = raiseEarly(imported, region.clauses.sizes);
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
  if (raised) {
    mlir::FailureOr<KernelFolder> folder =
        compileRaised(raised, imported.image.options);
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

std::optional<Kernel> buildKernel(const Region &region, const Flags &flags,
                                  bool explainsPlan,
                                  mlir::MLIRContext &context) {
  ASTContext &ast = region.function->getASTContext();
  SourceLocation begin = region.annotation.getBegin();
  if (!isLoopOrBlock(region.statement)) {
    diagnose(ast.getDiagnostics(), DiagnosticsEngine::Error, begin,
             misplacedMessage);
    return std::nullopt;
  }
  Sites sites(ast, context, begin);
  mlir::ScopedDiagnosticHandler handler(
      &context, [&](mlir::Diagnostic &diagnostic) {
        if (explainsPlan ||
            diagnostic.getSeverity() != mlir::DiagnosticSeverity::Remark)
          sites.report(diagnostic);
      });

  PresumedLoc place = ast.getSourceManager().getPresumedLoc(begin);
  Kernel kernel{region, nameOf(region, place.getLine())};
  std::optional<ImportedKernel> imported =
      importRegion(region, kernel.name, context, sites);
  if (!imported || failed(mlir::verify(*imported->module)))
    return std::nullopt;

  KernelImage &image = imported->image;
  image.location =
      (place.getFilename() + Twine(":") + Twine(place.getLine())).str();
  image.options = region.clauses.options;
  if (ast.getLangOpts().NoHonorNaNs)
    image.options["finite-math"];
  auto function = *imported->module->getOps<mlir::func::FuncOp>().begin();
  image.shape = shapeArguments(function);
  for (mlir::BlockArgument argument : function.getArguments())
    if (isa<mlir::MemRefType>(argument.getType()))
      image.pointers.push_back(argument.getArgNumber());
  llvm::raw_string_ostream bytecode(image.bytecode);
  if (failed(mlir::writeBytecodeToFile(*imported->module, bytecode)) ||
      !lowerEarly(kernel, *imported, flags))
    return std::nullopt;

  kernel.image = image.serialise();
  kernel.roots = std::move(imported->roots);
  kernel.closures = std::move(imported->closures);
  return kernel;
}

} // namespace wafer::frontend
