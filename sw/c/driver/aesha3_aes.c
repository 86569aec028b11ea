/* AES in ECB, CBC and CTR, and CBC-MAC. */

#include <string.h>

#include "aesha3_internal.h"

static aesha3_error ecb(aesha3_device *device, aesha3_opcode opcode, const void *key,
                        size_t key_size, const void *input, void *output, size_t size) {
  TRY(begin_aes(device, opcode, input, output, size));
  if (size % UNIT || !is_key(key, key_size)) return AESHA3_ERROR_ARGUMENT;
  aesha3_cipher cipher;
  aesha3_cipher_init(&cipher, opcode, key, key_size, NULL, 0);
  return aesha3_leave(device, aesha3_stream(device, &cipher, input, output, size));
}

aesha3_error aesha3_ecb_encrypt(aesha3_device *device, const void *key, size_t key_size,
                                const void *input, void *output, size_t size) {
  return ecb(device, AESHA3_OPCODE_ECB_ENCRYPT, key, key_size, input, output, size);
}

aesha3_error aesha3_ecb_decrypt(aesha3_device *device, const void *key, size_t key_size,
                                const void *input, void *output, size_t size) {
  return ecb(device, AESHA3_OPCODE_ECB_DECRYPT, key, key_size, input, output, size);
}

static aesha3_error chain(aesha3_device *device, aesha3_opcode opcode, aesha3_cbc *cbc,
                          const void *input, void *output, size_t size) {
  TRY(begin_aes(device, opcode, input, output, size));
  if (size % UNIT || !cbc) return AESHA3_ERROR_ARGUMENT;
  if (!cbc->key_size) return AESHA3_ERROR_STATE;
  aesha3_cipher cipher;
  aesha3_cipher_init(&cipher, opcode, cbc->key, cbc->key_size, cbc->iv, 0);
  const aesha3_error error = aesha3_stream(device, &cipher, input, output, size);
  if (error == AESHA3_OK) memcpy(cbc->iv, cipher.block, UNIT);
  return aesha3_leave(device, error);
}

aesha3_error aesha3_cbc_encrypt(aesha3_device *device, aesha3_cbc *cbc, const void *input,
                                void *output, size_t size) {
  return chain(device, AESHA3_OPCODE_CBC_ENCRYPT, cbc, input, output, size);
}

aesha3_error aesha3_cbc_decrypt(aesha3_device *device, aesha3_cbc *cbc, const void *input,
                                void *output, size_t size) {
  return chain(device, AESHA3_OPCODE_CBC_DECRYPT, cbc, input, output, size);
}

aesha3_error aesha3_ctr_step(aesha3_device *device, aesha3_ctr *ctr, const uint8_t *input,
                             uint8_t *output, size_t size) {
  const size_t used = ctr->position % UNIT, head = used ? smaller(size, UNIT - used) : 0;
  for (size_t i = 0; i < head; ++i) output[i] = input[i] ^ ctr->keystream[used + i];
  device->progress.completed += head;
  if (head == size) {
    ctr->position += size;
    return AESHA3_OK;
  }
  aesha3_cipher cipher;
  aesha3_cipher_init(&cipher, AESHA3_OPCODE_CTR, ctr->key, ctr->key_size, NULL, ctr->counter_size);
  aesha3_ctr_block(ctr, ctr->position + head, cipher.block);
  cipher.keystream = ctr->keystream; /* only the last job writes it, so only success does */
  const aesha3_error error =
      aesha3_stream(device, &cipher, input + head, output + head, size - head);
  if (error == AESHA3_OK) ctr->position += size;
  aesha3_wipe(cipher.block, UNIT); /* in GCM it can be a secret */
  return error;
}

aesha3_error aesha3_ctr_crypt(aesha3_device *device, aesha3_ctr *ctr, const void *input,
                              void *output, size_t size) {
  TRY(begin_aes(device, AESHA3_OPCODE_CTR, input, output, size));
  if (!ctr) return AESHA3_ERROR_ARGUMENT;
  if (!ctr->key_size) return AESHA3_ERROR_STATE;
  const uint64_t limit =
      ctr->counter_size < 8 ? (uint64_t)UNIT << 8 * ctr->counter_size : UINT64_MAX;
  if (size > limit - ctr->position) return AESHA3_ERROR_COUNTER;
  return aesha3_leave(device, aesha3_ctr_step(device, ctr, input, output, size));
}

static aesha3_error check_mac(aesha3_device *device, const aesha3_cbc_mac *mac, const void *memory,
                              size_t size) {
  TRY(begin_aes(device, AESHA3_OPCODE_CBC_MAC, memory, memory, size));
  if (!mac) return AESHA3_ERROR_ARGUMENT;
  return mac->chain.key_size ? AESHA3_OK : AESHA3_ERROR_STATE;
}

/* Chains `first`, a block or null, and then whole blocks of `data`, in one job. */
static aesha3_error chain_mac(aesha3_device *device, aesha3_cipher *cipher, const uint8_t *first,
                              const uint8_t *data, size_t size) {
  const size_t first_size = first ? UNIT : 0;
  aesha3_exchange exchange;
  TRY(aesha3_exchange_begin(&exchange, device, size, NULL, UNIT));
  uint8_t *head = aesha3_exchange_reserve(&exchange, aesha3_cipher_head_size(cipher));
  aesha3_cipher_head(cipher, first_size + size, false, true, head);
  aesha3_exchange_put(&exchange, first, first_size);
  aesha3_exchange_put(&exchange, data, size);
  if (aesha3_exchange_finish(&exchange) == AESHA3_OK) {
    aesha3_cipher_advance(cipher, first_size + size, NULL, exchange.results);
  }
  return aesha3_exchange_end(&exchange);
}

/* Leaves the context half way on an error. */
static aesha3_error feed_mac(aesha3_device *device, aesha3_cbc_mac *mac, aesha3_cipher *cipher,
                             const uint8_t *data, size_t size) {
  const size_t head = mac->held ? smaller(size, UNIT - mac->held) : 0;
  memcpy(mac->block + mac->held, data, head);
  mac->held += head;
  data += head;
  size -= head;
  for (size_t count; mac->held == UNIT || size >= UNIT; data += count, size -= count) {
    count = smaller(size - size % UNIT, JOB_LENGTH);
    TRY(chain_mac(device, cipher, mac->held ? mac->block : NULL, data, count));
    mac->held = 0;
    mac->has_value = true;
  }
  memcpy(mac->block + mac->held, data, size);
  mac->held += size;
  memcpy(mac->chain.iv, cipher->block, UNIT);
  return AESHA3_OK;
}

aesha3_error aesha3_cbc_mac_update(aesha3_device *device, aesha3_cbc_mac *mac, const void *data,
                                   size_t size) {
  TRY(check_mac(device, mac, data, size));
  if (!size) return AESHA3_OK;
  aesha3_cbc_mac next = *mac;
  aesha3_cipher cipher;
  aesha3_cipher_init(&cipher, AESHA3_OPCODE_CBC_MAC, next.chain.key, next.chain.key_size,
                     next.chain.iv, 0);
  const aesha3_error error = feed_mac(device, &next, &cipher, data, size);
  if (error == AESHA3_OK) *mac = next;
  aesha3_wipe(&next, sizeof next);
  aesha3_wipe(cipher.block, UNIT);
  return aesha3_leave(device, error);
}

aesha3_error aesha3_cbc_mac_final(aesha3_device *device, aesha3_cbc_mac *mac, void *tag,
                                  size_t tag_size) {
  TRY(check_mac(device, mac, tag, tag_size));
  if (!tag_size || tag_size > UNIT) return AESHA3_ERROR_ARGUMENT;
  if (mac->held || !mac->has_value) return AESHA3_ERROR_LENGTH;
  memcpy(tag, mac->chain.iv, tag_size);
  aesha3_wipe(mac, sizeof *mac);
  return AESHA3_OK;
}
