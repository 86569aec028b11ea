"""A routed clock and the worst paths, on an ECP5. They rank designs; they are not a Zynq's."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from aesha3 import cache, sources
from aesha3.errors import ToolError
from aesha3.profiles import Profile
from aesha3.synthesis import netlist, nextpnr, sdf, yosys

# Paths through ports are not timed, so a core is routed with a register on each.

# Without `blackbox`, write_json fails on the library's cells.
_SCRIPT = """\
{read}
synth_ecp5 -nowidelut -top {top} -run :check
delete t:$scopeinfo
blackbox =A:whitebox
hierarchy -purge_lib
write_json {netlist}
"""

# The registers before, within and after a round. Those that only steer it do not count.
KECCAK_STATE = re.compile(r"\bu_keccak\.(.*\.)?(state|late_state|late_effect)_q\b")
_PINS = {"DI": "data", "M": "data", "CE": "enable", "LSR": "reset"}
_PACKED = re.compile(r"\$(DPRAM_COMB|RAMW_SLICE)\d*$")


@dataclass(frozen=True)
class TimedPath:
    """The slowest of the paths that one bus has to the pins of another."""

    ns: float
    wire_ns: float
    start: str
    end: str
    pin: str
    pins: int
    """How many have their slowest path from `start`."""
    through: list[str]
    """Its two ends, and the nets between that have a name."""


@dataclass(frozen=True)
class Routed:
    seed: int
    mhz: float
    round_ns: float | None
    """The slowest path from Keccak's state to its state. None if no registers hold all of it."""
    over_round: float | None
    """The share by which the slowest path of all is slower than that."""
    paths: list[TimedPath]
    """The slowest first."""
    log: str


def of_profile(
    profile: Profile, seeds: int, minutes: float, *, core: bool = False, ghash: bool = True
) -> list[Routed]:
    """Route a profile's whole IP or its `core`, as `route` does, with seeds from 1."""
    if profile.core.dsp:
        raise ValueError(f"{profile.name} needs Xilinx's DSP slices, which an ECP5 does not have")
    top, parameters, files = sources.TOP, profile.parameters, yosys.packaged_files()
    if core:
        top, parameters = sources.REGISTERED_CORE, yosys.core_parameters(profile)
        files.append(sources.ROOT / f"hw/ooc/{top}.sv")
    elif not ghash:
        parameters = {**parameters, "GHASH": 0}
    return route(top, parameters, files, seeds=range(1, seeds + 1), minutes=minutes)


def route(
    top: str,
    parameters: Mapping[str, int],
    files: Sequence[Path] | None = None,
    *,
    seeds: Iterable[int],
    minutes: float,
) -> list[Routed]:
    """Return the result of each seed that is routed within `minutes`, the fastest first.

    `files` are by default the packaged RTL. Each result is cached.
    """
    tool = cache.key([], nextpnr.version(), nextpnr.OPTIONS)
    mapped = yosys.run("ecp5", _SCRIPT, top, parameters, files or yosys.packaged_files())

    def run_in(seed: int, folder: Path) -> None:
        cache.announce(f"placing and routing {top} on an ECP5 with seed {seed}, once")
        nextpnr.run(mapped / netlist.FILE, folder, seed, minutes)
        cache.announce(f"seed {seed}: {nextpnr.clock_mhz(folder / nextpnr.LOG):.1f} MHz")

    folders = {}
    for seed in seeds:
        try:
            name = f"{mapped.name}-{tool}-{seed}"
            folders[seed] = cache.entry("routed", name, partial(run_in, seed))
        except nextpnr.OutOfTimeError as error:  # noqa: PERF203
            cache.announce(str(error))
    if not folders:
        raise nextpnr.OutOfTimeError(f"{top} was not routed in time; raise --minutes")
    names = _Names(netlist.Netlist(mapped))
    results = (_read(folder, seed, names) for seed, folder in folders.items())
    return sorted(results, key=lambda result: -result.mhz)


class _Names:
    """The RTL's names for the cells that nextpnr packed."""

    def __init__(self, design: netlist.Netlist) -> None:
        self._ends: dict[str, str] = {}
        self._nets: dict[str, str | None] = {}
        for cell in design.cells:
            if cell.type == "LUT4":
                self._nets[cell.name] = design.net_name(cell.outputs["Z"][0])
            elif cell.type != "CCU2C":
                self._ends[cell.name] = design.cell_name(cell)

    def end(self, cell: str) -> str:
        return self._ends.get(_PACKED.sub("", cell), cell)

    def along(self, pins: list[sdf.Pin]) -> list[str]:
        nets = (self._nets.get(cell) for cell, pin in pins if pin == "F")
        return [self.end(pins[0][0]), *filter(None, nets), self.end(pins[-1][0])]


def _read(folder: Path, seed: int, names: _Names) -> Routed:
    log = folder / nextpnr.LOG
    mhz = nextpnr.clock_mhz(log)
    with (folder / nextpnr.SDF).open(encoding="utf-8") as file:
        delays = sdf.Delays(file)
    paths = _paths(delays.arrivals(), names)
    if not paths or abs(paths[0].ns * mhz / 1000 - 1) > 0.01:
        raise ToolError(f"the delays that nextpnr wrote do not give its {mhz} MHz (see {log})")
    rounds = delays.arrivals(lambda cell: bool(KECCAK_STATE.search(names.end(cell))))
    round_ns = max((arrival.ps / 1000 for arrival in rounds), default=None)
    over_round = paths[0].ns / round_ns - 1 if round_ns else None
    return Routed(seed, mhz, round_ns, over_round, paths, str(log))


def _paths(arrivals: Iterable[sdf.Arrival], names: _Names) -> list[TimedPath]:
    groups = defaultdict(list)
    for arrival in sorted(arrivals, key=lambda arrival: -arrival.ps):
        (start, _), *_, (end, pin) = arrival.pins
        ends = netlist.bus(names.end(start)), netlist.bus(names.end(end))
        groups[(*ends, _PINS.get(pin, pin.rstrip("0123456789")))].append(arrival)
    return [
        TimedPath(worst.ps / 1000, worst.wire_ps / 1000, *key, 1 + len(rest), through)
        for key, (worst, *rest) in groups.items()
        for through in [names.along(worst.pins)]
    ]
