"""What the two KMACs share."""

from __future__ import annotations

import operator
from typing import ClassVar, TypeVar

from aesha3.buffers import Readable, releasing, string
from aesha3.device import Device
from aesha3.Hash._mac import Mac
from aesha3.Hash._sponge import Sponge
from aesha3.modes import kmac
from aesha3.opening import default_device

Self = TypeVar("Self", bound="Kmac")


class Kmac(Mac):
    __slots__ = ()

    _kind: ClassVar[kmac.Kind]
    oid: ClassVar[str]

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
        blocks = self._kind.blocks(custom, key)
        if operator.index(mac_len) < kmac.SHORTEST_TAG:
            raise ValueError(f"'mac_len' must be {kmac.SHORTEST_TAG} bytes or more")
        sponge = Sponge(device or default_device(), self._kind.algorithm, b"", blocks)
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
        sponge.absorb(kmac.trailer(self.digest_size))
        return sponge.digest(self.digest_size)
