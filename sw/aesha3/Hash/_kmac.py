"""What the two KMACs share."""

from __future__ import annotations

import operator
from typing import ClassVar, TypeVar

from aesha3.algorithms import Algorithm
from aesha3.buffers import Readable, releasing, string
from aesha3.device import Device
from aesha3.Hash._mac import Mac
from aesha3.Hash._prefixes import prefix_blocks, right_encode
from aesha3.Hash._sponge import Sponge
from aesha3.opening import default_device

Self = TypeVar("Self", bound="Kmac")

_SHORTEST_TAG = 8


class Kmac(Mac):
    __slots__ = ()

    algorithm: ClassVar[Algorithm]
    oid: ClassVar[str]
    shortest_key: ClassVar[int]

    def __init__(
        self,
        *,
        key: Readable,
        data: Readable | None = None,
        mac_len: int = 64,
        custom: Readable = b"",
        device: Device | None = None,
    ) -> None:
        key, custom = string(key, "key"), string(custom, "customisation")
        if len(key) < self.shortest_key:
            raise ValueError(f"The key must be at least {self.shortest_key} bytes long")
        if operator.index(mac_len) < _SHORTEST_TAG:
            raise ValueError(f"'mac_len' must be {_SHORTEST_TAG} bytes or more")
        rate = self.algorithm.rate
        sponge = Sponge(device or default_device(), self.algorithm)
        sponge.absorb(prefix_blocks(rate, b"KMAC", custom) + prefix_blocks(rate, key))
        super().__init__(sponge, int(mac_len), data)

    @releasing
    def update(self: Self, data: Readable) -> Self:
        return self._absorb(data)

    def new(
        self: Self,
        *,
        key: Readable,
        data: Readable | None = None,
        mac_len: int | None = None,
        custom: Readable = b"",
    ) -> Self:
        """Start another KMAC of the same kind, on the same device, by default as long."""
        size = self.digest_size if mac_len is None else mac_len
        device = self._sponge.device
        return type(self)(key=key, data=data, mac_len=size, custom=custom, device=device)

    def _finish(self) -> bytes:
        sponge = self._sponge.copy()
        sponge.absorb(right_encode(8 * self.digest_size))
        return sponge.digest(self.digest_size)
