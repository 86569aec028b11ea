"""Counts the device's cycles around public calls, and times calls."""

from __future__ import annotations

import time
import timeit
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from aesha3 import Device

_Result = TypeVar("_Result")

_SLICE_SECONDS = 0.001
_REPEATS = 4


@dataclass
class Meter:
    device: Device
    cycles: int = 0
    seconds: float = 0.0

    def call(self, function: Callable[..., _Result], *args: object) -> _Result:
        """Return ``function(*args)``, adding what it took to the totals."""
        first_cycle, start = self.device.cycles, time.perf_counter()
        result = function(*args)
        self.seconds += time.perf_counter() - start
        self.cycles += self.device.cycles - first_cycle
        return result


def best_seconds(
    call: Callable[[], object], clock: Callable[[], float] = time.perf_counter
) -> float:
    """Short calls are timed in runs, so that reading the clock does not count."""
    calls = max(1, int(_SLICE_SECONDS / timeit.timeit(call, number=1)))
    return min(timeit.repeat(call, timer=clock, number=calls, repeat=_REPEATS)) / calls
