/* The bus, the users and a limit, in place of what the linker's --wrap takes away from the port.
 *
 * Each word of the test's dev/mem holds its own address. So the port's real mapping and its real
 * read tell which register it means. */

#define _GNU_SOURCE
#include <sys/stat.h>

#include "wire.h"

uint32_t __real_aesha3_linux_read(uintptr_t address);
int __real_fstat64(int file, struct stat64 *status);
int __real_inotify_init1(int flags);

uint32_t __wrap_aesha3_linux_read(uintptr_t address) {
  return (uint32_t)ask(READ, __real_aesha3_linux_read(address), 0, 0);
}

void __wrap_aesha3_linux_write(uintptr_t address, uint32_t value) {
  ask(WRITE, __real_aesha3_linux_read(address), value, 0);
}

int __wrap_inotify_init1(int flags) {
  return atoi(getenv("STAND_IN_INOTIFY")) ? __real_inotify_init1(flags) : -1;
}

uid_t __wrap_geteuid(void) { return (uid_t)atoi(getenv("STAND_IN_USER")); }

int __wrap_fstat64(int file, struct stat64 *status) {
  const int result = __real_fstat64(file, status);
  status->st_uid = (uid_t)atoi(getenv("STAND_IN_OWNER"));
  return result;
}
