"""``aesha3 run``."""

from __future__ import annotations

import argparse
import os
import sys
from pathlib import Path

import aesha3
from aesha3 import offload
from aesha3.cli import programs

HELP = "run a Python program with its AES and Keccak on the device, and report what that costs"

_STARTUP = Path(offload.__file__).with_name("startup")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [--profile NAME] [--report FILE] (SCRIPT | -m MODULE) [ARGS ...]"
    programs.add_arguments(parser, "a script, or -m and a module")
    parser.add_argument("-m", dest="module", action="store_true", help="run a module, as python -m")


def run(args: argparse.Namespace) -> int:
    # Whatever can go wrong on our side does so before the program starts.
    device = aesha3.open(args.profile)
    device.close()
    variables = {
        "PYTHONPATH": os.pathsep.join(filter(None, [str(_STARTUP), os.getenv("PYTHONPATH")])),
        "AESHA3_BACKEND": device.backend.name,
        **({"AESHA3_PROFILE": args.profile} if args.profile else {}),
    }
    command = [sys.executable, "-m" if args.module else "--", *args.program]
    return programs.run(command, variables, device, args.report)
