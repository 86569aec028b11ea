/* The entry point: what the provider offers, and its way to OpenSSL's error queue. */

#include "provider.h"

#include <openssl/err.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/random.h>

#define REASON_DEVICE 1
#define REASON_RANDOM 2

struct provider {
  const OSSL_CORE_HANDLE *core;
  OSSL_FUNC_core_new_error_fn *new_error;
  OSSL_FUNC_core_vset_error_fn *set_error;
  OSSL_ALGORITHM ciphers[MAX_OFFERS + 1], digests[MAX_OFFERS + 1];
};

static bool raise_with(const provider *owner, uint32_t reason, const char *format, va_list values) {
  if (owner) { /* an algorithm's constants are asked for without one */
    owner->new_error(owner->core);
    owner->set_error(owner->core, reason, format, values);
  }
  return false;
}

static bool raise_error(const provider *owner, uint32_t reason, const char *format, ...) {
  va_list values;
  va_start(values, format);
  raise_with(owner, reason, format, values);
  va_end(values);
  return false;
}

bool refuse(const provider *owner, uint32_t reason) {
  return raise_error(owner, (uint32_t)ERR_PACK(ERR_LIB_PROV, 0, reason), NULL);
}

bool fail(const provider *owner, const char *format, ...) {
  va_list values;
  va_start(values, format);
  raise_with(owner, REASON_DEVICE, format, values);
  va_end(values);
  return false;
}

bool fill_randomly(const provider *owner, void *output, size_t size) {
  return !getentropy(output, size) || raise_error(owner, REASON_RANDOM, NULL);
}

static const OSSL_ITEM *reason_texts(void *self) {
  static char device[] = "aesha3 device error", random[] = "the kernel gave no random bytes";
  static const OSSL_ITEM texts[] = {{REASON_DEVICE, device}, {REASON_RANDOM, random}, {0, NULL}};
  (void)self;
  return texts;
}

static const OSSL_ALGORITHM *offers(void *self, int operation, int *no_cache) {
  const provider *owner = self;
  *no_cache = 0;
  if (operation == OSSL_OP_CIPHER) return owner->ciphers;
  return operation == OSSL_OP_DIGEST ? owner->digests : NULL;
}

static const OSSL_PARAM *gettable(void *self) {
  static const OSSL_PARAM params[] = {OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_NAME, NULL, 0),
                                      OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_VERSION, NULL, 0),
                                      OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_BUILDINFO, NULL, 0),
                                      OSSL_PARAM_int(OSSL_PROV_PARAM_STATUS, NULL), OSSL_PARAM_END};
  (void)self;
  return params;
}

static int get_params(void *self, OSSL_PARAM params[]) {
  OSSL_PARAM *param;
  EACH_PARAM(param, params) {
    const char *text = is_named(param, OSSL_PROV_PARAM_NAME)        ? "aesha3 coprocessor"
                       : is_named(param, OSSL_PROV_PARAM_VERSION)   ? AESHA3_PROVIDER_VERSION
                       : is_named(param, OSSL_PROV_PARAM_BUILDINFO) ? OPENSSL_VERSION_TEXT
                                                                    : NULL;
    if (text && !write_text(self, param, text)) return false;
  }
  return write_numbers(self, params, (named_number[]){{OSSL_PROV_PARAM_STATUS, 1}, {0}});
}

static void list_offers(OSSL_ALGORITHM *offer, const algorithm *const *candidates) {
  for (; *candidates; ++candidates) {
    const algorithm *each = *candidates;
    if (!device_has(each->needs)) continue;
    *offer++ = (OSSL_ALGORITHM){each->names, "provider=aesha3", each->calls, NULL};
  }
}

static bool is_before_3_4(const OSSL_CORE_HANDLE *core, OSSL_FUNC_core_get_params_fn *ask) {
  char *version = NULL;
  OSSL_PARAM params[] = {OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_CORE_VERSION, &version, 0),
                         OSSL_PARAM_END};
  return ask(core, params) && version && strverscmp(version, "3.4") < 0;
}

/* Without a device this still succeeds, and offers nothing: a failure here would make OpenSSL drop
 * the rest of its configuration. */
__attribute__((visibility("default"))) int OSSL_provider_init(const OSSL_CORE_HANDLE *core,
                                                              const OSSL_DISPATCH *in,
                                                              const OSSL_DISPATCH **out,
                                                              void **result) {
  static const OSSL_DISPATCH calls[] = {CALL(PROVIDER_TEARDOWN, free),
                                        CALL(PROVIDER_QUERY_OPERATION, offers),
                                        CALL(PROVIDER_GETTABLE_PARAMS, gettable),
                                        CALL(PROVIDER_GET_PARAMS, get_params),
                                        CALL(PROVIDER_GET_REASON_STRINGS, reason_texts),
                                        {0, NULL}};
  provider *self = calloc(1, sizeof *self);
  if (!self) return false;
  self->core = core;
  bool is_old = false;
  for (; in->function_id; ++in) {
    switch (in->function_id) {
      case OSSL_FUNC_CORE_NEW_ERROR: self->new_error = OSSL_FUNC_core_new_error(in); break;
      case OSSL_FUNC_CORE_VSET_ERROR: self->set_error = OSSL_FUNC_core_vset_error(in); break;
      case OSSL_FUNC_CORE_GET_PARAMS:
        is_old = is_before_3_4(core, OSSL_FUNC_core_get_params(in));
        break;
    }
  }
  list_offers(self->ciphers, ciphers);
  list_offers(self->digests, is_old ? digests_before_3_4 : digests);
  *out = calls;
  *result = self;
  return true;
}
