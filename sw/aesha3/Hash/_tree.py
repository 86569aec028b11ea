"""A KangarooTwelve hash in progress."""

from __future__ import annotations

from aesha3.algorithms import KANGAROO_TWELVE
from aesha3.buffers import Readable, readable, releasing
from aesha3.device import Device
from aesha3.Hash._sponge import Sponge
from aesha3.modes import kangaroo

# Updates are gathered up to this size, so that each batch has leaves for every slot.
_GATHER = 64 * kangaroo.CHUNK


class Tree:
    """Stands in for a `Sponge`. A call that fails changes nothing. Its owner does any locking."""

    __slots__ = ("_node", "_pending", "_suffix", "device")

    def __init__(self, device: Device, custom: bytes = b"") -> None:
        device.require_hash(KANGAROO_TWELVE)
        self.device, self._suffix = device, kangaroo.suffix(custom)
        self._node, self._pending = kangaroo.Node(), bytearray()

    @releasing
    def absorb(self, data: Readable) -> None:
        data = readable(data)
        total = len(self._pending) + len(data)
        if total <= _GATHER:
            self._pending += data
            return
        view, cut = memoryview(data), len(data) - total % kangaroo.CHUNK
        parts = bytes(self._pending), view[:cut]
        node = kangaroo.absorb(self.device.transport, self._node, parts)
        self._node, self._pending = node, bytearray(view[cut:])

    def last_node(self) -> Sponge:
        """Return the sponge that gives the output."""
        algorithm, context, rest = kangaroo.close(
            self.device.transport, self._node, bytes(self._pending), self._suffix
        )
        sponge = Sponge(self.device, KANGAROO_TWELVE, context)
        sponge.algorithm, sponge.pending = algorithm, rest
        return sponge

    def digest(self, size: int) -> bytes:
        return self.last_node().digest(size)
