"""Many messages in few transfers. A table holds their jobs as columns, with a row for each.

A row is its columns end to end, each padded: one job or several. This is the one place that cuts
rows into batches and lays them out.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np

from aesha3 import jobs
from aesha3.algorithms import of_bits
from aesha3.buffers import Bytes
from aesha3.driver.transport import HEADROOM, Transport
from aesha3.jobs import UNIT, padded
from aesha3.jobs.batches import Batch, Filler
from aesha3.jobs.columns import LONG, Column, Evenly, Fixed, Listed, Sizes, bounds_of, merged
from aesha3.jobs.results import Deliver

_GAPS = np.array([bytes(size) for size in range(16 * UNIT)], dtype=object)

_NARROW = 256
_MERGED_FROM = 512 * 1024  # of rows. Over fewer buffers, merging costs more than it saves.


class Ruler:
    """Where rows of one size, or of a size each, begin."""

    def __init__(self, count: int, sizes: Sizes) -> None:
        self.count, self.each = count, sizes
        self.bounds = None if type(sizes) is int else bounds_of(sizes)

    def size(self, start: int, stop: int) -> int:
        if self.bounds is None:
            return self.each * (stop - start)  # type: ignore[no-any-return]
        return int(self.bounds[stop] - self.bounds[start])

    def reach(self, start: int, room: int, end: int) -> int:
        """Return where the rows from `start` outgrow the room, if that is before `end`."""
        stop: int
        if self.bounds is None:
            stop = start + room // self.each if self.each else end
        else:
            stop = int(self.bounds.searchsorted(self.bounds[start] + room, "right")) - 1
        return stop if stop < end else end  # noqa: FURB136 - min() costs a microsecond

    def spans(self, room: int, left_out: Sequence[int]) -> Iterator[slice]:
        """Cut the rows, but for those left out, into runs that fit the room."""
        if self.bounds is None and self.each and not left_out:
            starts = range(0, self.count, room // self.each)
            return map(slice, starts, (*starts[1:], self.count))
        return self._uneven_spans(room, left_out)

    def _uneven_spans(self, room: int, left_out: Sequence[int]) -> Iterator[slice]:
        start = 0
        for end in (*left_out, self.count):
            while start < end:
                yield slice(start, start := self.reach(start, room, end))
            start = end + 1

    def too_large(self, room: int) -> list[int]:
        if self.bounds is None:
            return list(range(self.count)) if self.each > room else []
        found: list[int] = np.flatnonzero(self.each > room).tolist()
        return found


class Table:
    def __init__(self, count: int, columns: Sequence[Column]) -> None:
        offset: Sizes = 0
        # A list may write over the gaps between its items, so the lists go first.
        self._lists: list[tuple[Any, Sizes]] = []
        self._others: list[tuple[Any, Sizes]] = []
        for column in columns:
            if type(size := column.size) is not int or size:
                (self._lists if type(column) is Listed else self._others).append((column, offset))
                offset = offset + (size + 15 & -16)
        self.rows = Ruler(count, offset)
        if type(offset) is int and offset > LONG and count * offset > _MERGED_FROM:
            self._merge_narrow()

    def _merge_narrow(self) -> None:
        """Make one column of each run of narrow ones. A buffer has few rows, and pays by column."""
        runs: list[list[Any]] = []
        end = None
        for column, offset in self._others:
            narrow = type(column) is Fixed and column.size <= _NARROW
            if not narrow or offset != end:
                runs.append([offset])
            runs[-1].append(column)
            end = offset + padded(column.size) if narrow else None
        count = self.rows.count
        self._others = [
            (merged(count, columns) if columns[1:] else columns[0], at) for at, *columns in runs
        ]

    def fillers(self, transport: Transport) -> Iterator[Filler]:
        """Yield its rows as pieces of a batch that other tables share."""
        for span in self.rows.spans(transport.row_room, ()):
            write = functools.partial(self._write, span)
            yield Filler(self.rows.size(span.start, span.stop), write)

    def run(
        self,
        transport: Transport,
        opening: bytes,
        result_sizes: Sizes,
        deliver: Deliver,
        cycles_a_byte: float,
        *,
        skipped: int = 0,
        over_jobs: bool = False,
    ) -> list[int]:
        """Run rows that stand alone. Return those that fit no buffer, and so were left out.

        Each batch starts with the jobs of `opening`, whose `skipped` bytes of results are dropped.
        If no result can overtake its job, the results may go `over_jobs`. That leaves half as much
        to wipe, and `deliver` may write on them.
        """
        rows, results = self.rows, Ruler(self.rows.count, result_sizes)
        room = transport.row_room
        if over_jobs:
            room = min(room, transport.link.max_transfer - 2 * UNIT)
            spans = rows.spans(room, left_out := rows.too_large(room))
        else:
            # Long results go a buffer at a time, or their copies could not overlap the work.
            long = 2 * results.size(0, rows.count) > rows.size(0, rows.count)
            most = transport.capacity if long else transport.most_results - 2 * UNIT
            left_out = sorted({*rows.too_large(room), *results.too_large(most)})
            spans = results.spans(most, left_out)
        if len(left_out) < rows.count:
            work = opening, spans, results, deliver, skipped, over_jobs
            transport.call(self._run, transport, cycles_a_byte, *work)
        return left_out

    def _run(
        self,
        transport: Transport,
        cycles_a_byte: float,
        opening: bytes,
        spans: Iterator[slice],
        results: Ruler,
        deliver: Deliver,
        skipped: int,
        over_jobs: bool,
    ) -> None:
        """Fill the buffers by turns. A batch is delivered while the device has the next."""
        link, rows, closing = transport.link, self.rows, closing_job(transport)
        (buffer, other), (holder, next_holder) = transport.for_jobs, transport.for_results
        room = transport.row_room + HEADROOM // 2 - UNIT
        pitch = rows.each if rows.bounds is None else 0
        layouts: dict[object, Any] = {}
        transport.expect(cycles_a_byte)
        running: tuple[slice, memoryview] | None = None
        for span in spans:
            start, end, at, is_first = span.start, span.stop, len(opening), True
            size = skipped + results.size(start, end)
            while start < end:
                stop = end if over_jobs else rows.reach(start, room - at, end)
                filled = at + (pitch * (stop - start) if pitch else rows.size(start, stop))
                view = buffer.view
                if filled + UNIT > buffer.used:
                    buffer.used = filled + UNIT
                if at:
                    view[:at] = opening
                if pitch:
                    if not (laid_out := layouts.get(key := (buffer, at, filled))):
                        laid_out = layouts[key] = self._lay_out(view[at:filled])
                    some = slice(start, stop)
                    for write, rows_view, places in laid_out:
                        write(rows_view, some, places)
                elif start < stop:
                    self._write(slice(start, stop), view[at:filled])
                if stop == end:
                    view[filled : (filled := filled + UNIT)] = closing

                if is_first:
                    if over_jobs:
                        holder = buffer
                    elif size + UNIT > holder.used:
                        holder.used = size + UNIT
                    if running:
                        link.finish()
                    link.start(buffer.memory, 0, filled, (holder.memory, 0, size + UNIT))
                    if running:
                        deliver(*running)
                    running = span, holder.view[skipped:size]
                    holder, next_holder = next_holder, holder
                else:
                    link.send(buffer.memory, 0, filled)
                buffer, other, start, at, is_first = other, buffer, stop, 0, False
        assert running
        if buffer.used:
            buffer.wipe()  # while the device works on the other
        link.finish()
        deliver(*running)
        transport.check_results_kept()

    def _lay_out(self, view: memoryview) -> list[tuple[Any, memoryview, Evenly]]:
        """Return each column's `write`, with its view and places, for rows of one size."""
        pitch, columns = self.rows.each, self._lists + self._others if view else []
        return [
            (each.write, view, Evenly(view, range(offset, len(view), pitch), each.size))
            for each, offset in columns
        ]

    def _write(self, span: slice, view: memoryview) -> None:
        bounds, lists = self.rows.bounds, self._lists
        if bounds is None:
            for write, _, evenly in self._lay_out(view):
                write(view, span, evenly)
            return
        starts = bounds[span] - bounds[span.start]

        def places(offset: Sizes) -> Any:
            return starts + (offset if type(offset) is int else offset[span])

        columns = self._others
        if lists and len(view) <= LONG * len(starts) and self._joinable:
            _join(view, [(each, places(offset)) for each, offset in lists], span)
        else:
            columns = lists + columns
        for column, offset in columns:
            column.write(view, span, places(offset))

    @functools.cached_property
    def _joinable(self) -> bool:
        """Tell that what stands between the lists' items is short."""
        sizes = [each.size for each, _ in self._others]
        most = sum(padded(size if type(size) is int else int(size.max())) for size in sizes)
        return most + UNIT <= len(_GAPS)


def batch(
    transport: Transport,
    opening: bytes,
    fillers: Iterable[Filler],
    result_size: int,
    deliver: Callable[[memoryview], object],
) -> Batch:
    """Return a batch of the fillers. An empty job ends it, so that no row need be marked last."""
    pieces: Iterable[Bytes | Filler] = chain([opening], fillers, [closing_job(transport)])
    return Batch(pieces, result_size + UNIT, lambda view: deliver(view[:result_size]))


def closing_job(transport: Transport) -> bytes:
    """Return a last job whose only result is a status record. Every design has a hash."""
    return _closing_job(transport.core.capabilities.algorithms)


@functools.cache
def _closing_job(bits: tuple[str, ...]) -> bytes:
    return jobs.header(min(each.absorbing for each in of_bits(bits)) | jobs.KEEP | jobs.LAST)


def _join(view: memoryview, lists: list[tuple[Listed, Any]], span: slice) -> None:
    """Lay out all the lists' items in one join, with room between them for the other columns."""
    firsts, step = lists[0][1], 2 * len(lists)
    parts: list[Bytes] = [b""] * (step * len(firsts))
    following = [places for _, places in lists[1:]] + [np.concatenate((firsts[1:], [len(view)]))]
    for index, (column, places) in enumerate(lists):
        sizes = column.size if type(column.size) is int else column.size[span]
        parts[2 * index :: step] = column.items[span]
        parts[2 * index + 1 :: step] = _GAPS[following[index] - places - sizes].tolist()
    view[int(firsts[0]) :] = b"".join(parts)
