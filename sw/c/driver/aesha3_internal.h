/* What the driver's files share. A public call checks its arguments and gives its jobs to the
 * stream or to an exchange. Those move them through the buffer, and a link carries them to the IP.
 */

#ifndef AESHA3_INTERNAL_H
#define AESHA3_INTERNAL_H

#include "aesha3_jobs.h"

#define TRY(call)                                 \
  do {                                            \
    const aesha3_error try_error = (call);        \
    if (try_error != AESHA3_OK) return try_error; \
  } while (0)

#define LINE ((size_t)AESHA3_ALIGNMENT)

/* The port. */

/* What a configuration without one gets: the platform on bare metal, and otherwise null. */
extern const aesha3_port *const aesha3_default_port;

static inline uint32_t read_register(const aesha3_device *device, uint32_t offset) {
  return device->port.read(device->port.self, device->registers + offset);
}

static inline void write_register(const aesha3_device *device, uint32_t offset, uint32_t value) {
  device->port.write(device->port.self, device->registers + offset, value);
}

static inline void flush(const aesha3_device *device, const void *memory, size_t size) {
  if (device->dma) device->port.flush(device->port.self, memory, size);
}

/* aesha3_core.c: the IP's own registers, and waiting. */

aesha3_error aesha3_core_identify(const aesha3_device *device);
aesha3_error aesha3_core_reset(aesha3_device *device);

/* Where drivers share the IP, ends any other's session, and cuts the IP off from its DMA. */
void aesha3_core_take_over(const aesha3_device *device);

/* Tells, in one read, whether anything has failed, reset or replaced the IP since its reset. */
aesha3_error aesha3_core_check(const aesha3_device *device);

/* Starts as zeros. */
typedef struct {
  bool started, overdue;
  uint32_t since;
} aesha3_wait;

/* Call it after each poll that fails. It gives up only if the time had run out before that poll, so
 * that a long interrupt is not taken for a time-out. */
aesha3_error aesha3_keep_waiting(const aesha3_device *device, aesha3_wait *wait);

/* aesha3_dma.c and aesha3_window.c. Sizes are whole units, and at most 1.5 times `area_size`. */

struct aesha3_link {
  aesha3_error (*reset)(aesha3_device *device);
  void (*receive)(aesha3_device *device); /* into the device's `results` */
  /* Takes flushed jobs. On return, every earlier send has finished with its memory. */
  aesha3_error (*send)(aesha3_device *device, const uint8_t *jobs, size_t size);
  aesha3_error (*finish)(aesha3_device *device);
};

extern const struct aesha3_link aesha3_dma_link, aesha3_window_link;

void aesha3_dma_record_failure(aesha3_device *device);

/* aesha3_device.c. Between batches the buffer is zero, with no dirty cache line. */

/* Takes the device and makes sure that it is healthy, unless this public call already has. */
aesha3_error aesha3_enter(aesha3_device *device);

/* Ends a public call, on a device that may be null or closed, and returns `error`. */
aesha3_error aesha3_leave(aesha3_device *device, aesha3_error error);

/* Starts a batch, whose results must have no dirty cache line. The link's `send` gives its jobs. */
void aesha3_begin_transfer(aesha3_device *device, uint8_t *results, size_t size);

/* Waits for the results, unless a send has failed with `error`. A failure resets the hardware. */
aesha3_error aesha3_end_transfer(aesha3_device *device, aesha3_error error);

/* Zeroes a part of the buffer, in memory as well as in the cache. */
void aesha3_wipe_buffer(const aesha3_device *device, uint8_t *start, size_t size);

/* Tells whether the caller's memory should go to the DMA with no copy. */
bool aesha3_goes_direct(const aesha3_device *device, const void *memory, size_t size);

/* Gives how much of `size` bytes to copy at a time: whole cache lines, and at most `area_size`. */
size_t aesha3_copy_step(const aesha3_device *device, size_t size);

/* aesha3_exchange.c: one batch of any jobs, whose results fit in `area_size`. */

typedef struct {
  aesha3_device *device;
  aesha3_error error;
  uint8_t *results;
  uint8_t *areas[2], *staging; /* each of `step` bytes; `staging` is the one being filled */
  size_t used[2], step, staged;
} aesha3_exchange;

/* Unless this fails, `aesha3_exchange_end` must follow. `size` is about that of the jobs. Results
 * go straight to `output` if it is not null and suits the DMA; `results` tells where they are. */
aesha3_error aesha3_exchange_begin(aesha3_exchange *exchange, aesha3_device *device, size_t size,
                                   void *output, size_t results_size);

/* Gives room for the next `size` bytes of the jobs: whole units, and at most `step`. */
uint8_t *aesha3_exchange_reserve(aesha3_exchange *exchange, size_t size);

/* Adds a field of any size, and pads it. */
void aesha3_exchange_put(aesha3_exchange *exchange, const void *field, size_t size);

/* Adds an AES job, which is its message's last. */
void aesha3_exchange_put_cipher(aesha3_exchange *exchange, const aesha3_cipher *cipher,
                                const void *payload, size_t size, bool last);

/* Waits for the results, and returns the first error of any step. */
aesha3_error aesha3_exchange_finish(aesha3_exchange *exchange);

/* Wipes the buffer, and returns that error again. */
aesha3_error aesha3_exchange_end(aesha3_exchange *exchange);

/* Runs a whole exchange of one AES job whose result is one block. */
aesha3_error aesha3_exchange_block(aesha3_device *device, const aesha3_cipher *cipher,
                                   const void *payload, size_t size, uint8_t result[UNIT]);

/* aesha3_stream.c: AES on text of any length. */

/* Adds to the progress, and moves `cipher` on. Text that ends within a block ends the message. */
aesha3_error aesha3_stream(aesha3_device *device, aesha3_cipher *cipher, const uint8_t *input,
                           uint8_t *output, size_t size);

/* Gives the most associated data that the stream takes. */
size_t aesha3_stream_aad_room(const aesha3_device *device);

/* aesha3_aes.c. This is `aesha3_ctr_crypt` as a step of another call: it checks nothing. */
aesha3_error aesha3_ctr_step(aesha3_device *device, aesha3_ctr *ctr, const uint8_t *input,
                             uint8_t *output, size_t size);

/* Checks on a call's arguments. */

static inline bool overlap(const void *a, size_t a_size, const void *b, size_t b_size) {
  const uintptr_t from = (uintptr_t)a, to = (uintptr_t)b;
  return a_size && b_size && (from < to ? to - from < a_size : from - to < b_size);
}

static inline bool are_buffers(const void *input, const void *output, size_t size) {
  return !size || (input && output && (input == output || !overlap(input, size, output, size)));
}

/* `needs` is the bits of ALGORITHMS that the call depends on. */
static inline aesha3_error check_device(const aesha3_device *device, uint32_t needs) {
  if (!device) return AESHA3_ERROR_ARGUMENT;
  if (!device->link) return AESHA3_ERROR_STATE;
  return needs & ~device->algorithms ? AESHA3_ERROR_UNSUPPORTED : AESHA3_OK;
}

static inline void clear_progress(aesha3_device *device) {
  if (device) device->progress.completed = device->progress.spoiled = 0;
}

/* Starts every AES call. */
static inline aesha3_error begin_aes(aesha3_device *device, aesha3_opcode opcode, const void *input,
                                     const void *output, size_t size) {
  clear_progress(device);
  TRY(check_device(device, aesha3_cipher_needs(opcode)));
  return are_buffers(input, output, size) ? AESHA3_OK : AESHA3_ERROR_ARGUMENT;
}

/* Fails each valid task that would repeat the counter, IV or nonce of one that it lets pass. */
void aesha3_refuse_reuse(aesha3_task *tasks, size_t count);

#endif
