/* SHA-3, SHAKE and HMAC. The context holds the sponge's state, which each batch loads and saves. */

#include <string.h>

#include "aesha3_internal.h"

enum { NO_PADDING = 0x00, INNER_PAD = 0x36, OUTER_PAD = 0x5C };

/* How a batch ends, after its input. */
typedef struct {
  aesha3_finish finish;
  uint8_t domain;
  void *output;
  size_t output_size;
  bool outer; /* the held block is HMAC's inner key block */
} ending;

/* Adds a job, and makes `job` go on from where that one leaves the message. */
static void put_job(aesha3_exchange *exchange, const aesha3_hash *hash, aesha3_sponge_job *job,
                    const uint8_t *data, size_t size) {
  job->size = size;
  aesha3_sponge_header(hash->sponge, job, aesha3_exchange_reserve(exchange, UNIT));
  if (job->start == AESHA3_START_CONTEXT) {
    aesha3_exchange_put(exchange, hash->state, sizeof hash->state);
  }
  aesha3_exchange_put(exchange, data, size);
  job->start = AESHA3_START_SLOT;
}

static void put_outer_key(aesha3_exchange *exchange, const aesha3_hash *hash) {
  const aesha3_sponge_job job = {.start = AESHA3_START_FRESH,
                                 .finish = AESHA3_FINISH_STORE,
                                 .outer = true,
                                 .size = hash->held};
  uint8_t *to = aesha3_exchange_reserve(exchange, UNIT + round_up(job.size, UNIT));
  aesha3_sponge_header(hash->sponge, &job, to);
  for (size_t i = 0; i < job.size; ++i) to[UNIT + i] = hash->block[i] ^ INNER_PAD ^ OUTER_PAD;
}

/* Absorbs the held bytes and then `data`, in one batch. Only success changes the context. */
static aesha3_error run(aesha3_device *device, aesha3_hash *hash, const uint8_t *data, size_t size,
                        const ending *end) {
  const bool saves = end->finish == AESHA3_FINISH_SAVE;
  const size_t state_at = round_up(end->output_size, UNIT);
  aesha3_exchange exchange;
  TRY(aesha3_exchange_begin(&exchange, device, size, saves ? NULL : end->output,
                            saves ? state_at + sizeof hash->state : end->output_size));
  if (end->outer) put_outer_key(&exchange, hash);
  aesha3_sponge_job job = {.start = hash->has_state ? AESHA3_START_CONTEXT : AESHA3_START_FRESH,
                           .finish = AESHA3_FINISH_KEEP};
  if (!size) {
    data = hash->block;
    size = hash->held;
  } else if (hash->held) {
    put_job(&exchange, hash, &job, hash->block, hash->held);
  }
  for (; size > JOB_LENGTH; data += JOB_LENGTH, size -= JOB_LENGTH) {
    put_job(&exchange, hash, &job, data, JOB_LENGTH);
  }
  job.finish = end->finish;
  job.domain = end->domain;
  job.output_size = end->output_size;
  job.outer = end->outer;
  job.last = true;
  put_job(&exchange, hash, &job, data, size);
  if (aesha3_exchange_finish(&exchange) == AESHA3_OK) {
    if (end->output_size && exchange.results != end->output) {
      memcpy(end->output, exchange.results, end->output_size);
    }
    if (saves) memcpy(hash->state, exchange.results + state_at, sizeof hash->state);
    hash->has_state = saves;
    hash->held = 0;
  }
  return aesha3_exchange_end(&exchange);
}

/* Gives SHAKE's next bytes, leaving the context half way on an error. */
static aesha3_error squeeze(aesha3_device *device, aesha3_hash *hash, uint8_t *output,
                            size_t size) {
  const size_t rate = hash->sponge->rate;
  const size_t most = device->area_size - round_up(sizeof hash->state, UNIT);
  while (size || !hash->squeezing) {
    size_t count = 0;
    if (hash->squeezing && hash->held) {
      count = smaller(size, hash->held);
      memcpy(output, hash->block + rate - hash->held, count);
      hash->held -= count;
    } else {
      /* The IP goes on only from a block's end, so the context takes one that is not all read. */
      count = smaller(size, most) / rate * rate;
      const ending end = {.finish = AESHA3_FINISH_SAVE,
                          .domain = hash->squeezing ? NO_PADDING : hash->domain,
                          .output = count ? output : hash->block,
                          .output_size = count ? count : rate};
      TRY(run(device, hash, NULL, 0, &end));
      hash->squeezing = true;
      hash->held = count ? 0 : rate;
    }
    if (count) output += count;
    size -= count;
  }
  return AESHA3_OK;
}

static aesha3_error check_call(const aesha3_device *device, const aesha3_hash *hash,
                               const void *memory, size_t size) {
  TRY(check_device(device, MASK(ALGORITHMS_SHA3)));
  if (!hash || (size && !memory)) return AESHA3_ERROR_ARGUMENT;
  return hash->sponge ? check_device(device, sponge_needs(hash->sponge)) : AESHA3_ERROR_STATE;
}

static aesha3_error absorb(aesha3_device *device, aesha3_hash *hash, const uint8_t *data,
                           size_t size) {
  if (!size) return AESHA3_OK;
  /* Only whole blocks can be suspended. */
  const size_t rate = hash->sponge->rate;
  size_t going = 0;
  if (size >= rate - hash->held) {
    going = size - (size - (rate - hash->held)) % rate;
    TRY(run(device, hash, data, going, &(ending){.finish = AESHA3_FINISH_SAVE}));
  }
  memcpy(hash->block + hash->held, data + going, size - going);
  hash->held += size - going;
  return AESHA3_OK;
}

aesha3_error aesha3_hash_update(aesha3_device *device, aesha3_hash *hash, const void *data,
                                size_t size) {
  TRY(check_call(device, hash, data, size));
  if (hash->squeezing) return AESHA3_ERROR_STATE;
  return aesha3_leave(device, absorb(device, hash, data, size));
}

/* Absorbs `data` first. Only success changes the context. */
static aesha3_error read_shake(aesha3_device *device, aesha3_hash *hash, const void *data,
                               size_t size, void *output, size_t output_size) {
  aesha3_hash next = *hash;
  aesha3_error error = absorb(device, &next, data, size);
  if (error == AESHA3_OK) error = squeeze(device, &next, output, output_size);
  if (error == AESHA3_OK) *hash = next;
  aesha3_wipe(&next, sizeof next);
  return error;
}

aesha3_error aesha3_shake_read(aesha3_device *device, aesha3_hash *hash, void *output,
                               size_t size) {
  TRY(check_call(device, hash, output, size));
  if (hash->sponge->digest_size) return AESHA3_ERROR_ARGUMENT;
  return aesha3_leave(device, read_shake(device, hash, NULL, 0, output, size));
}

static aesha3_error check_finish(const aesha3_device *device, const aesha3_hash *hash,
                                 const void *data, size_t size, const void *output,
                                 size_t output_size) {
  TRY(check_call(device, hash, output, output_size));
  const size_t digest_size = hash->sponge->digest_size;
  const bool valid = (data || !size) && (!digest_size || output_size == digest_size);
  return valid ? AESHA3_OK : AESHA3_ERROR_ARGUMENT;
}

/* Ends the message with `data`. Output that fits in one batch needs no saved state. */
static aesha3_error finish(aesha3_device *device, aesha3_hash *hash, const void *data, size_t size,
                           void *output, size_t output_size) {
  TRY(check_finish(device, hash, data, size, output, output_size));
  if (size && hash->squeezing) return AESHA3_ERROR_STATE;
  if (!output_size) return AESHA3_OK;
  if (!hash->squeezing && output_size <= device->area_size) {
    const ending end = {AESHA3_FINISH_SQUEEZE, hash->domain, output, output_size, false};
    return run(device, hash, data, size, &end);
  }
  return read_shake(device, hash, data, size, output, output_size);
}

aesha3_error aesha3_hash_final_with(aesha3_device *device, aesha3_hash *hash, const void *data,
                                    size_t size, void *output, size_t output_size) {
  const aesha3_error error = finish(device, hash, data, size, output, output_size);
  if (error == AESHA3_OK) aesha3_wipe(hash, sizeof *hash);
  return aesha3_leave(device, error);
}

aesha3_error aesha3_hash_final(aesha3_device *device, aesha3_hash *hash, void *output,
                               size_t size) {
  return aesha3_hash_final_with(device, hash, NULL, 0, output, size);
}

aesha3_error aesha3_digest(aesha3_device *device, aesha3_algorithm algorithm, const void *message,
                           size_t size, void *output, size_t output_size) {
  aesha3_hash hash;
  TRY(aesha3_hash_init(&hash, algorithm));
  const aesha3_error error = finish(device, &hash, message, size, output, output_size);
  aesha3_wipe(&hash, sizeof hash);
  return aesha3_leave(device, error);
}

/* Makes a fresh context hold HMAC's inner key block. A key longer than that is hashed first. */
static aesha3_error hold_key(aesha3_device *device, aesha3_hash *hash, const void *key,
                             size_t key_size) {
  const struct aesha3_sponge *sponge = hash->sponge;
  if (key_size > sponge->rate) {
    TRY(finish(device, hash, key, key_size, hash->block, sponge->digest_size));
  } else if (key_size) {
    memcpy(hash->block, key, key_size);
  }
  for (size_t i = 0; i < sponge->rate; ++i) hash->block[i] ^= INNER_PAD;
  hash->held = sponge->rate;
  return AESHA3_OK;
}

aesha3_error aesha3_hmac(aesha3_device *device, aesha3_algorithm algorithm, const void *key,
                         size_t key_size, const void *message, size_t size, void *mac,
                         size_t mac_size) {
  aesha3_hash hash;
  TRY(aesha3_hash_init(&hash, algorithm));
  TRY(check_device(device, MASK(ALGORITHMS_OUTER_HASH)));
  TRY(check_finish(device, &hash, message, size, mac, mac_size));
  if (!hash.sponge->digest_size || (key_size && !key)) return AESHA3_ERROR_ARGUMENT;
  const ending end = {AESHA3_FINISH_SQUEEZE, hash.domain, mac, mac_size, true};
  aesha3_error error = hold_key(device, &hash, key, key_size);
  if (error == AESHA3_OK) error = run(device, &hash, message, size, &end);
  aesha3_wipe(&hash, sizeof hash);
  return aesha3_leave(device, error);
}
