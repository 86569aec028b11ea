/* Preloaded into the measured process. Between probe_resume and probe_pause it counts the bytes
 * of long copies and fills, and page faults. All other work is counted as
 * instructions by callgrind, or else as time. Nothing is counted both ways. */

#define _GNU_SOURCE
#include <dlfcn.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <time.h>

#ifdef WITH_CALLGRIND
#include <valgrind/callgrind.h>
#else
#define CALLGRIND_START_INSTRUMENTATION
#define CALLGRIND_TOGGLE_COLLECT
#define RUNNING_ON_VALGRIND 0
#define VALGRIND_MONITOR_COMMAND(command)
#endif

/* A shorter copy costs its instructions rather than its bytes. */
enum { kLong = 256, kPage = 4096, kPagesAtOnce = 256 };

struct {
  int64_t copied, faults, nanoseconds, own_system_calls;
} probe_totals;

static size_t shortest = SIZE_MAX; /* that is counted at present */

static void toggle(int sign) {
  CALLGRIND_TOGGLE_COLLECT;
  if (RUNNING_ON_VALGRIND) return;
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  probe_totals.nanoseconds += sign * (now.tv_sec * INT64_C(1000000000) + now.tv_nsec);
}

static void stop(void) {
  toggle(1);
  shortest = SIZE_MAX;
}

static void go(void) {
  shortest = kLong;
  toggle(-1);
}

static int64_t page_faults(void) {
  struct rusage usage;
  getrusage(RUSAGE_THREAD, &usage);
  return usage.ru_minflt;
}

void probe_resume(void) {
  probe_totals.faults -= page_faults();
  go();
}

void probe_pause(void) {
  stop();
  probe_totals.faults += page_faults();
  VALGRIND_MONITOR_COMMAND("status internal"); /* callgrind writes its totals in its log */
}

void probe_start(void) {
  prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0); /* a board's pages are small */
  CALLGRIND_START_INSTRUMENTATION;
}

static size_t fresh_pages(void *start, size_t size) {
  const uintptr_t end = (uintptr_t)start + size;
  size_t fresh = 0;
  for (uintptr_t at = (uintptr_t)start / kPage * kPage; at < end; at += kPagesAtOnce * kPage) {
    unsigned char resident[kPagesAtOnce];
    size_t pages = (end - at + kPage - 1) / kPage;
    if (pages > kPagesAtOnce) pages = kPagesAtOnce;
    ++probe_totals.own_system_calls;
    if (mincore((void *)at, pages * kPage, resident)) break;
    while (pages--) fresh += !(resident[pages] & 1);
  }
  return fresh;
}

/* Defines `name` and its fortified twin over the C library's `name`. */
#define COUNTED(name, Source)                                                                    \
  static void *find_##name(void *, Source, size_t);                                              \
  static void *(*real_##name)(void *, Source, size_t) = find_##name;                             \
  static void *find_##name(void *target, Source source, size_t size) {                           \
    real_##name = dlsym(RTLD_NEXT, #name);                                                       \
    return real_##name(target, source, size);                                                    \
  }                                                                                              \
  __attribute__((noinline)) static void *long_##name(void *target, Source source, size_t size) { \
    stop();                                                                                      \
    probe_totals.copied += size;                                                                 \
    real_##name(target, source, size);                                                           \
    go();                                                                                        \
    return target;                                                                               \
  }                                                                                              \
  void *name(void *target, Source source, size_t size) {                                         \
    if (size >= shortest) return long_##name(target, source, size);                              \
    return real_##name(target, source, size);                                                    \
  }                                                                                              \
  void *__##name##_chk(void *target, Source source, size_t size, size_t room) {                  \
    if (size > room) __builtin_trap();                                                           \
    return name(target, source, size);                                                           \
  }

COUNTED(memcpy, const void *)
COUNTED(memmove, const void *)
COUNTED(memset, int)

void *__libc_calloc(size_t count, size_t each);

/* The C library zeroes memory that it reuses. Fresh pages are paid for when they are touched. */
void *calloc(size_t count, size_t each) {
  const size_t size = count * each;
  if (size < shortest) return __libc_calloc(count, each);
  stop();
  void *memory = __libc_calloc(count, each);
  const size_t fresh = memory ? fresh_pages(memory, size) * kPage : size;
  if (fresh < size) probe_totals.copied += size - fresh;
  go();
  return memory;
}
