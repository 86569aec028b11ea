/* Keeps the port's descriptors from a forked child.
 *
 * With the lock's, a child would keep the board locked after its parent was killed. With XRT's, it
 * would free the parent's buffer as it exits, since XRT's destructors free all that they know of.
 * The child's numbers stay taken, because its copy of XRT will still close one of them. */

#include "linux.h"
/* The system's headers come second. */
#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

enum { MOST_FILES = 256 };

static struct {
  int file;
  enum { FREE, IN_USE, SHELVED } state;
} files[MOST_FILES];

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static unsigned generation;

static void lock_files(void) { pthread_mutex_lock(&mutex); }
static void unlock_files(void) { pthread_mutex_unlock(&mutex); }

static void cut_off_child(void) {
  const int inert = open("/", O_PATH | O_CLOEXEC);
  for (size_t i = 0; i < MOST_FILES; ++i) {
    if (files[i].state != FREE && dup3(inert, files[i].file, O_CLOEXEC) < 0) close(files[i].file);
    files[i].state = FREE;
  }
  close(inert);
  ++generation;
  unlock_files();
}

/* Before the program's own handlers, so that a fork takes the program's locks before ours. */
__attribute__((constructor)) static void watch_forks(void) {
  pthread_atfork(lock_files, unlock_files, cut_off_child);
}

/* Changes the state of one entry, which is `file`'s if it is in use. Returns its file, or -1. */
static int change(unsigned from, unsigned to, int file) {
  int found = -1;
  lock_files();
  for (size_t i = 0; i < MOST_FILES && found < 0; ++i) {
    if (files[i].state != from || (from == IN_USE && files[i].file != file)) continue;
    if (from == FREE) files[i].file = file;
    files[i].state = to;
    found = files[i].file;
  }
  unlock_files();
  return found;
}

unsigned aesha3_linux_generation(void) { return generation; }

bool aesha3_linux_keep_private(int file, linux_reason *why) {
  fcntl(file, F_SETFD, FD_CLOEXEC);
  return change(FREE, IN_USE, file) >= 0 ||
         aesha3_linux_refuse(why, "this process has the board open too many times");
}

void aesha3_linux_drop_private(int file) { change(IN_USE, FREE, file); }
void aesha3_linux_shelve(int file) { change(IN_USE, SHELVED, file); }
int aesha3_linux_unshelve(void) { return change(SHELVED, IN_USE, -1); }
