"""``aesha3 activity``."""

from __future__ import annotations

import dataclasses
import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from aesha3 import profiles
from aesha3.cli import options, output

HELP = "record a profile's switching activity under each workload, for estimates of its power"


def add_arguments(parser: ArgumentParser) -> None:
    options.add_profile(parser)
    parser.add_argument(
        "--output", type=Path, metavar="DIR", help="where the SAIF files go, if not the build's"
    )


def run(args: Namespace) -> int:
    from aesha3.power import workloads  # it needs the sim extra, which a board does without

    profile = profiles.chosen(args.profile)
    folder = args.output or profile.outputs / "activity"
    folder.mkdir(parents=True, exist_ok=True)
    paths = {name: folder / f"{name}.saif" for name in workloads.names(profile)}
    recordings = workloads.record_saif(profile, paths)
    index = {"mhz": profile.clock_mhz, "parameters": profile.parameters, "workloads": recordings}
    text = json.dumps(index, indent=2, default=dataclasses.asdict)
    (folder / "activity.json").write_text(text + "\n")
    output.print_table(
        ["Workload", "Cycles", "File"],
        [(each.title, each.cycles, str(paths[name])) for name, each in recordings.items()],
    )
    return 0
