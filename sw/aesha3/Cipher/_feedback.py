"""The modes whose keystream is fed back: CFB, OpenPGP's CFB, and OFB."""

from __future__ import annotations

import operator

from aesha3 import jobs
from aesha3.buffers import Readable, Writable
from aesha3.Cipher._base import KeystreamCipher, chosen_iv
from aesha3.device import Device
from aesha3.jobs import UNIT, stream
from aesha3.jobs.mode import Mode
from aesha3.modes import cfb
from aesha3.modes.ofb import Ofb

_PREFIX = UNIT + 2
"""OpenPGP's first bytes: a random block, and its last two again."""


class _Feedback(KeystreamCipher):
    __slots__ = ("IV", "_key", "iv")


class OfbMode(_Feedback):
    __slots__ = ()

    def __init__(
        self,
        device: Device,
        key: jobs.Key,
        IV: Readable | None = None,  # noqa: N803
        *,
        iv: Readable | None = None,
    ) -> None:
        self.iv = self.IV = chosen_iv(iv, IV)
        device.require("OFB", "ofb")
        self._device, self._key, self._place = device, key, ("", 0, self.iv)

    def _mode_for(self, decrypts: bool, size: int) -> Mode:
        return Ofb(self._key)


class CfbMode(_Feedback):
    __slots__ = ("_segment",)

    def __init__(
        self,
        device: Device,
        key: jobs.Key,
        IV: Readable | None = None,  # noqa: N803
        *,
        iv: Readable | None = None,
        segment_size: int = 8,
    ) -> None:
        self.iv = self.IV = chosen_iv(iv, IV)
        self._segment, bits = divmod(operator.index(segment_size), 8)
        if bits or not 0 < self._segment <= UNIT:
            raise ValueError("'segment_size' must be a multiple of 8 bits, from 8 to 128")
        device.require("CFB", "cfb")
        self._device, self._key, self._place = device, key, ("", 0, (self.iv, b""))

    def _mode_for(self, decrypts: bool, size: int) -> Mode:
        return cfb.mode(self._key, self._segment, decrypts)


class OpenPgpMode(_Feedback):
    """RFC 4880's CFB. To decrypt, the IV is the ciphertext's first 18 bytes."""

    __slots__ = ("_prefix",)

    def __init__(
        self,
        device: Device,
        key: jobs.Key,
        IV: Readable | None = None,  # noqa: N803
        *,
        iv: Readable | None = None,
    ) -> None:
        given = chosen_iv(iv, IV, (UNIT, _PREFIX))
        device.require("OpenPGP's CFB", "cfb")
        encrypted = len(given) == _PREFIX
        mode, start = cfb.mode(key, UNIT, encrypted), (bytes(UNIT), b"")
        # The repeated bytes are not checked: an answer that they differ would be an oracle.
        other = stream.whole(device.transport, mode, start, (given + given[-2:])[:_PREFIX])
        self._prefix, plain = (given, other) if encrypted else (other, given)
        self.iv = self.IV = plain[:UNIT]
        self._device, self._key, self._place = device, key, ("", 0, (self._prefix[2:], b""))

    def _apply(self, call: str, data: Readable, output: Writable | None) -> bytes | None:
        if output is not None:
            raise TypeError("OpenPGP mode has no 'output'")
        with self._device.turn():
            mode, view, _ = self._begin(call, data, None)
            prefix = self._prefix if call == "encrypt()" and not self._place[0] else b""
            return prefix + (
                stream.run(self._device.transport, mode, self, call, view, None) or b""
            )

    def _mode_for(self, decrypts: bool, size: int) -> Mode:
        return cfb.mode(self._key, UNIT, decrypts)
