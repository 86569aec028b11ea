"""The arguments of a batch call: messages, and the keys, counters or nonces that go with them."""

from __future__ import annotations

import contextlib
import operator
from collections.abc import Iterable, Iterator, Sequence, Sized
from itertools import islice
from typing import Any

import numpy as np

from aesha3.buffers import Bytes, Readable, readable, string
from aesha3.jobs.columns import Numbers, Rows

Items = Iterable[Readable] | Rows
Checked = Sequence[Bytes] | Rows
"""A 2-D array of bytes, or a list of items whose `len` counts bytes."""

ALLOW_REUSE = "; to decrypt or test, pass allow_reuse=True"

# `join` needs 80 bytes of its own for each item.
_JOINED = 16384
_SLAB_BYTES = 4 << 20


def messages_of(messages: Items, *beside: object) -> Checked:
    """Read the messages, but no further than one past the end of a list that goes `beside` them."""
    counts = [len(each) for each in beside if isinstance(each, Sized)]
    most = min(counts, default=None)
    items = _read(messages, "message", most)
    if most is not None and len(items) > most and not isinstance(messages, Sized):
        raise ValueError(
            f"there are more than {most} messages, and only {most} of another argument"
        )
    return items


def one_each(values: Any, count: int, what: str, *, is_data: bool = False) -> Checked:
    items = _read(values, what, count, is_data)
    if len(items) != count:
        given = len(items) if isinstance(values, Sized) or len(items) < count else "more"
        raise ValueError(f"there are {given} {what}s for {count} messages")
    return items


def single_key(keys: Any) -> Readable | None:
    """Return the key, if there is one for all the messages."""
    if isinstance(keys, np.ndarray) and (keys.ndim > 1 or keys.dtype == object):
        return None
    try:
        memoryview(keys).release()
    except TypeError:
        return None
    return string(np.ascontiguousarray(keys).data if isinstance(keys, np.ndarray) else keys, "key")


def rows_of(items: Checked, size: int, what: str, *, known: bool = False) -> Rows:
    """Join items that must all have that size, unless they are `known` to."""
    if isinstance(items, np.ndarray):
        check_sizes(items[:1], (size,), what)
        return items if len(items) else np.empty((0, size), np.uint8)
    if not known and operator.countOf(map(len, items), size) != len(items):
        check_sizes(items, (size,), what)
    if len(items) <= _JOINED:
        joined = b"".join(items)
    else:
        joined = b"".join(
            b"".join(items[at : at + _JOINED]) for at in range(0, len(items), _JOINED)
        )
    return np.frombuffer(joined, np.uint8).reshape(len(items), size)


def check_sizes(items: Checked, sizes: tuple[int, ...], what: str) -> None:
    for index, item in enumerate(items):
        if len(item) not in sizes:
            allowed = " or ".join(map(str, sizes))
            raise ValueError(f"{what} {index}: has {len(item)} bytes, not {allowed}")


def lengths_of(items: Checked) -> Numbers:
    if isinstance(items, np.ndarray):
        return np.broadcast_to(np.int64(items.shape[1]), len(items))
    return np.fromiter(map(len, items), np.int64, len(items))


def total_size(items: Checked) -> int:
    return len(items) * items.shape[1] if isinstance(items, np.ndarray) else sum(map(len, items))


def flat(item: Bytes | Rows) -> memoryview:
    """Return a view of one message, which may be an array's row."""
    return np.ascontiguousarray(item).data if isinstance(item, np.ndarray) else memoryview(item)


def slabs(*columns: Checked, least: int = 1) -> Iterator[slice]:
    """Cut the items into runs of a few MiB, so that work on one run needs little memory."""
    for base in range(0, len(columns[0]), _JOINED):
        ends = np.cumsum(sum(lengths_of(each[base : base + _JOINED]) for each in columns))
        start = 0
        while start < len(ends):
            most = _SLAB_BYTES + (ends[start - 1] if start else 0)
            stop = min(max(int(ends.searchsorted(most, "right")), start + least), len(ends))
            yield slice(base + start, base + stop)
            start = stop


def _read(values: Any, what: str, most: int | None, is_data: bool = True) -> Checked:
    if type(values) not in (list, tuple):
        if not isinstance(values, np.ndarray):
            _refuse_one_buffer(values, what)
            # The next item may be this one's buffer, filled again. So each is copied as it comes.
            bounded = islice(values, None if most is None else most + 1)
            return _each(bounded, what, is_data, lasting=False)
        if values.dtype != object:
            if values.ndim != 2 or values.dtype != np.uint8:
                found = f"{values.ndim}-D {values.dtype}"
                raise TypeError(f"an array of {what}s must be 2-D uint8, not {found}")
            return values
    if type(values) is list and operator.countOf(map(type, values), bytes) == len(values):
        return values
    return _each(values, what, is_data, lasting=True)


def _refuse_one_buffer(values: Any, what: str) -> None:
    is_one = isinstance(values, str)
    with contextlib.suppress(TypeError), memoryview(values):
        is_one = True
    if is_one:
        raise TypeError(f"expected a list of {what}s, not one {type(values).__name__}")


def _each(values: Iterable[Any], what: str, is_data: bool, lasting: bool) -> list[Bytes]:
    return [_one(value, what, index, is_data, lasting) for index, value in enumerate(values)]


def _one(value: Any, what: str, index: int, is_data: bool, lasting: bool) -> Bytes:
    try:
        if not is_data:
            return string(value, what, words=what != "counter")
        if not lasting:
            return bytes(readable(value))
        return value if _is_flat(value) else readable(value)
    except (TypeError, ValueError, BufferError) as error:
        raise type(error)(f"{what} {index}: {error}") from None


def _is_flat(value: object) -> bool:
    """Tell if an item needs no view of its own, which would cost 200 bytes."""
    if type(value) is memoryview:
        return value.format == "B" and value.strides == (1,)
    return type(value) is bytearray
