"""Energy a byte on a board, for the device and for the CPU, from the board's power sensors."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from importlib import import_module
from statistics import fmean, stdev
from typing import Any

from aesha3 import Device
from aesha3.bench import offloads
from aesha3.bench.meter import best_seconds
from aesha3.errors import DeviceError

SIZE = 2**20
ROUNDS = 5
READINGS, QUICK_READINGS = 50, 10
"""Of one side in one round."""
INTERVAL = 0.02
"""Seconds between readings. An INA226 or INA260 has a new one every 2.2 ms."""
SETTLING = 0.25

_INPUTS = ("12V", "5V")  # of a ZCU104 and an Ultra96-V2; every other rail is fed from these
_WORKS: dict[str, tuple[str, Callable[[str, int], offloads.Offload]]] = {
    "AES-128 CTR": ("ctr", offloads.Ctr),
    "AES-128 GCM": ("gcm", offloads.Gcm),
    "SHA3-256": ("sha3", offloads.Sha3),
}


@dataclass(frozen=True)
class Row:
    work: str
    side: str
    mb_s: float
    watts: float
    nj_per_byte: float
    nj_per_byte_above_idle: float
    standard_error: float
    """Of the figure above idle, from its spread between rounds."""


@dataclass(frozen=True)
class Energy:
    rails: list[str]
    idle_w: float
    readings: int
    """Behind each row."""
    rows: list[Row]


@dataclass(frozen=True)
class _Window:
    readings: list[float]
    bytes_per_second: float

    @property
    def watts(self) -> float:
        return fmean(self.readings)


def sensors(names: Sequence[str] = ()) -> dict[str, Any]:
    """Return pynq's power sensors of the named rails, or else of the one that feeds the board."""
    try:
        rails = import_module("pynq.pmbus").get_rails()
    except ImportError as error:
        raise DeviceError(
            f"energy is measured only on a board, through pynq ({error});"
            " without one, aesha3 activity leads to an estimate"
        ) from None
    found = {name: rail.power for name, rail in rails.items() if rail.power}
    if not found:
        raise DeviceError(
            "pynq finds no power sensor. A PYNQ-Z1 or Z2 has none; on other boards it needs"
            " libsensors.so, from the package libsensors-dev"
        )
    listed = ", ".join(found)
    if unknown := [name for name in names if name not in found]:
        raise ValueError(f"no power sensor is on a rail {unknown[0]!r}; there are {listed}")
    chosen = names or [name for name in _INPUTS if name in found][:1] or list(found)
    if len(chosen) > 1 and not names:
        raise ValueError(f"give --rail, since it is not known which of {listed} feeds the board")
    if len(set(chosen)) > 1 and (inputs := set(chosen) & set(_INPUTS)):
        raise ValueError(f"{inputs.pop()} feeds the other rails, so a sum would count them twice")
    return {name: found[name] for name in chosen}


def measure(device: Device, rails: dict[str, Any], *, quick: bool = False) -> Energy:
    """Run each work on each side, having checked its result, and read the sum of `rails`.

    Idling and the sides take turns, so that the board's warming is not put down to one of them.
    """
    if device.backend.name == "sim":
        raise DeviceError("energy is measured only on a board, and this device is the simulator")
    count = QUICK_READINGS if quick else READINGS
    rows, idling, seen = [], [], set()
    for work, (algorithm, offload) in _WORKS.items():
        if algorithm not in device.capabilities.algorithms:
            continue
        with ExitStack() as stack:
            calls = {"idle": _idle} | _sides(work, offload, device, stack)
            rounds = [
                {side: _window(call, rails, count) for side, call in calls.items()}
                for _ in range(ROUNDS)
            ]
        idle = [windows.pop("idle") for windows in rounds]
        rows += [_row(work, side, [each[side] for each in rounds], idle) for side in rounds[0]]
        idling += idle
        for window in (*idle, *(window for each in rounds for window in each.values())):
            seen.update(window.readings)
    if not rows:
        raise ValueError(f"this design has none of {', '.join(_WORKS)}")
    # pynq hides a failed read: it gives the last value again, or zero.
    if len(seen) == 1:
        raise DeviceError(
            f"every reading of {' + '.join(rails)} was {seen.pop():g} W; is it stuck?"
        )
    return Energy(list(rails), fmean(window.watts for window in idling), ROUNDS * count, rows)


def _idle() -> None:
    time.sleep(INTERVAL)


def _sides(
    work: str, offload: Callable[[str, int], offloads.Offload], device: Device, stack: ExitStack
) -> dict[str, offloads.Call]:
    """Return the device's two kinds of call, and the fastest way of any library on the CPU."""
    calls, rivals = {}, []
    for side, style in (("device", offloads.SINGLE), ("device, zero-copy", offloads.ZERO_COPY)):
        each = offload(style, SIZE)
        calls[side] = stack.enter_context(each.on(device))
        software = each.in_software()
        offloads.check(f"{work}, {side}", calls[side](), software)
        rivals += [(name, way) for name, ways in software.items() for way in ways]
    library, fastest = min(rivals, key=lambda rival: best_seconds(rival[1]))
    return calls | {f"CPU, {library}": fastest}


def _window(call: offloads.Call, rails: dict[str, Any], count: int) -> _Window:
    """Repeat `call` while another thread takes `count` readings."""

    def read() -> float:
        time.sleep(INTERVAL)
        return float(sum(sensor.value for sensor in rails.values()))

    settled = time.perf_counter() + SETTLING
    while time.perf_counter() < settled:
        call()
    with ThreadPoolExecutor(1) as reader:
        readings = reader.submit(lambda: [read() for _ in range(count)])
        calls, start = 0, time.perf_counter()
        while not (calls and readings.done()):
            call()
            calls += 1
        return _Window(readings.result(), calls * SIZE / (time.perf_counter() - start))


def _row(work: str, side: str, busy: list[_Window], idle: list[_Window]) -> Row:
    rate = fmean(window.bytes_per_second for window in busy)
    watts = fmean(window.watts for window in busy)
    above = [1e9 * (one.watts - other.watts) / rate for one, other in zip(busy, idle, strict=True)]
    error = stdev(above) / math.sqrt(len(above))
    return Row(work, side, rate / 1e6, watts, 1e9 * watts / rate, fmean(above), error)
