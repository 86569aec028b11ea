"""A device that takes no time and computes nothing, for timing the driver by itself."""

from __future__ import annotations

import math
import time
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from aesha3 import layout
from aesha3.board.memory import HostMemory
from aesha3.device import Device
from aesha3.driver import dma
from aesha3.driver.core import Capabilities


class _Words(array):  # type: ignore[type-arg]
    """Plain memory, which costs what a board's mapped registers cost the CPU's own side."""


class _ResettingCore(_Words):
    def __setitem__(self, word: Any, value: Any) -> None:
        super().__setitem__(layout.STATUS if word == layout.RESET else word, value)


class _ResettingDma(_Words):
    def __setitem__(self, word: Any, value: Any) -> None:
        super().__setitem__(word, value & ~dma.RESET)


class _IdleBackend:
    name = "idle"
    profile = None
    max_transfer = 2**26 - 1
    clock_hz = dma_rate = math.inf
    sessions = range(1, 2**16)
    now = staticmethod(time.monotonic)
    allocate = HostMemory

    def __init__(self, capabilities: Capabilities) -> None:
        self.core: Any = _ResettingCore("I", bytes(4096))
        self.core[layout.IDENTITY] = layout.IDENTITY_MAGIC_VALUE
        self.core[layout.VERSION] = layout.VERSION_FORMAT_VALUE
        self.core[layout.CAPABILITIES], self.core[layout.ALGORITHMS] = capabilities.encode()
        self.dma: Any = _ResettingDma("I", bytes(4096))
        self.dma[dma.SEND_STATUS] = self.dma[dma.RECEIVE_STATUS] = dma.IDLE

    def acquire(self) -> None:
        pass

    def release(self) -> None:
        pass

    def sleep(self, seconds: float, /) -> None:
        pass

    def adopt(self, view: memoryview, /) -> None:
        return None

    def confirm_loaded(self) -> None:
        pass

    def measure_clock(self) -> None:
        return None

    def patience(self, size: int, /) -> float:
        return 0

    def close(self) -> None:
        pass


@contextmanager
def open_idle(capabilities: Capabilities) -> Iterator[Device]:
    """Open the real driver on it. Results are all zeros, and cache upkeep is left out."""
    backend = _IdleBackend(capabilities)
    with Device(backend) as device:
        # Only a reset needs an answer, and Python in the registers would count as the driver's.
        backend.core.__class__ = backend.dma.__class__ = _Words
        try:
            yield device
        finally:
            backend.core.__class__, backend.dma.__class__ = _ResettingCore, _ResettingDma
