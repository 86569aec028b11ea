"""The offload benchmark: the device against the libraries on this CPU, by size."""

from __future__ import annotations

import time
from collections.abc import Iterable
from contextlib import ExitStack

from aesha3 import Device
from aesha3.bench import libraries, offloads
from aesha3.bench.comparison import Comparison, Point, Series
from aesha3.bench.idle import open_idle
from aesha3.bench.meter import Meter, best_seconds

SIZES = tuple(16 * 4**step for step in range(11))
"""16 B to 16 MiB."""
QUICK_SIZES = (16, 256, 4096, 65536)


def measure(device: Device, sizes: Iterable[int] = SIZES) -> Comparison:
    """Time each kind of call on messages of each size, having checked its result.

    A board's time is the wall clock's. The simulator's is projected: the driver's measured cost
    on a device that takes no time, plus the exact cycles at the profile's clock.
    """
    sizes = sorted(set(sizes))
    if not sizes or sizes[0] < 1 or sizes[-1] > SIZES[-1]:
        raise ValueError(f"give one size or more, each from 1 to {SIZES[-1]:,} bytes")
    versions = libraries.versions()
    with ExitStack() as stack:
        timed, mhz = device, None
        if device.backend.name == "sim" and device.profile:
            timed = stack.enter_context(open_idle(device.capabilities))
            mhz = device.profile.clock_mhz
        series = [
            Series.of(work, style, [_point(work, style, n, device, timed, mhz) for n in sizes])
            for work in offloads.WORKS
            if (device.capabilities.aes_lanes if work.startswith("AES") else device.has_sha3)
            for style in offloads.STYLES
        ]
    return Comparison(mhz, versions, series)


def _point(
    work: str, style: str, size: int, device: Device, timed: Device, mhz: float | None
) -> Point:
    offload = offloads.WORKS[work](style, size)
    software, meter = offload.in_software(), Meter(device)
    # A projection waits for nothing, so time lost to other programs is no part of it.
    clock = time.thread_time if mhz else time.perf_counter
    with offload.on(device) as call:
        offloads.check(f"{work}, {style}, {size} B", meter.call(call), software)
    with offload.on(timed) as call:
        seconds = best_seconds(call, clock) / offload.count
    cycles = meter.cycles / offload.count
    return Point(
        size=size,
        messages=offload.count,
        cycles=cycles,
        host_seconds=seconds if mhz else None,
        seconds=seconds + cycles / (mhz * 1e6) if mhz else seconds,
        software_seconds={
            name: min(best_seconds(way, clock) for way in ways) / offload.count
            for name, ways in software.items()
        },
    )
