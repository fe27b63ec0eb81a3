#include "runtime/launch/Boxes.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace wafer {

static CellBox unionOf(CellBox box, ArrayRef<Span> other) {
  for (auto [range, more] : zip(box, other))
    range = {std::min(range.begin, more.begin), std::max(range.end, more.end)};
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
  box.back().end = std::min(bounds.back().end, box.back().begin + span.size());
  return box;
}

std::vector<CellBox> coverWithBoxes(CellSpans cells, ArrayRef<Span> bounds,
                                    const Connection &connection,
                                    unsigned field) {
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

  size_t total = 0, cost = 0;
  for (const CellBox &box : boxes) {
    total += cellCount(box);
    cost += connection.costOf(field, box);
  }
  if (2 * total > cellCount(bounds) ||
      (cost && 4 * cost > 3 * connection.costOf(field, bounds)))
    return {CellBox(bounds)};
  return boxes;
}

CellSpans spansOf(ArrayRef<Span> box, ArrayRef<Span> bounds) {
  std::vector<int64_t> rows = {0};
  for (auto [range, span] : zip(box.drop_back(), bounds)) {
    std::vector<int64_t> inner;
    for (int64_t row : rows)
      for (int64_t index = range.begin; index < range.end; ++index)
        inner.push_back(row * span.size() + index - span.begin);
    rows = std::move(inner);
  }
  CellSpans spans;
  for (int64_t row : rows) {
    int64_t start = row * bounds.back().size() - bounds.back().begin;
    spans.push_back({start + box.back().begin, start + box.back().end});
  }
  return spans;
}

} // namespace wafer
