"""What Vivado's reports have in common: a header, boxed tables and numbers."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

Table = list[list[str]]
"""Rows of cells, the heading included. A row's first cell keeps its indentation."""


class ReportError(ValueError):
    """A file is not a report that we read, or lacks a figure."""


class ForeignError(ReportError):
    """Nothing in the file says that it is one of our three kinds."""


class MissingError(ReportError):
    def __init__(self, what: str) -> None:
        super().__init__(f"{what} is missing; is the report cut off?")


def describe(error: ReportError | OSError) -> str:
    """Return one line that names the file."""
    return f"{error.filename!r}: {error.strerror}" if isinstance(error, OSError) else str(error)


class Text:
    def __init__(self, lines: list[str]) -> None:
        self.lines = [line for line in lines if line]
        self._ends_blank = lines[-1:] == [""]

    @classmethod
    def split(cls, data: bytes) -> list[Text]:
        """Return each report of a file, from its header on. Vivado's -append adds to a file."""
        text = data.decode("utf-8-sig", errors="replace").replace("\xa0", " ")  # from a web page
        text = re.sub(r"\x1b\[[\d;]*[mK]", "", text)  # a terminal's colours
        lines = [line.strip() for line in text.splitlines()]
        starts = [n for n, line in enumerate(lines) if re.match(r"\|\s*Tool Version\s*:", line)]
        return [cls(lines[start:end]) for start, end in pairwise([*starts, len(lines)])]

    def field(self, name: str) -> str | None:
        """Return a value of the header."""
        for line in self.lines:
            key, colon, value = line.partition(":")
            if colon and key.startswith("|") and key[1:].strip() == name:
                return value.strip()
        return None

    def needed_field(self, name: str) -> str:
        value = self.field(name)
        if not value:
            raise MissingError(f"the header's {name!r} line")
        return value

    def names_section(self, title: str) -> bool:
        """Tell whether a numbered title ends so, if only in the table of contents."""
        return any(line[0].isdigit() and line.endswith(title) for line in self.lines)

    def tables(self) -> Iterator[Table]:
        """Yield the boxed tables, but for one with no closing rule, which may have lost rows."""
        table: Table = []
        closed = False
        for line in [*self.lines, ""]:
            if line.startswith("+-"):
                closed = True
            elif line.startswith("|") and (table or closed):
                first, *rest = line[1:].removesuffix("|").split("|")
                table.append([first.rstrip(), *map(str.strip, rest)])
                closed = False
            else:
                # A heading alone, with not even a blank line after it, may have lost its rows.
                if closed and len(table) > (0 if line or self._ends_blank else 1):
                    yield table
                table, closed = [], False

    def table(self, first_heading: str, title: str) -> Table:
        for table in self.tables():
            if table[0][0].strip() == first_heading:
                if any(len(row) != len(table[0]) for row in table):
                    raise ReportError(f"a row of the table {title!r} has lost or gained a cell")
                return table
        raise MissingError(f"the table {title!r}, or its end,")

    def find(self, *labels: str) -> str | None:
        """Return the figure in the first row with one of `labels`. Footnote marks do not count."""
        for table in self.tables():
            # A pblock's report has three columns before the total.
            column = table[0].index("Used") if "Used" in table[0] else 1
            for row in table:
                if len(row) > column and row[0].strip(" *") in labels:
                    return row[column]
        return None

    def cell(self, *labels: str) -> str:
        value = self.find(*labels)
        if not value:
            raise MissingError(f"a whole table with the row {' or '.join(map(repr, labels))}")
        return value

    def count(self, *labels: str) -> int:
        return count(self.cell(*labels), labels[0])

    def number(self, *labels: str) -> float:
        return number(self.cell(*labels), labels[0])

    def section(self, title: str) -> list[str]:
        """Return the lines under a timing report's banner; the next one proves them whole."""
        if f"| {title}" not in self.lines:
            raise MissingError(f"the section {title!r}")
        body: list[str] = []
        for line in self.lines[self.lines.index(f"| {title}") + 1 :]:
            if line.strip("|- "):
                if line.startswith("|"):
                    return body
                body.append(line)
        raise MissingError(f"the end of the section {title!r}")


def count(text: str, what: str) -> int:
    if not re.fullmatch(r"\d{1,15}", text):
        raise ReportError(f"{what!r} is {text!r}, which is not a count")
    return int(text)


def number(text: str, what: str) -> float:
    if text == "<0.001":
        return 0.0
    # Vivado follows a total with a remark in brackets if the junction would overheat.
    match = re.fullmatch(r"(-?\d{1,15}(?:\.\d+)?)\**(?: \(.*\))?", text)
    if not match:
        raise ReportError(f"{what!r} is {text!r}, which is not a number")
    return float(match[1])


def by_path(rows: Table) -> Iterator[tuple[str, list[str]]]:
    """Yield a hierarchy's rows, each with the instance's path from the top."""
    parents: list[tuple[int, str]] = []
    for row in rows:
        name = row[0].lstrip()
        indent = len(row[0]) - len(name)
        while parents and parents[-1][0] >= indent:
            parents.pop()
        parents.append((indent, name))
        if not name.startswith("("):  # such a row is its parent's own share
            yield "/".join(part for _, part in parents), row
