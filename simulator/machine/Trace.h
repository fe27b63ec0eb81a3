// What a window of PEs did and when, in the Trace Event Format that Perfetto
// reads. A PE is a process, its microthreads are threads, and a cycle is 1 ns.

#ifndef WAFER_SIMULATOR_MACHINE_TRACE_H
#define WAFER_SIMULATOR_MACHINE_TRACE_H

#include "simulator/LoadOptions.h"
#include "simulator/machine/State.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/JSON.h"

namespace wafer::sim {

class Trace {
public:
  Trace(const LoadOptions &options, llvm::MutableArrayRef<Pe> pes);

  void beginTask(const Pe &pe, const Function &task);
  void endTask(const Pe &pe);
  /// `slot` is one of Pe::operations.
  void addOperation(const Operation &operation, unsigned slot, Time end);
  void addHostCopy(const Pe &pe, const Twine &what, unsigned elements);
  /// After a fault: shows what has not ended as lasting until `time`.
  void addUnfinished(Time time);
  /// The file is whole after each call.
  void flush();

private:
  struct File;
  struct Lane {
    int64_t process;
    /// A bit for each thread that has its name.
    uint32_t named = 0;
    const Function *task = nullptr;
    Time taskStart = 0;
  };

  void add(llvm::json::Object event);
  void addSlice(const Pe &pe, unsigned slot, const Twine &name, Time start,
                Time end, llvm::json::Object details);

  File &file;
  llvm::MapVector<const Pe *, Lane> lanes;
  std::string unwritten;
};

} // namespace wafer::sim

#endif
