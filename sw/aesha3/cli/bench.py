"""``aesha3 bench``."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from dataclasses import astuple
from itertools import groupby

import aesha3
from aesha3 import published
from aesha3.bench import compare, cycles, energy, host, libraries
from aesha3.bench.comparison import Comparison
from aesha3.cli import bench_board, options, output, tracing

HELP = "measure every algorithm's cycles, and compare the device with the CPU's libraries"

_MODES = {
    "board": ("row",),
    "power": ("quick", "rail"),
    "host": (),
    "cycles": ("quick", "row", "trace"),
}
"""The options that go with each."""
_PLAIN = ("quick", "plot")
_OPTIONS = (*_MODES, *_PLAIN, "row", "rail", "trace")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--quick", action="store_true", help="up to 64 KiB a call, no targets")
    parser.add_argument("--plot", metavar="FILE", help="draw the comparison in a .png or .svg file")
    parser.add_argument("--host", action="store_true", help="measure only the driver's CPU time")
    parser.add_argument("--cycles", action="store_true", help="measure only the device's cycles")
    parser.add_argument("--board", action="store_true", help="what calls cost on the board")
    parser.add_argument("--power", action="store_true", help="energy a byte, on a board")
    for option, meaning in (
        ("--row", "with --board or --cycles, run only this"),
        ("--rail", "with --power, read this in place of the board's input"),
    ):
        parser.add_argument(
            option, action="append", default=[], metavar="NAME", help=f"{meaning}; may be repeated"
        )
    tracing.add_option(parser)
    options.add_profile(parser)
    options.add_json(parser)


def run(args: Namespace) -> int:
    # Opening the device may compile it, so what can fail at once goes first.
    _check_options(args)
    libraries.reference()
    if args.board:
        return bench_board.run(args)
    if args.power:
        return _run_power(args)
    if args.host:
        return _run_host(args)
    if args.plot:
        from aesha3.bench import plots  # it needs matplotlib

        plots.check_path(args.plot)
    with tracing.opened(args, may_replace=True) as device:
        asked_mhz = device.profile.clock_mhz if device.profile else None
        measured_mhz = device.clock_mhz
        mhz = measured_mhz or asked_mhz
        rows = cycles.measure(device, args.row, quick=args.quick, clock_mhz=mhz)
        sizes = compare.QUICK_SIZES if args.quick else compare.SIZES
        comparison = None if args.cycles else compare.measure(device, sizes)
    missed = [row.work for row in rows if row.met is False]
    board = None if args.cycles else bench_board.headline(device, quick=args.quick)
    if comparison and args.plot:
        comparison.plot().savefig(args.plot)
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
                "board": board.rows if board else None,
                "rows": rows,
                "comparison": comparison,
                "paper": published.PAPER,
                "open_cores": published.OPEN_CORES,
            }
        )
        return output.status(missed)

    if board:
        bench_board.print_rates(board)
        print("--board gives more rows, their counts and the model.\n")
    reference = "pycryptodome" if device.has_sha3 else "pycryptodome or a known answer"
    print(f"Cycles around public calls; {output.title(device)}. All results match {reference}.")
    for _, table in groupby(rows, lambda row: (row.messages or row.size, row.unit)):
        _print_rows(list(table))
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
    if comparison:
        _print_comparison(comparison)
    return output.status(missed)


def _check_options(args: Namespace) -> None:
    given = [name for name in _OPTIONS if getattr(args, name)]
    mode = next((name for name in given if name in _MODES), None)
    strays = [name for name in given if name != mode and name not in _MODES.get(mode or "", _PLAIN)]
    if strays and mode:
        raise ValueError(f"--{mode} takes none of {', '.join(f'--{name}' for name in strays)}")
    if strays:
        modes = (f"--{name}" for name, others in _MODES.items() if strays[0] in others)
        raise ValueError(f"--{strays[0]} needs {' or '.join(modes)}")
    if args.trace and not args.row:
        raise ValueError("--trace needs --row, since a whole run would take gigabytes")


def _run_power(args: Namespace) -> int:
    rails = energy.sensors(args.rail)  # before opening, which may replace the running overlay
    with aesha3.open(args.profile) as device:
        found = energy.measure(device, rails, quick=args.quick)
    if args.json:
        output.print_json({**output.identity(device), **vars(found)})
        return 0
    print(f"Measured on {' + '.join(found.rails)}; {output.title(device)}.")
    print(f"Calls of 1 MiB, {found.readings} readings a row. All results match pycryptodome.")
    print(f"Idle, with the overlay loaded: {found.idle_w:.3f} W\n")
    output.print_table(
        ["Work", "On", "MB/s", "W", "nJ/byte", "Above idle", "Standard error"],
        [astuple(row) for row in found.rows],
    )
    print("\nThe device's rows include the CPU that drives it. The CPU's use one core.")
    return 0


def _run_host(args: Namespace) -> int:
    with aesha3.open(args.profile) as device:
        ratios = host.measure(device.capabilities)
    missed = [key for key, ratio in ratios.items() if ratio > host.TARGETS[key]]
    if args.json:
        output.print_json(ratios)
        return output.status(missed)
    print("The driver's CPU time on a device that takes none, over a baseline's in the same run.")
    print(f"{libraries.named(libraries.versions())}.\n")
    output.print_table(
        ["Work", "Ratio", "At most", ""],
        [
            (key, f"{ratios[key]:.3f}", f"{limit:.3f}", output.verdict(key not in missed))
            for key, limit in host.TARGETS.items()
            if key in ratios
        ],
    )
    return output.status(missed)


def _print_comparison(comparison: Comparison) -> None:
    for table in comparison.tables():
        print(f"\n{table.title}")
        output.print_table(table.heading, table.rows)
    print(f"\n{comparison}")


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
