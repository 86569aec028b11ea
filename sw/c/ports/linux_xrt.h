/* What the port uses of XRT's C API. It is found at run time, so building needs no XRT.
 * tests/linux_port checks all of this against XRT's own headers and library. */

#ifndef AESHA3_LINUX_XRT_H
#define AESHA3_LINUX_XRT_H

#include <stddef.h>
#include <stdint.h>

#define LINUX_XRT_LIBRARY "libxrt_coreutil.so.2"

enum { LINUX_XRT_CACHEABLE = 1 << 24, LINUX_XRT_TO_DEVICE = 0, LINUX_XRT_FROM_DEVICE = 1 };

/* Each one's result, name and parameters. */
#define LINUX_XRT_FUNCTIONS(F)                                                       \
  F(void *, xrtDeviceOpen, (unsigned index))                                         \
  F(int, xrtDeviceClose, (void *device))                                             \
  F(void *, xrtBOAlloc, (void *device, size_t size, uint64_t flags, uint32_t group)) \
  F(int, xrtBOFree, (void *object))                                                  \
  F(void *, xrtBOMap, (void *object))                                                \
  F(uint64_t, xrtBOAddress, (void *object))                                          \
  F(int, xrtBOSync, (void *object, unsigned direction, size_t size, size_t offset))

#endif
