// Fields that a launch has written and left on the wafer, while the host runs
// the statements between two launches.
//
// LoadedKernel::resident holds each cell as the host last had it. A cell is
// stale if the wafer may have a later value. Whatever is about to touch host
// memory first fetches the stale cells in it, and the next launch sends back
// those that then differ from `resident`.

#ifndef WAFER_RUNTIME_LAUNCH_KEPTFIELDS_H
#define WAFER_RUNTIME_LAUNCH_KEPTFIELDS_H

#include "runtime/launch/Boxes.h"
#include "runtime/launch/HostMemory.h"
#include "runtime/launch/KernelCache.h"
#include "llvm/ADT/BitVector.h"
#include <set>
#include <thread>

namespace wafer {

/// Those of one launch. Its methods need the lock of the kernel's wafer.
class KeptFields {
public:
  /// Of one field, since a BitVector's positions are ints.
  static constexpr size_t mostCells = INT_MAX;

  /// The MPI requests that a thread has announced, for as long as it has kept
  /// fields without a break, and the bytes that they may receive.
  struct Requests {
    std::map<Word, Word> sizes;
    std::set<std::pair<Word, Word>> buffers;
  };

  KeptFields(std::shared_ptr<Instance> instance,
             std::shared_ptr<Requests> requests)
      : instance(std::move(instance)), fields(binding().fields.size()),
        requests(requests ? std::move(requests)
                          : std::make_shared<Requests>()) {}

  /// Starts to keep fields, for this thread. They are all stale.
  static void keep(std::shared_ptr<KeptFields> kept);
  void add(unsigned field, std::vector<Run> runs);

  /// What a wafer keeps, for any thread; null if nothing.
  static std::shared_ptr<KeptFields> on(const LoadedKernel &loaded);

  /// Whether a launch of this thread may go on from the cells on the wafer.
  bool continues(unsigned field, const Binding::Field &next,
                 llvm::ArrayRef<Run> runs) const;
  llvm::Error fetch(unsigned field, llvm::ArrayRef<Span> box);
  llvm::Error fetch(unsigned field);
  /// Ends the launch, and writes its stats. Cells that are still stale are left
  /// to the next launch.
  llvm::Error finish();
  /// Forgets a wafer that has failed.
  void abandon();

  // These work on all that this thread keeps, and take the locks themselves.
  static bool any();
  /// Null if it keeps nothing.
  static std::shared_ptr<Requests> requestsOfThread();
  /// Brings host memory up to date in `ranges`, but for the fields on `except`.
  static llvm::Error fetchCells(llvm::ArrayRef<Run> ranges,
                                const LoadedKernel *except = nullptr);
  /// The same, for all arrays of bytes.
  static llvm::Error fetchText();
  static llvm::Error fetchAll();
  static void abandonAll();

private:
  struct Field {
    /// In the order of cells; empty if the field is not kept.
    std::vector<Run> runs;
    RunIndex index;
    llvm::BitVector stale;
  };

  static llvm::Error
  forEachOfThread(const LoadedKernel *except,
                  llvm::function_ref<llvm::Error(KeptFields &)> action);
  const Binding &binding() const { return instance->binding; }
  llvm::Error fetchWithin(unsigned field, llvm::ArrayRef<Run> ranges);
  void store(unsigned field, Span span, llvm::ArrayRef<uint32_t> cells);

  std::shared_ptr<Instance> instance;
  std::vector<Field> fields;
  std::shared_ptr<Requests> requests;
  std::thread::id owner = std::this_thread::get_id();
};

} // namespace wafer

#endif
