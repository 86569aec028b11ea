"""KangarooTwelve, RFC 9861's KT128, on the device, as ``Crypto.Hash.KangarooTwelve``."""

from __future__ import annotations

from aesha3.algorithms import KANGAROO_TWELVE
from aesha3.buffers import Readable, check_result_size, readable, releasing, string
from aesha3.Cipher._base import check_threads
from aesha3.device import Device
from aesha3.Hash._shake import Xof, check_length
from aesha3.Hash._tree import Tree
from aesha3.modes import kangaroo
from aesha3.opening import default_device


class K12_XOF(Xof):
    __slots__ = ()

    def __init__(
        self,
        data: Readable | None = None,
        custom: Readable | None = None,
        threads: int = 1,
        *,
        device: Device | None = None,
    ) -> None:
        check_threads(threads)
        self._sponge, self._squeezer = Tree(device or default_device(), _checked(custom)), None
        if data is not None:
            self._sponge.absorb(data)

    def new(
        self, data: Readable | None = None, custom: Readable | None = b"", threads: int = 1
    ) -> K12_XOF:
        """Start another on the same device. It does not inherit `custom`."""
        return type(self)(data, custom, threads, device=self._sponge.device)


new = K12_XOF


@releasing
def digest(
    data: Readable, *, length: int, custom: Readable | None = None, device: Device | None = None
) -> bytes:
    """Hash one message in one call."""
    check_length(length)
    check_result_size(length)
    data, suffix = readable(data), kangaroo.suffix(_checked(custom))
    device = device or default_device()
    device.require_hash(KANGAROO_TWELVE)
    return kangaroo.digest(device.transport, kangaroo.Node(), length, data, suffix)


def _checked(custom: Readable | None) -> bytes:
    return b"" if custom is None else string(custom, "customisation")
