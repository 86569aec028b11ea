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
from aesha3.jobs.columns import LONG, Column, Listed, Sizes, bounds_of

Deliver = Callable[[slice, memoryview], object]
"""Takes the results of some rows."""

Reach = Callable[[int, int], int]

_GAPS = np.array([bytes(size) for size in range(16 * UNIT)], dtype=object)


class Ruler:
    """Where rows of one size, or of a size each, begin."""

    def __init__(self, count: int, sizes: Sizes) -> None:
        self.count, self.each = count, sizes
        self.bounds = None if type(sizes) is int else bounds_of(sizes)

    def size(self, start: int, stop: int) -> int:
        if self.bounds is None:
            return int(self.each * (stop - start))
        return int(self.bounds[stop] - self.bounds[start])

    def reach(self, start: int, room: int) -> int:
        """Return the end of the rows from `start` that fit the room."""
        if self.bounds is None:
            return min(start + room // (self.each or 1), self.count) if self.each else self.count
        return int(self.bounds.searchsorted(self.bounds[start] + room, "right")) - 1

    def spans(
        self, room: int, left_out: Sequence[int], other: Reach | None = None, other_room: int = 0
    ) -> Iterator[slice]:
        """Cut the rows, but for those left out, into runs that fit the room by either measure."""
        start = 0
        for end in (*left_out, self.count):
            while start < end:
                stop = min(self.reach(start, room), other(start, other_room) if other else end, end)
                yield slice(start, stop)
                start = stop
            start = end + 1

    def too_large(self, room: int) -> list[int]:
        if self.bounds is None:
            return list(range(self.count)) if self.each > room else []
        found: list[int] = np.flatnonzero(self.each > room).tolist()
        return found


class Table:
    def __init__(self, count: int, columns: Sequence[Column]) -> None:
        offset: Sizes = 0
        placed = []
        for column in columns:
            placed.append((column, offset))
            offset = offset + padded(column.size)
        # A list may write over the gaps between its items, so the lists go first.
        self._lists = [(each, at) for each, at in placed if isinstance(each, Listed)]
        self._others = [(each, at) for each, at in placed if not isinstance(each, Listed)]
        self.rows = Ruler(count, offset)

    def fillers(self, start: int, stop: int, transport: Transport) -> Iterator[Filler]:
        room = room_for_rows(transport)
        while start < stop:
            end = min(self.rows.reach(start, room), stop)
            write = functools.partial(self._write, slice(start, end))
            yield Filler(self.rows.size(start, end), write)
            start = end

    def batches(
        self,
        transport: Transport,
        opening: bytes,
        result_sizes: Sizes,
        deliver: Deliver,
        oversize: list[int],
        skipped: int = 0,
    ) -> Iterator[Batch]:
        """Yield batches of rows that stand alone. Those that fit no buffer go in `oversize`.

        Each batch starts with the jobs of `opening`, whose `skipped` bytes of results are dropped.
        """
        rows, results = self.rows, Ruler(self.rows.count, result_sizes)
        row_room, count = room_for_rows(transport), rows.count
        # Results as long as their jobs go a buffer at a time, or their copies could not overlap.
        long = 2 * results.size(0, count) > rows.size(0, count)
        room = transport.capacity if long else transport.most_results - 2 * UNIT
        left_out = sorted({*rows.too_large(row_room), *results.too_large(room)})
        oversize += left_out

        for span in results.spans(room, left_out, rows.reach if long else None, row_room):
            fillers = self.fillers(span.start, span.stop, transport)
            size, some = results.size(span.start, span.stop), functools.partial(deliver, span)
            yield batch(transport, opening, fillers, size, some, skipped)

    def _write(self, span: slice, view: memoryview) -> None:
        bounds, lists = self.rows.bounds, self._lists
        if bounds is None:
            for column, offset in (*lists[:1], *self._others):
                column.write(view, span, range(offset, len(view), self.rows.each))
            starts = np.arange(0, len(view), self.rows.each) if len(lists) > 1 else 0
            for column, offset in lists[1:]:
                column.write(view, span, starts + offset)
            return
        starts = bounds[span] - bounds[span.start]

        def places(offset: Sizes) -> Any:
            return starts + (offset if type(offset) is int else offset[span])

        columns: list[Any] = self._others
        if lists and len(view) <= LONG * len(starts) and self._joinable:
            _join(view, [(each, places(offset)) for each, offset in lists], span)
        else:
            columns = lists + columns
        for column, offset in columns:
            column.write(view, span, places(offset))

    @functools.cached_property
    def _joinable(self) -> bool:
        """Tell that what stands between the lists' items is short."""
        most = sum(padded(int(np.max(each.size))) for each, _ in self._others)
        return most + UNIT <= len(_GAPS)


def room_for_rows(transport: Transport) -> int:
    return transport.capacity + HEADROOM // 2


def batch(
    transport: Transport,
    opening: bytes,
    fillers: Iterable[Filler],
    result_size: int,
    deliver: Callable[[memoryview], object],
    skipped: int = 0,
) -> Batch:
    """Return a batch of the fillers. An empty job ends it, so that no row need be marked last."""
    pieces: Iterable[Bytes | Filler] = chain([opening], fillers, [closing_job(transport)])
    end = skipped + result_size
    return Batch(pieces, end + UNIT, lambda view: deliver(view[skipped:end]))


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
