"""Registers, memory and time on a PYNQ board."""

from __future__ import annotations

import time
from collections.abc import Callable

from aesha3 import layout
from aesha3.backend import Memory
from aesha3.board import fabric
from aesha3.board.handoff import Instance
from aesha3.board.lock import board_lock
from aesha3.board.memory import HostMemory, Pool, no_upkeep
from aesha3.profiles import Profile

_CLOCK_SECONDS = 0.05


class PynqBackend:
    """One instance of the IP in a design that is loaded. Implements `aesha3.backend.Backend`."""

    name = "pynq"
    now = staticmethod(time.monotonic)
    sleep = staticmethod(time.sleep)

    def __init__(
        self,
        design: fabric.Design,
        instance: Instance,
        profile: Profile | None,
        on_close: Callable[[], None],
    ) -> None:
        dma, lock = instance.dma, board_lock()
        self.pool = Pool(fabric.device(), dma.address_bits) if dma else None
        self._on_close: Callable[[], None] | None = on_close
        self.design = design
        self.profile = profile
        self.core = fabric.registers(instance.address)
        self.dma = fabric.registers(dma.address) if dma else None
        self.max_transfer: int = 2**dma.length_bits - 1 if dma else 0
        self.clock_hz = instance.clock_hz
        self.dma_rate = instance.dma_rate
        self.confirm_loaded = fabric.Watch(design).confirm
        self.sessions = range(lock.session(), lock.session() + 1)
        self.acquire, self.release = lock.new_owner()

    @property
    def coherent(self) -> bool:
        """Whether the DMA was found to see the CPU's caches, so that nothing is synced."""
        return self.pool is not None and self.pool.upkeep is no_upkeep

    def allocate(self, size: int, /) -> Memory:
        return self.pool.allocate(size) if self.pool else HostMemory(size)

    def adopt(self, view: memoryview, /) -> tuple[Memory, int] | None:
        return self.pool.adopt(view) if self.pool else None

    def patience(self, size: int, /) -> float:
        return 1 + size / 1e6

    def measure_clock(self) -> float:
        self.confirm_loaded()
        start, first = self._read_clock()
        time.sleep(_CLOCK_SECONDS)
        stop, last = self._read_clock()
        return (last - first) % 2**32 / (stop - start) / 1e6

    def close(self) -> None:
        on_close, self._on_close = self._on_close, None
        if on_close:
            on_close()

    def _read_clock(self) -> tuple[float, int]:
        """Return the time and CLOCK, from the reading of several that was least interrupted."""
        readings = [
            (time.perf_counter(), self.core[layout.CLOCK], time.perf_counter()) for _ in range(8)
        ]
        before, count, after = min(readings, key=lambda reading: reading[2] - reading[0])
        return (before + after) / 2, count
