// A tile's memory while it is compiled.

#ifndef WAFER_SIMULATOR_CSL_STORAGE_H
#define WAFER_SIMULATOR_CSL_STORAGE_H

#include "simulator/Layout.h"
#include "simulator/csl/Value.h"

namespace wafer::sim {

/// Where one variable goes.
struct Allocation {
  uint64_t address, size;
  unsigned alignment;
  /// Orders the `var` globals as they are declared. The rest come after them.
  uint64_t rank;
};

/// A variable gets its address when it is first used, so that a pointer is a
/// plain number even at comptime, and what is never used takes no room. Bank
/// conflicts depend on addresses, though, and a linker keeps the order of
/// declaration. So a tile is compiled twice, the second time with a plan.
class Storage {
public:
  static constexpr uint64_t kUnranked = UINT64_MAX;

  Storage(TileCode &code, ArrayRef<Allocation> plan, Budget &budget)
      : code(code), plan(plan), budget(budget) {}

  int64_t allocate(StringRef name, const Type &type, unsigned alignment,
                   bool isConst, Location location, uint64_t rank = kUnranked);
  /// The allocations so far, in order, at the addresses that a linker would
  /// give: first those with contents (.data), then those that are zero (.bss).
  std::vector<Allocation> link() const;
  /// Room for a comptime variable whose address is taken.
  int64_t allocateComptime(const Type &type, Location location);
  static bool isComptime(int64_t address) { return address >= kFirstComptime; }
  /// Whether comptime code may read `size` bytes there.
  bool isReadable(int64_t address, uint64_t size) const;

  void write(int64_t address, const Value &value, Location location);
  Value read(int64_t address, const Type *type);

  /// Fails, listing what is largest, if code and data do not fit a PE.
  void checkFits(Location location) const;

private:
  static constexpr int64_t kFirstComptime = 1 << 20;

  uint8_t *at(int64_t address);

  TileCode &code;
  ArrayRef<Allocation> plan;
  Budget &budget;
  std::vector<Allocation> allocations;
  std::vector<uint8_t> comptimeBytes;
};

} // namespace wafer::sim

#endif
