"""Sends a batch that a user wrote by hand. Only the hardware reads it, so any opcode will do."""

from __future__ import annotations

import operator

from aesha3 import layout
from aesha3.buffers import Bytes
from aesha3.driver.core import Core
from aesha3.driver.transport import Transport
from aesha3.errors import DeviceError, DeviceTimeoutError

_UNIT = 16
_UNFINISHED = "the batch did not end: its final job must be whole, and no other may have `last` set"


def run(transport: Transport, jobs: Bytes, result_size: int) -> bytes:
    """Return the first `result_size` bytes of the results, whose last padding may be left out."""
    result_size = operator.index(result_size)
    if not jobs or len(jobs) % _UNIT:
        raise ValueError(
            f"jobs must be one or more units of {_UNIT} bytes, not {len(jobs):,} bytes; "
            "pad each field"
        )
    if result_size < 1:
        raise ValueError("result_size must be above 0; a batch with no result gives 16 bytes")
    if result_size > (most := transport.most_results & -_UNIT):
        raise ValueError(f"a batch gives at most {most:,} bytes, not {result_size:,}; split it")
    return transport.call(_exchange, transport, jobs, result_size)


def _exchange(transport: Transport, jobs: Bytes, result_size: int) -> bytes:
    core, link, results = transport.core, transport.link, transport.for_results[0]
    received, step = result_size + _UNIT - 1 & -_UNIT, transport.capacity & -_UNIT
    results.claim(0, received)
    link.pace = 0
    try:
        for turn, start in enumerate(range(0, len(jobs), step)):
            size, buffer = min(step, len(jobs) - start), transport.for_jobs[turn % 2]
            buffer.claim(0, size)[:] = jobs[start : start + size]
            if turn:
                link.send(buffer.memory, 0, size)
            else:
                link.start(buffer.memory, 0, size, (results.memory, 0, received))
        link.finish()
    except DeviceError as error:
        core.check()  # a refusal explains whatever followed it
        cause = f"the results did not come to the result_size of {result_size:,} bytes"
        if isinstance(error, DeviceTimeoutError) and _is_busy(core) and not _has_results(core):
            cause = _UNFINISHED
        raise type(error)(f"{cause}: {error}") from None
    if _is_busy(core):
        raise DeviceError(_UNFINISHED)
    link.reset()  # the DMA may hold a few results of jobs that came after the last
    return results.view[:result_size].tobytes()


def _is_busy(core: Core) -> bool:
    return bool(layout.STATUS_BUSY.get(core.registers[layout.STATUS]))


def _has_results(core: Core) -> bool:
    return bool(layout.WINDOW_LEVEL_READY.get(core.registers[layout.WINDOW_LEVEL]))
