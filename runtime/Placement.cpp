#include "runtime/Placement.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace wafer {

using Across = Manifest::Across;

CellBox wholeBox(const Manifest::Field &field) {
  CellBox box;
  for (const Manifest::Axis &axis : field.axes)
    box.push_back({axis.lower, axis.upper});
  return box;
}

CellBox gridBox(const Manifest::Field &field) {
  CellBox box = wholeBox(field);
  for (auto [range, axis] : zip(box, field.axes))
    if (axis.whole)
      range = {axis.whole->lower, axis.whole->upper};
  return box;
}

size_t cellCount(ArrayRef<Span> box) {
  size_t count = 1;
  for (Span range : box)
    count *= std::max<int64_t>(range.size(), 0);
  return count;
}

Placement::Placement(const Manifest &manifest, const Manifest::Field &field,
                     ArrayRef<Span> box)
    : field(field), box(box), fabricWidth(manifest.width) {
  everyCopy.width = manifest.width;
  everyCopy.height = manifest.height;
  everyCopy.words = field.words;
  for (auto [axis, range] : zip_equal(field.axes, box)) {
    if (axis.across == Across::None)
      continue;
    int64_t first = (range.begin - axis.origin) / axis.block;
    int64_t last = (range.end - 1 - axis.origin) / axis.block;
    Pe start{first, first}, end{last, last};
    if (axis.across == Across::Line) {
      start = peOnLine(first);
      end = peOnLine(last);
      if (start.y != end.y) {
        start.x = 0;
        end.x = fabricWidth - 1;
      }
    }
    if (axis.across != Across::Y) {
      copiedAlongX = false;
      everyCopy.x = std::min(start.x, end.x);
      everyCopy.width = std::abs(end.x - start.x) + 1;
    }
    if (axis.across != Across::X) {
      copiedAlongY = false;
      everyCopy.y = start.y;
      everyCopy.height = end.y - start.y + 1;
    }
  }
  firstCopy = everyCopy;
  if (copiedAlongX)
    firstCopy.width = 1;
  if (copiedAlongY)
    firstCopy.height = 1;
}

Placement::Pe Placement::peOnLine(int64_t position) const {
  int64_t row = position / fabricWidth, along = position % fabricWidth;
  return {row % 2 ? fabricWidth - 1 - along : along, row};
}

Placement::Offsets Placement::offsetsIn(Region region) const {
  auto column = [&](int64_t x) { return (x - region.x) * region.words; };
  auto row = [&](int64_t y) {
    return (y - region.y) * region.width * region.words;
  };
  auto offsetOf = [&](const Manifest::Axis &axis, int64_t cell) -> int64_t {
    int64_t local = cell - axis.origin;
    if (axis.across == Across::None)
      return local * axis.stride;
    int64_t position = local / axis.block;
    int64_t word = local % axis.block * axis.stride;
    if (axis.across == Across::Line) {
      Pe pe = peOnLine(position);
      return word + column(pe.x) + row(pe.y);
    }
    return word + (axis.across == Across::X ? column(position) : row(position));
  };

  // Missing axes come first, so that the inner loop is a real one.
  Offsets offsets;
  size_t missing = offsets.size() - box.size();
  for (size_t index = 0; index < missing; ++index)
    offsets[index] = {0};
  for (auto [index, axis, range] : enumerate(field.axes, box))
    for (int64_t cell = range.begin; cell < range.end; ++cell)
      offsets[missing + index].push_back(offsetOf(axis, cell));
  return offsets;
}

void Placement::scatter(ArrayRef<uint32_t> cells,
                        MutableArrayRef<uint32_t> words) const {
  Offsets offsets = offsetsIn(everyCopy);
  for (int64_t y = 0; y < (copiedAlongY ? everyCopy.height : 1); ++y)
    for (int64_t x = 0; x < (copiedAlongX ? everyCopy.width : 1); ++x) {
      int64_t base = (y * everyCopy.width + x) * everyCopy.words + field.offset;
      const uint32_t *cell = cells.data();
      for (int64_t outer : offsets[0])
        for (int64_t middle : offsets[1])
          for (int64_t inner : offsets[2])
            words[base + outer + middle + inner] = *cell++;
    }
}

void Placement::gather(ArrayRef<uint32_t> words,
                       MutableArrayRef<uint32_t> cells) const {
  Offsets offsets = offsetsIn(firstCopy);
  uint32_t *cell = cells.data();
  for (int64_t outer : offsets[0])
    for (int64_t middle : offsets[1])
      for (int64_t inner : offsets[2])
        *cell++ = words[field.offset + outer + middle + inner];
}

} // namespace wafer
