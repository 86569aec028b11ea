/* AES-GCM (SP 800-38D). The context holds GHASH's value, which each batch loads and saves.
 *
 * GHASH can be suspended only between blocks. So the bytes of an unfinished block go through plain
 * CTR, and the context holds their ciphertext until a later job hashes it as associated data.
 *
 * Most messages have one piece of text. So a short first piece is taken for the last, and its batch
 * also makes the tag. If more follows, the last two blocks that GHASH took were a wrong guess.
 * GHASH is linear, so the device hashes how they differ from the true ones, and XOR mends it. */

#include <string.h>

#include "aesha3_internal.h"

#define MAX_HASHED_SIZE (UINT64_MAX / 8) /* its bits are counted in 64 */
#define MAX_GUESSED_SIZE (32u << 10)     /* beside more text, the tag's own batch costs little */

/* The next part of a message. Only its end may leave a block unfinished. */
typedef struct {
  const uint8_t *aad, *input;
  uint8_t *output;
  size_t aad_size, size;
} part;

/* Hashes the associated data in jobs with no text. With `ends`, the last one gives the tag. */
static aesha3_error hash_aad(aesha3_device *device, aesha3_cipher *cipher, bool ends) {
  const bool message_ends = cipher->ends;
  for (size_t rest = cipher->aad_size;; cipher->aad += JOB_LENGTH) {
    cipher->aad_size = smaller(rest, JOB_LENGTH);
    rest -= cipher->aad_size;
    cipher->ends = ends && !rest;
    TRY(aesha3_exchange_block(device, cipher, NULL, 0, cipher->hash));
    cipher->has_hash = true;
    cipher->held = NULL;
    if (!rest) break;
  }
  cipher->aad_size = 0;
  cipher->ends = message_ends;
  return AESHA3_OK;
}

/* Runs the held block and then `next`. If it `ends`, `gcm->hash` becomes the tag. Like the steps
 * below, it leaves the context half way on an error. */
static aesha3_error run(aesha3_device *device, aesha3_gcm *gcm, part next, bool ends) {
  aesha3_cipher cipher;
  aesha3_cipher_from_gcm(&cipher, gcm, next.size, ends);
  cipher.aad = next.aad;
  cipher.aad_size = next.aad_size;
  aesha3_error error = AESHA3_OK;
  if (!next.size || next.aad_size > aesha3_stream_aad_room(device)) {
    error = hash_aad(device, &cipher, ends && !next.size);
  }
  if (error == AESHA3_OK) {
    error = aesha3_stream(device, &cipher, next.input, next.output, next.size);
  }
  gcm->ctr.position += next.size;
  memcpy(gcm->hash, cipher.hash, UNIT);
  gcm->has_hash = true;
  memset(gcm->block, 0, UNIT);
  gcm->held = 0;
  aesha3_wipe(&cipher, sizeof cipher); /* its hash, or a hashed nonce, gives away GHASH's key */
  return error;
}

/* Adds bytes that fit in the held block: text, or with no `output` associated data. */
static aesha3_error hold(aesha3_device *device, aesha3_gcm *gcm, const uint8_t *input,
                         uint8_t *output, size_t size) {
  uint8_t *held = gcm->block + gcm->held;
  gcm->held += size;
  if (!output || gcm->decrypts) memcpy(held, input, size);
  if (!output) return AESHA3_OK;
  TRY(aesha3_ctr_step(device, &gcm->ctr, input, output, size));
  if (!gcm->decrypts) memcpy(held, output, size);
  return AESHA3_OK;
}

/* Adds any number of bytes, of the same two kinds. */
static aesha3_error feed(aesha3_device *device, aesha3_gcm *gcm, const uint8_t *input,
                         uint8_t *output, size_t size) {
  const uint64_t position = output ? gcm_text_size(gcm) : gcm->aad_size;
  const size_t head = smaller(size, (size_t)(-position % AESHA3_BLOCK_SIZE));
  const size_t tail = (size - head) % AESHA3_BLOCK_SIZE, whole = size - head - tail;
  if (!output) gcm->aad_size += size;
  if (head) TRY(hold(device, gcm, input, output, head));
  if (whole || (tail && gcm->held)) {
    const part middle = output
                            ? (part){.input = input + head, .output = output + head, .size = whole}
                            : (part){.aad = input + head, .aad_size = whole};
    TRY(run(device, gcm, middle, false));
  }
  if (!tail) return AESHA3_OK;
  return hold(device, gcm, input + size - tail, output ? output + size - tail : NULL, tail);
}

static void xor_lengths(aesha3_gcm *gcm) {
  uint8_t lengths[UNIT];
  aesha3_gcm_write_length(lengths, gcm->aad_size);
  aesha3_gcm_write_length(lengths + 8, gcm_text_size(gcm));
  xor_into(gcm->difference + UNIT, lengths, UNIT);
}

/* Runs the first text as if it were all. What is guessed is its padding, and then the lengths. */
static aesha3_error guess(aesha3_device *device, aesha3_gcm *gcm, part first) {
  TRY(run(device, gcm, first, true));
  xor_lengths(gcm);
  gcm->guessed = -first.size % UNIT + UNIT;
  gcm->has_tag = true;
  return AESHA3_OK;
}

/* Makes the guessed tag into the true one if the message `ends` with those blocks. Otherwise it
 * becomes GHASH's true value: a second tag has the same mask, so the two cancel. */
static aesha3_error mend(aesha3_device *device, aesha3_gcm *gcm, bool ends) {
  aesha3_cipher cipher;
  aesha3_cipher_from_gcm(&cipher, gcm, 0, !ends);
  cipher.has_hash = false;
  cipher.aad = gcm->difference;
  cipher.aad_size = ends ? 2 * UNIT : UNIT;
  memcpy(cipher.trailer, gcm->difference + UNIT, UNIT);
  const aesha3_error error = aesha3_exchange_block(device, &cipher, NULL, 0, cipher.hash);
  xor_into(gcm->hash, cipher.hash, UNIT);
  gcm->guessed = 0;
  aesha3_wipe(&cipher, sizeof cipher);
  return error;
}

/* Adds text in place of guessed bytes. It goes back to a block's start, since a tag's job leaves
 * no keystream. */
static aesha3_error replace_guess(aesha3_device *device, aesha3_gcm *gcm, const uint8_t *input,
                                  uint8_t *output, size_t size) {
  const size_t used = gcm->ctr.position % UNIT;
  uint8_t text[sizeof gcm->difference] = {0};
  memcpy(text + used, input, size);
  gcm->ctr.position -= used;
  const aesha3_error error = aesha3_ctr_step(device, &gcm->ctr, text, text, used + size);
  if (error == AESHA3_OK) {
    xor_into(gcm->difference + sizeof text - gcm->guessed, gcm->decrypts ? input : text + used,
             size);
    memcpy(output, text + used, size);
    device->progress.completed -= used;
    gcm->guessed -= size;
    gcm->has_tag = false;
  }
  aesha3_wipe(text, sizeof text);
  return error != AESHA3_OK || gcm->guessed ? error : mend(device, gcm, false);
}

static aesha3_error feed_text(aesha3_device *device, aesha3_gcm *gcm, const uint8_t *input,
                              uint8_t *output, size_t size) {
  if (!gcm_text_size(gcm) && size <= MAX_GUESSED_SIZE) {
    return guess(device, gcm, (part){.input = input, .output = output, .size = size});
  }
  const size_t head = smaller(size, gcm->guessed);
  if (head) TRY(replace_guess(device, gcm, input, output, head));
  return feed(device, gcm, input + head, output + head, size - head);
}

/* Ends the message with `last`, which is empty after a guess. `gcm->hash` becomes the tag. */
static aesha3_error make_tag(aesha3_device *device, aesha3_gcm *gcm, part last) {
  if (gcm->has_tag) return AESHA3_OK;
  if (gcm->guessed >= UNIT) {
    xor_lengths(gcm);
    return mend(device, gcm, true);
  }
  if (gcm->guessed) TRY(mend(device, gcm, false));
  return run(device, gcm, last, true);
}

/* Any nonce but one of 12 bytes is hashed, with its length, to make J0. */
static aesha3_error hash_nonce(aesha3_device *device, aesha3_gcm *gcm, const uint8_t *nonce,
                               size_t size) {
  const size_t tail = size % AESHA3_BLOCK_SIZE, whole = size - tail;
  const size_t end_size = round_up(tail, AESHA3_BLOCK_SIZE) + AESHA3_BLOCK_SIZE;
  uint8_t end[2 * AESHA3_BLOCK_SIZE] = {0};
  memcpy(end, nonce + whole, tail);
  aesha3_gcm_write_length(end + end_size - 8, size);
  if (whole) TRY(run(device, gcm, (part){.aad = nonce, .aad_size = whole}, false));
  TRY(run(device, gcm, (part){.aad = end, .aad_size = end_size}, false));
  memcpy(gcm->ctr.first_block, gcm->hash, sizeof gcm->hash);
  gcm->has_hash = false;
  return AESHA3_OK;
}

static aesha3_error begin_gcm(aesha3_device *device) {
  clear_progress(device);
  return check_device(device, MASK(ALGORITHMS_GCM));
}

static aesha3_error check_call(aesha3_device *device, const aesha3_gcm *gcm) {
  TRY(begin_gcm(device));
  if (!gcm) return AESHA3_ERROR_ARGUMENT;
  return gcm->ctr.key_size ? AESHA3_OK : AESHA3_ERROR_STATE;
}

static aesha3_error check_data(const void *input, const void *output, size_t size, uint64_t room) {
  if (size > room) return AESHA3_ERROR_LENGTH;
  return are_buffers(input, output, size) ? AESHA3_OK : AESHA3_ERROR_ARGUMENT;
}

static aesha3_error check_tag(const void *tag, size_t size) {
  return is_gcm_tag(tag, size) ? AESHA3_OK : AESHA3_ERROR_ARGUMENT;
}

/* A message goes one way. */
static aesha3_error check_direction(const aesha3_gcm *gcm, bool decrypts) {
  return gcm_text_size(gcm) && gcm->decrypts != decrypts ? AESHA3_ERROR_STATE : AESHA3_OK;
}

/* An error puts no secret in the context. */
static aesha3_error start(aesha3_device *device, aesha3_gcm *gcm, const void *key, size_t key_size,
                          const void *nonce, size_t nonce_size) {
  TRY(begin_gcm(device));
  if (!nonce_size) return AESHA3_ERROR_ARGUMENT;
  TRY(check_data(nonce, nonce, nonce_size, MAX_HASHED_SIZE));
  if (!is_key(key, key_size)) return AESHA3_ERROR_ARGUMENT;
  aesha3_gcm_start(gcm, key, key_size, nonce, nonce_size);
  if (nonce_size == GCM_NONCE_SIZE) return AESHA3_OK;
  const aesha3_error error = hash_nonce(device, gcm, nonce, nonce_size);
  if (error != AESHA3_OK) aesha3_wipe(gcm, sizeof *gcm);
  return error;
}

aesha3_error aesha3_gcm_init(aesha3_device *device, aesha3_gcm *gcm, const void *key,
                             size_t key_size, const void *nonce, size_t nonce_size) {
  clear_progress(device);
  if (!gcm) return AESHA3_ERROR_ARGUMENT;
  aesha3_wipe(gcm, sizeof *gcm);
  return aesha3_leave(device, start(device, gcm, key, key_size, nonce, nonce_size));
}

/* Only success changes the context. */
static aesha3_error update(aesha3_device *device, aesha3_gcm *gcm, bool decrypts, const void *input,
                           void *output, size_t size) {
  if (!size) return AESHA3_OK;
  aesha3_gcm next = *gcm;
  next.decrypts = decrypts;
  const aesha3_error error = (output ? feed_text : feed)(device, &next, input, output, size);
  if (error == AESHA3_OK) *gcm = next;
  aesha3_wipe(&next, sizeof next);
  return error;
}

aesha3_error aesha3_gcm_aad(aesha3_device *device, aesha3_gcm *gcm, const void *aad, size_t size) {
  TRY(check_call(device, gcm));
  if (gcm_text_size(gcm)) return AESHA3_ERROR_STATE;
  TRY(check_data(aad, aad, size, MAX_HASHED_SIZE - gcm->aad_size));
  return aesha3_leave(device, update(device, gcm, false, aad, NULL, size));
}

static aesha3_error add_text(aesha3_device *device, aesha3_gcm *gcm, bool decrypts,
                             const void *input, void *output, size_t size) {
  TRY(check_call(device, gcm));
  TRY(check_direction(gcm, decrypts));
  TRY(check_data(input, output, size, AESHA3_GCM_MAX_SIZE - gcm_text_size(gcm)));
  return aesha3_leave(device, update(device, gcm, decrypts, input, output, size));
}

aesha3_error aesha3_gcm_encrypt(aesha3_device *device, aesha3_gcm *gcm, const void *input,
                                void *output, size_t size) {
  return add_text(device, gcm, false, input, output, size);
}

aesha3_error aesha3_gcm_decrypt(aesha3_device *device, aesha3_gcm *gcm, const void *input,
                                void *output, size_t size) {
  return add_text(device, gcm, true, input, output, size);
}

/* Where a message's tag goes when encrypting, or what it must be when decrypting. */
typedef struct {
  void *output;
  const void *expected;
  size_t size;
} ending;

/* Ends the message with `last`. Unless the hardware fails, it wipes the context. */
static aesha3_error finish(aesha3_device *device, aesha3_gcm *gcm, part last, ending tag) {
  aesha3_gcm next = *gcm;
  next.decrypts = tag.expected;
  aesha3_error error = make_tag(device, &next, last);
  if (error == AESHA3_OK) {
    aesha3_wipe(gcm, sizeof *gcm);
    if (tag.output) memcpy(tag.output, next.hash, tag.size);
    if (tag.expected && !aesha3_are_equal(tag.expected, next.hash, tag.size)) {
      error = AESHA3_ERROR_TAG;
    }
  }
  aesha3_wipe(&next, sizeof next);
  return error;
}

static aesha3_error end_stream(aesha3_device *device, aesha3_gcm *gcm, ending tag) {
  TRY(check_call(device, gcm));
  TRY(check_tag(tag.output ? tag.output : tag.expected, tag.size));
  TRY(check_direction(gcm, tag.expected));
  return aesha3_leave(device, finish(device, gcm, (part){0}, tag));
}

aesha3_error aesha3_gcm_final(aesha3_device *device, aesha3_gcm *gcm, void *tag, size_t tag_size) {
  return end_stream(device, gcm, (ending){tag, NULL, tag_size});
}

aesha3_error aesha3_gcm_verify(aesha3_device *device, aesha3_gcm *gcm, const void *tag,
                               size_t tag_size) {
  return end_stream(device, gcm, (ending){NULL, tag, tag_size});
}

/* Checks a whole message's arguments and starts its context. */
static aesha3_error start_message(aesha3_device *device, aesha3_gcm *gcm,
                                  const aesha3_gcm_message *message, ending tag) {
  if (!message) return AESHA3_ERROR_ARGUMENT;
  TRY(check_data(message->aad, message->aad, message->aad_size, MAX_HASHED_SIZE));
  TRY(check_tag(tag.output ? tag.output : tag.expected, tag.size));
  return start(device, gcm, message->key, message->key_size, message->nonce, message->nonce_size);
}

static aesha3_error in_one_pass(aesha3_device *device, const aesha3_gcm_message *message,
                                const void *input, void *output, size_t size, ending tag) {
  aesha3_gcm gcm;
  TRY(start_message(device, &gcm, message, tag));
  gcm.aad_size = message->aad_size;
  const part all = {message->aad, input, output, message->aad_size, size};
  const aesha3_error error = finish(device, &gcm, all, tag);
  aesha3_wipe(&gcm, sizeof gcm);
  return error;
}

/* The plaintext waits in the buffer until its tag is checked. */
static aesha3_error open_in_buffer(aesha3_device *device, aesha3_gcm *gcm, part all, ending tag) {
  const size_t tag_at = round_up(all.size, UNIT);
  aesha3_exchange exchange;
  TRY(aesha3_exchange_begin(&exchange, device, all.aad_size + all.size, NULL, tag_at + UNIT));
  aesha3_cipher cipher;
  gcm->decrypts = true;
  gcm->aad_size = all.aad_size;
  aesha3_cipher_from_gcm(&cipher, gcm, all.size, true);
  cipher.aad = all.aad;
  cipher.aad_size = all.aad_size;
  aesha3_exchange_put_cipher(&exchange, &cipher, all.input, all.size, true);
  aesha3_wipe(&cipher, sizeof cipher);
  const bool is_authentic = aesha3_exchange_finish(&exchange) == AESHA3_OK &&
                            aesha3_are_equal(tag.expected, exchange.results + tag_at, tag.size);
  if (is_authentic) memcpy(all.output, exchange.results, device->progress.completed = all.size);
  TRY(aesha3_exchange_end(&exchange));
  return is_authentic ? AESHA3_OK : AESHA3_ERROR_TAG;
}

/* GHASH treats ciphertext and associated data alike, so the first pass makes no plaintext. */
static aesha3_error open_in_two_passes(aesha3_device *device, aesha3_gcm *gcm, part all,
                                       ending tag) {
  aesha3_ctr keystream = gcm->ctr;
  aesha3_error error = update(device, gcm, true, all.aad, NULL, all.aad_size);
  gcm->ctr.position += all.size;
  if (error == AESHA3_OK)
    error = finish(device, gcm, (part){.aad = all.input, .aad_size = all.size}, tag);
  device->copies_results = true; /* a transfer that fails must not have written to the output */
  if (error == AESHA3_OK)
    error = aesha3_ctr_step(device, &keystream, all.input, all.output, all.size);
  device->copies_results = false;
  aesha3_wipe(&keystream, sizeof keystream);
  return error;
}

static aesha3_error verify_then_write(aesha3_device *device, const aesha3_gcm_message *message,
                                      const void *input, void *output, size_t size, ending tag) {
  aesha3_gcm gcm;
  TRY(start_message(device, &gcm, message, tag));
  const part all = {message->aad, input, output, message->aad_size, size};
  const bool fits = size <= device->area_size - UNIT && all.aad_size <= JOB_LENGTH;
  const aesha3_error error = (fits ? open_in_buffer : open_in_two_passes)(device, &gcm, all, tag);
  aesha3_wipe(&gcm, sizeof gcm);
  return error;
}

static bool overlaps_message(const void *output, size_t size, const aesha3_gcm_message *message) {
  return message && (overlap(output, size, message, sizeof *message) ||
                     overlap(output, size, message->key, message->key_size) ||
                     overlap(output, size, message->nonce, message->nonce_size) ||
                     overlap(output, size, message->aad, message->aad_size));
}

static aesha3_error check_text(aesha3_device *device, const void *input, const void *output,
                               size_t size) {
  clear_progress(device);
  return check_data(input, output, size, AESHA3_GCM_MAX_SIZE);
}

aesha3_error aesha3_gcm_seal(aesha3_device *device, const aesha3_gcm_message *message,
                             const void *input, void *output, size_t size, void *tag,
                             size_t tag_size) {
  TRY(check_text(device, input, output, size));
  const ending end = {tag, NULL, tag_size};
  return aesha3_leave(device, in_one_pass(device, message, input, output, size, end));
}

aesha3_error aesha3_gcm_open(aesha3_device *device, const aesha3_gcm_message *message,
                             const void *input, void *output, size_t size, const void *tag,
                             size_t tag_size) {
  TRY(check_text(device, input, output, size));
  const ending end = {NULL, tag, tag_size};
  if (overlap(output, size, input, size) || overlap(output, size, tag, tag_size) ||
      overlaps_message(output, size, message)) {
    return aesha3_leave(device, verify_then_write(device, message, input, output, size, end));
  }
  const aesha3_error error = in_one_pass(device, message, input, output, size, end);
  if (error != AESHA3_OK && size) {
    aesha3_wipe(output, size);
    clear_progress(device);
    if (device) device->progress.spoiled = size;
  }
  return aesha3_leave(device, error);
}
