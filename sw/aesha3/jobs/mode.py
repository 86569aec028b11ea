"""What the stream needs to know of a mode."""

from __future__ import annotations

from enum import Enum, auto
from typing import Any, ClassVar, Final

from aesha3 import layout
from aesha3.buffers import Bytes
from aesha3.driver.core import Capabilities

Jobs = tuple[bytes, int, Bytes, int, Any]
"""A chunk's lead, body size, trailer, result size and next state. See `Mode.jobs`."""

LONGEST_LEAD: Final = 1536
"""Of a call's first chunk. Those that follow have a third of that."""


_KEY_SHIFT = layout.HEADER_KEY_SIZE.shift
_ROUNDS = (10, 10, 12, 14)


class Recovery(Enum):
    """How a message goes on after a call that failed with some of its output written."""

    RESUME = auto()  # from the end of what is right
    SKIP = auto()  # from the end of what was written, so that no keystream serves twice
    NEVER = auto()  # for the same reason, and since no tag could cover a gap


class Mode:
    """A key and its parameters. It never changes; a message's state is a value beside it."""

    __slots__ = ("_key", "_key_bits")

    _key: bytes
    _key_bits: int

    recovery: ClassVar = Recovery.RESUME

    extra: ClassVar = 0
    """The most bytes that follow the body's own results."""

    spread: int = 1
    """The most bytes of jobs for a byte of data. Above 1, the trailer holds it all, rearranged.

    Such a mode has a `body` of 0, `waits`, and has an `extra`, so that its results get a buffer
    of their own.
    """

    waits: bool = False
    """A chunk's state comes from the results of the one before, through `complete`."""

    def jobs(self, position: int, state: Any, data: Bytes, closing: bool) -> Jobs:
        """Return the batch for data that starts at a `position` of its message.

        It is the lead, the first `body` bytes of the data, and the trailer. The lead ends with
        ``position % 16`` bytes that bring the data to a block, and the results of those and of the
        body come first. Only the last padding may be left off.

        A lead has at most `LONGEST_LEAD` bytes, or any number before `stream.SHORT` of data.
        """
        raise NotImplementedError

    def complete(self, state: Any, results: Bytes) -> tuple[Any, bytes]:
        """Return the state in full, and the output for the data that followed the body."""
        raise NotImplementedError

    def chunk_sizes(self, position: int, most: int) -> tuple[int, int]:
        """Return the size of a chunk at `position`, and of those after it but the last."""
        return most - position % 16, most

    def cycles_a_byte(self, capabilities: Capabilities) -> float:
        return aes_cycles(capabilities, self._key_bits)


def aes_cycles(capabilities: Capabilities, header_bits: int = 0) -> float:
    """Return the fewest cycles that a byte takes in the lanes, under the key that a header has."""
    rounds = _ROUNDS[header_bits >> _KEY_SHIFT & 3]
    return rounds / 16 / capabilities.aes_lanes


def chained_cycles(capabilities: Capabilities, header_bits: int) -> float:
    """Return the same for a mode in which each block waits for the one before it."""
    # Without serial AES a block is alone in the lanes, where a round has two stages.
    stages = 1 if capabilities.serial_aes else 2
    return stages * capabilities.aes_lanes * aes_cycles(capabilities, header_bits)
