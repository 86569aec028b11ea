"""A hash in progress. The host holds its context, so the device holds nothing between calls."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from aesha3 import jobs
from aesha3.algorithms import Algorithm
from aesha3.buffers import Bytes, Readable, readable, releasing, result_file
from aesha3.driver.batch import Batch
from aesha3.driver.transport import SMALL

if TYPE_CHECKING:
    from aesha3.device import Device

# Updates are gathered up to this size, so that a loop of them is not a loop of transfers.
_GATHER = 64 * 1024
_SMALL_MESSAGE = SMALL - jobs.UNIT - jobs.CONTEXT_SIZE
_READ_AHEAD_BLOCKS = 16
_JOB_LENGTH = jobs.MAX_LENGTH & -jobs.UNIT


class Sponge:
    """The absorbing phase. A call that fails changes nothing. Its owner does any locking."""

    __slots__ = ("_context", "_pending", "algorithm", "device")

    def __init__(
        self,
        device: Device,
        algorithm: Algorithm,
        context: bytes = b"",
        data: Readable | None = None,
    ) -> None:
        if algorithm not in device.hashes:  # cheaper than the call
            device.require_hash(algorithm)
        self.device = device
        self.algorithm = algorithm
        self._context = context
        if type(data) is bytes and len(data) <= _GATHER:
            self._pending = bytearray(data)
        else:
            self._pending = bytearray()
            if data is not None:
                self.absorb(data)

    @releasing
    def absorb(self, data: Readable) -> None:
        data = readable(data)
        total = len(self._pending) + len(data)
        if total <= _GATHER:
            self._pending += data
            return
        # Only whole blocks can be suspended.
        going = total - total % self.algorithm.rate
        pending, view = bytes(self._pending), memoryview(data)
        cut = max(going - len(pending), 0)
        parts: list[Bytes] = [pending[:going], view[:cut]]
        tail = bytearray(pending[going:]) + view[cut:]
        bits = self.algorithm.absorbing | jobs.SAVE
        self._context, self._pending = self._run(bits, parts, jobs.CONTEXT_SIZE), tail

    def digest(self, size: int) -> bytes:
        """Return the first `size` bytes of output, and leave the message open."""
        if not 0 < size <= SMALL:
            return Squeezer(self).read(size)
        return self.close(size << jobs.OUTPUT_SHIFT, size)

    def close(self, bits: int, result_size: int) -> bytes:
        """Pad a copy of the message, in a job with these further bits, and return its result."""
        bits |= self.algorithm.closing
        context, pending = self._context, self._pending
        if len(pending) > _SMALL_MESSAGE or result_size > SMALL:
            return self._run(bits, [bytes(pending)], result_size)
        bits |= jobs.LAST | jobs.FROM_CONTEXT if context else jobs.LAST
        job = b"".join((jobs.header(bits, len(pending)), context, pending))
        return self.device.transport.exchange(job, result_size)

    def copy(self) -> Sponge:
        return Sponge(self.device, self.algorithm, self._context, self._pending)

    def _run(self, bits: int, parts: Sequence[Bytes], result_size: int) -> bytes:
        pieces = message_jobs(self.algorithm, self._context, parts, bits)
        return run_one(self.device, pieces, result_size)


class Squeezer:
    """The squeezing phase of a sponge as it stood. A call that fails changes nothing."""

    __slots__ = ("_context", "_sponge", "_unread")

    def __init__(self, sponge: Sponge, context: bytes = b"", unread: bytes = b"") -> None:
        self._sponge = sponge if context else sponge.copy()
        self._context = context
        self._unread = unread

    def read(self, size: int) -> bytes:
        device, rate = self._sponge.device, self._sponge.algorithm.rate
        context, unread = self._context, self._unread
        if size <= len(unread):
            self._unread = unread[size:]
            return unread[:size]
        most = (device.transport.capacity - jobs.CONTEXT_SIZE) // rate * rate
        # A second read suggests a loop of them, so it reads ahead.
        least = _READ_AHEAD_BLOCKS * rate if context else 0
        output = result_file(size)
        missing = size - output.write(unread)
        while missing:
            count = min(max(-(-missing // rate) * rate, least), most)
            result = memoryview(self._squeeze(context, count))
            wanted = output.write(result[: min(missing, count)])
            context, unread = bytes(result[-jobs.CONTEXT_SIZE :]), bytes(result[wanted:count])
            missing -= wanted
        self._context, self._unread = context, unread
        return output.getvalue()

    def copy(self) -> Squeezer:
        return Squeezer(self._sponge, self._context, self._unread)

    def _squeeze(self, context: bytes, count: int) -> bytes:
        bits = jobs.SAVE | count << jobs.OUTPUT_SHIFT
        result_size = jobs.padded(count) + jobs.CONTEXT_SIZE
        if not context:
            return self._sponge.close(bits, result_size)
        bits |= self._sponge.algorithm.absorbing | jobs.FROM_CONTEXT | jobs.LAST
        job, device = jobs.header(bits) + context, self._sponge.device
        if result_size <= SMALL:
            return device.transport.exchange(job, result_size)
        return run_one(device, iter([job]), result_size)


def message_jobs(
    algorithm: Algorithm, context: bytes, parts: Sequence[Bytes], last_bits: int
) -> Iterator[Bytes]:
    """Yield a batch that absorbs the parts, a job for each, and ends as `last_bits` say."""
    spans = [
        memoryview(part)[offset : offset + _JOB_LENGTH]
        for part in parts
        for offset in range(0, len(part), _JOB_LENGTH)
    ] or [memoryview(b"")]
    start = jobs.FROM_CONTEXT if context else 0
    for index, span in enumerate(spans, 1):
        bits = last_bits | jobs.LAST if index == len(spans) else algorithm.absorbing | jobs.KEEP
        yield jobs.header(bits | start, len(span)) + context
        yield span
        yield bytes(-len(span) % jobs.UNIT)
        start, context = jobs.FROM_SLOT, b""


def run_one(device: Device, pieces: Iterator[Bytes], result_size: int) -> bytes:
    results: list[bytes] = []

    def keep(view: memoryview) -> None:
        results.append(bytes(view[:result_size]))

    device.transport.run([Batch(pieces, jobs.padded(result_size), keep)])
    return results[0]
