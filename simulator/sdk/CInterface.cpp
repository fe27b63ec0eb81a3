#include "simulator/sdk/CInterface.h"
#include "simulator/Device.h"
#include "simulator/sdk/Artifact.h"

using namespace llvm;
using namespace wafer::sim;

struct wafer_sim_device {
  std::unique_ptr<Device> simulated;
  std::vector<uint8_t> symbolBytes;
};

static const char *report(Error error) {
  thread_local std::string message;
  if (!error)
    return nullptr;
  message = toString(std::move(error));
  return message.c_str();
}

static Transfer convert(const wafer_sim_transfer &transfer) {
  return {transfer.symbol ? transfer.symbol : "",
          transfer.color,
          {transfer.x, transfer.y, transfer.width, transfer.height},
          transfer.elementsPerPe,
          transfer.sixteenBit != 0};
}

static size_t wordCount(const wafer_sim_transfer &transfer) {
  return size_t{transfer.width} * transfer.height * transfer.elementsPerPe;
}

int wafer_sim_version() { return 2; }

const char *wafer_sim_load(const char *directory, int allowOverruns,
                           void (*print)(uint64_t cycle, const char *line),
                           wafer_sim_device **device) {
  auto program = readArtifact(directory);
  if (!program)
    return report(program.takeError());
  LoadOptions options;
  options.allowOverruns = allowOverruns;
  options.showsProgress = true;
  if (Error error = options.readVariables(std::getenv))
    return report(std::move(error));
  if (print)
    options.print = [print](uint64_t cycle, unsigned, unsigned,
                            StringRef line) {
      print(cycle, line.str().c_str());
    };
  auto loaded = Device::load(*program, options);
  if (!loaded)
    return report(loaded.takeError());
  *device = new wafer_sim_device{std::move(*loaded)};
  return nullptr;
}

void wafer_sim_destroy(wafer_sim_device *device) { delete device; }

const char *wafer_sim_copy_to_device(wafer_sim_device *device,
                                     const wafer_sim_transfer *transfer,
                                     const uint32_t *words, uint64_t *command) {
  return report(
      device->simulated
          ->queueCopyToDevice(convert(*transfer), {words, wordCount(*transfer)})
          .moveInto(*command));
}

const char *wafer_sim_copy_from_device(wafer_sim_device *device,
                                       const wafer_sim_transfer *transfer,
                                       uint32_t *words, uint64_t *command) {
  return report(device->simulated
                    ->queueCopyFromDevice(convert(*transfer),
                                          {words, wordCount(*transfer)})
                    .moveInto(*command));
}

const char *wafer_sim_launch(wafer_sim_device *device, const char *function,
                             const uint32_t *arguments, size_t count,
                             uint64_t *command) {
  return report(device->simulated->queueLaunch(function, {arguments, count})
                    .moveInto(*command));
}

const char *wafer_sim_wait(wafer_sim_device *device, uint64_t command) {
  return report(device->simulated->wait(command));
}

int wafer_sim_is_done(const wafer_sim_device *device, uint64_t command) {
  return device->simulated->isDone(command);
}

const char *wafer_sim_stop(wafer_sim_device *device) {
  return report(device->simulated->stop());
}

uint64_t wafer_sim_cycles(const wafer_sim_device *device) {
  return device->simulated->cycles();
}

const char *wafer_sim_read_symbol(wafer_sim_device *device, uint32_t x,
                                  uint32_t y, const char *name,
                                  const uint8_t **bytes, size_t *count) {
  if (Error error = device->simulated->readSymbol(x, y, name)
                        .moveInto(device->symbolBytes))
    return report(std::move(error));
  *bytes = device->symbolBytes.data();
  *count = device->symbolBytes.size();
  return nullptr;
}
