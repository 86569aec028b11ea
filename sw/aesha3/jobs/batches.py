"""Runs batches that are given as pieces, through the driver's buffers or from the user's own."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from aesha3 import jobs
from aesha3.backend import Memory
from aesha3.buffers import Bytes
from aesha3.driver.transport import HEADROOM, SMALL, Transport
from aesha3.jobs import UNIT, padded, stream

# Up to this many bytes of whole jobs, an exchange costs less than staging them.
_EXCHANGED = 32 * 1024


class Filler(NamedTuple):
    """Bytes that are written straight into a DMA buffer, and so must fit in one."""

    size: int
    write: Callable[[memoryview], None]


class InPlace(NamedTuple):
    """Whole units of the user's DMA memory, which follow whole units and are sent as they lie."""

    memory: Memory
    offset: int
    size: int


Piece = Bytes | Filler | InPlace


class Batch(NamedTuple):
    pieces: Iterable[Piece]
    """Joined end to end, they are the jobs. The last field's padding may be left off."""

    result_size: int
    """With padding. At most `Transport.most_results`."""

    deliver: Callable[[memoryview], object]
    """Takes the results. The view is good only during the call."""

    target: tuple[Memory, int] | None = None
    """Clean cache lines of the user's DMA memory, for the results. They may fill a transfer."""


def run(transport: Transport, batches: Iterable[Batch], cycles_a_byte: float) -> None:
    """Run batches in order. Each is prepared, and the one before it delivered, meanwhile."""
    transport.call(_run, transport, batches, cycles_a_byte)


def run_one(
    transport: Transport,
    pieces: Sequence[Bytes],
    result_size: int,
    cycles_a_byte: float,
    take: Callable[[Bytes], bytes] = bytes,
) -> bytes:
    """Return what `take` makes of the results of one batch, whose jobs may be of any length."""
    size = sum(map(len, pieces))
    if size <= stream.SHORT and result_size <= stream.SHORT:
        return take(transport.exchange(b"".join(pieces), result_size))
    if size <= transport.capacity and not any(map(transport.user_memory.locate, pieces)):
        return transport.call(_one_transfer, transport, pieces, result_size, cycles_a_byte, take)
    results: list[bytes] = []
    batch = Batch(
        pieces, padded(result_size), lambda view: results.append(take(view[:result_size]))
    )
    run(transport, [batch], cycles_a_byte)
    return results[0]


def run_whole(transport: Transport, batch: Sequence[bytes], result_size: int) -> bytes:
    """Run whole jobs as one batch. None of them is marked as the last yet."""
    joined = bytearray().join(batch)
    joined[-len(batch[-1])] |= jobs.LAST
    if len(joined) <= _EXCHANGED and result_size <= SMALL:
        return transport.exchange(bytes(joined), result_size)
    return run_one(transport, (joined,), result_size, 1 / UNIT)


def encrypted(transport: Transport, key: jobs.Key, blocks: bytes) -> bytes:
    """Encrypt a few blocks, in a transfer of their own."""
    return transport.exchange(jobs.ecb_job(key, blocks, jobs.ECB_ENCRYPT | jobs.LAST), len(blocks))


def _one_transfer(
    transport: Transport,
    pieces: Sequence[Bytes],
    result_size: int,
    cycles_a_byte: float,
    take: Callable[[Bytes], bytes],
) -> bytes:
    """What `_run` does, for a batch that fits one buffer: there is nothing to overlap."""
    link, buffer, holder = transport.link, transport.buffers[0], transport.for_results[0]
    end = 0
    for piece in pieces:
        start, end = end, end + len(piece)
        buffer.used = end
        buffer.view[start:end] = piece
    holder.used = received = result_size + 15 & -16
    transport.expect(cycles_a_byte)
    link.start(buffer.memory, 0, end + 15 & -16, (holder.memory, 0, received))
    link.finish()
    return take(holder.view[:result_size])


def _run(transport: Transport, batches: Iterable[Batch], cycles_a_byte: float) -> None:
    link, stager, turn = transport.link, _Stager(transport), 0
    transport.expect(cycles_a_byte)
    running: tuple[Batch, memoryview] | None = None
    for batch in batches:
        transfers = stager.transfers(batch.pieces)
        first = next(transfers)
        if running:
            link.finish()
        if batch.target:
            memory, offset = batch.target
            results = memory.view[offset : offset + batch.result_size]
        else:
            buffer, turn = transport.for_results[turn], 1 - turn
            memory, offset, results = buffer.memory, 0, buffer.claim(0, batch.result_size)
        link.start(*first, (memory, offset, batch.result_size))
        if running:
            running[0].deliver(running[1])
        for transfer in transfers:
            link.send(*transfer)
        running = batch, results
    if running:
        stager.wipe_spare()
        link.finish()
        running[0].deliver(running[1])


class _Stager:
    """Fills the two buffers by turns. A send waits for the one before, which frees the other."""

    def __init__(self, transport: Transport) -> None:
        self._buffer, self._other = transport.for_jobs
        self._locate = transport.user_memory.locate
        self._room = transport.row_room + HEADROOM // 2
        self._filled = 0

    def transfers(self, pieces: Iterable[Piece]) -> Iterator[tuple[Memory, int, int]]:
        """Yield each transfer when it is to be sent."""
        for piece in pieces:
            if isinstance(piece, Filler):
                if self._filled + piece.size > self._room:
                    yield self._hand_over()
                piece.write(self._claim(piece.size))
                continue
            if isinstance(piece, InPlace):
                if self._filled:
                    yield self._hand_over()
                yield piece
                continue
            size, filled = len(piece), self._filled
            # Every transfer is whole units, since the IP ignores TKEEP.
            if (
                size > stream.SHORT
                and (found := self._locate(piece))
                and (found[1] - filled) % 16 == 0
            ):
                head = -found[1] % 16
                self._claim(head)[:] = piece[:head]
                if self._filled:
                    yield self._hand_over()
                yield found[0], found[1] + head, size - head & -16
                piece = piece[head + (size - head & -16) :]  # noqa: PLW2901
            elif filled + size > self._room:
                rest, done, room = memoryview(piece), self._room - filled, self._room
                self._claim(done)[:] = rest[:done]
                yield self._hand_over()
                while size - done > room:
                    buffer, self._buffer = self._buffer, self._other
                    self._other, buffer.used = buffer, room
                    buffer.view[:room] = rest[done : (done := done + room)]
                    yield buffer.memory, 0, room
                piece = rest[done:]  # noqa: PLW2901
            self._claim(len(piece))[:] = piece
        if self._filled:
            yield self._hand_over()

    def wipe_spare(self) -> None:
        """After the last send, use the wait to wipe the buffer that the device has let go of."""
        if self._buffer.used:
            self._buffer.wipe()

    def _claim(self, size: int) -> memoryview:
        start, buffer = self._filled, self._buffer
        self._filled = stop = start + size
        if stop > buffer.used:
            buffer.used = stop
        return buffer.view[start:stop]

    def _hand_over(self) -> tuple[Memory, int, int]:
        size, self._filled = self._filled + 15 & -16, 0
        self._buffer, self._other = self._other, self._buffer
        return self._other.memory, 0, size
