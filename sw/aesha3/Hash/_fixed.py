"""What the hashes with a fixed digest size share."""

from __future__ import annotations

from typing import ClassVar, TypeVar

from aesha3.algorithms import Algorithm
from aesha3.buffers import Readable, releasing
from aesha3.device import Device
from aesha3.Hash._sponge import Sponge
from aesha3.opening import default_device

Open = TypeVar("Open", bound="Digester")
Self = TypeVar("Self", bound="FixedHash")


class Digester:
    """Updates and then a digest. A subclass's constructor fills the slots."""

    __slots__ = ("_digested", "_sponge", "_update_after_digest")

    _digested: bool
    _sponge: Sponge
    _update_after_digest: bool

    @releasing
    def update(self: Open, data: Readable) -> Open:
        with self._sponge.device.turn():
            if self._digested and not self._update_after_digest:
                raise TypeError("You can only call 'digest' or 'hexdigest' on this object")
            self._sponge.absorb(data)
            return self

    def digest(self) -> bytes:
        with self._sponge.device.turn():
            digest = self._sponge.digest(self._sponge.algorithm.digest_size)
            self._digested = True
            return digest

    def hexdigest(self) -> str:
        return self.digest().hex()


class FixedHash(Digester):
    __slots__ = ()

    algorithm: ClassVar[Algorithm]
    oid: ClassVar[str]
    digest_size: ClassVar[int]
    block_size: ClassVar[int]

    def __init__(
        self,
        data: Readable | None = None,
        *,
        update_after_digest: bool = False,
        device: Device | None = None,
    ) -> None:
        self._sponge = Sponge(device or default_device(), self.algorithm, b"", data)
        self._update_after_digest = update_after_digest
        self._digested = False

    @classmethod
    def digest_of(cls, data: Readable, *, device: Device | None = None) -> bytes:
        """Hash one message in one call."""
        sponge = Sponge(device or default_device(), cls.algorithm)
        sponge.absorb(data)
        return sponge.digest(cls.digest_size)

    def copy(self: Self) -> Self:
        twin = self.new()
        with self._sponge.device.turn():
            twin._sponge = self._sponge.copy()
        return twin

    def new(self: Self, data: Readable | None = None) -> Self:
        """Start another hash of the same kind, on the same device."""
        return type(self)(
            data, update_after_digest=self._update_after_digest, device=self._sponge.device
        )
