/* The link over AXI DMA in simple mode (AMD PG021), driven through its registers. */

#include "aesha3_internal.h"

enum { SEND = 0x00, RECEIVE = 0x30 };
enum { CONTROL = 0x00, STATUS = 0x04, ADDRESS = 0x18, LENGTH = 0x28 };
enum { RUN = 0x1, RESET = 0x4 };
enum { HALTED = 0x1, IDLE = 0x2, ERRORS = 0x70 };

static uint32_t read_dma(const aesha3_device *device, uint32_t channel, uint32_t offset) {
  return device->port.read(device->port.self, device->dma + channel + offset);
}

static void write_dma(const aesha3_device *device, uint32_t channel, uint32_t offset,
                      uint32_t value) {
  device->port.write(device->port.self, device->dma + channel + offset, value);
}

static aesha3_error await_clear(const aesha3_device *device, uint32_t channel, uint32_t offset,
                                uint32_t bit) {
  aesha3_wait wait = {0};
  while (read_dma(device, channel, offset) & bit) TRY(aesha3_keep_waiting(device, &wait));
  return AESHA3_OK;
}

static aesha3_error await_idle(const aesha3_device *device, uint32_t channel) {
  const uint32_t other = channel == SEND ? RECEIVE : SEND;
  for (aesha3_wait wait = {0};;) {
    const uint32_t status = read_dma(device, channel, STATUS);
    if ((status & (HALTED | IDLE | ERRORS)) == IDLE) return AESHA3_OK;
    const bool failed = (status | read_dma(device, other, STATUS)) & (HALTED | ERRORS);
    const aesha3_error error = failed ? AESHA3_ERROR_DMA : aesha3_keep_waiting(device, &wait);
    if (error != AESHA3_OK) {
      TRY(aesha3_core_check(device)); /* the IP may be the cause */
      return error;
    }
  }
}

static void start(const aesha3_device *device, uint32_t channel, const void *memory, size_t size) {
  uint32_t address;
  device->port.dma_address(device->port.self, memory, size, &address); /* known to be in reach */
  write_dma(device, channel, ADDRESS, address);
  write_dma(device, channel, LENGTH, (uint32_t)size);
}

static aesha3_error reset_channels(const aesha3_device *device) {
  write_dma(device, SEND, CONTROL, RESET);
  /* Either bit resets both channels, but each tells only of its own. */
  TRY(await_clear(device, SEND, CONTROL, RESET));
  return await_clear(device, RECEIVE, CONTROL, RESET);
}

static aesha3_error dma_reset(aesha3_device *device) {
  aesha3_core_take_over(device);
  /* The DMA goes first, because it may send junk as it shuts down; and last, because it takes a few
   * of the IP's stale beats even while halted. The IP is wiped even if the DMA is stuck. */
  const aesha3_error stopped = reset_channels(device);
  TRY(aesha3_core_reset(device));
  TRY(stopped);
  TRY(reset_channels(device));
  write_dma(device, SEND, CONTROL, RUN);
  write_dma(device, RECEIVE, CONTROL, RUN);
  TRY(await_clear(device, SEND, STATUS, HALTED));
  return await_clear(device, RECEIVE, STATUS, HALTED);
}

static void dma_receive(aesha3_device *device) {
  device->sending = false;
  start(device, RECEIVE, device->results, device->results_size);
}

static aesha3_error dma_send(aesha3_device *device, const uint8_t *jobs, size_t size) {
  if (device->sending) TRY(await_idle(device, SEND));
  device->sending = true;
  start(device, SEND, jobs, size);
  return AESHA3_OK;
}

static aesha3_error dma_finish(aesha3_device *device) {
  TRY(await_idle(device, RECEIVE));
  /* A failed read still sends beats, so complete results do not prove a good send. */
  TRY(await_idle(device, SEND));
  /* Before the check, so that a port whose sync has failed can fail that. */
  device->port.invalidate(device->port.self, device->results, round_up(device->results_size, LINE));
  TRY(aesha3_core_check(device));
  if (read_dma(device, RECEIVE, LENGTH) != device->results_size) return AESHA3_ERROR_DMA;
  return AESHA3_OK;
}

void aesha3_dma_record_failure(aesha3_device *device) {
  device->failure.send_status = read_dma(device, SEND, STATUS);
  device->failure.receive_status = read_dma(device, RECEIVE, STATUS);
}

const struct aesha3_link aesha3_dma_link = {dma_reset, dma_receive, dma_send, dma_finish};
