"""The back end over the simulator's C API, ``hw/sim/aesha3_sim.h``, with controls for tests."""

from __future__ import annotations

import ctypes
import functools
import math
import os
import time
import weakref
from collections.abc import Collection, Sequence
from ctypes import c_bool, c_char_p, c_double, c_int, c_size_t, c_uint, c_uint32, c_uint64, c_void_p
from enum import IntEnum
from pathlib import Path
from typing import Any

from aesha3.backend import Memory, Registers
from aesha3.driver import dma as axi_dma
from aesha3.errors import DeviceError, ToolError
from aesha3.profiles import Profile
from aesha3.sim import build

_REGISTER_WORDS = 1024

# For each function that takes a simulator: its result, then its other arguments.
_PROTOTYPES: dict[str, tuple[Any, ...]] = {
    "close": (None,),
    "take_violation": (c_char_p,),
    "core_read": (c_uint32, c_uint32),
    "core_write": (None, c_uint32, c_uint32),
    "dma_read": (c_uint32, c_uint32),
    "dma_write": (None, c_uint32, c_uint32),
    "allocate": (c_uint32, c_size_t),
    "free": (None, c_uint32),
    "flush": (c_bool, c_uint32, c_void_p, c_size_t),
    "invalidate": (c_bool, c_uint32, c_void_p, c_size_t),
    "peek": (c_bool, c_uint32, c_void_p, c_size_t),
    "run": (None, c_uint64),
    "cycles": (c_uint64,),
    "irq": (c_bool,),
    "stall": (None, c_int, c_double, c_uint),
    "inject": (None, c_int, c_int, c_uint64),
    "hard_reset": (None, c_uint64, c_bool),
    "snapshot": (c_size_t, c_void_p, c_size_t),
    "start_trace": (c_bool, c_char_p, c_uint64),
    "stop_trace": (c_int,),
}


class Channel(IntEnum):
    SEND = 0
    """MM2S: memory to the IP."""
    RECEIVE = 1
    """S2MM: the IP to memory."""


class Fault(IntEnum):
    NONE = 0
    INTERNAL_ERROR = 1
    SLAVE_ERROR = 2
    DECODE_ERROR = 3
    HANG = 4
    """The channel moves nothing more until the DMA is reset."""
    DROP_TLAST = 5
    """The next beat that has TLAST loses it."""
    EARLY_TLAST = 6
    """The next beat that lacks TLAST gains it."""


class ViolationError(DeviceError):
    """The IP broke a bus rule or an assertion, or the DMA was used in an undefined way."""


class _Functions(dict[str, Any]):
    """A library's functions, each bound at its first use. Only some libraries can trace."""

    def __init__(self, library: ctypes.PyDLL) -> None:
        self._library, self["open"] = library, library["aesha3_sim_open"]
        self["open"].restype, self["open"].argtypes = c_void_p, (c_uint, c_uint32)

    def __missing__(self, name: str) -> Any:
        function, (result, *arguments) = self._library[f"aesha3_sim_{name}"], _PROTOTYPES[name]
        function.restype, function.argtypes = result, (c_void_p, *arguments)
        self[name] = function
        return function


@functools.cache
def _load(path: Path) -> dict[str, Any]:
    try:
        # PyDLL keeps the GIL, so neither a finaliser's free() nor a fork() can land inside a call.
        library = ctypes.PyDLL(str(path))
    except OSError as error:
        raise ToolError(f"cannot load the simulator: {error}; delete {path.parent}") from None
    return _Functions(library)


class _Simulator:
    """One instance of the C simulator."""

    def __init__(self, library: Path, length_bits: int, seed: int) -> None:
        self._functions = _load(library)
        self._handle = self._functions["open"](length_bits, seed)
        self.close = weakref.finalize(self, self._functions["close"], self._handle)
        self.close.atexit = False  # others' exit handlers may still need the device
        self.accesses = self.earlier_cycles = 0
        self.allocations: dict[int, int] = {}
        self.memories: weakref.WeakValueDictionary[int, _Memory] = weakref.WeakValueDictionary()
        self.violations: list[str] = []

    def take_over(self, old: _Simulator) -> None:
        """Take another's memory and totals, and close it."""
        self.accesses, self.violations = old.accesses, old.violations
        self.earlier_cycles = old.earlier_cycles + old.call("cycles")
        for memory in list(old.memories.values()):
            memory.move_to(self)
        old.close()

    def call(self, name: str, *arguments: object) -> int:
        if not self.close.alive:
            raise DeviceError("the simulator is closed")
        result: int = self._functions[name](self._handle, *arguments)
        if violation := self._functions["take_violation"](self._handle):
            self.violations.append(violation.decode())
            raise ViolationError(self.violations[-1])
        return result


class _Registers:
    def __init__(self, simulator: _Simulator, block: str) -> None:
        self.simulator = simulator
        self._read, self._write = f"{block}_read", f"{block}_write"

    def __getitem__(self, word: int, /) -> int:
        return self._access(self._read, word)

    def __setitem__(self, word: int, value: int, /) -> None:
        if not 0 <= value < 2**32:
            raise OverflowError("a register holds 32 bits")
        self._access(self._write, word, value)

    def _access(self, function: str, word: int, *value: int) -> int:
        if not 0 <= word < _REGISTER_WORDS:
            raise IndexError(f"there is no register at word {word}")
        self.simulator.accesses += 1
        return self.simulator.call(function, 4 * word, *value)


class _Memory:
    """The CPU's side is a `bytearray`, so views of it outlive `free` safely."""

    def __init__(self, simulator: _Simulator, address: int, size: int) -> None:
        self.view = memoryview(bytearray(size))
        self._first_byte: ctypes.c_char | None = ctypes.c_char.from_buffer(self.view.obj)
        self._size = size
        self._place(simulator, address)

    def move_to(self, simulator: _Simulator) -> None:
        """Take a new address there. The CPU's side stays where it is, and the DMA's gets a copy."""
        if (first_byte := self._first_byte) is not None:
            address = simulator.call("allocate", self._size)
            simulator.call("flush", address, ctypes.byref(first_byte), self._size)
            self._place(simulator, address)

    def _place(self, simulator: _Simulator, address: int) -> None:
        simulator.allocations[address], simulator.memories[address] = self._size, self
        self._simulator, self.address = simulator, address

    def flush(self, offset: int, size: int, /) -> None:
        self.synchronise("flush", offset, size)

    def invalidate(self, offset: int, size: int, /) -> None:
        self.synchronise("invalidate", offset, size)

    def free(self) -> None:
        if self._first_byte is not None and self._simulator.close.alive:
            del self._simulator.allocations[self.address], self._simulator.memories[self.address]
            self._simulator.call("free", self.address)
        self._first_byte = None

    def synchronise(self, function: str, offset: int, size: int) -> None:
        if self._first_byte is None:
            raise ValueError(f"cannot {function} DMA memory that has been freed")
        if not 0 <= offset <= offset + size <= self._size:
            raise ValueError(f"cannot {function} {size} bytes at {offset} of {self._size}")
        cpu = ctypes.byref(self._first_byte, offset)
        self._simulator.call(function, self.address + offset, cpu, size)


class _CoherentDma(_Registers):
    """A DMA whose `channels` see the CPU's side of memory, as through a Zynq-7000's ACP.

    A send takes what the CPU has as it starts. Results show once a status says that they are in.
    """

    def __init__(self, simulator: _Simulator, channels: Collection[Channel]) -> None:
        super().__init__(simulator, "dma")
        self._channels = channels
        self._addresses = {axi_dma.SEND_ADDRESS: 0, axi_dma.RECEIVE_ADDRESS: 0}
        self._receiving = 0, 0

    def __getitem__(self, word: int, /) -> int:
        value = super().__getitem__(word)
        if word == axi_dma.RECEIVE_STATUS and value & (axi_dma.IDLE | axi_dma.HALTED):
            self._show_results()
        return value

    def __setitem__(self, word: int, value: int, /) -> None:
        if word in self._addresses:
            self._addresses[word] = value
        elif word == axi_dma.SEND_LENGTH and Channel.SEND in self._channels:
            self._snoop("flush", self._addresses[axi_dma.SEND_ADDRESS], value)
        elif word == axi_dma.RECEIVE_LENGTH and Channel.RECEIVE in self._channels:
            self._receiving = self._addresses[axi_dma.RECEIVE_ADDRESS], value
            self._snoop("flush", *self._receiving)
        elif word in (axi_dma.SEND_CONTROL, axi_dma.RECEIVE_CONTROL) and value & axi_dma.RESET:
            self._show_results()
        super().__setitem__(word, value)

    def _show_results(self) -> None:
        receiving, self._receiving = self._receiving, (0, 0)
        self._snoop("invalidate", *receiving)

    def _snoop(self, function: str, address: int, size: int) -> None:
        for start, memory in list(self.simulator.memories.items()):
            if 0 <= (offset := address - start) < len(memory.view):
                memory.synchronise(function, offset, min(size, len(memory.view) - offset))


class SimBackend:
    """A profile's RTL behind a model of AXI DMA. Implements `aesha3.backend.Backend`.

    The clock runs only during accesses to the IP's registers, polls of the DMA's, and `run`.
    `seed` fixes the start-up value of every RTL register, the junk on idle buses and the stalls.
    `rtl` replaces the packaged sources with others that have the same top level.
    `flags` go to Verilator, after the usual ones.
    The DMA's `coherent` channels need no flush or invalidate.
    """

    name = "sim"
    dma_rate = math.inf
    sessions = range(1, 2**16)

    def __init__(
        self,
        profile: Profile,
        *,
        length_bits: int = 26,
        dma: bool = True,
        coherent: Collection[Channel] = (),
        seed: int = 0,
        rtl: Sequence[Path] | None = None,
        flags: Sequence[str] = (),
    ) -> None:
        if not 8 <= length_bits <= 26:
            raise ValueError(f"AXI DMA's length registers have 8 to 26 bits, not {length_bits}")
        self.library = functools.partial(build.library, profile.parameters, rtl, flags)
        self._open = functools.partial(_Simulator, length_bits=length_bits, seed=seed)
        self._simulator = self._open(self.library())
        self._stalls = 0.0, 0.0, 1
        self.is_tracing = False
        self._refuse_allocation: int | None = None
        self.profile = profile
        self.core: Registers = _Registers(self._simulator, "core")
        self.dma: Registers | None = _Registers(self._simulator, "dma") if dma else None
        if dma and coherent:
            self.dma = _CoherentDma(self._simulator, coherent)
        self.max_transfer: int = 2**length_bits - 1
        self.clock_hz: float = profile.clock_mhz * 1e6

    def acquire(self) -> None:
        pass

    def release(self) -> None:
        pass

    def allocate(self, size: int, /) -> Memory:
        if size < 1:
            raise ValueError(f"cannot allocate {size} bytes of DMA memory")
        refuse = self._refuse_allocation == 0
        self._refuse_allocation = self._refuse_allocation - 1 if self._refuse_allocation else None
        if refuse or size >= 2**32 or not (address := self._simulator.call("allocate", size)):
            raise MemoryError(f"cannot allocate {size} bytes of DMA memory")
        return _Memory(self._simulator, address, size)

    def confirm_loaded(self) -> None:
        pass

    def measure_clock(self) -> None:
        return None

    def adopt(self, view: memoryview, /) -> None:
        return None

    def now(self) -> float:
        # Accesses take time too, so a loop that polls without running the clock still times out.
        return self._seconds(self.clock_cycles + self.register_accesses)

    def sleep(self, seconds: float, /) -> None:
        time.sleep(0)  # its clock runs only while it is polled

    def patience(self, size: int, /) -> float:
        return self._seconds(100_000 + 64 * size)

    def close(self) -> None:
        self._simulator.close()
        self._simulator.allocations.clear()

    def move_to(self, library: Path) -> None:
        """Go on with a design just out of reset, from another build. DMA memory comes along."""
        simulator = self._open(library)
        simulator.take_over(self._simulator)
        self._simulator = simulator
        for block in (self.core, self.dma):
            if isinstance(block, _Registers):
                block.simulator = simulator
        send, receive, longest = self._stalls
        self.stall(send, receive, longest=longest)

    def start_trace(self, path: Path) -> None:
        """Start to record, at the profile's clock. The library must have been built to trace."""
        if not self._simulator.call("start_trace", os.fsencode(path), round(5e11 / self.clock_hz)):
            raise OSError(f"cannot write a trace to {str(path)!r}")
        self.is_tracing = True

    def stop_trace(self, path: Path) -> None:
        self.is_tracing = False
        if error := self._simulator.call("stop_trace"):
            raise OSError(error, os.strerror(error), str(path))

    def _seconds(self, cycles: int) -> float:
        return cycles / self.clock_hz

    # The rest is for tests.

    @property
    def clock_cycles(self) -> int:
        """All cycles simulated so far."""
        return self._simulator.earlier_cycles + self._simulator.call("cycles")

    @property
    def register_accesses(self) -> int:
        """Reads and writes so far, of the IP's registers and the DMA's."""
        return self._simulator.accesses

    @property
    def live_bytes(self) -> int:
        """DMA memory that is allocated."""
        return sum(self._simulator.allocations.values())

    @property
    def violations(self) -> list[str]:
        """The message of each `ViolationError` so far, even if the driver recovered from it."""
        return list(self._simulator.violations)

    @property
    def irq(self) -> bool:
        """The IP's interrupt output."""
        return bool(self._simulator.call("irq"))

    def dma_contents(self) -> dict[int, bytes]:
        """Return the DMA's side of each allocation, by address."""
        contents = {}
        for address, size in self._simulator.allocations.copy().items():
            copy = ctypes.create_string_buffer(size)
            self._simulator.call("peek", address, copy, size)
            contents[address] = copy.raw
        return contents

    def snapshot(self) -> bytes:
        """Return the model's whole memory: every register, RAM and port of the IP, unnamed."""
        copy = ctypes.create_string_buffer(self._simulator.call("snapshot", None, 0))
        self._simulator.call("snapshot", copy, len(copy))
        return copy.raw

    def run(self, cycles: int) -> None:
        self._simulator.call("run", max(cycles, 0))

    def stall(self, send: float = 0, receive: float = 0, *, longest: int = 1) -> None:
        """Stall each stream for that share of cycles, in random spells of up to `longest`.

        A share of 1 stalls it for ever, through resets. ``stall()`` ends all stalls.
        """
        self._stalls = send, receive, longest
        self._simulator.call("stall", Channel.SEND, send, longest)
        self._simulator.call("stall", Channel.RECEIVE, receive, longest)

    def inject(self, channel: Channel, fault: Fault, *, after_beats: int = 0) -> None:
        """Arm one fault to strike once, when the channel has moved that many more beats."""
        self._simulator.call("inject", Channel(channel), Fault(fault), after_beats)

    def hard_reset(self, *, after_cycles: int = 0, dma: bool = True) -> None:
        """Pulse the reset of the IP and, as reloading the bitstream would, of the DMA."""
        self._simulator.call("hard_reset", after_cycles, dma)

    def fail_allocation(self, *, after: int = 0) -> None:
        """Make one allocation fail, once `after` more have succeeded."""
        self._refuse_allocation = after
