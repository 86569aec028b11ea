/* SHA-3 and SHAKE. The context holds the sponge's state, which each batch loads and saves. */

#include <string.h>

#include "aesha3_internal.h"

#define JOB_LENGTH (1u << 20)

enum { NO_PADDING = 0x00, SHA3_PADDING = 0x06, SHAKE_PADDING = 0x1F };

struct aesha3_sponge {
  aesha3_rate rate_code;
  uint8_t rate, domain;
  uint8_t digest_size; /* 0 for SHAKE */
};

static const struct aesha3_sponge sponges[] = {
    [AESHA3_SHA3_224] = {AESHA3_RATE_BYTES_144, 144, SHA3_PADDING, 28},
    [AESHA3_SHA3_256] = {AESHA3_RATE_BYTES_136, 136, SHA3_PADDING, 32},
    [AESHA3_SHA3_384] = {AESHA3_RATE_BYTES_104, 104, SHA3_PADDING, 48},
    [AESHA3_SHA3_512] = {AESHA3_RATE_BYTES_72, 72, SHA3_PADDING, 64},
    [AESHA3_SHAKE128] = {AESHA3_RATE_BYTES_168, 168, SHAKE_PADDING, 0},
    [AESHA3_SHAKE256] = {AESHA3_RATE_BYTES_136, 136, SHAKE_PADDING, 0},
};

/* How a batch ends, after its input. */
typedef struct {
  aesha3_finish finish;
  uint8_t domain;
  aesha3_result output;
} ending;

/* Adds a job. Only the batch's last has an `end`; those before leave the message in a slot. */
static void put_job(aesha3_device *device, const aesha3_hash *hash, aesha3_start start,
                    const uint8_t *data, size_t size, const ending *end) {
  aesha3_header header = {{0}};
  SET(header, OPCODE, AESHA3_OPCODE_SPONGE);
  SET(header, RATE, hash->sponge->rate_code);
  SET(header, START, start);
  SET(header, LENGTH, size);
  SET(header, FINISH, end ? end->finish : AESHA3_FINISH_KEEP);
  if (end) {
    SET(header, LAST, true);
    SET(header, DOMAIN, end->domain);
    SET(header, OUTPUT_LENGTH, end->output.size);
  }
  aesha3_batch_put(device, &header, sizeof header);
  if (start == AESHA3_START_CONTEXT) aesha3_batch_put(device, hash->state, sizeof hash->state);
  aesha3_batch_put(device, data, size);
}

/* Absorbs the held bytes and then `data`, in one batch. Only success changes the context. */
static aesha3_error run(aesha3_device *device, aesha3_hash *hash, const uint8_t *data, size_t size,
                        const ending *end) {
  const aesha3_result fields[] = {end->output, {hash->state, sizeof hash->state}};
  const bool gives = end->output.size > 0, saves = end->finish == AESHA3_FINISH_SAVE;
  const aesha3_result *results = gives ? fields : fields + 1;
  const size_t count = (size_t)gives + saves;
  aesha3_start start = hash->has_state ? AESHA3_START_CONTEXT : AESHA3_START_FRESH;

  aesha3_batch_begin(device, results, count, 0);
  if (!size) {
    data = hash->block;
    size = hash->held;
  } else if (hash->held) {
    put_job(device, hash, start, hash->block, hash->held, NULL);
    start = AESHA3_START_SLOT;
  }
  for (; size > JOB_LENGTH; data += JOB_LENGTH, size -= JOB_LENGTH) {
    put_job(device, hash, start, data, JOB_LENGTH, NULL);
    start = AESHA3_START_SLOT;
  }
  put_job(device, hash, start, data, size, end);
  TRY(aesha3_batch_end(device, results, count));
  hash->has_state = saves;
  hash->held = 0;
  return AESHA3_OK;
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
      /* The IP goes on only from a block's end, so the context takes a block that is not all read.
       */
      count = smaller(size, most) / rate * rate;
      const ending end = {AESHA3_FINISH_SAVE,
                          hash->squeezing ? NO_PADDING : hash->sponge->domain,
                          {count ? output : hash->block, count ? count : rate}};
      TRY(run(device, hash, NULL, 0, &end));
      hash->squeezing = true;
      hash->held = count ? 0 : rate;
    }
    if (count) output += count;
    size -= count;
  }
  return AESHA3_OK;
}

bool aesha3_has_sha3(const aesha3_device *device) {
  return check_open(device) == AESHA3_OK && device->has_sha3;
}

static aesha3_error check_call(const aesha3_device *device, const aesha3_hash *hash,
                               const void *memory, size_t size) {
  TRY(check_open(device));
  if (!device->has_sha3) return AESHA3_ERROR_UNSUPPORTED;
  if (!hash || (size && !memory)) return AESHA3_ERROR_ARGUMENT;
  return hash->sponge ? AESHA3_OK : AESHA3_ERROR_STATE;
}

aesha3_error aesha3_hash_init(aesha3_hash *hash, aesha3_algorithm algorithm) {
  if (!hash) return AESHA3_ERROR_ARGUMENT;
  aesha3_wipe(hash, sizeof *hash);
  if (algorithm < AESHA3_SHA3_224 || algorithm > AESHA3_SHAKE256) return AESHA3_ERROR_ARGUMENT;
  hash->sponge = &sponges[algorithm];
  return AESHA3_OK;
}

aesha3_error aesha3_hash_update(aesha3_device *device, aesha3_hash *hash, const void *data,
                                size_t size) {
  TRY(check_call(device, hash, data, size));
  if (hash->squeezing) return AESHA3_ERROR_STATE;
  if (!size) return AESHA3_OK;
  /* Only whole blocks can be suspended. */
  const size_t rate = hash->sponge->rate;
  size_t going = 0;
  if (size >= rate - hash->held) {
    going = size - (size - (rate - hash->held)) % rate;
    TRY(run(device, hash, data, going, &(ending){AESHA3_FINISH_SAVE, NO_PADDING, {NULL, 0}}));
  }
  memcpy(hash->block + hash->held, (const uint8_t *)data + going, size - going);
  hash->held += size - going;
  return AESHA3_OK;
}

aesha3_error aesha3_shake_read(aesha3_device *device, aesha3_hash *hash, void *output,
                               size_t size) {
  TRY(check_call(device, hash, output, size));
  if (hash->sponge->digest_size) return AESHA3_ERROR_ARGUMENT;
  aesha3_hash next = *hash;
  const aesha3_error error = squeeze(device, &next, output, size);
  if (error == AESHA3_OK) *hash = next;
  aesha3_wipe(&next, sizeof next);
  return error;
}

/* Ends the message with `data`. Output that fits in one batch needs no saved state. */
static aesha3_error finish(aesha3_device *device, aesha3_hash *hash, const void *data, size_t size,
                           void *output, size_t output_size) {
  TRY(check_call(device, hash, output, output_size));
  const struct aesha3_sponge *sponge = hash->sponge;
  if ((size && !data) || (sponge->digest_size && output_size != sponge->digest_size)) {
    return AESHA3_ERROR_ARGUMENT;
  }
  if (!output_size) return AESHA3_OK;
  if (!hash->squeezing && output_size <= device->area_size) {
    const ending end = {AESHA3_FINISH_SQUEEZE, sponge->domain, {output, output_size}};
    return run(device, hash, data, size, &end);
  }
  if (size) TRY(aesha3_hash_update(device, hash, data, size));
  return aesha3_shake_read(device, hash, output, output_size);
}

aesha3_error aesha3_hash_final(aesha3_device *device, aesha3_hash *hash, void *output,
                               size_t size) {
  TRY(finish(device, hash, NULL, 0, output, size));
  aesha3_wipe(hash, sizeof *hash);
  return AESHA3_OK;
}

aesha3_error aesha3_digest(aesha3_device *device, aesha3_algorithm algorithm, const void *message,
                           size_t size, void *output, size_t output_size) {
  aesha3_hash hash;
  TRY(aesha3_hash_init(&hash, algorithm));
  const aesha3_error error = finish(device, &hash, message, size, output, output_size);
  aesha3_wipe(&hash, sizeof hash);
  return error;
}
