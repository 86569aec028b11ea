/* The port that a bare-metal program gets by default: the functions of aesha3_platform.h. */

#include "aesha3_platform.h"

#include "aesha3_port.h"

#define NO_SELF void *self __attribute__((unused))

static uint32_t read_word(NO_SELF, uintptr_t address) { return aesha3_platform_read(address); }

static void write_word(NO_SELF, uintptr_t address, uint32_t value) {
  aesha3_platform_write(address, value);
}

static bool dma_address(NO_SELF, const void *memory, size_t size, uint32_t *address) {
  return aesha3_platform_dma_address(memory, size, address);
}

static void flush(NO_SELF, const void *memory, size_t size) { aesha3_platform_flush(memory, size); }

static void invalidate(NO_SELF, void *memory, size_t size) {
  aesha3_platform_invalidate(memory, size);
}

static uint32_t start_timer(NO_SELF) { return aesha3_platform_start_timer(); }

static uint32_t ticks(NO_SELF) { return aesha3_platform_ticks(); }

static const aesha3_port platform = {.read = read_word,
                                     .write = write_word,
                                     .dma_address = dma_address,
                                     .flush = flush,
                                     .invalidate = invalidate,
                                     .start_timer = start_timer,
                                     .ticks = ticks};

const aesha3_port *const aesha3_default_port = &platform;
