/* Records a process's simulator in the folder that sw/aesha3/cli/exec.py names, and then empties.
 * The files' names sort in the order that they were begun. */

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "aesha3_host.h"
#include "provider.h"

/* The program did not ask for the trace, so its own work goes on. */
static void complain(void) {
  fprintf(stderr, "aesha3: cannot write the trace of process %d: %s\n", getpid(), strerror(errno));
}

bool trace_start(aesha3_device *device) {
  const char *folder = secure_getenv("AESHA3_TRACES"), *hertz = secure_getenv("AESHA3_TRACE_HZ");
  if (!folder || !hertz) return false;
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  char path[PATH_MAX];
  errno = ENAMETOOLONG;
  const bool started = snprintf(path, sizeof path, "%s/%012lld%09ld-%d", folder,
                                (long long)now.tv_sec, now.tv_nsec, getpid()) < (int)sizeof path &&
                       aesha3_trace_simulator(device, path, (double)strtoull(hertz, NULL, 10));
  if (!started) complain();
  return started;
}

void trace_end(aesha3_device *device) {
  if (!aesha3_end_trace(device)) complain();
}
