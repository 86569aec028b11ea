/* The C API of the simulator: the packaged IP under Verilator, behind a model of AXI DMA.
 *
 * The clock runs only inside these calls, so cycle counts are exact and repeatable. Calls on one
 * simulator must not overlap. Register offsets are in bytes. */

#ifndef AESHA3_SIM_H
#define AESHA3_SIM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct aesha3_sim aesha3_sim;

/* Returns a design just out of reset. The seed fixes the start-up value of every RTL register, the
 * junk on idle buses and the stalls. `length_bits` is the width of the DMA's length registers. */
aesha3_sim *aesha3_sim_open(unsigned length_bits, uint32_t seed);
void aesha3_sim_close(aesha3_sim *sim);

/* Returns the first broken rule since the last call, or NULL: a bus rule or an assertion of the
 * IP, or a use of the DMA that has no defined result. The text lasts until the next call. */
const char *aesha3_sim_take_violation(aesha3_sim *sim);

/* One AXI4-Lite transaction with the IP. One that gets no answer, or an error, is a violation. */
uint32_t aesha3_sim_core_read(aesha3_sim *sim, uint32_t offset);
void aesha3_sim_core_write(aesha3_sim *sim, uint32_t offset, uint32_t value);

/* Writes take no cycles. Reading a DMASR, or a DMACR during reset, first runs the clock until the
 * awaited event, for a bounded number of cycles. */
uint32_t aesha3_sim_dma_read(aesha3_sim *sim, uint32_t offset);
void aesha3_sim_dma_write(aesha3_sim *sim, uint32_t offset, uint32_t value);

/* Returns the DMA's address of `size` zero bytes, or 0. The CPU's side is the caller's own array,
 * at first also zero, which `cpu` points into at the byte that matches `address`. */
uint32_t aesha3_sim_allocate(aesha3_sim *sim, size_t size);
void aesha3_sim_free(aesha3_sim *sim, uint32_t address);

/* These return false, and do nothing, unless the range lies within one allocation. */
bool aesha3_sim_flush(aesha3_sim *sim, uint32_t address, const void *cpu, size_t size);
bool aesha3_sim_invalidate(aesha3_sim *sim, uint32_t address, void *cpu, size_t size);
bool aesha3_sim_peek(aesha3_sim *sim, uint32_t address, void *copy, size_t size);

void aesha3_sim_run(aesha3_sim *sim, uint64_t cycles);
uint64_t aesha3_sim_cycles(const aesha3_sim *sim);
bool aesha3_sim_irq(const aesha3_sim *sim);

/* Controls for tests. */

typedef enum { AESHA3_SIM_SEND, AESHA3_SIM_RECEIVE } aesha3_sim_channel;

typedef enum {
  AESHA3_SIM_NO_FAULT,
  AESHA3_SIM_INTERNAL_ERROR,
  AESHA3_SIM_SLAVE_ERROR,
  AESHA3_SIM_DECODE_ERROR,
  AESHA3_SIM_HANG, /* until the DMA is reset */
  AESHA3_SIM_DROP_TLAST,
  AESHA3_SIM_EARLY_TLAST
} aesha3_sim_fault;

/* Stalls a stream for that share of all cycles, in spells of 1 to `longest` cycles. */
void aesha3_sim_stall(aesha3_sim *sim, aesha3_sim_channel channel, double share, unsigned longest);

/* Arms a fault to strike once, when the channel has moved that many more beats. */
void aesha3_sim_inject(aesha3_sim *sim, aesha3_sim_channel channel, aesha3_sim_fault fault,
                       uint64_t after_beats);

/* Pulses the IP's reset, and optionally the DMA's, but never within an AXI4-Lite transaction. */
void aesha3_sim_hard_reset(aesha3_sim *sim, uint64_t after_cycles, bool with_dma);

/* Copies the model's whole memory, if `size` is enough, and returns its size: every register, RAM
 * and port, among pointers and padding that never change. The DMA model is not part of it. */
size_t aesha3_sim_snapshot(const aesha3_sim *sim, void *copy, size_t size);

#ifdef __cplusplus
}
#endif

#endif
