// Places in CSL text, and how the simulator gives up.

#ifndef WAFER_SIMULATOR_DIAGNOSTIC_H
#define WAFER_SIMULATOR_DIAGNOSTIC_H

#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"
#include <string>

namespace wafer::sim {

using llvm::ArrayRef;
using llvm::SmallVector;
using llvm::StringRef;
using llvm::Twine;

struct SourceFile {
  std::string path;
  std::string text;
  /// One of the simulator's own `<...>` modules.
  bool isLibrary = false;
};

struct Location {
  const SourceFile *file = nullptr;
  unsigned line = 0, column = 0;

  std::string str() const {
    return (file->path + ":" + Twine(line) + ":" + Twine(column)).str();
  }
};

/// The first error ends a compilation or a run, from deep in a recursive
/// evaluator, so it is thrown. None leaves the library: see `guarded`.
struct Failure {
  std::string message;
};

[[noreturn]] inline void fail(const Twine &message) {
  throw Failure{message.str()};
}

[[noreturn]] inline void fail(Location location, const Twine &message) {
  if (!location.file)
    fail("error: " + message);
  fail(location.str() + ": error: " + message);
}

inline void failOn(llvm::Error error) {
  if (error)
    fail("error: " + llvm::toString(std::move(error)));
}

/// Runs `body`, and gives a Failure as an error.
template <typename Body>
llvm::Error guarded(Body body) {
  try {
    body();
  } catch (const Failure &failure) {
    return llvm::createStringError(Twine(failure.message));
  } catch (const std::bad_alloc &) {
    return llvm::createStringError("error: the simulator ran out of memory");
  }
  return llvm::Error::success();
}

} // namespace wafer::sim

#endif
