"""The ``aesha3`` command. Each module in `COMMANDS` has `HELP`, `add_arguments` and `run`."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from importlib import metadata

from aesha3.bench.libraries import MismatchError
from aesha3.cli import activity, area, bench, demo, family, info, report, run, streams
from aesha3.cli import exec as exec_command
from aesha3.cli import hash as hash_command
from aesha3.errors import DeviceError, UnsupportedError

COMMANDS = {
    "demo": demo,
    "info": info,
    "hash": hash_command,
    "run": run,
    "exec": exec_command,
    "bench": bench,
    "area": area,
    "activity": activity,
    "family": family,
    "report": report,
}

# What a shell reports for a program that SIGINT or SIGPIPE ended.
_INTERRUPTED, _PIPE_CLOSED = 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    with streams.standard():
        return _run(argv)


def _run(argv: Sequence[str] | None) -> int:
    try:
        try:
            args = _parser().parse_args(argv)
            status: int = COMMANDS[args.command].run(args)
        finally:
            sys.stdout.flush()  # argparse hides a failure to write its help
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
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


class _Version(argparse.Action):
    """Looks the version up only when asked, since a checkout that is not installed has none."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        print(parser.prog, metadata.version("aesha3"))
        parser.exit()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="aesha3", description="AES and SHA-3 on a Zynq board, or on its RTL in a simulator."
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, module in COMMANDS.items():
        module.add_arguments(commands.add_parser(name, help=module.HELP, description=module.HELP))
    return parser
