/* Linked into the provider for the measured process. It makes the EVP calls, and stands in for what
 * the Linux port gets from the bus, XRT and the clock. The port's lock and checks are real. */

#include "linux.h"
/* The system's headers come second. */
#include <openssl/evp.h>
#include <openssl/provider.h>
#include <sys/stat.h>

#define EXPORTED __attribute__((visibility("default")))
#define WRAPPER(name) __wrap_##name

void probe_pause(void);
void probe_resume(void);

/* In the order of evp_worker.py's. */
enum { READ, WRITE, NOW, SLEEP, SYNC, ALLOCATE, NOTHING, REAL_READ, REAL_WRITE, REAL_NOW };

EXPORTED int64_t (*evp_event)(int kind, uint64_t first, uint64_t second);
EXPORTED uint64_t evp_dma_address; /* of the last allocation */

static bool is_counting;

static int64_t event(int kind, uint64_t first, uint64_t second) {
  if (!is_counting) return evp_event(kind, first, second);
  probe_pause();
  const int64_t answer = evp_event(kind, first, second);
  probe_resume();
  return answer;
}

#define COUNTED(work)    \
  do {                   \
    is_counting = true;  \
    probe_resume();      \
    work;                \
    probe_pause();       \
    is_counting = false; \
  } while (0)

/* The stand-ins. */

#define STAND_IN __attribute__((noinline))

bool WRAPPER(aesha3_linux_map)(uint64_t address, uintptr_t *registers, linux_reason *why) {
  (void)why;
  *registers = (uintptr_t)address;
  return true;
}

void WRAPPER(aesha3_linux_unmap)(uintptr_t registers) { (void)registers; }

STAND_IN uint32_t WRAPPER(aesha3_linux_read)(uintptr_t address) {
  return (uint32_t)event(READ, address, 0);
}

STAND_IN void WRAPPER(aesha3_linux_write)(uintptr_t address, uint32_t value) {
  event(WRITE, address, value);
}

STAND_IN int64_t WRAPPER(aesha3_linux_now)(void) { return event(NOW, 0, 0); }

STAND_IN void WRAPPER(aesha3_linux_sleep)(int64_t microseconds) {
  event(SLEEP, (uint64_t)microseconds, 0);
}

bool WRAPPER(aesha3_linux_buffer_open)(linux_buffer *buffer, size_t size, linux_reason *why) {
  (void)why;
  uint8_t *memory = (uint8_t *)(uintptr_t)event(ALLOCATE, size, 0);
  *buffer = (linux_buffer){.memory = memory, .size = size, .address = evp_dma_address};
  return true;
}

STAND_IN bool WRAPPER(aesha3_linux_buffer_flush)(const linux_buffer *buffer, size_t offset,
                                                 size_t size) {
  (void)buffer, (void)offset;
  event(SYNC, size, 0);
  return true;
}

bool WRAPPER(aesha3_linux_buffer_invalidate)(const linux_buffer *buffer, size_t offset, size_t size)
    __attribute__((alias("__wrap_aesha3_linux_buffer_flush")));

/* On a board the process, and so the record, are root's. */

uid_t WRAPPER(geteuid)(void) { return 0; }

int __real_fstat64(int file, struct stat *status);

int WRAPPER(fstat64)(int file, struct stat *status) {
  const int result = __real_fstat64(file, status);
  status->st_uid = 0;
  return result;
}

/* Counts one stand-in alone, or what a board runs in its place. */

uint32_t __real_aesha3_linux_read(uintptr_t address);
void __real_aesha3_linux_write(uintptr_t address, uint32_t value);
int64_t __real_aesha3_linux_now(void);

EXPORTED void evp_trial(int kind) {
  uint32_t word = 0;
  switch (kind) {
    case READ: COUNTED(WRAPPER(aesha3_linux_read)(0)); break;
    case WRITE: COUNTED(WRAPPER(aesha3_linux_write)(0, 0)); break;
    case NOW: COUNTED(WRAPPER(aesha3_linux_now)()); break;
    case SLEEP: COUNTED(WRAPPER(aesha3_linux_sleep)(0)); break;
    case SYNC: COUNTED(WRAPPER(aesha3_linux_buffer_flush)(NULL, 0, 0)); break;
    case REAL_READ: COUNTED(__real_aesha3_linux_read((uintptr_t)&word)); break;
    case REAL_WRITE: COUNTED(__real_aesha3_linux_write((uintptr_t)&word, 0)); break;
    case REAL_NOW: COUNTED(__real_aesha3_linux_now()); break;
    default: COUNTED((void)0);
  }
}

/* The calls. Each returns false on a failure. */

static OSSL_LIB_CTX *library; /* with no other provider, so nothing can fall back */
static EVP_CIPHER_CTX *cipher;
static EVP_MD_CTX *digest;

EXPORTED bool evp_load(const char *provider) {
  library = OSSL_LIB_CTX_new();
  cipher = EVP_CIPHER_CTX_new();
  digest = EVP_MD_CTX_new();
  return library && cipher && digest && OSSL_PROVIDER_load(library, provider);
}

EXPORTED bool evp_start_cipher(const char *name, const uint8_t *key, const uint8_t *iv) {
  EVP_CIPHER *algorithm = EVP_CIPHER_fetch(library, name, NULL);
  const bool done = algorithm && EVP_EncryptInit_ex2(cipher, algorithm, key, iv, NULL);
  EVP_CIPHER_free(algorithm);
  return done;
}

EXPORTED bool evp_start_digest(const char *name) {
  EVP_MD *algorithm = EVP_MD_fetch(library, name, NULL);
  const bool done = algorithm && EVP_DigestInit_ex2(digest, algorithm, NULL);
  EVP_MD_free(algorithm);
  return done;
}

EXPORTED bool evp_update(const uint8_t *input, uint8_t *output, int size) {
  int written;
  bool done;
  COUNTED(done = EVP_EncryptUpdate(cipher, output, &written, input, size));
  return done;
}

/* A whole message under the same key, and its tag after it. */
EXPORTED bool evp_seal(const uint8_t *input, uint8_t *output, int size) {
  static const uint8_t nonce[12];
  int written;
  bool done;
  COUNTED(done = EVP_EncryptInit_ex2(cipher, NULL, NULL, nonce, NULL) &&
                 EVP_EncryptUpdate(cipher, output, &written, input, size) &&
                 EVP_EncryptFinal_ex(cipher, output + size, &written) &&
                 EVP_CIPHER_CTX_ctrl(cipher, EVP_CTRL_AEAD_GET_TAG, 16, output + size) > 0);
  return done;
}

EXPORTED bool evp_digest(const uint8_t *input, uint8_t *output, int size) {
  bool done;
  COUNTED(done = EVP_DigestInit_ex2(digest, NULL, NULL) &&
                 EVP_DigestUpdate(digest, input, (size_t)size) &&
                 EVP_DigestFinal_ex(digest, output, NULL));
  return done;
}
