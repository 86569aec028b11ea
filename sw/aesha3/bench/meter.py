"""Counts the device's cycles around public calls."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from aesha3 import Device

_Result = TypeVar("_Result")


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
