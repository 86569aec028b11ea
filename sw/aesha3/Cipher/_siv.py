"""The two modes whose IV is their tag, and which therefore take a message whole."""

from __future__ import annotations

import os
from typing import Any, NoReturn

from aesha3 import jobs
from aesha3.buffers import Bytes, Readable, Writable, shift, string
from aesha3.Cipher._authenticated import Composed
from aesha3.Cipher._base import check_threads
from aesha3.device import Device
from aesha3.driver.transport import Transport
from aesha3.errors import AuthenticationError
from aesha3.jobs.stream import Cursor
from aesha3.modes import composed, gcm_siv
from aesha3.modes.siv import Siv
from aesha3.tags import check_tag

_WHOLE = {"encrypt()": "encrypt_and_digest()", "decrypt()": "decrypt_and_verify()"}


def _run_whole(
    transport: Transport,
    step: Any,
    cursor: Cursor,
    call: str,
    data: Bytes,
    output: memoryview | None,
    closing: bool,
) -> bytes | None:
    """Write over the input only once all is done: a part could not be read without the tag."""
    if output is None or shift(output, data) is None:
        return composed.run(transport, step, cursor, call, data, output, closing)
    output[:] = composed.run(transport, step, cursor, call, data, None, closing) or b""
    return None


class _Synthetic(Composed):
    __slots__ = ()

    _run = staticmethod(_run_whole)

    def _apply(
        self, call: str, data: Readable, output: Writable | None, closing: bool = False
    ) -> NoReturn:
        raise TypeError(f"this mode has no {call}: give the whole message to {_WHOLE[call]}")


class SivMode(_Synthetic):
    """Each `update` is a string of its own. With no nonce, the object has no `nonce`."""

    __slots__ = ()

    _scheme: Siv

    def __init__(self, device: Device, key: Readable, nonce: Readable | None = None) -> None:
        key = string(key, "key")
        if len(key) not in (32, 48, 64):
            raise ValueError(f"Incorrect key length ({len(key)} bytes); SIV takes 32, 48 or 64")
        device.require("SIV", "cbc_mac")
        if nonce is not None:
            self.nonce = nonce = string(nonce, "nonce")
            if not nonce:
                raise ValueError("a SIV nonce may be left out, but must not be empty")
        half = len(key) // 2
        keys = jobs.key_field(key[:half]), jobs.key_field(key[half:])
        self._start(device, Siv(device.transport, *keys, nonce), jobs.UNIT)

    def _closing_mode(self, decrypts: bool) -> Any:
        return self._scheme.authenticate


class GcmSivMode(_Synthetic):
    __slots__ = ()

    def __init__(
        self,
        device: Device,
        key: jobs.Key,
        nonce: Readable | None = None,
        *,
        threads: int = 1,
        use_clmul: bool = True,  # pycryptodome's; the device has no use for it
    ) -> None:
        device.require("GCM-SIV", "polyval")
        if key[0] == jobs.KEY_BITS[24]:
            raise ValueError("Incorrect key length (24 bytes); GCM-SIV takes 16 or 32")
        self.nonce = os.urandom(jobs.NONCE_SIZE) if nonce is None else string(nonce, "nonce")
        if len(self.nonce) != jobs.NONCE_SIZE:
            raise ValueError(f"a GCM-SIV nonce has 12 bytes, not {len(self.nonce)}")
        check_threads(threads)
        self._start(device, gcm_siv.GcmSiv(device.transport, key, self.nonce), jobs.UNIT)

    def _run_checked(
        self, mode: Any, data: Bytes, output: memoryview | None, given: bytes
    ) -> bytes | None:
        try:
            if len(given) != jobs.UNIT:  # refused unread, so that `output` is left alone
                check_tag(bytes(jobs.UNIT), given)
            return super()._run_checked(mode, data, output, given)
        except AuthenticationError:
            self._place = "a wrong tag", 0, None  # as in pycryptodome, not even `verify` follows
            raise
