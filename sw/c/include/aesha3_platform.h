/* The default port of a bare-metal program, as seven global functions. aesha3_zynq.c provides them
 * for Vitis's standalone BSP. */

#ifndef AESHA3_PLATFORM_H
#define AESHA3_PLATFORM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

uint32_t aesha3_platform_read(uintptr_t address);
void aesha3_platform_write(uintptr_t address, uint32_t value);

/* Finds the DMA's address of a range. Returns false if any of it is out of the DMA's reach. */
bool aesha3_platform_dma_address(const void *memory, size_t size, uint32_t *address);

/* Both are complete on return. The driver invalidates only whole cache lines. */
void aesha3_platform_flush(const void *memory, size_t size);
void aesha3_platform_invalidate(void *memory, size_t size);

/* Starts the timer unless it is running, and returns its ticks a second, fewer than 2^31. */
uint32_t aesha3_platform_start_timer(void);

/* Counts up, and wraps at 2^32. */
uint32_t aesha3_platform_ticks(void);

#ifdef __cplusplus
}
#endif

#endif
