"""Counter mode."""

from __future__ import annotations

import functools
from typing import Any, Literal, NamedTuple

import numpy as np

from aesha3 import jobs
from aesha3.buffers import Bytes, check_result_size
from aesha3.driver.transport import Transport
from aesha3.jobs import UNIT, messages, reuse, stream
from aesha3.jobs.arguments import (
    ALLOW_REUSE,
    Checked,
    Items,
    check_sizes,
    flat,
    lengths_of,
    messages_of,
    one_each,
    rows_of,
    single_key,
)
from aesha3.jobs.columns import Rows
from aesha3.jobs.mode import Jobs, Mode, Recovery, aes_cycles
from aesha3.jobs.results import Finished


class Shape(NamedTuple):
    """Where the counter is in its block."""

    bits: int
    width: int
    order: Literal["little", "big"]
    period: int
    longest: int
    """The bytes of keystream."""


@functools.cache
def shape(prefix_size: int, width: int, little_endian: bool) -> Shape:
    bits = jobs.ctr(prefix_size, prefix_size + width - 1, little_endian) | jobs.LAST
    return Shape(bits, width, "little" if little_endian else "big", 256**width, UNIT * 256**width)


_LENGTH = jobs.LENGTH_SHIFT
_WHOLE_BLOCK = shape(0, UNIT, False)


class Ctr(Mode):
    """Its blocks are `prefix`, a count from `first`, and `suffix`."""

    __slots__ = ("_first", "prefix", "shape", "suffix")

    recovery = Recovery.SKIP

    def __init__(self, key: jobs.Key, prefix: bytes, shape: Shape, first: int, suffix: bytes):
        self._key_bits = key[0] | shape.bits
        self._key = key[1] + prefix
        self.prefix, self.suffix = prefix, suffix
        self.shape, self._first = shape, first

    def jobs(self, position: int, state: None, data: Bytes, closing: bool) -> Jobs:
        _, width, order, period, _ = self.shape
        size = len(data) + position % 16
        lead = (
            (self._key_bits | size << _LENGTH).to_bytes(16, "little")
            + self._key
            + ((self._first + position // 16) % period).to_bytes(width, order)
            + self.suffix
        )
        return lead + bytes(position % 16) if position % 16 else lead, len(data), b"", size, None


def many(
    transport: Transport, keys: Any, counters: Items, texts: Items, allow_reuse: bool
) -> Finished:
    """Pass each text through under one key or its own, counting in the whole of its block."""
    key = single_key(keys)
    items = messages_of(texts, counters, None if key is not None else keys)
    lengths = lengths_of(items)
    check_result_size(int(lengths.sum()))
    counter_rows = rows_of(one_each(counters, len(items), "counter"), UNIT, "counter")

    # A table has one key size, so each size goes by itself.
    groups: list[tuple[Any, jobs.Key | Rows]] = []
    if key is not None:
        groups.append((slice(None), jobs.key_field(key)))
    else:
        each_key = one_each(keys, len(items), "key")
        sizes = set(map(len, each_key[:1] if isinstance(each_key, np.ndarray) else each_key))
        if not sizes <= jobs.KEY_BITS.keys():
            check_sizes(each_key, tuple(jobs.KEY_BITS), "key")
        if len(sizes) <= 1:
            groups.append(
                (slice(None), rows_of(each_key, max(sizes, default=16), "key", known=True))
            )
        for size in sizes if len(sizes) > 1 else ():
            indices = [index for index, each in enumerate(each_key) if len(each) == size]
            groups.append((indices, rows_of([each_key[i] for i in indices], size, "key")))

    for indices, group_keys in () if allow_reuse else groups:
        key_rows = group_keys if isinstance(group_keys, np.ndarray) else None
        if pair := reuse.overlapping(counter_rows[indices], lengths[indices] + 15 >> 4, key_rows):
            first, second = np.arange(len(items))[indices][list(pair)]
            raise ValueError(
                f"messages {first} and {second} would share keystream: their counters overlap "
                f"under one key{ALLOW_REUSE}"
            )

    if len(groups) == 1:
        return run(transport, groups[0][1], counter_rows, items)
    results: Any = np.empty_like(items) if isinstance(items, np.ndarray) else [b""] * len(items)
    for indices, group_keys in groups:
        chosen = items[indices] if isinstance(items, np.ndarray) else [items[i] for i in indices]
        part = run(transport, group_keys, counter_rows[indices], chosen)
        for index, result in zip(indices, part, strict=True):
            results[index] = result
    finished: Finished = results
    return finished


def run(transport: Transport, keys: jobs.Key | Rows, counters: Rows, items: Checked) -> Finished:
    def alone(index: int) -> bytes:
        key = jobs.key_field(keys[index].tobytes()) if isinstance(keys, np.ndarray) else keys
        first = int.from_bytes(counters[index].tobytes(), "big")
        return stream.whole(
            transport, Ctr(key, b"", _WHOLE_BLOCK, first, b""), None, flat(items[index])
        )

    bits, pace = _WHOLE_BLOCK.bits ^ jobs.LAST, aes_cycles(transport.core.capabilities)
    if isinstance(keys, np.ndarray):
        bits |= jobs.KEY_BITS[keys.shape[1]]
        template = messages.Template(bits, None, pace, b"", [keys, counters])
    else:
        template = messages.Template(
            bits, None, pace, jobs.key_job(jobs.ECB_ENCRYPT, keys), [counters]
        )
    return messages.run(transport, template, items, alone, isinstance(items, np.ndarray))
