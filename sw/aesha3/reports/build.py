"""A folder of one design's reports, and the figures that follow from them together."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from aesha3 import profiles, published
from aesha3.reports.files import Area, Hierarchy, Power, Report, Timing, Utilization, read
from aesha3.reports.rates import bits_per_cycle
from aesha3.reports.text import ForeignError, ReportError

IP_CELL, CORE_CELL, CORE_MODULE = "aesha3_0", "u_core", "aesha3_core"
OOC_FOLDER = "ooc"
_STAGES = ("synthesized", "optimized", "placed", "postplace", "routed", "postroute")

_Kind = TypeVar("_Kind", bound=Report)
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
    """Projected: simulated cycles at `achieved_mhz`, the design's slices, and the IP's power."""
    notes: list[str]
    ooc: Build | None
    """The core alone, if the folder has that build inside it."""


def read_build(folder: str | Path, profile: str | None = None, clock: str | None = None) -> Build:
    """Read a folder's reports, and of each kind keep the latest stage's.

    The folder's name is the default `profile`. `clock` names the IP's, if there are several.
    """
    folder = Path(folder)
    whole = folder.resolve()
    name = whole.parent.name if whole.name == OOC_FOLDER else whole.name
    profile = profile or (name if name in profiles.names() else None)
    rates = bits_per_cycle(profiles.load(profile)) if profile else {}

    reports, ooc = _reports_in(folder), None
    if (folder / OOC_FOLDER).is_dir() and _reports_in(folder / OOC_FOLDER):
        ooc = read_build(folder / OOC_FOLDER, profile)
        if not reports:
            return ooc
    if not reports:
        raise ReportError(f"{str(folder)!r} has no utilisation, timing summary or power report")
    utilization, hierarchy = _latest(reports, Utilization), _latest(reports, Hierarchy)
    timing, power = _latest(reports, Timing), _latest(reports, Power)
    design, device = (first := utilization or next(iter(reports.values()))).design, first.device

    notes = [
        f"The {kind} report is missing."
        for kind, report in (("utilisation", utilization), ("timing", timing), ("power", power))
        if report is None
    ]
    areas = _parts(hierarchy.instances) if hierarchy else {}
    watts = _parts(power.instances) if power else {}
    if utilization:
        areas["design"] = utilization
    if power:
        watts["design"] = power.dynamic_w
    alone = design == CORE_MODULE or whole.name == OOC_FOLDER
    own_watts = watts.get("design" if alone else "ip")
    if power and not own_watts:
        notes.append(f"No energy a bit: the power report has no figure for a cell {IP_CELL}.")
    if not profile:
        notes.append("No Gbit/s: the folder's name is not a profile's, so give --profile.")
    mhz = _achieved_mhz(timing, clock, notes) if timing else None
    slices, bram36 = (utilization.slices_or_clbs, utilization.bram_tiles) if utilization else (0, 0)
    if slices is None:
        notes.append("No slices: the utilisation report is from before placement.")
    speeds = [
        Speed.of(algorithm, rate * mhz, slices, bram36, own_watts)
        for algorithm, rate in rates.items()
        if mhz
    ]
    return Build(
        *(str(folder), design, device, profile, utilization, timing, power),
        *(areas, watts, mhz, speeds, notes, ooc),
    )


def _reports_in(folder: Path) -> dict[Path, Report]:
    reports = {}
    for path in sorted(filter(Path.is_file, folder.iterdir())):
        with suppress(ForeignError):  # a run also leaves logs, checkpoints and other reports
            reports[path] = read(path)
    designs = {(report.design, _part(report.device)): path.name for path, report in reports.items()}
    if len(designs) > 1:
        one, other, *_ = designs.values()
        raise ReportError(
            f"{str(folder)!r} mixes designs or devices, as in {one!r} and {other!r}; name its files"
        )
    return reports


def _part(device: str) -> str:
    """Return what a device's spellings share: xc7z020clg400-1 is also 7z020-clg400."""
    return re.sub(r"^x[caq]|-L?\d.*|-", "", device)


def _stage(report: Report) -> int:
    state = (report.design_state or "routed").lower()
    return max((rank for rank, word in enumerate(_STAGES) if word in state), default=0)


def _latest(reports: dict[Path, Report], kind: type[_Kind]) -> _Kind | None:
    found = {path: report for path, report in reports.items() if isinstance(report, kind)}
    if not found:
        return None
    best = max(found, key=lambda path: _stage(found[path]))
    for path, report in found.items():
        if _stage(report) == _stage(found[best]) and report != found[best]:
            raise ReportError(
                f"{str(best)!r} and {str(path)!r} are {kind.kind} reports of the same stage that"
                " differ; move one away"
            )
    return found[best]


def _parts(instances: dict[str, _Figure]) -> dict[str, _Figure]:
    """Pick the design, the IP and the core out of a hierarchy, where a parent comes first."""
    parts: dict[str, _Figure] = {}
    for path, figure in instances.items():
        _, *below = path.split("/")
        if not below:
            parts.setdefault("design", figure)
        elif below[-1] == IP_CELL:
            parts.setdefault("ip", figure)
        elif below[-1] == CORE_CELL and IP_CELL in below:
            parts.setdefault("core", figure)
    return parts


def _achieved_mhz(timing: Timing, name: str | None, notes: list[str]) -> float | None:
    clocks = [clock for clock in timing.clocks if name in (None, clock.name)]
    names = ", ".join(clock.name for clock in timing.clocks)
    if not clocks:
        raise ReportError(f"the design has no clock {name!r}; its clocks are {names}")
    if not timing.met:
        notes.append("No achieved clock, so no Gbit/s: timing is not met.")
    elif _stage(timing) < _STAGES.index("routed"):
        notes.append("No achieved clock, so no Gbit/s: the timing report is from before routing.")
    elif len(clocks) > 1:
        notes.append(f"No achieved clock, so no Gbit/s: give the IP's as --clock, from {names}.")
    else:
        return clocks[0].mhz
    return None
