#include "runtime/Connection.h"
#include "runtime/KernelLookup.h"
#include "runtime/TiledGrid.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace wafer {

Expected<std::unique_ptr<Connection>>
Connection::open(const KernelFolder &folder, const Settings &settings) {
  assert(settings.backend != Settings::Backend::Host);
  Expected<KernelSource> source = chooseKernel(folder, settings);
  if (!source)
    return source.takeError();
  auto backend = settings.backend == Settings::Backend::Sdk
                     ? openSdkBackend(*source, settings)
                     : openSimBackend(*source, settings);
  if (!backend)
    return backend.takeError();
  return std::make_unique<Connection>(std::move(source->manifest),
                                      std::move(*backend), settings);
}

Connection::Connection(Manifest manifest, std::unique_ptr<Backend> backend,
                       const Settings &settings)
    : kernel(std::move(manifest)), backend(std::move(backend)),
      statsFile(settings.statsFile), holdsData(kernel.fields.size()) {
  stats.kernel = kernel.kernel;
  stats.backend = nameOf(settings.backend);
  stats.arch = kernel.arch;
  stats.width = kernel.width;
  stats.height = kernel.height;
  stats.bytesPerPe = this->backend->bytesPerPe();
  if (kernel.tiling)
    tiles = std::make_unique<TiledGrid>(*this);
}

Connection::~Connection() = default;

Error Connection::checkTransfer(unsigned field, ArrayRef<Span> box,
                                size_t cells) const {
  if (field >= kernel.fields.size())
    return createStringError("kernel '" + kernel.kernel + "' has no field " +
                             Twine(field));
  const Manifest::Field &described = kernel.fields[field];
  auto contains = [](const auto &pair) {
    const auto &[axis, range] = pair;
    return axis.begin <= range.begin && range.end <= axis.end;
  };
  if (box.size() != described.axes.size() || cellCount(box) != cells ||
      (cells && !all_of(zip(gridBox(described), box), contains)))
    return createStringError("a transfer does not fit field '" +
                             described.name + "' of kernel '" + kernel.kernel +
                             "'");
  return Error::success();
}

Error Connection::receive(StringRef symbol, Region region,
                          MutableArrayRef<uint32_t> words) {
  stats.bytesOut += words.size() * sizeof(uint32_t);
  return backend->read(symbol, region, words);
}

Error Connection::shuttle(const std::optional<Parcel> &parcel,
                          Parcel::Way way) {
  return parcel ? backend->call(kernel.shuttle->entry, parcel->arguments(way))
                : Error::success();
}

Error Connection::put(unsigned field, ArrayRef<Span> box,
                      ArrayRef<uint32_t> cells) {
  if (Error error = checkTransfer(field, box, cells.size()))
    return error;
  if (cells.empty())
    return Error::success();
  if (!tiles)
    return putOnWafer(field, box, cells);
  tiles->put(field, box, cells);
  return Error::success();
}

Error Connection::putOnWafer(unsigned field, ArrayRef<Span> box,
                             ArrayRef<uint32_t> cells) {
  std::optional<Parcel> parcel = Parcel::of(kernel, field, box);
  const Manifest::Field &described =
      parcel ? parcel->packed : kernel.fields[field];
  Placement placement(kernel, described, box);
  Region region = placement.destination();
  std::vector<uint32_t> words(region.size());
  // memcpy starts at a PE's first word, so the rest of a part must be fetched.
  if (holdsData[field] && !equal(box, wholeBox(described)) &&
      cells.size() < placement.source().size()) {
    if (Error error = shuttle(parcel, Parcel::Way::Pack))
      return error;
    if (Error error = receive(described.symbol, region, words))
      return error;
  }
  placement.scatter(cells, words);
  holdsData[field] = true;
  stats.bytesIn += words.size() * sizeof(uint32_t);
  if (Error error = backend->write(described.symbol, region, words))
    return error;
  return shuttle(parcel, Parcel::Way::Unpack);
}

Error Connection::get(unsigned field, ArrayRef<Span> box,
                      MutableArrayRef<uint32_t> cells) {
  if (Error error = checkTransfer(field, box, cells.size()))
    return error;
  if (cells.empty())
    return Error::success();
  if (!tiles)
    return getFromWafer(field, box, cells);
  tiles->get(field, box, cells);
  return Error::success();
}

Error Connection::getFromWafer(unsigned field, ArrayRef<Span> box,
                               MutableArrayRef<uint32_t> cells) {
  std::optional<Parcel> parcel = Parcel::of(kernel, field, box);
  const Manifest::Field &described =
      parcel ? parcel->packed : kernel.fields[field];
  if (Error error = shuttle(parcel, Parcel::Way::Pack))
    return error;
  Placement placement(kernel, described, box);
  std::vector<uint32_t> words(placement.source().size());
  if (Error error = receive(described.symbol, placement.source(), words))
    return error;
  placement.gather(words, cells);
  return Error::success();
}

size_t Connection::costOf(unsigned field, ArrayRef<Span> box) const {
  if (tiles)
    return cellCount(box);
  std::optional<Parcel> parcel = Parcel::of(kernel, field, box);
  return Placement(kernel, parcel ? parcel->packed : kernel.fields[field], box)
      .source()
      .size();
}

Expected<std::vector<uint32_t>> Connection::run(ArrayRef<uint32_t> scalars) {
  if (scalars.size() != kernel.ownScalars().size())
    return createStringError("kernel '" + kernel.kernel + "' takes " +
                             Twine(kernel.ownScalars().size()) +
                             " scalars, not " + Twine(scalars.size()));
  return tiles ? tiles->run(scalars) : runOnWafer(scalars);
}

Expected<std::vector<uint32_t>>
Connection::runOnWafer(ArrayRef<uint32_t> scalars) {
  for (auto [index, field] : enumerate(kernel.fields))
    if (field.written)
      holdsData[index] = true;
  Expected<RunCost> cost = backend->run(scalars);
  if (!cost)
    return cost.takeError();
  stats.cost = *cost;

  std::vector<uint32_t> results(kernel.results.size());
  Region firstPe{0, 0, 1, 1, static_cast<unsigned>(results.size())};
  if (!results.empty())
    if (Error error = receive(Manifest::resultsSymbol, firstPe, results))
      return error;
  return results;
}

Error Connection::finishLaunch() {
  return tiles ? Error::success() : recordLaunch();
}

Error Connection::recordLaunch() {
  Error outcome =
      statsFile.empty() ? Error::success() : stats.appendTo(statsFile);
  stats.bytesIn = stats.bytesOut = 0;
  stats.cost = {};
  return outcome;
}

} // namespace wafer
