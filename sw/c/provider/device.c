/* The process's one device. The library wipes its buffers after each call, and the IP wipes itself
 * after each batch, so only a trace needs anything done at exit. */

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "aesha3_host.h"
#include "provider.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static aesha3_device device;
static bool is_open, is_used;
static char why_closed[256];
static uint32_t algorithms; /* what it had at first, and so what is offered */

static void lock(void) { pthread_mutex_lock(&mutex); }
static void unlock(void) { pthread_mutex_unlock(&mutex); }

/* A context holds all of its message's state, so it carries on with the child's own device. */
static void drop_parents(void) {
  aesha3_forget(&device);
  ledger_forget();
  is_open = is_used = false;
  unlock();
}

static bool open_device(void) {
  const char *simulator = secure_getenv("AESHA3_SIMULATOR");
  const aesha3_error error =
      simulator && *simulator
          ? aesha3_open_simulator(&device, simulator, why_closed, sizeof why_closed)
          : aesha3_open_linux(&device, why_closed, sizeof why_closed);
  is_open = error == AESHA3_OK;
  ledger_open();
  if (!is_open) ledger_explain(why_closed);
  device.counts_cycles = ledger_is_open();
  return is_open;
}

static void open_first(void) {
  if (!open_device()) return;
  for (uint32_t bit = 1; bit; bit <<= 1) algorithms |= aesha3_has(&device, bit) ? bit : 0;
  /* After the port's handlers, so that a fork takes our lock before the port's, as a call does. */
  pthread_atfork(lock, unlock, drop_parents);
}

bool device_has(uint32_t needs) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, open_first);
  return (algorithms & needs) == needs;
}

static void end_trace(void) {
  lock();
  trace_end(&device);
  unlock();
}

/* Many processes load the provider and never use it, and those leave no trace. */
static void begin_use(void) {
  is_used = true;
  if (trace_start(&device)) atexit(end_trace);
}

aesha3_device *device_take(context *user) {
  if (!context_is_whole(user)) return NULL;
  lock();
  if (!is_open && !open_device()) {
    char why[sizeof why_closed];
    memcpy(why, why_closed, sizeof why);
    unlock();
    user->is_lost = true;
    fail(user->owner, "%s", why);
    return NULL;
  }
  if (!is_used) begin_use();
  return &device;
}

static void count(context *user, size_t size) {
  const totals amounts = {.calls = 1,
                          .bytes = size,
                          .transfers = device.counters.transfers,
                          .cycles = device.counters.cycles,
                          .objects = user->is_new};
  ledger_add(user->algorithm, &amounts);
  device.counters.transfers = device.counters.cycles = 0;
  user->is_new = false;
}

static bool is_transfer_fault(aesha3_error error) {
  return error == AESHA3_ERROR_TIMEOUT || error == AESHA3_ERROR_DMA ||
         error == AESHA3_ERROR_REFUSED || error == AESHA3_ERROR_DISTURBED;
}

bool device_give(context *user, aesha3_error error, size_t size) {
  if (ledger_is_open()) count(user, error == AESHA3_OK ? size : 0);
  if (error == AESHA3_OK || error == AESHA3_ERROR_TAG) {
    unlock();
    return error == AESHA3_OK;
  }
  char registers[64] = "";
  if (is_transfer_fault(error)) {
    snprintf(registers, sizeof registers, " (status %#x, DMA send %#x, receive %#x)",
             device.failure.status, device.failure.send_status, device.failure.receive_status);
  }
  unlock(); /* first, since OpenSSL takes locks of its own to raise an error */
  if (error == AESHA3_ERROR_STATE) return refuse(user->owner, PROV_R_INVALID_STATE);
  user->is_lost = true;
  if (error == AESHA3_ERROR_ARGUMENT) return refuse(user->owner, PROV_R_INVALID_DATA);
  return fail(user->owner, "%s%s", aesha3_error_text(error), registers);
}
