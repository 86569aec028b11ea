"""``aesha3 family``."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace

from aesha3 import algorithms, profiles
from aesha3.bench import family, libraries
from aesha3.cli import options, output, routing
from aesha3.errors import ToolError

HELP = "measure the rate and the area of every profile's SHA-3 core"

_FIGURES = {
    "block_cycles": "Cycles a block",
    "batch_bits_per_cycle": "Bits a cycle, 4 KiB each",
    "long_bits_per_cycle": "Bits a cycle, one message",
    "lut": "LUTs",
    "dsp": "DSPs",
    "arrival_ps": "Arrival, ps",
}
_ROUTED = {"ecp5_mhz": "ECP5 MHz", "ecp5_gbit_s": "ECP5 Gbit/s"}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--profile", action="append", metavar="NAME", help="only this one, or .ini file; repeatable"
    )
    parser.add_argument("--plot", metavar="FILE", help="draw rate against area in a .png or .svg")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--markdown", action="store_true", help="print the tables as Markdown")
    options.add_json(form)
    routing.add_arguments(parser, "add each core's clock and rate, placed and routed on an ECP5")


def run(args: Namespace) -> int:
    # A first run takes minutes, so what can fail at once goes first.
    effort = routing.effort(args)
    mistakes: list[Exception] = []
    chosen = [profiles.load(name) for name in args.profile or []] or [
        each for each in profiles.usable(mistakes.append) if algorithms.SHA3_256 in each.hashes
    ]
    for mistake in mistakes:
        print(f"aesha3: {mistake}", file=sys.stderr)
    libraries.reference()
    if args.plot:
        from aesha3.bench import plots  # it needs matplotlib

        plots.check_path(args.plot)

    members = []
    for number, profile in enumerate(chosen, 1):
        print(f"aesha3: measuring {profile.name}, {number} of {len(chosen)}", file=sys.stderr)
        member = family.measure(profile)
        try:
            members.append(family.routed(member, profile, *effort) if effort else member)
        except ToolError as error:  # the other cores' minutes are not to be lost
            print(f"aesha3: {profile.name}: {error}", file=sys.stderr)
            mistakes.append(error)
            members.append(member)
    members.sort(key=lambda member: (member.aes_lanes, member.lut))
    checks = family.checks(members)

    if args.json:
        output.print_json({"profiles": members, "checks": checks})
    else:
        _print_tables(members, checks, markdown=args.markdown, routed=args.route)
    if args.plot:
        from aesha3.bench import family_plot

        family_plot.draw(members).savefig(args.plot)
    missed = [f"{c.profile}: {_FIGURES[c.figure]}" for c in checks if not c.met]
    return output.status(missed) or int(bool(mistakes))


def _print_tables(
    members: list[family.Member], checks: list[family.Check], *, markdown: bool, routed: bool
) -> None:
    show, name = (output.print_markdown, "`{}`") if markdown else (output.print_table, "{}")
    figures = _FIGURES | _ROUTED if routed else _FIGURES
    show(
        ["Profile", *figures.values()],
        [(name.format(m.profile), *(getattr(m, figure) for figure in figures)) for m in members],
    )
    if checks:
        print()
        show(
            ["Profile", "Target", "Measured", "At most", ""],
            [
                (name.format(c.profile), _FIGURES[c.figure], c.measured, c.limit, verdict)
                for c in checks
                for verdict in [output.verdict(c.met)]
            ],
        )
    print(
        "\nCycles a block are with the core kept full. Bits a cycle are SHA3-256's, end to end\n"
        "through hash_many. Area is the core's by Yosys, with its AES lanes if it has any.\n"
        "Arrival has no routing in it, so it is not a clock period."
    )
    if routed:
        print(f"Gbit/s is SHA3-256's, with the core kept full.\n{routing.CAUTION}")
