"""Galois/counter mode."""

from __future__ import annotations

import functools
import os

from aesha3 import jobs
from aesha3.buffers import Bytes, Readable, string
from aesha3.Cipher._authenticated import Authenticated
from aesha3.Cipher._base import check_threads
from aesha3.device import Device
from aesha3.errors import MessageTooLongError
from aesha3.jobs import stream
from aesha3.modes import gcm
from aesha3.tags import check_tag, checked_tag_size


class GcmMode(Authenticated):
    __slots__ = ("_j0", "_key")

    _run = staticmethod(stream.run)

    def __init__(
        self,
        device: Device,
        key: jobs.Key,
        nonce: Readable | None = None,
        *,
        mac_len: int = 16,
        threads: int = 1,
        use_clmul: bool = True,  # pycryptodome's; the device has no use for it
    ) -> None:
        device.require("GCM", "gcm")
        check_threads(threads)
        self.nonce = os.urandom(16) if nonce is None else string(nonce, "nonce")
        if not self.nonce:
            raise ValueError("Nonce cannot be empty")
        self._mac_len = checked_tag_size(mac_len, "mac_len")
        self._device, self._key, self._place = device, key, ("update()", 0, gcm.START)
        self._j0 = gcm.first_block(device.transport, key, self.nonce)

    def _mode_for(self, decrypts: bool, size: int) -> gcm.Gcm:
        last, position, progress = self._place
        if position + size > gcm.LONGEST_TEXT:
            raise MessageTooLongError(f"a GCM message has at most {gcm.LONGEST_TEXT:,} bytes")
        if progress.aad:
            progress = gcm.before_text(self._device.transport, self._key, progress, size)
            self._place = last, position, progress
        return gcm.Gcm(self._key, self._j0, decrypts)

    def _absorb(self, state: gcm.Progress, aad: Bytes) -> gcm.Progress:
        if state.aad_length + len(aad) > gcm.LONGEST_AAD:
            raise MessageTooLongError(f"GCM takes at most {gcm.LONGEST_AAD:,} associated bytes")
        return gcm.absorb(self._device.transport, self._key, state, aad)

    def _run_checked(
        self, mode: gcm.Gcm, data: Bytes, output: memoryview | None, given: bytes
    ) -> bytes | None:
        transport, check = self._device.transport, functools.partial(_check, self._mac_len, given)
        return stream.run_checked(transport, mode, self, "verify()", data, output, check)


def _check(size: int, given: bytes, progress: gcm.Progress) -> None:
    check_tag(progress.tag[:size], given)
