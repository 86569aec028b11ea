/* Registers through /dev/mem, as pynq maps them. */

#include "linux.h"
/* The system's headers come second. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define MEMORY AESHA3_LINUX_ROOT "/dev/mem"

enum { REGISTER_BYTES = 4096 };

static size_t within_page(uint64_t address) {
  return (size_t)(address % (uint64_t)sysconf(_SC_PAGESIZE));
}

/* A register write must follow the stores to the buffer, and loads from it the read of a status.
 * Where the DMA is coherent, no system call comes between them. */
static void barrier(void) {
#if defined(__aarch64__) || defined(__arm__)
  __asm__ volatile("dsb sy" ::: "memory");
#else
  __asm__ volatile("" ::: "memory");
#endif
}

bool aesha3_linux_map(uint64_t address, uintptr_t *registers, linux_reason *why) {
  const int file = open(MEMORY, O_RDWR | O_SYNC | O_CLOEXEC);
  if (file < 0) return aesha3_linux_refuse(why, "cannot open " MEMORY ": %s", strerror(errno));
  const size_t offset = within_page(address), size = offset + REGISTER_BYTES;
  void *page =
      mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, (off_t)(address - offset));
  const int error = errno;
  close(file);
  if (page == MAP_FAILED) {
    return aesha3_linux_refuse(why, "cannot map the registers at %#llx: %s",
                               (unsigned long long)address, strerror(error));
  }
  madvise(page, size, MADV_DONTFORK); /* a child may give up root, and a DMA can write anywhere */
  *registers = (uintptr_t)page + offset;
  return true;
}

void aesha3_linux_unmap(uintptr_t registers) {
  const size_t offset = within_page(registers);
  if (registers) munmap((void *)(registers - offset), offset + REGISTER_BYTES);
}

uint32_t aesha3_linux_read(uintptr_t address) {
  const uint32_t value = *(const volatile uint32_t *)address;
  barrier();
  return value;
}

void aesha3_linux_write(uintptr_t address, uint32_t value) {
  barrier();
  *(volatile uint32_t *)address = value;
}
