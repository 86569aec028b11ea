"""The kinds of column in a job table. Each knows its sizes, and how to write itself."""

from __future__ import annotations

import array
import functools
import struct
from collections import deque
from collections.abc import Iterable, Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from aesha3 import jobs
from aesha3.buffers import Bytes
from aesha3.jobs import UNIT

Rows = NDArray[np.uint8]
Numbers = NDArray[np.int64]
Sizes = Any
"""One number of bytes for all the rows, or `Numbers` with one for each."""

Places = Any
"""Where the rows go in a buffer: a `range`, or `Numbers`."""

LONG = 1024
"""Above this length, copying each item by itself beats joining them first."""

WHOLE_UNIT = np.dtype(np.complex128)
"""Sixteen bytes that are only ever copied, which numpy does faster than for an opaque item."""


class Column(Protocol):
    size: Sizes

    def write(self, view: memoryview, span: slice, places: Places) -> None:
        """Write those rows. Their padding may be left as it is."""


class Fixed:
    """Items of one size: an array's rows, or one `bytes` for all. Some may not be `present`."""

    def __init__(self, rows: Rows | bytes, present: NDArray[np.bool_] | None = None) -> None:
        self._width = len(rows) if isinstance(rows, bytes) else rows.shape[1]
        self._rows, self._present = rows, present
        self._items: Any = None
        if self._width and (isinstance(rows, bytes) or rows.flags.c_contiguous):
            self._items = np.void(rows) if isinstance(rows, bytes) else row_items(rows)
        self.size = self._width if present is None else present * np.int64(self._width)

    def write(self, view: memoryview, span: slice, places: Places) -> None:
        if not self._width:
            return
        rows, items = self._rows, self._items
        if not isinstance(rows, bytes):
            items = row_items(rows[span]) if items is None else items[span]
        if self._present is not None:
            present = self._present[span]
            places, items = places[present], items if isinstance(rows, bytes) else items[present]
        scatter(view, places, self._width, items)


class Listed:
    """Items of any sizes, each a buffer of its own."""

    def __init__(self, items: Sequence[Bytes]) -> None:
        self.items = items
        sizes = list(map(len, items))
        even = sizes[0] == sizes[-1] and sizes.count(sizes[0]) == len(sizes)
        # Python packs unsigned numbers the fastest.
        self.size: Sizes = sizes[0] if even else np.frombuffer(array.array("Q", sizes), np.int64)

    def write(self, view: memoryview, span: slice, places: Places) -> None:
        items, size = self.items[span], self.size
        if type(size) is not int:
            _copy_each(items, places.tolist(), view)
        elif 0 < size <= LONG:
            scatter(view, places, size, np.frombuffer(b"".join(items), opaque(size)))
        elif type(places) is range:
            deque(map(view.__setitem__, _slices(places, size), items), maxlen=0)
        else:
            _copy_each(items, places.tolist(), view)


def column_of(items: Sequence[Bytes] | Rows) -> Fixed | Listed:
    return Fixed(items) if isinstance(items, np.ndarray) else Listed(items)


def headers(
    bits: int, length: Sizes, low: Sizes = 0, high: Sizes = 0, present: Any = None
) -> Fixed:
    """Return a column of headers. `low` and `high` are more bits of each half, for all or each."""
    each = [part for part in (length, low, high) if type(part) is not int]
    if not each:
        return Fixed(jobs.header(bits | low | high << 64, length), present)
    words = np.empty((len(each[0]), 2), "<i8")
    same_low, same_high = struct.unpack("<qq", jobs.header(bits))
    words[:, 0] = length << jobs.LENGTH_SHIFT | low | same_low
    words[:, 1] = high | same_high
    return Fixed(words.view(np.uint8), present)


def scatter(view: memoryview, places: Places, size: int, items: Any) -> None:
    if type(places) is range:
        np.ndarray(len(places), opaque(size), view, places.start, (places.step,))[:] = items
    elif len(places):
        strided(view, (len(view) - size) // UNIT + 1, 0, size, UNIT)[places >> 4] = items


def strided(view: Any, count: int, offset: int, size: int, stride: int) -> NDArray[np.void]:
    return np.ndarray((count,), opaque(size), view, offset, (stride,))


@functools.lru_cache(maxsize=256)
def opaque(size: int) -> np.dtype[np.void]:
    """Return the type of an item that numpy moves whole. Unlike ``S``, it keeps trailing zeros."""
    return np.dtype((np.void, size))


def row_items(rows: Rows) -> NDArray[np.void]:
    """See each row as one item. Rows that are not contiguous are copied first."""
    return np.ascontiguousarray(rows).view(opaque(rows.shape[1]))[:, 0]


def bounds_of(counts: Numbers) -> Numbers:
    """Return where each run starts, and then where the last one ends."""
    bounds = np.zeros(len(counts) + 1, np.int64)
    counts.cumsum(out=bounds[1:])
    return bounds


def ranges(starts: Numbers, counts: Numbers, steps: Any = 1) -> NDArray[np.intp]:
    """Return the ranges with those starts, lengths and steps, joined."""
    bounds, repeats = bounds_of(counts), counts.astype(np.intp)
    indices: NDArray[np.intp] = (starts - bounds[:-1] * steps).astype(np.intp).repeat(repeats)
    indices += np.arange(len(indices)) * (steps if type(steps) is int else steps.repeat(repeats))
    return indices


@functools.lru_cache(maxsize=16)
def _slices(places: range, size: int) -> list[slice]:
    return [slice(place, place + size) for place in places]


def _copy_each(items: Sequence[Bytes], starts: Iterable[int], view: memoryview) -> None:
    for item, start in zip(items, starts, strict=True):
        view[start : start + len(item)] = item
