/* The jobs of every AES mode, and what each mode carries from one job to the next. */

#include <string.h>

#include "aesha3_jobs.h"

#define HAS(bit) MASK(ALGORITHMS_##bit)

static const struct {
  uint32_t needs;
  bool has_block, has_chains, fills_block;
} modes[] = {
    [AESHA3_OPCODE_ECB_ENCRYPT] = {.needs = HAS(ECB)},
    [AESHA3_OPCODE_ECB_DECRYPT] = {.needs = HAS(INVERSE_CIPHER)},
    [AESHA3_OPCODE_CTR] = {HAS(CTR), .has_block = true, .fills_block = true},
    [AESHA3_OPCODE_CBC_ENCRYPT] = {HAS(CBC), .has_block = true, .has_chains = true},
    [AESHA3_OPCODE_CBC_DECRYPT] = {HAS(CBC) | HAS(INVERSE_CIPHER), .has_block = true},
    [AESHA3_OPCODE_GCM_ENCRYPT] = {HAS(GCM), .has_block = true},
    [AESHA3_OPCODE_GCM_DECRYPT] = {HAS(GCM), .has_block = true},
    [AESHA3_OPCODE_XTS_ENCRYPT] = {HAS(XTS), .has_block = true, .has_chains = true},
    [AESHA3_OPCODE_XTS_DECRYPT] = {HAS(XTS) | HAS(INVERSE_CIPHER), .has_block = true,
                                   .has_chains = true},
    [AESHA3_OPCODE_CFB_ENCRYPT] = {HAS(CFB), .has_block = true, .fills_block = true},
    [AESHA3_OPCODE_CFB_DECRYPT] = {HAS(CFB), .has_block = true, .fills_block = true},
    [AESHA3_OPCODE_OFB] = {HAS(OFB), .has_block = true, .fills_block = true},
    [AESHA3_OPCODE_CBC_MAC] = {HAS(CBC_MAC), .has_block = true},
};

uint32_t aesha3_cipher_needs(aesha3_opcode opcode) { return modes[opcode].needs; }

static uint64_t read_big_endian(const uint8_t *from) {
  uint64_t word;
  memcpy(&word, from, sizeof word);
  return __builtin_bswap64(word);
}

static void write_big_endian(uint8_t *to, uint64_t value) {
  const uint64_t word = __builtin_bswap64(value);
  memcpy(to, &word, sizeof word);
}

static uint64_t low_bytes(size_t count) {
  return count < 8 ? (UINT64_C(1) << 8 * count) - 1 : UINT64_MAX;
}

/* Adds within the last `width` bytes. No branch depends on them: GCM's counter can be a secret. */
static void count(const uint8_t from[UNIT], size_t width, uint64_t blocks, uint8_t to[UNIT]) {
  const uint64_t high = read_big_endian(from), low = read_big_endian(from + 8), sum = low + blocks;
  const uint64_t high_mask = low_bytes(width - smaller(width, 8));
  write_big_endian(to, high ^ ((high ^ (high + (sum < low))) & high_mask));
  write_big_endian(to + 8, low ^ ((low ^ sum) & low_bytes(width)));
}

void aesha3_ctr_block(const aesha3_ctr *ctr, uint64_t position, uint8_t block[AESHA3_BLOCK_SIZE]) {
  count(ctr->first_block, ctr->counter_size, position / UNIT, block);
}

/* Up to 56 doublings at once leave a carry that one step by x^7 + x^2 + x + 1 reduces. */
void aesha3_tweak_advance(uint8_t tweak[UNIT], size_t blocks) {
  uint64_t words[2];
  memcpy(words, tweak, UNIT);
  for (size_t shift; blocks; blocks -= shift) {
    shift = smaller(blocks, 56);
    const uint64_t carry = words[1] >> (64 - shift);
    words[1] = words[1] << shift | words[0] >> (64 - shift);
    words[0] = words[0] << shift ^ carry << 7 ^ carry << 2 ^ carry << 1 ^ carry;
  }
  memcpy(tweak, words, UNIT);
}

void aesha3_cipher_init(aesha3_cipher *cipher, aesha3_opcode opcode, const void *key,
                        size_t key_size, const void *block, size_t width) {
  cipher->opcode = opcode;
  cipher->key = key;
  cipher->key_size = key_size;
  cipher->width = width;
  if (block) memcpy(cipher->block, block, UNIT);
  cipher->held = cipher->aad = cipher->keystream = NULL;
  cipher->aad_size = 0;
  cipher->has_hash = cipher->ends = false;
}

void aesha3_gcm_write_length(uint8_t *to, uint64_t size) { write_big_endian(to, 8 * size); }

void aesha3_cipher_from_gcm(aesha3_cipher *cipher, const aesha3_gcm *gcm, size_t size, bool ends) {
  aesha3_cipher_init(cipher, gcm->decrypts ? AESHA3_OPCODE_GCM_DECRYPT : AESHA3_OPCODE_GCM_ENCRYPT,
                     gcm->ctr.key, gcm->ctr.key_size, NULL, GCM_COUNTER_SIZE);
  aesha3_ctr_block(&gcm->ctr, gcm->ctr.position, cipher->block);
  cipher->held = gcm->held ? gcm->block : NULL;
  cipher->has_hash = gcm->has_hash;
  memcpy(cipher->hash, gcm->hash, UNIT);
  cipher->ends = ends;
  if (!ends) return;
  aesha3_gcm_write_length(cipher->trailer, gcm->aad_size);
  aesha3_gcm_write_length(cipher->trailer + 8, gcm_text_size(gcm) + size);
  memcpy(cipher->trailer + UNIT, gcm->ctr.first_block, UNIT);
}

size_t aesha3_cipher_head_size(const aesha3_cipher *cipher) {
  const size_t blocks = 1u + modes[cipher->opcode].has_block + cipher->has_hash + !!cipher->held;
  return UNIT * blocks + (cipher->key ? round_up(cipher->key_size, UNIT) : 0);
}

static uint8_t *append(uint8_t *to, const void *block) {
  memcpy(to, block, UNIT);
  return to + UNIT;
}

void aesha3_cipher_head(const aesha3_cipher *cipher, size_t size, bool trailer, bool last,
                        uint8_t *to) {
  const aesha3_opcode opcode = cipher->opcode;
  uint32_t header[UNIT / 4] = {0};
  SET(header, OPCODE, opcode);
  SET(header, LAST, last);
  SET(header, LENGTH, modes[opcode].fills_block ? round_up(size, UNIT) : size);
  SET(header, CHAINS, modes[opcode].has_chains);
  if (cipher->key) SET(header, KEY_SIZE, AESHA3_KEY_SIZE_AES128 + (cipher->key_size - 16) / 8);
  if (opcode == AESHA3_OPCODE_CTR) {
    SET(header, COUNTER_FIRST, UNIT - cipher->width);
    SET(header, COUNTER_LAST, UNIT - 1);
  } else if (opcode == AESHA3_OPCODE_CFB_ENCRYPT) {
    SET(header, COUNTER_LAST, cipher->width - 1);
  } else if (is_gcm(cipher)) {
    SET(header, START, cipher->has_hash ? AESHA3_START_CONTEXT : AESHA3_START_FRESH);
    SET(header, FINISH, trailer ? AESHA3_FINISH_SQUEEZE : AESHA3_FINISH_SAVE);
    SET(header, AAD_LENGTH, (cipher->held ? UNIT : 0) + cipher->aad_size);
  }
  to = append(to, header);
  if (cipher->key) {
    copy_key(to, cipher->key, cipher->key_size);
    to += round_up(cipher->key_size, UNIT);
  }
  if (modes[opcode].has_block) to = append(to, cipher->block);
  if (cipher->has_hash) to = append(to, cipher->hash);
  if (cipher->held) append(to, cipher->held);
}

void aesha3_cipher_advance(aesha3_cipher *cipher, size_t size, const uint8_t *last_input,
                           const uint8_t *results) {
  const size_t padded = round_up(size, UNIT);
  uint8_t *block = cipher->block;
  switch (cipher->opcode) {
    case AESHA3_OPCODE_GCM_ENCRYPT:
    case AESHA3_OPCODE_GCM_DECRYPT:
      memcpy(cipher->hash, results + padded, UNIT);
      cipher->has_hash = true;
      cipher->held = NULL;
      cipher->aad_size = 0;
      count(block, cipher->width, size / UNIT, block);
      break;
    case AESHA3_OPCODE_CTR:
      if (size % UNIT && cipher->keystream)
        memcpy(cipher->keystream, results + padded - UNIT, UNIT);
      count(block, cipher->width, size / UNIT, block);
      break;
    case AESHA3_OPCODE_CBC_ENCRYPT:
    case AESHA3_OPCODE_CFB_ENCRYPT: memcpy(block, results + padded - UNIT, UNIT); break;
    case AESHA3_OPCODE_CBC_DECRYPT: memcpy(block, last_input, UNIT); break;
    case AESHA3_OPCODE_CFB_DECRYPT:
      /* An unfinished block holds its ciphertext so far, and then the rest of its keystream. */
      memcpy(block, results + padded - UNIT, UNIT);
      memcpy(block, last_input, UNIT - (padded - size));
      break;
    case AESHA3_OPCODE_OFB:
      for (size_t i = 0; i < UNIT; ++i) block[i] = last_input[i] ^ results[padded - UNIT + i];
      break;
    case AESHA3_OPCODE_XTS_ENCRYPT:
    case AESHA3_OPCODE_XTS_DECRYPT: aesha3_tweak_advance(block, size / UNIT); break;
    case AESHA3_OPCODE_CBC_MAC: memcpy(block, results, UNIT); break;
    default: break;
  }
}

/* Gives CFB8's register after `count` more bytes of ciphertext. `to` may be `before`. */
static void shift_in(const uint8_t before[UNIT], const uint8_t *ciphertext, size_t count,
                     uint8_t to[UNIT]) {
  if (count >= UNIT) {
    memcpy(to, ciphertext + count - UNIT, UNIT);
    return;
  }
  for (size_t i = count; i < UNIT; ++i) to[i - count] = before[i];
  memcpy(to + UNIT - count, ciphertext, count);
}

void aesha3_cfb8_spread(const aesha3_cipher *cipher, const uint8_t *input, size_t count,
                        uint8_t *to) {
  if (cipher->opcode == AESHA3_OPCODE_CFB_ENCRYPT) {
    for (size_t i = 0; i < count; ++i) to[UNIT * i] = input[i];
  } else {
    for (size_t i = 0; i < count; ++i) shift_in(cipher->block, input, i, to + UNIT * i);
  }
}

void aesha3_cfb8_gather(aesha3_cipher *cipher, const uint8_t *input, size_t count,
                        const uint8_t *results, uint8_t *output) {
  if (cipher->opcode == AESHA3_OPCODE_CFB_ENCRYPT) {
    for (size_t i = 0; i < count; ++i) output[i] = results[UNIT * i];
    shift_in(cipher->block, output, count, cipher->block);
  } else {
    shift_in(cipher->block, input, count, cipher->block);
    for (size_t i = 0; i < count; ++i) output[i] = input[i] ^ results[UNIT * i];
  }
}
