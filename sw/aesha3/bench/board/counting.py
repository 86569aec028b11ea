"""Serves one measured process as its board, and returns each call's counts."""

from __future__ import annotations

import sys
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from aesha3.bench import libraries
from aesha3.bench.board import calls, design, probe, yardstick
from aesha3.bench.board.machine import Counts, Machine
from aesha3.bench.board.model import Board
from aesha3.profiles import Profile

_WORKER = "aesha3.bench.board.worker"
_EVENTS = ("read", "write", "now", "sleep", "sync")


@dataclass(frozen=True)
class Run:
    calls: dict[str, Counts]
    buffers: int
    """Bytes of DMA memory that the open driver holds."""
    yardstick: float
    """Its instructions."""


def count(
    profile: Profile, board: Board, release: str, names: Sequence[str], valgrind: Path | None
) -> Run:
    """Make the calls as one release of pynq would, and check their results."""
    with tempfile.TemporaryDirectory(prefix="aesha3-") as scratch:
        folder = Path(scratch)
        bitfile = design.write(folder, profile, board)
        with (
            closing(Machine(profile, board.constants, folder)) as machine,
            probe.start(_WORKER, folder, valgrind) as process,
        ):
            process.connection.send((release, profile.name, str(bitfile), list(names)))
            return _Server(machine, process, timed=not valgrind).serve()


class _Server:
    """Work comes in callgrind's instructions or, if `timed`, in nanoseconds of CPU time."""

    def __init__(self, machine: Machine, process: probe.Process, *, timed: bool) -> None:
        self._machine, self._process, self._timed = machine, process, timed
        self._totals = [0, 0, 0, 0]
        self._calibrating = False
        self._scale = 0.0
        """Instructions for a unit of work."""
        self._overheads: dict[str, float] = {}
        """The stand-in's work for each event, beyond that of the real thing."""
        self._owed = 0.0
        self._request_calls = sys.maxsize

    def serve(self) -> Run:
        machine, connection = self._machine, self._process.connection
        trials: dict[str, list[int]] = defaultdict(list)
        counted: dict[str, list[Counts]] = defaultdict(list)
        buffers = begun = 0
        while True:
            totals, (request, *arguments) = connection.recv()
            self._charge(request, *totals)
            answer = None
            match request:
                case "opened":
                    buffers, machine.hurried, self._calibrating = machine.allocated, False, True
                case "calibrated":
                    self._calibrate({name: median(each) for name, each in trials.items()})
                case "begin":
                    machine.counts, begun, self._owed = Counts(), self._totals[0], 0
                case "end":
                    trials[arguments[0]].append(self._totals[0] - begun)
                    counted[arguments[0]].append(machine.counts)
                    machine.counts = Counts()
                case "result":
                    _check(*arguments)
                case "done":
                    typical = {
                        name: _typical(counted[name]) for name in calls.CALLS & counted.keys()
                    }
                    return Run(typical, buffers, self._scale * self._yardstick)
                case _ if not (self._calibrating and request in _EVENTS):
                    answer = getattr(machine, request)(*arguments)
            connection.send(answer)

    def _charge(self, request: str, copied: int, faults: int, nanoseconds: int, own: int) -> None:
        work, system_calls = (nanoseconds, own) if self._timed else self._process.callgrind_totals()
        system_calls -= own
        before, self._totals = self._totals, [work, copied, faults, system_calls]
        work, copied, faults, system_calls = map(int.__sub__, self._totals, before)
        # Callgrind counts system calls even in a pause, and each request takes the same few.
        if request == "end" and self._calibrating:
            self._request_calls = min(self._request_calls, system_calls)
        system_calls = max(system_calls - self._request_calls, 0)
        # Part of an event's overhead comes after it, and time must not run backwards.
        balance = work - self._owed - self._overheads.get(request, 0)
        self._owed = max(-balance, 0)
        self._machine.compute(max(balance, 0) * self._scale, copied, faults, system_calls)

    def _calibrate(self, work: dict[str, float]) -> None:
        nothing = work["nothing"]
        self._overheads = {name: work[name] - work.get(f"real {name}", nothing) for name in _EVENTS}
        self._overheads["end"] = nothing
        self._yardstick = work["yardstick"] - nothing
        self._scale = yardstick.INSTRUCTIONS / self._yardstick if self._timed else 1
        self._calibrating = False


def _typical(repeats: list[Counts]) -> Counts:
    return sorted(repeats, key=lambda counts: counts.instructions)[len(repeats) // 2]


def _check(name: str, fingerprint: bytes) -> None:
    call = calls.CALLS[name]
    times = call.repeats + call.warm_ups * (call.size <= calls.LONGEST_WARM_UP)
    libraries.check(call.work, fingerprint, calls.expected(call, libraries.reference(), times))
