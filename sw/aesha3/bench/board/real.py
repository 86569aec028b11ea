"""On a board: the calls' real rates, and the real values of the model's constants."""

from __future__ import annotations

import mmap
import os
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from aesha3 import Device, layout
from aesha3.bench import libraries, offloads
from aesha3.bench.board import calls, yardstick
from aesha3.bench.board.model import MIB, PAGE
from aesha3.bench.meter import Meter, best_seconds

_NAP = 1e-3
_BLOCK = 8 * MIB  # beyond either board's caches


@dataclass(frozen=True)
class Row:
    work: str
    mb_s: float
    cpu_load: float


def rates(device: Device, names: Sequence[str] = ()) -> dict[str, Row]:
    """Time the named rows, or all, by the wall clock, having checked their results."""
    names = calls.chosen(device.capabilities.algorithms, names)
    return {name: _row(calls.CALLS[name], device) for name in names}


def constants(device: Device) -> dict[str, float | None]:
    """Return a value for each of `model.CONSTANTS`, or None where this design cannot show it."""
    source, target = memoryview(os.urandom(_BLOCK)), memoryview(bytearray(_BLOCK))
    registers, words = device.backend.core, memoryview(bytearray(4096)).cast("I")
    access = best_seconds(lambda: registers[layout.IDENTITY])
    access -= best_seconds(lambda: words[layout.IDENTITY])
    copy = best_seconds(partial(target.__setitem__, slice(None), source))
    return {
        "mips": yardstick.INSTRUCTIONS / best_seconds(yardstick.run) / 1e6,
        "copy_ms": copy * 1e3 * MIB / _BLOCK,
        "sync_ms": _sync_ms(device),
        "access_us": access * 1e6,
        "system_call_us": (best_seconds(os.getppid) - best_seconds(tuple)) * 1e6,
        "wake_us": (best_seconds(partial(time.sleep, _NAP)) - _NAP) * 1e6,
        "fault_us": best_seconds(_touch_fresh_pages) * 1e6 * PAGE / MIB,
        "dma_mb_s": _dma_mb_s(device),
        "cpu_aes_mb_s": _cpu_mb_s(offloads.Ctr(offloads.ZERO_COPY, MIB)),
        "cpu_sha3_mb_s": _cpu_mb_s(offloads.Sha3(offloads.SINGLE, MIB)),
    }


def _row(call: calls.Call, device: Device) -> Row:
    work = call.prepare(libraries.OnDevice(device), call.size)
    expected = calls.expected(call, libraries.reference(), times=1)
    libraries.check(call.work, calls.fingerprint(work()), expected)
    kept = []  # so that each result has fresh memory
    wall, cpu = time.perf_counter(), time.thread_time()
    seconds = best_seconds(lambda: kept.append(work()))
    load = (time.thread_time() - cpu) / (time.perf_counter() - wall)
    return Row(call.work, call.size / seconds / 1e6, load)


def _touch_fresh_pages() -> None:
    with mmap.mmap(-1, MIB, flags=mmap.MAP_PRIVATE) as pages:
        pages[::PAGE] = bytes(MIB // PAGE)


def _sync_ms(device: Device) -> float | None:
    """Flush a MiB that has just been written."""
    if device.backend.dma is None:
        return None
    memory, data, times = device.backend.allocate(MIB), os.urandom(MIB), []
    try:
        flush = getattr(memory, "write_back", partial(memory.flush, 0, MIB))  # coherent or not
        for _ in range(4):
            memory.view[:] = data
            start = time.perf_counter()
            flush()
            times.append(time.perf_counter() - start)
    finally:
        memory.free()
    return min(times) * 1e3


def _dma_mb_s(device: Device) -> float | None:
    """The rate while the IP is busy with CTR in place. The DMA's is that or more."""
    mhz = device.clock_mhz
    if not (mhz and device.backend.dma is not None and device.capabilities.aes_lanes):
        return None
    meter = Meter(device)
    meter.call(calls.CALLS["ctr_1m_zero_copy"].prepare(libraries.OnDevice(device), MIB))
    return MIB / meter.cycles * mhz


def _cpu_mb_s(offload: offloads.Offload) -> float:
    ways = [way for ways in offload.in_software().values() for way in ways]
    return MIB / min(map(best_seconds, ways)) / 1e6
