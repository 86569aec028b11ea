/* The parts of the Linux port. Its files include this first, for the feature macros. */

#ifndef AESHA3_LINUX_H
#define AESHA3_LINUX_H

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#ifndef _FILE_OFFSET_BITS
#define _FILE_OFFSET_BITS 64 /* for the lock's queue, and registers above 2 GiB */
#endif

#include <limits.h>
#include <signal.h>

#include "aesha3_host.h"

/* Where /dev, /run and /sys are. Tests build the port for a folder of their own. */
#ifndef AESHA3_LINUX_ROOT
#define AESHA3_LINUX_ROOT ""
#endif

#pragma GCC visibility push(hidden)

/* A function that takes one of these and returns false has written one line there. */
typedef struct {
  char text[512];
} linux_reason;

/* Returns false. */
__attribute__((format(printf, 2, 3))) bool aesha3_linux_refuse(linux_reason *why,
                                                               const char *format, ...);

/* The monotonic clock, in microseconds. */
int64_t aesha3_linux_now(void);
void aesha3_linux_sleep(int64_t microseconds);

/* linux_fork.c: descriptors that a forked child must not share. */

/* Changes in the child of each fork. */
unsigned aesha3_linux_generation(void);

/* From now on a child finds an inert descriptor at this number, and `exec` closes it. */
bool aesha3_linux_keep_private(int file, linux_reason *why);

/* Undoes that. It must come before the descriptor is closed. */
void aesha3_linux_drop_private(int file);

/* Sets aside a private descriptor that must stay open, and takes one back, or returns -1. */
void aesha3_linux_shelve(int file);
int aesha3_linux_unshelve(void);

/* linux_call.c: keeps what would end the process, or the thread, from cutting a call short. */

typedef struct {
  sigset_t signals;
  int cancel_state;
} linux_call;

/* Returns false if the process is exiting. Either way, the same thread must then end the call. */
bool aesha3_linux_begin_call(linux_call *call);
void aesha3_linux_end_call(const linux_call *call);

/* From now on `exit` waits for calls. If XRT is in use, it must be open already. */
void aesha3_linux_watch_exit(bool uses_xrt);

/* Tells that `exit` has come that far. XRT's destructors are next, and free every buffer. */
bool aesha3_linux_is_exiting(void);

/* linux_lock.c: turns on the board, by the protocol in docs/board.md. */

typedef struct {
  int file;
  volatile struct linux_lock_page *page;
  int32_t process;
  uint32_t session; /* which nobody else has */
} linux_lock;

bool aesha3_linux_lock_open(linux_lock *lock, linux_reason *why);
bool aesha3_linux_lock_take(linux_lock *lock, linux_reason *why);
void aesha3_linux_lock_give(linux_lock *lock);
void aesha3_linux_lock_close(linux_lock *lock);

/* linux_design.c: the Python driver's record of a design, and whether that is still loaded. */

typedef struct {
  uint64_t registers, dma; /* physical addresses; `dma` is 0 if there is none */
  uint64_t dma_length_bits, dma_address_bits, coherent;
  char fingerprint[129];
  char pynq_record[PATH_MAX];
  int changes; /* inotify's, or -1 */
  bool in_doubt;
} linux_design;

bool aesha3_linux_has_fabric(linux_reason *why);

/* Call these two with the lock. Neither touches the bus. */
bool aesha3_linux_design_open(linux_design *design, linux_reason *why);
bool aesha3_linux_design_confirm(linux_design *design, linux_reason *why);
void aesha3_linux_design_close(linux_design *design);

/* linux_bus.c: mapped registers. A child does not inherit the mappings. */

/* `*registers` stays 0 on failure, and unmapping 0 does nothing. */
bool aesha3_linux_map(uint64_t address, uintptr_t *registers, linux_reason *why);
void aesha3_linux_unmap(uintptr_t registers);
uint32_t aesha3_linux_read(uintptr_t address);
void aesha3_linux_write(uintptr_t address, uint32_t value);

/* linux_xrt.c: one contiguous, cacheable buffer. A child does not inherit it. */

typedef struct {
  uint8_t *memory;
  size_t size;
  uint64_t address;
  struct linux_xrt *xrt;
} linux_buffer;

bool aesha3_linux_buffer_open(linux_buffer *buffer, size_t size, linux_reason *why);
bool aesha3_linux_buffer_flush(const linux_buffer *buffer, size_t offset, size_t size);
bool aesha3_linux_buffer_invalidate(const linux_buffer *buffer, size_t offset, size_t size);
void aesha3_linux_buffer_close(linux_buffer *buffer);

#pragma GCC visibility pop

#endif
