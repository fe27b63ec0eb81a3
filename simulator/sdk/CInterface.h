// The simulator's C interface, libwafer_sim_c.so. simulator/Device.h gives the
// meaning of each call.
//
// A function that can fail returns null, or a message that lives until the
// thread's next call.

#ifndef WAFER_SIMULATOR_SDK_CINTERFACE_H
#define WAFER_SIMULATOR_SDK_CINTERFACE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct wafer_sim_device;

struct wafer_sim_transfer {
  /// Null to stream on `color`.
  const char *symbol;
  uint32_t color;
  uint32_t x, y, width, height;
  uint32_t elementsPerPe;
  uint32_t sixteenBit;
};

/// Changes whenever a declaration here does.
int wafer_sim_version(void);

/// Loads what the stand-in cslc wrote to `directory`. WAFER_SHUFFLE and the
/// simulator's other variables apply. `print` gets each line of <simprint>.
const char *wafer_sim_load(const char *directory, int allowOverruns,
                           void (*print)(uint64_t cycle, const char *line),
                           struct wafer_sim_device **device);
void wafer_sim_destroy(struct wafer_sim_device *device);

const char *wafer_sim_copy_to_device(struct wafer_sim_device *device,
                                     const struct wafer_sim_transfer *transfer,
                                     const uint32_t *words, uint64_t *command);
/// `words` must live until the command has been waited for.
const char *
wafer_sim_copy_from_device(struct wafer_sim_device *device,
                           const struct wafer_sim_transfer *transfer,
                           uint32_t *words, uint64_t *command);
const char *wafer_sim_launch(struct wafer_sim_device *device,
                             const char *function, const uint32_t *arguments,
                             size_t count, uint64_t *command);

const char *wafer_sim_wait(struct wafer_sim_device *device, uint64_t command);
int wafer_sim_is_done(const struct wafer_sim_device *device, uint64_t command);
const char *wafer_sim_stop(struct wafer_sim_device *device);
uint64_t wafer_sim_cycles(const struct wafer_sim_device *device);

/// `*bytes` lives until the next call of this function on the device.
const char *wafer_sim_read_symbol(struct wafer_sim_device *device, uint32_t x,
                                  uint32_t y, const char *name,
                                  const uint8_t **bytes, size_t *count);

#ifdef __cplusplus
}
#endif

#endif
