/* The IP's own registers: identity, reset, status and counters. */

#include "aesha3_internal.h"

aesha3_error aesha3_core_identify(const aesha3_device *device) {
  if (read_register(device, AESHA3_REG_IDENTITY) != AESHA3_IDENTITY_MAGIC_VALUE) {
    return AESHA3_ERROR_IDENTITY;
  }
  const uint32_t format = GET(VERSION_FORMAT, read_register(device, AESHA3_REG_VERSION));
  return format == AESHA3_VERSION_FORMAT_VALUE ? AESHA3_OK : AESHA3_ERROR_VERSION;
}

aesha3_error aesha3_core_reset(aesha3_device *device) {
  /* Never 0, which a hard reset gives, nor the session of whoever had the IP before. */
  const uint32_t last = GET(STATUS_SESSION, read_register(device, AESHA3_REG_STATUS));
  const uint32_t session = last % GET(RESET_SESSION, UINT32_MAX) + 1;
  const bool window = !device->dma;
  device->healthy_status = PUT(STATUS_SESSION, session) | PUT(STATUS_WINDOW, window);
  write_register(device, AESHA3_REG_RESET, PUT(RESET_SESSION, session) | PUT(RESET_WINDOW, window));
  for (const uint32_t since = aesha3_platform_ticks();;) {
    const bool overdue = is_overdue(device, since);
    if (!GET(STATUS_WIPING, read_register(device, AESHA3_REG_STATUS))) return AESHA3_OK;
    if (overdue) return AESHA3_ERROR_TIMEOUT;
  }
}

aesha3_error aesha3_core_check(const aesha3_device *device) {
  const uint32_t status = read_register(device, AESHA3_REG_STATUS);
  const uint32_t changes = (status ^ device->healthy_status) & ~MASK(STATUS_BUSY);
  if (!changes) return AESHA3_OK;
  return changes & ~MASK(STATUS_FAULT) ? AESHA3_ERROR_DISTURBED : AESHA3_ERROR_REFUSED;
}

uint64_t aesha3_busy_cycles(const aesha3_device *device) {
  if (check_open(device) != AESHA3_OK) return 0;
  const uint64_t high = read_register(device, AESHA3_REG_BUSY_HIGH);
  return high << 32 | read_register(device, AESHA3_REG_BUSY_LOW);
}
