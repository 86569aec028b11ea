/* Usage: program CONFIGURATION COMMAND SEED */

#include <openssl/provider.h>
#include <pthread.h>

#include "check.h"

#define SIZES(mode) "AES-128-" mode, "AES-192-" mode, "AES-256-" mode

const char *const cipher_names[] = {SIZES("ECB"),  SIZES("CBC"),  SIZES("CTR"),
                                    SIZES("GCM"),  SIZES("CFB"),  SIZES("OFB"),
                                    SIZES("CFB8"), "AES-128-XTS", "AES-256-XTS"};
const char *const digest_names[] = {"SHA3-224", "SHA3-256", "SHA3-384",
                                    "SHA3-512", "SHAKE128", "SHAKE256"};

OSSL_LIB_CTX *libraries[SIDES];
_Thread_local const char *subject = "";

static _Thread_local uint64_t state;
static struct {
  char name[16];
  size_t size, unsure;
} tallies[COUNT(cipher_names) + COUNT(digest_names) + 1];

void stop(const char *file, int line, const char *condition) {
  fprintf(stderr, "%s:%d: %s: %s\n", file, line, subject, condition);
  ERR_print_errors_fp(stderr);
  _Exit(1);
}

void seed(uint64_t value) { state = value; }

size_t below(size_t limit) {
  state = state * 6364136223846793005u + 1442695040888963407u;
  return (size_t)(state >> 33) % limit;
}

void fill(uint8_t *bytes, size_t size) {
  while (size--) *bytes++ = (uint8_t)below(256);
}

static void check_source(int side, const OSSL_PROVIDER *source) {
  CHECK(!strcmp(OSSL_PROVIDER_get0_name(source), side == OURS ? "aesha3" : "default"));
}

EVP_CIPHER *fetch_cipher(int side, const char *name) {
  EVP_CIPHER *cipher = EVP_CIPHER_fetch(libraries[side], subject = name, NULL);
  CHECK(cipher);
  check_source(side, EVP_CIPHER_get0_provider(cipher));
  return cipher;
}

EVP_MD *fetch_digest(int side, const char *name) {
  EVP_MD *digest = EVP_MD_fetch(libraries[side], subject = name, NULL);
  CHECK(digest);
  check_source(side, EVP_MD_get0_provider(digest));
  return digest;
}

void tally(const char *name, size_t size, size_t unsure) {
  static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&mutex);
  size_t at = 0;
  while (*tallies[at].name && strcmp(tallies[at].name, name)) ++at;
  strcpy(tallies[at].name, name);
  tallies[at].size += size;
  tallies[at].unsure += unsure;
  pthread_mutex_unlock(&mutex);
}

int main(int count, char **arguments) {
  static const struct {
    const char *name;
    void (*run)(void);
  } commands[] = {{"random_calls", random_calls},
                  {"vectors", vectors},
                  {"records", records},
                  {"connections", connections},
                  {"faults", faults},
                  {"threads", threads},
                  {"forks", forks},
                  {"secrets", secrets},
                  {"misuse", misuse},
                  {"random_bytes", random_bytes},
                  {"offers", offers}};
  CHECK(count == 4);
  for (int side = 0; side < SIDES; ++side) libraries[side] = OSSL_LIB_CTX_new();
  CHECK(OSSL_LIB_CTX_load_config(libraries[OURS], arguments[1]));
  seed(strtoull(arguments[3], NULL, 10));
  size_t at = 0;
  while (strcmp(commands[at].name, arguments[2])) CHECK(++at < COUNT(commands));
  commands[at].run();
  for (at = 0; *tallies[at].name; ++at) {
    printf("gave %s %zu %zu\n", tallies[at].name, tallies[at].size, tallies[at].unsure);
  }
  for (int side = 0; side < SIDES; ++side) OSSL_LIB_CTX_free(libraries[side]);
}
