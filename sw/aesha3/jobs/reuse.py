"""Finds two items of a batch that would use one block under one key."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from aesha3.jobs.columns import Numbers, Rows

# Up to this many, the exact search beats numpy's.
_FEW = 12
_ODD = np.uint64(0x9E37_79B9_7F4A_7C15)


def overlapping(counters: Rows, blocks: Numbers, keys: Rows | None) -> tuple[int, int] | None:
    """Return two rows whose ranges of `blocks` 128-bit counts meet, under equal `keys`."""
    if len(counters) > _FEW:
        high, low = _words(counters, ">u8")
        counts = blocks.astype(np.uint64)
        # All the ranges are laid on one 64-bit line, each key and high word at a place of its own.
        # Ranges that meet still meet there, unless they run off the end of a word.
        starts = low + _mixed([high, *([] if keys is None else _words(keys, "<u8"))])
        ends = starts + counts
        if not ((ends < starts) | (low + counts < low)).any():
            starts.sort()
            ends.sort()
            if (ends[:-1] <= starts[1:]).all():
                return None
    ranges = []
    for index, (counter, count) in enumerate(zip(counters, blocks.tolist(), strict=True)):
        key = b"" if keys is None else keys[index].tobytes()
        start = int.from_bytes(counter.tobytes(), "big")
        if count:
            ranges.append((key, start, start + count, index))
        if start + count > 2**128:
            ranges.append((key, 0, start + count - 2**128, index))
    for (key, _, end, first), (next_key, start, _, second) in pairwise(sorted(ranges)):
        if key == next_key and start < end:
            return min(first, second), max(first, second)
    return None


def repeated(rows: Rows) -> tuple[int, int] | None:
    """Return two equal rows, the second as early as can be."""
    if len(rows) > _FEW:
        marks = _mixed(_words(rows, "<u4"))
        marks.sort()
        if (marks[:-1] != marks[1:]).all():
            return None
    seen: dict[bytes, int] = {}
    for index, row in enumerate(rows):
        if (first := seen.setdefault(row.tobytes(), index)) != index:
            return first, index
    return None


def _words(rows: Rows, dtype: str) -> Any:
    return np.ascontiguousarray(rows).view(dtype).T


def _mixed(columns: Sequence[NDArray[Any]]) -> NDArray[np.uint64]:
    marks = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        marks ^= column
        marks *= _ODD
        marks ^= marks >> np.uint64(32)
    return marks
