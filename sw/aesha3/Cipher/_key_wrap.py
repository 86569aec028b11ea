"""Key wrap (RFC 3394), and key wrap with padding (RFC 5649)."""

from __future__ import annotations

import hmac

from aesha3 import jobs
from aesha3.buffers import Bytes, Readable, readable, releasing
from aesha3.device import Device
from aesha3.errors import AuthenticationError, MessageTooLongError
from aesha3.modes.key_wrap import HALF, unwrap, wrap

_LONGEST = 2**32 - 1


class _KeyWrap:
    """It serves for one call that succeeds."""

    __slots__ = ("_device", "_key", "_used")

    block_size = 16

    _shortest: int
    """Of a plaintext."""

    def __init__(self, device: Device, key: jobs.Key, *_unused: object, **_more: object) -> None:
        """pycryptodome ignores any other argument here, so programs may well pass some."""
        self._device, self._key, self._used = device, key, False

    @releasing
    def seal(self, plaintext: Readable) -> bytes:
        """Return the wrapped key."""
        with self._device.turn():
            view = self._checked(plaintext, "plaintext", self._shortest, _LONGEST)
            framed = self._check_value(len(view)) + view + bytes(-len(view) % HALF)
            wrapped = wrap(self._device.transport, self._key, framed)
            self._used = True
            return wrapped

    @releasing
    def unseal(self, ciphertext: Readable) -> bytes:
        """Return the key, or raise `AuthenticationError`, which is a `ValueError`."""
        with self._device.turn():
            shortest = max(self._shortest, HALF) + HALF
            view = self._checked(ciphertext, "ciphertext", shortest, _LONGEST + 1 + HALF)
            _check_halves(len(view), "ciphertext")
            self._device.require("key unwrapping", "inverse_cipher")
            framed = memoryview(bytearray(view))
            try:
                unwrap(self._device.transport, self._key, framed)
                end = len(framed) - self._padding(framed)
                # Both are compared, so that the time does not tell which is wrong.
                right = hmac.compare_digest(framed[:HALF], self._check_value(end - HALF))
                if not right & hmac.compare_digest(framed[end:], bytes(len(framed) - end)):
                    raise AuthenticationError("the wrapped key failed its integrity check")
                self._used = True
                return bytes(framed[HALF:end])
            finally:
                framed[:] = bytes(len(framed))

    def _checked(self, data: Readable, what: str, shortest: int, longest: int) -> Bytes:
        if self._used:
            raise ValueError("a key wrap cipher serves only once")
        view = readable(data)
        if len(view) < shortest:
            raise ValueError(f"the {what} has {len(view)} bytes, and needs {shortest} or more")
        if len(view) > longest:
            raise MessageTooLongError(f"the {what} has more than {longest:,} bytes")
        return view

    def _check_value(self, size: int) -> bytes:
        """Return what goes before a plaintext of that size."""
        raise NotImplementedError

    def _padding(self, framed: memoryview) -> int:
        """Return how many zeros follow the plaintext, if the check value is right."""
        raise NotImplementedError


class KWMode(_KeyWrap):
    __slots__ = ()

    _shortest = 2 * HALF

    def _check_value(self, size: int) -> bytes:
        _check_halves(size, "plaintext")
        return b"\xa6" * HALF

    def _padding(self, framed: memoryview) -> int:
        return 0


class KWPMode(_KeyWrap):
    __slots__ = ()

    _shortest = 1

    def _check_value(self, size: int) -> bytes:
        return b"\xa6\x59\x59\xa6" + size.to_bytes(4, "big")

    def _padding(self, framed: memoryview) -> int:
        return -framed[HALF - 1] % HALF


def _check_halves(size: int, what: str) -> None:
    if size % HALF:
        raise ValueError(f"the {what} has {size} bytes, not a multiple of 8")
