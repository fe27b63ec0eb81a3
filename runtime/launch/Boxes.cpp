#include "runtime/launch/Boxes.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace wafer {

CellBox boxOf(ArrayRef<Span> bounds) {
  return map_to_vector<3>(
      bounds, [](Span span) { return CellRange{span.begin, span.end}; });
}

static CellBox unionOf(CellBox box, ArrayRef<CellRange> other) {
  for (auto [range, more] : zip(box, other))
    range = {std::min(range.lower, more.lower),
             std::max(range.upper, more.upper)};
  return box;
}

/// The cells of `span` that lie in its first row.
static CellBox firstRowOf(Span span, ArrayRef<Span> bounds) {
  CellBox box(bounds.size());
  int64_t rest = span.begin;
  for (size_t axis = bounds.size(); axis-- > 0; rest /= bounds[axis].size()) {
    int64_t index = bounds[axis].begin + rest % bounds[axis].size();
    box[axis] = {index, index + 1};
  }
  box.back().upper =
      std::min(bounds.back().end, box.back().lower + span.size());
  return box;
}

std::vector<CellBox> coverWithBoxes(CellSpans cells, ArrayRef<Span> bounds) {
  // Each box is a transfer, which has a cost of its own.
  constexpr size_t mostBoxes = 32, slack = 8;
  std::vector<CellBox> boxes;
  std::vector<size_t> wanted;
  sort(cells);
  int64_t done = 0;
  for (Span span : cells)
    for (done = std::max(done, span.begin); done < span.end;) {
      CellBox row = firstRowOf({done, span.end}, bounds);
      size_t count = cellCount(row);
      done += count;
      // The box that grows least by taking the row, among those that it suits.
      size_t best = boxes.size(), leastGrowth = SIZE_MAX;
      for (auto [index, box] : enumerate(boxes)) {
        size_t size = cellCount(unionOf(box, row)),
               growth = size - cellCount(box);
        if (growth < leastGrowth &&
            (boxes.size() == mostBoxes ||
             size <= 2 * (wanted[index] + count) + slack))
          std::tie(best, leastGrowth) = std::pair(index, growth);
      }
      if (best == boxes.size()) {
        boxes.push_back(row);
        wanted.push_back(0);
      }
      boxes[best] = unionOf(boxes[best], row);
      wanted[best] += count;
    }

  size_t total = 0;
  for (const CellBox &box : boxes)
    total += cellCount(box);
  if (2 * total > cellCount(boxOf(bounds)))
    return {boxOf(bounds)};
  return boxes;
}

CellSpans spansOf(ArrayRef<CellRange> box, ArrayRef<Span> bounds) {
  std::vector<int64_t> rows = {0};
  for (auto [range, span] : zip(box.drop_back(), bounds)) {
    std::vector<int64_t> inner;
    for (int64_t row : rows)
      for (int64_t index = range.lower; index < range.upper; ++index)
        inner.push_back(row * span.size() + index - span.begin);
    rows = std::move(inner);
  }
  CellSpans spans;
  for (int64_t row : rows) {
    int64_t start = row * bounds.back().size() - bounds.back().begin;
    spans.push_back({start + box.back().lower, start + box.back().upper});
  }
  return spans;
}

} // namespace wafer
