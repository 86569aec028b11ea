/* What belongs to the process: threads, forks, faults, leftover secrets and the random generator.
 */

#include <dlfcn.h>
#include <openssl/provider.h>
#include <openssl/rand.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

#include "aesha3_sim.h"
#include "check.h"

#define TEXT_SIZE 1040 /* more than a digest gathers */

static bool is_digest(const char *name) { return !strncmp(name, "SHA", 3); }

static const char *any_name(size_t index) {
  return index < COUNT(cipher_names) ? cipher_names[index]
                                     : digest_names[index - COUNT(cipher_names)];
}

#define NAMES (COUNT(cipher_names) + COUNT(digest_names))

static void *compare_some(void *start) {
  seed((uintptr_t)start);
  for (int round = 0; round < 12; ++round) {
    const char *name = any_name(below(NAMES));
    (is_digest(name) ? compare_digest : compare_cipher)(name);
  }
  return NULL;
}

void threads(void) {
  pthread_t workers[4];
  for (size_t i = 0; i < COUNT(workers); ++i) {
    CHECK(!pthread_create(&workers[i], NULL, compare_some, (void *)below(1u << 30)));
  }
  for (size_t i = 0; i < COUNT(workers); ++i) pthread_join(workers[i], NULL);
}

/* A message of any algorithm, in steps. */
typedef struct {
  EVP_CIPHER_CTX *cipher;
  EVP_MD_CTX *digest;
  uint8_t output[2 * TEXT_SIZE + 32];
  int size;
} job;

static void start(job *self, int side, const char *name, const uint8_t *key) {
  static const uint8_t iv[16] = {1};
  *self = (job){self->cipher, self->digest, {0}, 0};
  if (is_digest(name)) {
    EVP_MD *digest = fetch_digest(side, name);
    if (!self->digest) self->digest = EVP_MD_CTX_new();
    CHECK(EVP_DigestInit_ex2(self->digest, digest, NULL));
    EVP_MD_free(digest);
  } else {
    EVP_CIPHER *cipher = self->cipher ? NULL : fetch_cipher(side, name);
    if (cipher) self->cipher = EVP_CIPHER_CTX_new();
    CHECK(EVP_EncryptInit_ex2(self->cipher, cipher, key, iv, NULL));
    EVP_CIPHER_free(cipher);
  }
}

static bool add(job *self, const uint8_t *text) {
  if (self->digest) return EVP_DigestUpdate(self->digest, text, TEXT_SIZE);
  int size = 0;
  const bool succeeded =
      EVP_EncryptUpdate(self->cipher, self->output + self->size, &size, text, TEXT_SIZE);
  self->size += size;
  return succeeded;
}

static bool finish(job *self) {
  uint8_t *end = self->output + self->size;
  int size;
  if (self->digest) return EVP_DigestFinal_ex(self->digest, end, NULL);
  return EVP_EncryptFinal_ex(self->cipher, end, &size) &&
         (EVP_CIPHER_CTX_get_mode(self->cipher) != EVP_CIPH_GCM_MODE ||
          EVP_CIPHER_CTX_ctrl(self->cipher, EVP_CTRL_AEAD_GET_TAG, 16, end) > 0);
}

static void drop(job *self) {
  EVP_CIPHER_CTX_free(self->cipher);
  EVP_MD_CTX_free(self->digest);
}

static bool agree(const job jobs[SIDES]) {
  return !memcmp(jobs[OURS].output, jobs[THEIRS].output, sizeof jobs->output);
}

static atomic_bool is_over;

/* It takes none of OpenSSL's locks, which a child could inherit, and is nearly always in ours. */
static void *keep_busy(void *busy) {
  uint8_t text[TEXT_SIZE] = {0};
  while (!is_over) {
    CHECK(add(busy, text));
    tally("SHA3-512", TEXT_SIZE, 0);
    usleep(100);
  }
  return NULL;
}

/* Parent and child both finish a message begun before the fork. */
void forks(void) {
  static const char *const names[] = {"AES-128-CTR", "AES-192-CBC", "AES-256-GCM", "SHA3-256"};
  uint8_t text[TEXT_SIZE];
  fill(text, sizeof text);
  job busy = {0};
  start(&busy, OURS, "SHA3-512", NULL);
  pthread_t worker;
  CHECK(!pthread_create(&worker, NULL, keep_busy, &busy));
  for (size_t i = 0; i < COUNT(names); ++i) {
    job jobs[SIDES] = {0};
    for (int side = 0; side < SIDES; ++side) {
      start(&jobs[side], side, names[i], text);
      CHECK(add(&jobs[side], text));
    }
    const pid_t child = fork();
    CHECK(child >= 0);
    if (!child) alarm(30);
    for (int side = 0; side < SIDES; ++side) CHECK(add(&jobs[side], text) && finish(&jobs[side]));
    CHECK(agree(jobs));
    if (!child) _exit(0);
    int status;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
    tally(names[i], 3 * TEXT_SIZE, 0);
    for (int side = 0; side < SIDES; ++side) drop(&jobs[side]);
  }
  is_over = true;
  pthread_join(worker, NULL);
  drop(&busy);
}

/* Calls one of the simulator's controls, through ../watched_simulator.c. */
#define SIMULATOR(function, ...)                                                \
  do {                                                                          \
    void *library = dlopen(getenv("AESHA3_SIMULATOR"), RTLD_NOW | RTLD_NOLOAD); \
    aesha3_sim **opened = dlsym(library, "opened_simulator");                   \
    ((__typeof__(function) *)dlsym(library, #function))(*opened, __VA_ARGS__);  \
    dlclose(library);                                                           \
  } while (0)

/* A fault either does no harm or is an error, after which the message cannot be finished. */
static void survive_fault(const char *name, aesha3_sim_channel channel, aesha3_sim_fault fault) {
  uint8_t text[TEXT_SIZE];
  fill(text, sizeof text);
  job jobs[SIDES] = {0}, *ours = &jobs[OURS];
  for (int side = 0; side < SIDES; ++side) start(&jobs[side], side, name, text);
  CHECK(add(&jobs[THEIRS], text) && finish(&jobs[THEIRS]));
  SIMULATOR(aesha3_sim_inject, channel, fault, below(4));
  const bool is_added = add(ours, text);
  if (!is_added || !finish(ours)) {
    const char *cause;
    const unsigned long error = ERR_get_error_all(NULL, NULL, NULL, &cause, NULL);
    printf("fault %d %d %s: %s\n", (int)channel, (int)fault, ERR_reason_error_string(error), cause);
    CHECK(is_added || (!add(ours, text) && !finish(ours)));
    ERR_clear_error();
    start(ours, OURS, name, text);
    CHECK(add(ours, text) && finish(ours));
  }
  SIMULATOR(aesha3_sim_inject, channel, AESHA3_SIM_NO_FAULT, 0);
  CHECK(agree(jobs));
  tally(name, 2 * TEXT_SIZE, TEXT_SIZE);
  for (int side = 0; side < SIDES; ++side) drop(&jobs[side]);
}

void faults(void) {
  static const char *const names[] = {"AES-128-ECB", "AES-128-CBC", "AES-192-CTR", "AES-256-GCM",
                                      "AES-128-XTS", "AES-128-CFB", "AES-128-OFB", "SHA3-256"};
  for (aesha3_sim_channel channel = AESHA3_SIM_SEND; channel <= AESHA3_SIM_RECEIVE; ++channel) {
    for (aesha3_sim_fault fault = AESHA3_SIM_INTERNAL_ERROR; fault <= AESHA3_SIM_EARLY_TLAST;
         ++fault) {
      /* Waiting out a time-out is slow in simulation, so those faults meet one algorithm. */
      const bool is_slow = fault >= AESHA3_SIM_HANG;
      const size_t chosen = below(COUNT(names));
      for (size_t i = 0; i < COUNT(names); ++i) {
        if (!is_slow || i == chosen) survive_fault(names[i], channel, fault);
      }
    }
  }
}

/* Counts the places in writable memory that hold 8 bytes of the key, given with its bits flipped.
 */
static size_t count_traces(const uint8_t *flipped, size_t size) {
  FILE *maps = fopen("/proc/self/maps", "r");
  size_t count = 0;
  bool starts[256] = {0};
  for (size_t at = 0; at < size; at += 8) starts[flipped[at] ^ 0xFF] = true;
  char line[512], access[5];
  for (uintptr_t first, end; fgets(line, sizeof line, maps);) {
    if (sscanf(line, "%lx-%lx %4s", &first, &end, access) != 3 || access[1] != 'w') continue;
    for (const uint8_t *place = (uint8_t *)first; place + 8 <= (uint8_t *)end; ++place) {
      for (size_t at = 0; starts[*place] && at < size; at += 8) {
        size_t same = 0;
        while (same < 8 && (place[same] ^ flipped[at + same]) == 0xFF) ++same;
        count += same == 8;
      }
    }
  }
  fclose(maps);
  return count;
}

/* The provider is still loaded while memory is searched. A digest's secret is its message. */
void secrets(void) {
  for (size_t i = 0; i < NAMES; i += i < COUNT(cipher_names) ? 3 : 4) {
    uint8_t flipped[32], secret[TEXT_SIZE], zeros[TEXT_SIZE] = {0};
    fill(flipped, sizeof flipped);
    for (size_t at = 0; at < sizeof secret; ++at) {
      ((volatile uint8_t *)secret)[at] =
          (uint8_t)~((volatile uint8_t *)flipped)[at % sizeof flipped];
    }
    job ours = {0};
    start(&ours, OURS, any_name(i), secret);
    CHECK(add(&ours, ours.digest ? secret : zeros));
    if (ours.digest) CHECK(EVP_DigestUpdate(ours.digest, secret, 500));
    OPENSSL_cleanse(secret, sizeof secret);
    CHECK(count_traces(flipped, sizeof flipped) > 0);
    if (i % 2) CHECK(finish(&ours));
    drop(&ours);
    SIMULATOR(aesha3_sim_run, 100); /* a board's clock never stops */
    CHECK(count_traces(flipped, sizeof flipped) == 0);
    tally(any_name(i), TEXT_SIZE + (ours.digest ? 500 : 0), 0);
  }
}

void random_bytes(void) {
  uint8_t bytes[1000];
  CHECK(RAND_bytes_ex(libraries[OURS], bytes, sizeof bytes, 0) > 0);
  CHECK(RAND_priv_bytes_ex(libraries[OURS], bytes, sizeof bytes, 0) > 0);
}

void offers(void) {
  CHECK(OSSL_PROVIDER_available(libraries[OURS], "aesha3"));
  for (size_t i = 0; i < NAMES; ++i) {
    EVP_MD *digest = EVP_MD_fetch(libraries[OURS], any_name(i), "provider=aesha3");
    EVP_CIPHER *cipher = EVP_CIPHER_fetch(libraries[OURS], any_name(i), "provider=aesha3");
    if (digest || cipher) printf("offers %s\n", any_name(i));
    EVP_MD_free(digest);
    EVP_CIPHER_free(cipher);
  }
}
