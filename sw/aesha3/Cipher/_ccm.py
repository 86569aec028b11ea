"""Counter with CBC-MAC."""

from __future__ import annotations

import operator
import os

from aesha3 import jobs
from aesha3.buffers import Readable, Writable, string
from aesha3.Cipher._authenticated import Composed
from aesha3.device import Device
from aesha3.modes.ccm import Ccm


class CcmMode(Composed):
    """With no `msg_len`, the first `encrypt` or `decrypt` takes the whole message."""

    __slots__ = ("_in_one_call",)

    def __init__(
        self,
        device: Device,
        key: jobs.Key,
        nonce: Readable | None = None,
        *,
        mac_len: int = 16,
        msg_len: int | None = None,
        assoc_len: int | None = None,
    ) -> None:
        device.require("CCM", "cbc_mac")
        self.nonce = os.urandom(11) if nonce is None else string(nonce, "nonce")
        if mac_len not in (4, 6, 8, 10, 12, 14, 16):
            raise ValueError("Parameter 'mac_len' must be an even number from 4 to 16")
        if not 7 <= len(self.nonce) <= 13:
            raise ValueError(f"Length of parameter 'nonce' is {len(self.nonce)}; CCM takes 7 to 13")
        size, self._in_one_call = operator.index(mac_len), msg_len is None
        lengths = _declared(msg_len, "msg_len"), _declared(assoc_len, "assoc_len")
        self._start(device, Ccm(key, self.nonce, size, *lengths), size)

    def _apply(
        self, call: str, data: Readable, output: Writable | None, closing: bool = False
    ) -> bytes | None:
        return super()._apply(call, data, output, self._in_one_call)


def _declared(length: int | None, name: str) -> int | None:
    if length is None:
        return None
    if operator.index(length) < 0:
        raise ValueError(f"'{name}' must not be negative")
    return int(length)
