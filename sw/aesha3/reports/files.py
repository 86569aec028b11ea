"""One report file, known by its content."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from aesha3.reports import stages
from aesha3.reports.text import (
    ForeignError,
    MissingError,
    ReportError,
    Text,
    by_path,
    count,
    number,
)

IP_CELL = "aesha3_0"
MAX_BYTES = 64 * 2**20
_HEAD_BYTES = 2**14
_DETAIL = {"detail": True}

_Figure = TypeVar("_Figure")


@dataclass(frozen=True)
class Report:
    kind: ClassVar[str]
    vivado: str
    device: str
    design_state: str | None
    """Older timing reports do not give it."""
    design: str = field(metadata=_DETAIL)
    scope: str | None = field(metadata=_DETAIL)
    """The cells or pblocks that the report covers, if not the whole design."""
    stage: str | None = field(metadata=_DETAIL)
    """One of `stages.STAGES`, from the header or else from the content, if either tells."""

    def headline(self) -> dict[str, Any]:
        """Return the figures that ``aesha3 report --json`` prints."""
        values = dataclasses.asdict(self)
        names = [each.name for each in dataclasses.fields(self) if each.metadata != _DETAIL]
        scope = {"scope": self.scope} if self.scope else {}
        return {"kind": self.kind} | {name: values[name] for name in names} | scope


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
    modules: dict[str, str] = field(metadata=_DETAIL)
    """Each instance's module."""


@dataclass(frozen=True)
class Clock:
    name: str
    period_ns: float
    mhz: float


@dataclass(frozen=True)
class Timing(Report):
    """A figure is None where no path was timed for it."""

    kind = "timing"
    wns_ns: float | None
    tns_ns: float | None
    setup_failing_endpoints: int | None
    whs_ns: float | None
    ths_ns: float | None
    hold_failing_endpoints: int | None
    wpws_ns: float | None
    met: bool | None
    """None if nothing failed, but setup or hold was not timed."""
    clocks: list[Clock]
    names_ip: bool = field(metadata=_DETAIL)
    """Whether a listed path touches the cell `IP_CELL`."""


@dataclass(frozen=True)
class Power(Report):
    kind = "power"
    total_w: float
    dynamic_w: float
    static_w: float
    ps_w: float | None
    confidence: str
    activity_file: str | None = field(metadata=_DETAIL)
    nets_matched: float | None = field(metadata=_DETAIL)
    """The share of the design's nets that were found in that file."""
    default_activity: bool = field(metadata=_DETAIL)
    """Whether most nets' activity is Vivado's guess, from default rates that no report states."""
    instances: dict[str, float] = field(metadata=_DETAIL)
    """Dynamic watts by path, the top first. Vivado resolves nothing under 1 mW."""


def read(path: str | Path) -> Report:
    """Read a utilisation, timing summary or power report, or raise `ReportError`.

    Of several in one file, this is the one that `foremost` picks.
    """
    return foremost(read_all(path))


def read_all(path: str | Path) -> list[Report]:
    """Read every such report in a file, in order."""
    try:
        with Path(path).open("rb") as file:
            head = file.read(_HEAD_BYTES)
            if not head.strip():
                raise ForeignError("the file is empty, so the whole report is missing")
            if not (first := Text.split(head)):
                raise ForeignError(
                    "not a Vivado report in UTF-8: the 'Tool Version' header is missing"
                )
            data = head + file.read(MAX_BYTES)
        if len(data) > MAX_BYTES:
            _parser(first[0])  # one of another kind is only foreign
            raise ReportError(f"larger than {MAX_BYTES >> 20} MiB; have Vivado list fewer paths")
        return _parse_all(Text.split(data))
    except ReportError as error:
        error.args = (f"{str(path)!r}: {error}",)
        raise
    except OSError as error:
        error.filename = str(path)  # a failed read has none
        raise


def foremost(reports: Sequence[Report]) -> Report:
    """Of a file's reports of its first kind, return the latest stage's last one."""
    rivals = [report for report in reversed(reports) if report.kind == reports[0].kind]
    return max(rivals, key=lambda report: (not report.scope, stages.rank(report.stage)))


def _parse_all(texts: list[Text]) -> list[Report]:
    reports, foreign = [], []
    for text in texts:
        try:
            reports.append(_parser(text)(text))
        except ForeignError as error:  # noqa: PERF203
            if reports:
                text.needed_field("Design")  # or else it may be one of ours, cut off
            foreign.append(error)
    if not reports:
        raise foreign[0]
    return reports


def _parser(head: Text) -> Callable[[Text], Report]:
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


def _header(
    text: Text, evident_stage: str | None = None
) -> tuple[str, str, str | None, str, str | None, str | None]:
    tool = text.needed_field("Tool Version")
    version = re.search(r"\d{4}(\.\d+)+", tool)
    if not version:
        raise ReportError(f"Vivado's version is missing from {tool!r}")
    device, design = text.needed_field("Device"), text.needed_field("Design")
    state = text.field("Design State")
    scope = re.search(r" -(?:cell|pblock)s? +(.+?)(?= -[a-z]|$)", text.field("Command") or "")
    stage = stages.stated(state) if state else evident_stage
    return version[0], device, state, design, scope[1] if scope else None, stage


def _utilization(text: Text) -> Utilization | Hierarchy:
    if text.names_section("Utilization by Hierarchy"):
        return _hierarchy(text)
    placed = text.names_section("Logic Distribution") or text.names_section("CLB Distribution")
    # The labels are the 7 series', UltraScale's and Versal's.
    return Utilization(
        *_header(text, "placed" if placed else "synthesized"),
        lut=text.count("Slice LUTs", "CLB LUTs"),
        ff=text.count("Slice Registers", "CLB Registers", "Registers"),
        slices_or_clbs=text.count("Slice", "CLB", "SLICE") if placed else None,
        bram_tiles=text.number("Block RAM Tile"),
        ramb36=text.count("RAMB36/FIFO", "RAMB36E5"),
        ramb18=text.count("RAMB18", "RAMB18E5"),
        dsp=text.count("DSPs", "DSP Slices"),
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

    found = dict(by_path(rows))
    areas = {path: area(row) for path, row in found.items()}
    return Hierarchy(*_header(text), areas, {path: row[1] for path, row in found.items()})


def _timing(text: Text) -> Timing:
    if text.lines.count("| Design Timing Summary") > 1:
        raise ReportError("the header of a second timing summary is missing; leave out -no_header")
    summary = text.section("Design Timing Summary")
    columns = re.findall(r"\w+\(ns\)|\w+ \w+ Endpoints", summary[0]) if summary else []
    if len(summary) < 2 or len(summary[1].split()) != len(columns):
        raise MissingError("a whole row of slacks")
    row = dict(zip(columns, summary[1].split(), strict=True))

    def figure(column: str, parse: Callable[[str, str], _Figure]) -> _Figure | None:
        cell = row.get(column, "NA")  # -delay_type leaves columns out
        return None if cell in ("NA", "inf") else parse(cell, column)

    wns, whs, wpws = (figure(f"{name}(ns)", number) for name in ("WNS", "WHS", "WPWS"))
    says_met = "All user specified timing constraints are met." in summary
    says_missed = "Timing constraints are not met." in summary
    unconstrained = "There are no user specified timing constraints." in summary
    if not (says_met or says_missed or unconstrained):
        raise MissingError("the line that says whether the constraints are met")
    met: bool | None = None
    if says_missed or any(slack and slack < 0 for slack in (wns, whs, wpws)):
        met = False
    elif says_met and wns is not None and whs is not None:
        met = True
    clocks = _clocks(text)
    if not clocks and wns is not None:
        raise MissingError("every clock of the 'Clock Summary'")
    return Timing(
        *_header(text, stages.of_paths(text)),
        wns_ns=wns,
        tns_ns=figure("TNS(ns)", number),
        setup_failing_endpoints=figure("TNS Failing Endpoints", count),
        whs_ns=whs,
        ths_ns=figure("THS(ns)", number),
        hold_failing_endpoints=figure("THS Failing Endpoints", count),
        wpws_ns=wpws,
        met=met,
        clocks=clocks,
        names_ip=any(
            re.search(rf"[ /]{IP_CELL}/", line) for line in text.lines if not line.startswith("|")
        ),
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
    return clocks


def _power(text: Text) -> Power:
    total = text.number("Total On-Chip Power (W)")
    components = text.table("On-Chip", "On-Chip Components")
    ps = [number(row[1], "PS") for row in components if row[0].strip() in ("PS7", "PS8", "PS9")]
    activity_file = text.cell("Simulation Activity File").strip("-") or None
    default_activity = text.cell("Internal nodes activity") != "High" and not activity_file
    matched = re.search(r"\((\d{1,15})/([1-9]\d{0,14})\)", text.find("Design Nets Matched") or "")
    rows = text.table("Name", "By Hierarchy")[1:] if text.names_section("By Hierarchy") else []
    return Power(
        *_header(text),
        total_w=total,
        dynamic_w=text.number("Dynamic (W)"),
        static_w=text.number("Device Static (W)"),
        ps_w=ps[0] if ps else None,
        confidence=text.cell("Confidence Level"),
        activity_file=activity_file,
        nets_matched=int(matched[1]) / int(matched[2]) if matched else None,
        default_activity=default_activity,
        instances={
            path: number(row[1], path) for path, row in by_path(rows) if not row[1].startswith("<")
        },
    )
