/* Lets a call finish when the process is asked to end. One that is cut short leaves its key in the
 * buffer and the IP, and its DMA writing to memory that Linux is taking back.
 *
 * A library may not install handlers, so signals are only held back in the calling thread. */

#include "linux.h"
/* The system's headers come second. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

/* Microseconds. The wait has an end, since a signal's handler may exit from within a call. */
enum { EXIT_PATIENCE = 2000000, NAP = 200 };

static sigset_t endings;
static atomic_uint calls;
static atomic_bool is_exiting;

static void forget_calls(void) { calls = 0; }

__attribute__((constructor)) static void prepare(void) {
  /* SIGTSTP too: a process that stops in a call keeps the board from everyone. */
  static const int numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};
  sigemptyset(&endings);
  for (size_t i = 0; i < sizeof numbers / sizeof *numbers; ++i) sigaddset(&endings, numbers[i]);
  pthread_atfork(NULL, NULL, forget_calls);
}

bool aesha3_linux_begin_call(linux_call *call) {
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &call->cancel_state);
  pthread_sigmask(SIG_BLOCK, &endings, &call->signals);
  ++calls;
  return !is_exiting;
}

void aesha3_linux_end_call(const linux_call *call) {
  --calls;
  pthread_sigmask(SIG_SETMASK, &call->signals, NULL);
  pthread_setcancelstate(call->cancel_state, NULL);
}

static void await_calls(void) {
  is_exiting = true;
  for (int waited = 0; calls && waited < EXIT_PATIENCE; waited += NAP) aesha3_linux_sleep(NAP);
}

/* Exit handlers run last first. So this one precedes XRT's destructors, and those precede any older
 * handler, such as OpenSSL's, that closes the device. */
void aesha3_linux_watch_exit(bool uses_xrt) {
  static atomic_flag is_watched[] = {ATOMIC_FLAG_INIT, ATOMIC_FLAG_INIT};
  if (!atomic_flag_test_and_set(&is_watched[uses_xrt])) atexit(await_calls);
}

bool aesha3_linux_is_exiting(void) { return is_exiting; }
