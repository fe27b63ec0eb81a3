// A tile's memory while it is compiled.

#ifndef WAFER_SIMULATOR_CSL_STORAGE_H
#define WAFER_SIMULATOR_CSL_STORAGE_H

#include "simulator/Layout.h"
#include "simulator/csl/Value.h"

namespace wafer::sim {

/// Variables get their addresses in the order of first use, so that a pointer
/// is a plain number even at comptime, and what is never used takes no room.
class Storage {
public:
  explicit Storage(TileCode &code) : code(code) {}

  int64_t allocate(StringRef name, const Type &type, unsigned alignment,
                   bool isConst, Location location);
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
  std::vector<uint8_t> comptimeBytes;
};

} // namespace wafer::sim

#endif
