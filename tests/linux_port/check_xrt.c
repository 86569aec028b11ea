/* Compiles only if linux_xrt.h agrees with XRT's own headers. */

#include <xrt/xrt_bo.h>
#include <xrt/xrt_device.h>

#include "linux_xrt.h"

#define CHECK(result, name, parameters) \
  _Static_assert(__builtin_types_compatible_p(__typeof__(name), result parameters), #name);
LINUX_XRT_FUNCTIONS(CHECK)

_Static_assert(LINUX_XRT_CACHEABLE == XRT_BO_FLAGS_CACHEABLE, "the flag");
_Static_assert((int)LINUX_XRT_TO_DEVICE == XCL_BO_SYNC_BO_TO_DEVICE, "a flush");
_Static_assert((int)LINUX_XRT_FROM_DEVICE == XCL_BO_SYNC_BO_FROM_DEVICE, "an invalidation");
