"""The arguments of a batch call: messages, and the keys, counters or nonces that go with them."""

from __future__ import annotations

import contextlib
import operator
from collections.abc import Iterable, Iterator, Sequence, Sized
from itertools import islice
from typing import Any

import numpy as np

from aesha3.buffers import Bytes, Readable, readable, string
from aesha3.jobs.columns import Numbers, Rows, Strings, sizes_of

Items = Iterable[Readable] | Rows
Checked = Sequence[Bytes] | Rows
"""A 2-D array of bytes, or a list of items whose `len` counts bytes."""

ALLOW_REUSE = "; to decrypt or test, pass allow_reuse=True"

# `join` needs 80 bytes of its own for each item.
_JOINED = 16384
_SLAB_BYTES = 4 << 20


def messages_of(messages: Items, *beside: object) -> Checked:
    """Read the messages, but no further than one past the end of a list that goes `beside` them."""
    if type(messages) is list:
        return _read(messages, "message", None)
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
    if type(keys) is bytes:
        return keys
    if isinstance(keys, np.ndarray) and (keys.ndim > 1 or keys.dtype == object):
        return None
    try:
        memoryview(keys).release()
    except TypeError:
        return None
    return string(np.ascontiguousarray(keys).data if isinstance(keys, np.ndarray) else keys, "key")


def rows_of(items: Checked, size: int, what: str) -> Rows:
    """Join items that must all have that size."""
    if type(found := sizes_of(items)) is not int or found != size:
        check_sizes(items, (size,), what)
    if isinstance(items, np.ndarray):
        return items if len(items) else np.empty((0, size), np.uint8)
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
    sizes = sizes_of(items)
    return (
        np.ndarray(len(items), np.int64, np.int64(sizes), 0, (0,)) if type(sizes) is int else sizes
    )


def total_size(items: Checked) -> int:
    sizes = sizes_of(items)
    return len(items) * sizes if type(sizes) is int else int(sizes.sum())


def among(items: Checked, span: slice) -> Checked:
    """Return a run of the items, with no copy if it is all of them."""
    if span.stop - span.start >= len(items):
        return items
    return Strings(items[span]) if type(items) is Strings else items[span]


def flat(item: Bytes | Rows) -> memoryview:
    """Return a view of one message, which may be an array's row."""
    return np.ascontiguousarray(item).data if isinstance(item, np.ndarray) else memoryview(item)


def slabs(*columns: Checked, least: int = 1) -> Iterator[slice]:
    """Cut the items into runs of a few MiB, so that work on one run needs little memory."""
    if 0 < len(columns[0]) <= _JOINED and sum(map(total_size, columns)) <= _SLAB_BYTES:
        yield slice(0, len(columns[0]))
        return
    lengths = list(map(lengths_of, columns))
    for base in range(0, len(columns[0]), _JOINED):
        ends = np.cumsum(sum(each[base : base + _JOINED] for each in lengths))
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
    if operator.countOf(map(type, values), bytes) == len(values):
        return Strings(values)
    return _each(values, what, is_data, lasting=True)


def _refuse_one_buffer(values: Any, what: str) -> None:
    is_one = isinstance(values, str)
    with contextlib.suppress(TypeError), memoryview(values):
        is_one = True
    if is_one:
        raise TypeError(f"expected a list of {what}s, not one {type(values).__name__}")


def _each(values: Iterable[Any], what: str, is_data: bool, lasting: bool) -> Checked:
    items: Any = [_one(value, what, index, is_data, lasting) for index, value in enumerate(values)]
    return items if is_data and lasting else Strings(items)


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
