/* Makes the same seeded random calls on both sides, and compares all that they give back. */

#include "check.h"

#define MAX_PIECE 5000

typedef struct {
  const char *name;
  EVP_CIPHER_CTX *contexts[SIDES];
  int mode;
  bool encrypts, pads;
  size_t held; /* bytes taken and not yet given back */
} pair;

/* Runs a call on each side's `context`, and gives the result that they must agree on. */
#define BOTH(pair, call)                            \
  ({                                                \
    bool results[SIDES];                            \
    for (int side = 0; side < SIDES; ++side) {      \
      __auto_type context = (pair)->contexts[side]; \
      results[side] = (call) > 0;                   \
    }                                               \
    CHECK(results[OURS] == results[THEIRS]);        \
    ERR_clear_error();                              \
    results[OURS];                                  \
  })

static size_t piece_size(void) {
  static const size_t limits[] = {2, 17, 17, 50, 50, 300, 300, 1200};
  const size_t size = below(below(40) ? limits[below(COUNT(limits))] : MAX_PIECE);
  return below(3) ? size : size / 16 * 16;
}

static bool has_blocks(const pair *self) {
  return self->mode == EVP_CIPH_ECB_MODE || self->mode == EVP_CIPH_CBC_MODE;
}

static void compare_getters(pair *self) {
  uint8_t first[SIDES][128] = {0}, updated[SIDES][128] = {0};
  int numbers[SIDES][3];
  BOTH(self, EVP_CIPHER_CTX_get_original_iv(context, first[side], sizeof first[side]));
  BOTH(self, EVP_CIPHER_CTX_get_updated_iv(context, updated[side], sizeof updated[side]));
  BOTH(self, numbers[side][0] = EVP_CIPHER_CTX_get_iv_length(context));
  BOTH(self, numbers[side][1] = EVP_CIPHER_CTX_get_key_length(context));
  BOTH(self, numbers[side][2] = EVP_CIPHER_CTX_get_num(context));
  CHECK(!memcmp(first[OURS], first[THEIRS], sizeof *first));
  CHECK(!memcmp(updated[OURS], updated[THEIRS], sizeof *updated));
  CHECK(!memcmp(numbers[OURS], numbers[THEIRS], sizeof *numbers));
}

static void move_to_copy(pair *self) {
  for (int side = 0; side < SIDES; ++side) {
    EVP_CIPHER_CTX *copy = EVP_CIPHER_CTX_new();
    CHECK(EVP_CIPHER_CTX_copy(copy, self->contexts[side]));
    EVP_CIPHER_CTX_free(self->contexts[side]);
    self->contexts[side] = copy;
  }
}

/* Buffers have their exact sizes, so that the address sanitizer sees any stray access. */
static size_t update(pair *self, const uint8_t *input, size_t size, uint8_t *result) {
  const bool in_place = !self->held && below(2), is_direct = !has_blocks(self) && !below(8);
  uint8_t *inputs[SIDES], *outputs[SIDES];
  int sizes[SIDES] = {0};
  const size_t room = size + (has_blocks(self) ? 16 : 0);
  for (int side = 0; side < SIDES; ++side) {
    outputs[side] = malloc(room);
    inputs[side] = memcpy(in_place ? outputs[side] : malloc(size), input, size);
  }
  if (is_direct && size ? BOTH(self, sizes[side] = EVP_Cipher(context, outputs[side], inputs[side],
                                                              (unsigned)size))
                        : BOTH(self, EVP_CipherUpdate(context, outputs[side], &sizes[side],
                                                      inputs[side], (int)size))) {
    CHECK(sizes[OURS] == sizes[THEIRS]);
    CHECK(!memcmp(outputs[OURS], outputs[THEIRS], (size_t)sizes[OURS]));
    memcpy(result, outputs[OURS], (size_t)sizes[OURS]);
    self->held += size - (size_t)sizes[OURS];
    tally(self->name, size, 0);
  } else {
    sizes[OURS] = 0;
  }
  for (int side = 0; side < SIDES; ++side) {
    if (!in_place) free(inputs[side]);
    free(outputs[side]);
  }
  return (size_t)sizes[OURS];
}

typedef struct {
  uint8_t key[64], iv[128], aad[300], tag[16], text[2 * MAX_PIECE];
  size_t iv_size, aad_size, tag_size, size;
} message;

static void start(pair *self, const message *m, bool has_new_key) {
  const uint8_t *key = has_new_key || below(2) ? m->key : NULL;
  const int encrypts = self->encrypts;
  if (self->mode == EVP_CIPH_GCM_MODE) {
    CHECK(BOTH(self, EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_IVLEN, (int)m->iv_size, NULL)));
  }
  const size_t order = below(3); /* together, key first or IV first */
  if (order == 2) CHECK(BOTH(self, EVP_CipherInit_ex2(context, NULL, NULL, m->iv, encrypts, NULL)));
  CHECK(BOTH(self, EVP_CipherInit_ex2(context, NULL, key, order ? NULL : m->iv, encrypts, NULL)));
  if (order == 1) CHECK(BOTH(self, EVP_CipherInit_ex2(context, NULL, NULL, m->iv, encrypts, NULL)));
  CHECK(BOTH(self, EVP_CIPHER_CTX_set_padding(context, self->pads)));
}

/* Replaces the message's text with its result. Returns whether its end was accepted. */
static bool run_message(pair *self, message *m) {
  const bool is_gcm = self->mode == EVP_CIPH_GCM_MODE;
  uint8_t result[sizeof m->text], ends[SIDES][16];
  size_t size = 0;
  int sizes[SIDES];
  self->held = 0;
  for (size_t done = 0, count; is_gcm && done < m->aad_size; done += count) {
    count = 1 + below(m->aad_size - done);
    CHECK(BOTH(self, EVP_CipherUpdate(context, NULL, &sizes[side], m->aad + done, (int)count)));
    tally(self->name, count, 0);
  }
  for (size_t done = 0, count; done < m->size; done += count) {
    count = self->mode == EVP_CIPH_XTS_MODE ? m->size : piece_size();
    if (count > m->size - done) count = m->size - done;
    size += update(self, m->text + done, count, result + size);
    if (!below(4)) move_to_copy(self);
    if (!below(4)) compare_getters(self);
  }
  if (is_gcm && !self->encrypts) {
    CHECK(
        BOTH(self, EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_TAG, (int)m->tag_size, m->tag)));
  }
  const bool accepted = BOTH(self, EVP_CipherFinal_ex(context, ends[side], &sizes[side]));
  if (accepted) {
    CHECK(sizes[OURS] == sizes[THEIRS] && !memcmp(ends[OURS], ends[THEIRS], (size_t)sizes[OURS]));
    memcpy(result + size, ends[OURS], (size_t)sizes[OURS]);
    size += (size_t)sizes[OURS];
    compare_getters(self);
  } else {
    tally(self->name, 0, self->held);
  }
  if (is_gcm && self->encrypts) {
    CHECK(BOTH(self,
               EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_GET_TAG, (int)m->tag_size, ends[side])));
    CHECK(!memcmp(ends[OURS], ends[THEIRS], m->tag_size));
    memcpy(m->tag, ends[OURS], m->tag_size);
  }
  memcpy(m->text, result, m->size = size);
  return accepted;
}

void compare_cipher(const char *name) {
  pair both = {.name = name}, *self = &both;
  unsigned long flags[SIDES];
  for (int side = 0; side < SIDES; ++side) {
    EVP_CIPHER *cipher = fetch_cipher(side, name);
    CHECK(EVP_CipherInit_ex2(self->contexts[side] = EVP_CIPHER_CTX_new(), cipher, NULL, NULL, 1,
                             NULL));
    self->mode = EVP_CIPHER_get_mode(cipher);
    flags[side] = EVP_CIPHER_get_flags(cipher) << 12 | (unsigned)EVP_CIPHER_get_type(cipher);
    EVP_CIPHER_free(cipher);
  }
  CHECK(flags[OURS] == flags[THEIRS]);
  message m;
  for (int round = 0; round < 2; ++round) {
    fill(m.key, sizeof m.key);
    fill(m.iv, sizeof m.iv);
    if (!below(3)) memset(m.iv + below(2) * 12, 0xFF, 15); /* a counter about to carry or wrap */
    m.iv_size = below(2) ? 12 : 1 + below(sizeof m.iv);
    m.tag_size = below(2) ? 16 : 4 + below(13);
    fill(m.aad, m.aad_size = below(2) * below(sizeof m.aad));
    m.size = strstr(name, "CFB8") ? below(60) : piece_size() + below(2) * below(400);
    self->pads = below(3);
    if (has_blocks(self) && !self->pads && below(4)) m.size -= m.size % 16;
    fill(m.text, m.size);
    self->encrypts = true;
    start(self, &m, true);
    run_message(self, &m);

    /* Without a new IV, most modes go back to the first and CTR carries on. */
    if (self->mode != EVP_CIPH_GCM_MODE && !below(4)) {
      CHECK(BOTH(self, EVP_CipherInit_ex2(context, NULL, NULL, NULL, -1, NULL)));
      run_message(self, &m);
    }
    if (m.size && !below(4)) m.text[m.size - 1] ^= 1;
    if (m.size && !below(8)) --m.size;
    self->encrypts = false;
    /* The default provider turns its key schedule round only when it is given the key. */
    start(self, &m, has_blocks(self) || self->mode == EVP_CIPH_XTS_MODE);
    run_message(self, &m);
  }
  for (int side = 0; side < SIDES; ++side) EVP_CIPHER_CTX_free(self->contexts[side]);
}

void compare_digest(const char *name) {
  struct {
    EVP_MD_CTX *contexts[SIDES];
  } both, *self = &both;
  EVP_MD *digests[SIDES];
  for (int side = 0; side < SIDES; ++side) {
    digests[side] = fetch_digest(side, name);
    self->contexts[side] = EVP_MD_CTX_new();
  }
  CHECK(EVP_MD_get_size(digests[OURS]) == EVP_MD_get_size(digests[THEIRS]));
  CHECK(EVP_MD_get_block_size(digests[OURS]) == EVP_MD_get_block_size(digests[THEIRS]));
  CHECK(EVP_MD_get_flags(digests[OURS]) == EVP_MD_get_flags(digests[THEIRS]));
  CHECK(EVP_MD_get_type(digests[OURS]) == EVP_MD_get_type(digests[THEIRS]));
  for (int round = 0; round < 3; ++round) {
    CHECK(BOTH(self, EVP_DigestInit_ex2(context, digests[side], NULL)));
    for (size_t pieces = below(5); pieces--;) {
      const size_t size = piece_size();
      uint8_t *data = malloc(size);
      fill(data, size);
      CHECK(BOTH(self, EVP_DigestUpdate(context, data, size)));
      tally(name, size, 0);
      free(data);
      for (int side = below(3) ? SIDES : 0; side < SIDES; ++side) {
        EVP_MD_CTX *copy = EVP_MD_CTX_new();
        CHECK(EVP_MD_CTX_copy_ex(copy, self->contexts[side]));
        EVP_MD_CTX_free(self->contexts[side]);
        self->contexts[side] = copy;
      }
    }
    if (!below(6)) continue;
    uint8_t outputs[SIDES][MAX_PIECE] = {0};
    const size_t length = piece_size();
    CHECK(EVP_MD_get_flags(digests[OURS]) & EVP_MD_FLAG_XOF && (round || below(2))
              ? BOTH(self, EVP_DigestFinalXOF(context, outputs[side], length))
              : BOTH(self, EVP_DigestFinal_ex(context, outputs[side], NULL)));
    CHECK(!memcmp(outputs[OURS], outputs[THEIRS], sizeof *outputs));
  }
  for (int side = 0; side < SIDES; ++side) {
    EVP_MD_CTX_free(self->contexts[side]);
    EVP_MD_free(digests[side]);
  }
}

void random_calls(void) {
  for (int round = 0; round < 10; ++round) {
    for (size_t i = 0; i < COUNT(cipher_names); ++i) compare_cipher(cipher_names[i]);
    for (size_t i = 0; i < COUNT(digest_names); ++i) compare_digest(digest_names[i]);
  }
}
