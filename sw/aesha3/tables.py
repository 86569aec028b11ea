"""Tables as lines of text."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

Cell = str | float | None


def table(heading: Sequence[str], rows: Iterable[Sequence[Cell]]) -> list[str]:
    """Set columns of text to the left, and columns of numbers to the right."""
    columns = []
    for column in zip(heading, *rows, strict=True):
        texts = [cell_text(cell) for cell in column]
        align = str.ljust if any(isinstance(cell, str) for cell in column[1:]) else str.rjust
        width = max(map(len, texts))
        columns.append([align(text, width) for text in texts])
    return ["  ".join(line).rstrip() for line in zip(*columns, strict=True)]


def cell_text(cell: Cell) -> str:
    if cell is None:
        return "-"
    if isinstance(cell, str):
        return cell
    return f"{cell:,}" if isinstance(cell, int) else f"{cell:,.2f}"
