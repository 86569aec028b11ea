"""Many messages as a list or as an array's rows, and views in which numpy moves a row whole."""

from __future__ import annotations

import functools

import numpy as np
from numpy.typing import NDArray

from aesha3.jobs import UNIT

Rows = NDArray[np.uint8]

WHOLE_UNIT = np.dtype((np.void, UNIT))


@functools.lru_cache(maxsize=256)
def opaque(size: int) -> np.dtype[np.void]:
    """Return the type of an item that numpy moves whole. Unlike ``S``, it keeps trailing zeros."""
    return np.dtype((np.void, size))


def column(view: memoryview, count: int, offset: int, size: int, stride: int) -> NDArray[np.void]:
    return np.ndarray((count,), opaque(size), view, offset, (stride,))


def row_items(rows: Rows) -> NDArray[np.void]:
    """See each row as one item. Rows that are not contiguous are copied first."""
    return np.ascontiguousarray(rows).view(opaque(rows.shape[1]))[:, 0]
