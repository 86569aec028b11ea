"""How the commands print."""

from __future__ import annotations

import dataclasses
import json
import sys
from collections.abc import Iterable, Sequence

from aesha3 import Device
from aesha3.tables import Cell, cell_text, table


def print_json(report: object) -> None:
    print(json.dumps(report, indent=2, default=dataclasses.asdict))


def print_table(heading: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    print(*table(heading, rows), sep="\n")


def print_markdown(heading: Sequence[str], rows: Sequence[Sequence[Cell]]) -> None:
    rule = "|".join("---" if isinstance(cell, str) else "--:" for cell in rows[0])
    first, *rest = (f"| {' | '.join(map(cell_text, row))} |" for row in [heading, *rows])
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
