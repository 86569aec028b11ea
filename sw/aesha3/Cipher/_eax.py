"""EAX mode."""

from __future__ import annotations

import os

from aesha3 import jobs
from aesha3.buffers import Readable, string
from aesha3.Cipher._authenticated import Composed
from aesha3.device import Device
from aesha3.modes.eax import Eax
from aesha3.tags import checked_tag_size


class EaxMode(Composed):
    __slots__ = ()

    def __init__(
        self, device: Device, key: jobs.Key, nonce: Readable | None = None, *, mac_len: int = 16
    ) -> None:
        device.require("EAX", "cbc_mac")
        self.nonce = os.urandom(16) if nonce is None else string(nonce, "nonce")
        size = checked_tag_size(mac_len, "mac_len", 2)
        if not self.nonce:
            raise ValueError("Nonce cannot be empty")
        self._start(device, Eax(device.transport, key, self.nonce, size), size)
