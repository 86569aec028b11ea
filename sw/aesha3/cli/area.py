"""``aesha3 area``."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, cast

from aesha3 import profiles, published
from aesha3.bench import targets
from aesha3.cli import options, output, routing

if TYPE_CHECKING:
    from aesha3.synthesis.area import Area

HELP = "synthesise a profile with Yosys, and show its area and logic depth"

_DESIGNS = {"ip": "Whole IP", "core": "Core", "unshared": "Core, nothing shared"}
_FIGURES = {
    "lut": "LUTs",
    "ff": "FFs",
    "bram36": "BRAM36",
    "dsp": "DSPs",
    "arrival_ps": "Arrival, ps",
    "levels": "LUT levels",
    "big_net_levels": "Before a big net",
}
_BESIDE_ROUND = "levels_beside_round"
_TARGETS = {**_FIGURES, _BESIDE_ROUND: "LUT levels beside the Keccak round"}


def add_arguments(parser: ArgumentParser) -> None:
    options.add_profile(parser)
    parser.add_argument(
        "--paths", type=options.count, default=10, metavar="N", help="list N paths (default 10)"
    )
    options.add_json(parser)
    group = routing.add_arguments(parser, "place and route on an ECP5 instead, for a clock")
    group.add_argument("--core", action="store_true", help="the core, not the whole IP")
    group.add_argument("--no-ghash", action="store_true", help="the IP without GHASH")


def run(args: Namespace) -> int:
    profile = profiles.chosen(args.profile)
    if effort := routing.effort(args, "core", "no_ghash"):
        routing.show(profile, args, effort)
        return 0
    from aesha3.synthesis import area  # it needs the sim extra, which a board does without

    areas = area.of_profile(profile)
    saved = areas["unshared"].lut - areas["core"].lut if "unshared" in areas else None
    limits = targets.AREA.get(profile.name, {})
    rows, missed = [], []
    for design, figures in limits.items():
        for figure, limit in figures.items():
            value = _figure(areas[design], figure)
            label = f"{_DESIGNS[design]}: {_TARGETS[figure]}"
            rows.append((label, value, limit, output.verdict(value <= limit)))
            if value > limit:
                missed.append(label)
    if args.json:
        report = {"profile": profile.name, **areas, "sharing_saves_lut": saved, "targets": limits}
        output.print_json(report)
        return output.status(missed)

    print(f"Profile {profile.name}, mapped to 7-series cells by Yosys\n")
    output.print_table(
        ["", *_FIGURES.values()],
        [
            (label, *(getattr(areas[design], figure) for figure in _FIGURES))
            for design, label in _DESIGNS.items()
            if design in areas
        ],
    )
    if rows:
        print()
        output.print_table(["Target", "Measured", "At most", ""], rows)

    print()
    _print_depth(areas["ip"], args.paths)

    if saved is None:
        print("\nThis profile shares no logic between AES and Keccak, so there is no unshared run.")
    else:
        paper = published.PAPER
        print(
            f"\nSharing {'saves' if saved >= 0 else 'costs'} {abs(saved):,} LUTs"
            f" ({abs(saved) / areas['unshared'].lut:.1%}), against the same AES lanes beside the"
            " smallest Keccak round.\n"
            f"The paper's core is {paper.slices:,} slices and {paper.bram36} BRAM36 on a"
            f" {paper.device}, by a vendor's tool."
        )
    print(
        "Arrival has no routing in it, so it is not a clock period.\n"
        f"Each module's cells and the critical path: {areas['ip'].log}"
    )
    return output.status(missed)


def _figure(area: Area, name: str) -> int:
    if name != _BESIDE_ROUND:
        return cast("int", getattr(area, name))
    from aesha3.synthesis.route import KECCAK_STATE

    # Only the round reads the state. It leads back to the state, and to the result's register.
    others = (p.levels for p in area.paths if p.pin != "data" or not KECCAK_STATE.search(p.start))
    return max(others, default=0)


def _print_depth(area: Area, paths: int) -> None:
    output.print_table(
        ["Levels", "Pins", "From", "To", "Pin"],
        [(path.levels, path.pins, path.start, path.end, path.pin) for path in area.paths[:paths]],
    )
    if area.big_nets:
        print()
        output.print_table(
            ["Levels", "Loads", "From", "Big net", "Mostly feeds"],
            [(net.levels, net.loads, net.start, net.name, net.feeds) for net in area.big_nets],
        )
