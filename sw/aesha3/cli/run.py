"""``aesha3 run``."""

from __future__ import annotations

import argparse
import os
import sys
from pathlib import Path

from aesha3 import offload, profiles
from aesha3.cli import programs, tracing

HELP = "run a Python program with its AES and Keccak on the device, and report what that costs"

_STARTUP = Path(offload.__file__).with_name("startup")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = (
        "%(prog)s [--profile NAME] [--report FILE] [--trace FILE] (SCRIPT | -m MODULE) [ARGS ...]"
    )
    programs.add_arguments(parser, "a script, or -m and a module")
    tracing.add_option(parser)
    parser.add_argument("-m", dest="module", action="store_true", help="run a module, as python -m")


def run(args: argparse.Namespace) -> int:
    # Whatever can go wrong on our side does so before the program starts.
    with tracing.opened(args, may_replace=False) as device:
        pass
    variables = {
        "PYTHONPATH": os.pathsep.join(filter(None, [str(_STARTUP), os.getenv("PYTHONPATH")])),
        "AESHA3_TRACE": str(args.trace.absolute()) if args.trace else None,
        "AESHA3_BACKEND": device.backend.name,
        **({"AESHA3_PROFILE": profiles.load(args.profile).source} if args.profile else {}),
    }
    command = [sys.executable, "-m" if args.module else "--", *args.program]
    return programs.run(command, variables, device, args.report)
