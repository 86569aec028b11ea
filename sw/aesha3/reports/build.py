"""A folder of one design's reports, and the figures that follow from them together."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from aesha3 import profiles, published
from aesha3.reports import stages
from aesha3.reports.files import IP_CELL, Area, Hierarchy, Power, Timing, Utilization
from aesha3.reports.folder import Folder
from aesha3.reports.rates import bits_per_cycle
from aesha3.reports.text import ReportError, describe
from aesha3.reports.workloads import Workload, read_workloads
from aesha3.sources import REGISTERED_CORE

IP_MODULE, CORE_CELL, CORE_MODULE = "aesha3_ip", "u_core", "aesha3_core"
OOC_FOLDER, OOC_IP_FOLDER = "ooc", "ooc-ip"
REGISTERED_IP = "aesha3_registered_ip"

_OWN_PART = {REGISTERED_CORE: "core", CORE_MODULE: "design", IP_MODULE: "design"}
"""By top level, the part whose power is ours, where that is not the "ip"."""
_SAME_CLOCK_MHZ = 0.1  # a profile gives its clock to one decimal place

_Figure = TypeVar("_Figure")


@dataclass(frozen=True)
class Speed:
    """One algorithm's rate, and what it costs."""

    algorithm: str
    gbit_s: float
    mbit_s_per_slice: float | None
    mbit_s_per_equivalent_slice: float | None
    """With block RAM counted as `published.SLICES_PER_BRAM36` slices."""
    pj_per_bit: float | None

    @classmethod
    def of(
        cls, algorithm: str, mbit_s: float, slices: int | None, bram36: float, watts: float | None
    ) -> Speed:
        return cls(
            algorithm,
            mbit_s / 1000,
            mbit_s / slices if slices else None,
            mbit_s / (slices + published.SLICES_PER_BRAM36 * bram36) if slices else None,
            watts * 1e6 / mbit_s if watts else None,
        )


@dataclass(frozen=True)
class Build:
    """What the reports give. A figure that they do not is None or left out, and a note says why."""

    folder: str
    design: str
    device: str
    profile: str | None
    utilization: Utilization | None
    timing: Timing | None
    power: Power | None
    areas: dict[str, Area]
    """Of the "design", our "ip" and its "core"."""
    dynamic_w: dict[str, float]
    """Of the same three."""
    achieved_mhz: float | None
    """The clock's constraint, if the routed design meets timing."""
    speeds: list[Speed]
    """Projected: simulated cycles at `achieved_mhz`, the design's slices, and the IP's power.

    Empty for a design in which no report shows our IP.
    """
    workloads: dict[str, Workload]
    """By name, "idle" among them. Empty unless the build had recorded activity."""
    notes: list[str]
    ooc: Build | None
    """The core alone, if the folder has that build inside it."""
    errors: list[str]
    """Why any file was left out, here or in `ooc`."""


def read_build(folder: str | Path, profile: str | None = None, clock: str | None = None) -> Build:
    """Read a folder's reports, and of each kind keep the latest stage's.

    The folder's name is the default `profile`. `clock` names the IP's, if there are several.
    """
    folder = Path(folder)
    whole = folder.resolve()
    outputs = whole.parent if whole.name in (OOC_FOLDER, OOC_IP_FOLDER) else whole
    profile = profile or profiles.built_into(outputs)
    rates = bits_per_cycle(profiles.load(profile)) if profile else {}

    found, ooc = Folder(folder), None
    if (folder / OOC_FOLDER).is_dir():
        try:
            inner = Folder(folder / OOC_FOLDER)
            ooc = _build(folder / OOC_FOLDER, inner, profile, rates) if inner.reports else None
            found.errors += inner.errors
        except (ReportError, OSError) as error:
            found.errors.append(describe(error))
    if found.reports:
        return replace(_build(folder, found, profile, rates, clock), ooc=ooc)
    if ooc:
        return replace(ooc, errors=found.errors)
    raise ReportError(
        "; ".join(found.errors)
        or f"{str(folder)!r} has no utilisation, timing summary or power report"
    )


def _build(
    folder: Path,
    found: Folder,
    profile: str | None,
    rates: dict[str, float],
    clock: str | None = None,
) -> Build:
    utilization, hierarchy = found.latest(Utilization), found.latest(Hierarchy)
    timing, power = found.latest(Timing), found.latest(Power)
    first = utilization or found.reports[0][1]
    notes = [
        f"The {kind} report is missing."
        for kind, report in (("utilisation", utilization), ("timing", timing), ("power", power))
        if report is None
    ]
    notes += [
        f"Left out: {file.name} covers only {report.scope}."
        for file, report in found.reports
        if report.scope
    ]

    cell = _ip_cell(hierarchy)
    areas = _parts(hierarchy.instances, cell) if hierarchy else {}
    watts = _dynamic_w(power, cell) if power else {}
    if utilization:
        areas["design"] = utilization
    alone = first.design in (CORE_MODULE, IP_MODULE, REGISTERED_CORE, REGISTERED_IP)
    own = _OWN_PART.get(first.design, "ip")
    own_watts = watts.get(own)
    if not (alone or "ip" in areas or "ip" in watts or (timing and timing.names_ip)):
        profile, rates = None, {}
        notes.append(
            f"No Gbit/s: no report shows a cell {IP_CELL}, so this is not known to be our design."
            " If it is, add the output of report_utilization -hierarchical."
        )
    else:
        if power and not own_watts:
            lacked = CORE_CELL if own == "core" else cell
            notes.append(f"No energy a bit: the power report has no figure for a cell {lacked}.")
        if not profile:
            notes.append("No Gbit/s: the folder's name is not a profile's, so give --profile.")

    mhz = _achieved_mhz(timing, clock, notes) if timing else None
    if first.design in (REGISTERED_CORE, REGISTERED_IP):
        notes.append("The whole design, and so its slices, includes a register on every port.")
    elif mhz and profile and not alone:
        asked = profiles.load(profile).clock_mhz
        if abs(mhz - asked) > _SAME_CLOCK_MHZ:
            notes.append(f"The rates are at {mhz:.4g} MHz, not the profile's {asked:g} MHz.")
    slices, bram36 = (utilization.slices_or_clbs, utilization.bram_tiles) if utilization else (0, 0)
    if slices is None:
        notes.append("No slices: the utilisation report is from before placement.")
    if power and power.stage and stages.rank(power.stage) < stages.rank("routed"):
        notes.append("The power report is from before routing.")
    speeds = [
        Speed.of(algorithm, rate * mhz, slices, bram36, own_watts)
        for algorithm, rate in rates.items()
        if mhz
    ]

    def watts_of(other: Power) -> float | None:
        return _dynamic_w(other, cell).get(own)

    workloads = read_workloads(folder, mhz, watts_of, found.errors)
    return Build(
        folder=str(folder),
        design=first.design,
        device=first.device,
        profile=profile,
        utilization=utilization,
        timing=timing,
        power=power,
        areas=areas,
        dynamic_w=watts,
        achieved_mhz=mhz,
        speeds=speeds,
        workloads=workloads,
        notes=notes,
        ooc=None,
        errors=found.errors,
    )


def _dynamic_w(power: Power, ip_cell: str) -> dict[str, float]:
    return _parts(power.instances, ip_cell) | {"design": power.dynamic_w}


def _ip_cell(hierarchy: Hierarchy | None) -> str:
    """Return the name of our IP's instance, which someone else's design may choose."""
    for path, module in hierarchy.modules.items() if hierarchy else ():
        # Vivado prefixes a packaged IP's modules, and wraps its top as "inst".
        if re.fullmatch(rf"(\w+_)?{IP_MODULE}(_\w+)?", module):
            return path.removesuffix("/inst").rpartition("/")[2]
    return IP_CELL


def _parts(instances: dict[str, _Figure], ip_cell: str) -> dict[str, _Figure]:
    """Pick the design, the IP and the core out of a hierarchy, where a parent comes first."""
    parts: dict[str, _Figure] = {}
    for path, figure in instances.items():
        top, *below = path.split("/")
        if not below:
            parts.setdefault("design", figure)
        elif below[-1] == ip_cell:
            parts.setdefault("ip", figure)
        elif below[-1] == CORE_CELL and (ip_cell in below or top == REGISTERED_CORE):
            parts.setdefault("core", figure)
    return parts


def _achieved_mhz(timing: Timing, name: str | None, notes: list[str]) -> float | None:
    clocks = [clock for clock in timing.clocks if name in (None, clock.name)]
    names = ", ".join(clock.name for clock in timing.clocks)
    if not timing.clocks:
        cause = "the design has no timing constraints"
    elif not clocks:
        raise ReportError(f"the design has no clock {name!r}; its clocks are {names}")
    elif timing.met is None:
        cause = "the report times no path for setup, or none for hold"
    elif not timing.met:
        cause = "timing is not met"
    elif not timing.stage:
        cause = "neither a design state nor a listed path shows that the design was routed"
    elif stages.rank(timing.stage) < stages.rank("routed"):
        cause = "the timing report is from before routing"
    elif len(clocks) > 1:
        cause = f"give the IP's as --clock, from {names}"
    else:
        return clocks[0].mhz
    notes.append(f"No achieved clock, so no Gbit/s: {cause}.")
    return None
