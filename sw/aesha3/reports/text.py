"""What Vivado's reports have in common: a header, boxed tables and numbers."""

from __future__ import annotations

import re
from collections.abc import Iterator

Table = list[list[str]]
"""Rows of cells, the heading included. A row's first cell keeps its indentation."""


class ReportError(ValueError):
    """A file is not a report that we read, or lacks a figure."""


class ForeignError(ReportError):
    """Nothing in the file says that it is one of our three kinds."""


class MissingError(ReportError):
    def __init__(self, what: str) -> None:
        super().__init__(f"{what} is missing; is the report cut off?")


class Text:
    def __init__(self, text: str) -> None:
        text = re.sub(r"\x1b\[[\d;]*[mK]", "", text)  # a terminal's colours
        self.lines = [line for line in map(str.strip, text.splitlines()) if line]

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
                if closed and len(table) > 1:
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
        """Return the cell beside the first of any of `labels`. Footnote marks do not count."""
        for table in self.tables():
            for row in table:
                if len(row) > 1 and row[0].strip(" *") in labels:
                    return row[1]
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
    # Vivado follows a total with a remark in brackets if the junction would overheat.
    match = re.fullmatch(r"(-?\d{1,15}(?:\.\d+)?)\*?(?: \(.*\))?", text)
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
