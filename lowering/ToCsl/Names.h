// Identifiers for the CSL that we write.

#ifndef WAFER_LOWERING_TOCSL_NAMES_H
#define WAFER_LOWERING_TOCSL_NAMES_H

#include "dialects/Csl/Csl.h"
#include "llvm/ADT/StringSet.h"

namespace wafer {

/// CSL forbids shadowing, so a name must be new in the whole of its scope.
class Names {
public:
  Names() = default;
  /// Starts with the module's symbols taken.
  explicit Names(csl::ModuleOp module);

  /// An unused identifier, as near to `wish` as CSL allows. `wish` may be any
  /// text.
  std::string claim(const llvm::Twine &wish);

private:
  llvm::StringSet<> taken;
  llvm::StringMap<unsigned> lastSuffixes;
};

/// The constant that holds a task's ID.
inline std::string taskIdOf(llvm::StringRef task) { return task.str() + "_id"; }

/// What the user calls a value or the array behind it, or else `fallback`.
std::string nameOf(mlir::Value value, llvm::StringRef fallback = "value");

} // namespace wafer

#endif
