/* Runs any AES mode on text of any length, in chunks of one job each.
 *
 * Chunks go through two frames of the buffer by turns. While the device has one, the last is copied
 * out and the next one in; only a job's head waits for the results before it. Results land on their
 * own input, so a call has only those two frames to wipe. Aligned text bypasses them.
 *
 *     frame:  | unused | head | associated data | text | trailer, then GCM's hash |
 *                                               ^ starts a cache line                            */

#include <string.h>

#include "aesha3_internal.h"

#define MAX_COPIED_END 2048u /* copying more would cost more than another batch */

typedef struct {
  uint8_t *text;
  size_t before, after; /* how far the frame has been used on each side of `text` */

  /* Its chunk. */
  const uint8_t *input;
  uint8_t *output, *results; /* the results land on `output` or on `text` */
  size_t size;
  size_t direct; /* how much of the input is not copied */
  uint8_t *rest; /* the remaining input, padded, and then the trailer */
  size_t rest_size;
  bool has_trailer, borrows;
} frame;

typedef struct {
  aesha3_device *device;
  aesha3_cipher *cipher;
  const uint8_t *input;
  uint8_t *output;
  size_t size; /* of what is in no frame yet */
  size_t step, hash_size;
  struct {
    uint8_t last_input[UNIT]; /* which the results may replace */
    uint8_t line[LINE];       /* the output after a chunk, if GCM's hash lands there */
  } saved;
} stream;

static size_t frame_size(const aesha3_device *device) {
  return (device->area_size + device->area_size / 2) / LINE * LINE;
}

size_t aesha3_stream_aad_room(const aesha3_device *device) {
  return frame_size(device) - device->area_size - LINE - MAX_HEAD_SIZE;
}

static bool lands_direct(const stream *s, size_t size) {
  return !s->device->copies_results && aesha3_goes_direct(s->device, s->output, size);
}

/* Chooses the next chunk, and where its results land. Invalidating part of a cache line would lose
 * what the caller keeps in the rest, so only whole lines land on the output. */
static void plan(stream *s, frame *f) {
  const size_t most = smaller(s->size, s->device->area_size);
  bool direct = lands_direct(s, most);
  size_t size = most;
  if (!direct) {
    if (most > s->step + s->step / 2) size = s->step;
  } else if (!s->hash_size) {
    direct = most % LINE == 0;
  } else if (s->size > smaller(MAX_COPIED_END, s->device->area_size - LINE)) {
    size = (most / LINE - 1) * LINE;
  } else {
    direct = false;
  }
  f->input = s->input;
  f->output = s->output;
  f->results = direct ? s->output : f->text;
  f->size = size;
  f->borrows = direct && s->hash_size;
  s->input += size;
  s->output += size;
  s->size -= size;
  f->has_trailer = s->cipher->ends && !s->size;
}

/* Puts the next chunk in a frame, all but its head. */
static void fill(stream *s, frame *f) {
  plan(s, f);
  const size_t whole = f->size - f->size % UNIT;
  f->direct = aesha3_goes_direct(s->device, f->input, whole) ? whole : 0;
  f->rest = f->results == f->text ? f->text + f->direct : f->text;
  const size_t count = f->size - f->direct;
  f->rest_size = round_up(count, UNIT);
  if (count % UNIT) memset(f->rest + f->rest_size - UNIT, 0, UNIT);
  memcpy(f->rest, f->input + f->direct, count);
  if (f->has_trailer) {
    memcpy(f->rest + f->rest_size, s->cipher->trailer, TRAILER_SIZE);
    f->rest_size += TRAILER_SIZE;
  }
  const size_t end = (size_t)(f->rest - f->text) + f->rest_size + s->hash_size;
  if (f->after < end) f->after = end;
}

static void flush_rest(const stream *s, const frame *f) {
  if (f->rest_size) flush(s->device, f->rest, f->rest_size);
}

/* Writes the head and starts the job. Every flush comes first, since results share its lines. */
static aesha3_error launch(stream *s, frame *f, bool is_flushed) {
  aesha3_device *device = s->device;
  const aesha3_cipher *cipher = s->cipher;
  const size_t aad_size = round_up(cipher->aad_size, UNIT), padded = round_up(f->size, UNIT);
  const size_t before = aesha3_cipher_head_size(cipher) + aad_size;
  uint8_t *head = f->text - before;
  if (f->before < before) f->before = before;
  aesha3_cipher_head(cipher, f->size, f->has_trailer, true, head);
  if (aad_size) memcpy(f->text - aad_size, cipher->aad, cipher->aad_size);
  const uint8_t *last = f->direct == padded ? f->input + padded : f->rest + padded - f->direct;
  memcpy(s->saved.last_input, last - UNIT, UNIT);

  const size_t joined = f->direct ? 0 : f->rest_size;
  flush(device, head, before + (is_flushed ? 0 : joined));
  if (f->direct && !is_flushed) flush_rest(s, f);
  const bool lands_on_output = f->results != f->text;
  if (f->direct && !(lands_on_output && f->input == f->output)) flush(device, f->input, f->direct);
  if (f->borrows) memcpy(s->saved.line, f->output + f->size, LINE);
  if (lands_on_output) flush(device, f->output, f->size + (f->borrows ? LINE : 0));

  aesha3_begin_transfer(device, f->results, padded + s->hash_size);
  TRY(device->link->send(device, head, before + joined));
  if (!f->direct) return AESHA3_OK;
  TRY(device->link->send(device, f->input, f->direct));
  return f->rest_size ? device->link->send(device, f->rest, f->rest_size) : AESHA3_OK;
}

/* Waits for a job that `launch` has started, or has failed to with `error`. */
static aesha3_error land(stream *s, const frame *f, aesha3_error error) {
  error = aesha3_end_transfer(s->device, error);
  if (error == AESHA3_OK) {
    aesha3_cipher_advance(s->cipher, f->size, s->saved.last_input, f->results);
  } else if (f->results != f->text) {
    s->device->progress.spoiled = f->size;
  }
  if (f->borrows) memcpy(f->output + f->size, s->saved.line, LINE);
  return error;
}

static void deliver(const stream *s, const frame *f) {
  if (f->results == f->text) memcpy(f->output, f->text, f->size);
  s->device->progress.completed += f->size;
}

static aesha3_error run(stream *s, frame *now, frame *next) {
  fill(s, now);
  aesha3_error error = launch(s, now, false);
  while (s->size) {
    /* In place, a borrowed line is the next chunk's input. */
    const bool fills_early = !now->borrows;
    if (fills_early) {
      fill(s, next);
      flush_rest(s, next);
    }
    TRY(land(s, now, error));
    if (!fills_early) fill(s, next);
    error = launch(s, next, fills_early);
    deliver(s, now);
    frame *const done = now;
    now = next;
    next = done;
  }
  TRY(land(s, now, error));
  deliver(s, now);
  return AESHA3_OK;
}

aesha3_error aesha3_stream(aesha3_device *device, aesha3_cipher *cipher, const uint8_t *input,
                           uint8_t *output, size_t size) {
  if (!size) return AESHA3_OK;
  TRY(aesha3_enter(device));
  stream s;
  s.device = device;
  s.cipher = cipher;
  s.input = input;
  s.output = output;
  s.size = size;
  s.step = aesha3_copy_step(device, size);
  s.hash_size = is_gcm(cipher) ? UNIT : 0;
  frame frames[2];
  frames[0].text = device->buffer + round_up(MAX_HEAD_SIZE + cipher->aad_size, LINE);
  frames[1].text = frames[0].text + frame_size(device);
  for (frame *f = frames; f < frames + 2; ++f) f->before = f->after = 0;

  const aesha3_error error = run(&s, &frames[0], &frames[1]);
  for (const frame *f = frames; f < frames + 2; ++f) {
    const size_t used = f->before + f->after;
    if (used) aesha3_wipe_buffer(device, f->text - f->before, used);
  }
  aesha3_wipe(&s.saved, sizeof s.saved);
  return error;
}
