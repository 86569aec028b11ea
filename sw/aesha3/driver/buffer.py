"""The driver's own DMA memory."""

from __future__ import annotations

from aesha3.backend import Memory

LARGEST = 1 << 20
# Never written, so all its pages are the system's one page of zeros.
_ZEROS = memoryview(bytes(LARGEST))


class Buffer:
    """DMA memory that remembers how much of it needs wiping."""

    __slots__ = ("memory", "results_at", "used", "view")

    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.view = memory.view
        self.used = 0
        self.results_at = LARGEST
        """Where results that are still wanted may begin."""

    def claim(self, start: int, stop: int) -> memoryview:
        if stop > self.used:
            self.used = stop
        return self.view[start:stop]

    def wipe(self) -> None:
        # The flush also leaves no dirty cache line to fall on a later result.
        size = self.used
        self.view[:size] = _ZEROS[:size]
        self.memory.flush(0, size)
        self.used, self.results_at = 0, LARGEST

    def blank_jobs(self) -> None:
        """Zero all but the results, in the middle of a call."""
        size = min(self.results_at, len(self.view))
        self.view[:size] = _ZEROS[:size]
        self.memory.flush(0, size)

    def free(self) -> None:
        self.view = _ZEROS[:0]
        self.memory.free()
