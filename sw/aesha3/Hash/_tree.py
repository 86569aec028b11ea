"""A KangarooTwelve hash in progress."""

from __future__ import annotations

import io

from aesha3.algorithms import KANGAROO_TWELVE
from aesha3.buffers import Bytes, Readable, readable, releasing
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
        self._node, self._pending = kangaroo.Node(), io.BytesIO()

    @releasing
    def absorb(self, data: Readable) -> None:
        data = readable(data)
        held = self._pending.tell()
        total = held + len(data)
        if total > _GATHER:
            view, cut = memoryview(data), len(data) - total % kangaroo.CHUNK
            parts = self._pending.getvalue(), view[:cut]
            node = kangaroo.absorb(self.device.transport, self._node, parts)
            self._node, self._pending = node, _gathering(view[cut:])
        elif held:
            self._pending.write(data)
        else:
            self._pending = _gathering(data)

    def last_node(self) -> Sponge:
        """Return the sponge that gives the output."""
        algorithm, context, rest = kangaroo.close(
            self.device.transport, self._node, self._pending.getvalue(), self._suffix
        )
        sponge = Sponge(self.device, KANGAROO_TWELVE, context)
        sponge.algorithm, sponge.pending = algorithm, rest
        return sponge

    def digest(self, size: int) -> bytes:
        return self.last_node().digest(size)


def _gathering(first: Bytes) -> io.BytesIO:
    """Unlike a bytearray, this takes and gives `bytes` with no copy."""
    file = io.BytesIO(first)
    file.seek(0, io.SEEK_END)
    return file
