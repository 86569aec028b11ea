"""HMAC on SHA-3 or Grøstl on the device, as ``Crypto.Hash.HMAC``."""

from __future__ import annotations

from aesha3 import algorithms
from aesha3.buffers import Readable, releasing
from aesha3.device import Device
from aesha3.Hash._mac import Mac
from aesha3.Hash._sponge import Sponge
from aesha3.modes import hmac
from aesha3.opening import default_device

_BY_MODULE = {
    "SHA3_224": (algorithms.SHA3_224, "2.16.840.1.101.3.4.2.13"),
    "SHA3_256": (algorithms.SHA3_256, "2.16.840.1.101.3.4.2.14"),
    "SHA3_384": (algorithms.SHA3_384, "2.16.840.1.101.3.4.2.15"),
    "SHA3_512": (algorithms.SHA3_512, "2.16.840.1.101.3.4.2.16"),
    "Groestl256": (algorithms.GROESTL256, ""),  # it has no object identifier
}
_CHOICE = f"one of the modules {', '.join(_BY_MODULE)}"


class HMAC(Mac):
    __slots__ = ("_key", "oid")

    def __init__(
        self,
        key: Readable,
        msg: Readable | None = b"",
        digestmod: object = None,
        *,
        device: Device | None = None,
    ) -> None:
        """`digestmod` only names the hash: its module or an object, ours or pycryptodome's."""
        algorithm, self.oid = named_by(digestmod)
        sponge = Sponge(device or default_device(), algorithm)
        self._key = hmac.prepared(sponge.device.transport, algorithm, key)
        sponge.pending = self._key.inner_block
        super().__init__(sponge, algorithm.digest_size, msg)

    @releasing
    def update(self, msg: Readable) -> HMAC:
        return self._absorb(msg)

    def copy(self) -> HMAC:
        twin = object.__new__(type(self))
        with self._sponge.device.turn():
            Mac.__init__(twin, self._sponge.copy(), self.digest_size, None)
        twin._key, twin.oid = self._key, self.oid
        return twin

    def _finish(self) -> bytes:
        inner = self._sponge
        return self._key.tag(inner.device.transport, inner.context, bytes(inner.pending))


def named_by(digestmod: object) -> tuple[algorithms.Algorithm, str]:
    if digestmod is None:
        raise TypeError(f"HMAC needs digestmod, {_CHOICE}; pycryptodome's default, MD5, is absent")
    module: str = getattr(digestmod, "__name__", type(digestmod).__module__)
    if found := _BY_MODULE.get(module.rpartition(".")[2]):
        return found
    # Never its value, which is the key if the arguments are out of order.
    given = getattr(digestmod, "__name__", f"a {type(digestmod).__name__}")
    raise ValueError(f"digestmod must be {_CHOICE}, not {given}")


new = HMAC
