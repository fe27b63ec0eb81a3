// Part of each PE's block, packed into the shuttle's array for a transfer.

#ifndef WAFER_RUNTIME_PARCEL_H
#define WAFER_RUNTIME_PARCEL_H

#include "runtime/Placement.h"

namespace wafer {

class Parcel {
public:
  /// The least part that holds `box`. Nothing if the kernel has no shuttle with
  /// room for it, or if whole blocks travel about as quickly.
  static std::optional<Parcel> of(const Manifest &manifest, unsigned field,
                                  llvm::ArrayRef<Span> box);

  enum class Way { Pack, Unpack };
  /// For the shuttle's entry.
  llvm::SmallVector<int16_t> arguments(Way way) const;

  /// Where the box's cells lie once they are packed.
  Manifest::Field packed;

private:
  unsigned field = 0;
  Region pes;
  /// In the field's own array.
  int64_t firstWord = 0;
  std::array<int64_t, 3> counts = {1, 1, 1}, strides = {};
};

} // namespace wafer

#endif
