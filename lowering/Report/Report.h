// The page of --wafer-report.

#ifndef WAFER_LOWERING_REPORT_REPORT_H
#define WAFER_LOWERING_REPORT_REPORT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <map>
#include <string>

namespace wafer {

struct ReportedKernel {
  std::string name;
  /// The annotated statement's file and lines, as diagnostics give them.
  std::string file;
  int64_t firstLine = 0, lastLine = 0;
  /// The whole text around it, and the number that its first line then has.
  llvm::StringRef text;
  int64_t textStartLine = 1;

  /// As `compileRaised` takes them.
  std::map<std::string, std::string> options;
  /// The stencil IR with its locations; empty unless the kernel was lowered.
  std::string locatedIr;
  /// The sizes that it waits for, if that is why.
  std::vector<std::string> unknownSizes;
  /// Those of its folder.
  std::map<std::string, std::string> files;
};

/// Puts the kernels of one source file in the page at `path`, before those that
/// it has of other sources. A file there that is not our page, as we left it,
/// is an error and stays as it is.
llvm::Error updateReport(llvm::StringRef path, llvm::StringRef source,
                         llvm::ArrayRef<ReportedKernel> kernels);

} // namespace wafer

#endif
