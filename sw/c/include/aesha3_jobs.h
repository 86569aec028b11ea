/* Encoders of the jobs in docs/reference.md, and the state that goes from one job to the next.
 *
 * Nothing here touches a device or checks its arguments. This is the library's own header. */

#ifndef AESHA3_JOBS_H
#define AESHA3_JOBS_H

#include "aesha3.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "job headers are built as native words");

#define MASK(field) AESHA3_##field##_MASK
#define GET(field, word) (((word) & MASK(field)) >> AESHA3_##field##_SHIFT)
#define PUT(field, value) ((uint32_t)(value) << AESHA3_##field##_SHIFT & MASK(field))
#define SET(header, field, value) \
  ((header)[AESHA3_HEADER_##field##_WORD] |= PUT(HEADER_##field, value))

#define UNIT 16u              /* every field of a job or result is padded to this */
#define JOB_LENGTH (1u << 20) /* the most of one field that a job is given */

static inline size_t smaller(size_t a, size_t b) { return a < b ? a : b; }
static inline size_t round_up(size_t size, size_t step) { return (size + step - 1) / step * step; }

static inline bool is_key(const void *key, size_t size) {
  return key && (size == 16 || size == 24 || size == 32);
}

/* `memcpy` would leave it in vector registers, which little else overwrites, and which the dynamic
 * linker and the kernel save on the stack. */
static inline void copy_key(uint8_t *to, const uint8_t *key, size_t size) {
  for (size_t at = 0, word; at < size; at += sizeof word) {
    __builtin_memcpy(&word, key + at, sizeof word);
    __asm__("" : "+r"(word)); /* or the compiler would use them too */
    __builtin_memcpy(to + at, &word, sizeof word);
  }
}

static inline void xor_into(uint8_t *to, const uint8_t *from, size_t size) {
  for (size_t i = 0; i < size; ++i) to[i] ^= from[i];
}

/* AES. A job is its head, GCM's associated data, its payload, and the trailer of GCM's last job. */

#define MAX_HEAD_SIZE 96u
#define TRAILER_SIZE 32u
#define GCM_NONCE_SIZE 12u /* any other has to be hashed */
#define GCM_COUNTER_SIZE 4u

/* A message between two of its jobs, in any mode. It holds secrets. */
typedef struct {
  aesha3_opcode opcode;
  const uint8_t *key; /* null to reuse the batch's last */
  size_t key_size;
  size_t width;        /* of the counter, or of CFB's segment */
  uint8_t block[UNIT]; /* the next IV, counter or encrypted tweak; CBC-MAC's value */
  uint8_t *keystream;  /* null, or where CTR leaves that of an unfinished block */

  /* GCM's. Associated data is the block `held`, unless that is null, and then `aad`. */
  const uint8_t *held, *aad;
  size_t aad_size;
  bool has_hash, ends;
  uint8_t hash[UNIT]; /* GHASH's value, or at the end the tag */
  uint8_t trailer[TRAILER_SIZE];
} aesha3_cipher;

/* `block` is null for ECB. */
void aesha3_cipher_init(aesha3_cipher *cipher, aesha3_opcode opcode, const void *key,
                        size_t key_size, const void *block, size_t width);

/* Starts on the next `size` bytes of a GCM message's text, which may be the part that `ends` it. */
void aesha3_cipher_from_gcm(aesha3_cipher *cipher, const aesha3_gcm *gcm, size_t size, bool ends);

/* Is the first step of `aesha3_gcm_init`, and with a nonce of `GCM_NONCE_SIZE` the only one. */
void aesha3_gcm_start(aesha3_gcm *gcm, const void *key, size_t key_size, const void *nonce,
                      size_t nonce_size);

/* Writes a length as GCM does: in bits, in 8 big-endian bytes. */
void aesha3_gcm_write_length(uint8_t *to, uint64_t size);

/* The keystream starts at J0, whose block masks the tag. */
static inline uint64_t gcm_text_size(const aesha3_gcm *gcm) { return gcm->ctr.position - UNIT; }

static inline bool is_gcm_tag(const void *tag, size_t size) {
  return tag && size >= 4 && size <= UNIT;
}

static inline bool is_gcm(const aesha3_cipher *cipher) {
  return cipher->opcode == AESHA3_OPCODE_GCM_ENCRYPT || cipher->opcode == AESHA3_OPCODE_GCM_DECRYPT;
}

/* Gives the bits of ALGORITHMS that a job needs. */
uint32_t aesha3_cipher_needs(aesha3_opcode opcode);

size_t aesha3_cipher_head_size(const aesha3_cipher *cipher);

/* Writes the head of a job with `size` bytes of payload. With `trailer` it gives GCM's tag, and
 * with `last` it ends its batch. CTR, CFB and OFB run to a block's end, so pad them with zeros. */
void aesha3_cipher_head(const aesha3_cipher *cipher, size_t size, bool trailer, bool last,
                        uint8_t *to);

/* Moves on past a job. `last_input` is its payload's last block, padded with zeros. */
void aesha3_cipher_advance(aesha3_cipher *cipher, size_t size, const uint8_t *last_input,
                           const uint8_t *results);

/* Moves an encrypted XTS tweak on by that many blocks. */
void aesha3_tweak_advance(uint8_t tweak[UNIT], size_t blocks);

/* CFB8 takes a block of payload for each of `count` bytes. To decrypt, the job is `ECB_ENCRYPT` of
 * the register's values, which are all known. Gathering moves the register `block` on. */
void aesha3_cfb8_spread(const aesha3_cipher *cipher, const uint8_t *input, size_t count,
                        uint8_t *to);
void aesha3_cfb8_gather(aesha3_cipher *cipher, const uint8_t *input, size_t count,
                        const uint8_t *results, uint8_t *output);

/* Hashes. A job is a header, the context if it starts from one, and its payload. */

struct aesha3_sponge {
  aesha3_rate rate_code;
  uint8_t rate, domain;
  uint8_t digest_size; /* 0 for SHAKE */
  bool twelve_rounds;
};

typedef struct {
  aesha3_start start;
  aesha3_finish finish;
  uint8_t domain, slot;
  bool outer, last;
  size_t size, output_size;
} aesha3_sponge_job;

/* Returns null for an unknown algorithm. */
const struct aesha3_sponge *aesha3_sponge_of(aesha3_algorithm algorithm);

static inline uint32_t sponge_needs(const struct aesha3_sponge *sponge) {
  return MASK(ALGORITHMS_SHA3) | PUT(ALGORITHMS_TWELVE_ROUNDS, sponge->twelve_rounds);
}

void aesha3_sponge_header(const struct aesha3_sponge *sponge, const aesha3_sponge_job *job,
                          uint8_t *to);

#endif
