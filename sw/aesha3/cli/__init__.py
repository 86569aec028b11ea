"""The ``aesha3`` command. Each module in `COMMANDS` has `HELP`, `add_arguments` and `run`."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Sequence

from aesha3.bench.libraries import MismatchError
from aesha3.cli import area, bench, demo, family, info, report
from aesha3.cli import hash as hash_command
from aesha3.errors import DeviceError, UnsupportedError

COMMANDS = {
    "demo": demo,
    "info": info,
    "hash": hash_command,
    "bench": bench,
    "area": area,
    "family": family,
    "report": report,
}

# What a shell reports for a program that SIGINT or SIGPIPE ended.
_INTERRUPTED, _PIPE_CLOSED = 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    args = _parser().parse_args(argv)
    try:
        status: int = COMMANDS[args.command].run(args)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # Python flushes again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except (
        DeviceError,
        UnsupportedError,
        MismatchError,
        ImportError,
        OSError,
        ValueError,
    ) as error:
        print(f"aesha3: {_cause(error)}", file=sys.stderr)
        return 1
    return status


def _cause(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename is not None:
        return f"{error.filename!r}: {error.strerror}"
    return str(error)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="aesha3", description="AES and SHA-3 on a Zynq board, or on its RTL in a simulator."
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, module in COMMANDS.items():
        module.add_arguments(commands.add_parser(name, help=module.HELP, description=module.HELP))
    return parser
