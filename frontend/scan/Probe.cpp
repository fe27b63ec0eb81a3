#include "frontend/scan/Probe.h"

#include "frontend/Kernel.h"
#include "frontend/import/EarlyRaise.h"
#include "frontend/scan/Guesses.h"
#include "frontend/source/Syntax.h"
#include "llvm/Support/xxhash.h"

using namespace clang;
using namespace wafer::frontend;

namespace wafer::scan {

static std::string realPath(StringRef name, const SourceManager &sources) {
  SmallString<128> path;
  return sources.getFileManager().getVirtualFileSystem().getRealPath(name, path)
             ? name.str()
             : path.str().str();
}

static Place placeOf(SourceLocation location, const SourceManager &sources) {
  PresumedLoc place = sources.getPresumedLoc(sources.getFileLoc(location),
                                             /*UseLineDirectives=*/false);
  if (place.isInvalid())
    return {};
  return {realPath(place.getFilename(), sources), place.getLine(),
          place.getColumn()};
}

namespace {

/// While it lives, diagnostics go into a finding and not to the user.
class Recorder : public DiagnosticConsumer {
public:
  Recorder(DiagnosticsEngine &engine, Finding &finding)
      : engine(engine), finding(finding), usual(engine.getClient()),
        owned(engine.takeClient()) {
    engine.setClient(this, /*ShouldOwnClient=*/false);
    engine.setIgnoreAllWarnings(false);
    engine.setWarningsAsErrors(false);
    engine.setErrorsAsFatal(false);
    engine.setErrorLimit(0);
  }

  ~Recorder() override {
    engine.Reset(/*soft=*/true);
    engine.setClient(usual, /*ShouldOwnClient=*/owned.release() != nullptr);
  }

  void HandleDiagnostic(DiagnosticsEngine::Level level,
                        const Diagnostic &diagnostic) override {
    SmallString<128> text;
    diagnostic.FormatDiagnostic(text);
    Message message{
        diagnostic.getLocation().isValid()
            ? placeOf(diagnostic.getLocation(), diagnostic.getSourceManager())
            : finding.place,
        text.str().str()};
    if (level == DiagnosticsEngine::Warning)
      finding.warnings.push_back(std::move(message));
    else if (level >= DiagnosticsEngine::Error && !finding.obstacle)
      finding.obstacle = std::move(message);
  }

private:
  DiagnosticsEngine &engine;
  Finding &finding;
  DiagnosticConsumer *usual;
  std::unique_ptr<DiagnosticConsumer> owned;
};

} // namespace

using Outcome = std::variant<RaisedKernel, RaiseFailure>;

static Neighbours footprintOf(const Outcome &outcome) {
  Neighbours footprint;
  if (const auto *raised = std::get_if<RaisedKernel>(&outcome);
      raised && raised->module)
    footprint.add(*raised);
  return footprint;
}

/// The plugin's guesses may be too large for arrays of a declared size, or be
/// no size at all, as in `u[which]`.
static Outcome raiseAtBestSizes(const ImportedKernel &imported,
                                const Clauses &clauses, EarlyRaise early) {
  if (early.result)
    return std::move(*early.result);
  std::vector<std::map<std::string, int64_t>> trials;
  for (int64_t size : {16, 8}) {
    trials.push_back(clauses.sizes);
    for (const std::string &name : early.unknown)
      trials.back()[name] = size;
  }
  for (const std::string &name : early.unknown)
    trials.emplace_back(std::map(trials.front()))[name] = 0;

  auto merit = [](const Outcome &outcome) {
    Neighbours footprint = footprintOf(outcome);
    return std::pair(footprint.readsNeighbours, footprint.rank);
  };
  Outcome best = std::move(*early.guessed);
  for (const auto &sizes : trials) {
    if (merit(best).first)
      break;
    EarlyRaise trial = raiseEarly(imported, sizes);
    Outcome &outcome = trial.result ? *trial.result : *trial.guessed;
    if (merit(outcome) > merit(best))
      best = std::move(outcome);
  }
  return best;
}

/// Raises a kernel again, for its footprint.
static void describe(const Kernel &kernel, Finding &finding,
                     mlir::MLIRContext &context) {
  const Region &region = kernel.region;
  ASTContext &ast = region.ast();
  Sites sites(ast, context, region.annotation.getBegin());
  auto result = importRegion(region, kernel.name, context, sites);
  auto *imported = std::get_if<ImportedKernel>(&result);
  if (!imported)
    return;

  std::set<std::pair<StringRef, unsigned>> lines;
  imported->function().walk([&](mlir::Operation *op) {
    if (auto place = op->getLoc()->findInstanceOf<mlir::FileLineColLoc>())
      lines.emplace(place.getFilename(), place.getLine());
  });
  for (auto [file, line] : lines)
    finding.lines.insert({realPath(file, ast.getSourceManager()), line});

  EarlyRaise early = raiseEarly(*imported, region.clauses.sizes);
  llvm::erase(early.unknown, "");
  finding.unknownSizes.insert(early.unknown.begin(), early.unknown.end());
  Outcome outcome =
      raiseAtBestSizes(*imported, region.clauses, std::move(early));
  // The plugin leaves such a failure to the launch.
  if (const auto *failure = std::get_if<RaiseFailure>(&outcome)) {
    sites.report(DiagnosticsEngine::Error, failure->location, failure->message);
  } else if (const auto &raised = std::get<RaisedKernel>(outcome);
             raised.module) {
    finding.footprint.add(raised);
    finding.needsSmallSizes |=
        raised.needsSmallSizes && !finding.unknownSizes.empty();
  }
}

static Finding tryRegion(const Region &region, Finding finding,
                         const Flags &flags, mlir::MLIRContext &context) {
  Recorder recorder(region.function->getASTContext().getDiagnostics(), finding);
  for (const Kernel &kernel :
       buildKernels(region, flags, /*explainsPlan=*/false, context))
    describe(kernel, finding, context);
  if (!finding.obstacle && finding.footprint.rank == 0)
    finding.obstacle = {finding.place, "this loop sweeps over no array"};
  return finding;
}

static size_t lastCodeBefore(const Region &region, FileID file,
                             unsigned limit) {
  const SourceManager &sources = region.ast().getSourceManager();
  unsigned last = 0;
  contains(
      region.function->getBody(),
      [&](const Stmt *node) {
        for (SourceLocation end : {node->getBeginLoc(), node->getEndLoc()})
          if (auto [where, offset] = sources.getDecomposedExpansionLoc(end);
              where == file && offset < limit)
            last = std::max(last, offset);
        return false;
      },
      [&](const Stmt *node) { return node == region.statements.front(); });
  return last;
}

static Finding locate(const Region &region) {
  const ASTContext &ast = region.ast();
  const SourceManager &sources = ast.getSourceManager();
  const Stmt *statement = region.statements.front(), *loop = bare(statement);
  // Its place is the same whether or not this build heeds the pragmas above it.
  SourceLocation begin = statement->getBeginLoc();
  if (begin.isFileID() && *sources.getCharacterData(begin) == '#')
    begin = loop->getBeginLoc();
  Finding finding;
  finding.place = placeOf(begin, sources);
  finding.lastLine = sources.getExpansionLineNumber(loop->getEndLoc());
  if (begin.isFileID() || (!sources.isMacroArgExpansion(begin) &&
                           Lexer::isAtStartOfMacroExpansion(
                               begin, sources, ast.getLangOpts(), &begin))) {
    auto [file, offset] = sources.getDecomposedLoc(begin);
    finding.offset = offset;
    finding.lastCodeBefore = lastCodeBefore(region, file, offset);
    finding.fileDigest = llvm::xxh3_64bits(sources.getBufferData(file));
  }
  return finding;
}

Finding probe(Region region, bool isAnnotated, const Flags &flags,
              mlir::MLIRContext &context) {
  Finding blank = locate(region);
  blank.isAnnotated = isAnnotated;
  Finding finding = tryRegion(region, blank, flags, context);
  if (isAnnotated || region.clauses.singlePrecision ||
      (!finding.obstacle && finding.warnings.empty()))
    return finding;
  // The clause is needed if it changes what the plugin says.
  region.clauses.singlePrecision = true;
  Finding inFloat = tryRegion(region, blank, flags, context);
  inFloat.needsPrecision = inFloat.obstacle != finding.obstacle ||
                           inFloat.warnings != finding.warnings;
  return inFloat;
}

} // namespace wafer::scan
