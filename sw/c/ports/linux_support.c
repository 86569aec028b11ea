/* Refusals and time. */

#include "linux.h"
/* The system's headers come second. */
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>

bool aesha3_linux_refuse(linux_reason *why, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(why->text, sizeof why->text, format, arguments);
  va_end(arguments);
  for (char *at = why->text; *at; ++at) {
    if ((unsigned char)*at < ' ') *at = ' '; /* a path or a process's name may hold anything */
  }
  return false;
}

int64_t aesha3_linux_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

void aesha3_linux_sleep(int64_t microseconds) {
  const struct timespec time = {(time_t)(microseconds / 1000000),
                                (long)(microseconds % 1000000) * 1000};
  int cancel_state; /* a thread that ended here would keep its place in the queue, and any mutex */
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
  nanosleep(&time, NULL); /* every caller polls, so a signal may cut this short */
  pthread_setcancelstate(cancel_state, NULL);
}
