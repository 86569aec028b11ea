"""Gathers many messages' results from the DMA buffers, in the order of the messages."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from aesha3.jobs import padded
from aesha3.jobs.columns import LONG, Numbers, Rows, Sizes, bounds_of, row_items, strided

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

    def extend(self, base: int, results: list[Any]) -> None:
        """Store the results of the messages from `base` on. In an array, None is a row of zeros."""
        if isinstance(self.finished, list):
            self.finished[base : base + len(results)] = [each or b"" for each in results]
            return
        blank = bytes(self.finished.shape[1])
        joined = np.frombuffer(b"".join([each or blank for each in results]), np.uint8)
        self.finished[base : base + len(results)] = joined.reshape(len(results), len(blank))

    def take(self, base: int, sizes: Sizes, span: slice, view: memoryview) -> None:
        """Take those rows of a table whose first is message `base`."""
        messages = slice(base + span.start, base + span.stop)
        if type(sizes) is not int:
            self.finished[messages] = _cut(view, sizes[span])
        elif sizes:
            items = strided(view, span.stop - span.start, 0, sizes, padded(sizes))
            if isinstance(self.finished, list):
                self.finished[messages] = items.tolist()
            else:
                row_items(self.finished)[messages] = items

    def place(self, base: int, sizes: Sizes, rows: Numbers, view: memoryview) -> None:
        """As `take`, for rows in any order."""
        indices, size = base + rows, sizes
        if type(sizes) is not int:
            assert isinstance(self.finished, list)
            for index, item in zip(indices.tolist(), _cut(view, sizes[rows]), strict=True):
                self.finished[index] = item
            return
        items = strided(view, len(indices), 0, size, padded(size))
        if isinstance(finished := self.finished, list):
            for index, item in zip(indices.tolist(), items.tolist(), strict=True):
                finished[index] = item
        else:
            row_items(finished)[indices] = items


class Held:
    """Texts that stay in one private array, each followed by a tag, until the tag is checked."""

    def __init__(self, lengths: Numbers, tag_room: int) -> None:
        self._lengths = lengths
        self.sizes = padded(lengths) + tag_room
        self.bounds = bounds_of(self.sizes)
        self._tags_at = self.bounds[1:] - tag_room
        self.memory = np.empty(self.bounds[-1], np.uint8)

    @contextmanager
    def erased_on_failure(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self.memory.fill(0)
            raise

    def take(self, span: slice, view: memoryview) -> None:
        self.memory.data[self.bounds[span.start] : self.bounds[span.stop]] = view

    def text(self, index: int) -> memoryview:
        return self.memory.data[self.bounds[index] :][: self._lengths[index]]

    def set_tag(self, index: int, tag: bytes) -> None:
        self.memory.data[self._tags_at[index] :][: len(tag)] = tag

    def texts(self) -> Iterator[memoryview]:
        starts = self.bounds[:-1]
        spans = map(slice, starts.tolist(), (starts + self._lengths).tolist())
        return map(self.memory.data.__getitem__, spans)

    def tags(self, size: int) -> Any:
        """Return the tags as a 1-D array of opaque items."""
        count = (len(self.memory) - size) // 16 + 1
        return strided(self.memory, count, 0, size, 16)[self._tags_at >> 4]


def _cut(view: memoryview, sizes: Numbers) -> list[bytes]:
    starts = bounds_of(padded(sizes))[:-1]
    bounds = zip(starts.tolist(), (starts + sizes).tolist(), strict=True)
    if len(view) > LONG * len(sizes):
        return [view[start:stop].tobytes() for start, stop in bounds]
    data = bytes(view)
    return [data[start:stop] for start, stop in bounds]
