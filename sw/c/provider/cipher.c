/* The ciphers as OpenSSL calls them: their names, keys and constants. The modes do the rest. */

#include "cipher.h"

#include <openssl/evp.h>

#include "aesha3_jobs.h"

static void *new_cipher(const provider *owner, const algorithm *what, const cipher_mode *mode,
                        size_t key_size) {
  cipher *self = context_new(owner, what, sizeof *self);
  if (!self) return NULL;
  self->mode = mode;
  self->key_size = key_size;
  self->iv_size = mode->iv_size;
  return self;
}

static int get_constants(OSSL_PARAM params[], const cipher_mode *mode, size_t key_size) {
  const named_number numbers[] = {
      {OSSL_CIPHER_PARAM_MODE, mode->number},
      {OSSL_CIPHER_PARAM_KEYLEN, key_size},
      {OSSL_CIPHER_PARAM_IVLEN, mode->iv_size},
      {OSSL_CIPHER_PARAM_BLOCK_SIZE, mode->block_size},
      {OSSL_CIPHER_PARAM_AEAD, mode == &gcm_mode},
      {OSSL_CIPHER_PARAM_CUSTOM_IV, mode == &gcm_mode || mode == &xts_mode},
      {OSSL_CIPHER_PARAM_CTS, 0},
      {OSSL_CIPHER_PARAM_TLS1_MULTIBLOCK, 0},
      {OSSL_CIPHER_PARAM_HAS_RAND_KEY, 0},
      {0}};
  return write_numbers(NULL, params, numbers);
}

static const OSSL_PARAM *list_constants(void *owner) {
  static const OSSL_PARAM params[] = {OSSL_PARAM_uint(OSSL_CIPHER_PARAM_MODE, NULL),
                                      OSSL_PARAM_size_t(OSSL_CIPHER_PARAM_KEYLEN, NULL),
                                      OSSL_PARAM_size_t(OSSL_CIPHER_PARAM_IVLEN, NULL),
                                      OSSL_PARAM_size_t(OSSL_CIPHER_PARAM_BLOCK_SIZE, NULL),
                                      OSSL_PARAM_int(OSSL_CIPHER_PARAM_AEAD, NULL),
                                      OSSL_PARAM_int(OSSL_CIPHER_PARAM_CUSTOM_IV, NULL),
                                      OSSL_PARAM_int(OSSL_CIPHER_PARAM_CTS, NULL),
                                      OSSL_PARAM_int(OSSL_CIPHER_PARAM_TLS1_MULTIBLOCK, NULL),
                                      OSSL_PARAM_int(OSSL_CIPHER_PARAM_HAS_RAND_KEY, NULL),
                                      OSSL_PARAM_END};
  (void)owner;
  return params;
}

static bool get_param(cipher *self, OSSL_PARAM *param) {
  const provider *owner = self->context.owner;
  if (is_named(param, OSSL_CIPHER_PARAM_KEYLEN)) return write_number(owner, param, self->key_size);
  if (is_named(param, OSSL_CIPHER_PARAM_IVLEN)) return write_number(owner, param, self->iv_size);
  return self->mode->get(self, param);
}

static int get_params(void *self, OSSL_PARAM params[]) {
  OSSL_PARAM *param;
  EACH_PARAM(param, params) {
    if (!get_param(self, param)) return false;
  }
  return true;
}

static bool set_param(cipher *self, const OSSL_PARAM *param) {
  size_t size;
  if (!is_named(param, OSSL_CIPHER_PARAM_KEYLEN)) return self->mode->set(self, param);
  return read_number(self->context.owner, param, &size) &&
         (size == self->key_size || reject(self, PROV_R_INVALID_KEY_LENGTH));
}

static int set_params(void *self, const OSSL_PARAM params[]) {
  const OSSL_PARAM *param;
  EACH_PARAM(param, params) {
    if (!set_param(self, param)) return false;
  }
  return true;
}

static bool init(cipher *self, bool encrypts, const uint8_t *key, size_t key_size,
                 const uint8_t *iv, size_t iv_size, const OSSL_PARAM params[]) {
  if (key) {
    if (key_size != self->key_size) return reject(self, PROV_R_INVALID_KEY_LENGTH);
    copy_key(self->key, key, key_size);
    self->has_key = true;
  }
  self->encrypts = encrypts;
  return self->mode->start(self, key, iv, iv_size) && set_params(self, params);
}

static int encrypt_init(void *self, const uint8_t *key, size_t key_size, const uint8_t *iv,
                        size_t iv_size, const OSSL_PARAM params[]) {
  return init(self, true, key, key_size, iv, iv_size, params);
}

static int decrypt_init(void *self, const uint8_t *key, size_t key_size, const uint8_t *iv,
                        size_t iv_size, const OSSL_PARAM params[]) {
  return init(self, false, key, key_size, iv, iv_size, params);
}

static bool begin_step(const cipher *self, size_t *written) {
  *written = 0;
  return (self->has_key || reject(self, PROV_R_NO_KEY_SET)) && context_is_whole(&self->context);
}

static int update(void *opaque, uint8_t *output, size_t *written, size_t room, const uint8_t *input,
                  size_t size) {
  cipher *self = opaque;
  return begin_step(self, written) && self->mode->update(self, output, written, room, input, size);
}

static int direct(void *opaque, uint8_t *output, size_t *written, size_t room, const uint8_t *input,
                  size_t size) {
  cipher *self = opaque;
  return begin_step(self, written) && self->mode->direct(self, output, written, room, input, size);
}

static int final(void *opaque, uint8_t *output, size_t *written, size_t room) {
  cipher *self = opaque;
  return begin_step(self, written) && self->mode->final(self, output, written, room);
}

#define HAS(name) AESHA3_ALGORITHMS_##name##_MASK
#define OID ":2.16.840.1.101.3.4.1."

/* A mode that the hardware can only encrypt in is not offered, since a program that fetched it
 * could not decrypt. */
// clang-format off
#define CIPHERS(X) \
  X(128, ecb,  16, HAS(ECB) | HAS(INVERSE_CIPHER), "ECB" OID "1") \
  X(192, ecb,  24, HAS(ECB) | HAS(INVERSE_CIPHER), "ECB" OID "21") \
  X(256, ecb,  32, HAS(ECB) | HAS(INVERSE_CIPHER), "ECB" OID "41") \
  X(128, cbc,  16, HAS(CBC) | HAS(INVERSE_CIPHER), "CBC:AES128" OID "2") \
  X(192, cbc,  24, HAS(CBC) | HAS(INVERSE_CIPHER), "CBC:AES192" OID "22") \
  X(256, cbc,  32, HAS(CBC) | HAS(INVERSE_CIPHER), "CBC:AES256" OID "42") \
  X(128, ofb,  16, HAS(OFB), "OFB" OID "3") \
  X(192, ofb,  24, HAS(OFB), "OFB" OID "23") \
  X(256, ofb,  32, HAS(OFB), "OFB" OID "43") \
  X(128, cfb,  16, HAS(CFB), "CFB" OID "4") \
  X(192, cfb,  24, HAS(CFB), "CFB" OID "24") \
  X(256, cfb,  32, HAS(CFB), "CFB" OID "44") \
  X(128, cfb8, 16, HAS(CFB), "CFB8") \
  X(192, cfb8, 24, HAS(CFB), "CFB8") \
  X(256, cfb8, 32, HAS(CFB), "CFB8") \
  X(128, ctr,  16, HAS(CTR), "CTR") \
  X(192, ctr,  24, HAS(CTR), "CTR") \
  X(256, ctr,  32, HAS(CTR), "CTR") \
  X(128, gcm,  16, HAS(GCM), "GCM:id-aes128-GCM" OID "6") \
  X(192, gcm,  24, HAS(GCM), "GCM:id-aes192-GCM" OID "26") \
  X(256, gcm,  32, HAS(GCM), "GCM:id-aes256-GCM" OID "46") \
  X(128, xts,  32, HAS(XTS) | HAS(INVERSE_CIPHER), "XTS:1.3.111.2.1619.0.1.1") \
  X(256, xts,  64, HAS(XTS) | HAS(INVERSE_CIPHER), "XTS:1.3.111.2.1619.0.1.2")

/* OpenSSL does not tell the first four calls which algorithm is meant, so each has its own. */
#define DEFINE(bits, mode, key_size, needs, names) \
  static const algorithm mode##_##bits; \
  static void *mode##_##bits##_new(void *owner) { \
    return new_cipher(owner, &mode##_##bits, &mode##_mode, key_size); \
  } \
  static int mode##_##bits##_constants(OSSL_PARAM params[]) { \
    return get_constants(params, &mode##_mode, key_size); \
  } \
  static const OSSL_PARAM *mode##_##bits##_gettable(void *self, void *owner) { \
    return (void)self, (void)owner, mode##_mode.gettable; \
  } \
  static const OSSL_PARAM *mode##_##bits##_settable(void *self, void *owner) { \
    return (void)self, (void)owner, mode##_mode.settable; \
  } \
  static const OSSL_DISPATCH mode##_##bits##_calls[] = { \
      CALL(CIPHER_NEWCTX, mode##_##bits##_new), \
      CALL(CIPHER_GET_PARAMS, mode##_##bits##_constants), \
      CALL(CIPHER_GETTABLE_CTX_PARAMS, mode##_##bits##_gettable), \
      CALL(CIPHER_SETTABLE_CTX_PARAMS, mode##_##bits##_settable), \
      CALL(CIPHER_GETTABLE_PARAMS, list_constants), \
      CALL(CIPHER_DUPCTX, context_copy), \
      CALL(CIPHER_FREECTX, context_free), \
      CALL(CIPHER_GET_CTX_PARAMS, get_params), \
      CALL(CIPHER_SET_CTX_PARAMS, set_params), \
      CALL(CIPHER_ENCRYPT_INIT, encrypt_init), \
      CALL(CIPHER_DECRYPT_INIT, decrypt_init), \
      CALL(CIPHER_UPDATE, update), \
      CALL(CIPHER_CIPHER, direct), \
      CALL(CIPHER_FINAL, final), \
      {0, NULL}}; \
  static const algorithm mode##_##bits = {"AES-" #bits "-" names, needs, mode##_##bits##_calls};

#define LIST(bits, mode, ...) &mode##_##bits,

CIPHERS(DEFINE)

const algorithm *const ciphers[] = {CIPHERS(LIST) NULL};
// clang-format on

_Static_assert(COUNT(ciphers) <= MAX_OFFERS + 1, "OpenSSL's table has room for them");
