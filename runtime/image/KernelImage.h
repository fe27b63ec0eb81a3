// What the compiler embeds in the host code for each annotated statement.
// A host statement's image has only a program, assumptions and touches.

#ifndef WAFER_RUNTIME_IMAGE_KERNELIMAGE_H
#define WAFER_RUNTIME_IMAGE_KERNELIMAGE_H

#include "runtime/image/Touch.h"
#include "llvm/Support/Error.h"
#include <map>
#include <string>

namespace wafer {

struct KernelImage {
  /// Covers `members` here and in each part, and the IR in `bytecode`. After a
  /// change, `parse` must still read the earlier versions.
  static constexpr int formatVersion = 1;

  /// The steps that a launch tries to take, in order; 0 stands for all.
  static constexpr Word windows[] = {0, 4096, 1024, 256, 64, 16};

  /// Something that the compiler took for granted, for the launch to check.
  struct Assumption {
    HostId holds;
    std::string otherwise;

    auto members() { return std::tie(holds, otherwise); }
  };

  /// A scalar or pointer that the statement assigns.
  struct Output {
    std::string name;
    /// The Load of its value before the statement.
    HostId before;
    HostId after;

    auto members() { return std::tie(name, before, after); }
  };

  std::string name;
  /// "file:line", for messages.
  std::string location;
  /// The lowering's options, as the plugin's flags spell them.
  std::map<std::string, std::string> options;
  HostProgram program;
  unsigned roots = 0;
  /// The value of each argument of the function in `bytecode`.
  std::vector<HostId> arguments;
  /// The positions of those that are sizes, and of those that are pointers.
  std::vector<unsigned> shape, pointers;
  std::vector<Assumption> assumptions;
  std::vector<Output> outputs;
  /// Whether steps remain after this launch; negative if it always takes all.
  HostId stepsRemain = -1;
  /// Whether the host code fetches what it touches, so that written fields may
  /// stay on the wafer. The touches of a kernel are fetched at once.
  bool keepsFields = false;
  std::vector<Touch> touches;
  /// The imported statement, as MLIR bytecode.
  std::string bytecode;

  auto members() {
    return std::tie(name, location, options, program, roots, arguments, shape,
                    pointers, assumptions, outputs, stepsRemain, keepsFields,
                    touches, bytecode);
  }

  /// Printable ASCII, so that it can stand in a string literal.
  std::string serialise() const;
  static llvm::Expected<KernelImage> parse(llvm::StringRef text);
};

} // namespace wafer

#endif
