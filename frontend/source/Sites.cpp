#include "frontend/source/Sites.h"

#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace wafer::frontend {

DiagnosticBuilder diagnose(DiagnosticsEngine &engine,
                           DiagnosticsEngine::Level level,
                           SourceLocation location, const Twine &message) {
  // Clang maps only its own diagnostics.
  bool isWarning = level == DiagnosticsEngine::Warning;
  if ((isWarning || level == DiagnosticsEngine::Remark) &&
      engine.getIgnoreAllWarnings())
    level = DiagnosticsEngine::Ignored;
  else if (isWarning && engine.getWarningsAsErrors())
    level = DiagnosticsEngine::Error;
  DiagnosticBuilder builder =
      engine.Report(location, engine.getCustomDiagID(level, "%0"));
  builder << message.str();
  return builder;
}

std::string fileAndLine(const ASTContext &ast, SourceLocation location) {
  PresumedLoc place = ast.getSourceManager().getPresumedLoc(location);
  if (place.isInvalid())
    return "";
  return (place.getFilename() + Twine(":") + Twine(place.getLine())).str();
}

StringRef mainFileName(const ASTContext &ast) {
  const SourceManager &sources = ast.getSourceManager();
  return sources.getBufferName(
      sources.getLocForStartOfFile(sources.getMainFileID()));
}

mlir::Location Sites::locationOf(SourceLocation begin,
                                 ArrayRef<Site::Call> calls) {
  const SourceManager &sources = ast.getSourceManager();
  PresumedLoc place = sources.getPresumedLoc(sources.getFileLoc(begin));
  if (place.isInvalid())
    place = sources.getPresumedLoc(sources.getFileLoc(region));
  mlir::Location location = mlir::FileLineColLoc::get(
      &context, place.getFilename(), place.getLine(), place.getColumn());
  sites.try_emplace(location, Site{begin, llvm::to_vector<2>(calls)});
  return location;
}

static mlir::Location plain(mlir::Location location) {
  if (auto found = location->findInstanceOf<mlir::FileLineColLoc>())
    return found;
  return location;
}

void Sites::report(DiagnosticsEngine::Level level, mlir::Location location,
                   const Twine &message) const {
  auto found = sites.find(plain(location));
  bool isKnown = found != sites.end() && found->second.begin.isValid();
  diagnose(ast.getDiagnostics(), level, isKnown ? found->second.begin : region,
           message);
}

void Sites::noteCalls(mlir::Location location) const {
  auto found = sites.find(plain(location));
  if (found == sites.end())
    return;
  // Recursion would otherwise print a note for each level.
  constexpr size_t mostNotes = 8;
  for (const Site::Call &call :
       llvm::reverse(ArrayRef(found->second.calls).take_front(mostNotes)))
    diagnose(ast.getDiagnostics(), DiagnosticsEngine::Note, call.location,
             "in this call to '" + call.callee + "'");
}

void Sites::report(const mlir::Diagnostic &diagnostic) const {
  DiagnosticsEngine::Level level = DiagnosticsEngine::Error;
  if (diagnostic.getSeverity() == mlir::DiagnosticSeverity::Warning)
    level = DiagnosticsEngine::Warning;
  else if (diagnostic.getSeverity() == mlir::DiagnosticSeverity::Remark)
    level = DiagnosticsEngine::Remark;
  report(level, diagnostic.getLocation(), diagnostic.str());
  for (const mlir::Diagnostic &note : diagnostic.getNotes())
    report(DiagnosticsEngine::Note, note.getLocation(), note.str());
  if (level == DiagnosticsEngine::Error)
    noteCalls(diagnostic.getLocation());
}

} // namespace wafer::frontend
