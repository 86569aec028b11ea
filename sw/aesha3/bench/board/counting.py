"""Serves one measured process as its board, and returns each call's counts."""

from __future__ import annotations

import tempfile
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from aesha3.bench import libraries
from aesha3.bench.board import calls, design, evp, probe
from aesha3.bench.board.machine import Counts, Machine
from aesha3.bench.board.model import Board
from aesha3.profiles import Profile

_WORKER, _EVP_WORKER = "aesha3.bench.board.worker", "aesha3.bench.board.evp_worker"
_EVENTS = ("read", "write", "now", "sleep", "sync")
_FIRST_PACE = 5000.0


@dataclass(frozen=True)
class Run:
    calls: dict[str, Counts]
    """Also those of the worker's own trials, such as ``"yardstick"``."""
    buffers: int
    """Bytes of DMA memory that the open driver holds."""


def count(
    profile: Profile, board: Board, release: str, names: Sequence[str], valgrind: Path | None
) -> Run:
    """Make the calls as one release of pynq would, and check their results.

    They are all Python's, or all OpenSSL's. Those need valgrind.
    """
    in_c = bool(evp.CALLS.keys() & names)
    worker, setting = (_EVP_WORKER, evp.build()) if in_c else (_WORKER, not valgrind)
    with tempfile.TemporaryDirectory(prefix="aesha3-") as scratch:
        folder = Path(scratch)
        bitfile = design.write(folder, profile, board)
        with (
            closing(Machine(profile, board.constants, folder)) as machine,
            probe.start(worker, folder, valgrind) as process,
        ):
            process.connection.send((setting, release, profile.source, bitfile, list(names)))
            return _Server(machine, process, timed=not valgrind).serve()


class _Server:
    def __init__(self, machine: Machine, process: probe.Process, *, timed: bool) -> None:
        self._machine, self._process, self._timed = machine, process, timed
        self._totals = [0, 0, 0, 0]
        self._calibrating = False
        self._overheads: dict[str, float] = {}
        """The stand-in's instructions for each event, beyond those of the real thing."""
        self._owed = 0.0
        self._first = False
        self._request_calls = {True: 0, False: 0}
        """The requests' own system calls, before a call's first event and before any other."""
        self._pace = _FIRST_PACE
        """If `timed`, a call's instructions are spread evenly: this many before each event."""

    def serve(self) -> Run:
        machine, connection = self._machine, self._process.connection
        counted: dict[str, list[Counts]] = defaultdict(list)
        buffers = 0
        while True:
            totals, (request, *arguments) = connection.recv()
            self._charge(request, *totals)
            answer = None
            match request:
                case "opened":
                    buffers, machine.hurried, self._calibrating = machine.allocated, False, True
                case "calibrated":
                    self._calibrate(counted)
                case "pace":
                    (self._pace,) = arguments
                case "begin":
                    machine.counts, self._owed = Counts(), 0
                case "end":
                    counted[arguments[0]].append(machine.counts)
                    machine.counts = Counts()
                case "result":
                    _check(*arguments)
                case "done":
                    return Run({name: _typical(each) for name, each in counted.items()}, buffers)
                case _ if not (self._calibrating and request in _EVENTS):
                    answer = getattr(machine, request)(*arguments)
            connection.send(answer)

    def _charge(self, request: str, copied: int, faults: int, _time: int, own_calls: int) -> None:
        instructions, system_calls = self._process.callgrind_totals()
        totals = [instructions, copied, faults, system_calls - own_calls]
        instructions, copied, faults, system_calls = map(int.__sub__, totals, self._totals)
        self._totals = totals
        if self._timed:  # system calls are among its instructions
            self._machine.compute(self._pace, copied, faults, 0)
            return
        # Callgrind counts system calls even in a pause, and each request takes the same few.
        if self._calibrating and request in ("sync", "end"):
            self._request_calls[self._first] = system_calls
        system_calls = max(system_calls - self._request_calls[self._first], 0)
        self._first = request == "begin"
        # Part of an event's overhead comes after it, and time must not run backwards.
        balance = instructions - self._owed - self._overheads.get(request, 0)
        self._owed = max(-balance, 0)
        self._machine.compute(max(balance, 0), copied, faults, system_calls)

    def _calibrate(self, trials: dict[str, list[Counts]]) -> None:
        self._calibrating = False
        if not self._timed:
            cost = {name: _typical(each).instructions for name, each in trials.items()}
            self._overheads = {
                name: cost[name] - cost.get(f"real {name}", cost["nothing"]) for name in _EVENTS
            }
            self._overheads["end"] = cost["nothing"]


def _typical(repeats: list[Counts]) -> Counts:
    return sorted(repeats, key=lambda each: (each.instructions, each.faults))[len(repeats) // 2]


def _check(name: str, fingerprint: bytes) -> None:
    call = (calls.CALLS | evp.CALLS)[name]
    expected = calls.expected(call, libraries.reference(), call.repeats)
    libraries.check(call.work, fingerprint, expected)
