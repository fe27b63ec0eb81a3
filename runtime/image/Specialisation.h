// What the runtime asks of libwafer_lowering.so at a kernel's first launch. The
// two have separate copies of LLVM, so only archived bytes pass between them.

#ifndef WAFER_RUNTIME_IMAGE_SPECIALISATION_H
#define WAFER_RUNTIME_IMAGE_SPECIALISATION_H

#include "runtime/image/Binding.h"
#include <map>

namespace wafer {

struct SpecialisationRequest {
  /// Of the request and the answer together.
  static constexpr int version = 1;

  std::string bytecode;
  std::map<std::string, std::string> options;
  /// As raiseKernel takes them.
  std::vector<Word> arguments;
  /// Those of the kernels that the caller has the files of.
  std::vector<std::string> knownDigests;

  auto members() {
    return std::tie(bytecode, options, arguments, knownDigests);
  }
};

struct Specialisation {
  /// Why the statement cannot run on the wafer; empty if it can.
  std::string refusal;
  Binding binding;
  /// Of the stencil IR and the options.
  std::string digest;
  /// Those of its kernel folder, unless the digest is known.
  std::map<std::string, std::string> files;

  auto members() { return std::tie(refusal, binding, digest, files); }
};

} // namespace wafer

/// Gives the answer to `receive` and returns 1, or returns 0 for a version that
/// it does not know.
extern "C" int wafer_specialise(int version, const char *request, size_t size,
                                void (*receive)(void *context,
                                                const char *answer,
                                                size_t size),
                                void *context);

#endif
