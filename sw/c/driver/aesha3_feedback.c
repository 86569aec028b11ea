/* AES in CFB and OFB. Within a block, the context's register ends with the keystream still due. */

#include <string.h>

#include "aesha3_internal.h"

/* Uses up keystream that an earlier call left. CFB puts the ciphertext in its place. */
static void resume_block(aesha3_cipher *cipher, size_t used, const uint8_t *input, uint8_t *output,
                         size_t size) {
  uint8_t *keystream = cipher->block + used;
  for (size_t i = 0; i < size; ++i) {
    const uint8_t byte = input[i];
    output[i] = byte ^ keystream[i];
    if (cipher->opcode == AESHA3_OPCODE_CFB_ENCRYPT) keystream[i] = output[i];
    if (cipher->opcode == AESHA3_OPCODE_CFB_DECRYPT) keystream[i] = byte;
  }
}

static aesha3_error run_blocks(aesha3_device *device, aesha3_cipher *cipher, size_t used,
                               const uint8_t *input, uint8_t *output, size_t size) {
  const size_t head = used ? smaller(size, UNIT - used) : 0;
  resume_block(cipher, used, input, output, head);
  device->progress.completed += head;
  return aesha3_stream(device, cipher, input + head, output + head, size - head);
}

static aesha3_error run_bytes(aesha3_device *device, aesha3_cipher *cipher, const uint8_t *input,
                              uint8_t *output, size_t size) {
  if (cipher->opcode == AESHA3_OPCODE_CFB_DECRYPT) cipher->opcode = AESHA3_OPCODE_ECB_ENCRYPT;
  const size_t head_size = aesha3_cipher_head_size(cipher);
  const size_t most = (aesha3_copy_step(device, 0) - head_size) / UNIT;
  for (size_t done = 0, count; done < size; done += count) {
    count = smaller(size - done, most);
    aesha3_exchange exchange;
    TRY(aesha3_exchange_begin(&exchange, device, 0, NULL, UNIT * count));
    uint8_t *job = aesha3_exchange_reserve(&exchange, head_size + UNIT * count);
    aesha3_cipher_head(cipher, UNIT * count, false, true, job);
    aesha3_cfb8_spread(cipher, input + done, count, job + head_size);
    if (aesha3_exchange_finish(&exchange) == AESHA3_OK) {
      aesha3_cfb8_gather(cipher, input + done, count, exchange.results, output + done);
      device->progress.completed += count;
    }
    TRY(aesha3_exchange_end(&exchange));
  }
  return AESHA3_OK;
}

/* `width` is the segment's size. Only success changes `chain` and `used`. */
static aesha3_error run(aesha3_device *device, aesha3_opcode opcode, aesha3_cbc *chain,
                        size_t *used, size_t width, const void *input, void *output, size_t size) {
  if (!chain->key_size) return AESHA3_ERROR_STATE;
  if (!size) return AESHA3_OK;
  aesha3_cipher cipher;
  aesha3_cipher_init(&cipher, opcode, chain->key, chain->key_size, chain->iv, width);
  const aesha3_error error = width == UNIT ? run_blocks(device, &cipher, *used, input, output, size)
                                           : run_bytes(device, &cipher, input, output, size);
  if (error == AESHA3_OK) {
    memcpy(chain->iv, cipher.block, UNIT);
    if (width == UNIT) *used = (*used + size) % UNIT;
  }
  aesha3_wipe(cipher.block, UNIT);
  return aesha3_leave(device, error);
}

static aesha3_error run_cfb(aesha3_device *device, aesha3_opcode opcode, aesha3_cfb *cfb,
                            const void *input, void *output, size_t size) {
  TRY(begin_aes(device, opcode, input, output, size));
  if (!cfb) return AESHA3_ERROR_ARGUMENT;
  return run(device, opcode, &cfb->chain, &cfb->used, cfb->segment_size, input, output, size);
}

aesha3_error aesha3_cfb_encrypt(aesha3_device *device, aesha3_cfb *cfb, const void *input,
                                void *output, size_t size) {
  return run_cfb(device, AESHA3_OPCODE_CFB_ENCRYPT, cfb, input, output, size);
}

aesha3_error aesha3_cfb_decrypt(aesha3_device *device, aesha3_cfb *cfb, const void *input,
                                void *output, size_t size) {
  return run_cfb(device, AESHA3_OPCODE_CFB_DECRYPT, cfb, input, output, size);
}

aesha3_error aesha3_ofb_crypt(aesha3_device *device, aesha3_ofb *ofb, const void *input,
                              void *output, size_t size) {
  TRY(begin_aes(device, AESHA3_OPCODE_OFB, input, output, size));
  if (!ofb) return AESHA3_ERROR_ARGUMENT;
  return run(device, AESHA3_OPCODE_OFB, &ofb->chain, &ofb->used, UNIT, input, output, size);
}
