"""Many messages in few transfers: chooses which of them go in each batch, and in what form."""

from __future__ import annotations

import array
import functools
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from itertools import chain
from typing import Any

import numpy as np

from aesha3 import jobs
from aesha3.buffers import Bytes
from aesha3.driver.batch import Batch, Filler
from aesha3.driver.transport import SMALL, Transport
from aesha3.work.interleaving import Grid, Interleaver
from aesha3.work.packing import Template, pack_even, pack_ragged
from aesha3.work.rows import Rows
from aesha3.work.scheduling import LANES, Numbers, Plan
from aesha3.work.unpacking import Results

_Slab = tuple[int, int, Any]

# Lists are planned this many messages at a time, which bounds the planning's memory.
_SLAB = 16384
# Up to this many, a plain loop beats numpy.
_FEW = 32


def run(
    transport: Transport,
    template: Template,
    messages: Sequence[Bytes] | Rows,
    alone: Callable[[int], bytes],
    as_array: bool,
) -> list[bytes] | Rows:
    """Return each message's result. `alone` gives it for a message that no buffer would hold."""
    few = not as_array and isinstance(messages, list) and 0 < len(messages) <= _FEW
    if few and (small := _run_few(transport, template, list(messages))):
        return small
    width = template.result_size or (messages.shape[1] if isinstance(messages, np.ndarray) else 0)
    results = Results(len(messages), template.result_size, width if as_array else None)
    oversize: list[int] = []
    if len(messages):
        transport.run(_batches(template, messages, transport.capacity, results, oversize))
    for index in oversize:
        results.store(index, alone(index))
    return results.finished


def _run_few(transport: Transport, template: Template, messages: list[Bytes]) -> list[bytes] | None:
    """Run the messages as one small call, with no numpy to set up, if they fit."""
    fixed, count = template.result_size, len(messages)
    most = sum(map(len, messages)) + count * (template.lead + jobs.UNIT) + len(template.opening)
    if most > SMALL or count * jobs.padded(fixed or 0) > SMALL:
        return None
    parts: list[Bytes] = [template.opening]
    places, end, bits, slots = [], 0, template.bits, template.slots
    for index, message in enumerate(messages):
        length = len(message)
        if slots > 1:
            bits = template.bits | index % slots << jobs.SLOT_SHIFT
        parts.append(jobs.header(bits | jobs.LAST * (index == count - 1), length))
        for field in template.fields:
            parts += field[index].tobytes(), bytes(-field.shape[1] % jobs.UNIT)
        parts += message, bytes(-length % jobs.UNIT)
        places.append(slice(end, end + (fixed or length)))
        end += jobs.padded(fixed or length)
    results = transport.exchange(b"".join(parts), end + _record_size(template, messages[-1]))
    return [results[place] for place in places]


def _record_size(template: Template, last_message: Sized) -> int:
    """A batch whose last job has no result ends with a status record."""
    return 0 if template.result_size or len(last_message) else jobs.UNIT


def _batches(
    template: Template,
    messages: Sequence[Bytes] | Rows,
    capacity: int,
    results: Results,
    oversize: list[int],
) -> Iterator[Batch]:
    for slab in _slabs(messages):
        if _worth_interleaving(template, slab, capacity):
            yield from _spread(template, messages, slab, capacity, results)
        else:
            yield from _whole(template, messages, slab, capacity, results, oversize)


def _worth_interleaving(template: Template, slab: _Slab, capacity: int) -> bool:
    """Tell if two messages or more would each stall the stream, and a batch holds two results."""
    if template.slots == 1 or 2 * jobs.padded(template.result_size or 0) > capacity:
        return False
    _, count, lengths = slab
    long = lengths > template.cell
    return bool((count * long if isinstance(lengths, int) else np.count_nonzero(long)) > 1)


def _spread(
    template: Template,
    messages: Sequence[Bytes] | Rows,
    slab: _Slab,
    capacity: int,
    results: Results,
) -> Iterator[Batch]:
    """Yield batches that interleave the long messages, and then those of the short ones."""
    base, count, lengths = slab
    most = min(capacity // jobs.padded(template.result_size or 0), _SLAB)
    if isinstance(lengths, int):
        grid, gridded = Grid(template.bits, lengths, template.cell, template.slots), base
        if step := LANES * min(capacity // grid.size, most // LANES):
            gridded += count - count % LANES
            for start in range(base, gridded, step):
                span = slice(start, min(start + step, gridded))
                yield _gridded(template, grid, messages[span], span, results)
        for start in range(gridded, base + count, most):
            stop = min(start + most, base + count)
            sizes = np.full(stop - start, lengths, np.int64)
            chosen, indices = list(messages[start:stop]), np.arange(start, stop)
            yield _interleaved(template, chosen, indices, sizes, capacity, results)
        return
    long, short = np.flatnonzero(lengths > template.cell), np.flatnonzero(lengths <= template.cell)
    long = long[(-lengths[long]).argsort()]
    for start in range(0, len(long), most):
        indices, sizes = long[start : start + most] + base, lengths[long[start : start + most]]
        chosen = [messages[index] for index in indices.tolist()]
        yield _interleaved(template, chosen, indices, sizes, capacity, results)
    rest: list[Any] = [messages[index] for index in (short + base).tolist()]
    slab = 0, len(rest), lengths[short]
    yield from _whole(template, rest, slab, capacity, results.at(short + base), [])


def _gridded(
    template: Template, grid: Grid, messages: Sequence[Bytes] | Rows, span: slice, results: Results
) -> Batch:
    filler = Filler(len(messages) // LANES * grid.size, functools.partial(grid.write, messages))
    result_size = len(messages) * jobs.padded(template.result_size or 0)
    return Batch(
        (template.opening, filler), result_size, functools.partial(results.unpack, span, 0)
    )


def _interleaved(
    template: Template,
    messages: list[Any],
    indices: Numbers,
    lengths: Numbers,
    capacity: int,
    results: Results,
) -> Batch:
    writer = Interleaver(template.bits, messages, Plan(lengths, template.slots, template.cell))

    def unpack(view: memoryview) -> None:
        results.at(indices[writer.order()]).unpack(slice(0, len(indices)), lengths, view)

    pieces: Iterable[bytes | Filler] = chain([template.opening], writer.fillers(capacity))
    return Batch(pieces, len(indices) * jobs.padded(template.result_size or 0), unpack)


def _whole(
    template: Template,
    messages: Sequence[Bytes] | Rows,
    slab: _Slab,
    capacity: int,
    results: Results,
    oversize: list[int],
) -> Iterator[Batch]:
    """Yield batches with one job for each message."""
    for span, lengths, size, result_size in _plan(template, slab, capacity):
        if max(size, result_size) > capacity:
            oversize.append(span.start)
            continue
        chosen: Any = messages[span]
        record = _record_size(template, chosen[-1])
        pack = pack_ragged if isinstance(lengths, np.ndarray) else pack_even
        filler = Filler(size, functools.partial(pack, template, chosen, span, lengths))
        unpack = functools.partial(results.unpack, span, lengths)
        yield Batch((template.opening, filler), result_size + record, unpack)


def _plan(template: Template, slab: _Slab, capacity: int) -> Iterator[tuple[slice, Any, int, int]]:
    """Yield the messages of each batch, their length or lengths, and its two sizes."""
    lead, fixed = template.lead, template.result_size
    base, count, lengths = slab
    room = lengths + (jobs.UNIT - 1) & -jobs.UNIT
    if isinstance(lengths, int):
        each, result = lead + room, room if fixed is None else jobs.padded(fixed)
        step = max(capacity // max(each, result), 1)
        for start in range(base, base + count, step):
            many = min(step, base + count - start)
            yield slice(start, start + many), lengths, many * each, many * result
        return
    ends = np.concatenate(([0], (lead + room).cumsum()))
    most = capacity // jobs.padded(fixed) if fixed else count
    start = 0
    while start < count:
        fitting = int(ends.searchsorted(ends[start] + capacity, "right")) - 1
        stop = max(min(fitting, start + most), start + 1)
        size, many = int(ends[stop] - ends[start]), stop - start
        result = size - many * lead if fixed is None else many * jobs.padded(fixed)
        yield slice(base + start, base + stop), lengths[start:stop], size, result
        start = stop


def _slabs(messages: Sequence[Bytes] | Rows) -> Iterator[_Slab]:
    """Yield a run of messages' first index, their count, and one length or an array of them."""
    if isinstance(messages, np.ndarray):
        yield 0, len(messages), messages.shape[1]
        return
    for base in range(0, len(messages), _SLAB):
        slab = messages[base : base + _SLAB] if len(messages) > _SLAB else messages
        lengths = list(map(len, slab))
        even = lengths[0] == lengths[-1] and lengths.count(lengths[0]) == len(lengths)
        yield base, len(lengths), lengths[0] if even else np.asarray(array.array("q", lengths))
