// What libFuzzer calls. Each target defines `fuzz`.

#ifndef WAFER_TEST_LIBFUZZER_FUZZER_H
#define WAFER_TEST_LIBFUZZER_FUZZER_H

#include "llvm/Support/Error.h"
#include "llvm/Support/ErrorHandling.h"

void fuzz(llvm::StringRef input);

/// Unlike `assert`, it holds in every build.
inline void require(bool condition, const llvm::Twine &promise) {
  if (!condition)
    llvm::report_fatal_error("broken: " + promise);
}

// NOLINTNEXTLINE(readability-identifier-naming,misc-definitions-in-headers)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  fuzz({reinterpret_cast<const char *>(bytes), size});
  return 0;
}

#endif
