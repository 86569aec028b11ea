"""Runs batches through fixed buffers, one call at a time, and recovers from faults."""

from __future__ import annotations

import contextlib
import copy
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from aesha3.backend import Backend, Memory
from aesha3.driver.batch import Batch, Filler, Region
from aesha3.driver.core import Core, Counters
from aesha3.driver.dma import DmaLink
from aesha3.driver.link import Link
from aesha3.driver.turns import Turns
from aesha3.driver.user_memory import LINE, DeviceBuffer, UserMemory
from aesha3.driver.window import WindowLink
from aesha3.errors import DeviceError

SMALL = 15 * 1024
"""The most that `Transport.exchange` takes or gives."""

HEADROOM = 512
"""Room in an input buffer, beyond `Transport.capacity`, for a header and a key or context."""

# Python's cost for each chunk falls with its size, and from 1 MiB copies leave the CPU's cache.
_CAPACITY = 768 * 1024
_CLOSED = "the device is closed"
_ZEROS = memoryview(bytes(_CAPACITY + HEADROOM))

Result = TypeVar("Result")


class _Buffer:
    """DMA memory that remembers how much of it needs wiping."""

    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.used = 0

    def claim(self, start: int, stop: int) -> memoryview:
        self.used = max(self.used, stop)
        return self.memory.view[start:stop]

    def wipe(self) -> None:
        if used := self.used:
            self.blank(used)
            self.used = 0

    def blank(self, size: int) -> None:
        # The flush also leaves no dirty cache line to fall on a later result.
        self.memory.view[:size] = _ZEROS[:size]
        self.memory.flush(0, size)


class Transport:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self.turns = Turns()
        self._refusal: str | None = None
        self._needs_reset = True
        self._closing = False
        self.core = Core(backend)
        self._link: Link = WindowLink(backend, self.core)
        self.user_memory = UserMemory(backend)
        self.max_transfer = backend.max_transfer & -LINE
        self.capacity = _CAPACITY
        """The most payload that one buffer holds, and the most results that one batch may have."""
        if backend.dma is not None:
            if self.max_transfer < SMALL + HEADROOM:
                raise DeviceError(
                    f"the DMA moves at most {backend.max_transfer} bytes at a time; "
                    "give its length register 14 bits or more"
                )
            self._link = DmaLink(backend, backend.dma, self.core)
            self.capacity = min(_CAPACITY, self.max_transfer - HEADROOM)
        self._buffers: list[_Buffer] = []
        self._prepare()

        # Newer PYNQs sync a whole allocation whatever is asked, so small calls have their own.
        sizes = (2 * SMALL, *[self.capacity + HEADROOM] * 2, *[self.capacity] * 2)
        try:
            self._buffers.extend(_Buffer(backend.allocate(size)) for size in sizes)
        except MemoryError as error:
            self._free()
            raise DeviceError(f"the driver has no memory for its buffers: {error}") from error
        self._small = self._buffers[0]
        self._inputs, self._outputs = self._buffers[1:3], self._buffers[3:]
        self._filled = 0

    def exchange(self, jobs: bytes, result_size: int) -> bytes:
        """Run one batch whose jobs and results are at most `SMALL`. Neither needs its padding."""
        length = len(jobs)
        # The results start a cache line of their own.
        start = length + 63 & -64
        received = result_size + 15 & -16
        link, buffer = self._link, self._small
        memory = buffer.memory
        try:
            with self.turns.take():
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
                    if self._closing:  # which has wiped them
                        raise DeviceError(_CLOSED)
                    buffer.wipe()
                    self._needs_reset = False
                except BaseException:
                    self._abandon()
                    raise
                finally:
                    if self._needs_reset:  # the recovery failed, or was itself interrupted
                        self._abandon()
        finally:
            if self._closing:
                self.close()
        return results

    def run(self, batches: Iterable[Batch]) -> None:
        """Run batches in order. Each is prepared, and the one before it delivered, meanwhile."""
        self._in_turn(self._run, batches)

    def allocate(self, size: int) -> DeviceBuffer:
        return self._in_turn(self.user_memory.allocate, size)

    def counters(self) -> Counters:
        return self._in_turn(self._counters)

    def measure_clock(self) -> float | None:
        return self._in_turn(self._backend.measure_clock)

    def close(self) -> None:
        """Wipe the device and free the buffers. Later calls are refused.

        From a signal handler in the middle of a call, it stops the device and wipes the keys. That
        call then fails, unless its results are in, and does the rest as it ends.
        """
        if self.turns.is_mine():
            self._closing = self._refusal is None
            if self._closing:
                self._stop()
                for buffer in (self._small, *self._inputs):
                    buffer.blank(len(buffer.memory.view))
            return
        with self.turns.take():
            if self._refusal is None:
                self._needs_reset, self._refusal, self._closing = True, _CLOSED, False
                try:
                    self._stop()
                finally:
                    for buffer in self._buffers:
                        buffer.blank(len(buffer.memory.view))
                    self._free()
                    self._backend.close()

    def disown(self) -> None:
        """Refuse all use, and touch nothing: this is a forked copy of a transport still in use."""
        self.turns = Turns()
        self._needs_reset = True
        self._refusal = "the device was opened before fork() and belongs to the parent process"

    def closed_copy(self) -> Transport:
        """Return a transport that refuses all use, for a user who leaves this one to others."""
        closed = copy.copy(self)
        closed._needs_reset, closed._refusal = True, self._refusal or _CLOSED
        closed.turns, closed._closing = Turns(), False
        return closed

    def _in_turn(self, work: Callable[..., Result], *arguments: object) -> Result:
        try:
            with self.turns.take():
                if self._refusal:
                    raise DeviceError(self._refusal)
                return work(*arguments)
        finally:
            if self._closing:
                self.close()

    def _run(self, batches: Iterable[Batch]) -> None:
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
        finally:
            if self._needs_reset:  # the recovery failed, or was itself interrupted
                self._abandon()

    def _counters(self) -> Counters:
        if self._needs_reset or not self.core.is_healthy():
            self._prepare()
        return self.core.counters()

    def _stop(self) -> None:
        """Reset the DMA and the IP, unless another design has taken their place."""
        try:
            self.core.confirm_design()
        except DeviceError:
            return
        try:
            self._link.stop()
        finally:
            self.core.disown()

    def _prepare(self) -> None:
        if self._refusal:
            raise DeviceError(self._refusal)
        self._reset()

    def _reset(self) -> None:
        self._needs_reset = True
        self.core.confirm_design()
        self._link.reset()
        # A DMA that an earlier recovery could not stop may have written since the last wipe.
        for buffer in self._buffers:
            buffer.used = len(buffer.memory.view)
        self._wipe()
        self._needs_reset = self._refusal is not None

    def _abandon(self) -> None:
        """Stop the DMA and wipe. If that fails too, the next call tries again and says why."""
        try:
            with contextlib.suppress(DeviceError):
                self._reset()
        finally:
            self._wipe()

    def _stream(self, batches: Iterable[Batch]) -> None:
        link = self._link
        running: tuple[Batch, memoryview] | None = None
        for batch in batches:
            transfers = self._stage(batch)
            first = next(transfers)
            if running:
                link.finish()
            if batch.into:
                # PYNQ invalidates a whole allocation, so the CPU's writes to it must come first.
                if running:
                    running[0].deliver(running[1])
                    running = None
                memory, offset, size = batch.into
                memory.flush(offset, size)
                results = memory.view[offset : offset + size]
            else:
                self._outputs.reverse()
                memory, offset = self._outputs[0].memory, 0
                results = self._outputs[0].claim(0, batch.result_size)
            link.receive(memory, offset, batch.result_size)
            link.send(*first)
            if running:
                running[0].deliver(running[1])
            for transfer in transfers:
                link.send(*transfer)
            running = batch, results
        if running:
            link.finish()
            running[0].deliver(running[1])

    def _stage(self, batch: Batch) -> Iterator[Region]:
        """Yield each transfer when it is to be sent, copying into the input buffers by turns."""
        self._filled = 0
        for piece in batch.pieces:
            if isinstance(piece, Filler):
                if self._filled + piece.size > self.capacity + HEADROOM:
                    yield self._hand_over()
                piece.write(self._claim(piece.size))
                continue
            rest = memoryview(piece)
            found = self.user_memory.locate(rest)
            # Every transfer is whole units, since the IP ignores TKEEP.
            if found and (self._filled + found[0]) % 16 == 0:
                head, (memory, offset, size) = found
                yield from self._copy(rest[:head])
                if self._filled:
                    yield self._hand_over()
                for start in range(0, size, self.max_transfer):
                    yield Region(memory, offset + start, min(self.max_transfer, size - start))
                rest = rest[head + size :]
            yield from self._copy(rest)
        if self._filled:
            yield self._hand_over()

    def _copy(self, data: memoryview) -> Iterator[Region]:
        while (room := self.capacity + HEADROOM - self._filled) < len(data):
            self._claim(room)[:] = data[:room]
            yield self._hand_over()
            data = data[room:]
        self._claim(len(data))[:] = data

    def _claim(self, size: int) -> memoryview:
        self._filled += size
        return self._inputs[0].claim(self._filled - size, self._filled)

    def _hand_over(self) -> Region:
        size, self._filled = self._filled + 15 & -16, 0
        self._inputs.reverse()
        return Region(self._inputs[1].memory, 0, size)

    def _wipe(self) -> None:
        for buffer in self._buffers:
            buffer.wipe()

    def _free(self) -> None:
        for buffer in self._buffers:
            buffer.memory.free()
