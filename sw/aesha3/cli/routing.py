"""``--route``: its options, and what ``aesha3 area`` shows for it."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace, _ArgumentGroup
from typing import NamedTuple

from aesha3.cli import options, output
from aesha3.profiles import Profile

CAUTION = "An ECP5's clock compares designs. It is not the clock of a Zynq."

_SEEDS, _MINUTES = 1, 30


class Effort(NamedTuple):
    seeds: int
    minutes: int


def add_arguments(parser: ArgumentParser, purpose: str) -> _ArgumentGroup:
    group = parser.add_argument_group("routing", "It takes minutes, and needs the route extra.")
    group.add_argument("--route", action="store_true", help=purpose)
    for name, meaning in (
        ("--seeds", f"take the best of N placements (default {_SEEDS})"),
        ("--minutes", f"give a seed up after N minutes (default {_MINUTES})"),
    ):
        group.add_argument(name, type=options.count, metavar="N", help=meaning)
    return group


def effort(args: Namespace, *dependent: str) -> Effort | None:
    """Return None without ``--route``. Refuse what `dependent` options or nextpnr cannot do."""
    if not args.route:
        for name in ("seeds", "minutes", *dependent):
            if getattr(args, name):
                raise ValueError(f"--{name.replace('_', '-')} needs --route")
        return None
    from aesha3.synthesis import nextpnr

    nextpnr.version()
    return Effort(args.seeds or _SEEDS, args.minutes or _MINUTES)


def show(profile: Profile, args: Namespace, effort: Effort) -> None:
    from aesha3.synthesis import nextpnr, route

    results = route.of_profile(profile, *effort, core=args.core, ghash=not args.no_ghash)
    design = "core" if args.core else "whole IP without GHASH" if args.no_ghash else "whole IP"
    best = results[0]
    if args.json:
        report = {"profile": profile.name, "design": design, "part": nextpnr.PART}
        output.print_json({**report, "ecp5_mhz": best.mhz, "seeds": results})
        return

    print(f"Profile {profile.name}, {design}, routed on an ECP5 ({nextpnr.PART}) by nextpnr\n")
    output.print_table(
        ["Seed", "MHz", "Slowest path, ns", "Keccak round, ns", "Slower than the round, %"],
        [
            (each.seed, each.mhz, each.paths[0].ns, each.round_ns, over and 100 * over)
            for each in results
            for over in [each.over_round]
        ],
    )
    print()
    output.print_table(
        ["ns", "In wires", "Pins", "From", "To", "Pin"],
        [(p.ns, p.wire_ns, p.pins, p.start, p.end, p.pin) for p in best.paths[: args.paths]],
    )
    print(f"\n{CAUTION}\nThe paths are seed {best.seed}'s. Its log: {best.log}")
