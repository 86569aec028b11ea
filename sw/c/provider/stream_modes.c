/* CTR, CFB, OFB and XTS, whose output is as long as their input.
 *
 * An unfinished block goes to the device filled with zeros, which come back as its keystream. So
 * the bytes that finish it later cost no transfer. */

#include <openssl/evp.h>

#include "cipher.h"

#define MAX_COPIED_SIZE                                                    \
  1024 /* up to here, a copy costs less than a transfer for the last block \
        */

static aesha3_error run_ctr(aesha3_device *device, cipher *self, const uint8_t *input,
                            uint8_t *output, size_t size) {
  aesha3_ctr ctr;
  aesha3_error error = aesha3_ctr_init(&ctr, self->key, self->key_size, self->chain.iv, BLOCK);
  if (error == AESHA3_OK) error = aesha3_ctr_crypt(device, &ctr, input, output, size);
  if (error == AESHA3_OK) aesha3_ctr_block(&ctr, size, self->chain.iv);
  aesha3_wipe(&ctr, sizeof ctr);
  return error;
}

static aesha3_error run_cfb(aesha3_device *device, cipher *self, const uint8_t *input,
                            uint8_t *output, size_t size) {
  aesha3_cfb cfb;
  aesha3_error error = aesha3_cfb_init(&cfb, self->key, self->key_size, self->chain.iv,
                                       self->mode == &cfb8_mode ? 1 : BLOCK);
  if (error == AESHA3_OK) {
    error = (self->encrypts ? aesha3_cfb_encrypt : aesha3_cfb_decrypt)(device, &cfb, input, output,
                                                                       size);
  }
  if (error == AESHA3_OK) memcpy(self->chain.iv, cfb.chain.iv, BLOCK);
  aesha3_wipe(&cfb, sizeof cfb);
  return error;
}

static aesha3_error run_ofb(aesha3_device *device, cipher *self, const uint8_t *input,
                            uint8_t *output, size_t size) {
  aesha3_ofb ofb;
  aesha3_error error = aesha3_ofb_init(&ofb, self->key, self->key_size, self->chain.iv);
  if (error == AESHA3_OK) error = aesha3_ofb_crypt(device, &ofb, input, output, size);
  if (error == AESHA3_OK) memcpy(self->chain.iv, ofb.chain.iv, BLOCK);
  aesha3_wipe(&ofb, sizeof ofb);
  return error;
}

static uint8_t *keystream(cipher *self) {
  return self->mode == &ctr_mode ? self->chain.block : self->chain.iv;
}

/* In CFB, ciphertext takes the place of the keystream that made it. */
static void finish_block(cipher *self, const uint8_t *input, uint8_t *output, size_t size) {
  uint8_t *stream = keystream(self) + self->chain.used;
  for (size_t i = 0; i < size; ++i) {
    const uint8_t before = input[i], after = before ^ stream[i];
    if (self->mode == &cfb_mode) stream[i] = self->encrypts ? after : before;
    output[i] = after;
  }
  self->chain.used = (self->chain.used + size) % BLOCK;
  device_count(&self->context, size);
}

/* Runs bytes that end within a block. */
static bool begin_block(cipher *self, const uint8_t *input, uint8_t *output, size_t size) {
  uint8_t text[MAX_COPIED_SIZE];
  const size_t used = size % BLOCK, rest = BLOCK - used;
  memcpy(text, input, size);
  memset(text + size, 0, rest);
  const bool succeeded = chain_run(self, text, text, size + rest, size);
  if (succeeded) {
    memcpy(output, text, size);
    memcpy(keystream(self) + used, text + size, rest);
    self->chain.used = used;
  }
  aesha3_wipe(text, size + rest);
  return succeeded;
}

static bool update(cipher *self, uint8_t *output, size_t *written, size_t room,
                   const uint8_t *input, size_t size) {
  if (!size) return true;
  if (!check_room(self, output ? room : 0, size)) return false;
  const size_t unused = -self->chain.used % BLOCK, head = size < unused ? size : unused;
  const size_t rest = size - head;
  const size_t tail = rest % BLOCK && rest < MAX_COPIED_SIZE ? rest : rest % BLOCK;
  const size_t whole = rest - tail;
  if (head) finish_block(self, input, output, head);
  if (whole && !chain_run(self, input + head, output + head, whole, whole)) return false;
  if (tail && !begin_block(self, input + size - tail, output + size - tail, tail)) return false;
  *written = size;
  return true;
}

static bool start_xts(cipher *self, bool has_new_key, const uint8_t *iv, size_t iv_size) {
  const size_t half = self->key_size / 2;
  volatile uint8_t difference = 0;
  for (size_t i = 0; has_new_key && i < half; ++i) difference |= self->key[i] ^ self->key[half + i];
  if (has_new_key && self->encrypts && !difference) {
    self->has_key = false;
    return reject(self, PROV_R_XTS_DUPLICATED_KEYS);
  }
  return chain_start(self, has_new_key, iv, iv_size);
}

static aesha3_error run_xts(aesha3_device *device, cipher *self, const uint8_t *input,
                            uint8_t *output, size_t size) {
  return (self->encrypts ? aesha3_xts_encrypt : aesha3_xts_decrypt)(
      device, self->key, self->key_size, self->chain.iv, input, output, size);
}

/* Each call is a whole data unit. */
static bool update_xts(cipher *self, uint8_t *output, size_t *written, size_t room,
                       const uint8_t *input, size_t size) {
  if (!self->chain.has_iv) return reject(self, PROV_R_INVALID_IV_LENGTH);
  if (size < BLOCK) return reject(self, PROV_R_INVALID_INPUT_LENGTH);
  if (size > AESHA3_XTS_MAX_SIZE) return reject(self, PROV_R_XTS_DATA_UNIT_IS_TOO_LARGE);
  return chain_direct(self, output, written, room, input, size);
}

#define STREAM_MODE(mode_number, runner, starter, step) \
  {.number = mode_number,                               \
   .block_size = 1,                                     \
   .iv_size = BLOCK,                                    \
   .start = starter,                                    \
   .update = step,                                      \
   .direct = step,                                      \
   .final = chain_final,                                \
   .run = runner,                                       \
   CHAIN_PARAMS}

const cipher_mode ctr_mode = STREAM_MODE(EVP_CIPH_CTR_MODE, run_ctr, chain_start, update);
const cipher_mode cfb_mode = STREAM_MODE(EVP_CIPH_CFB_MODE, run_cfb, chain_start, update);
const cipher_mode cfb8_mode = STREAM_MODE(EVP_CIPH_CFB_MODE, run_cfb, chain_start, chain_direct);
const cipher_mode ofb_mode = STREAM_MODE(EVP_CIPH_OFB_MODE, run_ofb, chain_start, update);
const cipher_mode xts_mode = STREAM_MODE(EVP_CIPH_XTS_MODE, run_xts, start_xts, update_xts);
