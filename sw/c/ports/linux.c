/* The port for Linux on a PYNQ image. docs/board.md describes it. */

#include "linux.h"
/* The system's headers come second. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The library's three areas, each with room for headers beside 64 KiB. All fit in the L2 cache. */
enum { BUFFER_SIZE = 3 * 68 * 1024 };

/* Microseconds. */
enum { SPINNING = 500, LONGEST_NAP = 1000 };

enum { ACCESSES_A_CHECK = 64 }; /* more than a short call makes */

typedef struct {
  linux_lock lock;
  linux_design design;
  linux_buffer buffer;
  uintptr_t registers, dma;
  void *window_buffer; /* in place of `buffer`, with no DMA */
  unsigned generation, unchecked_accesses;
  linux_call call;
  bool has_lost_sync, has_lost_design;
  linux_reason why;
} board;

/* pynq's own loads take no turn, so a long call keeps looking. Once the design has gone, writes are
 * dropped and reads give all ones, which the library takes for a fault. */
static bool may_use_bus(board *b) {
  if (++b->unchecked_accesses > ACCESSES_A_CHECK && !b->has_lost_design) {
    b->unchecked_accesses = 0;
    b->has_lost_design = !aesha3_linux_design_confirm(&b->design, &b->why);
  }
  return !b->has_lost_design;
}

/* After a failed sync the library is shown no session, so the call fails. */
static uint32_t read_word(void *self, uintptr_t address) {
  board *b = self;
  const uint32_t word = may_use_bus(b) ? aesha3_linux_read(address) : UINT32_MAX;
  const bool hides = b->has_lost_sync && address == b->registers + AESHA3_REG_STATUS;
  return hides ? word & ~AESHA3_STATUS_SESSION_MASK : word;
}

static void write_word(void *self, uintptr_t address, uint32_t word) {
  if (may_use_bus(self)) aesha3_linux_write(address, word);
}

/* Memory. */

static size_t offset_of(const board *b, const void *memory) {
  return (uintptr_t)memory - (uintptr_t)b->buffer.memory;
}

static bool dma_address(void *self, const void *memory, size_t size, uint32_t *address) {
  const board *b = self;
  const size_t offset = offset_of(b, memory);
  *address = (uint32_t)(b->buffer.address + offset);
  return offset < b->buffer.size && size <= b->buffer.size - offset;
}

static bool needs_syncs(const board *b) { return b->dma && !b->design.coherent; }

static void flush(void *self, const void *memory, size_t size) {
  board *b = self;
  if (needs_syncs(b) && !aesha3_linux_buffer_flush(&b->buffer, offset_of(b, memory), size)) {
    b->has_lost_sync = true;
  }
}

static void invalidate(void *self, void *memory, size_t size) {
  board *b = self;
  if (needs_syncs(b) && !aesha3_linux_buffer_invalidate(&b->buffer, offset_of(b, memory), size)) {
    b->has_lost_sync = true;
  }
}

/* Time. */

static uint32_t start_timer(void *self) {
  (void)self;
  return 1000000;
}

static uint32_t ticks(void *self) {
  (void)self;
  return (uint32_t)aesha3_linux_now();
}

/* Most transfers through this buffer end sooner than a sleep would. */
static void rest(void *self, uint32_t waited) {
  if (waited < SPINNING) return;
  aesha3_linux_sleep(waited / 8 < LONGEST_NAP ? waited / 8 : LONGEST_NAP);
  ((board *)self)->unchecked_accesses = ACCESSES_A_CHECK;
}

/* Turns. */

static bool is_inherited(const board *b) { return b->generation != aesha3_linux_generation(); }

static void release(void *self) {
  board *b = self;
  aesha3_linux_lock_give(&b->lock);
  aesha3_linux_end_call(&b->call);
}

static aesha3_error acquire(void *self) {
  board *b = self;
  if (is_inherited(b)) return AESHA3_ERROR_STATE;
  if (b->has_lost_sync || !aesha3_linux_lock_take(&b->lock, &b->why)) {
    return AESHA3_ERROR_UNAVAILABLE;
  }
  b->has_lost_design = false;
  b->unchecked_accesses = 0;
  if (aesha3_linux_begin_call(&b->call) && aesha3_linux_design_confirm(&b->design, &b->why)) {
    return AESHA3_OK;
  }
  release(b);
  return AESHA3_ERROR_UNAVAILABLE;
}

/* Opening and closing. */

/* A child has none of the mappings and descriptors, so only the heap is left to free. */
static void forget(void *self) {
  board *b = self;
  if (b->window_buffer) aesha3_wipe(b->window_buffer, BUFFER_SIZE);
  free(b->window_buffer);
  free(b->buffer.xrt);
  free(b);
}

static void close_board(void *self) {
  board *b = self;
  if (!is_inherited(b)) {
    aesha3_linux_buffer_close(&b->buffer);
    b->buffer.xrt = NULL;
    aesha3_linux_unmap(b->dma);
    aesha3_linux_unmap(b->registers);
    aesha3_linux_design_close(&b->design);
    aesha3_linux_lock_close(&b->lock);
  }
  forget(b);
}

static bool find_design(board *b) {
  if (aesha3_linux_is_exiting()) return aesha3_linux_refuse(&b->why, "the process is exiting");
  if (!aesha3_linux_has_fabric(&b->why)) return false;
  if (geteuid() != 0) return aesha3_linux_refuse(&b->why, "the board needs root");
  if (!aesha3_linux_lock_open(&b->lock, &b->why) || !aesha3_linux_lock_take(&b->lock, &b->why)) {
    return false;
  }
  const bool found = aesha3_linux_design_open(&b->design, &b->why);
  aesha3_linux_lock_give(&b->lock);
  return found;
}

static bool allocate(board *b) {
  if (!b->design.dma) {
    b->window_buffer = aligned_alloc(AESHA3_ALIGNMENT, BUFFER_SIZE);
    return b->window_buffer || aesha3_linux_refuse(&b->why, "out of memory");
  }
  if (!aesha3_linux_buffer_open(&b->buffer, BUFFER_SIZE, &b->why)) return false;
  /* The library writes only the low word of an address. */
  const unsigned bits = b->design.dma_address_bits < 32 ? (unsigned)b->design.dma_address_bits : 32;
  const uint64_t address = b->buffer.address, end = UINT64_C(1) << bits;
  return (address < end && BUFFER_SIZE <= end - address) ||
         aesha3_linux_refuse(&b->why, "XRT gave memory at %#llx, beyond %u address bits",
                             (unsigned long long)address, bits);
}

static aesha3_error open_board(aesha3_device *device, board *b) {
  if (!find_design(b) || !allocate(b) ||
      !aesha3_linux_map(b->design.registers, &b->registers, &b->why) ||
      (b->design.dma && !aesha3_linux_map(b->design.dma, &b->dma, &b->why))) {
    return AESHA3_ERROR_UNAVAILABLE;
  }
  aesha3_linux_watch_exit(b->dma);
  const aesha3_port port = {.self = b,
                            .read = read_word,
                            .write = write_word,
                            .dma_address = dma_address,
                            .flush = flush,
                            .invalidate = invalidate,
                            .start_timer = start_timer,
                            .ticks = ticks,
                            .pause = rest,
                            .acquire = acquire,
                            .release = release,
                            .close = close_board,
                            .forget = forget,
                            .session = b->lock.session};
  const aesha3_config config = {.registers = b->registers,
                                .dma = b->dma,
                                .dma_length_bits = (unsigned)b->design.dma_length_bits,
                                .buffer = b->dma ? b->buffer.memory : b->window_buffer,
                                .buffer_size = BUFFER_SIZE,
                                .port = &port};
  aesha3_linux_refuse(&b->why, "the board cannot be used"); /* unless `acquire` says more */
  const aesha3_error error = aesha3_open(device, &config);
  if (error != AESHA3_OK && error != AESHA3_ERROR_UNAVAILABLE) {
    aesha3_linux_refuse(&b->why, "cannot open the IP at %#llx: %s",
                        (unsigned long long)b->design.registers, aesha3_error_text(error));
  }
  return error;
}

aesha3_error aesha3_open_linux(aesha3_device *device, char *why, size_t why_size) {
  if (!why) why_size = 0;
  board *b = device ? calloc(1, sizeof *b) : NULL;
  if (device) memset(device, 0, sizeof *device);
  if (!b) {
    snprintf(why, why_size, "%s", device ? "out of memory" : "there is no device to fill in");
    return device ? AESHA3_ERROR_UNAVAILABLE : AESHA3_ERROR_ARGUMENT;
  }
  b->lock.file = b->design.changes = -1;
  b->generation = aesha3_linux_generation();
  const aesha3_error error = open_board(device, b);
  if (error != AESHA3_OK) {
    snprintf(why, why_size, "%s", b->why.text);
    close_board(b);
  }
  return error;
}
