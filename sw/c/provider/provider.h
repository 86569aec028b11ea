/* What the parts of the OpenSSL provider share. See docs/openssl.md.
 *
 * It uses OpenSSL's headers but links no libcrypto, so any OpenSSL from 3.0 on can load it, and
 * several in one process can. Functions that return `int` or `bool` give false on an error. */

#ifndef AESHA3_PROVIDER_H
#define AESHA3_PROVIDER_H

#include <openssl/core_dispatch.h>
#include <openssl/core_names.h>
#include <openssl/params.h>
#include <openssl/proverr.h>
#include <string.h>

#include "aesha3.h"

#define BLOCK AESHA3_BLOCK_SIZE
#define MAX_OFFERS 24 /* of ciphers, or of digests */
#define COUNT(array) (sizeof(array) / sizeof *(array))
#define CALL(id, function) {OSSL_FUNC_##id, (void (*)(void))(function)}

/* provider.c: one OpenSSL's view of the provider. */

typedef struct provider provider;

/* One algorithm, as OpenSSL and the ledger know it. */
typedef struct {
  const char *names; /* OpenSSL's, with colons between; the ledger takes the first */
  uint32_t needs;    /* bits of the ALGORITHMS register */
  const OSSL_DISPATCH *calls;
} algorithm;

/* Each ends with NULL. Before OpenSSL 3.4, SHAKE has a default length. */
extern const algorithm *const ciphers[], *const digests[], *const digests_before_3_4[];

/* Raises an error and returns false. Bad input takes the `PROV_R_` reason that it has with the
 * default provider, since programs test for those. */
bool refuse(const provider *owner, uint32_t reason);

/* The same for a fault of the device. */
bool fail(const provider *owner, const char *format, ...) __attribute__((format(printf, 2, 3)));

bool fill_randomly(const provider *owner, void *output, size_t size);

/* context.c: what every context starts with. */

typedef struct {
  const provider *owner;
  const algorithm *algorithm;
  size_t size;  /* of the whole context, which holds no pointer to itself */
  bool is_new;  /* the ledger has yet to count this message */
  bool is_lost; /* a fault has left a gap in this message, so the rest is refused */
} context;

void *context_new(const provider *owner, const algorithm *what, size_t size);
OSSL_FUNC_cipher_dupctx_fn context_copy;
OSSL_FUNC_cipher_freectx_fn context_free;
void context_restart(context *self);

/* Raises an error if the message is lost. */
bool context_is_whole(const context *self);

/* device.c: the process's one device, which contexts and threads take in turns. */

/* Tells whether there is one, with all of `needs`. The first call opens it. */
bool device_has(uint32_t needs);

/* Returns the device, or NULL with an error raised. Follow success with `device_give`. */
aesha3_device *device_take(context *user);

/* Counts a call of `size` bytes, or raises its error. A wrong tag is false with no error. */
bool device_give(context *user, aesha3_error error, size_t size);

/* ledger.c: totals for the report. The caller holds the device's lock. */

typedef struct {
  uint64_t calls, bytes, transfers, cycles, objects;
} totals;

/* Starts this process's file, if a report is wanted. */
void ledger_open(void);

/* Drops the parent's file, in a forked child. */
void ledger_forget(void);

bool ledger_is_open(void);
void ledger_add(const algorithm *what, const totals *amounts);

/* Records why the provider offers nothing. */
void ledger_explain(const char *reason);

/* trace.c: waveforms of the simulator. The caller holds the device's lock. */

/* Starts this process's file, if traces are wanted, and tells whether it did. */
bool trace_start(aesha3_device *device);
void trace_end(aesha3_device *device);

/* params.c: OSSL_PARAM, without libcrypto. A wrong type or too little room raises an error. */

#define EACH_PARAM(param, params) for (param = params; param && param->key; ++param)

static inline bool is_named(const OSSL_PARAM *param, const char *name) {
  return param->key[0] == name[0] && !strcmp(param->key, name);
}

typedef struct {
  const char *name;
  size_t value;
} named_number;

bool read_number(const provider *owner, const OSSL_PARAM *param, size_t *value);
bool check_bytes(const provider *owner, const OSSL_PARAM *param);
bool write_number(const provider *owner, OSSL_PARAM *param, size_t value);
bool write_text(const provider *owner, OSSL_PARAM *param, const char *text);

/* Gives a copy or a pointer, whichever is asked for. */
bool write_bytes(const provider *owner, OSSL_PARAM *param, const void *bytes, size_t size);

/* Answers those of `params` that are among `numbers`, which ends with a NULL name. */
bool write_numbers(const provider *owner, OSSL_PARAM *params, const named_number *numbers);

#endif
