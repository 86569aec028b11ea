"""``aesha3 bench --board``."""

from __future__ import annotations

from argparse import Namespace
from typing import TYPE_CHECKING

import aesha3
from aesha3 import opening, profiles
from aesha3.bench.board import calls, model, real, recorded
from aesha3.bench.comparison import verdict
from aesha3.cli import output

if TYPE_CHECKING:
    from aesha3.bench.board.projection import Projection

_QUICK_HEADLINE = ("ctr_64k",)
_HEADLINE = (*_QUICK_HEADLINE, "ctr_1m", "ctr_1m_zero_copy", "sha3_1m")


def run(args: Namespace) -> int:
    return _project(args) if opening.default_backend() == "sim" else _measure(args)


def headline(device: aesha3.Device, *, quick: bool) -> Projection | None:
    """Project the main rows, if this is the simulator and there is a model of its board."""
    profile = device.profile
    if device.backend.name != "sim" or not profile or profile.board not in model.BOARDS:
        return None
    from aesha3.bench.board import projection  # it needs the sim extra

    wanted = _QUICK_HEADLINE if quick else _HEADLINE
    names = [name for name in calls.possible(profile.algorithms) if name in wanted]
    return projection.project(profile, names) if names else None


def _measure(args: Namespace) -> int:
    with aesha3.open(args.profile) as device:
        rows, constants = real.rates(device, args.row), real.constants(device)
    profile = device.profile
    projected = recorded.mb_s(profile.name) if profile else {}
    board = model.BOARDS.get(profile.board) if profile else None
    assumed = board.constants if board else {}
    if args.json:
        figures = {
            name: {**vars(row), "projected_mb_s": projected.get(name)} for name, row in rows.items()
        }
        output.print_json(
            {
                **output.identity(device),
                "projected": False,
                **figures,
                "constants": constants,
                "assumed": assumed,
            }
        )
        return 0
    print(f"Measured by the wall clock; {output.title(device)}. All results match pycryptodome.")
    output.print_table(
        ["Row", "Work", "MB/s", "Projected MB/s", "CPU load %"],
        [
            (name, row.work, row.mb_s, projected.get(name), round(100 * row.cpu_load))
            for name, row in rows.items()
        ],
    )
    print()
    output.print_table(
        ["Constant", "Measured", "Assumed"],
        [(each.meaning, constants[key], assumed.get(key)) for key, each in model.CONSTANTS.items()],
    )
    return 0


def _project(args: Namespace) -> int:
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
                "cpu_wins_below": projected.cpu_wins_below,
                "targets": checks,
            }
        )
        return output.status(missed)
    print_rates(projected)
    if sizes := projected.cpu_wins_below:
        print()
        output.print_table(
            ["Through OpenSSL", "The board's CPU wins, projected"],
            [
                (name, "at every size" if size is None else f"below about {round(size, -1):,} B")
                for name, size in sizes.items()
            ],
        )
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
        print("Without valgrind, instructions are scaled from a timed loop: a rough estimate.")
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
