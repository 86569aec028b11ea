"""What the message authentication codes share."""

from __future__ import annotations

import binascii
import hmac
from abc import ABC, abstractmethod
from typing import TypeVar

from aesha3.buffers import Readable, string
from aesha3.Hash._sponge import Sponge

Self = TypeVar("Self", bound="Mac")


class Verifiable(ABC):
    __slots__ = ()

    @abstractmethod
    def digest(self) -> bytes: ...

    def hexdigest(self) -> str:
        return self.digest().hex()

    def verify(self, mac_tag: Readable) -> None:
        """Raise `ValueError` unless this is the whole tag. The comparison takes constant time."""
        if not hmac.compare_digest(self.digest(), string(mac_tag, "tag")):
            raise ValueError("MAC check failed")

    def hexverify(self, hex_mac_tag: str) -> None:
        self.verify(binascii.unhexlify(hex_mac_tag))


class Mac(Verifiable):
    """One that is built on a sponge."""

    __slots__ = ("_sponge", "_tag", "digest_size")

    def __init__(self, sponge: Sponge, digest_size: int, data: Readable | None) -> None:
        """Take over a sponge that has absorbed the key."""
        self.digest_size = digest_size
        self._sponge = sponge
        self._tag = b""
        if data is not None:
            sponge.absorb(data)

    def digest(self) -> bytes:
        with self._sponge.device.turn():
            self._tag = self._tag or self._finish()
        return self._tag

    def _absorb(self: Self, data: Readable) -> Self:
        with self._sponge.device.turn():
            if self._tag:
                raise TypeError("You can only call 'digest' or 'hexdigest' on this object")
            self._sponge.absorb(data)
        return self

    @abstractmethod
    def _finish(self) -> bytes:
        """Return the tag, and leave the sponge as it is, so that a failed call can be repeated."""
