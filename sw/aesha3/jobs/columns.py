"""The kinds of column in a job table. Each knows its sizes, and how to write itself."""

from __future__ import annotations

import array
import functools
import struct
from collections.abc import Iterable, Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from aesha3 import jobs
from aesha3.buffers import Bytes

Rows = NDArray[np.uint8]
Numbers = NDArray[np.int64]
Sizes = Any
"""One number of bytes for all the rows, or `Numbers` with one for each."""

Places = Any
"""Where the rows go in a buffer: `Evenly`, or `Numbers`."""

LONG = 1024
"""Above this length, copying each item by itself beats joining them first."""

WHOLE_UNIT = np.dtype(np.complex128)
"""Sixteen bytes that are only ever copied, which numpy does faster than for an opaque item."""

_COUNTER_BLOCK = np.dtype([("nonce", np.void, jobs.NONCE_SIZE), ("count", ">u4")])


class Strings(list[bytes]):
    """A call's own list, known to hold only `bytes`, and measured once."""

    __slots__ = ("size",)

    def __init__(self, items: Iterable[bytes]) -> None:
        self.extend(items)
        self.size: Sizes = _measure(self)


class Evenly:
    """The places of a column in rows of one size, as offsets and as an array to assign to."""

    __slots__ = ("items", "starts")

    def __init__(self, view: memoryview, starts: range, size: int) -> None:
        self.starts = starts
        self.items = np.ndarray(len(starts), opaque(size), view, starts.start, (starts.step,))


class Column(Protocol):
    size: Sizes

    def write(self, view: memoryview, span: slice, places: Places) -> None:
        """Write those rows. Their padding may be left as it is."""


class Fixed:
    """Items of one size: an array's rows or records, or one `bytes` for all.

    Some may not be `present`.
    """

    def __init__(self, rows: NDArray[Any] | bytes, present: NDArray[np.bool_] | None = None):
        self._present, self._is_shared = present, isinstance(rows, bytes)
        self._items: Any = rows
        if isinstance(rows, bytes):
            width = len(rows)
        else:
            width = rows.itemsize if rows.ndim == 1 else rows.shape[1]
        # Rows that are not contiguous are copied, but only a buffer's worth at a time.
        self._is_loose = not (isinstance(rows, bytes) or rows.flags.c_contiguous)
        if width and not self._is_loose:
            self._items = np.frombuffer(rows, opaque(width))
        self._width = width
        self.size = width if present is None else present * np.int64(width)

    def write(self, view: memoryview, span: slice, places: Places) -> None:
        items = self._items if self._is_shared else self._items[span]
        if self._is_loose and self._width:
            items = row_items(items)
        if type(places) is Evenly:
            places.items[...] = items
        elif self._width:
            if self._present is not None:
                present = self._present[span]
                places, items = places[present], items if self._is_shared else items[present]
            scatter(view, places, self._width, items)


class Listed:
    """Items of any sizes, each a buffer of its own."""

    def __init__(self, items: Sequence[Bytes]) -> None:
        self.items, self.size = items, sizes_of(items)

    def write(self, view: memoryview, span: slice, places: Places) -> None:
        items, size = self.items[span], self.size
        if type(size) is int and size <= LONG:
            joined = np.frombuffer(b"".join(items), opaque(size))
            if type(places) is Evenly:
                places.items[...] = joined
            else:
                scatter(view, places, size, joined)
        elif type(places) is not Evenly:
            _copy_each(items, places.tolist(), view)
        elif type(self.items) is Strings:  # numpy would look inside any other kind of buffer
            places.items[...] = items
        else:
            _copy_each(items, places.starts, view)


def sizes_of(items: Sequence[Bytes] | Rows) -> Sizes:
    if type(items) is Strings:
        return items.size
    return items.shape[1] if isinstance(items, np.ndarray) else _measure(items)


def column_of(items: Sequence[Bytes] | Rows) -> Fixed | Listed:
    return Fixed(items) if isinstance(items, np.ndarray) else Listed(items)


def merged(count: int, columns: Sequence[Column]) -> Fixed:
    """Return one column that is these end to end, each padded. Each has items of one size."""
    width = sum(jobs.padded(each.size) for each in columns)
    rows, offset = np.zeros(count, opaque(width)), 0
    view = rows.view(np.uint8).data
    for each in columns:
        each.write(view, slice(count), Evenly(view, range(offset, len(view), width), each.size))
        offset += jobs.padded(each.size)
    return Fixed(rows)


def counter_blocks(nonces: Rows, counts: Sizes, present: Any = None) -> Fixed:
    """Return a column of blocks that are each a nonce and a count."""
    blocks = np.empty(len(nonces), _COUNTER_BLOCK)
    blocks["nonce"], blocks["count"] = row_items(nonces), counts
    return Fixed(blocks, present)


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


def scatter(view: memoryview, places: Numbers, size: int, items: Any) -> None:
    if size and len(places):
        anywhere(view, size)[places] = items


def anywhere(view: memoryview, size: int) -> NDArray[np.void]:
    """See an item of that size at every offset of a buffer."""
    return strided(view, len(view) - size + 1, 0, size, 1)


def strided(view: Any, count: int, offset: int, size: int, stride: int) -> NDArray[np.void]:
    return np.ndarray((count,), opaque(size), view, offset, (stride,))


@functools.lru_cache(maxsize=256)
def opaque(size: int) -> np.dtype[np.void]:
    """Return the type of an item that numpy moves whole. Unlike ``S``, it keeps trailing zeros."""
    return np.dtype((np.void, size))


def row_items(rows: Rows) -> NDArray[np.void]:
    """See each row as one item. Rows that are not contiguous are copied first."""
    return np.frombuffer(np.ascontiguousarray(rows), opaque(rows.shape[1]))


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


def _measure(items: Sequence[Bytes]) -> Sizes:
    sizes = list(map(len, items))
    if not sizes or (sizes[0] == sizes[-1] and sizes.count(sizes[0]) == len(sizes)):
        return sizes[0] if sizes else 0
    # Python packs unsigned numbers the fastest.
    return np.frombuffer(array.array("Q", sizes), np.int64)


def _copy_each(items: Sequence[Bytes], starts: Iterable[int], view: memoryview) -> None:
    for item, start in zip(items, starts, strict=True):
        view[start : start + len(item)] = item
