"""One report file, known by its content."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

from aesha3.reports.text import (
    ForeignError,
    MissingError,
    ReportError,
    Text,
    by_path,
    count,
    number,
)

MAX_BYTES = 64 * 2**20
_HEAD_BYTES = 2**14
_DETAIL = {"detail": True}


@dataclass(frozen=True)
class Report:
    kind: ClassVar[str]
    vivado: str
    device: str
    design_state: str | None
    """Older timing reports do not give it."""
    design: str = field(metadata=_DETAIL)

    def headline(self) -> dict[str, Any]:
        """Return the figures that ``aesha3 report --json`` prints."""
        values = dataclasses.asdict(self)
        names = [each.name for each in dataclasses.fields(self) if each.metadata != _DETAIL]
        return {"kind": self.kind} | {name: values[name] for name in names}


@dataclass(frozen=True)
class Area:
    lut: int
    ff: int
    slices_or_clbs: int | None
    """Known only for a whole design, once it is placed."""
    bram_tiles: float
    """Of 36 Kb, so a RAMB18 is a half."""
    ramb36: int
    ramb18: int
    dsp: int


@dataclass(frozen=True)
class Utilization(Area, Report):
    kind = "utilization"


@dataclass(frozen=True)
class Hierarchy(Report):
    kind = "utilization_hierarchical"
    instances: dict[str, Area]
    """By path, the top first."""


@dataclass(frozen=True)
class Clock:
    name: str
    period_ns: float
    mhz: float


@dataclass(frozen=True)
class Timing(Report):
    kind = "timing"
    wns_ns: float
    tns_ns: float
    setup_failing_endpoints: int
    whs_ns: float
    ths_ns: float
    hold_failing_endpoints: int
    wpws_ns: float
    met: bool
    clocks: list[Clock]


@dataclass(frozen=True)
class Power(Report):
    kind = "power"
    total_w: float
    dynamic_w: float
    static_w: float
    ps_w: float | None
    confidence: str
    activity_file: str | None = field(metadata=_DETAIL)
    default_activity: bool = field(metadata=_DETAIL)
    """Whether most nets' activity is Vivado's guess, from default rates that no report states."""
    instances: dict[str, float] = field(metadata=_DETAIL)
    """Dynamic watts by path, the top first. Vivado resolves nothing under 1 mW."""


def read(path: str | Path) -> Report:
    """Read a utilisation, timing summary or power report, or raise `ReportError`."""
    try:
        with Path(path).open("rb") as file:
            head = file.read(_HEAD_BYTES)
            parse = _parser(_decode(head))
            data = head + file.read(MAX_BYTES)
        if len(data) > MAX_BYTES:
            raise ReportError(f"larger than {MAX_BYTES >> 20} MiB; have Vivado list fewer paths")
        return parse(_decode(data))
    except ReportError as error:
        error.args = (f"{str(path)!r}: {error}",)
        raise


def _decode(data: bytes) -> Text:
    return Text(data.decode("utf-8-sig", errors="replace"))


def _parser(head: Text) -> Callable[[Text], Report]:
    if not head.lines:
        raise ForeignError("the file is empty, so the whole report is missing")
    if head.field("Tool Version") is None:
        raise ForeignError("not a Vivado report in UTF-8: the 'Tool Version' header is missing")
    command = (head.field("Command") or "").partition(" ")[0]
    for made_by, title, parse in (
        ("report_utilization", "Utilization Design Information", _utilization),
        ("report_timing_summary", "Timing Summary Report", _timing),
        ("report_power", "Power Report", _power),
    ):
        if title in head.lines:
            return parse
        if command == made_by:
            raise MissingError(f"the title {title!r}")
    raise ForeignError(
        "the title of a utilisation, timing summary or power report is missing"
        + (f"; this is from {command!r}" if command else "")
    )


def _header(text: Text) -> tuple[str, str, str | None, str]:
    tool = text.needed_field("Tool Version")
    version = re.search(r"\d{4}(\.\d+)+", tool)
    if not version:
        raise ReportError(f"Vivado's version is missing from {tool!r}")
    device, design = text.needed_field("Device"), text.needed_field("Design")
    return version[0], device, text.field("Design State"), design


def _utilization(text: Text) -> Utilization | Hierarchy:
    if text.names_section("Utilization by Hierarchy"):
        return _hierarchy(text)
    placed = text.names_section("Logic Distribution")
    return Utilization(
        *_header(text),
        lut=text.count("Slice LUTs", "CLB LUTs"),
        ff=text.count("Slice Registers", "CLB Registers"),
        slices_or_clbs=text.count("Slice", "CLB") if placed else None,
        bram_tiles=text.number("Block RAM Tile"),
        ramb36=text.count("RAMB36/FIFO"),
        ramb18=text.count("RAMB18"),
        dsp=text.count("DSPs"),
    )


def _hierarchy(text: Text) -> Hierarchy:
    heading, *rows = text.table("Instance", "Utilization by Hierarchy")
    heading = ["DSP Blocks" if name == "DSP48 Blocks" else name for name in heading]

    def area(row: list[str]) -> Area:
        def used(column: str) -> int:
            if column not in heading:
                raise MissingError(f"the column {column!r}")
            # -hierarchical_percentages adds a share in brackets.
            return count(row[heading.index(column)].partition("(")[0].strip(), column)

        ramb36, ramb18 = used("RAMB36"), used("RAMB18")
        tiles = ramb36 + ramb18 / 2
        return Area(
            used("Total LUTs"), used("FFs"), None, tiles, ramb36, ramb18, used("DSP Blocks")
        )

    return Hierarchy(*_header(text), {path: area(row) for path, row in by_path(rows)})


def _timing(text: Text) -> Timing:
    if "There are no user specified timing constraints." in text.lines:
        raise ReportError("slack is missing, because the design has no timing constraints")
    summary = text.section("Design Timing Summary")
    columns = re.findall(r"\w+\(ns\)|\w+ \w+ Endpoints", summary[0]) if summary else []
    if len(summary) < 2 or len(summary[1].split()) != len(columns):
        raise MissingError("a whole row of slacks")
    row = dict(zip(columns, summary[1].split(), strict=True))

    def cell(column: str) -> tuple[str, str]:
        if column not in row:
            raise MissingError(f"the column {column!r}")
        return row[column], column

    wns, whs, wpws = (number(*cell(f"{name}(ns)")) for name in ("WNS", "WHS", "WPWS"))
    says_met = "All user specified timing constraints are met." in summary
    if not says_met and "Timing constraints are not met." not in summary:
        raise MissingError("the line that says whether the constraints are met")
    return Timing(
        *_header(text),
        wns_ns=wns,
        tns_ns=number(*cell("TNS(ns)")),
        setup_failing_endpoints=count(*cell("TNS Failing Endpoints")),
        whs_ns=whs,
        ths_ns=number(*cell("THS(ns)")),
        hold_failing_endpoints=count(*cell("THS Failing Endpoints")),
        wpws_ns=wpws,
        met=says_met and min(wns, whs, wpws) >= 0,
        clocks=_clocks(text),
    )


def _clocks(text: Text) -> list[Clock]:
    clocks = []
    for line in text.section("Clock Summary")[1:]:
        name, _, rest = line.partition("{")
        figures = rest.partition("}")[2].split()
        if len(figures) != 2:
            raise MissingError(f"the period or the frequency in the clock row {line!r}")
        period, mhz = figures
        clocks.append(Clock(name.strip(), number(period, "Period"), number(mhz, "Frequency")))
    if not clocks:
        raise MissingError("every clock of the 'Clock Summary'")
    return clocks


def _power(text: Text) -> Power:
    total = text.number("Total On-Chip Power (W)")
    components = text.table("On-Chip", "On-Chip Components")
    ps = [number(row[1], "PS") for row in components if row[0].strip() in ("PS7", "PS8")]
    activity_file = text.cell("Simulation Activity File").strip("-") or None
    default_activity = text.cell("Internal nodes activity") != "High" and not activity_file
    rows = text.table("Name", "By Hierarchy")[1:] if text.names_section("By Hierarchy") else []
    return Power(
        *_header(text),
        total_w=total,
        dynamic_w=text.number("Dynamic (W)"),
        static_w=text.number("Device Static (W)"),
        ps_w=ps[0] if ps else None,
        confidence=text.cell("Confidence Level"),
        activity_file=activity_file,
        default_activity=default_activity,
        instances={
            path: number(row[1], path) for path, row in by_path(rows) if not row[1].startswith("<")
        },
    )
