// What the user says about kernels, in the pragma and on the command line.

#ifndef WAFER_FRONTEND_SOURCE_CLAUSES_H
#define WAFER_FRONTEND_SOURCE_CLAUSES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <map>
#include <string>

namespace wafer::frontend {

struct Clauses {
  std::string name;
  bool singlePrecision = false;
  std::map<std::string, int64_t> sizes;
  /// For the lowering, as KernelImage::options.
  std::map<std::string, std::string> options;
};

struct Flags {
  /// What each kernel's clauses start from.
  Clauses defaults;
  std::string emitDirectory, reportFile;
  bool scop = false;
};

struct ClauseError {
  /// The position of the word at fault.
  size_t word;
  std::string message;
  /// What to write in its place, if that is clear.
  std::string replacement;
};

/// Adds the clauses that the tokens after `wafer stencil` spell.
std::optional<ClauseError> parseClauses(llvm::ArrayRef<std::string> words,
                                        Clauses &clauses);

/// Each argument is NAME or NAME=VALUE.
llvm::Expected<Flags> parseFlags(llvm::ArrayRef<std::string> arguments);

} // namespace wafer::frontend

#endif
