"""The measured process: makes public calls on the stand-in, and reports each event in them."""

from __future__ import annotations

import ctypes
import gc
import sys
import time
from collections.abc import Callable
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import aesha3
from aesha3.bench import libraries
from aesha3.bench.board import calls, stand_in, yardstick

_TRIALS = 25


class Worker:
    def __init__(self, connection: Connection) -> None:
        probe = ctypes.pythonapi  # the process's own symbols, among them those of probe.c
        self._connection = connection
        self._start = probe.probe_start
        self._pause, self._resume = probe.probe_pause, probe.probe_resume
        self._totals = (ctypes.c_int64 * 4).in_dll(probe, "probe_totals")
        self._counting = False
        self._kept: list[object] = []
        """Data and results, so that each result has fresh memory."""

    def event(self, *request: object) -> Any:
        if not self._counting:
            return self._ask(request)
        self._pause()
        answer = self._ask(request)
        self._resume()
        return answer

    def run(self) -> None:
        release, profile, bitfile, names = self._connection.recv()
        real_now = time.monotonic
        stand_in.install(self.event, release, Path(bitfile))
        device = aesha3.open(profile, backend="pynq", bitfile=bitfile)
        self._ask(("opened",))
        gc.freeze()  # a full collection would land on one row by chance
        self._start()
        self._calibrate(real_now)
        for name in names:
            self._measure(calls.CALLS[name], libraries.OnDevice(device))
        self._ask(("done",))

    def _measure(self, call: calls.Call, library: libraries.OnDevice) -> None:
        kept = self._kept
        work = call.prepare(library, min(call.size, calls.LONGEST_WARM_UP))
        kept += [work, *(self._count("warm-up", work) for _ in range(call.warm_ups))]
        if call.size > calls.LONGEST_WARM_UP:
            work = call.prepare(library, call.size)
        kept += [work, *(self._count(call.name, work) for _ in range(call.repeats))]
        self._ask(("result", call.name, calls.fingerprint(kept[-1])))

    def _calibrate(self, real_now: Callable[[], float]) -> None:
        """Run each kind of event, and what a board runs in its place."""
        words, real_words = stand_in.Registers(self.event, 0), memoryview(bytearray(8)).cast("I")
        clock, bo = stand_in.Clock(self.event), stand_in.BufferObject(self.event, 0)
        now, sleep, sync = clock.now, clock.sleep, bo.sync

        def write(registers: Any) -> None:
            registers[1] = 1

        trials: dict[str, Callable[[], object]] = {
            "nothing": lambda: None,
            "yardstick": yardstick.run,
            "read": lambda: words[1],
            "real read": lambda: real_words[1],
            "write": lambda: write(words),
            "real write": lambda: write(real_words),
            "now": lambda: now(),  # noqa: PLW0108
            "real now": lambda: real_now(),  # noqa: PLW0108
            "sleep": lambda: sleep(0),
            "sync": lambda: sync(0, 0, 0),
        }
        for name, trial in trials.items():
            for _ in range(_TRIALS):
                self._count(name, trial)
        self._ask(("calibrated",))

    def _count(self, name: str, work: Callable[[], object]) -> object:
        self._ask(("begin",))
        self._counting = True
        self._resume()
        result = work()
        self._pause()
        self._counting = False
        self._ask(("end", name))
        return result

    def _ask(self, request: tuple[object, ...]) -> Any:
        self._connection.send((self._totals[:], request))
        return self._connection.recv()


if __name__ == "__main__":
    Worker(Connection(int(sys.argv[1]))).run()
