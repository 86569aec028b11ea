"""Many messages in few transfers: packed and unpacked by numpy, and dealt over the slots."""

from __future__ import annotations

import array
import copy
import functools
import operator
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from aesha3 import jobs
from aesha3.buffers import Bytes, Readable, readable
from aesha3.driver.batch import Batch, Filler
from aesha3.driver.transport import SMALL, Transport
from aesha3.interleaving import Grid, Interleaver
from aesha3.scheduling import LANES, Numbers, Plan

Rows = NDArray[np.uint8]
Lengths = NDArray[np.int64]
_Slab = tuple[int, int, Any]

# Lists are planned this many messages at a time, which bounds the planning's memory.
_SLAB = 16384
# Above this mean length, copying each message by itself beats joining them first.
_LONG = 1024
# Up to this many, a plain loop beats numpy.
_FEW = 32
_HEADER_WORD = jobs.LENGTH_SHIFT // 32
_SLOT_BYTE = jobs.SLOT_SHIFT // 8
_GAPS = np.array([bytes(size) for size in range(8 * jobs.UNIT)], dtype=object)


class Template(NamedTuple):
    """What the jobs of one call have in common."""

    bits: int
    """Their header, but for its length."""

    result_size: int | None
    """None for a result as long as the message."""

    opening: bytes = b""
    """A job with no result that starts each batch, to load a key or a context."""

    fields: Sequence[Rows] = ()
    """What stands between each header and its message: arrays with a row for each message."""

    slots: int = 1
    """How many hash slots the jobs take by turns."""

    cell: int = 0
    """With several slots: longer messages are cut into pieces of this size, and interleaved."""

    @property
    def lead(self) -> int:
        return jobs.UNIT + sum(jobs.padded(field.shape[1]) for field in self.fields)


def checked(messages: Iterable[Readable] | Rows, what: str = "message") -> Sequence[Bytes] | Rows:
    """Return a 2-D array of bytes, or a list of items whose `len` counts bytes."""
    if isinstance(messages, np.ndarray) and messages.dtype != object:
        if messages.ndim != 2 or messages.dtype != np.uint8:
            raise TypeError(
                f"an array of {what}s must be 2-D uint8, not {messages.ndim}-D {messages.dtype}"
            )
        return messages
    if isinstance(messages, str | bytes | bytearray | memoryview):
        raise TypeError(f"expected a list of {what}s, not one {type(messages).__name__}")
    items: list[Any] = messages if type(messages) is list else list(messages)
    if operator.countOf(map(type, items), bytes) == len(items):
        return items
    views: list[Bytes] = []
    try:
        views.extend(map(readable, items))
    except (TypeError, ValueError, BufferError) as error:
        raise type(error)(f"{what} {len(views)}: {error}") from None
    return views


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
    results = _Results(len(messages), template.result_size, width if as_array else None)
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


class _Results:
    """A list, or with a `width` an array."""

    def __init__(self, count: int, size: int | None, width: int | None) -> None:
        self._size = size
        self._indices: Numbers | None = None
        self.finished: list[bytes] | Rows
        self.finished = [b""] * count if width is None else np.empty((count, width), np.uint8)

    def at(self, indices: Numbers) -> _Results:
        """Return these results of a fixed size alone, numbered from zero."""
        part = copy.copy(self)
        part._indices = indices
        return part

    def store(self, index: int, result: bytes) -> None:
        if isinstance(self.finished, list):
            self.finished[index] = result
        else:
            self.finished[index] = np.frombuffer(result, np.uint8)

    def unpack(self, span: slice, lengths: int | Lengths, view: memoryview) -> None:
        sizes = lengths if self._size is None else self._size
        if isinstance(sizes, np.ndarray):
            room = sizes + (jobs.UNIT - 1) & -jobs.UNIT
            starts, data = room.cumsum() - room, bytes(view)
            bounds = zip(starts.tolist(), (starts + sizes).tolist(), strict=True)
            self.finished[span] = [data[start:stop] for start, stop in bounds]
        elif sizes:
            items = _column(view, span.stop - span.start, 0, sizes, jobs.padded(sizes))
            if not isinstance(finished := self.finished, list):
                _items(finished)[span if self._indices is None else self._indices[span]] = items
            elif self._indices is None:
                finished[span] = items.tolist()
            else:
                for index, item in zip(self._indices[span].tolist(), items.tolist(), strict=True):
                    finished[index] = item


def _batches(
    template: Template,
    messages: Sequence[Bytes] | Rows,
    capacity: int,
    results: _Results,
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
    results: _Results,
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
    template: Template, grid: Grid, messages: Sequence[Bytes] | Rows, span: slice, results: _Results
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
    lengths: Lengths,
    capacity: int,
    results: _Results,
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
    results: _Results,
    oversize: list[int],
) -> Iterator[Batch]:
    """Yield batches with one job for each message."""
    for span, lengths, size, result_size in _plan(template, slab, capacity):
        if max(size, result_size) > capacity:
            oversize.append(span.start)
            continue
        chosen: Any = messages[span]
        record = _record_size(template, chosen[-1])
        pack = _pack_ragged if isinstance(lengths, np.ndarray) else _pack_even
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


def _pack_even(
    template: Template, messages: Sequence[Bytes] | Rows, span: slice, length: int, view: memoryview
) -> None:
    count, stride = len(messages), template.lead + jobs.padded(length)
    _column(view, count, 0, jobs.UNIT, stride)[:] = np.void(jobs.header(template.bits, length))
    view[-stride:][: jobs.UNIT] = jobs.header(template.bits | jobs.LAST, length)
    if template.slots > 1:
        np.frombuffer(view, np.uint8)[_SLOT_BYTE::stride] = _turns(template.slots, count)
    offset = jobs.UNIT
    for field in template.fields:
        _column(view, count, offset, field.shape[1], stride)[:] = _items(field[span])
        offset += jobs.padded(field.shape[1])
    if isinstance(messages, np.ndarray):
        if length:
            _column(view, count, offset, length, stride)[:] = _items(messages)
    elif length > _LONG:
        _copy_each(messages, range(offset, len(view), stride), view)
    elif length:
        _column(view, count, offset, length, stride)[:] = np.frombuffer(
            b"".join(messages), _opaque(length)
        )


def _pack_ragged(
    template: Template, messages: Sequence[Bytes], span: slice, lengths: Lengths, view: memoryview
) -> None:
    lead, count = template.lead, len(messages)
    gaps = (-lengths & jobs.UNIT - 1) + lead
    sizes = lengths + gaps
    starts = sizes.cumsum() - sizes
    if len(view) > _LONG * count:
        _copy_each(messages, (starts + lead).tolist(), view)
    else:
        # One join lays out all the messages, each with room behind it for the next one's header.
        parts: list[Bytes] = [b""] * (2 * count)
        parts[::2], parts[1::2] = messages, _GAPS[gaps].tolist()
        view[lead:] = memoryview(b"".join(parts))[:-lead]

    headers = np.empty((count, jobs.UNIT), np.uint8)
    _items(headers)[:] = np.void(jobs.header(template.bits))
    headers[-1] = np.frombuffer(jobs.header(template.bits | jobs.LAST), np.uint8)
    headers.view("<u4")[:, _HEADER_WORD] = lengths
    if template.slots > 1:
        headers[:, _SLOT_BYTE] = _turns(template.slots, count)
    units, offset = (starts // jobs.UNIT).astype(np.intp), 0
    for rows in (headers, *(field[span] for field in template.fields)):
        width = rows.shape[1]
        places = (len(view) - offset - width) // jobs.UNIT + 1
        _column(view, places, offset, width, jobs.UNIT)[units] = _items(rows)
        offset += jobs.padded(width)


def _turns(slots: int, count: int) -> Rows:
    """Return the slots of that many jobs. Nothing else is in their byte of the header."""
    return np.frombuffer(bytes(range(slots)) * (count // slots + 1), np.uint8, count)


def _copy_each(messages: Sequence[Bytes], starts: Iterable[int], view: memoryview) -> None:
    for message, start in zip(messages, starts, strict=True):
        view[start : start + len(message)] = message


@functools.lru_cache(maxsize=256)
def _opaque(size: int) -> np.dtype[np.void]:
    """Return the type of an item that numpy moves whole. Unlike ``S``, it keeps trailing zeros."""
    return np.dtype((np.void, size))


def _column(view: memoryview, count: int, offset: int, size: int, stride: int) -> NDArray[np.void]:
    return np.ndarray((count,), _opaque(size), view, offset, (stride,))


def _items(rows: Rows) -> NDArray[np.void]:
    """See each row as one item. Rows that are not contiguous are copied first."""
    return np.ascontiguousarray(rows).view(_opaque(rows.shape[1]))[:, 0]
