"""``aesha3 bench``."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

import aesha3
from aesha3 import published
from aesha3.bench import cycles, libraries
from aesha3.cli import options, output

HELP = "measure every algorithm's cycles, beside the targets, the paper and open cores"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--quick", action="store_true", help="a sixteenth of the data, no targets")
    options.add_profile(parser)
    options.add_json(parser)


def run(args: Namespace) -> int:
    libraries.reference()  # opening the device may compile it, so what can fail at once goes first
    with aesha3.open(args.profile) as device:
        asked_mhz = device.profile.clock_mhz if device.profile else None
        measured_mhz = device.clock_mhz
        rows = cycles.measure(device, quick=args.quick, clock_mhz=measured_mhz or asked_mhz)
    speed = None
    if device.backend.name == "sim":
        speed = round(sum(row.cycles for row in rows) / sum(row.seconds for row in rows))

    if args.json:
        output.print_json(
            {
                **output.identity(device),
                "clock_asked_mhz": asked_mhz,
                "clock_measured_mhz": measured_mhz,
                "simulator_cycles_per_second": speed,
                "rows": rows,
                "paper": published.PAPER,
                "open_cores": published.OPEN_CORES,
            }
        )
        return 0

    print(f"Cycles around public calls; {output.title(device)}. All results match pycryptodome.")
    _print_rows([row for row in rows if not row.messages])
    _print_rows([row for row in rows if row.messages])
    print()
    _print_open_cores()
    print("\nThe paper's and the open cores' figures are for a bare core and a block, with no bus.")
    print("Best open is the fastest below for the algorithm, in any mode or direction.")
    print(f"Paper: {published.PAPER.source}. --json gives the open cores' sources.")
    if measured_mhz is not None:
        print(
            f"* Projected, not measured: no host time, and the clock's real {measured_mhz:.1f} MHz."
        )
    elif asked_mhz:
        print(f"* Projected, not measured: at the {asked_mhz:g} MHz that a build asks for.")
    if speed:
        print(f"The simulator ran {speed:,} cycles a second, the driver's time included.")
    return 0


def _print_rows(rows: list[cycles.Row]) -> None:
    """Print rows of one size and unit."""
    first = rows[0]
    work = f"{first.messages:,} messages" if first.messages else f"{first.size // 1024:,} KiB"
    print()
    output.print_table(
        [work, first.unit.capitalize(), "Gbit/s*", "Target", "", "Paper", "Best open", ""],
        [
            (
                *(row.work, row.measured, row.projected_gbit_s),
                *(row.target, output.verdict(row.met)),
                *(row.paper, row.best_open, row.best_open_core or ""),
            )
            for row in rows
        ],
    )


def _print_open_cores() -> None:
    rows = []
    for core in published.OPEN_CORES:
        rates = ", ".join(f"{name}: {rate.bits_per_cycle:.3g}" for name, rate in core.rates.items())
        rows.append((core.name, core.lut, rates, core.note))
    output.print_table(["Open core", "LUTs", "Bits/cycle", ""], rows)
