#include "frontend/emit/Report.h"

#include "frontend/source/Sites.h"
#include "lowering/Report/Report.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace wafer::frontend {

static ReportedKernel describe(const Kernel &kernel,
                               const SourceManager &sources) {
  const Region &region = kernel.region;
  SourceLocation begin = sources.getExpansionLoc(region.begin());
  SourceLocation end =
      sources.getExpansionRange(region.statements.back()->getEndLoc()).getEnd();
  PresumedLoc place = sources.getPresumedLoc(begin);
  FileID file = sources.getFileID(begin);
  // #line may have renumbered the file.
  int64_t shift =
      int64_t(place.getLine()) - sources.getExpansionLineNumber(begin);
  return {.name = kernel.name,
          .file = place.getFilename(),
          .firstLine = place.getLine(),
          .lastLine = sources.getFileID(end) == file
                          ? sources.getExpansionLineNumber(end) + shift
                          : place.getLine(),
          .text = sources.getBufferData(file),
          .textStartLine = 1 + shift,
          .options = region.clauses.options,
          .locatedIr = kernel.locatedIr,
          .unknownSizes = kernel.unknownSizes,
          .files = kernel.folder.files};
}

void writeReport(ASTContext &ast, ArrayRef<Kernel> kernels, StringRef path) {
  const SourceManager &sources = ast.getSourceManager();
  std::vector<ReportedKernel> reported;
  for (const Kernel &kernel : kernels)
    reported.push_back(describe(kernel, sources));
  if (llvm::Error error = updateReport(path, mainFileName(ast), reported))
    diagnose(ast.getDiagnostics(), DiagnosticsEngine::Error, {},
             "--wafer-report: " + toString(std::move(error)));
}

} // namespace wafer::frontend
