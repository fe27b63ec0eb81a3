#include "runtime/launch/KeptFields.h"

using namespace llvm;

namespace wafer {
namespace {

struct Registry {
  std::mutex mutex;
  std::map<const LoadedKernel *, std::shared_ptr<KeptFields>> byWafer;
  /// Lets a program that keeps nothing pass without a lock.
  std::atomic<bool> isEmpty = true;
};

/// Never destroyed, since other threads may still launch while one exits.
Registry &registry() {
  static Registry &shared = *new Registry;
  return shared;
}

} // namespace

void KeptFields::keep(std::shared_ptr<KeptFields> kept) {
  std::scoped_lock lock(registry().mutex);
  const LoadedKernel *loaded = kept->instance->loaded.get();
  registry().byWafer[loaded] = std::move(kept);
  registry().isEmpty = false;
}

void KeptFields::add(unsigned field, std::vector<Run> runs) {
  RunIndex index(runs);
  fields[field] = {std::move(runs), std::move(index),
                   BitVector(cellCount(binding().fields[field].bounds), true)};
}

std::shared_ptr<KeptFields> KeptFields::on(const LoadedKernel &loaded) {
  std::scoped_lock lock(registry().mutex);
  auto found = registry().byWafer.find(&loaded);
  return found == registry().byWafer.end() ? nullptr : found->second;
}

bool KeptFields::any() { return !registry().isEmpty; }

std::shared_ptr<KeptFields::Requests> KeptFields::requestsOfThread() {
  std::scoped_lock lock(registry().mutex);
  for (const auto &[loaded, kept] : registry().byWafer)
    if (kept->owner == std::this_thread::get_id())
      return kept->requests;
  return nullptr;
}

void KeptFields::abandon() {
  std::scoped_lock lock(registry().mutex);
  registry().byWafer.erase(instance->loaded.get());
  registry().isEmpty = registry().byWafer.empty();
}

Error KeptFields::finish() {
  abandon();
  return instance->loaded->connection->finishLaunch();
}

bool KeptFields::continues(unsigned field, const Binding::Field &next,
                           ArrayRef<Run> runs) const {
  auto placeOf = [](const Run &run) {
    return std::tie(run.address, run.count, run.stride, run.cell);
  };
  return owner == std::this_thread::get_id() &&
         next.view.type == binding().fields[field].view.type &&
         equal(runs, fields[field].runs, [&](const Run &a, const Run &b) {
           return placeOf(a) == placeOf(b);
         });
}

/// `cells` are the wafer's values for `span`.
void KeptFields::store(unsigned index, Span span, ArrayRef<uint32_t> cells) {
  Field &field = fields[index];
  std::vector<uint32_t> &resident = instance->loaded->resident[index];
  ScalarType type = binding().fields[index].view.type;
  auto run = partition_point(field.runs, [&](const Run &run) {
    return run.cell + run.count <= span.begin;
  });
  for (int64_t cell = span.begin; cell < span.end; ++cell) {
    if (run != field.runs.end() && cell == run->cell + run->count)
      ++run;
    uint32_t bits = cells[cell - span.begin];
    if (!field.stale[cell] || bits == resident[cell])
      continue;
    resident[cell] = bits;
    if (run != field.runs.end() && cell >= run->cell)
      storeCell(*run, cell - run->cell, type, bits);
  }
  field.stale.reset(span.begin, span.end);
}

Error KeptFields::fetch(unsigned field, ArrayRef<Span> box) {
  const BitVector &stale = fields[field].stale;
  CellSpans spans = spansOf(box, binding().fields[field].bounds);
  if (stale.empty() || all_of(spans, [&](Span span) {
        return stale.find_first_in(span.begin, span.end) < 0;
      }))
    return Error::success();
  std::vector<uint32_t> cells(cellCount(box));
  if (Error error = instance->loaded->connection->get(field, box, cells))
    return error;
  ArrayRef<uint32_t> rest = cells;
  for (Span span : spans) {
    store(field, span, rest);
    rest = rest.drop_front(span.size());
  }
  return Error::success();
}

Error KeptFields::fetch(unsigned field) {
  return fetch(field, binding().fields[field].bounds);
}

Error KeptFields::fetchWithin(unsigned index, ArrayRef<Run> ranges) {
  const Field &field = fields[index];
  CellSpans cells;
  for (const Run &range : ranges)
    field.index.forEachOverlap(range, [&](const Run &run, Span elements) {
      int64_t end = run.cell + elements.end;
      int first = field.stale.find_first_in(run.cell + elements.begin, end);
      if (first >= 0)
        cells.push_back({first, field.stale.find_last_in(first, end) + 1});
    });
  for (const CellBox &box :
       coverWithBoxes(std::move(cells), binding().fields[index].bounds,
                      *instance->loaded->connection, index))
    if (Error error = fetch(index, box))
      return error;
  return Error::success();
}

Error KeptFields::forEachOfThread(const LoadedKernel *except,
                                  function_ref<Error(KeptFields &)> action) {
  if (!any())
    return Error::success();
  std::vector<std::shared_ptr<KeptFields>> own;
  {
    std::scoped_lock lock(registry().mutex);
    for (const auto &[loaded, kept] : registry().byWafer)
      if (loaded != except && kept->owner == std::this_thread::get_id())
        own.push_back(kept);
  }
  for (const std::shared_ptr<KeptFields> &kept : own) {
    LoadedKernel &loaded = *kept->instance->loaded;
    std::scoped_lock lock(loaded.mutex);
    // Another thread may have needed the wafer meanwhile, and fetched it all.
    if (on(loaded) != kept)
      continue;
    if (Error error = action(*kept)) {
      kept->abandon();
      loaded.connection.reset();
      loaded.resident.clear();
      return error;
    }
  }
  return Error::success();
}

Error KeptFields::fetchCells(ArrayRef<Run> ranges, const LoadedKernel *except) {
  return forEachOfThread(except, [&](KeptFields &kept) -> Error {
    for (unsigned field = 0; field < kept.fields.size(); ++field)
      if (Error error = kept.fetchWithin(field, ranges))
        return error;
    return Error::success();
  });
}

Error KeptFields::fetchText() {
  return forEachOfThread(nullptr, [](KeptFields &kept) -> Error {
    for (auto [index, field] : enumerate(kept.binding().fields))
      if (bytesOf(field.view.type) == 1)
        if (Error error = kept.fetch(index))
          return error;
    return Error::success();
  });
}

Error KeptFields::fetchAll() {
  return forEachOfThread(nullptr, [](KeptFields &kept) -> Error {
    for (unsigned field = 0; field < kept.fields.size(); ++field)
      if (Error error = kept.fetch(field))
        return error;
    return kept.finish();
  });
}

void KeptFields::abandonAll() {
  cantFail(forEachOfThread(nullptr, [](KeptFields &kept) {
    kept.abandon();
    kept.instance->loaded->resident.clear();
    return Error::success();
  }));
}

} // namespace wafer
