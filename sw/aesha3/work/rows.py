"""Many messages as a list or as an array's rows, and views in which numpy moves a row whole."""

from __future__ import annotations

import functools
import operator
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from aesha3.buffers import Bytes, Readable, readable
from aesha3.jobs import UNIT

Rows = NDArray[np.uint8]

WHOLE_UNIT = np.dtype((np.void, UNIT))


def checked(messages: Iterable[Readable] | Rows, what: str = "message") -> Sequence[Bytes] | Rows:
    """Return a 2-D array of bytes, or a list of items whose `len` counts bytes."""
    if isinstance(messages, np.ndarray) and messages.dtype != object:
        if messages.ndim != 2 or messages.dtype != np.uint8:
            raise TypeError(
                f"an array of {what}s must be 2-D uint8, not {messages.ndim}-D {messages.dtype}"
            )
        return messages
    if isinstance(messages, str | bytes | bytearray | memoryview):
        raise TypeError(f"expected a list of {what}s, not one {type(messages).__name__}")
    items: list[Any] = messages if type(messages) is list else list(messages)
    if operator.countOf(map(type, items), bytes) == len(items):
        return items
    views: list[Bytes] = []
    try:
        views.extend(map(readable, items))
    except (TypeError, ValueError, BufferError) as error:
        raise type(error)(f"{what} {len(views)}: {error}") from None
    return views


@functools.lru_cache(maxsize=256)
def opaque(size: int) -> np.dtype[np.void]:
    """Return the type of an item that numpy moves whole. Unlike ``S``, it keeps trailing zeros."""
    return np.dtype((np.void, size))


def column(view: memoryview, count: int, offset: int, size: int, stride: int) -> NDArray[np.void]:
    return np.ndarray((count,), opaque(size), view, offset, (stride,))


def row_items(rows: Rows) -> NDArray[np.void]:
    """See each row as one item. Rows that are not contiguous are copied first."""
    return np.ascontiguousarray(rows).view(opaque(rows.shape[1]))[:, 0]
