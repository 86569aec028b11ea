/* Runs a batch through the caller's buffer, and recovers from faults.
 *
 * The buffer is three areas. Jobs are gathered in two by turns, so that the CPU fills one while the
 * DMA reads the other, and results land in the third. Large aligned fields bypass them. Between
 * batches all three are zero, with no dirty cache line to fall on a later result. */

#include <string.h>

#include "aesha3_internal.h"

enum { RESULTS_AREA = 2, AREAS };

#define DIRECT_SIZE 512u         /* a smaller field is not worth a transfer of its own */
#define MAX_AREA_SIZE (1u << 20) /* bounds the work in one wait, and so in one time-out */

static uint8_t *area(const aesha3_device *device, unsigned index) {
  return device->buffer + index * device->area_size;
}

static bool suits_dma(const void *memory, size_t size) {
  uint32_t address;
  return (uintptr_t)memory % AESHA3_ALIGNMENT == 0 &&
         aesha3_platform_dma_address(memory, size, &address);
}

static bool goes_direct(const aesha3_device *device, const void *memory, size_t size) {
  return device->dma && size >= DIRECT_SIZE && suits_dma(memory, size);
}

static void wipe_areas(aesha3_device *device) {
  for (unsigned index = 0; index < AREAS; ++index) {
    const size_t used = device->used[index];
    if (!used) continue;
    aesha3_wipe(area(device, index), used);
    aesha3_platform_flush(area(device, index), used);
    device->used[index] = 0;
  }
}

/* Resets the hardware, unless another design has replaced it. */
static aesha3_error recover(aesha3_device *device) {
  device->needs_reset = true;
  TRY(aesha3_core_identify(device));
  const uint32_t algorithms = read_register(device, AESHA3_REG_ALGORITHMS);
  if (!algorithms) return AESHA3_ERROR_VERSION; /* older than that register */
  device->has_aes = GET(ALGORITHMS_ECB, algorithms);
  device->has_inverse = GET(ALGORITHMS_INVERSE_CIPHER, algorithms);
  device->has_ghash = GET(ALGORITHMS_GCM, algorithms);
  device->has_sha3 = GET(ALGORITHMS_SHA3, algorithms);
  TRY(device->link->reset(device));
  device->needs_reset = false;
  return AESHA3_OK;
}

aesha3_error aesha3_open(aesha3_device *device, const aesha3_config *config) {
  if (!device) return AESHA3_ERROR_ARGUMENT;
  memset(device, 0, sizeof *device);
  if (!config || !config->buffer) return AESHA3_ERROR_ARGUMENT;
  size_t size = smaller(config->buffer_size / AREAS, MAX_AREA_SIZE);
  if (config->dma) {
    if (config->dma_length_bits > 26) return AESHA3_ERROR_ARGUMENT;
    size = smaller(size, (1u << config->dma_length_bits) - 1);
    if (!suits_dma(config->buffer, AREAS * size)) return AESHA3_ERROR_ARGUMENT;
  }
  size -= size % AESHA3_ALIGNMENT;
  if (AREAS * size < AESHA3_MIN_BUFFER_SIZE) return AESHA3_ERROR_ARGUMENT;

  *device = (aesha3_device){.link = config->dma ? &aesha3_dma_link : &aesha3_window_link,
                            .registers = config->registers,
                            .dma = config->dma,
                            .timeout_ticks = aesha3_platform_start_timer(),
                            .buffer = config->buffer,
                            .area_size = size,
                            .used = {size, size, size}};
  const aesha3_error error = recover(device);
  wipe_areas(device);
  if (error != AESHA3_OK) device->link = NULL;
  return error;
}

aesha3_error aesha3_close(aesha3_device *device) {
  TRY(check_open(device));
  const aesha3_error error = recover(device);
  device->link = NULL;
  return error;
}

void aesha3_batch_begin(aesha3_device *device, const aesha3_result *results, size_t count,
                        size_t spare) {
  device->staged = 0;
  device->borrowed = 0;
  device->results_size = 0;
  for (size_t i = 0; i < count; ++i) device->results_size += round_up(results[i].size, UNIT);
  const bool healthy = !device->needs_reset && aesha3_core_check(device) == AESHA3_OK;
  device->error = healthy ? AESHA3_OK : recover(device);
  if (device->error != AESHA3_OK) return;

  /* Invalidating part of a cache line would lose what the caller keeps in the rest. A direct
   * transfer puts the later fields after the first, so what is there waits in the results area. */
  const size_t span = round_up(device->results_size, AESHA3_ALIGNMENT);
  if (!device->copies_results && results->size % AESHA3_ALIGNMENT == 0 &&
      span - results->size <= spare && goes_direct(device, results->data, span)) {
    device->results = results->data;
    device->used[RESULTS_AREA] = device->borrowed = span - results->size;
    memcpy(area(device, RESULTS_AREA), device->results + results->size, device->borrowed);
    aesha3_platform_flush(results->data, span);
  } else {
    device->results = area(device, RESULTS_AREA);
    device->used[RESULTS_AREA] = device->results_size;
  }
  device->link->receive(device);
}

static void send(aesha3_device *device, const uint8_t *jobs, size_t size) {
  if (device->error == AESHA3_OK) device->error = device->link->send(device, jobs, size);
}

static void send_staged(aesha3_device *device) {
  if (!device->staged) return;
  send(device, area(device, device->staging), device->staged);
  device->staging ^= 1;
  device->staged = 0;
}

void aesha3_batch_put(aesha3_device *device, const void *field, size_t size) {
  const uint8_t *rest = field;
  for (size_t count; size && device->error == AESHA3_OK; rest += count, size -= count) {
    count = smaller(size - size % UNIT, device->area_size);
    if (goes_direct(device, rest, count)) {
      send_staged(device);
      send(device, rest, count);
      continue;
    }
    count = smaller(size, device->area_size - device->staged);
    memcpy(area(device, device->staging) + device->staged, rest, count);
    device->staged += round_up(count, UNIT); /* the IP ignores what is in the padding */
    size_t *used = &device->used[device->staging];
    if (*used < device->staged) *used = device->staged;
    if (device->staged == device->area_size) send_staged(device);
  }
}

aesha3_error aesha3_batch_end(aesha3_device *device, const aesha3_result *results, size_t count) {
  /* The design is unknown, or its reset has just failed. Either way nothing was sent. */
  if (device->needs_reset) return device->error;
  send_staged(device);
  if (device->error == AESHA3_OK) device->error = device->link->finish(device);
  if (device->error != AESHA3_OK) {
    device->failure.status = read_register(device, AESHA3_REG_STATUS);
    if (device->results == results->data) device->progress.spoiled = results->size;
    if (device->dma) aesha3_dma_record_failure(device);
    recover(device); /* if this fails too, the next call tries again and says why */
  } else {
    const uint8_t *field = device->results;
    for (size_t i = 0; i < count; field += round_up(results[i++].size, UNIT)) {
      if (field != results[i].data) memcpy(results[i].data, field, results[i].size);
    }
  }
  if (device->borrowed) {
    memcpy(device->results + results->size, area(device, RESULTS_AREA), device->borrowed);
  }
  wipe_areas(device);
  return device->error;
}
