#include "runtime/Parcel.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace wafer {

/// Packing is one more command from the host, so it must save this much.
static constexpr size_t leastWordsSaved = 256;

/// The local indices that `cells` have on any PE.
static Span localIndicesOf(const Manifest::Axis &axis, Span cells) {
  int64_t first = cells.begin - axis.origin;
  if (axis.across != Manifest::Across::None) {
    first %= axis.block;
    if (first + cells.size() > axis.block)
      return {0, axis.block};
  }
  return {first, first + cells.size()};
}

std::optional<Parcel> Parcel::of(const Manifest &manifest, unsigned field,
                                 ArrayRef<Span> box) {
  if (!manifest.shuttle)
    return std::nullopt;
  const Manifest::Field &whole = manifest.fields[field];
  Parcel parcel;
  parcel.field = field;
  parcel.pes = Placement(manifest, whole, box).destination();
  parcel.firstWord = whole.offset;
  Manifest::Field &packed = parcel.packed = whole;
  packed.symbol = manifest.shuttle->symbol;
  packed.offset = 0;
  packed.words = 1;
  for (size_t index = box.size(); index-- > 0;) {
    Manifest::Axis &axis = packed.axes[index];
    Span local = localIndicesOf(axis, box[index]);
    parcel.firstWord += local.begin * axis.stride;
    size_t loop = parcel.counts.size() - box.size() + index;
    parcel.counts[loop] = local.size();
    parcel.strides[loop] = axis.stride;
    axis.stride = packed.words;
    packed.offset -= local.begin * axis.stride;
    packed.words *= local.size();
    if (packed.words > std::min(manifest.shuttle->words, whole.words / 2))
      return std::nullopt;
  }
  if (parcel.pes.size() / whole.words * (whole.words - packed.words) <
      leastWordsSaved)
    return std::nullopt;
  return parcel;
}

SmallVector<int16_t> Parcel::arguments(Way way) const {
  SmallVector<int16_t> numbers;
  append_values(numbers, field, way == Way::Unpack, pes.x, pes.y, pes.width,
                pes.height, firstWord);
  for (auto [count, stride] : zip(counts, strides))
    append_values(numbers, count, stride);
  return numbers;
}

} // namespace wafer
