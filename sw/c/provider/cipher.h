/* What the AES modes share. */

#ifndef AESHA3_PROVIDER_CIPHER_H
#define AESHA3_PROVIDER_CIPHER_H

#include "provider.h"

#define MAX_IV_SIZE 128 /* GCM's limit in the default provider */
#define MAX_TLS_MAC_SIZE 64
#define TLS_AAD_SIZE 13

typedef struct cipher cipher;

/* Takes `size` bytes. `room` is what `output` can hold. */
typedef bool cipher_step(cipher *self, uint8_t *output, size_t *written, size_t room,
                         const uint8_t *input, size_t size);

/* A mode's functions are called only once there is a key, but for `start`, `get` and `set`. */
typedef struct {
  unsigned number; /* EVP_CIPH_..._MODE */
  size_t block_size, iv_size;

  /* Begins a message. A new key is already in place; `iv` is NULL unless there is a new one. */
  bool (*start)(cipher *self, bool has_new_key, const uint8_t *iv, size_t iv_size);
  cipher_step *update;
  cipher_step *direct; /* EVP_Cipher, which neither pads nor holds bytes back */
  bool (*final)(cipher *self, uint8_t *output, size_t *written, size_t room);

  /* Each handles one parameter, and ignores one that it does not know. */
  bool (*get)(cipher *self, OSSL_PARAM *param);
  bool (*set)(cipher *self, const OSSL_PARAM *param);
  const OSSL_PARAM *gettable, *settable;

  /* For the modes of chain.c. `begin` starts the library's context, if the mode has one. */
  aesha3_error (*begin)(cipher *self, const uint8_t *iv);
  aesha3_error (*run)(aesha3_device *device, cipher *self, const uint8_t *input, uint8_t *output,
                      size_t size);
} cipher_mode;

extern const cipher_mode ecb_mode, cbc_mode, ctr_mode, cfb_mode, cfb8_mode, ofb_mode, xts_mode,
    gcm_mode;

/* The state of every mode but GCM. */
typedef struct {
  uint8_t first_iv[BLOCK];
  union {           /* OpenSSL's IV is the library's own, since programs may hold a pointer to it */
    aesha3_cbc cbc; /* of which ECB and XTS have only the IV */
    aesha3_cfb cfb;
    aesha3_ofb ofb;
    aesha3_ctr
        ctr; /* between calls, `first_block` is the next unused counter, and `position` < 16 */
  };
  uint8_t block[BLOCK]; /* input held back, in ECB and CBC */
  size_t held;
  bool has_iv, is_unpadded;
  size_t tls_version, tls_mac_size;
  uint8_t tls_mac[MAX_TLS_MAC_SIZE];
} chain_state;

typedef struct {
  enum { GCM_NO_IV, GCM_READY, GCM_RUNNING, GCM_ENDED } stage;
  aesha3_gcm message;
  uint8_t nonce[MAX_IV_SIZE]; /* this message's IV */
  uint8_t iv[MAX_IV_SIZE];    /* the same, or with counted IVs the next */
  uint8_t tag[BLOCK];
  size_t tag_size; /* 0 until there is a tag */
  bool counts_ivs, has_tls_aad;
  uint8_t tls_aad[TLS_AAD_SIZE];
  uint64_t tls_records; /* encrypted under this key */
} gcm_state;

struct cipher {
  context context;
  const cipher_mode *mode;
  bool encrypts, has_key;
  size_t key_size, iv_size;
  uint8_t key[64];
  union {
    chain_state chain;
    gcm_state gcm;
  };
};

static inline bool reject(const cipher *self, uint32_t reason) {
  return refuse(self->context.owner, reason);
}

static inline bool check_room(const cipher *self, size_t room, size_t size) {
  return room >= size || reject(self, PROV_R_OUTPUT_BUFFER_TOO_SMALL);
}

/* chain.c: the IV and the parameters of every mode but GCM, and their way to the device. */

bool chain_start(cipher *self, bool has_new_key, const uint8_t *iv, size_t iv_size);
bool chain_get(cipher *self, OSSL_PARAM *param);
bool chain_set(cipher *self, const OSSL_PARAM *param);
extern const OSSL_PARAM chain_gettable[], chain_settable[];

#define CHAIN_PARAMS \
  .get = chain_get, .set = chain_set, .gettable = chain_gettable, .settable = chain_settable

/* Runs the mode on `size` bytes, of which the ledger counts `counted`. */
bool chain_run(cipher *self, const uint8_t *input, uint8_t *output, size_t size, size_t counted);

/* Runs the mode on all of the input at once. */
cipher_step chain_direct;
bool chain_final(cipher *self, uint8_t *output, size_t *written, size_t room);

/* padding.c: checks whose time and memory accesses do not depend on the plaintext. */

/* Returns how many bytes of the block are PKCS #7 padding, or 0 if they are wrong. */
size_t pkcs7_padding_size(const uint8_t block[BLOCK]);

/* Takes the padding and then the MAC off the end of a TLS record, which has over `mac_size` bytes,
 * and shortens `size`. If the padding is wrong it returns false, and leaves `mac` as it was. */
bool strip_tls_record(const uint8_t *record, size_t *size, bool is_ssl3, uint8_t *mac,
                      size_t mac_size);

#endif
