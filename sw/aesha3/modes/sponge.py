"""Hashes. The host holds a message's context, and the bytes after its last whole block."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import NamedTuple

from aesha3 import cores, jobs
from aesha3.algorithms import GROESTL256, Algorithm
from aesha3.buffers import Bytes, result_file
from aesha3.driver.core import Capabilities
from aesha3.driver.transport import Transport
from aesha3.jobs import CONTEXT_SIZE, UNIT, batches, padded, stream

_JOB_LENGTH = jobs.MAX_LENGTH & -UNIT
_GROESTL_STAGES = 3
_CORES = dict(enumerate(cores.CORES))


class Source(NamedTuple):
    """What is left of a message, and where its hash starts."""

    opening: bytes
    """Jobs with no result that go first."""

    start: int
    context: bytes
    """The first job's bits and field."""

    parts: Sequence[Bytes]


def source(context: bytes, data: Bytes, opening: bytes = b"") -> Source:
    return Source(opening, jobs.FROM_CONTEXT if context else 0, context, (data,))


def store_job(algorithm: Algorithm, blocks: bytes, which: int = 0) -> bytes:
    """Return a job that hashes whole blocks into the batch's last context, or its `OUTER` one."""
    return jobs.job(algorithm.absorbing | jobs.STORE | which, blocks)


def cycles_a_byte(
    algorithm: Algorithm, capabilities: Capabilities, *, together: bool = False
) -> float:
    """Return the fewest cycles that a byte takes, of one message or of many `together`."""
    # Only speed hangs on this, so a core that is newer than the driver is taken for the fastest.
    core = _CORES.get(capabilities.hash_core, cores.CORES[cores.X4])
    cycles = algorithm.rounds / core.chained_rounds / algorithm.rate
    if algorithm is GROESTL256:
        return cycles * _GROESTL_STAGES
    return cycles / (core.ring_rounds or 1) if together else cycles * core.ring_stages


def run(
    transport: Transport,
    algorithm: Algorithm,
    source: Source,
    last_bits: int,
    result_size: int,
    take: Callable[[Bytes], bytes] = bytes,
) -> bytes:
    """Absorb the parts, a job for each, and end as `last_bits` say. `take` gets the results."""
    before, start, context, parts = source
    if len(parts) == 1 and len(before) + len(parts[0]) + result_size <= stream.SHORT:
        header = jobs.header(last_bits | jobs.LAST | start, len(parts[0]))
        return take(transport.exchange(b"".join((before, header, context, parts[0])), result_size))
    spans = [
        part if len(part) <= _JOB_LENGTH else memoryview(part)[offset : offset + _JOB_LENGTH]
        for part in parts
        for offset in range(0, len(part), _JOB_LENGTH)
    ] or [b""]
    pieces: list[Bytes] = []
    for index, span in enumerate(spans, 1):
        bits = last_bits | jobs.LAST if index == len(spans) else algorithm.absorbing | jobs.KEEP
        pieces += before + jobs.header(bits | start, len(span)) + context, span
        start, context, before = jobs.FROM_SLOT, b"", bytes(-len(span) % UNIT)
    pace = cycles_a_byte(algorithm, transport.core.capabilities)
    return batches.run_one(transport, pieces, result_size, pace, take)


def absorb(
    transport: Transport, algorithm: Algorithm, context: bytes, pending: bytes, data: Bytes
) -> tuple[bytes, bytes]:
    """Return the context after the whole blocks of `pending` and `data`, and the bytes left."""
    total = len(pending) + len(data)
    going, view = total - total % algorithm.rate, memoryview(data)
    cut = max(going - len(pending), 0)
    if going:
        blocks = Source(
            b"", jobs.FROM_CONTEXT if context else 0, context, (pending[:going], view[:cut])
        )
        context = run(transport, algorithm, blocks, algorithm.absorbing | jobs.SAVE, CONTEXT_SIZE)
    return context, pending[going:] + view[cut:]


def squeeze(
    transport: Transport,
    algorithm: Algorithm,
    origin: Source | bytes,
    size: int,
    before: bytes = b"",
    least: int = 0,
) -> tuple[bytes, bytes, bytes]:
    """Return `before` and `size` bytes of output, any more that it squeezed, and the context.

    `origin` is a message to close, or a context that has been squeezed before.
    """
    rate = algorithm.rate
    most = (transport.capacity - CONTEXT_SIZE) // rate * rate
    output, unread = result_file(len(before) + size), b""
    output.write(before)

    def take(wanted: int, count: int, results: Bytes) -> bytes:
        """Return what follows the output that is wanted."""
        output.write(results[:wanted])
        return b"".join((results[wanted:count], results[-CONTEXT_SIZE:]))

    context = b""
    while size:
        count = min(max(-(-size // rate) * rate, least), most)
        bits, wanted = algorithm.closing, min(size, count)
        if isinstance(origin, bytes):
            origin, bits = source(origin, b""), algorithm.absorbing
        bits |= jobs.SAVE | count << jobs.OUTPUT_SHIFT
        taking = functools.partial(take, wanted, count)
        rest = run(transport, algorithm, origin, bits, padded(count) + CONTEXT_SIZE, taking)
        unread, context = rest[:-CONTEXT_SIZE], rest[-CONTEXT_SIZE:]
        size, origin = size - wanted, context
    return output.getvalue(), unread, context


def digest(
    transport: Transport, algorithm: Algorithm, source: Source, size: int, finish: int = 0
) -> bytes:
    """Close a message, and return the first `size` bytes of its output. `finish` may be `OUTER`."""
    if not 0 < size <= transport.capacity:
        return squeeze(transport, algorithm, source, size)[0]
    bits = algorithm.closing | finish | size << jobs.OUTPUT_SHIFT
    return run(transport, algorithm, source, bits, size)
