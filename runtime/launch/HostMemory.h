// The user's memory, as runs of evenly spaced elements.

#ifndef WAFER_RUNTIME_LAUNCH_HOSTMEMORY_H
#define WAFER_RUNTIME_LAUNCH_HOSTMEMORY_H

#include "runtime/image/Binding.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include <optional>

namespace wafer {

struct Run {
  Word address = 0;
  int64_t count = 1, stride = 0;
  unsigned bytes = 0;
  bool written = false;
  llvm::StringRef name;
  /// For a field: the position of the first element among the field's cells.
  int64_t cell = 0;

  void *at(int64_t index) const {
    return reinterpret_cast<void *>(address + index * stride);
  }
  Word end() const { return address + (count - 1) * stride + bytes; }
};

/// Finds the elements of many runs that lie in a range of memory.
class RunIndex {
public:
  explicit RunIndex(std::vector<Run> runs = {});

  /// Calls `visit` with the positions, in one run, of elements that share a
  /// byte with `range`.
  void forEachOverlap(const Run &range,
                      llvm::function_ref<void(const Run &, Span)> visit) const;

private:
  /// By address, and for each the highest end so far.
  std::vector<Run> runs;
  std::vector<Word> ends;
};

/// Stores the wafer's word for an element.
void storeCell(const Run &run, int64_t index, ScalarType type, uint32_t bits);

/// Whether an address is in the page that a null pointer points to.
inline bool isNull(Word address) {
  return static_cast<uint64_t>(address) < 4096;
}

/// The address of the element at `index`; null if a pointer on the way is. The
/// pointers that it loads are added to `reads`.
Word locate(const HostView &view, Word base, llvm::ArrayRef<int64_t> index,
            std::vector<Run> &reads);

/// The field's footprint, each cell once.
std::vector<Run> runsOf(const Binding::Field &field, Word base,
                        std::vector<Run> &reads);

/// False if an element lies in a page that cannot be read.
bool isReadable(llvm::ArrayRef<Run> runs);

/// Two runs that may share a byte, the first of which is written.
std::optional<std::pair<Run, Run>> findOverlap(std::vector<Run> runs);

} // namespace wafer

#endif
