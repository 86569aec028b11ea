/* SHA-3 and SHAKE. */

#include <stdlib.h>

#include "provider.h"

/* Newer than OpenSSL 3.0's headers. A release that does not know a call ignores it. */
#ifndef OSSL_FUNC_DIGEST_SQUEEZE
#define OSSL_FUNC_DIGEST_SQUEEZE 14
#endif

#define NO_LENGTH SIZE_MAX
#define MOST_GATHERED 1024 /* copying this much costs less than a transfer */

typedef struct {
  algorithm algorithm;
  aesha3_algorithm sponge;
  size_t bits;
} digest_kind;

typedef struct {
  context context;
  size_t length;
  aesha3_hash hash;
  uint8_t *input; /* short pieces wait here; it is apart, since most messages never need it */
  size_t gathered;
} digest;

static const digest_kind *kind_of(const digest *self) {
  return (const digest_kind *)self->context.algorithm;
}

static bool is_shake(const digest_kind *kind) { return kind->sponge >= AESHA3_SHAKE128; }

static void *new_digest(const provider *owner, const digest_kind *kind, size_t length) {
  digest *self = context_new(owner, &kind->algorithm, sizeof *self);
  if (self) self->length = length ? length : NO_LENGTH;
  return self;
}

static void drop_gathered(digest *self) {
  if (self->gathered) aesha3_wipe(self->input, self->gathered);
  self->gathered = 0;
}

static bool gather(digest *self, const uint8_t *data, size_t size) {
  if (!self->input && !(self->input = malloc(MOST_GATHERED))) return false;
  memcpy(self->input + self->gathered, data, size);
  self->gathered += size;
  return true;
}

static void free_digest(void *opaque) {
  digest *self = opaque;
  if (!self) return;
  drop_gathered(self);
  free(self->input);
  context_free(self);
}

static void *copy_digest(void *opaque) {
  const digest *self = opaque;
  digest *copy = context_copy(opaque);
  if (!copy) return NULL;
  copy->input = NULL;
  copy->gathered = 0;
  if (!self->gathered || gather(copy, self->input, self->gathered)) return copy;
  context_free(copy);
  return NULL;
}

static size_t rate_of(const digest_kind *kind) { return 200 - kind->bits / 4; }

static int get_constants(OSSL_PARAM params[], const digest_kind *kind, size_t length) {
  const named_number numbers[] = {{OSSL_DIGEST_PARAM_BLOCK_SIZE, rate_of(kind)},
                                  {OSSL_DIGEST_PARAM_SIZE, length},
                                  {OSSL_DIGEST_PARAM_XOF, is_shake(kind)},
                                  {OSSL_DIGEST_PARAM_ALGID_ABSENT, 1},
                                  {0}};
  return write_numbers(NULL, params, numbers);
}

static const OSSL_PARAM *list_constants(void *owner) {
  static const OSSL_PARAM params[] = {
      OSSL_PARAM_size_t(OSSL_DIGEST_PARAM_BLOCK_SIZE, NULL),
      OSSL_PARAM_size_t(OSSL_DIGEST_PARAM_SIZE, NULL), OSSL_PARAM_int(OSSL_DIGEST_PARAM_XOF, NULL),
      OSSL_PARAM_int(OSSL_DIGEST_PARAM_ALGID_ABSENT, NULL), OSSL_PARAM_END};
  (void)owner;
  return params;
}

static const OSSL_PARAM *list_lengths(void *self, void *owner) {
  static const OSSL_PARAM params[] = {OSSL_PARAM_size_t(OSSL_DIGEST_PARAM_XOFLEN, NULL),
                                      OSSL_PARAM_size_t(OSSL_DIGEST_PARAM_SIZE, NULL),
                                      OSSL_PARAM_END};
  (void)self, (void)owner;
  return params;
}

static int set_length(void *opaque, const OSSL_PARAM params[]) {
  digest *self = opaque;
  const OSSL_PARAM *param;
  EACH_PARAM(param, params) {
    if (is_named(param, OSSL_DIGEST_PARAM_XOFLEN) || is_named(param, OSSL_DIGEST_PARAM_SIZE)) {
      if (!read_number(self->context.owner, param, &self->length)) return false;
    }
  }
  return true;
}

static int get_length(void *opaque, OSSL_PARAM params[]) {
  const digest *self = opaque;
  const named_number numbers[] = {
      {OSSL_DIGEST_PARAM_XOFLEN, self->length}, {OSSL_DIGEST_PARAM_SIZE, self->length}, {0}};
  return write_numbers(self->context.owner, params, numbers);
}

static int init(void *opaque, const OSSL_PARAM params[]) {
  digest *self = opaque;
  context_restart(&self->context);
  drop_gathered(self);
  if (aesha3_hash_init(&self->hash, kind_of(self)->sponge) != AESHA3_OK) return false;
  return !is_shake(kind_of(self)) || set_length(self, params);
}

static aesha3_error send_gathered(aesha3_device *device, digest *self) {
  if (!self->gathered) return AESHA3_OK;
  const aesha3_error error = aesha3_hash_update(device, &self->hash, self->input, self->gathered);
  drop_gathered(self);
  return error;
}

/* Not what the library itself holds, nor HMAC's key block, whose context is copied many times. */
static bool should_gather(const digest *self, size_t size) {
  if (!size || size > MOST_GATHERED - self->gathered) return false;
  if (self->gathered) return true;
  const size_t rate = rate_of(kind_of(self));
  return self->hash.sponge && !self->hash.squeezing && self->hash.held + size >= rate &&
         size != rate;
}

static aesha3_error absorb(aesha3_device *device, digest *self, const uint8_t *data, size_t size) {
  if (should_gather(self, size) && gather(self, data, size)) return AESHA3_OK;
  const aesha3_error error = size ? send_gathered(device, self) : AESHA3_OK;
  return error != AESHA3_OK ? error : aesha3_hash_update(device, &self->hash, data, size);
}

static int update(void *opaque, const unsigned char *data, size_t size) {
  digest *self = opaque;
  aesha3_device *device = device_take(&self->context);
  return device && device_give(&self->context, absorb(device, self, data, size), size);
}

static int final(void *opaque, unsigned char *output, size_t *written, size_t room) {
  digest *self = opaque;
  if (self->length == NO_LENGTH) return refuse(self->context.owner, PROV_R_INVALID_DIGEST_LENGTH);
  /* OpenSSL 3.0 gives SHAKE's default length as the room, whatever length the caller has set. */
  if (!is_shake(kind_of(self)) && room < self->length) {
    return refuse(self->context.owner, PROV_R_OUTPUT_BUFFER_TOO_SMALL);
  }
  *written = room ? self->length : 0;
  aesha3_device *device = device_take(&self->context);
  if (!device) return false;
  const aesha3_error error =
      aesha3_hash_final_with(device, &self->hash, self->input, self->gathered, output, *written);
  drop_gathered(self);
  return device_give(&self->context, error, 0);
}

static int squeeze(void *opaque, unsigned char *output, size_t *written, size_t size) {
  digest *self = opaque;
  *written = size;
  aesha3_device *device = device_take(&self->context);
  if (!device) return false;
  aesha3_error error = send_gathered(device, self);
  if (error == AESHA3_OK) error = aesha3_shake_read(device, &self->hash, output, size);
  return device_give(&self->context, error, 0);
}

#define SHAKE_CALLS                                                                            \
  CALL(DIGEST_SQUEEZE, squeeze), CALL(DIGEST_SET_CTX_PARAMS, set_length),                      \
      CALL(DIGEST_GET_CTX_PARAMS, get_length), CALL(DIGEST_SETTABLE_CTX_PARAMS, list_lengths), \
      CALL(DIGEST_GETTABLE_CTX_PARAMS, list_lengths),

/* OpenSSL does not tell these two calls which algorithm is meant, so each has its own. */
#define DIGEST(id, names, sponge, bits, length, more_calls)                                     \
  static const digest_kind id;                                                                  \
  static void *id##_new(void *owner) { return new_digest(owner, &id, length); }                 \
  static int id##_constants(OSSL_PARAM params[]) { return get_constants(params, &id, length); } \
  static const OSSL_DISPATCH id##_calls[] = {CALL(DIGEST_NEWCTX, id##_new),                     \
                                             CALL(DIGEST_GET_PARAMS, id##_constants),           \
                                             CALL(DIGEST_GETTABLE_PARAMS, list_constants),      \
                                             CALL(DIGEST_DUPCTX, copy_digest),                  \
                                             CALL(DIGEST_FREECTX, free_digest),                 \
                                             CALL(DIGEST_INIT, init),                           \
                                             CALL(DIGEST_UPDATE, update),                       \
                                             CALL(DIGEST_FINAL, final),                         \
                                             more_calls{0, NULL}};                              \
  static const digest_kind id = {{names, AESHA3_ALGORITHMS_SHA3_MASK, id##_calls}, sponge, bits}

#define OID ":2.16.840.1.101.3.4.2."
#define SHA3(bits, arc) \
  DIGEST(sha3_##bits, "SHA3-" #bits OID #arc, AESHA3_SHA3_##bits, bits, bits / 8, )
#define SHAKE(id, bits, arc, length) \
  DIGEST(id, "SHAKE-" #bits ":SHAKE" #bits OID #arc, AESHA3_SHAKE##bits, bits, length, SHAKE_CALLS)

SHA3(224, 7);
SHA3(256, 8);
SHA3(384, 9);
SHA3(512, 10);
SHAKE(shake128, 128, 11, 0);
SHAKE(shake256, 256, 12, 0);
SHAKE(sized_shake128, 128, 11, 16);
SHAKE(sized_shake256, 256, 12, 32);

#define ALL_SHA3 &sha3_224.algorithm, &sha3_256.algorithm, &sha3_384.algorithm, &sha3_512.algorithm

const algorithm *const digests[] = {ALL_SHA3, &shake128.algorithm, &shake256.algorithm, NULL};
const algorithm *const digests_before_3_4[] = {ALL_SHA3, &sized_shake128.algorithm,
                                               &sized_shake256.algorithm, NULL};
