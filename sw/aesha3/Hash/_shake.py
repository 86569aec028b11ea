"""What the extendable-output functions share."""

from __future__ import annotations

from typing import ClassVar, TypeVar

from aesha3.algorithms import Algorithm
from aesha3.buffers import Readable, releasing, string
from aesha3.device import Device
from aesha3.Hash._prefixes import prefix_blocks
from aesha3.Hash._sponge import Sponge, Squeezer
from aesha3.opening import default_device

Self = TypeVar("Self", bound="Xof")
Plain = TypeVar("Plain", bound="Shake")


class Xof:
    __slots__ = ("_sponge", "_squeezer")

    algorithm: ClassVar[Algorithm]

    def __init__(self, data: Readable | None = None, *, device: Device | None = None) -> None:
        self._sponge = Sponge(device or default_device(), self.algorithm, b"", data)
        self._squeezer: Squeezer | None = None

    @releasing
    def update(self: Self, data: Readable) -> Self:
        with self._sponge.device.turn():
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
        with self._sponge.device.turn():
            output, self._squeezer = (self._squeezer or Squeezer(self._sponge)).read(length)
            return output


class Shake(Xof):
    __slots__ = ()

    oid: ClassVar[str]

    def copy(self: Plain) -> Plain:
        twin = self.new()
        with self._sponge.device.turn():
            twin._sponge = self._sponge.copy()
            twin._squeezer = self._squeezer
        return twin

    def new(self: Plain, data: Readable | None = None) -> Plain:
        """Start another function of the same kind, on the same device."""
        return type(self)(data, device=self._sponge.device)


class CustomShake(Xof):
    """cSHAKE, which SP 800-185 defines to be SHAKE where the customisation string is empty."""

    __slots__ = ()

    customised: ClassVar[Algorithm]

    def __init__(
        self,
        data: Readable | None = None,
        custom: Readable | None = None,
        *,
        device: Device | None = None,
    ) -> None:
        super().__init__(device=device)
        if custom is not None and (custom := string(custom, "customisation")):
            self._sponge = Sponge(self._sponge.device, self.customised)
            self._sponge.absorb(prefix_blocks(self.customised.rate, b"", custom))
        if data is not None:
            self._sponge.absorb(data)
