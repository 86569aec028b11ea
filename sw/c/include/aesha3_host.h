/* Opens a device for a program on an operating system. `aesha3_close` undoes either call.
 *
 * On failure the device is closed, and `why` holds one line for the user, cut to `why_size`. */

#ifndef AESHA3_HOST_H
#define AESHA3_HOST_H

#include "aesha3.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Opens the RTL under Verilator. `library` is the path of the simulator's shared library. */
AESHA3_CHECKED aesha3_error aesha3_open_simulator(aesha3_device *device, const char *library,
                                                  char *why, size_t why_size);

/* Gives an open simulator's handle for the controls of `aesha3_sim.h`, or null for any other. */
struct aesha3_sim *aesha3_simulator(const aesha3_device *device);

/* Records every signal of a simulator that was built to trace, once, until it is closed. `path`
 * must be new. It shows keys, so only its owner may read it. False sets `errno`. */
bool aesha3_trace_simulator(aesha3_device *device, const char *path, double clock_hz);

/* Completes the trace sooner. If a write has failed it returns false, and sets `errno`. */
bool aesha3_end_trace(aesha3_device *device);

/* Opens the overlay that the Python driver has loaded on a PYNQ image. */
AESHA3_CHECKED aesha3_error aesha3_open_linux(aesha3_device *device, char *why, size_t why_size);

/* In the child of a `fork`: closes the parent's device without touching it. The child may then
 * open its own. A closed device is left as it is. */
void aesha3_forget(aesha3_device *device);

#ifdef __cplusplus
}
#endif

#endif
