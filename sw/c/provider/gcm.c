/* GCM: messages in pieces, as in TLS 1.3; whole TLS 1.2 records; and counted IVs, as in SSH. */

#include <openssl/evp.h>

#include "cipher.h"

#define MIN_TAG_SIZE 4
#define USUAL_IV_SIZE 12
#define MIN_FIXED_SIZE EVP_GCM_TLS_FIXED_IV_LEN
#define COUNTER_SIZE EVP_GCM_TLS_EXPLICIT_IV_LEN
#define WHOLE_IV SIZE_MAX /* EVP_CTRL_GCM_SET_IV_FIXED with a length of -1 */

/* The message begins on the device with its first bytes, since the key may come after the IV. */
static void take_iv(cipher *self) {
  memcpy(self->gcm.nonce, self->gcm.iv, self->iv_size);
  self->gcm.stage = GCM_READY;
  if (self->encrypts) self->gcm.tag_size = 0; /* the last message's must not pass for this one's */
  context_restart(&self->context);
}

static bool is_iv_size(size_t size) { return size && size <= MAX_IV_SIZE; }

static bool start(cipher *self, bool has_new_key, const uint8_t *iv, size_t iv_size) {
  gcm_state *gcm = &self->gcm;
  if (has_new_key) {
    gcm->tls_records = 0;
    aesha3_wipe(&gcm->message, sizeof gcm->message);
    if (gcm->stage == GCM_RUNNING) gcm->stage = GCM_ENDED; /* its IV is spent */
  }
  if (!iv) return true;
  if (!is_iv_size(iv_size)) return reject(self, PROV_R_INVALID_IV_LENGTH);
  self->iv_size = iv_size;
  memcpy(gcm->iv, iv, iv_size);
  take_iv(self);
  return true;
}

/* An encryption that was given no IV gets a random one, which the caller then reads. */
static bool check_iv(cipher *self) {
  gcm_state *gcm = &self->gcm;
  if (gcm->stage == GCM_NO_IV && self->encrypts && self->iv_size >= USUAL_IV_SIZE) {
    if (!fill_randomly(self->context.owner, gcm->iv, self->iv_size)) return false;
    take_iv(self);
  }
  return gcm->stage == GCM_READY || gcm->stage == GCM_RUNNING ||
         reject(self, PROV_R_CIPHER_OPERATION_FAILED);
}

static aesha3_error begin(aesha3_device *device, cipher *self) {
  gcm_state *gcm = &self->gcm;
  if (gcm->stage == GCM_RUNNING) return AESHA3_OK;
  gcm->stage = GCM_RUNNING;
  return aesha3_gcm_init(device, &gcm->message, self->key, self->key_size, gcm->nonce,
                         self->iv_size);
}

/* With no `output`, the input is associated data. */
static bool add(cipher *self, const uint8_t *input, uint8_t *output, size_t size) {
  aesha3_gcm *message = &self->gcm.message;
  aesha3_device *device = check_iv(self) ? device_take(&self->context) : NULL;
  if (!device) return false;
  aesha3_error error = begin(device, self);
  if (error == AESHA3_OK) {
    error = !output          ? aesha3_gcm_aad(device, message, input, size)
            : self->encrypts ? aesha3_gcm_encrypt(device, message, input, output, size)
                             : aesha3_gcm_decrypt(device, message, input, output, size);
  }
  return device_give(&self->context, error, size);
}

static bool end(cipher *self) {
  gcm_state *gcm = &self->gcm;
  if (!self->encrypts && !gcm->tag_size) return reject(self, PROV_R_TAG_NOT_SET);
  aesha3_device *device = check_iv(self) ? device_take(&self->context) : NULL;
  if (!device) return false;
  aesha3_error error = begin(device, self);
  if (error == AESHA3_OK) {
    error = self->encrypts ? aesha3_gcm_final(device, &gcm->message, gcm->tag, BLOCK)
                           : aesha3_gcm_verify(device, &gcm->message, gcm->tag, gcm->tag_size);
  }
  if (self->encrypts) gcm->tag_size = error == AESHA3_OK ? BLOCK : 0;
  gcm->stage = GCM_ENDED;
  return device_give(&self->context, error, 0);
}

/* Counted IVs: a fixed part, then a counter that the sender steps and the receiver is told. */

static bool set_fixed_part(cipher *self, const uint8_t *part, size_t size) {
  gcm_state *gcm = &self->gcm;
  const size_t fixed = size == WHOLE_IV ? 0 : size;
  if (self->iv_size < COUNTER_SIZE || fixed > self->iv_size - COUNTER_SIZE ||
      size < MIN_FIXED_SIZE) {
    return reject(self, PROV_R_INVALID_IV_LENGTH);
  }
  if (size == WHOLE_IV) size = self->iv_size;
  memcpy(gcm->iv, part, size);
  if (self->encrypts && !fill_randomly(self->context.owner, gcm->iv + size, self->iv_size - size)) {
    return false;
  }
  gcm->counts_ivs = true;
  take_iv(self);
  return true;
}

static bool check_counted(const cipher *self, size_t size) {
  if (!self->has_key) return reject(self, PROV_R_NO_KEY_SET);
  return (self->gcm.counts_ivs && self->iv_size >= COUNTER_SIZE && size <= self->iv_size) ||
         reject(self, PROV_R_INVALID_IV_LENGTH);
}

/* Starts a message with the next IV, and gives that IV's last `size` bytes. */
static bool send_iv(cipher *self, uint8_t *output, size_t size) {
  if (!check_counted(self, size)) return false;
  uint8_t *iv_end = self->gcm.iv + self->iv_size;
  take_iv(self);
  memcpy(output, iv_end - size, size);
  for (int i = 1; i <= COUNTER_SIZE && !++iv_end[-i];) ++i;
  return true;
}

static bool receive_iv(cipher *self, const uint8_t *input, size_t size) {
  if (self->encrypts) return reject(self, PROV_R_INVALID_STATE);
  if (!check_counted(self, size)) return false;
  memcpy(self->gcm.iv + self->iv_size - size, input, size);
  take_iv(self);
  return true;
}

/* A TLS 1.2 record is the IV's counter, the text and the tag, and is worked on in place. */

/* The header ends with the record's size, where the tag needs the text's. */
static bool set_record_header(cipher *self, const uint8_t *header, size_t header_size) {
  if (header_size != TLS_AAD_SIZE) return reject(self, PROV_R_INVALID_AAD);
  const size_t overhead = COUNTER_SIZE + (self->encrypts ? 0 : BLOCK);
  const size_t size = (size_t)header[TLS_AAD_SIZE - 2] << 8 | header[TLS_AAD_SIZE - 1];
  if (size < overhead) return reject(self, PROV_R_INVALID_AAD);
  uint8_t *aad = memcpy(self->gcm.tls_aad, header, TLS_AAD_SIZE);
  aad[TLS_AAD_SIZE - 2] = (uint8_t)((size - overhead) >> 8);
  aad[TLS_AAD_SIZE - 1] = (uint8_t)(size - overhead);
  self->gcm.has_tls_aad = true;
  return true;
}

static bool seal_record(cipher *self, uint8_t *record, size_t size) {
  gcm_state *gcm = &self->gcm;
  if (gcm->tls_records == UINT64_MAX) return reject(self, PROV_R_TOO_MANY_RECORDS);
  ++gcm->tls_records;
  aesha3_device *device = send_iv(self, record, COUNTER_SIZE) ? device_take(&self->context) : NULL;
  if (!device) return false;
  const aesha3_gcm_message message = {self->key,     self->key_size, gcm->nonce,
                                      self->iv_size, gcm->tls_aad,   TLS_AAD_SIZE};
  uint8_t *text = record + COUNTER_SIZE;
  const aesha3_error error =
      aesha3_gcm_seal(device, &message, text, text, size, text + size, BLOCK);
  return device_give(&self->context, error, TLS_AAD_SIZE + size);
}

static bool open_record(cipher *self, uint8_t *record, size_t size) {
  gcm_state *gcm = &self->gcm;
  uint8_t *text = record + COUNTER_SIZE;
  if (!receive_iv(self, record, COUNTER_SIZE)) return false;
  memcpy(gcm->tag, text + size, gcm->tag_size = BLOCK);
  if (add(self, gcm->tls_aad, NULL, TLS_AAD_SIZE) && add(self, text, text, size) && end(self)) {
    return true;
  }
  aesha3_wipe(text, size);
  return false;
}

static bool run_record(cipher *self, uint8_t *output, size_t *written, const uint8_t *input,
                       size_t size) {
  const size_t text_size = size - COUNTER_SIZE - BLOCK;
  const bool succeeded = input && input == output && size >= COUNTER_SIZE + BLOCK
                             ? (self->encrypts ? seal_record : open_record)(self, output, text_size)
                             : reject(self, PROV_R_CIPHER_OPERATION_FAILED);
  self->gcm.has_tls_aad = false;
  self->gcm.stage = GCM_ENDED;
  if (succeeded) *written = self->encrypts ? size : text_size;
  return succeeded;
}

/* With no `input`, this ends the message. */
static bool direct(cipher *self, uint8_t *output, size_t *written, size_t room,
                   const uint8_t *input, size_t size) {
  if (output && !check_room(self, room, size)) return false;
  if (self->gcm.has_tls_aad) return run_record(self, output, written, input, size);
  if (!input) return end(self);
  if (!add(self, input, output, size)) return false;
  *written = size;
  return true;
}

static bool update(cipher *self, uint8_t *output, size_t *written, size_t room,
                   const uint8_t *input, size_t size) {
  return !size || direct(self, output, written, room, input, size);
}

static bool final(cipher *self, uint8_t *output, size_t *written, size_t room) {
  return direct(self, output, written, room, NULL, 0);
}

static const OSSL_PARAM gettable[] = {
    OSSL_PARAM_size_t(OSSL_CIPHER_PARAM_KEYLEN, NULL),
    OSSL_PARAM_size_t(OSSL_CIPHER_PARAM_IVLEN, NULL),
    OSSL_PARAM_size_t(OSSL_CIPHER_PARAM_AEAD_TAGLEN, NULL),
    OSSL_PARAM_octet_string(OSSL_CIPHER_PARAM_IV, NULL, 0),
    OSSL_PARAM_octet_string(OSSL_CIPHER_PARAM_UPDATED_IV, NULL, 0),
    OSSL_PARAM_octet_string(OSSL_CIPHER_PARAM_AEAD_TAG, NULL, 0),
    OSSL_PARAM_size_t(OSSL_CIPHER_PARAM_AEAD_TLS1_AAD_PAD, NULL),
    OSSL_PARAM_octet_string(OSSL_CIPHER_PARAM_AEAD_TLS1_GET_IV_GEN, NULL, 0),
    OSSL_PARAM_END};

static bool get(cipher *self, OSSL_PARAM *param) {
  const provider *owner = self->context.owner;
  const gcm_state *gcm = &self->gcm;
  const size_t size = param->data_size;
  if (is_named(param, OSSL_CIPHER_PARAM_AEAD_TAG)) {
    if (!self->encrypts || !gcm->tag_size || gcm->stage != GCM_ENDED || !size || size > BLOCK) {
      return reject(self, PROV_R_INVALID_TAG);
    }
    return write_bytes(owner, param, gcm->tag, size);
  }
  if (is_named(param, OSSL_CIPHER_PARAM_AEAD_TAGLEN)) {
    return write_number(owner, param, gcm->tag_size ? gcm->tag_size : BLOCK);
  }
  if (is_named(param, OSSL_CIPHER_PARAM_AEAD_TLS1_AAD_PAD)) {
    return write_number(owner, param, BLOCK);
  }
  if (is_named(param, OSSL_CIPHER_PARAM_IV) || is_named(param, OSSL_CIPHER_PARAM_UPDATED_IV)) {
    return gcm->stage != GCM_NO_IV && write_bytes(owner, param, gcm->iv, self->iv_size);
  }
  if (is_named(param, OSSL_CIPHER_PARAM_AEAD_TLS1_GET_IV_GEN)) {
    param->return_size = size && size < self->iv_size ? size : self->iv_size;
    return check_bytes(owner, param) && send_iv(self, param->data, param->return_size);
  }
  return true;
}

static bool set_tag(cipher *self, const uint8_t *tag, size_t size) {
  if (self->encrypts || size < MIN_TAG_SIZE || size > BLOCK) {
    return reject(self, PROV_R_INVALID_TAG);
  }
  memcpy(self->gcm.tag, tag, self->gcm.tag_size = size);
  return true;
}

static bool set_iv_size(cipher *self, const OSSL_PARAM *param) {
  size_t size;
  if (!read_number(self->context.owner, param, &size)) return false;
  if (!is_iv_size(size)) return reject(self, PROV_R_INVALID_IV_LENGTH);
  if (size != self->iv_size && self->gcm.stage != GCM_NO_IV) self->gcm.stage = GCM_ENDED;
  self->iv_size = size;
  return true;
}

static const OSSL_PARAM settable[] = {
    OSSL_PARAM_size_t(OSSL_CIPHER_PARAM_AEAD_IVLEN, NULL),
    OSSL_PARAM_octet_string(OSSL_CIPHER_PARAM_AEAD_TAG, NULL, 0),
    OSSL_PARAM_octet_string(OSSL_CIPHER_PARAM_AEAD_TLS1_AAD, NULL, 0),
    OSSL_PARAM_octet_string(OSSL_CIPHER_PARAM_AEAD_TLS1_IV_FIXED, NULL, 0),
    OSSL_PARAM_octet_string(OSSL_CIPHER_PARAM_AEAD_TLS1_SET_IV_INV, NULL, 0),
    OSSL_PARAM_END};

static bool set(cipher *self, const OSSL_PARAM *param) {
  static const struct {
    const char *name;
    bool (*take)(cipher *self, const uint8_t *bytes, size_t size);
  } setters[] = {{OSSL_CIPHER_PARAM_AEAD_TAG, set_tag},
                 {OSSL_CIPHER_PARAM_AEAD_TLS1_AAD, set_record_header},
                 {OSSL_CIPHER_PARAM_AEAD_TLS1_IV_FIXED, set_fixed_part},
                 {OSSL_CIPHER_PARAM_AEAD_TLS1_SET_IV_INV, receive_iv}};
  for (size_t i = 0; i < COUNT(setters); ++i) {
    if (!is_named(param, setters[i].name)) continue;
    return check_bytes(self->context.owner, param) &&
           setters[i].take(self, param->data, param->data_size);
  }
  return !is_named(param, OSSL_CIPHER_PARAM_AEAD_IVLEN) || set_iv_size(self, param);
}

const cipher_mode gcm_mode = {.number = EVP_CIPH_GCM_MODE,
                              .block_size = 1,
                              .iv_size = USUAL_IV_SIZE,
                              .start = start,
                              .update = update,
                              .direct = direct,
                              .final = final,
                              .get = get,
                              .set = set,
                              .gettable = gettable,
                              .settable = settable};
