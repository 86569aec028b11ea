/* The link through the register window, for designs with no DMA. The CPU moves every word. */

#include <string.h>

#include "aesha3_internal.h"

/* Writes and reads by turns, since a full output queue stops the input. */
static aesha3_error move(aesha3_device *device, const uint8_t *jobs, size_t size, bool to_the_end) {
  aesha3_wait wait = {0};
  uint32_t word;
  for (size_t sent = 0; sent < size || (to_the_end && device->received < device->results_size);) {
    const uint32_t level = read_register(device, AESHA3_REG_WINDOW_LEVEL);
    const size_t room = smaller(UNIT * GET(WINDOW_LEVEL_ROOM, level), size - sent);
    const size_t ready =
        smaller(UNIT * GET(WINDOW_LEVEL_READY, level), device->results_size - device->received);
    for (const size_t end = sent + room; sent < end; sent += sizeof word) {
      memcpy(&word, jobs + sent, sizeof word);
      write_register(device, AESHA3_REG_WINDOW_IN, word);
    }
    for (size_t done = 0; done < ready; done += sizeof word) {
      word = read_register(device, AESHA3_REG_WINDOW_OUT);
      memcpy(device->results + device->received + done, &word, sizeof word);
    }
    device->received += ready;
    if (room || ready) {
      wait = (aesha3_wait){0};
    } else {
      TRY(aesha3_core_check(device));
      TRY(aesha3_keep_waiting(device, &wait));
    }
  }
  return AESHA3_OK;
}

static void window_receive(aesha3_device *device) { device->received = 0; }

static aesha3_error window_send(aesha3_device *device, const uint8_t *jobs, size_t size) {
  return move(device, jobs, size, false);
}

static aesha3_error window_finish(aesha3_device *device) {
  TRY(move(device, NULL, 0, true));
  TRY(aesha3_core_check(device));
  const uint32_t surplus = GET(WINDOW_LEVEL_READY, read_register(device, AESHA3_REG_WINDOW_LEVEL));
  return surplus ? AESHA3_ERROR_DISTURBED : AESHA3_OK;
}

const struct aesha3_link aesha3_window_link = {aesha3_core_reset, window_receive, window_send,
                                               window_finish};
