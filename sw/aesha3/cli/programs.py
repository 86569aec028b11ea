"""What ``aesha3 run`` and ``aesha3 exec`` share: their options, and running with a report."""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from aesha3 import Device
from aesha3.cli import options, output
from aesha3.offload import process
from aesha3.offload.ledger import Record
from aesha3.offload.report import summarise, text

# What a shell reports for a command that it cannot start.
_NOT_EXECUTABLE, _NOT_FOUND = 126, 127


def add_arguments(parser: argparse.ArgumentParser, wanted: str) -> None:
    class Program(argparse.Action):
        def __call__(self, _: object, args: argparse.Namespace, words: object, *__: object) -> None:
            assert isinstance(words, list)
            args.program = words[1:] if words[:1] == ["--"] else words
            if not args.program:
                parser.error(f"give {wanted}")

    options.add_profile(parser)
    parser.add_argument("--report", metavar="FILE", type=Path, help="also write the report as JSON")
    parser.add_argument(
        "program", nargs=argparse.REMAINDER, action=Program, help="the program and its arguments"
    )


def run(
    command: Sequence[str],
    variables: Mapping[str, str | None],
    device: Device,
    report: Path | None,
    known: Sequence[Record] = (),
) -> int:
    """Run the command, and report on its records and the `known` ones. `device` may be closed."""
    with ExitStack() as stack:
        file = report and stack.enter_context(report.open("a", encoding="utf-8"))
        try:
            status, records = process.run(command, variables)
        except process.StartError as error:
            print(f"aesha3: cannot run {command[0]!r}: {error.strerror}", file=sys.stderr)
            return _NOT_FOUND if isinstance(error.__cause__, FileNotFoundError) else _NOT_EXECUTABLE
        summary = summarise([*known, *records], device.profile, device.backend.name)
        print(f"aesha3: {output.title(device)}\n{text(summary)}", file=sys.stderr)
        if report and file:
            if report.is_file():
                file.truncate(0)
            print(json.dumps(summary, indent=2), file=file)
    return status
