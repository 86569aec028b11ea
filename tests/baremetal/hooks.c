/* A platform that forwards every call to a function that a test provides. */

#include "aesha3.h"
#include "aesha3_platform.h"

const size_t device_size = sizeof(aesha3_device), ctr_size = sizeof(aesha3_ctr),
             cbc_size = sizeof(aesha3_cbc), gcm_size = sizeof(aesha3_gcm),
             hash_size = sizeof(aesha3_hash), cfb_size = sizeof(aesha3_cfb),
             ofb_size = sizeof(aesha3_ofb), cbc_mac_size = sizeof(aesha3_cbc_mac);

const size_t progress_offset = offsetof(aesha3_device, progress),
             counters_offset = offsetof(aesha3_device, counters),
             iv_offset = offsetof(aesha3_cbc, iv);

uint32_t (*hook_read)(uintptr_t);
void (*hook_write)(uintptr_t, uint32_t);
uint32_t (*hook_dma_address)(const void *, size_t); /* 0 if out of reach */
void (*hook_flush)(const void *, size_t);
void (*hook_invalidate)(void *, size_t);
uint32_t (*hook_start_timer)(void);
uint32_t (*hook_ticks)(void);

uint32_t aesha3_platform_read(uintptr_t address) { return hook_read(address); }
void aesha3_platform_write(uintptr_t address, uint32_t value) { hook_write(address, value); }
void aesha3_platform_flush(const void *memory, size_t size) { hook_flush(memory, size); }
void aesha3_platform_invalidate(void *memory, size_t size) { hook_invalidate(memory, size); }
uint32_t aesha3_platform_start_timer(void) { return hook_start_timer(); }
uint32_t aesha3_platform_ticks(void) { return hook_ticks(); }

bool aesha3_platform_dma_address(const void *memory, size_t size, uint32_t *address) {
  *address = hook_dma_address(memory, size);
  return *address;
}
