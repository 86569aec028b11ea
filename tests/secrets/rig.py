"""Drives the simulated IP with no driver, so that it can be stopped and reset in any cycle."""

import numpy as np

from aesha3 import layout
from aesha3.driver import dma
from aesha3.driver.core import Core
from aesha3.sim import SimBackend
from batches import Batch

WIPE_CYCLES = 64


class Rig:
    def __init__(self, profile, link):
        self.sim = SimBackend(profile)
        self.capabilities = Core(self.sim).capabilities
        self.has_aes = "ecb" in self.capabilities.algorithms
        self.decrypts = "inverse_cipher" in self.capabilities.algorithms
        self._window = link == "window"
        self._first_snapshot = self.sim.snapshot()
        self.reset("soft")

    def batch(self, rng, jobs):
        """Return that many random jobs, of the kinds that the design has."""
        return Batch(rng, self.capabilities).any_jobs(jobs)

    def feed(self, jobs, cycles, *, collect=True):
        """Offer jobs for that many cycles. Return the results so far, if they are collected.

        Zeros at their end are left off.
        """
        return (self._by_window if self._window else self._by_dma)(jobs, cycles, collect)

    def reset(self, kind):
        """Reset and wait out the wipe, with no register read that might tidy up after it."""
        if kind == "hard":
            self.sim.hard_reset()
        else:
            self.sim.dma[dma.SEND_CONTROL] = dma.RESET
            self.sim.core[layout.RESET] = layout.RESET_WINDOW.put(self._window)
        self.sim.run(WIPE_CYCLES)

    def fault(self):
        return layout.STATUS_FAULT.get(self.sim.core[layout.STATUS])

    def differences(self, other):
        """Return the offsets at which two models differ, but for pointers and padding.

        Those differ between any two models, and are known by never changing in either.
        """
        snapshots = [(rig.sim.snapshot(), rig._first_snapshot) for rig in (self, other)]
        (a, first_a), (b, first_b) = [
            [np.frombuffer(s, np.uint8) for s in two] for two in snapshots
        ]
        return np.flatnonzero((a != b) & ((a != first_a) | (b != first_b))).tolist()

    def _by_dma(self, jobs, cycles, collect):
        source, target = self.sim.allocate(len(jobs)), self.sim.allocate(1 << 16)
        source.view[:] = jobs
        source.flush(0, len(jobs))
        registers = self.sim.dma
        registers[dma.SEND_CONTROL] = registers[dma.RECEIVE_CONTROL] = dma.RUN
        if collect:
            registers[dma.RECEIVE_ADDRESS] = target.address
            registers[dma.RECEIVE_LENGTH] = len(target.view)
        registers[dma.SEND_ADDRESS] = source.address
        registers[dma.SEND_LENGTH] = len(jobs)
        self.sim.run(cycles)
        return self.sim.dma_contents()[target.address].rstrip(b"\0")

    def _by_window(self, jobs, cycles, collect):
        core, unsent, results = self.sim.core, memoryview(jobs).cast("I"), b""
        # The window moves a word in several cycles, so it is given longer.
        end = self.sim.clock_cycles + 4 * cycles
        while self.sim.clock_cycles < end:
            level = core[layout.WINDOW_LEVEL]
            if layout.WINDOW_LEVEL_ROOM.get(level):
                for word in unsent[:4]:
                    core[layout.WINDOW_IN] = word
                unsent = unsent[4:]
            if collect and layout.WINDOW_LEVEL_READY.get(level):
                for _ in range(4):
                    results += core[layout.WINDOW_OUT].to_bytes(4, "little")
        return results.rstrip(b"\0")
