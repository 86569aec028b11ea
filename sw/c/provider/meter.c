/* Counts the device's transfers and cycles for the ledger, from between the library and its port.
 *
 * There it reads the cycle counter only while the port holds the board, so another process's work
 * is never counted, and a call that needs no transfer costs nothing. */

#include "provider.h"

#define DMA_RECEIVE_LENGTH 0x58u /* written once for each batch */

static const aesha3_device *device;
static aesha3_port port;
static uint32_t cycles_before;
static totals unread;

/* No one call lasts 2^32 cycles, unless it moves gigabytes. */
static uint32_t cycles(void) {
  return port.read(port.self, device->registers + AESHA3_REG_BUSY_LOW);
}

static aesha3_error acquire(void *self) {
  const aesha3_error error = port.acquire ? port.acquire(self) : AESHA3_OK;
  if (error == AESHA3_OK) cycles_before = cycles();
  return error;
}

static void release(void *self) {
  unread.cycles += cycles() - cycles_before;
  if (!device->dma) ++unread.transfers;
  if (port.release) port.release(self);
}

static void write_register(void *self, uintptr_t address, uint32_t value) {
  if (device->dma && address == device->dma + DMA_RECEIVE_LENGTH) ++unread.transfers;
  port.write(self, address, value);
}

void meter_attach(aesha3_device *opened) {
  device = opened;
  port = opened->port;
  opened->port.acquire = acquire;
  opened->port.release = release;
  opened->port.write = write_register;
}

totals meter_read(void) {
  const totals result = unread;
  unread = (totals){0};
  return result;
}
