/* A DMA buffer from XRT, allocated as pynq's cacheable ones are. */

#include "linux.h"
/* The system's headers come second. */
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "linux_xrt.h"

#define OWN_FILES "/proc/self/fd/"

enum { MOST_CONNECTIONS = 256 };

struct linux_xrt {
#define POINTER(result, name, parameters) result(*name) parameters;
  LINUX_XRT_FUNCTIONS(POINTER)
  void *device, *object;
  int connection; /* XRT's descriptor of the kernel's driver, or -1 */
};

static bool find(void *library, const char *name, void *pointer) {
  void *function = dlsym(library, name);
  memcpy(pointer, &function, sizeof function);
  return function != NULL;
}

static bool load(struct linux_xrt *xrt, linux_reason *why) {
  void *library = dlopen(LINUX_XRT_LIBRARY, RTLD_NOW); /* never closed: XRT has threads */
#define FIND(result, name, parameters) &&find(library, #name, &xrt->name)
  if (library LINUX_XRT_FUNCTIONS(FIND)) return true;
  aesha3_linux_refuse(why, "cannot load XRT: %s", dlerror());
  return false;
}

/* Lists this process's descriptors of /dev/dri, where XRT's kernel driver is. */
static size_t list_connections(int files[MOST_CONNECTIONS]) {
  size_t count = 0;
  DIR *folder = opendir(OWN_FILES);
  if (!folder) return 0;
  for (const struct dirent *entry; count < MOST_CONNECTIONS && (entry = readdir(folder));) {
    char link[sizeof OWN_FILES + sizeof entry->d_name], path[PATH_MAX] = "";
    strcat(strcpy(link, OWN_FILES), entry->d_name);
    if (readlink(link, path, sizeof path - 1) > 0 && strstr(path, "/dev/dri/")) {
      files[count++] = atoi(entry->d_name);
    }
  }
  closedir(folder);
  return count;
}

/* Each opening has a descriptor of its own, which XRT does not give out. */
static bool connect_privately(struct linux_xrt *xrt, linux_reason *why) {
  int before[MOST_CONNECTIONS], after[MOST_CONNECTIONS];
  const size_t old = list_connections(before);
  if (!(xrt->device = xrt->xrtDeviceOpen(0))) {
    return aesha3_linux_refuse(why, "XRT cannot open its device; is the zocl driver loaded?");
  }
  for (size_t i = list_connections(after); i--;) {
    size_t same = 0;
    while (same < old && before[same] != after[i]) ++same;
    if (same == old) return aesha3_linux_keep_private(xrt->connection = after[i], why);
  }
  return aesha3_linux_refuse(why, "cannot find XRT's descriptor in " OWN_FILES);
}

static bool allocate(linux_buffer *buffer, linux_reason *why) {
  struct linux_xrt *xrt = buffer->xrt;
  xrt->object = xrt->xrtBOAlloc(xrt->device, buffer->size, LINUX_XRT_CACHEABLE, 0);
  void *memory = xrt->object ? xrt->xrtBOMap(xrt->object) : NULL;
  if (!memory || memory == MAP_FAILED) {
    return aesha3_linux_refuse(why, "XRT cannot give %zu bytes of DMA memory", buffer->size);
  }
  madvise(memory, buffer->size, MADV_DONTFORK); /* the parent's keys pass through it */
  buffer->memory = memset(memory, 0, buffer->size);
  buffer->address = xrt->xrtBOAddress(xrt->object);
  return aesha3_linux_buffer_flush(buffer, 0, buffer->size) ||
         aesha3_linux_refuse(why, "XRT cannot sync its DMA memory");
}

bool aesha3_linux_buffer_open(linux_buffer *buffer, size_t size, linux_reason *why) {
  *buffer = (linux_buffer){.size = size, .xrt = calloc(1, sizeof *buffer->xrt)};
  if (!buffer->xrt) return aesha3_linux_refuse(why, "%s", strerror(ENOMEM));
  buffer->xrt->connection = -1;
  return load(buffer->xrt, why) && connect_privately(buffer->xrt, why) && allocate(buffer, why);
}

bool aesha3_linux_buffer_flush(const linux_buffer *buffer, size_t offset, size_t size) {
  return buffer->xrt->xrtBOSync(buffer->xrt->object, LINUX_XRT_TO_DEVICE, size, offset) == 0;
}

bool aesha3_linux_buffer_invalidate(const linux_buffer *buffer, size_t offset, size_t size) {
  return buffer->xrt->xrtBOSync(buffer->xrt->object, LINUX_XRT_FROM_DEVICE, size, offset) == 0;
}

void aesha3_linux_buffer_close(linux_buffer *buffer) {
  struct linux_xrt *xrt = buffer->xrt;
  if (!xrt) return;
  aesha3_linux_drop_private(xrt->connection);
  if (!aesha3_linux_is_exiting()) {
    /* With a coherent DMA, the wipes have reached only the cache. */
    if (buffer->memory) aesha3_linux_buffer_flush(buffer, 0, buffer->size);
    if (xrt->object) xrt->xrtBOFree(xrt->object);
    if (xrt->device) xrt->xrtDeviceClose(xrt->device);
  }
  free(xrt);
}
