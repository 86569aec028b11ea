/* Turns on the board, shared with sw/aesha3/board/lock.py. docs/board.md gives the protocol.
 *
 * These locks belong to an open file and not to the process. So they also keep out this process's
 * other devices, and its Python driver. That driver's locks would go if any descriptor of the file
 * were closed, so none ever is. */

#include "linux.h"
/* The system's headers come second. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define PATH AESHA3_LINUX_ROOT "/run/aesha3.lock"

#ifndef AESHA3_LINUX_PATIENCE
#define AESHA3_LINUX_PATIENCE 60 /* seconds; the holder may be loading an overlay */
#endif

enum { BOARD = 0, SESSIONS = 0xFFFF, QUEUE = 0x10000 }; /* bytes 1 to 65,535 are the sessions */
enum { SHORTEST_NAP = 100, LONGEST_NAP = 2000, PATIENCE = AESHA3_LINUX_PATIENCE * 1000000 };

struct linux_lock_page {
  uint8_t wanted;
  int32_t holder; /* the kernel does not tell whose a lock of this kind is */
};

static bool set(const linux_lock *lock, short kind, int64_t start, int64_t length) {
  struct flock range = {.l_type = kind, .l_start = start, .l_len = length};
  return fcntl(lock->file, F_OFD_SETLK, &range) == 0;
}

/* Returns the process that has a lock in a range, -1 if unknown, or 0. Length 0 has no end. */
static pid_t holder(const linux_lock *lock, int64_t start, int64_t length) {
  struct flock range = {.l_type = F_WRLCK, .l_start = start, .l_len = length};
  if (fcntl(lock->file, F_OFD_GETLK, &range) || range.l_type == F_UNLCK) return 0;
  return range.l_pid > 0 ? range.l_pid : -1;
}

static bool try_board(const linux_lock *lock) {
  if (!set(lock, F_WRLCK, BOARD, 1)) return false;
  lock->page->holder = lock->process;
  return true;
}

static bool give_up(const linux_lock *lock, linux_reason *why) {
  pid_t process = holder(lock, BOARD, 1);
  if (process < 0) process = lock->page->holder;
  char path[32], name[17] = "", who[64] = "another process";
  snprintf(path, sizeof path, "/proc/%d/comm", process); /* its arguments may hold a key */
  FILE *file = fopen(path, "re");
  if (file) {
    if (fgets(name, sizeof name, file)) name[strcspn(name, "\n")] = 0;
    fclose(file);
  }
  if (process) snprintf(who, sizeof who, "process %d (%s)", process, name);
  return aesha3_linux_refuse(why, "timed out after %d s: the board is in use by %s",
                             AESHA3_LINUX_PATIENCE, who);
}

static bool queue(const linux_lock *lock, linux_reason *why) {
  const int64_t place = QUEUE + aesha3_linux_now();
  if (!set(lock, F_RDLCK, place, 1)) {
    return aesha3_linux_refuse(why, "cannot lock " PATH ": %s", strerror(errno));
  }
  bool taken;
  for (int64_t nap = SHORTEST_NAP;; nap = 2 * nap < LONGEST_NAP ? 2 * nap : LONGEST_NAP) {
    lock->page->wanted = 1;
    /* A place that has outlived its deadline is that of a process that is stopped. */
    const int64_t now = aesha3_linux_now(), oldest = QUEUE + (now > PATIENCE ? now - PATIENCE : 0);
    const bool is_first = oldest >= place || !holder(lock, oldest, place - oldest);
    taken = is_first && try_board(lock);
    if (taken || QUEUE + now - place > PATIENCE) break;
    aesha3_linux_sleep(nap);
  }
  set(lock, F_UNLCK, place, 1);
  if (!taken) return give_up(lock, why);
  lock->page->wanted = holder(lock, QUEUE, 0) != 0;
  return true;
}

bool aesha3_linux_lock_take(linux_lock *lock, linux_reason *why) {
  return (!lock->page->wanted && try_board(lock)) || queue(lock, why);
}

void aesha3_linux_lock_give(linux_lock *lock) { set(lock, F_UNLCK, BOARD, 1); }

static bool choose_session(linux_lock *lock, linux_reason *why) {
  const uint32_t first = (uint32_t)(aesha3_linux_now() % SESSIONS);
  for (uint32_t step = 0; step < SESSIONS; ++step) {
    lock->session = 1 + (first + step) % SESSIONS;
    if (set(lock, F_WRLCK, lock->session, 1)) return true;
  }
  return aesha3_linux_refuse(why, "every session in " PATH " is taken");
}

static bool cannot_open(int error, linux_reason *why) {
  return aesha3_linux_refuse(why, "cannot open " PATH ": %s", strerror(error));
}

bool aesha3_linux_lock_open(linux_lock *lock, linux_reason *why) {
  *lock = (linux_lock){.file = aesha3_linux_unshelve(), .process = getpid()};
  if (lock->file < 0) {
    lock->file = open(PATH, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (lock->file < 0) return cannot_open(errno, why);
    if (!aesha3_linux_keep_private(lock->file, why)) return false;
  }
  const int error = posix_fallocate(lock->file, 0, sizeof *lock->page);
  if (error) return cannot_open(error, why);
  void *page = mmap(NULL, sizeof *lock->page, PROT_READ | PROT_WRITE, MAP_SHARED, lock->file, 0);
  if (page == MAP_FAILED) return cannot_open(errno, why);
  madvise(page, sizeof *lock->page, MADV_DONTFORK); /* a mapping keeps the file's locks alive too */
  lock->page = page;
  return choose_session(lock, why);
}

void aesha3_linux_lock_close(linux_lock *lock) {
  if (lock->file < 0) return;
  set(lock, F_UNLCK, 0, 0);
  if (lock->page) munmap((void *)(uintptr_t)lock->page, sizeof *lock->page);
  aesha3_linux_shelve(lock->file);
}
