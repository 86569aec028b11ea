/* AES-GCM (SP 800-38D). The context holds GHASH's value, which each batch loads and saves.
 *
 * GHASH can be suspended only between blocks. So the bytes of an unfinished block go through plain
 * CTR, and the context holds their ciphertext until a later job hashes it as associated data. */

#include <string.h>

#include "aesha3_internal.h"

#define JOB_AAD_LENGTH (1u << 20)
#define MAX_LAST_SIZE 2048u              /* copying more would cost more than another batch */
#define MAX_HASHED_SIZE (UINT64_MAX / 8) /* its bits are counted in 64 */
#define DIRECT_NONCE_SIZE 12u
#define COUNTER_SIZE 4u

/* The next part of a message. Only its end may leave a block unfinished. */
typedef struct {
  const uint8_t *aad, *input;
  uint8_t *output;
  size_t aad_size, size;
  size_t spare; /* how much of the output follows this part */
} part;

/* The keystream starts at J0, whose block masks the tag. */
static uint64_t text_size(const aesha3_gcm *gcm) { return gcm->ctr.position - AESHA3_BLOCK_SIZE; }

static void write_bits(uint8_t field[8], uint64_t size) {
  const uint64_t big_endian = __builtin_bswap64(8 * size);
  memcpy(field, &big_endian, sizeof big_endian);
}

/* Runs the held block and then `next` as one job. If it `ends`, `gcm->hash` becomes the tag. */
static aesha3_error run_job(aesha3_device *device, aesha3_gcm *gcm, const part *next, bool ends) {
  const size_t held = round_up(gcm->held, AESHA3_BLOCK_SIZE);
  const aesha3_result fields[] = {{next->output, next->size}, {gcm->hash, sizeof gcm->hash}};
  const size_t count = next->size ? 2 : 1;
  const aesha3_result *results = fields + 2 - count;
  aesha3_header header = {{0}};
  SET(header, OPCODE, gcm->decrypts ? AESHA3_OPCODE_GCM_DECRYPT : AESHA3_OPCODE_GCM_ENCRYPT);
  SET(header, START, gcm->has_hash ? AESHA3_START_CONTEXT : AESHA3_START_FRESH);
  SET(header, FINISH, ends ? AESHA3_FINISH_SQUEEZE : AESHA3_FINISH_SAVE);
  SET(header, AAD_LENGTH, held + next->aad_size);
  uint8_t block[AESHA3_BLOCK_SIZE];
  aesha3_ctr_block(&gcm->ctr, gcm->ctr.position, block);
  gcm->ctr.position += next->size;

  aesha3_batch_begin(device, results, count, next->spare);
  aesha3_put_keyed_header(device, header, gcm->ctr.key, gcm->ctr.key_size, next->size);
  aesha3_batch_put(device, block, sizeof block);
  if (gcm->has_hash) aesha3_batch_put(device, gcm->hash, sizeof gcm->hash);
  aesha3_batch_put(device, gcm->block, held);
  aesha3_batch_put(device, next->aad, next->aad_size);
  aesha3_batch_put(device, next->input, next->size);
  if (ends) {
    write_bits(block, gcm->aad_size);
    write_bits(block + 8, text_size(gcm));
    aesha3_batch_put(device, block, sizeof block);
    aesha3_batch_put(device, gcm->ctr.first_block, AESHA3_BLOCK_SIZE);
  }
  aesha3_wipe(block, sizeof block); /* a hashed nonce gives away GHASH's key */
  memset(gcm->block, 0, sizeof gcm->block);
  gcm->held = 0;
  gcm->has_hash = true;
  TRY(aesha3_batch_end(device, results, count));
  device->progress.completed += next->size;
  return AESHA3_OK;
}

/* Cuts `rest` into jobs. Like the steps below, it leaves the context half way on an error. */
static aesha3_error run(aesha3_device *device, aesha3_gcm *gcm, part rest, bool ends) {
  for (; rest.aad_size > JOB_AAD_LENGTH; rest.aad_size -= JOB_AAD_LENGTH) {
    TRY(run_job(device, gcm, &(part){.aad = rest.aad, .aad_size = JOB_AAD_LENGTH}, false));
    rest.aad += JOB_AAD_LENGTH;
  }
  /* A job's hash follows its text. Each job but the last leaves a cache line for that, so aligned
   * output needs no copy. */
  while (rest.size > smaller(MAX_LAST_SIZE, device->area_size - AESHA3_ALIGNMENT)) {
    const size_t lines = smaller(rest.size, device->area_size) / AESHA3_ALIGNMENT;
    part first = rest;
    first.size = (lines - 1) * AESHA3_ALIGNMENT;
    first.spare = rest.size - first.size;
    TRY(run_job(device, gcm, &first, false));
    rest = (part){
        .input = rest.input + first.size, .output = rest.output + first.size, .size = first.spare};
  }
  return run_job(device, gcm, &rest, ends);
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
  const uint64_t position = output ? text_size(gcm) : gcm->aad_size;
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

/* Any nonce but one of 12 bytes is hashed, with its length, to make J0. */
static aesha3_error hash_nonce(aesha3_device *device, aesha3_gcm *gcm, const uint8_t *nonce,
                               size_t size) {
  const size_t tail = size % AESHA3_BLOCK_SIZE, whole = size - tail;
  const size_t end_size = round_up(tail, AESHA3_BLOCK_SIZE) + AESHA3_BLOCK_SIZE;
  uint8_t end[2 * AESHA3_BLOCK_SIZE] = {0};
  memcpy(end, nonce + whole, tail);
  write_bits(end + end_size - 8, size);
  if (whole) TRY(run(device, gcm, (part){.aad = nonce, .aad_size = whole}, false));
  TRY(run(device, gcm, (part){.aad = end, .aad_size = end_size}, false));
  memcpy(gcm->ctr.first_block, gcm->hash, sizeof gcm->hash);
  gcm->has_hash = false;
  return AESHA3_OK;
}

bool aesha3_has_gcm(const aesha3_device *device) {
  return aesha3_has_aes(device) && device->has_ghash;
}

static aesha3_error begin_gcm(aesha3_device *device) {
  TRY(aesha3_begin_aes(device));
  return device->has_ghash ? AESHA3_OK : AESHA3_ERROR_UNSUPPORTED;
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
  return tag && size >= 4 && size <= AESHA3_BLOCK_SIZE ? AESHA3_OK : AESHA3_ERROR_ARGUMENT;
}

/* A message goes one way. */
static aesha3_error check_direction(const aesha3_gcm *gcm, bool decrypts) {
  return text_size(gcm) && gcm->decrypts != decrypts ? AESHA3_ERROR_STATE : AESHA3_OK;
}

aesha3_error aesha3_gcm_init(aesha3_device *device, aesha3_gcm *gcm, const void *key,
                             size_t key_size, const void *nonce, size_t nonce_size) {
  if (!gcm) return AESHA3_ERROR_ARGUMENT;
  aesha3_wipe(gcm, sizeof *gcm);
  TRY(begin_gcm(device));
  if (!nonce_size) return AESHA3_ERROR_ARGUMENT;
  TRY(check_data(nonce, nonce, nonce_size, MAX_HASHED_SIZE));
  uint8_t first_block[AESHA3_BLOCK_SIZE] = {[AESHA3_BLOCK_SIZE - 1] = 1};
  if (nonce_size == DIRECT_NONCE_SIZE) memcpy(first_block, nonce, nonce_size);
  TRY(aesha3_ctr_init(&gcm->ctr, key, key_size, first_block, COUNTER_SIZE));
  gcm->ctr.position = AESHA3_BLOCK_SIZE;
  if (nonce_size == DIRECT_NONCE_SIZE) return AESHA3_OK;
  const aesha3_error error = hash_nonce(device, gcm, nonce, nonce_size);
  if (error != AESHA3_OK) aesha3_wipe(gcm, sizeof *gcm);
  return error;
}

/* Only success changes the context. */
static aesha3_error update(aesha3_device *device, aesha3_gcm *gcm, bool decrypts, const void *input,
                           void *output, size_t size) {
  if (!size) return AESHA3_OK;
  aesha3_gcm next = *gcm;
  next.decrypts = decrypts;
  const aesha3_error error = feed(device, &next, input, output, size);
  if (error == AESHA3_OK) *gcm = next;
  aesha3_wipe(&next, sizeof next);
  return error;
}

aesha3_error aesha3_gcm_aad(aesha3_device *device, aesha3_gcm *gcm, const void *aad, size_t size) {
  TRY(check_call(device, gcm));
  if (text_size(gcm)) return AESHA3_ERROR_STATE;
  TRY(check_data(aad, aad, size, MAX_HASHED_SIZE - gcm->aad_size));
  return update(device, gcm, false, aad, NULL, size);
}

static aesha3_error add_text(aesha3_device *device, aesha3_gcm *gcm, bool decrypts,
                             const void *input, void *output, size_t size) {
  TRY(check_call(device, gcm));
  TRY(check_direction(gcm, decrypts));
  TRY(check_data(input, output, size, AESHA3_GCM_MAX_SIZE - text_size(gcm)));
  return update(device, gcm, decrypts, input, output, size);
}

aesha3_error aesha3_gcm_encrypt(aesha3_device *device, aesha3_gcm *gcm, const void *input,
                                void *output, size_t size) {
  return add_text(device, gcm, false, input, output, size);
}

aesha3_error aesha3_gcm_decrypt(aesha3_device *device, aesha3_gcm *gcm, const void *input,
                                void *output, size_t size) {
  return add_text(device, gcm, true, input, output, size);
}

/* Takes the same time wherever they differ. */
static bool are_equal(const uint8_t *left, const uint8_t *right, size_t size) {
  volatile uint8_t difference = 0;
  for (size_t i = 0; i < size; ++i) difference |= left[i] ^ right[i];
  return !difference;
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
  aesha3_error error = run(device, &next, last, true);
  if (error == AESHA3_OK) {
    aesha3_wipe(gcm, sizeof *gcm);
    if (tag.output) memcpy(tag.output, next.hash, tag.size);
    if (tag.expected && !are_equal(tag.expected, next.hash, tag.size)) error = AESHA3_ERROR_TAG;
  }
  aesha3_wipe(&next, sizeof next);
  return error;
}

static aesha3_error end_stream(aesha3_device *device, aesha3_gcm *gcm, ending tag) {
  TRY(check_call(device, gcm));
  TRY(check_tag(tag.output ? tag.output : tag.expected, tag.size));
  TRY(check_direction(gcm, tag.expected));
  return finish(device, gcm, (part){0}, tag);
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
  return aesha3_gcm_init(device, gcm, message->key, message->key_size, message->nonce,
                         message->nonce_size);
}

static aesha3_error in_one_pass(aesha3_device *device, const aesha3_gcm_message *message,
                                const void *input, void *output, size_t size, ending tag) {
  aesha3_gcm gcm;
  TRY(start_message(device, &gcm, message, tag));
  gcm.aad_size = message->aad_size;
  const part all = {message->aad, input, output, message->aad_size, size, 0};
  const aesha3_error error = finish(device, &gcm, all, tag);
  aesha3_wipe(&gcm, sizeof gcm);
  return error;
}

/* GHASH treats ciphertext and associated data alike, so the first pass makes no plaintext. */
static aesha3_error verify_then_decrypt(aesha3_device *device, const aesha3_gcm_message *message,
                                        const void *input, void *output, size_t size, ending tag) {
  aesha3_gcm gcm;
  TRY(start_message(device, &gcm, message, tag));
  aesha3_ctr keystream = gcm.ctr;
  aesha3_error error = update(device, &gcm, true, message->aad, NULL, message->aad_size);
  gcm.ctr.position += size;
  if (error == AESHA3_OK) error = finish(device, &gcm, (part){.aad = input, .aad_size = size}, tag);
  device->copies_results = true; /* a transfer that fails must not have written to the output */
  if (error == AESHA3_OK) error = aesha3_ctr_step(device, &keystream, input, output, size);
  device->copies_results = false;
  aesha3_wipe(&keystream, sizeof keystream);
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
  return in_one_pass(device, message, input, output, size, (ending){tag, NULL, tag_size});
}

aesha3_error aesha3_gcm_open(aesha3_device *device, const aesha3_gcm_message *message,
                             const void *input, void *output, size_t size, const void *tag,
                             size_t tag_size) {
  TRY(check_text(device, input, output, size));
  const ending end = {NULL, tag, tag_size};
  if (overlap(output, size, input, size) || overlap(output, size, tag, tag_size) ||
      overlaps_message(output, size, message)) {
    return verify_then_decrypt(device, message, input, output, size, end);
  }
  const aesha3_error error = in_one_pass(device, message, input, output, size, end);
  if (error != AESHA3_OK && size) {
    aesha3_wipe(output, size);
    clear_progress(device);
    if (device) device->progress.spoiled = size;
  }
  return error;
}
