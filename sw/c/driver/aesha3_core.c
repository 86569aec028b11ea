/* The IP's own registers: identity, reset and status. Also the deadline of every wait. */

#include "aesha3_internal.h"

aesha3_error aesha3_core_identify(const aesha3_device *device) {
  if (read_register(device, AESHA3_REG_IDENTITY) != AESHA3_IDENTITY_MAGIC_VALUE) {
    return AESHA3_ERROR_IDENTITY;
  }
  const uint32_t format = GET(VERSION_FORMAT, read_register(device, AESHA3_REG_VERSION));
  return format == AESHA3_VERSION_FORMAT_VALUE ? AESHA3_OK : AESHA3_ERROR_VERSION;
}

static uint32_t last_session(const aesha3_device *device) {
  return GET(STATUS_SESSION, read_register(device, AESHA3_REG_STATUS));
}

/* Were this process killed while it resets the DMA, another would otherwise find its own session
 * intact, and the DMA halted. */
void aesha3_core_take_over(const aesha3_device *device) {
  const uint32_t session = device->port.session;
  if (!session || last_session(device) == session) return;
  write_register(device, AESHA3_REG_RESET, PUT(RESET_SESSION, session) | MASK(RESET_WINDOW));
}

aesha3_error aesha3_core_reset(aesha3_device *device) {
  uint32_t session = device->port.session;
  /* Never 0, which a hard reset gives, nor the session of whoever had the IP before. */
  if (!session) session = last_session(device) % GET(RESET_SESSION, UINT32_MAX) + 1;
  const bool window = !device->dma;
  device->healthy_status = PUT(STATUS_SESSION, session) | PUT(STATUS_WINDOW, window);
  write_register(device, AESHA3_REG_RESET, PUT(RESET_SESSION, session) | PUT(RESET_WINDOW, window));
  aesha3_wait wait = {0};
  while (GET(STATUS_WIPING, read_register(device, AESHA3_REG_STATUS))) {
    TRY(aesha3_keep_waiting(device, &wait));
  }
  return AESHA3_OK;
}

aesha3_error aesha3_core_check(const aesha3_device *device) {
  const uint32_t status = read_register(device, AESHA3_REG_STATUS);
  const uint32_t changes = (status ^ device->healthy_status) & ~MASK(STATUS_BUSY);
  if (!changes) return AESHA3_OK;
  return changes & ~MASK(STATUS_FAULT) ? AESHA3_ERROR_DISTURBED : AESHA3_ERROR_REFUSED;
}

aesha3_error aesha3_keep_waiting(const aesha3_device *device, aesha3_wait *wait) {
  if (wait->overdue) return AESHA3_ERROR_TIMEOUT;
  const aesha3_port *port = &device->port;
  const uint32_t now = port->ticks(port->self);
  if (!wait->started) *wait = (aesha3_wait){.started = true, .since = now};
  wait->overdue = now - wait->since > device->timeout_ticks;
  if (port->pause) port->pause(port->self, now - wait->since);
  return AESHA3_OK;
}
