"""Gives one call at a time the device and the driver's buffers, and recovers from its faults."""

from __future__ import annotations

import contextlib
import copy
import functools
from collections.abc import Callable
from typing import Any, Final, TypeVar

from aesha3.backend import Backend
from aesha3.driver.buffer import Buffer
from aesha3.driver.core import SETTLED, Core, Counters
from aesha3.driver.dma import DmaLink
from aesha3.driver.link import Link
from aesha3.driver.metered import MeteredLink
from aesha3.driver.turns import Turns
from aesha3.driver.user_memory import DeviceBuffer, UserMemory
from aesha3.driver.window import WindowLink
from aesha3.errors import DeviceError
from aesha3.layout import STATUS

SMALL: Final = 15 * 1024
"""The most results that `Transport.exchange` gives. Its jobs may be seven times as long."""

HEADROOM: Final = 2048
"""Room in a buffer, beyond `Transport.capacity`, for headers, keys and contexts."""

# Two of these, with the data on its way through them, stay in a Zynq-7000's L2 cache. Each is also
# zeroed once a call, so larger ones would cost more than the Python that they save.
_CAPACITY = 128 * 1024
_RESULT_BUFFERS = 4
# One part in this many more, so that messages of a page fill a buffer despite their headers.
_FRAMING = 64
_CLOSED = "the device is closed"

Result = TypeVar("Result")


class Transport:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self.turns = Turns()
        self._refusal: str | None = None
        self._needs_reset = True
        self._closing = False
        self.core = Core(backend)
        self.link: Link = WindowLink(backend, self.core)
        if backend.dma is not None:
            self.link = DmaLink(backend, backend.dma, self.core)
        if self.link.max_transfer < SMALL + HEADROOM // 4:
            raise DeviceError(
                f"the DMA moves at most {backend.max_transfer} bytes at a time; "
                "give its length register 14 bits or more"
            )
        self._dma_pace = 1 / backend.dma_rate
        self.user_memory = UserMemory(backend)
        self.capacity = min(_CAPACITY, self.link.max_transfer - HEADROOM // 4)
        """The most payload that goes into one buffer."""
        self.row_room = self.capacity + (self.capacity // _FRAMING & -64) + HEADROOM // 2
        """The most bytes of a table's rows that do. `HEADROOM` // 2 more are free beside them."""

        self.exchange: Callable[[bytes, int], bytes]
        self.exchange = functools.partial(self.call, self._exchange)
        """Runs one short batch from its jobs and result size. Neither needs its last padding."""

        self.buffers: list[Buffer] = []
        self.in_turn(self._reset)
        size = _CAPACITY + _CAPACITY // _FRAMING + HEADROOM
        try:
            sizes = (size, size, _RESULT_BUFFERS * size, _RESULT_BUFFERS * size)
            self.buffers.extend(Buffer(backend.allocate(each)) for each in sizes)
        except MemoryError as error:
            self._free()
            raise DeviceError(f"the driver has no memory for its buffers: {error}") from error
        self.for_jobs, self.for_results = self.buffers[:2], self.buffers[2:]
        """Two each, so that one is filled or read while the device has the other."""

    @property
    def most_results(self) -> int:
        """What one batch may give."""
        return min(_RESULT_BUFFERS * self.capacity, self.link.max_transfer)

    @property
    def is_open(self) -> bool:
        return self._refusal is None

    def call(self, work: Callable[..., Result], *arguments: Any) -> Result:
        """Run work that uses `link` and the buffers. They are blank again when it ends."""
        backend, core, turns = self._backend, self.core, self.turns
        try:
            with turns.take() if turns.is_mine() else turns.lock:
                if self._refusal:
                    raise DeviceError(self._refusal)
                try:
                    backend.acquire()
                    backend.confirm_loaded()
                    # One read tells that nothing has failed, reset or replaced the IP since.
                    if self._needs_reset or core.registers[STATUS] & SETTLED != core.healthy:
                        self._reset()
                    try:
                        self._needs_reset = True
                        result = work(*arguments)
                        first, second, third, _ = self.buffers  # the last never goes alone
                        if second.used or third.used:
                            self._wipe(whole=False)
                        elif first.used:
                            first.wipe()
                        self._needs_reset = False
                    except BaseException:
                        self._abandon()
                        raise
                    finally:
                        if self._needs_reset:  # the recovery failed, or was itself interrupted
                            self._abandon()
                    backend.release()
                except BaseException:  # unlike a `finally`, this covers the line above
                    backend.release()
                    raise
                return result
        finally:
            if self._closing:
                self.close()

    def expect(self, cycles_a_byte: float) -> None:
        """Say how fast the present call's work can go, so that the link can sleep through it."""
        pace, least = cycles_a_byte / self._backend.clock_hz, self._dma_pace
        self.link.pace = pace if pace > least else least  # noqa: FURB136 - max() is slow

    def check_results_kept(self) -> None:
        """Within a call, fail if `close` has wiped the jobs, and any results among them."""
        if self._closing:
            raise DeviceError(_CLOSED)

    def meter(self, report: Callable[[int], None]) -> None:
        """Report each batch's cycles from now on, in the thread that sent it."""
        with self.turns.take():
            if not isinstance(self.link, MeteredLink):
                self.link = MeteredLink(self.link, self.core, report)

    def move(self, replace_hardware: Callable[[], None]) -> None:
        """Within a call, go on with a fresh instance of the same design. The counters carry on."""
        before = self.core.counters()
        replace_hardware()
        self._reset()
        self.core.leave_out(self.core.counters().less(before))

    def allocate(self, size: int) -> DeviceBuffer:
        return self.in_turn(self.user_memory.allocate, size)

    def counters(self) -> Counters:
        return self.call(self.core.counters)

    def measure_clock(self) -> float | None:
        return self.in_turn(self._backend.measure_clock)

    def close(self) -> None:
        """Wipe the device and free the buffers. Later calls are refused.

        From a signal handler in the middle of a call, it stops the device and wipes the keys. That
        call then fails, unless its results are in, and does the rest as it ends.
        """
        if self.turns.is_mine():
            self._closing = self._refusal is None
            if self._closing:
                self._stop()
                for buffer in self.for_jobs:
                    buffer.blank_jobs()
            return
        with self.turns.take():
            if self._refusal is None:
                self._needs_reset, self._refusal, self._closing = True, _CLOSED, False
                try:
                    self._stop()
                finally:
                    self._backend.release()
                    self._wipe(whole=True)
                    self._free()
                    self._backend.close()

    def disown(self) -> None:
        """Refuse all use, and touch nothing: this is a forked copy of a transport still in use."""
        self.turns = Turns()
        self._refusal = "the device was opened before fork() and belongs to the parent process"

    def closed_copy(self) -> Transport:
        """Return a transport that refuses all use, for a user who leaves this one to others."""
        closed = copy.copy(self)
        closed._refusal = self._refusal or _CLOSED
        closed.turns, closed._closing = Turns(), False
        closed.exchange = functools.partial(closed.call, closed._exchange)
        return closed

    def _exchange(self, jobs: bytes, result_size: int) -> bytes:
        length, link, buffer = len(jobs), self.link, self.buffers[0]
        start = length + 63 & -64  # the results start a cache line of their own
        received = result_size + 15 & -16
        buffer.used = start + received
        buffer.view[:length] = jobs
        link.pace = 0
        link.start(buffer.memory, 0, length + 15 & -16, (buffer.memory, start, received))
        link.finish()
        results = buffer.view[start : start + result_size].tobytes()
        if self._closing:  # cheaper than the call
            self.check_results_kept()
        return results

    def in_turn(self, work: Callable[..., Result], *arguments: Any) -> Result:
        """Run work that needs the board to itself, but not a healthy device."""
        try:
            with self.turns.take():
                if self._refusal:
                    raise DeviceError(self._refusal)
                try:
                    self._backend.acquire()
                    return work(*arguments)
                finally:
                    self._backend.release()
        finally:
            if self._closing:
                self.close()

    def _stop(self) -> None:
        """Reset the DMA and the IP, unless another design has taken their place."""
        self._backend.acquire()
        try:
            self.core.confirm_design()
        except DeviceError:
            return
        try:
            self.link.stop()
        finally:
            self.core.disown()

    def _reset(self) -> None:
        # After a failure, a DMA that could not be stopped may have written since the last wipe.
        failed, self._needs_reset = self._needs_reset, True
        self.core.confirm_design()
        self.link.reset()
        self._wipe(whole=failed)
        self._needs_reset = False

    def _abandon(self) -> None:
        """Stop the DMA and wipe. If that fails too, the next call tries again and says why."""
        try:
            with contextlib.suppress(DeviceError):
                self._reset()
        finally:
            self._wipe(whole=False)

    def _wipe(self, *, whole: bool) -> None:
        for buffer in self.buffers:
            if whole:
                buffer.used = len(buffer.view)
            if buffer.used:
                buffer.wipe()

    def _free(self) -> None:
        for buffer in self.buffers:
            buffer.free()
