"""``aesha3 bench --board``."""

from __future__ import annotations

from argparse import Namespace
from typing import TYPE_CHECKING

from aesha3 import profiles
from aesha3.bench.board import model
from aesha3.bench.comparison import verdict
from aesha3.cli import output

if TYPE_CHECKING:
    from aesha3.bench.board.projection import Projection


def run(args: Namespace) -> int:
    from aesha3.bench.board import projection, targets  # they need the sim extra

    projected = projection.project(profiles.chosen(args.profile), args.row)
    checks = targets.judge(projected)
    missed = [f"{check.row} ({check.figure})" for check in checks if check.met is False]
    if args.json:
        output.print_json(
            {
                "profile": projected.profile.name,
                "projected": True,
                "instructions_by": "callgrind" if projected.by_callgrind else "time",
                "board": projected.board,
                **projected.rows,
                "targets": checks,
            }
        )
        return output.status(missed)
    print_rates(projected)
    print("\nFor one call. Copies and fills are in KiB, and are not among the instructions.")
    output.print_table(
        ["Row", "Instructions", "Copied", "Synced", "Faults", "Accesses", "Transfers", "Sleeps"],
        [
            (
                *(name, row.instructions, row.copied / 1024, row.synced / 1024),
                *(row.faults, row.accesses, row.transfers, row.sleeps),
            )
            for name, row in projected.rows.items()
        ],
    )
    if checks:
        print()
        output.print_table(
            ["Row", "Figure", "Value", "Target", "", ""],
            [(c.row, c.figure, c.value, c.limit, output.verdict(c.met), c.note) for c in checks],
        )
    print()
    output.print_table(
        ["Assumed", "", "Source"],
        [
            (each.meaning, projected.board.constants[name], each.source)
            for name, each in model.CONSTANTS.items()
        ],
    )
    return output.status(missed)


def print_rates(projected: Projection) -> None:
    board, profile = projected.board, projected.profile
    print(
        f"Projected, not measured: profile {profile.name} on a {board.name} at "
        f"{profile.clock_mhz:g} MHz, under the worst of pynq {', '.join(board.releases)}."
    )
    if not projected.by_callgrind:
        print("Without valgrind, instructions are scaled from CPU time, and tend to be too many.")
    output.print_table(
        ["Row", "Work", "MB/s", "CPU load %", "Hardware MB/s", "Board's CPU MB/s", "The device is"],
        [
            (
                *(name, row.work, row.mb_s, round(100 * row.cpu_load), round(row.hardware_mb_s)),
                *(row.cpu_mb_s, verdict(row.mb_s / row.cpu_mb_s) if row.cpu_mb_s else ""),
            )
            for name, row in projected.rows.items()
        ],
    )
