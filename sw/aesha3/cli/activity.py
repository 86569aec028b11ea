"""``aesha3 activity``."""

from __future__ import annotations

import dataclasses
import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from aesha3 import cores, profiles
from aesha3.cli import options, output

if TYPE_CHECKING:
    from aesha3.power.toggles import Toggles
    from aesha3.power.workloads import Recording

HELP = "record each workload's switching: as SAIF for Vivado, and as toggles on Yosys's netlist"


def add_arguments(parser: ArgumentParser) -> None:
    options.add_profile(parser)
    parser.add_argument(
        "--output", type=Path, metavar="DIR", help="where the SAIF files go, if not the build's"
    )
    parser.add_argument("--saif-only", action="store_true", help="synthesise nothing")
    parser.add_argument(
        "--top", type=options.count, metavar="N", help="list each workload's N busiest signals"
    )
    options.add_json(parser)


def run(args: Namespace) -> int:
    from aesha3.power import toggles  # it needs the sim extra, which a board does without

    profile = profiles.chosen(args.profile)
    folder = args.output or profile.outputs / "activity"
    recordings = _record(profile, folder)
    if not args.json:
        print(f"Wrote {', '.join(f'{name}.saif' for name in recordings)} in {folder}")
        sys.stdout.flush()

    counts = None if args.saif_only else toggles.measure(profile)
    apart = toggles.measure(profile.unshared) if counts and profile.unshared else None
    if args.json:
        where = {"profile": profile.name, "folder": str(folder)}
        output.print_json({**where, "saif": recordings, "toggles": counts, "unshared": apart})
    elif counts:
        print(f"\nProfile {profile.name}: toggles on Yosys's netlist, times the pins they drive\n")
        _print_parts(list(counts.values()))
        if args.top:
            _print_busiest(list(counts.values()), args.top)
        if apart:
            _print_sharing([(counts[name], apart[name]) for name in counts if counts[name].bits])
        print(
            "\nThese rank designs. They are not power: wires, glitches and the clock are left out."
        )
    return 0


def _record(profile: profiles.Profile, folder: Path) -> dict[str, Recording]:
    from aesha3.power import workloads

    folder.mkdir(parents=True, exist_ok=True)
    index_file = folder / "activity.json"
    index_file.unlink(missing_ok=True)  # or it would vouch for the files of an interrupted run
    paths = {name: folder / f"{name}.saif" for name in workloads.names(profile)}
    recordings = workloads.record_saif(profile, paths)
    parameters = cores.DEFAULTS | profile.parameters  # the build compares them all
    index = {"mhz": profile.clock_mhz, "parameters": parameters, "workloads": recordings}
    index_file.write_text(json.dumps(index, indent=2, default=dataclasses.asdict) + "\n")
    return recordings


def _heading(counts: Toggles) -> str:
    return f"{counts.title}, a {'bit' if counts.bits else 'cycle'}"


def _each(counts: Toggles, number: int) -> float:
    return number / (counts.bits or counts.cycles)


def _print_parts(columns: list[Toggles]) -> None:
    rows = {part: [each.by_part[part] for each in columns] for part in columns[0].by_part}
    rows["Whole IP"] = [each.total for each in columns]
    rows["Block RAM reads"] = [each.bram_reads for each in columns]
    output.print_table(
        ["", *map(_heading, columns)],
        [[name, *map(_each, columns, counts)] for name, counts in rows.items() if any(counts)],
    )


def _print_busiest(columns: list[Toggles], top: int) -> None:
    for each in columns:
        print()
        busiest = list(each.by_owner.items())[:top]
        output.print_table(
            [_heading(each), "In, or leading to"], [(_each(each, n), name) for name, n in busiest]
        )


def _print_sharing(pairs: list[tuple[Toggles, Toggles]]) -> None:
    print()
    output.print_table(
        ["The core, a bit", "Shared", "Nothing shared", "Sharing changes it by"],
        [
            (
                shared.title,
                _each(shared, shared.in_core),
                _each(apart, apart.in_core),
                f"{shared.in_core / apart.in_core - 1:+.0%}",
            )
            for shared, apart in pairs
        ],
    )
