// One run of an annotated statement. Nothing of the user's changes before
// `commit`, so a launch that fails or is refused loses nothing.

#ifndef WAFER_RUNTIME_LAUNCH_LAUNCH_H
#define WAFER_RUNTIME_LAUNCH_LAUNCH_H

#include "runtime/launch/KeptFields.h"

namespace wafer {

class Launch {
public:
  /// Which steps of the time loop to take, as HostValue::Kind describes.
  struct Window {
    Word taken = 0, allowed = 0;
  };

  Launch(CachedKernel &kernel, std::vector<Word> roots, Settings settings,
         Window window)
      : kernel(kernel), image(kernel.image), roots(std::move(roots)),
        settings(std::move(settings)), window(window) {}

  /// Evaluates the invariants, finds the CSL and checks the arrays. Gives the
  /// reason if the statement cannot go to the wafer, and else an empty string.
  llvm::Expected<std::string> prepare();
  /// False if the statement touches no array at these sizes.
  bool hasWork() const { return !fields.empty(); }
  /// It too may give a reason, as `prepare` does.
  llvm::Expected<std::string> run();
  /// Stores the cells and variables whose values have changed, but for the
  /// fields that stay on the wafer.
  void commit() const;
  bool stepsRemain() const { return remains; }
  /// Takes what is now in memory as the wafer's result, since later launches
  /// have gone on from this one.
  void adoptMemory();
  /// Undoes `commit`, exactly.
  void rollBack() const;
  /// After `rollBack`, and then the statement on the host.
  llvm::Error compareWithHost() const;

private:
  class Evaluator;

  struct Field {
    const Binding::Field &binding;
    std::vector<Run> runs;
    bool isKept = false;
    /// Dense over the bounds; zero outside the footprint.
    std::vector<uint32_t> before, after;
    /// Under WAFER_VERIFY: the elements of a written field, as they were.
    std::vector<Word> original;
  };

  struct Variable {
    const KernelImage::Output &output;
    Word address, before, after = 0;
    ScalarType type;
  };

  static std::vector<uint32_t> gather(const Field &field);
  std::vector<Word> shapeArguments() const;
  std::string evaluateInvariants(Evaluator &host);
  llvm::Expected<std::string> bindMemory();
  std::string checkMemory() const;
  void keepOriginal(Field &field) const;
  bool keepsFields() const;
  llvm::Error send(unsigned index, KeptFields *earlier);
  llvm::Expected<std::vector<uint32_t>> runOnWafer(KeptFields *earlier);
  llvm::Expected<std::string> bindFlaggedStores();

  CachedKernel &kernel;
  const KernelImage &image;
  std::vector<Word> roots;
  Settings settings;
  Window window;
  bool remains = false;
  std::vector<Word> arguments;
  std::shared_ptr<Instance> instance;
  std::vector<Field> fields;
  /// The scalars and tables of rows that the statement reads or assigns.
  std::vector<Run> touched;
  std::vector<uint32_t> scalars;
  std::vector<Variable> variables;
};

} // namespace wafer

#endif
