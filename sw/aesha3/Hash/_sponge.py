"""A hash in progress. The host holds its context, so the device holds nothing between calls."""

from __future__ import annotations

from aesha3 import jobs
from aesha3.algorithms import Algorithm
from aesha3.buffers import Readable, readable, releasing
from aesha3.device import Device
from aesha3.jobs import stream
from aesha3.modes import sponge

# Updates are gathered up to this size, so that a loop of them is not a loop of transfers.
_GATHER = 64 * 1024
_READ_AHEAD_BLOCKS = 16


class Sponge:
    """The absorbing phase. A call that fails changes nothing. Its owner does any locking."""

    __slots__ = ("algorithm", "context", "device", "pending")

    def __init__(
        self,
        device: Device,
        algorithm: Algorithm,
        context: bytes = b"",
        data: Readable | None = None,
    ) -> None:
        if algorithm not in device.hashes:  # cheaper than the call
            device.require_hash(algorithm)
        self.device, self.algorithm, self.context = device, algorithm, context
        self.pending: bytes | bytearray = b""
        if type(data) is bytes and len(data) <= _GATHER:
            self.pending = data
        elif data is not None:
            self.absorb(data)

    @releasing
    def absorb(self, data: Readable) -> None:
        data, pending = readable(data), self.pending
        if len(pending) + len(data) > _GATHER:
            self.context, self.pending = sponge.absorb(
                self.device.transport, self.algorithm, self.context, bytes(pending), data
            )
        elif not pending:
            self.pending = bytes(data)
        elif type(pending) is bytearray:
            pending += data
        else:
            self.pending = bytearray(pending) + data

    def digest(self, size: int) -> bytes:
        """Return the first `size` bytes of output, and leave the message open."""
        context, pending, transport = self.context, self.pending, self.device.transport
        if len(pending) > stream.SHORT or not 0 < size <= stream.SHORT:
            source = sponge.source(context, bytes(pending))
            return sponge.digest(transport, self.algorithm, source, size)
        bits = self.algorithm.closing | jobs.LAST | len(pending) << jobs.LENGTH_SHIFT
        if context:
            bits, pending = bits | jobs.FROM_CONTEXT, context + pending
        header = (bits | size << jobs.OUTPUT_SHIFT).to_bytes(16, "little")
        return transport.exchange(header + pending, size)

    def last_node(self) -> Sponge:
        """Return the sponge that gives the output, which only in a tree is another."""
        return self

    def copy(self) -> Sponge:
        return Sponge(self.device, self.algorithm, self.context, bytes(self.pending))


class Squeezer:
    """The squeezing phase of a sponge as it stood. It never changes: a read gives the next one."""

    __slots__ = ("_context", "_rest", "_sponge", "_unread")

    def __init__(self, source: Sponge, squeezed: bytes | None = None, unread: bytes = b"") -> None:
        self._sponge, self._unread = source, unread
        self._context = source.context if squeezed is None else squeezed
        self._rest = bytes(source.pending) if squeezed is None else None

    def read(self, size: int) -> tuple[bytes, Squeezer]:
        source, unread = self._sponge, self._unread
        if size <= len(unread):
            rest = Squeezer(source, self._context, unread[size:]) if size else self
            return unread[:size], rest
        # A second read suggests a loop of them, so it reads ahead.
        least = _READ_AHEAD_BLOCKS * source.algorithm.rate if self._rest is None else 0
        missing = size - len(unread)
        origin = self._context if self._rest is None else sponge.source(self._context, self._rest)
        output, spare, context = sponge.squeeze(
            source.device.transport, source.algorithm, origin, missing, unread, least
        )
        return output, Squeezer(source, context, spare)
