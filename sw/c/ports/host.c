/* What the ports for an operating system share. */

#include <string.h>

#include "aesha3_host.h"

const aesha3_port *const aesha3_default_port = NULL;

void aesha3_forget(aesha3_device *device) {
  if (!device || !device->link) return;
  if (device->port.forget) device->port.forget(device->port.self);
  memset(device, 0, sizeof *device);
}
