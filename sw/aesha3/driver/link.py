"""The way by which bytes get from memory to the IP and back."""

from __future__ import annotations

from typing import Protocol

from aesha3.backend import Memory


class Link(Protocol):
    """Moves one batch at a time: `start`, a `send` for any further jobs, then `finish`.

    Offsets and sizes are multiples of 16. The link does the cache work. After an exception, only
    `reset` may follow.
    """

    max_transfer: int
    """The most results that one batch may have."""

    pace: float
    """The fewest seconds that a byte of the present work can take. The link sleeps for that."""

    def start(
        self, memory: Memory, offset: int, size: int, results: tuple[Memory, int, int], /
    ) -> None:
        """Start to send a batch. Say where its results go, and how long they must be."""

    def send(self, memory: Memory, offset: int, size: int, /) -> None:
        """Start to send, once the previous send has let go of its memory."""

    def finish(self) -> None:
        """Return once the results are complete and can be read."""

    def stop(self) -> None:
        """Stop all movement, and reset the IP. A batch that is under way can only fail."""

    def reset(self) -> None:
        """Stop, and make ready for the next batch."""
