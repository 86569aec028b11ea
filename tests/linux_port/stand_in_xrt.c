/* XRT over the test's board. A buffer's mapping is the CPU's cache, which only a sync joins to the
 * memory that the DMA sees.
 *
 * As in XRT, each opening has a descriptor that every request needs, and the library frees all of
 * its buffers as the process exits, a forked child's copy too. */

#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "linux_xrt.h"
#include "wire.h"

#define DECLARE(result, name, parameters) result name parameters;
LINUX_XRT_FUNCTIONS(DECLARE)

enum { MOST = 64 };

typedef struct {
  int file;
  uint64_t address;
  size_t size;
  void *cache;
} buffer;

static int devices[MOST];
static buffer buffers[MOST];
static size_t device_count, buffer_count;
static bool is_destroyed;

static bool reaches_kernel(int file) {
  struct stat status;
  if (is_destroyed) abort();
  return fstat(file, &status) == 0 && S_ISREG(status.st_mode);
}

static void destroy(void) {
  for (size_t i = 0; i < buffer_count; ++i) {
    if (buffers[i].cache) xrtBOFree(&buffers[i]);
  }
  is_destroyed = true;
}

__attribute__((constructor)) static void construct(void) { atexit(destroy); }

void *xrtDeviceOpen(unsigned index) {
  if (device_count == MOST || ask(OPEN, index, 0, 0)) return NULL;
  devices[device_count] = open("dev/dri/renderD128", O_RDWR);
  return &devices[device_count++];
}

int xrtDeviceClose(void *device) { return close(*(int *)device); }

void *xrtBOAlloc(void *device, size_t size, uint64_t flags, uint32_t group) {
  const int64_t address = ask(ALLOCATE, size, flags, group);
  if (address < 0 || buffer_count == MOST) return NULL;
  char path[32];
  snprintf(path, sizeof path, "cache-%lld", (long long)address);
  const int file = open(path, O_RDWR);
  void *cache = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  buffers[buffer_count] = (buffer){*(int *)device, (uint64_t)address, size, cache};
  return &buffers[buffer_count++];
}

int xrtBOFree(void *object) {
  buffer *b = object;
  if (reaches_kernel(b->file)) {
    munmap(b->cache, b->size);
    ask(FREE, b->address, 0, 0);
  }
  b->cache = NULL;
  return 0;
}

void *xrtBOMap(void *object) { return ((buffer *)object)->cache; }

uint64_t xrtBOAddress(void *object) { return ((buffer *)object)->address; }

int xrtBOSync(void *object, unsigned direction, size_t size, size_t offset) {
  const buffer *b = object;
  if (!reaches_kernel(b->file)) return -1;
  return (int)ask(direction == LINUX_XRT_TO_DEVICE ? FLUSH : INVALIDATE, b->address, offset, size);
}
