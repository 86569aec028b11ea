/* AES in ECB, CBC and CTR. Each batch carries its key. */

#include <string.h>

#include "aesha3_internal.h"

typedef struct {
  aesha3_header header; /* with only the mode's own fields set */
  const void *key;
  size_t key_size;
  const uint8_t *block; /* the field after the key, if the mode has one */
} cipher_job;

bool aesha3_has_aes(const aesha3_device *device) {
  return check_open(device) == AESHA3_OK && device->has_aes;
}

aesha3_error aesha3_begin_aes(aesha3_device *device) {
  clear_progress(device);
  TRY(check_open(device));
  return device->has_aes ? AESHA3_OK : AESHA3_ERROR_UNSUPPORTED;
}

static bool is_key(const void *key, size_t size) {
  return key && (size == 16 || size == 24 || size == 32);
}

void aesha3_put_keyed_header(aesha3_device *device, aesha3_header header, const void *key,
                             size_t key_size, size_t size) {
  SET(header, LAST, true);
  SET(header, KEY_SIZE, AESHA3_KEY_SIZE_AES128 + (key_size - 16) / 8);
  SET(header, LENGTH, size);
  aesha3_batch_put(device, &header, sizeof header);
  aesha3_batch_put(device, key, key_size);
}

/* `size` is at most the device's `area_size`. */
static aesha3_error run(aesha3_device *device, const cipher_job *job, const void *input,
                        void *output, size_t size) {
  const aesha3_result result = {output, size};
  aesha3_batch_begin(device, &result, 1, 0);
  aesha3_put_keyed_header(device, job->header, job->key, job->key_size, size);
  if (job->block) aesha3_batch_put(device, job->block, AESHA3_BLOCK_SIZE);
  aesha3_batch_put(device, input, size);
  return aesha3_batch_end(device, &result, 1);
}

static aesha3_error check_blocks(aesha3_device *device, bool decrypts, const void *input,
                                 const void *output, size_t size) {
  TRY(aesha3_begin_aes(device));
  if (decrypts && !device->has_inverse) return AESHA3_ERROR_UNSUPPORTED;
  if (!are_buffers(input, output, size) || size % AESHA3_BLOCK_SIZE) return AESHA3_ERROR_ARGUMENT;
  return AESHA3_OK;
}

static aesha3_error ecb(aesha3_device *device, aesha3_opcode opcode, const void *key,
                        size_t key_size, const uint8_t *input, uint8_t *output, size_t size) {
  TRY(check_blocks(device, opcode == AESHA3_OPCODE_ECB_DECRYPT, input, output, size));
  if (!is_key(key, key_size)) return AESHA3_ERROR_ARGUMENT;
  cipher_job job = {.key = key, .key_size = key_size};
  SET(job.header, OPCODE, opcode);
  for (size_t done = 0, count; done < size; done += count) {
    count = smaller(size - done, device->area_size);
    TRY(run(device, &job, input + done, output + done, count));
    device->progress.completed += count;
  }
  return AESHA3_OK;
}

aesha3_error aesha3_ecb_encrypt(aesha3_device *device, const void *key, size_t key_size,
                                const void *input, void *output, size_t size) {
  return ecb(device, AESHA3_OPCODE_ECB_ENCRYPT, key, key_size, input, output, size);
}

aesha3_error aesha3_ecb_decrypt(aesha3_device *device, const void *key, size_t key_size,
                                const void *input, void *output, size_t size) {
  return ecb(device, AESHA3_OPCODE_ECB_DECRYPT, key, key_size, input, output, size);
}

aesha3_error aesha3_cbc_init(aesha3_cbc *cbc, const void *key, size_t key_size, const void *iv) {
  if (!cbc) return AESHA3_ERROR_ARGUMENT;
  aesha3_wipe(cbc, sizeof *cbc);
  if (!is_key(key, key_size) || !iv) return AESHA3_ERROR_ARGUMENT;
  memcpy(cbc->key, key, key_size);
  memcpy(cbc->iv, iv, sizeof cbc->iv);
  cbc->key_size = key_size;
  return AESHA3_OK;
}

static aesha3_error chain(aesha3_device *device, aesha3_cbc *cbc, bool decrypts,
                          const uint8_t *input, uint8_t *output, size_t size) {
  TRY(check_blocks(device, decrypts, input, output, size));
  if (!cbc) return AESHA3_ERROR_ARGUMENT;
  if (!cbc->key_size) return AESHA3_ERROR_STATE;
  uint8_t iv[AESHA3_BLOCK_SIZE], last_input[AESHA3_BLOCK_SIZE];
  memcpy(iv, cbc->iv, sizeof iv);
  cipher_job job = {.key = cbc->key, .key_size = cbc->key_size, .block = iv};
  SET(job.header, OPCODE, decrypts ? AESHA3_OPCODE_CBC_DECRYPT : AESHA3_OPCODE_CBC_ENCRYPT);
  if (!decrypts) SET(job.header, CHAINS, 1);
  for (size_t done = 0, count; done < size; done += count) {
    count = smaller(size - done, device->area_size);
    const size_t last = done + count - sizeof iv;
    if (decrypts) memcpy(last_input, input + last, sizeof iv); /* the output may replace it */
    TRY(run(device, &job, input + done, output + done, count));
    device->progress.completed += count;
    memcpy(iv, decrypts ? last_input : output + last, sizeof iv);
  }
  memcpy(cbc->iv, iv, sizeof iv);
  return AESHA3_OK;
}

aesha3_error aesha3_cbc_encrypt(aesha3_device *device, aesha3_cbc *cbc, const void *input,
                                void *output, size_t size) {
  return chain(device, cbc, false, input, output, size);
}

aesha3_error aesha3_cbc_decrypt(aesha3_device *device, aesha3_cbc *cbc, const void *input,
                                void *output, size_t size) {
  return chain(device, cbc, true, input, output, size);
}

aesha3_error aesha3_ctr_init(aesha3_ctr *ctr, const void *key, size_t key_size,
                             const void *first_block, size_t counter_size) {
  if (!ctr) return AESHA3_ERROR_ARGUMENT;
  aesha3_wipe(ctr, sizeof *ctr);
  if (!is_key(key, key_size) || !first_block || !counter_size || counter_size > AESHA3_BLOCK_SIZE) {
    return AESHA3_ERROR_ARGUMENT;
  }
  memcpy(ctr->key, key, key_size);
  memcpy(ctr->first_block, first_block, AESHA3_BLOCK_SIZE);
  ctr->key_size = key_size;
  ctr->counter_size = counter_size;
  return AESHA3_OK;
}

void aesha3_ctr_block(const aesha3_ctr *ctr, uint64_t position, uint8_t block[AESHA3_BLOCK_SIZE]) {
  memcpy(block, ctr->first_block, AESHA3_BLOCK_SIZE);
  uint64_t carry = position / AESHA3_BLOCK_SIZE;
  for (size_t i = AESHA3_BLOCK_SIZE; i-- > AESHA3_BLOCK_SIZE - ctr->counter_size; carry >>= 8) {
    carry += block[i];
    block[i] = (uint8_t)carry;
  }
}

/* Runs one job, from the start of the block that holds byte `position` of the keystream. */
static aesha3_error run_ctr(aesha3_device *device, const aesha3_ctr *ctr, uint64_t position,
                            const void *input, void *output, size_t size) {
  uint8_t block[AESHA3_BLOCK_SIZE];
  aesha3_ctr_block(ctr, position, block);
  cipher_job job = {.key = ctr->key, .key_size = ctr->key_size, .block = block};
  SET(job.header, OPCODE, AESHA3_OPCODE_CTR);
  SET(job.header, COUNTER_FIRST, AESHA3_BLOCK_SIZE - ctr->counter_size);
  SET(job.header, COUNTER_LAST, AESHA3_BLOCK_SIZE - 1);
  const aesha3_error error = run(device, &job, input, output, size);
  aesha3_wipe(block, sizeof block); /* in GCM it can be a secret */
  return error;
}

/* Handles bytes within a block that an earlier call began, so that no keystream need be kept. */
static aesha3_error resume_block(aesha3_device *device, const aesha3_ctr *ctr, const void *input,
                                 void *output, size_t size) {
  uint8_t text[AESHA3_BLOCK_SIZE] = {0};
  uint8_t *part = text + ctr->position % sizeof text;
  memcpy(part, input, size);
  const aesha3_error error = run_ctr(device, ctr, ctr->position, text, text, sizeof text);
  if (error == AESHA3_OK) memcpy(output, part, size);
  aesha3_wipe(text, sizeof text);
  return error;
}

aesha3_error aesha3_ctr_step(aesha3_device *device, aesha3_ctr *ctr, const uint8_t *input,
                             uint8_t *output, size_t size) {
  size_t done = smaller(size, (size_t)(-ctr->position % AESHA3_BLOCK_SIZE));
  if (done) TRY(resume_block(device, ctr, input, output, done));
  device->progress.completed += done;
  for (size_t count; done < size; done += count) {
    count = smaller(size - done, device->area_size);
    TRY(run_ctr(device, ctr, ctr->position + done, input + done, output + done, count));
    device->progress.completed += count;
  }
  ctr->position += size;
  return AESHA3_OK;
}

aesha3_error aesha3_ctr_crypt(aesha3_device *device, aesha3_ctr *ctr, const void *input,
                              void *output, size_t size) {
  TRY(aesha3_begin_aes(device));
  if (!ctr || !are_buffers(input, output, size)) return AESHA3_ERROR_ARGUMENT;
  if (!ctr->key_size) return AESHA3_ERROR_STATE;
  const uint64_t limit =
      ctr->counter_size < 8 ? (uint64_t)AESHA3_BLOCK_SIZE << 8 * ctr->counter_size : UINT64_MAX;
  if (size > limit - ctr->position) return AESHA3_ERROR_COUNTER;
  return aesha3_ctr_step(device, ctr, input, output, size);
}
