/* AES-XTS (IEEE 1619). A batch of its own encrypts the tweak, which the next batch then brings. */

#include <string.h>

#include "aesha3_internal.h"

/* Ciphertext stealing, on a whole block and then `tail` bytes. The two directions differ only in
 * the order of the two tweaks. */
static aesha3_error steal(aesha3_device *device, aesha3_cipher *cipher, const uint8_t *input,
                          uint8_t *output, size_t tail) {
  const bool decrypts = cipher->opcode == AESHA3_OPCODE_XTS_DECRYPT;
  aesha3_cipher later = *cipher;
  aesha3_tweak_advance(later.block, 1);
  uint8_t text[2 * UNIT];
  aesha3_error error = aesha3_exchange_block(device, decrypts ? &later : cipher, input, UNIT, text);
  if (error == AESHA3_OK) {
    memcpy(text + UNIT, text, tail);
    memcpy(text, input + UNIT, tail);
    error = aesha3_exchange_block(device, decrypts ? cipher : &later, text, UNIT, text);
  }
  if (error == AESHA3_OK) {
    memcpy(output, text, UNIT + tail);
    device->progress.completed += UNIT + tail;
  }
  aesha3_wipe(text, sizeof text);
  aesha3_wipe(later.block, UNIT);
  return error;
}

static aesha3_error run(aesha3_device *device, aesha3_cipher *cipher, const void *tweak,
                        const uint8_t *input, uint8_t *output, size_t size) {
  aesha3_cipher tweaker;
  aesha3_cipher_init(&tweaker, AESHA3_OPCODE_ECB_ENCRYPT, cipher->key + cipher->key_size,
                     cipher->key_size, NULL, 0);
  TRY(aesha3_exchange_block(device, &tweaker, tweak, UNIT, cipher->block));
  const size_t tail = size % UNIT, whole = tail ? size - tail - UNIT : size;
  TRY(aesha3_stream(device, cipher, input, output, whole));
  return tail ? steal(device, cipher, input + whole, output + whole, tail) : AESHA3_OK;
}

static aesha3_error xts(aesha3_device *device, aesha3_opcode opcode, const uint8_t *key,
                        size_t key_size, const void *tweak, const void *input, void *output,
                        size_t size) {
  TRY(begin_aes(device, opcode, input, output, size));
  if (!key || (key_size != 32 && key_size != 64) || !tweak) return AESHA3_ERROR_ARGUMENT;
  const size_t half = key_size / 2;
  if (opcode == AESHA3_OPCODE_XTS_ENCRYPT && aesha3_are_equal(key, key + half, half)) {
    return AESHA3_ERROR_ARGUMENT;
  }
  if (size < UNIT || size > AESHA3_XTS_MAX_SIZE) return AESHA3_ERROR_LENGTH;
  aesha3_cipher cipher;
  aesha3_cipher_init(&cipher, opcode, key, half, NULL, 0);
  const aesha3_error error = run(device, &cipher, tweak, input, output, size);
  aesha3_wipe(cipher.block, UNIT);
  return aesha3_leave(device, error);
}

aesha3_error aesha3_xts_encrypt(aesha3_device *device, const void *key, size_t key_size,
                                const void *tweak, const void *input, void *output, size_t size) {
  return xts(device, AESHA3_OPCODE_XTS_ENCRYPT, key, key_size, tweak, input, output, size);
}

aesha3_error aesha3_xts_decrypt(aesha3_device *device, const void *key, size_t key_size,
                                const void *tweak, const void *input, void *output, size_t size) {
  return xts(device, AESHA3_OPCODE_XTS_DECRYPT, key, key_size, tweak, input, output, size);
}
