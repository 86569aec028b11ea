"""The link through the register window, for designs with no DMA. The CPU moves every word."""

from __future__ import annotations

from aesha3 import layout
from aesha3.backend import Backend, Memory
from aesha3.driver.core import Core
from aesha3.driver.deadline import Deadline
from aesha3.errors import DeviceError, DeviceTimeoutError

_UNIT_WORDS = 4
_NOTHING = memoryview(b"").cast("I")


class WindowLink:
    """Implements `aesha3.driver.link.Link`."""

    def __init__(self, backend: Backend, core: Core) -> None:
        self._backend = backend
        self._core = core
        self._unfilled = _NOTHING
        self.max_transfer = 1 << 20
        self.pace = 0.0

    def start(
        self, memory: Memory, offset: int, size: int, results: tuple[Memory, int, int], /
    ) -> None:
        self._core.transfers += 1
        target, at, length = results
        self._unfilled = target.view[at : at + length].cast("I")
        self.send(memory, offset, size)

    def send(self, memory: Memory, offset: int, size: int, /) -> None:
        self._move(memory.view[offset : offset + size].cast("I"), to_the_end=False)

    def finish(self) -> None:
        self._move(_NOTHING, to_the_end=True)
        self._core.check()
        if layout.WINDOW_LEVEL_READY.get(self._core.registers[layout.WINDOW_LEVEL]):
            raise DeviceError("the device gave more bytes than its jobs asked for")

    def stop(self) -> None:
        self._core.reset()

    def reset(self) -> None:
        self._unfilled = _NOTHING
        self.stop()

    def _move(self, unsent: memoryview, *, to_the_end: bool) -> None:
        """Write and read by turns, since a full output queue stops the input."""
        registers = self._core.registers
        deadline = None
        while unsent or (to_the_end and self._unfilled):
            level = registers[layout.WINDOW_LEVEL]
            writes = unsent[: _UNIT_WORDS * layout.WINDOW_LEVEL_ROOM.get(level)]
            reads = self._unfilled[: _UNIT_WORDS * layout.WINDOW_LEVEL_READY.get(level)]
            for word in writes:
                registers[layout.WINDOW_IN] = word
            for index in range(len(reads)):
                reads[index] = registers[layout.WINDOW_OUT]
            unsent, self._unfilled = unsent[len(writes) :], self._unfilled[len(reads) :]
            if writes or reads:
                deadline = None
                continue
            self._core.check()
            deadline = deadline or Deadline(self._backend, 0)
            if deadline.passed():
                raise DeviceTimeoutError("timed out waiting for the register window")
