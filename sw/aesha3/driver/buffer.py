"""The driver's own DMA memory."""

from __future__ import annotations

from aesha3.backend import Memory

_ZEROS = memoryview(bytes(32 * 1024))


class Buffer:
    """DMA memory that remembers how much of it needs wiping."""

    __slots__ = ("memory", "results_at", "used", "view")

    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.view = memory.view
        self.used = 0
        self.results_at = len(self.view)
        """Where results that are still wanted may begin."""

    def claim(self, start: int, stop: int) -> memoryview:
        if stop > self.used:
            self.used = stop
        return self.view[start:stop]

    def wipe(self) -> None:
        self.blank(self.used)
        self.used, self.results_at = 0, len(self.view)

    def blank(self, size: int) -> None:
        view, start, step = self.view, 0, len(_ZEROS)
        while size - start > step:
            view[start : start + step] = _ZEROS
            start += step
        view[start:size] = _ZEROS[: size - start]
        # The flush also leaves no dirty cache line to fall on a later result.
        self.memory.flush(0, size)

    def free(self) -> None:
        self.view = _ZEROS[:0]
        self.memory.free()
