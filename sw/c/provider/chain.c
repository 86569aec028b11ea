/* What every mode but GCM has in common. The context keeps the IV as OpenSSL's getters show it. */

#include "cipher.h"

static uint8_t *current_iv(cipher *self) {
  return self->mode == &ctr_mode ? self->chain.ctr.first_block : self->chain.cbc.iv;
}

bool chain_start(cipher *self, bool has_new_key, const uint8_t *iv, size_t iv_size) {
  chain_state *chain = &self->chain;
  (void)has_new_key;
  if (iv && self->iv_size) {
    if (iv_size != BLOCK) return reject(self, PROV_R_INVALID_IV_LENGTH);
    memcpy(chain->first_iv, iv, BLOCK);
    chain->has_iv = true;
  }
  /* Without a new IV a counter carries on, so as not to repeat its keystream. */
  const bool carries_on = !iv && self->mode == &ctr_mode;
  if (!carries_on) context_restart(&self->context);
  chain->held = 0;
  uint8_t from[BLOCK];
  memcpy(from, chain->has_iv && !carries_on ? chain->first_iv : current_iv(self), BLOCK);
  if (self->mode->begin) return self->mode->begin(self, from) == AESHA3_OK;
  memcpy(chain->cbc.iv, from, BLOCK);
  return true;
}

bool chain_run(cipher *self, const uint8_t *input, uint8_t *output, size_t size, size_t counted) {
  aesha3_device *device = device_take(&self->context);
  return device &&
         device_give(&self->context, self->mode->run(device, self, input, output, size), counted);
}

bool chain_direct(cipher *self, uint8_t *output, size_t *written, size_t room, const uint8_t *input,
                  size_t size) {
  if (size % self->mode->block_size) return reject(self, PROV_R_INVALID_INPUT_LENGTH);
  if (!check_room(self, output ? room : 0, size)) return false;
  if (size && !chain_run(self, input, output, size, size)) return false;
  *written = size;
  return true;
}

bool chain_final(cipher *self, uint8_t *output, size_t *written, size_t room) {
  (void)self, (void)output, (void)written, (void)room;
  return true;
}

const OSSL_PARAM chain_gettable[] = {OSSL_PARAM_size_t(OSSL_CIPHER_PARAM_KEYLEN, NULL),
                                     OSSL_PARAM_size_t(OSSL_CIPHER_PARAM_IVLEN, NULL),
                                     OSSL_PARAM_uint(OSSL_CIPHER_PARAM_PADDING, NULL),
                                     OSSL_PARAM_uint(OSSL_CIPHER_PARAM_NUM, NULL),
                                     OSSL_PARAM_octet_string(OSSL_CIPHER_PARAM_IV, NULL, 0),
                                     OSSL_PARAM_octet_string(OSSL_CIPHER_PARAM_UPDATED_IV, NULL, 0),
                                     OSSL_PARAM_octet_ptr(OSSL_CIPHER_PARAM_TLS_MAC, NULL, 0),
                                     OSSL_PARAM_END};

/* OpenSSL's `num`: the bytes of an unfinished block. CFB's and OFB's contexts start alike. */
static size_t used_of(const cipher *self) {
  if (self->mode == &ctr_mode) return (size_t)self->chain.ctr.position;
  return self->mode->block_size == 1 ? self->chain.cfb.used : 0;
}

bool chain_get(cipher *self, OSSL_PARAM *param) {
  const provider *owner = self->context.owner;
  const chain_state *chain = &self->chain;
  if (is_named(param, OSSL_CIPHER_PARAM_IV)) {
    return write_bytes(owner, param, chain->first_iv, self->iv_size);
  }
  if (is_named(param, OSSL_CIPHER_PARAM_UPDATED_IV)) {
    return write_bytes(owner, param, current_iv(self), self->iv_size);
  }
  if (is_named(param, OSSL_CIPHER_PARAM_TLS_MAC)) {
    return write_bytes(owner, param, chain->tls_mac, chain->tls_mac_size);
  }
  const named_number numbers[] = {{OSSL_CIPHER_PARAM_PADDING, !chain->is_unpadded},
                                  {OSSL_CIPHER_PARAM_NUM, used_of(self)}};
  for (size_t i = 0; i < COUNT(numbers); ++i) {
    if (is_named(param, numbers[i].name)) return write_number(owner, param, numbers[i].value);
  }
  return true;
}

const OSSL_PARAM chain_settable[] = {
    OSSL_PARAM_uint(OSSL_CIPHER_PARAM_PADDING, NULL), OSSL_PARAM_uint(OSSL_CIPHER_PARAM_NUM, NULL),
    OSSL_PARAM_uint(OSSL_CIPHER_PARAM_TLS_VERSION, NULL),
    OSSL_PARAM_size_t(OSSL_CIPHER_PARAM_TLS_MAC_SIZE, NULL), OSSL_PARAM_END};

static bool read_at_most(const cipher *self, const OSSL_PARAM *param, size_t limit, size_t *value) {
  size_t number;
  if (!read_number(self->context.owner, param, &number)) return false;
  if (number > limit) return reject(self, PROV_R_FAILED_TO_GET_PARAMETER);
  *value = number;
  return true;
}

/* CTR has keystream only for the rest of a block that it has begun. Other bytes would pass as they
 * are, or share keystream. */
static bool set_used(cipher *self, const OSSL_PARAM *param) {
  size_t used = 0;
  if (!read_at_most(self, param, BLOCK - 1, &used)) return false;
  if (self->mode != &ctr_mode) {
    self->chain.cfb.used = used;
  } else if (!used || (used_of(self) && used >= used_of(self))) {
    self->chain.ctr.position = used;
  } else {
    return reject(self, PROV_R_INVALID_STATE);
  }
  return true;
}

bool chain_set(cipher *self, const OSSL_PARAM *param) {
  chain_state *chain = &self->chain;
  if (is_named(param, OSSL_CIPHER_PARAM_PADDING)) {
    size_t pads;
    if (!read_number(self->context.owner, param, &pads)) return false;
    chain->is_unpadded = !pads;
  } else if (is_named(param, OSSL_CIPHER_PARAM_NUM) && self->mode->block_size == 1) {
    return set_used(self, param);
  } else if (is_named(param, OSSL_CIPHER_PARAM_TLS_VERSION)) {
    return read_at_most(self, param, UINT16_MAX, &chain->tls_version);
  } else if (is_named(param, OSSL_CIPHER_PARAM_TLS_MAC_SIZE)) {
    return read_at_most(self, param, MAX_TLS_MAC_SIZE, &chain->tls_mac_size);
  }
  return true;
}
