"""A board in time: its CPU charged by the model's constants, beside the simulated IP and DMA."""

from __future__ import annotations

import math
import mmap
from dataclasses import dataclass
from pathlib import Path

from aesha3 import layout
from aesha3.backend import Memory
from aesha3.bench.board.model import MIB
from aesha3.profiles import Profile
from aesha3.sim import SimBackend

CORE_ADDRESS, DMA_ADDRESS = 0x43C0_0000, 0x4040_0000

# AXI DMA's words within a channel's twelve, and its bits.
_CONTROL, _STATUS, _ADDRESS, _LENGTH, _CHANNEL_WORDS = 0, 1, 6, 10, 12
_RESET, _HALTED_OR_IDLE = 0x4, 0x3
# Polls that drain the IP. It has nothing left to do after these, but wait for the CPU.
_DRAINING_POLLS = 16


@dataclass
class Counts:
    """One call's."""

    seconds: float = 0
    asleep: float = 0
    instructions: float = 0
    copied: int = 0
    faults: int = 0
    synced: int = 0
    system_calls: int = 0
    accesses: int = 0
    transfers: int = 0
    sleeps: int = 0
    cycles: int = 0
    """Of the IP, from each transfer's start to its end, with a DMA that never stalls."""


@dataclass
class _Channel:
    first_word: int
    address: int = 0
    size: int = 0
    start: float = 0
    end: float = 0
    """Infinite until the simulator has finished the transfer."""

    @property
    def running(self) -> bool:
        return self.end == math.inf


class Machine:
    """The simulator may run ahead of the CPU, which sees a transfer end only when its time comes.

    Memory is coherent whatever the design says: syncs are counted, and do nothing.
    """

    def __init__(self, profile: Profile, constants: dict[str, float], folder: Path) -> None:
        self._sim = SimBackend(profile)
        assert self._sim.dma
        self._dma = self._sim.dma
        self._constants, self._folder = constants, folder
        self._hz = profile.clock_mhz * 1e6
        self._memory: dict[int, tuple[Memory, mmap.mmap]] = {}
        self._channels = self._send, self._receive = _Channel(0), _Channel(_CHANNEL_WORDS)
        self._time = self._device_time = 0.0
        self._uncounted = 0
        """Cycles since a transfer last started or ended. The IP may only have waited in them."""
        self.counts = Counts()
        self.hurried = True
        """Whether a poll waits for its transfer, which saves polls that nobody measures."""

    @property
    def allocated(self) -> int:
        return self._sim.live_bytes

    def close(self) -> None:
        self._sim.close()

    def compute(self, instructions: float, copied: int, faults: int, system_calls: int) -> None:
        """Charge what the CPU did between two events."""
        counts, each = self.counts, self._constants
        counts.instructions += instructions
        counts.copied += copied
        counts.faults += faults
        counts.system_calls += system_calls
        microseconds = faults * each["fault_us"] + system_calls * each["system_call_us"]
        microseconds += instructions / each["mips"] + copied / MIB * each["copy_ms"] * 1e3
        self._spend(microseconds / 1e6)

    # The stand-in's events.

    def now(self) -> float:
        self.compute(0, 0, 0, system_calls=1)
        return self._time

    def sleep(self, seconds: float) -> None:
        self.counts.sleeps += 1
        self.counts.asleep += seconds
        self._spend(seconds + self._constants["wake_us"] / 1e6)
        self.compute(0, 0, 0, system_calls=1)

    def sync(self, size: int) -> None:
        self.counts.synced += size
        self._spend(size / MIB * self._constants["sync_ms"] / 1e3)
        self.compute(0, 0, 0, system_calls=1)

    def allocate(self, size: int) -> tuple[int, str]:
        memory = self._sim.allocate(size)
        path = self._folder / f"{memory.address:x}.memory"
        with path.open("w+b") as file:
            file.truncate(size)
            self._memory[memory.address] = memory, mmap.mmap(file.fileno(), size)
        return memory.address, str(path)

    def free(self, address: int) -> None:
        self._memory.pop(address)[0].free()
        (self._folder / f"{address:x}.memory").unlink()

    def read(self, block: int, word: int) -> int:
        self._access()
        if block == CORE_ADDRESS:
            if word == layout.CLOCK:
                return int(self._time * self._hz) % 2**32
            return self._sim.core[word]
        index, register = divmod(word, _CHANNEL_WORDS)
        if register != _STATUS:
            return self._dma[word]
        self._catch_up()
        channel = self._channels[index]
        if self.hurried:
            self._time = max(self._time, self._device_time, 0 if channel.running else channel.end)
        return self._dma[word] if channel.end <= self._time else 0

    def write(self, block: int, word: int, value: int) -> None:
        self._access()
        if block == CORE_ADDRESS:
            self._sim.core[word] = value
            return
        index, register = divmod(word, _CHANNEL_WORDS)
        if register == _LENGTH:
            self._start(self._channels[index], value)
            return
        self._dma[word] = value
        if register == _ADDRESS:
            self._channels[index].address = value
        elif register == _CONTROL and value & _RESET:
            self._send.end = self._receive.end = 0

    def _spend(self, seconds: float) -> None:
        self._time += seconds
        self.counts.seconds += seconds

    def _access(self) -> None:
        self.counts.accesses += 1
        self._spend(self._constants["access_us"] / 1e6)

    def _start(self, channel: _Channel, size: int) -> None:
        self._catch_up()
        self.counts.transfers += 1
        self._uncounted = 0
        self._device_time = max(self._device_time, self._time)
        channel.size, channel.start, channel.end = size, self._time, math.inf
        if channel is self._send:
            memory, shared, offset = self._locate(channel.address)
            memory.view[offset : offset + size] = shared[offset : offset + size]
            memory.flush(offset, size)
        self._dma[channel.first_word + _LENGTH] = size
        # The CPU cannot change a send's course, unless its results have nowhere to go.
        while self._send.running and self._receive.running:
            self._run(self._send)
            if self._send.running:
                self._run(self._receive)
        if self._send.running:
            self._run(self._send)

    def _catch_up(self) -> None:
        for _ in range(_DRAINING_POLLS):
            if self._receive.running and (self._device_time < self._time or self.hurried):
                self._run(self._receive)

    def _run(self, channel: _Channel) -> None:
        """Poll the simulator, which runs it until the transfer ends, stalls or has had a while."""
        before = self._sim.clock_cycles
        status = self._dma[channel.first_word + _STATUS]
        cycles = self._sim.clock_cycles - before
        self._uncounted += cycles
        self._device_time += cycles / self._hz
        if status & _HALTED_OR_IDLE:
            self.counts.cycles += self._uncounted
            self._uncounted = 0
            soonest = channel.start + channel.size / self._constants["dma_mb_s"] / 1e6
            channel.end = max(self._device_time, soonest)
            if channel is self._receive:
                if not self._send.running:  # results cannot overtake their jobs
                    channel.end = max(channel.end, self._send.end)
                memory, shared, offset = self._locate(channel.address)
                size = self._dma[channel.first_word + _LENGTH]
                memory.invalidate(offset, size)
                shared[offset : offset + size] = memory.view[offset : offset + size]

    def _locate(self, address: int) -> tuple[Memory, mmap.mmap, int]:
        start = max(each for each in self._memory if each <= address)
        return *self._memory[start], address - start
