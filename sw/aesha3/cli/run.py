"""``aesha3 run``."""

from __future__ import annotations

import argparse
import json
import os
import sys
from contextlib import ExitStack
from pathlib import Path

import aesha3
from aesha3.cli import options
from aesha3.offload import process
from aesha3.offload.report import summarise, text

HELP = "run a Python program with its AES and Keccak on the device, and report what that costs"

_STARTUP = Path(process.__file__).with_name("startup")


class _Program(argparse.Action):
    def __call__(
        self, parser: argparse.ArgumentParser, args: argparse.Namespace, words: object, *_: object
    ) -> None:
        assert isinstance(words, list)
        args.program = words[1:] if words[:1] == ["--"] else words
        if not args.program:
            parser.error("give a script, or -m and a module")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [--profile NAME] [--report FILE] (SCRIPT | -m MODULE) [ARGS ...]"
    options.add_profile(parser)
    parser.add_argument("--report", metavar="FILE", type=Path, help="also write the report as JSON")
    parser.add_argument("-m", dest="module", action="store_true", help="run a module, as python -m")
    parser.add_argument(
        "program", nargs=argparse.REMAINDER, action=_Program, help="the program and its arguments"
    )


def run(args: argparse.Namespace) -> int:
    # Whatever can go wrong on our side does so before the program starts.
    with aesha3.open(args.profile) as device:
        profile, backend = device.profile, device.backend.name
    with ExitStack() as stack:
        file = args.report and stack.enter_context(args.report.open("a", encoding="utf-8"))
        variables = {
            "PYTHONPATH": os.pathsep.join(filter(None, [str(_STARTUP), os.getenv("PYTHONPATH")])),
            "AESHA3_BACKEND": backend,
            **({"AESHA3_PROFILE": args.profile} if args.profile else {}),
        }
        command = [sys.executable, "-m" if args.module else "--", *args.program]
        status, records = process.run(command, variables)
        summary = summarise(records, profile, backend)
        print(text(summary), file=sys.stderr)
        if file:
            if args.report.is_file():
                file.truncate(0)
            print(json.dumps(summary, indent=2), file=file)
    return status
