#include "runtime/TiledGrid.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace wafer {

static CellBox intersect(CellBox box, ArrayRef<Span> other) {
  for (auto [range, limit] : zip_equal(box, other))
    range = {std::max(range.begin, limit.begin),
             std::min(range.end, limit.end)};
  return box;
}

/// Calls `row(index in first, index in second, length)` for each row of the
/// cells that two dense boxes share.
template <typename Row>
static void forSharedRows(ArrayRef<Span> first, ArrayRef<Span> second,
                          Row row) {
  CellBox shared = intersect(CellBox(first), second);
  if (cellCount(shared) == 0)
    return;
  size_t length = shared.back().size();
  auto descend = [&](auto &self, size_t axis, size_t inFirst,
                     size_t inSecond) -> void {
    auto [lower, upper] = shared[axis];
    inFirst = inFirst * first[axis].size() + (lower - first[axis].begin);
    inSecond = inSecond * second[axis].size() + (lower - second[axis].begin);
    if (axis + 1 == shared.size())
      return row(inFirst, inSecond, length);
    for (int64_t cell = lower; cell < upper; ++cell)
      self(self, axis + 1, inFirst++, inSecond++);
  };
  descend(descend, 0, 0, 0);
}

static void copyShared(ArrayRef<Span> fromBox, ArrayRef<uint32_t> from,
                       ArrayRef<Span> toBox, MutableArrayRef<uint32_t> to) {
  forSharedRows(fromBox, toBox, [&](size_t source, size_t target, size_t size) {
    copy(from.slice(source, size), &to[target]);
  });
}

TiledGrid::TiledGrid(Connection &connection)
    : connection(connection), manifest(connection.manifest()),
      tiling(*manifest.tiling), held(manifest.fields.size()) {
  for (const Manifest::Field &field : manifest.fields)
    fields.emplace_back(cellCount(gridBox(field)));
}

void TiledGrid::put(unsigned field, ArrayRef<Span> box,
                    ArrayRef<uint32_t> cells) {
  copyShared(box, cells, gridBox(manifest.fields[field]), fields[field]);
  held[field].clear();
}

void TiledGrid::get(unsigned field, ArrayRef<Span> box,
                    MutableArrayRef<uint32_t> cells) const {
  copyShared(gridBox(manifest.fields[field]), fields[field], box, cells);
}

/// False after the last tile.
bool TiledGrid::advance(Tile &tile) const {
  for (size_t axis = tile.size(); axis-- > 0; tile[axis] = 0)
    if (++tile[axis] < tiling.axes[axis].count())
      return true;
  return false;
}

/// The tile's cells in the grid's coordinates. The field may lack some.
CellBox TiledGrid::windowOf(unsigned field, const Tile &tile) const {
  const Manifest::Field &described = manifest.fields[field];
  CellBox window = wholeBox(described);
  for (auto [range, axis] : zip(window, described.axes))
    if (axis.whole) {
      int64_t along = axis.whole->tileAxis;
      int64_t origin = tiling.axes[along].originOf(tile[along]);
      range = {origin, origin + range.end};
    }
  return window;
}

Error TiledGrid::send(unsigned field, const Tile &tile) {
  const Manifest::Field &described = manifest.fields[field];
  CellBox window = windowOf(field, tile);
  std::vector<uint32_t> cells(window == held[field] ? 0 : cellCount(window));
  if (cells.empty())
    return Error::success();
  get(field, window, cells);
  if (!described.written)
    held[field] = window;
  return connection.putOnWafer(field, wholeBox(described), cells);
}

Error TiledGrid::fetch(unsigned field, const Tile &tile, Fields &next) {
  const Manifest::Field &described = manifest.fields[field];
  CellBox grid = gridBox(described), kept = grid;
  for (auto [range, axis] : zip(kept, described.axes))
    if (axis.whole) {
      int64_t along = axis.whole->tileAxis;
      range = {tiling.axes[along].firstKept(tile[along]),
               tiling.axes[along].firstKept(tile[along] + 1)};
    }
  kept = intersect(kept, grid);
  std::vector<uint32_t> cells(cellCount(kept));
  if (cells.empty())
    return Error::success();
  CellBox local = kept;
  for (auto [range, axis, window] :
       zip(local, described.axes, windowOf(field, tile)))
    if (axis.whole)
      range = {range.begin - window.begin, range.end - window.begin};
  if (Error error = connection.getFromWafer(field, local, cells))
    return error;
  // Only changes count, since all tiles share a table and one may record in it.
  forSharedRows(kept, grid, [&](size_t source, size_t target, size_t size) {
    for (size_t i = 0; i < size; ++i)
      if (cells[source + i] != fields[field][target + i])
        next[field][target + i] = cells[source + i];
  });
  return Error::success();
}

Expected<std::vector<uint32_t>> TiledGrid::visit(const Tile &tile,
                                                 std::vector<uint32_t> scalars,
                                                 int64_t firstStep,
                                                 Fields &next) {
  for (unsigned field = 0; field < fields.size(); ++field)
    if (Error error = send(field, tile))
      return error;
  for (auto [axis, number] : zip(tiling.axes, tile))
    scalars.push_back(axis.originOf(number));
  scalars.push_back(firstStep);
  std::vector<uint32_t> results;
  if (Error error = connection.runOnWafer(scalars).moveInto(results))
    return error;
  for (auto [field, described] : enumerate(manifest.fields))
    if (described.written)
      if (Error error = fetch(field, tile, next))
        return error;
  if (Error error = connection.recordLaunch())
    return error;
  return results;
}

Expected<std::vector<uint32_t>> TiledGrid::run(ArrayRef<uint32_t> scalars) {
  Fields next(fields.size());
  for (int64_t firstStep = 0;; firstStep += tiling.steps) {
    // A tile's margins must be read as they were before its neighbour's visit.
    for (auto [field, described] : enumerate(manifest.fields))
      if (described.written)
        next[field] = fields[field];
    std::vector<uint32_t> results;
    Tile tile(tiling.axes.size(), 0);
    do {
      if (Error error = visit(tile, scalars, firstStep, next).moveInto(results))
        return error;
    } while (advance(tile));

    bool isDone = firstStep + tiling.steps >= results.back();
    for (auto [field, described] : enumerate(manifest.fields))
      if (described.written && (isDone || !described.replayed))
        fields[field].swap(next[field]);
    if (isDone) {
      results.pop_back();
      return results;
    }
  }
}

} // namespace wafer
