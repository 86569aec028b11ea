"""Gathers many messages' results from the DMA buffers, in the order of the messages."""

from __future__ import annotations

import copy

import numpy as np

from aesha3 import jobs
from aesha3.work.rows import Rows, column, row_items
from aesha3.work.scheduling import Numbers


class Results:
    """A list, or with a `width` an array."""

    def __init__(self, count: int, size: int | None, width: int | None) -> None:
        self._size = size
        self._indices: Numbers | None = None
        self.finished: list[bytes] | Rows
        self.finished = [b""] * count if width is None else np.empty((count, width), np.uint8)

    def at(self, indices: Numbers) -> Results:
        """Return these results of a fixed size alone, numbered from zero."""
        part = copy.copy(self)
        part._indices = indices
        return part

    def store(self, index: int, result: bytes) -> None:
        if isinstance(self.finished, list):
            self.finished[index] = result
        else:
            self.finished[index] = np.frombuffer(result, np.uint8)

    def unpack(self, span: slice, lengths: int | Numbers, view: memoryview) -> None:
        sizes = lengths if self._size is None else self._size
        if isinstance(sizes, np.ndarray):
            room = sizes + (jobs.UNIT - 1) & -jobs.UNIT
            starts, data = room.cumsum() - room, bytes(view)
            bounds = zip(starts.tolist(), (starts + sizes).tolist(), strict=True)
            self.finished[span] = [data[start:stop] for start, stop in bounds]
        elif sizes:
            items = column(view, span.stop - span.start, 0, sizes, jobs.padded(sizes))
            if not isinstance(finished := self.finished, list):
                row_items(finished)[span if self._indices is None else self._indices[span]] = items
            elif self._indices is None:
                finished[span] = items.tolist()
            else:
                for index, item in zip(self._indices[span].tolist(), items.tolist(), strict=True):
                    finished[index] = item
