// Moves a field's cells between a dense host array and the words of the PEs.

#ifndef WAFER_RUNTIME_PLACEMENT_H
#define WAFER_RUNTIME_PLACEMENT_H

#include "runtime/folder/Manifest.h"
#include "runtime/image/Span.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include <array>

namespace wafer {

/// A span for each axis of a field, in the coordinates of the manifest. Its cells are dense, the last axis fastest.
using CellBox = llvm::SmallVector<Span, 3>;

/// The cells that the wafer holds, which are a tile's if the grid has tiles.
CellBox wholeBox(const Manifest::Field &field);
/// The cells that the field has in the whole grid.
CellBox gridBox(const Manifest::Field &field);
size_t cellCount(llvm::ArrayRef<Span> box);

/// The first `words` words of one array on each PE of a rectangle. On the host
/// they lie by row, then column, then word.
struct Region {
  unsigned x = 0, y = 0, width = 0, height = 0, words = 0;
  size_t size() const { return size_t{width} * height * words; }
  bool operator==(const Region &) const = default;
};

/// Where the cells of a box lie. The manifest has been verified, and the box is
/// within the field and not empty.
class Placement {
public:
  Placement(const Manifest &manifest, const Manifest::Field &field,
            llvm::ArrayRef<Span> box);

  /// Covers every copy of the cells.
  Region destination() const { return everyCopy; }
  /// Covers the copy that is read back.
  Region source() const { return firstCopy; }

  /// Stores the cells into the words of `destination()`, and no other word.
  void scatter(llvm::ArrayRef<uint32_t> cells,
               llvm::MutableArrayRef<uint32_t> words) const;
  /// Loads the cells from the words of `source()`.
  void gather(llvm::ArrayRef<uint32_t> words,
              llvm::MutableArrayRef<uint32_t> cells) const;

private:
  struct Pe {
    int64_t x = 0, y = 0;
  };
  /// For each of three axes, what each cell adds to an index into a region.
  using Offsets = std::array<std::vector<int64_t>, 3>;
  Offsets offsetsIn(Region region) const;
  Pe peOnLine(int64_t position) const;

  const Manifest::Field &field;
  CellBox box;
  int64_t fabricWidth;
  bool copiedAlongX = true, copiedAlongY = true;
  Region everyCopy, firstCopy;
};

} // namespace wafer

#endif
