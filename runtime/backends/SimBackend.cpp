// Runs a kernel's CSL text on the built-in simulator.

#include "runtime/backends/Backend.h"
#include "runtime/folder/HostScripts.h"
#include "simulator/Device.h"
#include "simulator/Headroom.h"
#include "simulator/Target.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Path.h"
#include <cinttypes>
#include <cstdio>

using namespace llvm;

namespace wafer {
namespace {

/// The launch will call it an error.
Error unlabelled(Error error) {
  std::string message = toString(std::move(error));
  StringRef text = message;
  text.consume_front("error: ");
  return createStringError(text);
}

class SimBackend final : public Backend {
public:
  SimBackend(std::unique_ptr<sim::Device> device, const Manifest &manifest,
             uint64_t bytes)
      : device(std::move(device)), entry(manifest.entry), width(manifest.width),
        height(manifest.height), bytes(bytes) {}

  Error write(StringRef symbol, Region region,
              ArrayRef<uint32_t> words) override {
    return device->copyToDevice(symbol, rectangleOf(region), region.words,
                                words);
  }

  Error read(StringRef symbol, Region region,
             MutableArrayRef<uint32_t> words) override {
    return device->copyFromDevice(symbol, rectangleOf(region), region.words,
                                  words);
  }

  Expected<RunCost> run(ArrayRef<uint32_t> scalars) override {
    if (scalars.size() > sim::kMostLaunchArguments) {
      std::vector<uint32_t> copies;
      for (unsigned pe = 0; pe < width * height; ++pe)
        append_range(copies, scalars);
      Region everyPe{0, 0, width, height,
                     static_cast<unsigned>(scalars.size())};
      if (Error error = write(Manifest::scalarsSymbol, everyPe, copies))
        return error;
      scalars = {};
    }
    Expected<sim::Counters> counters = device->launch(entry, scalars);
    if (!counters)
      return unlabelled(counters.takeError());
    return RunCost{counters->cycles, counters->elementOps, counters->wavelets};
  }

  Error call(StringRef function, ArrayRef<int16_t> arguments) override {
    Expected<sim::Counters> counters =
        device->launch(function, to_vector_of<uint32_t>(arguments));
    return counters ? Error::success() : unlabelled(counters.takeError());
  }

  uint64_t bytesPerPe() const override { return bytes; }

private:
  static sim::Rectangle rectangleOf(Region region) {
    return {region.x, region.y, region.width, region.height};
  }

  std::unique_ptr<sim::Device> device;
  std::string entry;
  unsigned width, height;
  uint64_t bytes;
};

sim::CompileOptions compileOptionsFor(const KernelSource &source) {
  const Manifest &manifest = source.manifest;
  // Faults name these paths, so they are the user's where there are any.
  auto pathOf = [&](StringRef name) {
    SmallString<128> path(source.directory.empty() ? manifest.kernel
                                                   : source.directory);
    sys::path::append(path, name);
    sys::path::remove_dots(path, /*remove_dot_dot=*/true);
    return std::string(path);
  };
  sim::CompileOptions options;
  options.layoutFile = pathOf(Manifest::layoutFile);
  for (const auto &[name, text] : source.folder.files)
    options.files[pathOf(name)] = text;
  options.arch = manifest.arch == "wse2" ? sim::Arch::WSE2 : sim::Arch::WSE3;
  options.syntax =
      manifest.sdk == "1.4" ? sim::Syntax::Sdk1_4 : sim::Syntax::Sdk2_10;
  FabricFrame frame = fabricFrame(manifest, FabricSize::Smallest);
  options.fabricWidth = frame.width;
  options.fabricHeight = frame.height;
  options.offsetX = frame.offsetX;
  options.offsetY = frame.offsetY;
  options.memcpy = true;
  options.channels = 1;
  options.showsProgress = true;
  return options;
}

/// Before the layout is compiled, which is slow for a wafer too large to hold.
Error checkMemory(const Manifest &manifest) {
  uint64_t pes = manifest.width * manifest.height;
  uint64_t fields = 0, copies = 0, largest = 0;
  for (const Manifest::Field &field : manifest.fields) {
    uint64_t bytes = pes * field.words * sizeof(uint32_t);
    fields += bytes;
    // The launch keeps the cells as they are in the program and on the wafer,
    // and its result. Tiles need the grid too, before and after a visit.
    copies += cellCount(gridBox(field)) * sizeof(uint32_t) *
              (2 + field.written + (manifest.tiling ? 1 + field.written : 0));
    largest = std::max(largest, bytes);
  }
  // A colour for each way to and from each neighbour.
  constexpr uint64_t usualColors = 8;
  // A transfer holds its words twice.
  if (Error error = sim::checkHeadroom(
          sim::Device::memoryNeeded(pes, fields, pes * usualColors) + copies +
              2 * largest,
          "simulating " + Twine(manifest.width) + " x " +
              Twine(manifest.height) + " PEs" +
              (manifest.tiling ? " on this grid's tiles" : "")))
    return createStringError(
        toString(std::move(error)) +
        "; use a smaller grid, fewer PEs, or WAFER_BACKEND=host");
  return Error::success();
}

} // namespace

Expected<std::unique_ptr<Backend>> openSimBackend(const KernelSource &source,
                                                  const Settings &settings) {
  if (Error error = checkMemory(source.manifest))
    return error;
  auto program = sim::Program::compile(compileOptionsFor(source));
  if (!program)
    return unlabelled(program.takeError());
  const Manifest &manifest = source.manifest;
  if ((*program)->width() != manifest.width ||
      (*program)->height() != manifest.height)
    return createStringError("the layout of kernel '" + manifest.kernel +
                             "' and its manifest give different rectangles");
  sim::LoadOptions options = settings.simulation;
  options.name = manifest.kernel;
  options.showsProgress = true;
  options.print = [](uint64_t cycle, unsigned x, unsigned y, StringRef line) {
    std::fprintf(stderr, "@%" PRIu64 " PE(%u,%u): %s\n", cycle, x, y,
                 line.str().c_str());
  };
  auto device = sim::Device::load(*program, options);
  if (!device)
    return unlabelled(device.takeError());
  return std::make_unique<SimBackend>(std::move(*device), manifest,
                                      (*program)->bytesPerPe());
}

} // namespace wafer
