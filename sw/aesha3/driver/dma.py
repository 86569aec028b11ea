"""The link over AXI DMA in simple mode (AMD PG021), driven through its registers."""

from __future__ import annotations

from aesha3.backend import Backend, Memory, Registers
from aesha3.driver.core import SETTLED, Core
from aesha3.driver.deadline import WAKING, Deadline
from aesha3.errors import DeviceTimeoutError, DmaError
from aesha3.layout import STATUS

# Word indices.
SEND_CONTROL, SEND_STATUS, SEND_ADDRESS, SEND_LENGTH = 0, 1, 6, 10
RECEIVE_CONTROL, RECEIVE_STATUS, RECEIVE_ADDRESS, RECEIVE_LENGTH = 12, 13, 18, 22

LONGEST_TRANSFER = 1 << 20
"""A killed process's DMA runs on to the end of its transfer, so none is longer."""

RUN, RESET = 0x1, 0x4
HALTED, IDLE = 0x1, 0x2
ERRORS = {0x10: "an internal error", 0x20: "a slave error", 0x40: "a decode error"}
_STATE = HALTED | IDLE | sum(ERRORS)
_SHORT = 4096  # bytes that are not worth a sleep
_FIRST_POLLS = range(4)  # before a deadline is worth setting up
_CHANNELS = {SEND_STATUS: "send", RECEIVE_STATUS: "receive"}


class DmaLink:
    """Implements `aesha3.driver.link.Link`. Addresses must be below 4 GiB."""

    def __init__(self, backend: Backend, registers: Registers, core: Core) -> None:
        self._backend = backend
        self._registers = registers
        self._core = core
        self._now = backend.now
        self._sending = 0
        self._results: tuple[Memory, int, int]
        self._done_at = 0.0
        """When the last long transfer will have ended at the soonest."""
        self.max_transfer = min(backend.max_transfer & -64, LONGEST_TRANSFER)
        self.pace = 0.0

    def start(
        self, memory: Memory, offset: int, size: int, results: tuple[Memory, int, int], /
    ) -> None:
        registers = self._registers
        self._core.transfers += 1
        target, at, length = self._results = results
        registers[RECEIVE_ADDRESS] = target.address + at
        registers[RECEIVE_LENGTH] = length
        if size > self.max_transfer:
            self.send(memory, offset, size)
            return
        memory.flush(offset, size)
        registers[SEND_ADDRESS] = memory.address + offset
        registers[SEND_LENGTH] = self._sending = size
        if self.pace:
            longer = length if length > size else size  # noqa: FURB136 - max() costs a microsecond
            self._done_at = self._now() + longer * self.pace

    def send(self, memory: Memory, offset: int, size: int, /) -> None:
        while size > self.max_transfer:
            self.send(memory, offset, self.max_transfer)
            offset, size = offset + self.max_transfer, size - self.max_transfer
        registers = self._registers
        memory.flush(offset, size)
        if self._sending and registers[SEND_STATUS] & _STATE != IDLE:
            self._wait(SEND_STATUS, self._done_at if self._sending > _SHORT else 0)
        registers[SEND_ADDRESS] = memory.address + offset
        registers[SEND_LENGTH] = self._sending = size
        if size > _SHORT:
            self._done_at = self._now() + size * self.pace

    def finish(self) -> None:
        memory, offset, size = self._results
        registers = self._registers
        if registers[RECEIVE_STATUS] & _STATE != IDLE:
            self._wait(RECEIVE_STATUS, self._done_at)
        # A failed read still sends beats, so complete results do not prove a good send.
        if registers[SEND_STATUS] & _STATE != IDLE:
            self._wait(SEND_STATUS, 0)
        if self._core.registers[STATUS] & SETTLED != self._core.healthy:  # cheaper than the call
            self._core.check()
        if registers[RECEIVE_LENGTH] != size:
            self._check_length(size)
        self._sending = 0
        memory.invalidate(offset, size)

    def stop(self) -> None:
        # The DMA goes first, because it may send junk as it shuts down; and last, because it takes
        # a few of the IP's stale beats even while halted.
        try:
            self._reset_channels()
        finally:
            self._core.reset()
        self._reset_channels()

    def reset(self) -> None:
        self._sending, self._done_at = 0, 0
        self.stop()
        registers = self._registers
        # The high address words, which a DMA with 32 address bits ignores.
        registers[SEND_ADDRESS + 1] = registers[RECEIVE_ADDRESS + 1] = 0
        registers[SEND_CONTROL] = registers[RECEIVE_CONTROL] = RUN
        deadline = Deadline(self._backend, 0)
        while (registers[SEND_STATUS] | registers[RECEIVE_STATUS]) & HALTED:
            if deadline.passed():
                raise DeviceTimeoutError(f"timed out: the DMA did not start ({self._statuses()})")

    def _reset_channels(self) -> None:
        self._registers[SEND_CONTROL] = RESET
        deadline = Deadline(self._backend, 0)
        while (self._registers[SEND_CONTROL] | self._registers[RECEIVE_CONTROL]) & RESET:
            if deadline.passed():
                raise DeviceTimeoutError("timed out: the DMA did not finish its reset")

    def _wait(self, status_word: int, soonest: float) -> None:
        if (nap := soonest - self._now() - WAKING) > WAKING / 2:
            self._backend.sleep(nap)
        for _ in _FIRST_POLLS:
            if self._registers[status_word] & _STATE == IDLE:
                return
        # The device may still hold earlier transfers' jobs, which a short one has to wait for.
        deadline = Deadline(self._backend, self._sending + self._results[2])
        while self._registers[status_word] & _STATE != IDLE:
            self._check_channels()
            if deadline.passed():
                self._core.check()
                # An early TLAST ends the receive, and the send then backs up.
                if self._registers[RECEIVE_STATUS] & IDLE:
                    self._check_length(self._results[2])
                raise DeviceTimeoutError(
                    f"timed out waiting for the DMA to {_CHANNELS[status_word]} "
                    f"({self._statuses()})"
                )

    def _check_length(self, size: int) -> None:
        if (received := self._registers[RECEIVE_LENGTH]) != size:
            self._core.check_session()
            raise DmaError(f"the DMA received {received} bytes, not {size} ({self._statuses()})")

    def _check_channels(self) -> None:
        for status_word, channel in _CHANNELS.items():
            status = self._registers[status_word]
            for bit, error in ERRORS.items():
                if status & bit:
                    # After a reset the IP takes data for jobs, whose results can overrun the DMA.
                    self._core.check_session()
                    raise DmaError(f"the DMA's {channel} channel has {error} ({self._statuses()})")
            if status & HALTED:
                self._core.check()
                raise DmaError(f"the DMA's {channel} channel has halted ({self._statuses()})")

    def _statuses(self) -> str:
        return ", ".join(
            f"{channel} status {self._registers[word]:#x}" for word, channel in _CHANNELS.items()
        )
