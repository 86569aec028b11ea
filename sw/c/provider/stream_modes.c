/* CTR, CFB, OFB and XTS, whose output is as long as their input. */

#include <openssl/evp.h>

#include "cipher.h"

static aesha3_error begin_ctr(cipher *self, const uint8_t *iv) {
  return aesha3_ctr_init(&self->chain.ctr, self->key, self->key_size, iv, BLOCK);
}

/* Within a block, OpenSSL's counter is already the next block's. */
static aesha3_error run_ctr(aesha3_device *device, cipher *self, const uint8_t *input,
                            uint8_t *output, size_t size) {
  aesha3_ctr *ctr = &self->chain.ctr;
  for (size_t at = ctr->position ? BLOCK : 0; at && !ctr->first_block[at - 1]--;) --at;
  const aesha3_error error = aesha3_ctr_crypt(device, ctr, input, output, size);
  aesha3_ctr_block(ctr, ctr->position + BLOCK - 1, ctr->first_block);
  ctr->position %= BLOCK;
  return error;
}

static aesha3_error begin_cfb(cipher *self, const uint8_t *iv) {
  const size_t segment_size = self->mode == &cfb8_mode ? 1 : BLOCK;
  return aesha3_cfb_init(&self->chain.cfb, self->key, self->key_size, iv, segment_size);
}

static aesha3_error run_cfb(aesha3_device *device, cipher *self, const uint8_t *input,
                            uint8_t *output, size_t size) {
  return (self->encrypts ? aesha3_cfb_encrypt : aesha3_cfb_decrypt)(device, &self->chain.cfb, input,
                                                                    output, size);
}

static aesha3_error begin_ofb(cipher *self, const uint8_t *iv) {
  return aesha3_ofb_init(&self->chain.ofb, self->key, self->key_size, iv);
}

static aesha3_error run_ofb(aesha3_device *device, cipher *self, const uint8_t *input,
                            uint8_t *output, size_t size) {
  return aesha3_ofb_crypt(device, &self->chain.ofb, input, output, size);
}

static bool start_xts(cipher *self, bool has_new_key, const uint8_t *iv, size_t iv_size) {
  const size_t half = self->key_size / 2;
  if (has_new_key && self->encrypts && aesha3_are_equal(self->key, self->key + half, half)) {
    self->has_key = false;
    return reject(self, PROV_R_XTS_DUPLICATED_KEYS);
  }
  return chain_start(self, has_new_key, iv, iv_size);
}

static aesha3_error run_xts(aesha3_device *device, cipher *self, const uint8_t *input,
                            uint8_t *output, size_t size) {
  return (self->encrypts ? aesha3_xts_encrypt : aesha3_xts_decrypt)(
      device, self->key, self->key_size, self->chain.cbc.iv, input, output, size);
}

/* Each call is a whole data unit. */
static bool update_xts(cipher *self, uint8_t *output, size_t *written, size_t room,
                       const uint8_t *input, size_t size) {
  if (!self->chain.has_iv) return reject(self, PROV_R_INVALID_IV_LENGTH);
  if (size < BLOCK) return reject(self, PROV_R_INVALID_INPUT_LENGTH);
  if (size > AESHA3_XTS_MAX_SIZE) return reject(self, PROV_R_XTS_DATA_UNIT_IS_TOO_LARGE);
  return chain_direct(self, output, written, room, input, size);
}

#define STREAM_MODE(name, starter, step)                                                 \
  .number = EVP_CIPH_##name##_MODE, .block_size = 1, .iv_size = BLOCK, .start = starter, \
  .update = step, .direct = step, .final = chain_final, CHAIN_PARAMS
#define KEYSTREAM_MODE(name, mode) \
  {STREAM_MODE(name, chain_start, chain_direct), .begin = begin_##mode, .run = run_##mode}

const cipher_mode ctr_mode = KEYSTREAM_MODE(CTR, ctr), ofb_mode = KEYSTREAM_MODE(OFB, ofb);
const cipher_mode cfb_mode = KEYSTREAM_MODE(CFB, cfb), cfb8_mode = KEYSTREAM_MODE(CFB, cfb);
const cipher_mode xts_mode = {STREAM_MODE(XTS, start_xts, update_xts), .run = run_xts};
