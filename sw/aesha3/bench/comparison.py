"""The offload benchmark's result: its figures, where the device wins, and tables to show them."""

from __future__ import annotations

import textwrap
from dataclasses import dataclass
from html import escape
from itertools import groupby
from typing import TYPE_CHECKING

from aesha3.bench import libraries
from aesha3.tables import Cell, cell_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FASTER, TIE, SLOWER = "faster", "level", "slower"
_TIE = 1.1


def verdict(speed_up: float) -> str:
    """Within 10% is a tie."""
    return FASTER if speed_up > _TIE else SLOWER if speed_up < 1 / _TIE else TIE


@dataclass(frozen=True)
class Point:
    """Cycles and times are for one message."""

    size: int
    messages: int
    """In a call."""
    cycles: float
    host_seconds: float | None
    """The driver's measured part of `seconds`. None on a board, which times the whole."""
    seconds: float
    software_seconds: dict[str, float]

    def verdict(self, library: str) -> str:
        return verdict(self.software_seconds[library] / self.seconds)

    def gbit_s(self, library: str | None = None) -> float:
        """Return a library's rate, or the device's."""
        return 8e-9 * self.size / (self.software_seconds[library] if library else self.seconds)


@dataclass(frozen=True)
class Series:
    """One kind of call, in order of size."""

    work: str
    style: str
    points: list[Point]
    break_even: dict[str, int | None]
    """For each library, the size from which the device is faster at every size tried."""

    @classmethod
    def of(cls, work: str, style: str, points: list[Point]) -> Series:
        last = points[-1]
        break_even = {
            library: _spans(points, library, FASTER)[-1][0]
            if last.verdict(library) == FASTER
            else None
            for library in last.software_seconds
        }
        return cls(work, style, points, break_even)

    def verdict(self, library: str) -> str:
        wins, ties = (_spans(self.points, library, kind) for kind in (FASTER, TIE))
        size, level = self.break_even[library], f"level {_where(ties)}"
        if not wins:
            slower = f"{level}, and never faster" if ties else "slower at every size"
            return f"none; the device is {slower}"
        if size == self.points[0].size:
            return f"{size_text(size)} or less; the device is faster at every size"
        where = _where(wins) + (f", and {level}" if ties else "")
        if size is None:
            return f"none that lasts; the device is faster only {where}"
        return f"{size_text(size)}; the device is faster {where}"


@dataclass(frozen=True)
class Table:
    title: str
    heading: list[str]
    rows: list[list[Cell]]

    def _repr_html_(self) -> str:
        def line(tag: str, cells: list[str]) -> str:
            return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"

        body = "".join(line("td", list(map(cell_text, row))) for row in self.rows)
        head = line("th", self.heading)
        return f"<h4>{escape(self.title)}</h4><table><thead>{head}</thead>{body}</table>"


@dataclass(frozen=True)
class Comparison:
    """A notebook shows it as tables. Printed, it gives the break-even sizes and the method."""

    projected_at_mhz: float | None
    """The clock from which the device's `seconds` and break-even sizes are projected, if any."""
    versions: dict[str, str]
    series: list[Series]

    def tables(self) -> list[Table]:
        return [self._table(series) for series in self.series]

    def verdicts(self) -> Table:
        return Table(
            f"{'Projected' if self.projected_at_mhz else 'Measured'} break-even sizes, on this CPU",
            ["Work", "Call", "Against", "Break-even"],
            [
                [series.work, series.style, library, series.verdict(library)]
                for series in self.series
                for library in series.break_even
            ],
        )

    def method(self) -> str:
        text = (
            f"{libraries.named(self.versions)}, measured on this CPU. Times are for one message, "
            "the best of several runs of each library's fastest way, with every copy included. "
            "Ciphers are made beforehand, and a batch has one key. A zero-copy call starts and "
            "ends in DMA buffers. Speed-up is over the fastest library; within 10% is level. "
        )
        if not self.projected_at_mhz:
            return f"{text}The device's times are measured by the wall clock."
        return (
            f"{text}Starred figures are projected: the driver's measured CPU time, plus exact "
            f"cycles at {self.projected_at_mhz:g} MHz. That leaves out a board's register delays, "
            "cache upkeep and memory stalls, and a board's CPU is slower for both sides."
        )

    def plot(self) -> Figure:
        """Draw each series' rate against size. It needs matplotlib."""
        from aesha3.bench import plots

        return plots.draw(self)

    def __str__(self) -> str:
        verdicts = self.verdicts()
        lines = ["{}, {}, against {}: {}".format(*row) for row in verdicts.rows]
        return "\n".join([verdicts.title, *lines, "", *textwrap.wrap(self.method(), 100)])

    def _repr_html_(self) -> str:
        tables = "".join(table._repr_html_() for table in self.tables())
        return f"{self.verdicts()._repr_html_()}<p>{escape(self.method())}</p>{tables}"

    def _table(self, series: Series) -> Table:
        mark = "*" if self.projected_at_mhz else ""

        def columns(point: Point) -> dict[str, Cell]:
            software = point.software_seconds
            return {
                "Bytes": point.size,
                "Messages": point.messages,
                "Cycles": point.cycles if point.messages > 1 else int(point.cycles),
                **({"Host us": point.host_seconds * 1e6} if point.host_seconds else {}),
                f"Total us{mark}": point.seconds * 1e6,
                f"Gbit/s{mark}": point.gbit_s(),
                **{f"{library} us": seconds * 1e6 for library, seconds in software.items()},
                f"Speed-up{mark}": min(software.values()) / point.seconds,
            }

        rows = [columns(point) for point in series.points]
        title = f"{series.work}, {series.style}{' (* projected)' if mark else ''}"
        return Table(title, list(rows[0]), [list(row.values()) for row in rows])


def size_text(size: int) -> str:
    for unit, scale in (("MiB", 2**20), ("KiB", 2**10)):
        if size % scale == 0:
            return f"{size // scale} {unit}"
    return f"{size:,} B"


def _spans(points: list[Point], library: str, kind: str) -> list[tuple[int, int]]:
    groups = groupby(points, lambda point: point.verdict(library))
    runs = [list(run) for found, run in groups if found == kind]
    return [(run[0].size, run[-1].size) for run in runs]


def _where(spans: list[tuple[int, int]]) -> str:
    return " and ".join(
        f"at {size_text(low)}" if low == high else f"from {size_text(low)} to {size_text(high)}"
        for low, high in spans
    )
