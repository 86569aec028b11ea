"""Finds two items of a batch that would use one block under one key."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from aesha3.jobs.columns import Rows, Sizes, row_items

# Up to this many, the exact search beats numpy's.
_FEW = 12
_ODD, _HALF = np.uint64(0x9E37_79B9_7F4A_7C15), np.uint64(32)


def overlapping(counters: Rows, blocks: Sizes, keys: Rows | None) -> tuple[int, int] | None:
    """Return two rows whose ranges of `blocks` 128-bit counts meet, under equal `keys`."""
    if len(counters) > _FEW and _surely_apart(counters, blocks, keys):
        return None
    ranges = []
    each = [blocks] * len(counters) if type(blocks) is int else blocks.tolist()
    owners = [b""] * len(counters) if keys is None else row_items(keys).tolist()
    firsts = row_items(counters).tolist()
    for index, (key, counter, count) in enumerate(zip(owners, firsts, each, strict=True)):
        start = int.from_bytes(counter, "big")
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
        marks = _mixed(_words(rows, "<u4" if rows.shape[1] % 8 else "<u8"))
        marks.sort()
        if not np.count_nonzero(marks[:-1] == marks[1:]):
            return None
    seen: dict[bytes, int] = {}
    for index, row in enumerate(row_items(rows).tolist()):
        if (first := seen.setdefault(row, index)) != index:
            return first, index
    return None


def _surely_apart(counters: Rows, blocks: Sizes, keys: Rows | None) -> bool:
    """Lay all the ranges on one 64-bit line, each key and high word at a place of its own.

    Ranges that meet still meet there, unless they run off the end of a word.
    """
    words = _words(counters, ">u8").astype(np.uint64)
    high, low = words[0], words[1]
    starts = _mixed([high] if keys is None else [high, *_words(keys, "<u8")])
    starts += low
    if type(blocks) is int:
        starts.sort()
        if max(int(starts[-1]), int(low[low.argmax()])) + blocks >= 2**64:
            return False
        return not np.count_nonzero(starts[1:] - starts[:-1] < np.uint64(blocks))
    counts = blocks.astype(np.uint64)
    ends = starts + counts
    if np.count_nonzero((ends < starts) | (low + counts < low)):
        return False
    starts.sort()
    ends.sort()
    return not np.count_nonzero(ends[:-1] > starts[1:])


def _words(rows: Rows, dtype: str) -> Any:
    return np.ascontiguousarray(rows).view(dtype).T


def _mixed(columns: Sequence[NDArray[Any]]) -> NDArray[np.uint64]:
    marks = columns[0].astype(np.uint64)
    marks *= _ODD
    for column in columns[1:]:
        marks ^= marks >> _HALF
        marks ^= column
        marks *= _ODD
    return marks
