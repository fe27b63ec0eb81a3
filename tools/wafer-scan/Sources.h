// The files to scan, and the commands that parse them.

#ifndef WAFER_TOOLS_WAFER_SCAN_SOURCES_H
#define WAFER_TOOLS_WAFER_SCAN_SOURCES_H

#include "clang/Tooling/CompilationDatabase.h"
#include "llvm/Support/Error.h"

namespace wafer {

struct SourceRequest {
  /// Source files, and perhaps a compilation database or its folder.
  std::vector<std::string> paths;
  /// What follows `--`, if that is given.
  std::optional<std::vector<std::string>> flags;
};

llvm::Expected<std::vector<clang::tooling::CompileCommand>>
findCommands(const SourceRequest &request);

/// Makes any compiler's command one that has our Clang check the syntax.
/// Returns the plugin's arguments that it had.
std::vector<std::string> adaptCommand(clang::tooling::CompileCommand &command);

} // namespace wafer

#endif
