"""TupleHash of SP 800-185: cSHAKE of each string after its length, then the digest's length."""

from __future__ import annotations

import operator
from typing import ClassVar, TypeVar

from aesha3.algorithms import Algorithm
from aesha3.buffers import Bytes, Readable, check_result_size, readable, releasing, string
from aesha3.device import Device
from aesha3.Hash._sponge import Sponge
from aesha3.modes.prefixes import left_encode, prefix_blocks, right_encode
from aesha3.opening import default_device

Self = TypeVar("Self", bound="TupleHash")

_SHORTEST, _USUAL = 8, 64
# Up to this size, one copy of an update costs less than a copy of the sponge.
_WORTH_JOINING = 64 * 1024


class TupleHash:
    __slots__ = ("_digest", "_sponge", "digest_size")

    algorithm: ClassVar[Algorithm]

    def __init__(
        self,
        *,
        digest_bytes: int | None = None,
        digest_bits: int | None = None,
        custom: Readable = b"",
        device: Device | None = None,
    ) -> None:
        self.digest_size = _size(digest_bytes, digest_bits)
        prefix = prefix_blocks(self.algorithm.rate, b"TupleHash", string(custom, "customisation"))
        self._sponge = Sponge(device or default_device(), self.algorithm, b"", prefix)
        self._digest = b""

    @releasing
    def update(self: Self, *data: Readable) -> Self:
        """Add each argument to the tuple. A call that fails adds none of them."""
        parts: list[Bytes] = []
        for item in map(readable, data):
            parts += left_encode(8 * len(item)), item
        with self._sponge.device.turn():
            if self._digest:
                raise TypeError("You cannot call 'update' after 'digest' or 'hexdigest'")
            if sum(map(len, parts)) <= _WORTH_JOINING:
                self._sponge.absorb(b"".join(parts))
            else:
                self._sponge = self._after(*parts)
        return self

    def digest(self) -> bytes:
        size = self.digest_size
        with self._sponge.device.turn():
            self._digest = self._digest or self._after(right_encode(8 * size)).digest(size)
            return self._digest

    def hexdigest(self) -> str:
        return self.digest().hex()

    def new(
        self: Self,
        *,
        digest_bytes: int | None = None,
        digest_bits: int | None = None,
        custom: Readable = b"",
    ) -> Self:
        """Start another on the same device, by default as long. It does not inherit `custom`."""
        if digest_bytes is digest_bits is None:
            digest_bytes = self.digest_size
        device = self._sponge.device
        return type(self)(
            digest_bytes=digest_bytes, digest_bits=digest_bits, custom=custom, device=device
        )

    def _after(self, *parts: Bytes) -> Sponge:
        sponge = self._sponge.copy()
        for part in parts:
            sponge.absorb(part)
        return sponge


def _size(digest_bytes: int | None, digest_bits: int | None) -> int:
    if digest_bits is None:
        size = _USUAL if digest_bytes is None else operator.index(digest_bytes)
        if size < _SHORTEST:
            raise ValueError(f"'digest_bytes' must be {_SHORTEST} or more")
    elif digest_bytes is None:
        size, odd_bits = divmod(operator.index(digest_bits), 8)
        if size < _SHORTEST or odd_bits:
            raise ValueError(f"'digest_bits' must be a multiple of 8, from {8 * _SHORTEST}")
    else:
        raise TypeError("give 'digest_bytes' or 'digest_bits', not both")
    check_result_size(size)
    return size
