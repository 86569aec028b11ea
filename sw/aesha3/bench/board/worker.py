"""The measured process: makes public calls on the stand-in, and reports each event in them."""

from __future__ import annotations

import ctypes
import gc
import sys
import time
from collections.abc import Callable, Iterator
from itertools import chain, repeat
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import aesha3
from aesha3.bench import libraries
from aesha3.bench.board import calls, stand_in, yardstick
from aesha3.bench.board.calls import Work

Request = tuple[object, ...]

_TRIALS = 25
# Sizes and times. Python specialises code as it runs, and a long call grows the heap.
_WARM_UPS = ((2**16, 9), (2**20, 1))
# glibc's own first value. Left to rise, it would make a row depend on those before it.
_FRESH_FROM = 128 * 1024
_REPLAY_SECONDS = 10.0  # longer than any call
_NO_ANSWER = repeat(None)
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


class Worker:
    """For callgrind, which counts the instructions between events."""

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

    def run(self, release: str, profile: str, bitfile: Path, names: list[str]) -> None:
        real_now = time.monotonic
        stand_in.install(self.event, release, bitfile)
        library = libraries.OnDevice(aesha3.open(profile, backend="pynq", bitfile=bitfile))
        self._ask(("opened",))
        gc.freeze()  # a full collection would land on one row by chance
        _keep_freed_memory(_FRESH_FROM)
        self._start()
        self._calibrate(real_now)
        self._ask(("calibrated",))
        for call in map(calls.CALLS.__getitem__, names):
            self._warm_up(call, library)
            work = call.prepare(library, call.size)
            self._kept += [work, *(self._count(call.name, work) for _ in range(call.repeats))]
            self._ask(("result", call.name, calls.fingerprint(self._kept[-1])))
        self._ask(("done",))

    def _warm_up(self, call: calls.Call, library: libraries.OnDevice) -> None:
        for size, times in _WARM_UPS:
            work = call.prepare(library, min(call.size, size))
            self._kept += [work, *(self._count("warm-up", work) for _ in range(times))]

    def _calibrate(self, real_now: Callable[[], float]) -> None:
        """Run each kind of event, and what a board runs in its place."""
        words, real_words = stand_in.Registers(self.event, 0), memoryview(bytearray(8)).cast("I")
        clock, bo = stand_in.Clock(self.event), stand_in.BufferObject(self.event, 0)
        now, sleep, sync = clock.now, clock.sleep, bo.sync

        def write(registers: Any) -> None:
            registers[1] = 1

        trials: dict[str, Work] = {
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

    def _count(self, name: str, work: Work) -> object:
        self._ask(("begin",))
        self._counting = True
        self._resume()
        result = work()
        self._pause()
        self._counting = False
        self._ask(("end", name))
        return result

    def _ask(self, request: Request) -> Any:
        self._connection.send((self._totals[:], request))
        return self._connection.recv()


class TimedWorker(Worker):
    """Without callgrind. It times each call against the yardstick, on a recording of its answers.

    The time between live events would be ten times too long, since each leaves the caches cold.
    """

    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        self._recording: list[tuple[Request, Any]] = []
        self._answers: dict[Request, Iterator[Any]] | None = None
        self._skipped = 0.0
        """Seconds. The driver's clock must not run backwards at a replay."""

    def event(self, *request: object) -> Any:
        if self._answers is None:
            answer = super().event(*request)
        else:
            answer = next(self._answers.get(request, _NO_ANSWER))
        return answer + self._skipped if request[0] == "now" else answer

    def _ask(self, request: Request) -> Any:
        answer = super()._ask(request)
        self._recording.append((request, answer))
        return answer

    def _calibrate(self, real_now: Callable[[], float]) -> None:
        pass

    def _warm_up(self, call: calls.Call, library: libraries.OnDevice) -> None:
        work = call.prepare(library, call.size)
        for _ in range(call.repeats):
            self._recording.clear()
            self._kept += [work, self._count("warm-up", work)]
        words, events = stand_in.Registers(self.event, 0), range(len(self._recording) - 2)
        _keep_freed_memory(32 * 2**20)  # page faults are counted live, and must not be timed too
        whole, stand_ins, loop = (
            min(self._replay(each) for _ in range(_TRIALS))
            for each in (work, lambda: [words[0] for _ in events], yardstick.run)
        )
        _keep_freed_memory(_FRESH_FROM)
        instructions = max(whole - stand_ins, 0) / loop * yardstick.INSTRUCTIONS
        self._ask(("pace", instructions / (len(events) + 1)))

    def _replay(self, work: Work) -> int:
        """Return its nanoseconds, besides long copies."""
        answers: dict[Request, list[Any]] = {}
        for request, answer in self._recording:
            answers.setdefault(request, []).append(answer)
        self._answers = {key: chain(each, repeat(each[-1])) for key, each in answers.items()}
        self._skipped += _REPLAY_SECONDS
        before: int = self._totals[2]
        self._resume()
        work()
        self._pause()
        self._answers = None
        return int(self._totals[2]) - before


def _keep_freed_memory(size: int) -> None:
    ctypes.pythonapi.mallopt(_M_TRIM_THRESHOLD, size)
    ctypes.pythonapi.mallopt(_M_MMAP_THRESHOLD, size)
    ctypes.pythonapi.malloc_trim(0)


if __name__ == "__main__":
    parent = Connection(int(sys.argv[1]))
    timed, *job = parent.recv()
    (TimedWorker if timed else Worker)(parent).run(*job)
