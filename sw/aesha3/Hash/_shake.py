"""What the extendable-output functions share."""

from __future__ import annotations

import operator
from typing import ClassVar, TypeVar

from aesha3.algorithms import Algorithm
from aesha3.buffers import Readable, releasing, string
from aesha3.device import Device
from aesha3.Hash._sponge import Sponge, Squeezer
from aesha3.Hash._tree import Tree
from aesha3.modes.prefixes import prefix_blocks
from aesha3.opening import default_device

Self = TypeVar("Self", bound="Xof")
Plain = TypeVar("Plain", bound="Shake")
Turbo = TypeVar("Turbo", bound="TurboShake")


class Xof:
    __slots__ = ("_sponge", "_squeezer")

    algorithm: ClassVar[Algorithm]
    _sponge: Sponge | Tree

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
        check_length(length)
        with self._sponge.device.turn():
            squeezer = self._squeezer or Squeezer(self._sponge.last_node())
            output, self._squeezer = squeezer.read(length)
            return output


class Shake(Xof):
    __slots__ = ()

    oid: ClassVar[str]
    _sponge: Sponge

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


class TurboShake(Xof):
    __slots__ = ("_domain",)

    _sponge: Sponge

    def __init__(
        self, *, domain: int = 0x1F, data: Readable | None = None, device: Device | None = None
    ) -> None:
        self._domain = operator.index(domain)
        if not 0x01 <= self._domain <= 0x7F:
            raise ValueError("Incorrect domain separation value; it is 0x01 to 0x7F")
        super().__init__(data, device=device)
        self._sponge.algorithm = self.algorithm.with_domain(self._domain)

    def new(self: Turbo, data: Readable | None = None) -> Turbo:
        """Start another function of the same kind and domain, on the same device."""
        return type(self)(domain=self._domain, data=data, device=self._sponge.device)


def check_length(length: int) -> None:
    if not isinstance(length, int) or isinstance(length, bool):
        raise TypeError("'length' must be an integer")
    if length < 0:
        raise ValueError("'length' must be a non-negative integer")
