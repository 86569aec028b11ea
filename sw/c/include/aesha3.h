/* The C library of the aesha3 IP: AES, SHA-3 and SHAKE. See docs/baremetal.md.
 *
 * Calls block, and those on one device must not overlap. The device keeps nothing between calls,
 * so any number of contexts can take turns on it, and assignment copies one. A call that fails
 * leaves its context as it was, and `progress` tells of its output; the device is then ready again.
 * A structure's members are the driver's own unless its comment says otherwise. */

#ifndef AESHA3_H
#define AESHA3_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "aesha3_layout.h"
#include "aesha3_port.h"

#ifdef __cplusplus
extern "C" {
#endif

#define AESHA3_CHECKED __attribute__((warn_unused_result))

#define AESHA3_BLOCK_SIZE 16
#define AESHA3_ALIGNMENT 64 /* a whole cache line on both CPUs */
#define AESHA3_MIN_BUFFER_SIZE 1536
#define AESHA3_GCM_MAX_SIZE ((UINT64_C(1) << 36) - 32) /* of one message's text */
#define AESHA3_XTS_MAX_SIZE (1u << 24)                 /* of one data unit */

const char *aesha3_error_text(aesha3_error error);

/* Zeroes a key or context, in a way that the compiler cannot remove. */
void aesha3_wipe(void *memory, size_t size);

/* Compares MACs or keys, in the same time wherever they differ. */
bool aesha3_are_equal(const void *left, const void *right, size_t size);

/* The device. */

/* The caller fills this in. */
typedef struct {
  uintptr_t registers;      /* the IP's base address */
  uintptr_t dma;            /* the AXI DMA's, or 0 to use the IP's register window */
  unsigned dma_length_bits; /* the width of its length registers, 10 to 26 */
  void *buffer;             /* the driver's until it is closed; aligned, in the DMA's reach */
  size_t buffer_size;
  const aesha3_port *port; /* null on bare metal, for the functions of aesha3_platform.h */
} aesha3_config;

typedef struct {
  /* The caller may read these: the registers as the last failed transfer left them. */
  struct {
    uint32_t status, send_status, receive_status;
  } failure;

  /* And these, after an AES call: `completed` bytes of its output are right, the next `spoiled` are
   * undefined, and the rest are as they were. */
  struct {
    size_t completed, spoiled;
  } progress;

  /* And these: the batches sent, and the cycles of those that ended well. Cycles cost two register
   * reads a batch, so they are counted only once the caller has set `counts_cycles`. */
  struct {
    uint64_t transfers, cycles;
  } counters;
  bool counts_cycles;

  aesha3_port port;
  const struct aesha3_link *link;
  uintptr_t registers, dma;
  uint32_t timeout_ticks;
  uint32_t healthy_status;
  uint32_t algorithms, slots;
  bool needs_reset;
  uint8_t *buffer;
  size_t area_size; /* a third of the buffer */

  /* The call under way, and its batch. */
  bool entered, in_batch, copies_results, sending;
  uint32_t first_cycle;
  uint8_t *results;
  size_t results_size, received;
} aesha3_device;

/* Checks the IP's identity, and resets it and the DMA from whatever state they are in. */
AESHA3_CHECKED aesha3_error aesha3_open(aesha3_device *device, const aesha3_config *config);

/* Resets and wipes the IP, and gives up the port. It closes even on an error. */
aesha3_error aesha3_close(aesha3_device *device);

/* Returns the cycles that the IP has spent on batches since its last hard reset; 0 if closed. */
uint64_t aesha3_busy_cycles(const aesha3_device *device);

/* Tells whether the IP has all of `mask`, made of `AESHA3_ALGORITHMS_*_MASK`; false if closed. */
bool aesha3_has(const aesha3_device *device, uint32_t mask);

/* Tells whether the IP was built with AES; false if closed. */
bool aesha3_has_aes(const aesha3_device *device);

/* Tells whether it was built with GCM too; false if closed. */
bool aesha3_has_gcm(const aesha3_device *device);

/* Tells whether its hash core is SHA-3, the only kind that this driver uses; false if closed. */
bool aesha3_has_sha3(const aesha3_device *device);

/* AES. A key has 16, 24 or 32 bytes. `output` is either `input` itself or apart from it. */

AESHA3_CHECKED aesha3_error aesha3_ecb_encrypt(aesha3_device *device, const void *key,
                                               size_t key_size, const void *input, void *output,
                                               size_t size);
AESHA3_CHECKED aesha3_error aesha3_ecb_decrypt(aesha3_device *device, const void *key,
                                               size_t key_size, const void *input, void *output,
                                               size_t size);

typedef struct {
  uint8_t key[32], first_block[AESHA3_BLOCK_SIZE];
  size_t key_size, counter_size;
  uint64_t position;
  uint8_t keystream[AESHA3_BLOCK_SIZE]; /* within a block, it ends with the keystream still due */
} aesha3_ctr;

/* The last `counter_size` bytes of the 16-byte block, 1 to 16, are a big-endian counter that wraps
 * within them. */
AESHA3_CHECKED aesha3_error aesha3_ctr_init(aesha3_ctr *ctr, const void *key, size_t key_size,
                                            const void *first_block, size_t counter_size);

/* Encrypts or decrypts the next `size` bytes. Refuses to use a counter value twice. */
AESHA3_CHECKED aesha3_error aesha3_ctr_crypt(aesha3_device *device, aesha3_ctr *ctr,
                                             const void *input, void *output, size_t size);

/* Gives the counter block for byte `position` of the keystream. `ctr->position` is the next. */
void aesha3_ctr_block(const aesha3_ctr *ctr, uint64_t position, uint8_t block[AESHA3_BLOCK_SIZE]);

/* The caller may read `iv`, which is the next block's. */
typedef struct {
  uint8_t key[32], iv[AESHA3_BLOCK_SIZE];
  size_t key_size;
} aesha3_cbc;

/* The IV has 16 bytes. It may be the context's own, to go on under another key. */
AESHA3_CHECKED aesha3_error aesha3_cbc_init(aesha3_cbc *cbc, const void *key, size_t key_size,
                                            const void *iv);

/* Each takes the message's next whole blocks. Padding is the caller's. */
AESHA3_CHECKED aesha3_error aesha3_cbc_encrypt(aesha3_device *device, aesha3_cbc *cbc,
                                               const void *input, void *output, size_t size);
AESHA3_CHECKED aesha3_error aesha3_cbc_decrypt(aesha3_device *device, aesha3_cbc *cbc,
                                               const void *input, void *output, size_t size);

/* CFB and OFB take pieces of any size, and a 16-byte IV. The caller may read `chain.iv`, which is
 * the feedback register, and `used`, which counts the bytes of an unfinished block. */

typedef struct {
  aesha3_cbc chain;
  size_t used, segment_size;
} aesha3_cfb;

/* `segment_size` is in bytes: 16 for CFB128, or 1 for CFB8. */
AESHA3_CHECKED aesha3_error aesha3_cfb_init(aesha3_cfb *cfb, const void *key, size_t key_size,
                                            const void *iv, size_t segment_size);
AESHA3_CHECKED aesha3_error aesha3_cfb_encrypt(aesha3_device *device, aesha3_cfb *cfb,
                                               const void *input, void *output, size_t size);
AESHA3_CHECKED aesha3_error aesha3_cfb_decrypt(aesha3_device *device, aesha3_cfb *cfb,
                                               const void *input, void *output, size_t size);

typedef struct {
  aesha3_cbc chain;
  size_t used;
} aesha3_ofb;

AESHA3_CHECKED aesha3_error aesha3_ofb_init(aesha3_ofb *ofb, const void *key, size_t key_size,
                                            const void *iv);
AESHA3_CHECKED aesha3_error aesha3_ofb_crypt(aesha3_device *device, aesha3_ofb *ofb,
                                             const void *input, void *output, size_t size);

/* XTS (IEEE 1619) on one whole data unit of 16 bytes or more, with ciphertext stealing. `key` is
 * the data key and then the tweak key, 32 or 64 bytes in all; to encrypt, they must differ. `tweak`
 * has 16 bytes, and is usually the unit's number in little-endian order. */
AESHA3_CHECKED aesha3_error aesha3_xts_encrypt(aesha3_device *device, const void *key,
                                               size_t key_size, const void *tweak,
                                               const void *input, void *output, size_t size);
AESHA3_CHECKED aesha3_error aesha3_xts_decrypt(aesha3_device *device, const void *key,
                                               size_t key_size, const void *tweak,
                                               const void *input, void *output, size_t size);

/* CBC-MAC from a zero IV, in pieces of any size that add up to one or more whole blocks. It is a
 * part of CMAC and CCM. Alone, it is safe only if all of a key's messages have the same length. */

typedef struct {
  aesha3_cbc chain;
  uint8_t block[AESHA3_BLOCK_SIZE]; /* starts with what is not yet chained */
  size_t held;
  bool has_value;
} aesha3_cbc_mac;

AESHA3_CHECKED aesha3_error aesha3_cbc_mac_init(aesha3_cbc_mac *mac, const void *key,
                                                size_t key_size);
AESHA3_CHECKED aesha3_error aesha3_cbc_mac_update(aesha3_device *device, aesha3_cbc_mac *mac,
                                                  const void *data, size_t size);

/* Gives the first 1 to 16 bytes of the last block, and wipes the context. */
AESHA3_CHECKED aesha3_error aesha3_cbc_mac_final(aesha3_device *device, aesha3_cbc_mac *mac,
                                                 void *tag, size_t tag_size);

/* AES-GCM. A nonce has at least one byte, is quickest with 12, and must never encrypt two messages
 * under one key. A tag has 4 to 16 bytes: fix that size, and never take it from the sender. */

/* The caller fills this in. `aad` is the associated data: authenticated, but not encrypted. */
typedef struct {
  const void *key;
  size_t key_size;
  const void *nonce;
  size_t nonce_size;
  const void *aad;
  size_t aad_size;
} aesha3_gcm_message;

/* Encrypts a whole message and gives its tag. */
AESHA3_CHECKED aesha3_error aesha3_gcm_seal(aesha3_device *device,
                                            const aesha3_gcm_message *message, const void *input,
                                            void *output, size_t size, void *tag, size_t tag_size);

/* Decrypts a whole message and checks its tag, in constant time. An error zeroes a separate
 * `output`, unless the fault is in `input`, `output` or `size` themselves.
 *
 * An `output` that overlaps anything that the call reads is written only once the tag is verified.
 * A long one takes a second pass. A fault there spoils nothing, and `progress` tells how far it
 * came. */
AESHA3_CHECKED aesha3_error aesha3_gcm_open(aesha3_device *device,
                                            const aesha3_gcm_message *message, const void *input,
                                            void *output, size_t size, const void *tag,
                                            size_t tag_size);

typedef struct {
  aesha3_ctr ctr;
  uint64_t aad_size;
  uint8_t hash[AESHA3_BLOCK_SIZE];
  uint8_t block[AESHA3_BLOCK_SIZE];          /* what is not yet hashed, then zeros */
  uint8_t difference[2 * AESHA3_BLOCK_SIZE]; /* between the guessed blocks and the true ones */
  size_t held, guessed;                      /* bytes of `block`, and of those still guessed */
  bool has_hash, has_tag, decrypts;
} aesha3_gcm;

/* A message in pieces of any size: all its associated data, then its text in one direction. */
AESHA3_CHECKED aesha3_error aesha3_gcm_init(aesha3_device *device, aesha3_gcm *gcm, const void *key,
                                            size_t key_size, const void *nonce, size_t nonce_size);
AESHA3_CHECKED aesha3_error aesha3_gcm_aad(aesha3_device *device, aesha3_gcm *gcm, const void *aad,
                                           size_t size);
AESHA3_CHECKED aesha3_error aesha3_gcm_encrypt(aesha3_device *device, aesha3_gcm *gcm,
                                               const void *input, void *output, size_t size);

/* Do not act on this plaintext until `aesha3_gcm_verify` succeeds. */
AESHA3_CHECKED aesha3_error aesha3_gcm_decrypt(aesha3_device *device, aesha3_gcm *gcm,
                                               const void *input, void *output, size_t size);

/* Ends an encryption: gives the tag and wipes the context. */
AESHA3_CHECKED aesha3_error aesha3_gcm_final(aesha3_device *device, aesha3_gcm *gcm, void *tag,
                                             size_t tag_size);

/* Ends a decryption: checks the tag in constant time and, right or wrong, wipes the context. */
AESHA3_CHECKED aesha3_error aesha3_gcm_verify(aesha3_device *device, aesha3_gcm *gcm,
                                              const void *tag, size_t tag_size);

/* SHA-3 and SHAKE. What is said of SHAKE holds for TurboSHAKE (RFC 9861) too. */

typedef enum {
  AESHA3_SHA3_224 = 1,
  AESHA3_SHA3_256,
  AESHA3_SHA3_384,
  AESHA3_SHA3_512,
  AESHA3_SHAKE128,
  AESHA3_SHAKE256,
  AESHA3_TURBOSHAKE128,
  AESHA3_TURBOSHAKE256
} aesha3_algorithm;

typedef struct {
  const struct aesha3_sponge *sponge;
  bool has_state, squeezing;
  uint8_t domain;
  uint8_t state[200];
  uint8_t block[168]; /* starts with input not yet absorbed, or ends with output not yet read */
  size_t held;
} aesha3_hash;

/* Hashes a whole message. For SHA-3, `output_size` must be the digest's size. */
AESHA3_CHECKED aesha3_error aesha3_digest(aesha3_device *device, aesha3_algorithm algorithm,
                                          const void *message, size_t size, void *output,
                                          size_t output_size);

AESHA3_CHECKED aesha3_error aesha3_hash_init(aesha3_hash *hash, aesha3_algorithm algorithm);

/* Replaces TurboSHAKE's domain byte, 0x1F, with one from 0x01 to 0x7F, before any output. */
AESHA3_CHECKED aesha3_error aesha3_hash_set_domain(aesha3_hash *hash, unsigned domain);

AESHA3_CHECKED aesha3_error aesha3_hash_update(aesha3_device *device, aesha3_hash *hash,
                                               const void *data, size_t size);

/* Gives the digest, or SHAKE's next `size` bytes, and wipes the context. */
AESHA3_CHECKED aesha3_error aesha3_hash_final(aesha3_device *device, aesha3_hash *hash,
                                              void *output, size_t size);

/* The same after a last piece of input, which then needs no batch of its own. */
AESHA3_CHECKED aesha3_error aesha3_hash_final_with(aesha3_device *device, aesha3_hash *hash,
                                                   const void *data, size_t size, void *output,
                                                   size_t output_size);

/* Gives SHAKE's next `size` bytes. The first call ends the message. */
AESHA3_CHECKED aesha3_error aesha3_shake_read(aesha3_device *device, aesha3_hash *hash,
                                              void *output, size_t size);

/* HMAC of a whole message with a SHA-3 hash. `mac_size` must be the digest's size. */
AESHA3_CHECKED aesha3_error aesha3_hmac(aesha3_device *device, aesha3_algorithm algorithm,
                                        const void *key, size_t key_size, const void *message,
                                        size_t size, void *mac, size_t mac_size);

/* Many whole messages in few transfers. */

typedef enum {
  AESHA3_ECB_ENCRYPT = 1,
  AESHA3_ECB_DECRYPT,
  AESHA3_CBC_ENCRYPT,
  AESHA3_CBC_DECRYPT,
  AESHA3_CTR_CRYPT, /* all 16 bytes of `iv` are the counter */
  AESHA3_GCM_SEAL,
  AESHA3_GCM_OPEN,
  AESHA3_DIGEST
} aesha3_operation;

/* The caller fills in what the operation's own call would take, and reads `error`. */
typedef struct aesha3_task {
  aesha3_operation operation;
  const void *input;
  void *output;
  size_t size;

  const void *key, *iv; /* `iv` is GCM's nonce; ECB has none */
  size_t key_size, iv_size;

  const void *aad;
  void *tag; /* which opening only reads */
  size_t aad_size, tag_size;

  aesha3_algorithm algorithm;
  size_t digest_size;

  aesha3_error error;

  bool allow_reuse;           /* leaves this task out of the search for repeats */
  struct aesha3_task *sorted; /* the driver's */
} aesha3_task;

/* Runs independent tasks: none may write what another reads or writes. Sets each one's `error`, and
 * returns the first. A bad argument or tag fails only its own task, and a fault of the device fails
 * all that were not yet done. A task that fails writes nothing, unless it ran as its own call
 * would: its output does not fit in a third of the buffer, an input passes 1 MiB, or its GCM nonce
 * does not have 12 bytes. `progress` is left zero.
 *
 * Where tasks of one operation and one key have overlapping CTR counters, or encrypt with equal CBC
 * IVs or GCM nonces, one runs and the others fail with AESHA3_ERROR_REUSE. */
AESHA3_CHECKED aesha3_error aesha3_batch(aesha3_device *device, aesha3_task *tasks, size_t count);

#ifdef __cplusplus
}
#endif

#endif
