"""What the transport needs from a board or the simulator: register words and DMA memory."""

from __future__ import annotations

from typing import Protocol

from aesha3.profiles import Profile


class Registers(Protocol):
    """A block of 32-bit registers, indexed by word (byte offset / 4)."""

    def __getitem__(self, word: int, /) -> int: ...

    def __setitem__(self, word: int, value: int, /) -> None: ...


class Memory(Protocol):
    """Contiguous memory that the DMA can reach. The CPU sees it through a cache."""

    view: memoryview
    """The CPU's side, as writable bytes."""

    address: int
    """The DMA's address of byte 0, a multiple of 64."""

    def flush(self, offset: int, size: int, /) -> None:
        """Show the CPU's writes to the DMA. May cover more than is asked."""

    def invalidate(self, offset: int, size: int, /) -> None:
        """Show the DMA's writes to the CPU. May cover more than is asked."""

    def free(self) -> None:
        """Give the memory back. A second call does nothing."""


class Backend(Protocol):
    """One instance of the IP, with the AXI DMA that feeds it."""

    name: str
    """``"sim"`` or ``"pynq"``."""

    @property
    def profile(self) -> Profile | None:
        """None for a design that is none of ours."""

    core: Registers

    dma: Registers | None
    """None where the design has no DMA, and jobs go through the register window."""

    max_transfer: int
    """The most bytes that the DMA's length registers hold."""

    clock_hz: float
    """The IP's clock, or an upper bound where that is not known."""

    dma_rate: float
    """The most bytes a second that the DMA can move each way."""

    sessions: range
    """The values for RESET.session that no other process can have."""

    def acquire(self) -> None:
        """Take the board for one call, or raise `DeviceTimeoutError` and name who has it."""

    def release(self) -> None:
        """Give the board back. Does nothing if this back end does not hold it."""

    def allocate(self, size: int, /) -> Memory:
        """Return zeroed DMA memory, or raise `MemoryError`."""

    def adopt(self, view: memoryview, /) -> tuple[Memory, int] | None:
        """Return the platform's own DMA buffer that holds a view, and the view's offset in it."""

    def confirm_loaded(self) -> None:
        """Raise `DeviceError`, with no register access, if the design is known to have gone."""

    def measure_clock(self) -> float | None:
        """Return the IP's clock in MHz, or None where it has no real one."""

    def now(self) -> float:
        """Return the device's time in seconds, against which deadlines are set."""

    def sleep(self, seconds: float, /) -> None:
        """Give the CPU back, with the GIL released."""

    def patience(self, size: int, /) -> float:
        """Return how many seconds of `now` a healthy device may take to move `size` bytes."""

    def close(self) -> None:
        """Release the device. A second call does nothing."""
