/* A port: all that the library needs from a system, for one device. `aesha3.h` includes this.
 *
 * A bare-metal program is built from the C files in jobs/, driver/ and ports/baremetal/. One on an
 * operating system is built from those in jobs/, driver/ and ports/. Both search only include/. */

#ifndef AESHA3_PORT_H
#define AESHA3_PORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
  AESHA3_OK,
  AESHA3_ERROR_ARGUMENT,
  AESHA3_ERROR_STATE,
  AESHA3_ERROR_COUNTER,
  AESHA3_ERROR_IDENTITY,
  AESHA3_ERROR_VERSION,
  AESHA3_ERROR_TIMEOUT,
  AESHA3_ERROR_DMA,
  AESHA3_ERROR_REFUSED,
  AESHA3_ERROR_DISTURBED,
  AESHA3_ERROR_UNSUPPORTED,
  AESHA3_ERROR_TAG,
  AESHA3_ERROR_LENGTH,
  AESHA3_ERROR_UNAVAILABLE, /* the port cannot give the device */
  AESHA3_ERROR_REUSE
} aesha3_error;

/* `aesha3_open` copies this table. Each function is given `self`. */
typedef struct {
  void *self;

  /* `address` is the configuration's `registers` or `dma`, plus an offset. */
  uint32_t (*read)(void *self, uintptr_t address);
  void (*write)(void *self, uintptr_t address, uint32_t value);

  /* Finds the DMA's address of a range. Returns false if any of it is out of the DMA's reach, and
   * the library then copies it through the configuration's buffer. */
  bool (*dma_address)(void *self, const void *memory, size_t size, uint32_t *address);

  /* Both are complete on return, and are given only ranges in the DMA's reach. The library
   * invalidates only whole 64-byte lines. */
  void (*flush)(void *self, const void *memory, size_t size);
  void (*invalidate)(void *self, void *memory, size_t size);

  /* Starts the timer unless it is running, and returns its ticks a second, fewer than 2^31. */
  uint32_t (*start_timer)(void *self);
  /* Counts up, and wraps at 2^32. A transfer that ends at once does not call it. */
  uint32_t (*ticks)(void *self);

  /* The rest may be null, or zero. */

  /* May sleep or yield between two polls of a wait that has lasted `waited` ticks. */
  void (*pause)(void *self, uint32_t waited);

  /* A public call that needs the device calls `acquire` once, before its first use of the bus or
   * the buffer, and returns its error if it refuses. Otherwise it ends with `release`. Opening and
   * closing do the same. If another driver has reset the IP meanwhile, the library sees that. */
  aesha3_error (*acquire)(void *self);
  void (*release)(void *self);

  /* `aesha3_close` ends with `close`, whatever its result; a failed `aesha3_open` does not call it.
   * `aesha3_forget` calls only `forget`, which must leave the parent's device and lock alone. */
  void (*close)(void *self);
  void (*forget)(void *self);

  /* Where drivers share the IP: a value for RESET.session, 1 to 65,535, that no other one has. */
  uint32_t session;
} aesha3_port;

#ifdef __cplusplus
}
#endif

#endif
