"""Runs batches through fixed buffers, one call at a time, and recovers from faults."""

from __future__ import annotations

import contextlib
import copy
import threading
from collections.abc import Iterable, Iterator

from aesha3.backend import Backend, Memory
from aesha3.driver.batch import Batch, Filler
from aesha3.driver.core import Core, Counters
from aesha3.driver.dma import DmaLink
from aesha3.driver.link import Link
from aesha3.driver.window import WindowLink
from aesha3.errors import DeviceError

SMALL = 4096 - 64
"""The most that `Transport.exchange` takes or gives."""

HEADROOM = 512
"""Room in an input buffer, beyond `Transport.capacity`, for a header and a key or context."""

# Large enough to hide a batch's key expansion and latency; small enough to stay in the CPU's cache.
_CAPACITY = 512 * 1024
_CLOSED = "the device is closed"
_ZEROS = memoryview(bytes(_CAPACITY + HEADROOM))


class _Buffer:
    """DMA memory that remembers how much of it needs wiping."""

    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.used = 0

    def claim(self, start: int, stop: int) -> memoryview:
        self.used = max(self.used, stop)
        return self.memory.view[start:stop]

    def wipe(self) -> None:
        # The flush also leaves no dirty cache line to fall on a later result.
        if used := self.used:
            self.memory.view[:used] = _ZEROS[:used]
            self.memory.flush(0, used)
            self.used = 0


class Transport:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._lock = threading.Lock()
        self._refusal: str | None = None
        self._needs_reset = True
        self.core = Core(backend)
        self._link: Link = WindowLink(backend, self.core)
        self.capacity = _CAPACITY
        """The most payload that one buffer holds, and the most results that one batch may have."""
        if backend.dma is not None:
            if backend.max_transfer < 2 * SMALL:
                raise DeviceError(
                    f"the DMA moves at most {backend.max_transfer} bytes at a time; "
                    "give its length register 13 bits or more"
                )
            self._link = DmaLink(backend, backend.dma, self.core)
            self.capacity = min(_CAPACITY, backend.max_transfer - HEADROOM & -64)
        self._prepare()

        # Newer PYNQs sync a whole allocation whatever is asked, so small calls have their own.
        sizes = (8192, *[self.capacity + HEADROOM] * 2, *[self.capacity] * 2)
        self._buffers: list[_Buffer] = []
        try:
            self._buffers.extend(_Buffer(backend.allocate(size)) for size in sizes)
        except MemoryError as error:
            self._free()
            raise DeviceError(f"the driver has no memory for its buffers: {error}") from error
        self._small = self._buffers[0]
        self._inputs, self._outputs = self._buffers[1:3], self._buffers[3:]

    def exchange(self, jobs: bytes, result_size: int) -> bytes:
        """Run one batch whose jobs and results are at most `SMALL`. Neither needs its padding."""
        length = len(jobs)
        # The results start a cache line of their own.
        start = length + 63 & -64
        received = result_size + 15 & -16
        link, buffer = self._link, self._small
        memory = buffer.memory
        with self._lock:
            if self._needs_reset or not self.core.is_healthy():
                self._prepare()
            try:
                self._needs_reset = True
                buffer.used = start + received
                memory.view[:length] = jobs
                link.receive(memory, start, received)
                link.send(memory, 0, length + 15 & -16)
                link.finish()
                results = memory.view[start : start + result_size].tobytes()
                buffer.wipe()
                self._needs_reset = False
            except BaseException:
                self._abandon()
                raise
        return results

    def run(self, batches: Iterable[Batch]) -> None:
        """Run batches in order. Each is prepared, and the one before it delivered, meanwhile."""
        with self._lock:
            if self._needs_reset or not self.core.is_healthy():
                self._prepare()
            try:
                self._needs_reset = True
                self._stream(batches)
                self._wipe()
                self._needs_reset = False
            except BaseException:
                self._abandon()
                raise

    def counters(self) -> Counters:
        with self._lock:
            if self._needs_reset or not self.core.is_healthy():
                self._prepare()
            return self.core.counters()

    def measure_clock(self) -> float | None:
        with self._lock:
            if self._refusal:
                raise DeviceError(self._refusal)
            return self._backend.measure_clock()

    def close(self) -> None:
        """Wipe the device and free the buffers. Later calls are refused."""
        with self._lock:
            if self._refusal is None:
                self._needs_reset, self._refusal = True, _CLOSED
                try:
                    self._abandon()
                finally:
                    self._free()
                    self._backend.close()

    def disown(self) -> None:
        """Refuse all use, and touch nothing: this is a forked copy of a transport still in use."""
        self._lock = threading.Lock()
        self._needs_reset = True
        self._refusal = "the device was opened before fork() and belongs to the parent process"

    def closed_copy(self) -> Transport:
        """Return a transport that refuses all use, for a user who leaves this one to others."""
        closed = copy.copy(self)
        closed._needs_reset, closed._refusal = True, self._refusal or _CLOSED
        closed._lock = threading.Lock()
        return closed

    def _prepare(self) -> None:
        if self._refusal:
            raise DeviceError(self._refusal)
        self._needs_reset = True
        self.core.confirm_design()
        self._link.reset()
        self._needs_reset = False

    def _abandon(self) -> None:
        """Stop the DMA and wipe. If that fails too, the next call tries again and says why."""
        try:
            with contextlib.suppress(DeviceError):
                self.core.confirm_design()
                self._link.reset()
        finally:
            self._wipe()

    def _stream(self, batches: Iterable[Batch]) -> None:
        link = self._link
        running: tuple[Batch, memoryview] | None = None
        for batch in batches:
            transfers = self._stage(batch)
            first = next(transfers)
            self._outputs.reverse()
            output = self._outputs[0]
            results = output.claim(0, batch.result_size)
            if running:
                link.finish()
            link.receive(output.memory, 0, batch.result_size)
            link.send(*first)
            if running:
                running[0].deliver(running[1])
            for transfer in transfers:
                link.send(*transfer)
            running = batch, results
        if running:
            link.finish()
            running[0].deliver(running[1])

    def _stage(self, batch: Batch) -> Iterator[tuple[Memory, int, int]]:
        """Copy the pieces into the input buffers by turns, and yield each when it is to be sent."""
        room = self.capacity + HEADROOM
        filled = 0
        for piece in batch.pieces:
            if isinstance(piece, Filler):
                piece.write(self._inputs[0].claim(filled, filled + piece.size))
                filled += piece.size
                continue
            rest = memoryview(piece)
            while rest:
                if filled == room:
                    yield self._swap_inputs(), 0, filled
                    filled = 0
                size = min(len(rest), room - filled)
                self._inputs[0].claim(filled, filled + size)[:] = rest[:size]
                filled, rest = filled + size, rest[size:]
        yield self._swap_inputs(), 0, filled + 15 & -16

    def _swap_inputs(self) -> Memory:
        self._inputs.reverse()
        return self._inputs[1].memory

    def _wipe(self) -> None:
        for buffer in self._buffers:
            buffer.wipe()

    def _free(self) -> None:
        for buffer in self._buffers:
            buffer.memory.free()
