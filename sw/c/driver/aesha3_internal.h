/* What the driver's files share. Algorithms write jobs into a batch, and a link carries it. */

#ifndef AESHA3_INTERNAL_H
#define AESHA3_INTERNAL_H

#include "aesha3.h"
#include "aesha3_layout.h"
#include "aesha3_platform.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "job headers are built as native words");

#define MASK(field) AESHA3_##field##_MASK
#define GET(field, word) (((word) & MASK(field)) >> AESHA3_##field##_SHIFT)
#define PUT(field, value) ((uint32_t)(value) << AESHA3_##field##_SHIFT & MASK(field))
#define SET(header, field, value) \
  ((header).words[AESHA3_HEADER_##field##_WORD] |= PUT(HEADER_##field, value))

#define TRY(call)                                 \
  do {                                            \
    const aesha3_error try_error = (call);        \
    if (try_error != AESHA3_OK) return try_error; \
  } while (0)

#define UNIT 16u /* every field of a job or result is padded to this */

typedef struct {
  uint32_t words[UNIT / 4];
} aesha3_header;

static inline size_t smaller(size_t a, size_t b) { return a < b ? a : b; }
static inline size_t round_up(size_t size, size_t step) { return (size + step - 1) / step * step; }

static inline uint32_t read_register(const aesha3_device *device, uint32_t offset) {
  return aesha3_platform_read(device->registers + offset);
}

static inline void write_register(const aesha3_device *device, uint32_t offset, uint32_t value) {
  aesha3_platform_write(device->registers + offset, value);
}

/* Ask before the poll that it judges, so that a long interrupt is not taken for a time-out. */
static inline bool is_overdue(const aesha3_device *device, uint32_t since) {
  return aesha3_platform_ticks() - since > device->timeout_ticks;
}

static inline void clear_progress(aesha3_device *device) {
  if (device) device->progress.completed = device->progress.spoiled = 0;
}

/* aesha3_core.c: the IP's own registers. */

aesha3_error aesha3_core_identify(const aesha3_device *device);
aesha3_error aesha3_core_reset(aesha3_device *device);

/* Tells, in one read, whether anything has failed, reset or replaced the IP since its reset. */
aesha3_error aesha3_core_check(const aesha3_device *device);

/* aesha3_dma.c and aesha3_window.c. Sizes are whole units, and at most `area_size`. */

struct aesha3_link {
  aesha3_error (*reset)(aesha3_device *device);
  /* Prepares to fill `device->results`. */
  void (*receive)(aesha3_device *device);
  /* On return, every earlier send has finished with its memory. */
  aesha3_error (*send)(aesha3_device *device, const uint8_t *jobs, size_t size);
  aesha3_error (*finish)(aesha3_device *device);
};

extern const struct aesha3_link aesha3_dma_link, aesha3_window_link;

void aesha3_dma_record_failure(aesha3_device *device);

/* aesha3_batch.c. After an error the steps do nothing, and `aesha3_batch_end` returns it. */

typedef struct {
  void *data;
  size_t size;
} aesha3_result;

/* `results` are where the fields of the batch's output go. Padded, they fit in `area_size`.
 * The batch may borrow `spare` bytes after the first field, which must be no input of its own. */
void aesha3_batch_begin(aesha3_device *device, const aesha3_result *results, size_t count,
                        size_t spare);

/* Adds a header or a field, of any size, and pads it. */
void aesha3_batch_put(aesha3_device *device, const void *field, size_t size);

/* Takes the same `results`. Wipes the buffer, and on an error resets the hardware. */
aesha3_error aesha3_batch_end(aesha3_device *device, const aesha3_result *results, size_t count);

/* aesha3_aes.c: what GCM shares with the other modes. */

/* Starts a batch's only job. `header` has the mode's own fields, and `size` is the payload's. */
void aesha3_put_keyed_header(aesha3_device *device, aesha3_header header, const void *key,
                             size_t key_size, size_t size);

/* Gives the counter block for byte `position` of the keystream. */
void aesha3_ctr_block(const aesha3_ctr *ctr, uint64_t position, uint8_t block[AESHA3_BLOCK_SIZE]);

/* Is `aesha3_ctr_crypt` as a step of another call: it checks nothing, and adds to the progress. */
aesha3_error aesha3_ctr_step(aesha3_device *device, aesha3_ctr *ctr, const uint8_t *input,
                             uint8_t *output, size_t size);

/* Starts every AES call: clears the progress, and checks that the device has AES. */
aesha3_error aesha3_begin_aes(aesha3_device *device);

/* Checks on a call's arguments. */

static inline bool overlap(const void *a, size_t a_size, const void *b, size_t b_size) {
  const uintptr_t from = (uintptr_t)a, to = (uintptr_t)b;
  return a_size && b_size && (from < to ? to - from < a_size : from - to < b_size);
}

static inline bool are_buffers(const void *input, const void *output, size_t size) {
  return !size || (input && output && (input == output || !overlap(input, size, output, size)));
}

static inline aesha3_error check_open(const aesha3_device *device) {
  if (!device) return AESHA3_ERROR_ARGUMENT;
  return device->link ? AESHA3_OK : AESHA3_ERROR_STATE;
}

#endif
