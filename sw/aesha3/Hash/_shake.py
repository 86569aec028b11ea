"""What the extendable-output functions share."""

from __future__ import annotations

from typing import ClassVar, TypeVar

from aesha3.algorithms import Algorithm
from aesha3.buffers import Readable
from aesha3.device import Device
from aesha3.opening import default_device
from aesha3.sponge import Sponge, Squeezer

Self = TypeVar("Self", bound="Shake")


class Shake:
    __slots__ = ("_sponge", "_squeezer")

    algorithm: ClassVar[Algorithm]
    oid: ClassVar[str]

    def __init__(self, data: Readable | None = None, *, device: Device | None = None) -> None:
        self._sponge = Sponge(device or default_device(), self.algorithm)
        self._squeezer: Squeezer | None = None
        if data is not None:
            self._sponge.absorb(data)

    def update(self: Self, data: Readable) -> Self:
        if self._squeezer:
            raise TypeError("You cannot call 'update' after the first 'read'")
        self._sponge.absorb(data)
        return self

    def read(self, length: int) -> bytes:
        """Return the next `length` bytes of output."""
        if not isinstance(length, int) or isinstance(length, bool):
            raise TypeError("'length' must be an integer")
        if length < 0:
            raise ValueError("'length' must be a non-negative integer")
        with self._sponge.device.state_lock:
            squeezer = self._squeezer or Squeezer(self._sponge)
            output = squeezer.read(length)
            self._squeezer = squeezer
        return output

    def copy(self: Self) -> Self:
        twin = self.new()
        twin._sponge = self._sponge.copy()
        twin._squeezer = self._squeezer and self._squeezer.copy()
        return twin

    def new(self: Self, data: Readable | None = None) -> Self:
        """Start another function of the same kind, on the same device."""
        return type(self)(data, device=self._sponge.device)
