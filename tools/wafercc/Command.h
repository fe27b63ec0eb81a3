// From the arguments of wafercc to those of Clang.

#ifndef WAFER_TOOLS_WAFERCC_COMMAND_H
#define WAFER_TOOLS_WAFERCC_COMMAND_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace wafer {

struct ClangCommand {
  /// Without the program's name, and with response files expanded.
  std::vector<std::string> arguments;
  bool asksForHelp = false, asksForVersion = false;
  /// Each `--wafer-X` that has no `=`, and stands before what might be its
  /// value.
  std::vector<std::string> bareFlags;
  /// Whether it only preprocesses, although a flag has the plugin write files.
  bool skipsPluginOutput = false;
};

/// `prefix` is the folder that holds lib/ and include/.
llvm::Expected<ClangCommand> makeClangCommand(llvm::ArrayRef<char *> given,
                                              const std::string &prefix);

} // namespace wafer

#endif
