/* ECB and CBC: pieces of any size, PKCS #7 padding, and the records of TLS up to 1.2. */

#include <openssl/evp.h>
#include <openssl/prov_ssl.h>

#include "cipher.h"

static aesha3_error run_ecb(aesha3_device *device, cipher *self, const uint8_t *input,
                            uint8_t *output, size_t size) {
  return (self->encrypts ? aesha3_ecb_encrypt : aesha3_ecb_decrypt)(
      device, self->key, self->key_size, input, output, size);
}

static aesha3_error begin_cbc(cipher *self, const uint8_t *iv) {
  return aesha3_cbc_init(&self->chain.cbc, self->key, self->key_size, iv);
}

static aesha3_error run_cbc(aesha3_device *device, cipher *self, const uint8_t *input,
                            uint8_t *output, size_t size) {
  return (self->encrypts ? aesha3_cbc_encrypt : aesha3_cbc_decrypt)(device, &self->chain.cbc, input,
                                                                    output, size);
}

static bool seal_record(cipher *self, uint8_t *record, size_t *written, size_t room, size_t size) {
  const size_t padding = BLOCK - size % BLOCK;
  if (!check_room(self, room, size + padding)) return false;
  memset(record + size, self->chain.tls_version == SSL3_VERSION ? 0 : (int)padding - 1, padding);
  record[size + padding - 1] = (uint8_t)(padding - 1);
  return chain_direct(self, record, written, room, record, size + padding);
}

/* The text stays where it is, after any explicit IV, and `written` is its size. */
static bool open_record(cipher *self, uint8_t *record, size_t *written, size_t room, size_t size) {
  chain_state *chain = &self->chain;
  const bool is_ssl3 = chain->tls_version == SSL3_VERSION;
  const size_t iv_size = is_ssl3 || chain->tls_version == TLS1_VERSION ? 0 : BLOCK;
  if (size <= iv_size + chain->tls_mac_size) return reject(self, PROV_R_CIPHER_OPERATION_FAILED);
  /* Wrong padding must look like a wrong MAC, so it yields a random one. */
  if (chain->tls_mac_size &&
      !fill_randomly(self->context.owner, chain->tls_mac, chain->tls_mac_size)) {
    return false;
  }
  if (!chain_direct(self, record, written, room, record, size)) return false;
  *written -= iv_size;
  const bool is_padded =
      strip_tls_record(record + iv_size, written, is_ssl3, chain->tls_mac, chain->tls_mac_size);
  if (chain->tls_mac_size) return true;
  /* With encrypt-then-MAC the record is already known to be genuine. */
  return is_padded || reject(self, PROV_R_CIPHER_OPERATION_FAILED);
}

static bool update(cipher *self, uint8_t *output, size_t *written, size_t room,
                   const uint8_t *input, size_t size) {
  chain_state *chain = &self->chain;
  if (chain->tls_version) {
    if (!input || input != output || chain->is_unpadded) {
      return reject(self, PROV_R_CIPHER_OPERATION_FAILED);
    }
    return (self->encrypts ? seal_record : open_record)(self, output, written, room, size);
  }

  const size_t held = chain->held, total = held + size;
  size_t kept = total % BLOCK;
  if (total && !kept && !self->encrypts && !chain->is_unpadded) {
    kept = BLOCK; /* it may be padding */
  }
  const size_t ready = total - kept;
  if (!ready) {
    if (size) memcpy(chain->block + held, input, size);
    chain->held = total;
    return true;
  }
  if (!check_room(self, output ? room : 0, ready)) return false;

  /* Held bytes join the rest in the output: a copy costs less than a second transfer. */
  uint8_t head[BLOCK];
  memcpy(head, chain->block, BLOCK);
  if (kept) memcpy(chain->block, input + size - kept, kept);
  chain->held = kept;
  if (held) {
    if (ready > held) memmove(output + held, input, ready - held);
    memcpy(output, head, held);
  }
  aesha3_wipe(head, sizeof head);
  if (chain_direct(self, output, written, room, held ? output : input, ready)) return true;
  if (held) aesha3_wipe(output, ready); /* plaintext must not pass for ciphertext */
  return false;
}

static bool add_padding(cipher *self, uint8_t *output, size_t *written, size_t room) {
  chain_state *chain = &self->chain;
  if (!check_room(self, room, BLOCK)) return false;
  memset(chain->block + chain->held, (int)(BLOCK - chain->held), BLOCK - chain->held);
  if (!chain_run(self, chain->block, output, BLOCK, chain->held)) return false;
  *written = BLOCK;
  return true;
}

static bool remove_padding(cipher *self, uint8_t *output, size_t *written, size_t room) {
  uint8_t *block = self->chain.block;
  if (!chain_run(self, block, block, BLOCK, BLOCK)) return false;
  const size_t padding = pkcs7_padding_size(block);
  if (!padding) return reject(self, PROV_R_BAD_DECRYPT);
  if (!check_room(self, room, BLOCK - padding)) return false;
  *written = BLOCK - padding;
  if (*written) memcpy(output, block, *written);
  return true;
}

static bool final(cipher *self, uint8_t *output, size_t *written, size_t room) {
  chain_state *chain = &self->chain;
  if (chain->tls_version) return reject(self, PROV_R_CIPHER_OPERATION_FAILED);
  bool succeeded;
  if (self->encrypts && !chain->is_unpadded) {
    succeeded = add_padding(self, output, written, room);
  } else if (chain->is_unpadded && chain->held % BLOCK == 0) {
    succeeded = chain_direct(self, output, written, room, chain->block, chain->held);
  } else if (chain->held == BLOCK) {
    succeeded = remove_padding(self, output, written, room);
  } else {
    return reject(self, PROV_R_WRONG_FINAL_BLOCK_LENGTH);
  }
  aesha3_wipe(chain->block, BLOCK);
  chain->held = 0;
  return succeeded;
}

#define BLOCK_MODE                                                                     \
  .block_size = BLOCK, .start = chain_start, .update = update, .direct = chain_direct, \
  .final = final, CHAIN_PARAMS

const cipher_mode ecb_mode = {.number = EVP_CIPH_ECB_MODE, .run = run_ecb, BLOCK_MODE};
const cipher_mode cbc_mode = {
    .number = EVP_CIPH_CBC_MODE, .iv_size = BLOCK, .begin = begin_cbc, .run = run_cbc, BLOCK_MODE};
