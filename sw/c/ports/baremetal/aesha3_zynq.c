/* The platform on Vitis's standalone BSP, for a Cortex-A9 or a 64-bit Cortex-A53.
 *
 * Time comes from the CPU's own timer, not from XTime_GetTime: under SDT that reads whichever timer
 * the BSP chose for sleeping, which can be narrow or count down. */

#include "aesha3_platform.h"
#include "xil_cache.h"
#include "xil_io.h"
#include "xparameters.h"

#ifdef __aarch64__

static const uintptr_t ddr_start = 0, ddr_end = 0x80000000u;

/* psu_init starts the system counter, and the BSP's boot code records its frequency. */
uint32_t aesha3_platform_start_timer(void) {
  uint64_t frequency;
  __asm__ volatile("mrs %0, cntfrq_el0" : "=r"(frequency));
  return (uint32_t)frequency;
}

uint32_t aesha3_platform_ticks(void) {
  uint64_t count;
  __asm__ volatile("isb; mrs %0, cntpct_el0" : "=r"(count));
  return (uint32_t)count;
}

#else

/* In the first megabyte the CPU can see on-chip memory where the DMA does not. */
static const uintptr_t ddr_start = 0x00100000u, ddr_end = 0x40000000u;

#define GLOBAL_TIMER_COUNT 0xF8F00200u
#define GLOBAL_TIMER_CONTROL 0xF8F00208u
#define GLOBAL_TIMER_ENABLE 0x1u

#ifdef SDT
#define CPU_HZ XPAR_CPU_CORE_CLOCK_FREQ_HZ
#else
#define CPU_HZ XPAR_CPU_CORTEXA9_0_CPU_CLK_FREQ_HZ
#endif

uint32_t aesha3_platform_start_timer(void) {
  Xil_Out32(GLOBAL_TIMER_CONTROL, Xil_In32(GLOBAL_TIMER_CONTROL) | GLOBAL_TIMER_ENABLE);
  return CPU_HZ / 2;
}

uint32_t aesha3_platform_ticks(void) { return Xil_In32(GLOBAL_TIMER_COUNT); }

#endif

uint32_t aesha3_platform_read(uintptr_t address) { return Xil_In32(address); }

void aesha3_platform_write(uintptr_t address, uint32_t value) { Xil_Out32(address, value); }

bool aesha3_platform_dma_address(const void *memory, size_t size, uint32_t *address) {
  const uintptr_t start = (uintptr_t)memory;
  *address = (uint32_t)start;
  return start >= ddr_start && start < ddr_end && size <= ddr_end - start;
}

void aesha3_platform_flush(const void *memory, size_t size) {
  Xil_DCacheFlushRange((INTPTR)memory, (u32)size);
}

void aesha3_platform_invalidate(void *memory, size_t size) {
  Xil_DCacheInvalidateRange((INTPTR)memory, (u32)size);
}
