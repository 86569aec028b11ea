/* A Zynq-7000's BSP over the simulator, so that the unchanged application runs on the host.
 *
 * The program is linked at the start of the simulator's memory, so its static data has the same
 * address for the CPU and the DMA. BSP_FAULT in the environment breaks the board. */

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "aesha3_sim.h"
#include "xil_cache.h"
#include "xil_io.h"
#include "xil_printf.h"

#define CORE 0x40000000u
#define DMA 0x40010000u
#define REGISTER_SPAN 0x1000u
#define TIMER_COUNT 0xF8F00200u
#define TIMER_CONTROL 0xF8F00208u

extern char __executable_start[], end[];

static aesha3_sim *sim;
static u32 timer_control;

static void require(bool condition, const char *complaint) {
  const char *violation = aesha3_sim_take_violation(sim);
  if (condition && !violation) return;
  fprintf(stderr, "%s\n", violation ? violation : complaint);
  exit(2);
}

static bool has_fault(const char *name) {
  const char *fault = getenv("BSP_FAULT");
  return fault && strcmp(fault, name) == 0;
}

__attribute__((constructor)) static void power_on(void) {
  const uintptr_t start = (uintptr_t)__executable_start;
  sim = aesha3_sim_open(26, 1);
  require(aesha3_sim_allocate(sim, (uintptr_t)end - start) == start, "linked at the wrong address");
  if (has_fault("dma")) aesha3_sim_inject(sim, AESHA3_SIM_SEND, AESHA3_SIM_SLAVE_ERROR, 1000);
}

u32 Xil_In32(UINTPTR address) {
  if (address == TIMER_CONTROL) return timer_control;
  if (address == TIMER_COUNT) return timer_control & 1 ? (u32)aesha3_sim_cycles(sim) : 0;
  if (address - DMA < REGISTER_SPAN) return aesha3_sim_dma_read(sim, (u32)(address - DMA));
  require(address - CORE < REGISTER_SPAN, "a read of no register");
  return aesha3_sim_core_read(sim, (u32)(address - CORE));
}

void Xil_Out32(UINTPTR address, u32 value) {
  if (address == TIMER_CONTROL) {
    timer_control = value;
  } else if (address - DMA < REGISTER_SPAN) {
    aesha3_sim_dma_write(sim, (u32)(address - DMA), value);
  } else {
    require(address - CORE < REGISTER_SPAN, "a write to no register");
    aesha3_sim_core_write(sim, (u32)(address - CORE), value);
  }
}

void Xil_DCacheFlushRange(INTPTR address, u32 size) {
  require(aesha3_sim_flush(sim, (u32)address, (void *)address, size), "a flush outside memory");
}

void Xil_DCacheInvalidateRange(INTPTR address, u32 size) {
  if (size > 4096 && has_fault("cache")) return;
  require(aesha3_sim_invalidate(sim, (u32)address, (void *)address, size),
          "an invalidation outside memory");
}

void xil_printf(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vprintf(format, arguments);
  va_end(arguments);
}
