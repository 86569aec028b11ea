"""Hashes. The host holds a message's context, and the bytes after its last whole block."""

from __future__ import annotations

import functools
import operator
from collections.abc import Iterator, Sequence

import numpy as np

from aesha3 import jobs, layout
from aesha3.algorithms import Algorithm
from aesha3.buffers import Bytes, check_result_size, result_file
from aesha3.driver.transport import Transport
from aesha3.jobs import CONTEXT_SIZE, UNIT, batches, messages, padded, slots, table
from aesha3.jobs.arguments import Checked, Items, flat, messages_of
from aesha3.jobs.columns import Column, headers
from aesha3.jobs.results import Finished, Results

_JOB_LENGTH = jobs.MAX_LENGTH & -UNIT
_START = layout.HEADER_START.put(layout.HEADER_START.largest)
_LOW = 2**64 - 1


def cycles_a_byte(algorithm: Algorithm) -> float:
    """Return the fewest cycles that a byte of one message takes."""
    return 24 / max(algorithm.rate, 22)


def run(
    transport: Transport,
    algorithm: Algorithm,
    context: bytes,
    parts: Sequence[Bytes],
    last_bits: int,
    result_size: int,
) -> bytes:
    """Absorb the parts, a job for each, and end as `last_bits` say."""
    spans = [
        part if len(part) <= _JOB_LENGTH else memoryview(part)[offset : offset + _JOB_LENGTH]
        for part in parts
        for offset in range(0, len(part), _JOB_LENGTH)
    ] or [b""]
    pieces: list[Bytes] = []
    start, padding = jobs.FROM_CONTEXT if context else 0, b""
    for index, span in enumerate(spans, 1):
        bits = last_bits | jobs.LAST if index == len(spans) else algorithm.absorbing | jobs.KEEP
        pieces += padding + jobs.header(bits | start, len(span)) + context, span
        start, context, padding = jobs.FROM_SLOT, b"", bytes(-len(span) % UNIT)
    return batches.run_one(transport, pieces, result_size, cycles_a_byte(algorithm))


def absorb(
    transport: Transport, algorithm: Algorithm, context: bytes, pending: bytes, data: Bytes
) -> tuple[bytes, bytes]:
    """Return the context after the whole blocks of `pending` and `data`, and the bytes left."""
    total = len(pending) + len(data)
    going, view = total - total % algorithm.rate, memoryview(data)
    cut = max(going - len(pending), 0)
    if going:
        parts, bits = (pending[:going], view[:cut]), algorithm.absorbing | jobs.SAVE
        context = run(transport, algorithm, context, parts, bits, CONTEXT_SIZE)
    return context, pending[going:] + view[cut:]


def squeeze(
    transport: Transport,
    algorithm: Algorithm,
    context: bytes,
    rest: Bytes | None,
    size: int,
    before: bytes = b"",
    least: int = 0,
) -> tuple[bytes, bytes, bytes]:
    """Return `before` and `size` bytes of output, any more that it squeezed, and the context.

    `rest` closes the message. With None, the context has been squeezed before.
    """
    rate = algorithm.rate
    most = (transport.capacity - CONTEXT_SIZE) // rate * rate
    output, unread = result_file(len(before) + size), b""
    output.write(before)
    while size:
        count = min(max(-(-size // rate) * rate, least), most)
        bits = algorithm.absorbing if rest is None else algorithm.closing
        bits |= jobs.SAVE | count << jobs.OUTPUT_SHIFT
        result = memoryview(
            run(transport, algorithm, context, [rest or b""], bits, padded(count) + CONTEXT_SIZE)
        )
        wanted = output.write(result[: min(size, count)])
        context, unread = bytes(result[-CONTEXT_SIZE:]), bytes(result[wanted:count])
        size, rest = size - wanted, None
    return output.getvalue(), unread, context


def digest(
    transport: Transport, algorithm: Algorithm, context: bytes, data: Bytes, size: int
) -> bytes:
    """Close a message with `data`, and return the first `size` bytes of its output."""
    if not 0 < size <= transport.capacity:
        return squeeze(transport, algorithm, context, data, size)[0]
    bits = algorithm.closing | size << jobs.OUTPUT_SHIFT
    return run(transport, algorithm, context, [data], bits, size)


def many(transport: Transport, algorithm: Algorithm, texts: Items, length: int | None) -> Finished:
    size, items = _output_size(algorithm, length), messages_of(texts)
    check_result_size(len(items) * size)
    if size == 0:
        count = len(items)
        return np.empty((count, 0), np.uint8) if isinstance(items, np.ndarray) else [b""] * count
    return digests(transport, algorithm, b"", items, size, isinstance(items, np.ndarray))


def digests(
    transport: Transport,
    algorithm: Algorithm,
    context: bytes,
    items: Checked,
    size: int,
    as_array: bool,
) -> Finished:
    """Hash each item, from `context` if there is one."""

    def alone(index: int) -> bytes:
        return digest(transport, algorithm, context, flat(items[index]), size)

    bits, opening = (
        algorithm.closing | (min(size, transport.most_results) << jobs.OUTPUT_SHIFT),
        b"",
    )
    if context:
        bits, opening = bits | jobs.FROM_LAST_CONTEXT, context_job(algorithm, context)
    count = transport.core.capabilities.slots
    pace = cycles_a_byte(algorithm) / (1 if count == 1 else 4)
    template = messages.Template(bits, size, pace, opening, (), count)
    spread = functools.partial(_spread, transport, algorithm, template) if count > 1 else None
    return messages.run(transport, template, items, alone, as_array, spread)


def context_job(algorithm: Algorithm, context: bytes) -> bytes:
    """Return a job that only loads a context, for the rest of its batch."""
    return jobs.header(algorithm.absorbing | jobs.FROM_CONTEXT | jobs.KEEP) + context


def _spread(
    transport: Transport,
    algorithm: Algorithm,
    template: messages.Template,
    base: int,
    items: Checked,
    column: Column,
    results: Results,
) -> Iterator[batches.Batch] | None:
    """Interleave the messages, if two or more would each stall the stream."""
    width, size = slots.piece_size(algorithm.rate), template.result_size or 0
    most = (transport.most_results - UNIT) // padded(size)
    lengths = np.broadcast_to(np.asarray(column.size, np.int64), len(items))
    if most < 2 or np.count_nonzero(lengths > width) < 2:
        return None
    order = (-lengths).argsort(kind="stable")

    def batch(chosen: np.ndarray) -> batches.Batch:
        views = [flat(items[index]) for index in chosen.tolist()]
        sizes = lengths[chosen]
        counts = np.maximum(-(-sizes // width), 1)
        schedule = slots.Schedule(counts, template.slots)

        def fillers() -> Iterator[batches.Filler]:
            closing, opening = template.bits & _LOW & ~_START, algorithm.absorbing | jobs.KEEP
            for turns in schedule:
                pieces, last = (
                    slots.Pieces(views, sizes, turns, width),
                    turns.step == counts[turns.message] - 1,
                )
                low = np.where(last, np.int64(closing), opening) | turns.slot << jobs.SLOT_SHIFT
                low |= np.where(turns.step == 0, template.bits & _START, jobs.FROM_SLOT)
                header = headers(0, pieces.size, low, last * np.int64(template.bits >> 64))
                yield from table.Table(len(last), [header, pieces]).fillers(0, len(last), transport)

        deliver = functools.partial(results.place, base + chosen[schedule.endings()], size)
        return table.batch(
            transport, template.opening, fillers(), len(chosen) * padded(size), deliver
        )

    return (batch(order[start : start + most]) for start in range(0, len(order), most))


def _output_size(algorithm: Algorithm, length: int | None) -> int:
    if length is None:
        if not algorithm.digest_size:
            raise TypeError(f"{algorithm.name} needs a length")
        return algorithm.digest_size
    if operator.index(length) < 0:
        raise ValueError("length must not be negative")
    if algorithm.digest_size not in (0, length):
        raise ValueError(f"{algorithm.name} gives {algorithm.digest_size} bytes, not {length}")
    return int(length)
