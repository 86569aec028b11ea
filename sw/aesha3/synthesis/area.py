"""Area and logic depth of the RTL, by Yosys's mapping to 7-series cells.

Arrival has no routing in it: it ranks designs, and is not a clock period.
"""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from aesha3 import sources
from aesha3.errors import ToolError
from aesha3.profiles import Profile
from aesha3.synthesis import depth, netlist, yosys

CORE = "aesha3_core"

# What one cell takes of each resource.
_LUT = {
    **{f"LUT{inputs}": 1 for inputs in range(1, 7)},
    **dict.fromkeys(["SRL16E", "SRLC16E", "SRLC32E", "RAM32X1S", "RAM64X1S"], 1),
    **dict.fromkeys(["RAM32X1D", "RAM64X1D", "RAM128X1S"], 2),
    **dict.fromkeys(["RAM32M", "RAM64M", "RAM128X1D", "RAM256X1S"], 4),
}
_FF = dict.fromkeys(["FDRE", "FDSE", "FDCE", "FDPE"], 1)
_BRAM18 = {"RAMB18E1": 1, "RAMB36E1": 2}
_DSP = {"DSP48E1": 1, "DSP48E2": 1}
# Yosys's own LUT count leaves inverters out, so the open cores' figures do too.
_INVERTER = {"INV": 1}
_KNOWN = {*_LUT, *_FF, *_BRAM18, *_DSP, *_INVERTER, "BUFG", "CARRY4", "MUXF7", "MUXF8"}

# Plain read_slang drops keep_hierarchy, and sta stops at a module's ports: so the marked modules
# are kept for mapping and flattened afterwards. Mapping leaves copies of the library's cells
# that have no delays, so timing starts afresh from the netlist.
_SCRIPT = """\
{read} --best-effort-hierarchy
synth_xilinx -family xc7 -flatten -abc9 -noiopad -top {top}
stat -tech xilinx
setattr -mod -unset keep_hierarchy
setattr -unset keep_hierarchy
flatten -noscopeinfo
delete t:$scopeinfo
hierarchy -top {top} -purge_lib
tee -q -o cells.json stat -json
write_json {netlist}
design -stash mapped
design -copy-from mapped {top}
read_verilog -lib -specify +/xilinx/cells_sim.v
sta
"""


@dataclass(frozen=True)
class Area:
    lut: int
    """LUTs as logic, RAM or shift registers."""
    ff: int
    bram36: float
    dsp: int
    arrival_ps: int | None
    """None with DSP48E2 slices, for which Yosys has no delays."""
    inverters: int
    levels: int
    """The most LUTs in series before a register, a RAM's pin or an output."""
    big_net_levels: int
    """The most LUTs in series before a net of more than `depth.BIG_NET_LOADS` loads."""
    big_nets: list[depth.BigNet]
    paths: list[depth.Path]
    """The deepest first."""
    log: str
    """Yosys's log, which has each kept module's cells and the critical path."""


def synthesise(
    top: str, parameters: Mapping[str, int], files: Sequence[Path] | None = None
) -> Area:
    """Return the area of module `top` of `files`, by default the packaged RTL. It is cached."""
    return _read(yosys.run("area", _SCRIPT, top, parameters, files or yosys.packaged_files()))


def ip_netlist(parameters: Mapping[str, int]) -> netlist.Netlist:
    """Return the netlist whose area `synthesise` gives for the whole IP."""
    return netlist.Netlist(
        yosys.run("area", _SCRIPT, sources.TOP, parameters, yosys.packaged_files())
    )


def of_core(profile: Profile) -> Area:
    return synthesise(CORE, yosys.core_parameters(profile))


def of_profile(profile: Profile) -> dict[str, Area]:
    """Return the areas of the `ip`, its `core` and, if that shares logic, the core `unshared`."""
    designs = {
        "ip": (sources.TOP, profile.parameters),
        "core": (CORE, yosys.core_parameters(profile)),
    }
    if unshared := profile.unshared:
        designs["unshared"] = (CORE, yosys.core_parameters(unshared))
    with ThreadPoolExecutor(2) as pool:
        areas = pool.map(lambda design: synthesise(*design), designs.values())
        return dict(zip(designs, areas, strict=True))


def _read(folder: Path) -> Area:
    log = folder / "yosys.log"
    (module,) = json.loads((folder / "cells.json").read_bytes())["modules"].values()
    cells: dict[str, int] = module["num_cells_by_type"]
    if unknown := cells.keys() - _KNOWN:
        raise ToolError(f"cannot count cells of type {', '.join(sorted(unknown))} (see {log})")

    def total(costs: Mapping[str, int]) -> int:
        return sum(cost * cells.get(cell, 0) for cell, cost in costs.items())

    arrival = None if "DSP48E2" in cells else _arrival(log)
    logic = depth.measure(netlist.Netlist(folder))
    return Area(
        lut=total(_LUT),
        ff=total(_FF),
        bram36=total(_BRAM18) / 2,
        dsp=total(_DSP),
        arrival_ps=arrival,
        inverters=total(_INVERTER),
        levels=max((path.levels for path in logic.paths), default=0),
        big_net_levels=max((net.levels for net in logic.big_nets), default=0),
        big_nets=logic.big_nets,
        paths=logic.paths,
        log=str(log),
    )


def _arrival(log: Path) -> int:
    timing = log.read_text("utf-8", "replace").rpartition("Executing STA pass")[2]
    if untimed := re.search(r"Warning: (.*(no timing arcs|Ignoring).*)", timing):
        raise ToolError(f"yosys left paths untimed: {untimed[1]} (see {log})")
    arrival = re.search(r"Latest arrival time in .* is (\d+)", timing)
    if not arrival:
        raise ToolError(f"yosys found no path to time (see {log})")
    return int(arrival[1])
