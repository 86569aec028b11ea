"""How the commands print."""

from __future__ import annotations

import dataclasses
import json
import sys
from collections.abc import Iterable, Sequence

from aesha3 import Device

Cell = str | float | None


def print_json(report: object) -> None:
    print(json.dumps(report, indent=2, default=dataclasses.asdict))


def print_table(heading: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """Print columns of text to the left, and columns of numbers to the right."""
    columns = []
    for column in zip(heading, *rows, strict=True):
        texts = [_text(cell) for cell in column]
        align = str.ljust if any(isinstance(cell, str) for cell in column[1:]) else str.rjust
        width = max(map(len, texts))
        columns.append([align(text, width) for text in texts])
    for line in zip(*columns, strict=True):
        print("  ".join(line).rstrip())


def print_markdown(heading: Sequence[str], rows: Sequence[Sequence[Cell]]) -> None:
    rule = "|".join("---" if isinstance(cell, str) else "--:" for cell in rows[0])
    first, *rest = (f"| {' | '.join(map(_text, row))} |" for row in [heading, *rows])
    print(first, f"|{rule}|", *rest, sep="\n")


def verdict(met: bool | None) -> str:
    return {True: "met", False: "MISSED", None: ""}[met]


def status(missed: Sequence[str]) -> int:
    """Name the targets that were missed, and return the exit status."""
    for target in missed:
        print(f"aesha3: missed the target for {target}", file=sys.stderr)
    return 1 if missed else 0


def identity(device: Device) -> dict[str, str | None]:
    """Return the keys with which every JSON report on a device begins."""
    profile = device.profile.name if device.profile else None
    return {"profile": profile, "backend": device.backend.name}


def title(device: Device) -> str:
    design = f"profile {device.profile.name}" if device.profile else "a custom design"
    return f"{design}, {'RTL simulation' if device.backend.name == 'sim' else 'on the board'}"


def _text(cell: Cell) -> str:
    if cell is None:
        return "-"
    if isinstance(cell, str):
        return cell
    return f"{cell:,}" if isinstance(cell, int) else f"{cell:,.2f}"
