"""Counter mode."""

from __future__ import annotations

import functools
from typing import Any, Literal, NamedTuple

import numpy as np

from aesha3 import jobs
from aesha3.buffers import Bytes, check_result_size
from aesha3.driver.transport import Transport
from aesha3.jobs import UNIT, keys, messages, reuse, stream
from aesha3.jobs.arguments import (
    ALLOW_REUSE,
    Checked,
    Items,
    flat,
    one_each,
    rows_of,
    total_size,
)
from aesha3.jobs.columns import Rows, sizes_of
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
WHOLE_BLOCK = shape(0, UNIT, False)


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
        counting, length = self.shape, len(data)
        count, size = self._first, length
        if position:
            count, size = (count + (position >> 4)) % counting.period, length + (position & 15)
        lead = (
            (self._key_bits | size << _LENGTH).to_bytes(16, "little")
            + self._key
            + count.to_bytes(counting.width, counting.order)
            + self.suffix
        )
        return lead + bytes(position & 15) if size > length else lead, length, b"", size, None


def many(
    transport: Transport, given_keys: Any, counters: Items, texts: Items, allow_reuse: bool
) -> Finished:
    """Pass each text through under one key or its own, counting in the whole of its block."""
    groups, items = keys.read(given_keys, texts, counters)
    check_result_size(total_size(items))
    counter_rows = rows_of(one_each(counters, len(items), "counter"), UNIT, "counter")

    def overlapping(group: keys.Group) -> keys.Pair | None:
        sizes = sizes_of(items)
        blocks = (sizes if type(sizes) is int else group.of(sizes)) + 15 >> 4
        return reuse.overlapping(group.of(counter_rows), blocks, group.rows)

    if not allow_reuse and (pair := keys.first_pair(groups, overlapping)):
        raise ValueError(
            f"messages {pair[0]} and {pair[1]} would share keystream: their counters overlap "
            f"under one key{ALLOW_REUSE}"
        )

    def run_group(group: keys.Group) -> Finished:
        return run(transport, group.keys, group.of(counter_rows), group.of(items))

    return keys.gather(groups, items, run_group)


def run(transport: Transport, key: jobs.Key | Rows, counters: Rows, items: Checked) -> Finished:
    group = keys.Group(key)

    def alone(index: int) -> bytes:
        first = int.from_bytes(counters[index].tobytes(), "big")
        mode = Ctr(group.key(index), b"", WHOLE_BLOCK, first, b"")
        return stream.whole(transport, mode, None, flat(items[index]))

    bits, pace = WHOLE_BLOCK.bits ^ jobs.LAST, aes_cycles(transport.core.capabilities)
    template = group.template(bits, pace, jobs.ECB_ENCRYPT, counters)
    return messages.run(transport, template, items, alone, isinstance(items, np.ndarray))
