/* Opens and closes a device, gives it to one call at a time, and recovers from its faults. */

#include <string.h>

#include "aesha3_internal.h"

#define AREAS 3u                 /* an exchange's: one for results, and two for jobs */
#define MAX_AREA_SIZE (1u << 20) /* bounds the work in one wait, and so in one time-out */
#define DIRECT_SIZE 512u         /* a smaller field is not worth a transfer of its own */

/* More steps overlap more copying with the device's work, and leave less to wipe, but each costs
 * register accesses and syncs. Two of the longest stay in a Zynq-7000's L2 cache. */
#define STEPS 8u
#define MIN_STEP (8u << 10)
#define MAX_STEP (128u << 10)

static bool is_in_reach(const aesha3_port *port, const void *memory, size_t size) {
  uint32_t address;
  return port->dma_address(port->self, memory, size, &address);
}

static bool suits_dma(const aesha3_port *port, const void *memory, size_t size) {
  return (uintptr_t)memory % LINE == 0 && is_in_reach(port, memory, size);
}

bool aesha3_goes_direct(const aesha3_device *device, const void *memory, size_t size) {
  return size >= DIRECT_SIZE && device->dma && suits_dma(&device->port, memory, size);
}

size_t aesha3_copy_step(const aesha3_device *device, size_t size) {
  const size_t step = size < STEPS * MIN_STEP ? MIN_STEP : smaller(size / STEPS, MAX_STEP);
  return smaller(round_up(step, LINE), device->area_size);
}

void aesha3_wipe_buffer(const aesha3_device *device, uint8_t *start, size_t size) {
  const aesha3_port *port = &device->port;
  aesha3_wipe(start, size);
  if (device->dma || is_in_reach(port, start, size)) port->flush(port->self, start, size);
}

static aesha3_error acquire(const aesha3_device *device) {
  return device->port.acquire ? device->port.acquire(device->port.self) : AESHA3_OK;
}

static void release(const aesha3_device *device) {
  if (device->port.release) device->port.release(device->port.self);
}

/* Resets the hardware, unless another design has replaced it. */
static aesha3_error reset(aesha3_device *device) {
  TRY(aesha3_core_identify(device));
  const uint32_t algorithms = read_register(device, AESHA3_REG_ALGORITHMS);
  if (!algorithms) return AESHA3_ERROR_VERSION; /* older than that register */
  device->algorithms = algorithms;
  device->slots = GET(CAPABILITIES_SLOTS, read_register(device, AESHA3_REG_CAPABILITIES));
  return device->link->reset(device);
}

static aesha3_error recover(aesha3_device *device) {
  const aesha3_error error = reset(device);
  /* A DMA that could not be stopped last time may have written since. */
  if (device->needs_reset) aesha3_wipe_buffer(device, device->buffer, AREAS * device->area_size);
  device->needs_reset = error != AESHA3_OK;
  return error;
}

void aesha3_begin_transfer(aesha3_device *device, uint8_t *results, size_t size) {
  ++device->counters.transfers;
  if (device->counts_cycles) device->first_cycle = read_register(device, AESHA3_REG_BUSY_LOW);
  device->results = results;
  device->results_size = size;
  device->link->receive(device);
}

aesha3_error aesha3_end_transfer(aesha3_device *device, aesha3_error error) {
  if (error == AESHA3_OK) error = device->link->finish(device);
  if (error != AESHA3_OK) {
    device->failure.status = read_register(device, AESHA3_REG_STATUS);
    if (device->dma) aesha3_dma_record_failure(device);
    recover(device); /* if this fails too, the next call tries again and says why */
  } else if (device->counts_cycles) {
    device->counters.cycles += read_register(device, AESHA3_REG_BUSY_LOW) - device->first_cycle;
  }
  return error;
}

aesha3_error aesha3_enter(aesha3_device *device) {
  if (device->entered) return device->needs_reset ? recover(device) : AESHA3_OK;
  TRY(acquire(device));
  device->entered = true;
  const bool healthy = !device->needs_reset && aesha3_core_check(device) == AESHA3_OK;
  return healthy ? AESHA3_OK : recover(device);
}

aesha3_error aesha3_leave(aesha3_device *device, aesha3_error error) {
  if (device && device->entered && !device->in_batch) {
    device->entered = false;
    release(device);
  }
  return error;
}

static bool is_port(const aesha3_port *port) {
  return port && port->read && port->write && port->dma_address && port->flush &&
         port->invalidate && port->start_timer && port->ticks &&
         port->session <= GET(RESET_SESSION, UINT32_MAX);
}

aesha3_error aesha3_open(aesha3_device *device, const aesha3_config *config) {
  if (!device) return AESHA3_ERROR_ARGUMENT;
  memset(device, 0, sizeof *device);
  if (!config || !config->buffer) return AESHA3_ERROR_ARGUMENT;
  const aesha3_port *port = config->port ? config->port : aesha3_default_port;
  if (!is_port(port)) return AESHA3_ERROR_ARGUMENT;
  size_t size = smaller(config->buffer_size / AREAS, MAX_AREA_SIZE);
  if (config->dma) {
    if (config->dma_length_bits > 26) return AESHA3_ERROR_ARGUMENT;
    /* The stream sends up to half the buffer at once. */
    size = smaller(size, ((1u << config->dma_length_bits) - 1) * 2 / AREAS);
    if (!suits_dma(port, config->buffer, AREAS * size)) return AESHA3_ERROR_ARGUMENT;
  }
  size -= size % LINE;
  if (AREAS * size < AESHA3_MIN_BUFFER_SIZE) return AESHA3_ERROR_ARGUMENT;

  *device = (aesha3_device){.port = *port,
                            .link = config->dma ? &aesha3_dma_link : &aesha3_window_link,
                            .registers = config->registers,
                            .dma = config->dma,
                            .timeout_ticks = port->start_timer(port->self),
                            .needs_reset = true,
                            .buffer = config->buffer,
                            .area_size = size};
  const aesha3_error error = aesha3_leave(device, aesha3_enter(device));
  if (error != AESHA3_OK) device->link = NULL;
  return error;
}

aesha3_error aesha3_close(aesha3_device *device) {
  TRY(check_device(device, 0));
  aesha3_error error = acquire(device);
  if (error == AESHA3_OK) {
    error = recover(device);
    release(device);
  }
  device->link = NULL;
  if (device->port.close) device->port.close(device->port.self);
  return error;
}

uint64_t aesha3_busy_cycles(const aesha3_device *device) {
  if (check_device(device, 0) != AESHA3_OK || acquire(device) != AESHA3_OK) return 0;
  const uint64_t high = read_register(device, AESHA3_REG_BUSY_HIGH);
  const uint64_t cycles = high << 32 | read_register(device, AESHA3_REG_BUSY_LOW);
  release(device);
  return cycles;
}

bool aesha3_has(const aesha3_device *device, uint32_t mask) {
  return check_device(device, mask) == AESHA3_OK;
}

bool aesha3_has_aes(const aesha3_device *device) {
  return aesha3_has(device, MASK(ALGORITHMS_ECB));
}

bool aesha3_has_gcm(const aesha3_device *device) {
  return aesha3_has(device, MASK(ALGORITHMS_GCM));
}

bool aesha3_has_sha3(const aesha3_device *device) {
  return aesha3_has(device, MASK(ALGORITHMS_SHA3));
}
