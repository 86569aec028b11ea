/* The port to the RTL under Verilator, through the C API in hw/sim/aesha3_sim.h. */

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "aesha3_host.h"

#define REGISTERS 0x10000u /* any two addresses would do */
#define DMA 0x20000u
#define LENGTH_BITS 26
#define BUFFER_SIZE (3u * 64 * 1024)

#ifndef AESHA3_SIMULATOR_PATIENCE
#define AESHA3_SIMULATOR_PATIENCE \
  (1u << 20) /* cycles: ten times what a third of the buffer takes */
#endif

typedef struct aesha3_sim aesha3_sim;

typedef struct {
  _Alignas(AESHA3_ALIGNMENT) uint8_t buffer[BUFFER_SIZE];
  uint32_t buffer_address;
  uint32_t polls; /* a poll of a halted DMA takes no cycle, and must still take time */
  aesha3_sim *sim;

  aesha3_sim *(*open)(unsigned length_bits, uint32_t seed);
  void (*close)(aesha3_sim *);
  uint32_t (*core_read)(aesha3_sim *, uint32_t offset);
  void (*core_write)(aesha3_sim *, uint32_t offset, uint32_t value);
  uint32_t (*dma_read)(aesha3_sim *, uint32_t offset);
  void (*dma_write)(aesha3_sim *, uint32_t offset, uint32_t value);
  uint32_t (*allocate)(aesha3_sim *, size_t size);
  bool (*flush)(aesha3_sim *, uint32_t address, const void *cpu, size_t size);
  bool (*invalidate)(aesha3_sim *, uint32_t address, void *cpu, size_t size);
  uint64_t (*cycles)(const aesha3_sim *);

  /* Null unless the library can trace. */
  bool (*start_trace)(aesha3_sim *, const char *path, uint64_t half_period_ps);
  int (*stop_trace)(aesha3_sim *);
} simulator;

static uint32_t read_word(void *self, uintptr_t address) {
  const simulator *s = self;
  return address >= DMA ? s->dma_read(s->sim, (uint32_t)(address - DMA))
                        : s->core_read(s->sim, (uint32_t)(address - REGISTERS));
}

static void write_word(void *self, uintptr_t address, uint32_t value) {
  const simulator *s = self;
  if (address >= DMA) {
    s->dma_write(s->sim, (uint32_t)(address - DMA), value);
  } else {
    s->core_write(s->sim, (uint32_t)(address - REGISTERS), value);
  }
}

static uint32_t address_of(const simulator *s, const void *memory) {
  return s->buffer_address + (uint32_t)((uintptr_t)memory - (uintptr_t)s->buffer);
}

static bool dma_address(void *self, const void *memory, size_t size, uint32_t *address) {
  const simulator *s = self;
  const uintptr_t offset = (uintptr_t)memory - (uintptr_t)s->buffer;
  *address = address_of(s, memory);
  return offset <= BUFFER_SIZE && size <= BUFFER_SIZE - offset;
}

static void flush(void *self, const void *memory, size_t size) {
  const simulator *s = self;
  s->flush(s->sim, address_of(s, memory), memory, size);
}

static void invalidate(void *self, void *memory, size_t size) {
  const simulator *s = self;
  s->invalidate(s->sim, address_of(s, memory), memory, size);
}

static uint32_t start_timer(void *self) {
  (void)self;
  return AESHA3_SIMULATOR_PATIENCE;
}

static uint32_t ticks(void *self) {
  simulator *s = self;
  return (uint32_t)s->cycles(s->sim) + ++s->polls;
}

/* The model is left alone: the parent's other threads may have been inside it. */
static void forget(void *self) {
  simulator *s = self;
  aesha3_wipe(s->buffer, sizeof s->buffer);
  free(s);
}

static void close_simulator(void *self) {
  simulator *s = self;
  if (s->sim) s->close(s->sim);
  free(s);
}

/* ISO C has no cast from dlsym's result to a function. */
static bool find(void *library, const char *name, void *function) {
  void *symbol = dlsym(library, name);
  memcpy(function, &symbol, sizeof symbol);
  return symbol;
}

#define FIND(name) find(library, "aesha3_sim_" #name, &s->name)

/* The library stays loaded, since Verilator's runtime has destructors for each thread. */
static bool load(simulator *s, const char *path) {
  void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  if (library && FIND(start_trace)) FIND(stop_trace);
  return library && FIND(open) && FIND(close) && FIND(core_read) && FIND(core_write) &&
         FIND(dma_read) && FIND(dma_write) && FIND(allocate) && FIND(flush) && FIND(invalidate) &&
         FIND(cycles);
}

/* On an error, `cause` is its text. */
static aesha3_error start(aesha3_device *device, simulator *s, const char *library,
                          const char **cause) {
  if (!load(s, library)) {
    *cause = dlerror();
    return AESHA3_ERROR_UNAVAILABLE;
  }
  s->sim = s->open(LENGTH_BITS, 1);
  if (s->sim) s->buffer_address = s->allocate(s->sim, BUFFER_SIZE);
  if (!s->buffer_address) return AESHA3_ERROR_UNAVAILABLE;
  const aesha3_port port = {.self = s,
                            .read = read_word,
                            .write = write_word,
                            .dma_address = dma_address,
                            .flush = flush,
                            .invalidate = invalidate,
                            .start_timer = start_timer,
                            .ticks = ticks,
                            .close = close_simulator,
                            .forget = forget};
  const aesha3_config config = {REGISTERS, DMA, LENGTH_BITS, s->buffer, BUFFER_SIZE, &port};
  const aesha3_error error = aesha3_open(device, &config);
  *cause = aesha3_error_text(error);
  return error;
}

aesha3_error aesha3_open_simulator(aesha3_device *device, const char *library, char *why,
                                   size_t why_size) {
  aesha3_error error = AESHA3_ERROR_ARGUMENT;
  const char *cause = "no device or no library was given";
  simulator *s = NULL;
  if (device) memset(device, 0, sizeof *device);
  if (device && library && *library) {
    error = AESHA3_ERROR_UNAVAILABLE;
    cause = "out of memory";
    s = aligned_alloc(AESHA3_ALIGNMENT, sizeof *s);
  }
  if (s) error = start(device, memset(s, 0, sizeof *s), library, &cause);
  if (error == AESHA3_OK) return AESHA3_OK;
  if (why) snprintf(why, why_size, "cannot open the simulator: %s", cause);
  if (s) close_simulator(s);
  return error;
}

static const simulator *simulator_of(const aesha3_device *device) {
  return device && device->link && device->port.close == close_simulator ? device->port.self : NULL;
}

aesha3_sim *aesha3_simulator(const aesha3_device *device) {
  const simulator *s = simulator_of(device);
  return s ? s->sim : NULL;
}

bool aesha3_trace_simulator(aesha3_device *device, const char *path, double clock_hz) {
  const simulator *s = simulator_of(device);
  errno = s && s->stop_trace ? EINVAL : ENOTSUP;
  if (!s || !s->stop_trace || !(clock_hz >= 1 && clock_hz <= 1e11)) return false;
  const int file = open(path, O_WRONLY | O_CREAT | O_EXCL, 0600);
  return file >= 0 && !close(file) &&
         s->start_trace(s->sim, path, (uint64_t)(5e11 / clock_hz + .5));
}

bool aesha3_end_trace(aesha3_device *device) {
  const simulator *s = simulator_of(device);
  return !s || !s->stop_trace || !(errno = s->stop_trace(s->sim));
}
