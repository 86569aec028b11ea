"""Gathers many messages' results from the DMA buffers, in the order of the messages."""

from __future__ import annotations

import functools
import struct
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from aesha3.jobs import padded
from aesha3.jobs.columns import Numbers, Rows, Sizes, bounds_of, opaque, row_items, strided

Deliver = Callable[[slice, memoryview], object]
"""Takes the results of some rows of a table. The view is good only during the call."""

# Results shorter than this are cut up by one `struct` format, in half the time of slicing them.
_UNPACKED = 2048
_CODES = (("s", _UNPACKED), ("x", 96))  # at most padding and a tag are skipped

Finished = list[bytes] | Rows


class Results:
    """A list, or with a `width` an array."""

    def __init__(self, count: int, width: int | None) -> None:
        self.finished: Finished
        self.finished = [b""] * count if width is None else np.empty((count, width), np.uint8)

    def store(self, index: int, result: bytes) -> None:
        if isinstance(self.finished, list):
            self.finished[index] = result
        else:
            self.finished[index] = np.frombuffer(result, np.uint8)

    def taker(self, base: int, sizes: Sizes, rooms: Sizes = None) -> Deliver:
        """Return what takes the rows of a table whose first is message `base`.

        Each result is the start of its row's `rooms` bytes, which by default only pad it.
        """
        finished: Any = self.finished
        rooms = padded(sizes) if rooms is None else rooms

        def take_uneven(span: slice, view: memoryview) -> None:
            finished[base + span.start : base + span.stop] = cut(view, sizes[span], rooms[span])

        if type(sizes) is not int:
            return take_uneven
        if not sizes:
            return lambda _span, _view: None
        kind, is_list = opaque(sizes), isinstance(finished, list)
        target = finished if is_list else row_items(finished)

        def take(span: slice, view: memoryview) -> None:
            items = np.ndarray(span.stop - span.start, kind, view, 0, (rooms,))
            target[base + span.start : base + span.stop] = items.tolist() if is_list else items

        return take

    def place(self, base: int, sizes: Sizes, rows: Numbers, view: memoryview) -> None:
        """Take rows that come in any order."""
        indices, size = base + rows, sizes
        if type(sizes) is not int:
            assert isinstance(self.finished, list)
            each = cut(view, sizes[rows], padded(sizes[rows]))
            for index, item in zip(indices.tolist(), each, strict=True):
                self.finished[index] = item
            return
        items = strided(view, len(indices), 0, size, padded(size))
        if isinstance(finished := self.finished, list):
            for index, item in zip(indices.tolist(), items.tolist(), strict=True):
                finished[index] = item
        else:
            row_items(finished)[indices] = items


def cut(view: memoryview, sizes: Numbers, rooms: Numbers) -> Sequence[bytes]:
    """Return the first `sizes` bytes of each of the `rooms` that fill a view."""
    if rooms.max() < _UNPACKED:
        taking, skipping = _codes()
        codes = [""] * (2 * len(sizes))
        codes[::2], codes[1::2] = taking[sizes].tolist(), skipping[rooms - sizes].tolist()
        return struct.Struct("".join(codes)).unpack(view)
    starts = bounds_of(rooms)[:-1]
    bounds = zip(starts.tolist(), (starts + sizes).tolist(), strict=True)
    return [view[start:stop].tobytes() for start, stop in bounds]


@functools.cache
def _codes() -> Any:
    """Return the `struct` codes that take, and that skip, each number of bytes."""
    return tuple(
        np.array([f"{size}{code}" for size in range(most)], object) for code, most in _CODES
    )
