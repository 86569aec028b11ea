"""What the transport is asked to run: the bytes of a batch of jobs, and a place for its results."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from aesha3.backend import Memory


class Region(NamedTuple):
    memory: Memory
    offset: int
    size: int


class Filler(NamedTuple):
    """Bytes that are written straight into a DMA buffer, and so must fit in one."""

    size: int
    write: Callable[[memoryview], None]


class Batch(NamedTuple):
    pieces: Iterable[bytes | bytearray | memoryview | Filler]
    """Joined end to end, they are the jobs. The last field's padding may be left off."""

    result_size: int
    """With padding. At most `Transport.capacity`, or `Transport.max_transfer` with `into`."""

    deliver: Callable[[memoryview], object]
    """Takes the results. The view is good only during the call."""

    into: Region | None = None
    """The user's own DMA memory, for results that are to go there with no copy."""
