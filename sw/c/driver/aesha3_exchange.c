/* Runs one batch of any jobs through the buffer.
 *
 * The results come first in it. Jobs are gathered after them in two areas by turns, so that the CPU
 * fills one while the DMA reads the other. Large aligned fields bypass those. */

#include <string.h>

#include "aesha3_internal.h"

aesha3_error aesha3_exchange_begin(aesha3_exchange *exchange, aesha3_device *device, size_t size,
                                   void *output, size_t results_size) {
  TRY(aesha3_enter(device));
  /* Invalidating part of a cache line would lose what the caller keeps in the rest. */
  const bool direct =
      output && results_size % LINE == 0 && aesha3_goes_direct(device, output, results_size);
  if (direct) flush(device, output, results_size);
  uint8_t *jobs = device->buffer + (direct ? 0 : round_up(results_size, LINE));
  const size_t step = aesha3_copy_step(device, size);
  *exchange = (aesha3_exchange){.device = device,
                                .results = direct ? output : device->buffer,
                                .areas = {jobs, jobs + step},
                                .staging = jobs,
                                .step = step};
  aesha3_begin_transfer(device, exchange->results, round_up(results_size, UNIT));
  return AESHA3_OK;
}

/* After an error this does nothing, but the DMA may still be reading. */
static void send(aesha3_exchange *exchange, const uint8_t *jobs, size_t size) {
  if (exchange->error != AESHA3_OK) return;
  flush(exchange->device, jobs, size);
  exchange->error = exchange->device->link->send(exchange->device, jobs, size);
}

static void send_staged(aesha3_exchange *exchange) {
  if (!exchange->staged) return;
  const bool turn = exchange->staging == exchange->areas[1];
  if (exchange->used[turn] < exchange->staged) exchange->used[turn] = exchange->staged;
  send(exchange, exchange->staging, exchange->staged);
  exchange->staging = exchange->areas[!turn];
  exchange->staged = 0;
}

uint8_t *aesha3_exchange_reserve(aesha3_exchange *exchange, size_t size) {
  if (exchange->staged + size > exchange->step) send_staged(exchange);
  exchange->staged += size;
  return exchange->staging + exchange->staged - size;
}

void aesha3_exchange_put(aesha3_exchange *exchange, const void *field, size_t size) {
  const uint8_t *rest = field;
  for (size_t count; size && exchange->error == AESHA3_OK; rest += count, size -= count) {
    count = smaller(size - size % UNIT, exchange->device->area_size);
    if (aesha3_goes_direct(exchange->device, rest, count)) {
      send_staged(exchange);
      send(exchange, rest, count);
      continue;
    }
    if (exchange->staged == exchange->step) send_staged(exchange);
    count = smaller(size, exchange->step - exchange->staged);
    memcpy(exchange->staging + exchange->staged, rest, count);
    exchange->staged += round_up(count, UNIT); /* the IP ignores what is in the padding */
  }
}

void aesha3_exchange_put_cipher(aesha3_exchange *exchange, const aesha3_cipher *cipher,
                                const void *payload, size_t size, bool last) {
  uint8_t *head = aesha3_exchange_reserve(exchange, aesha3_cipher_head_size(cipher));
  aesha3_cipher_head(cipher, size, cipher->ends, last, head);
  aesha3_exchange_put(exchange, cipher->aad, cipher->aad_size);
  aesha3_exchange_put(exchange, payload, size);
  if (!cipher->ends) return;
  memcpy(aesha3_exchange_reserve(exchange, TRAILER_SIZE), cipher->trailer, TRAILER_SIZE);
}

aesha3_error aesha3_exchange_finish(aesha3_exchange *exchange) {
  send_staged(exchange);
  return exchange->error = aesha3_end_transfer(exchange->device, exchange->error);
}

aesha3_error aesha3_exchange_end(aesha3_exchange *exchange) {
  const aesha3_device *device = exchange->device;
  const size_t results_size = (size_t)(exchange->areas[0] - device->buffer);
  aesha3_wipe_buffer(device, device->buffer, results_size + exchange->used[0]);
  if (exchange->used[1]) aesha3_wipe_buffer(device, exchange->areas[1], exchange->used[1]);
  return exchange->error;
}

aesha3_error aesha3_exchange_block(aesha3_device *device, const aesha3_cipher *cipher,
                                   const void *payload, size_t size, uint8_t result[UNIT]) {
  aesha3_exchange exchange;
  TRY(aesha3_exchange_begin(&exchange, device, cipher->aad_size + size, NULL, UNIT));
  aesha3_exchange_put_cipher(&exchange, cipher, payload, size, true);
  if (aesha3_exchange_finish(&exchange) == AESHA3_OK) memcpy(result, exchange.results, UNIT);
  return aesha3_exchange_end(&exchange);
}
