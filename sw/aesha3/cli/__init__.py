"""The ``aesha3`` command. `COMMANDS` are modules with `HELP`, `add_arguments` and `run`."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module

from aesha3.bench.libraries import MismatchError
from aesha3.cli import streams
from aesha3.errors import DeviceError, UnsupportedError

COMMANDS = ("demo", "info", "hash", "run", "exec", "bench", "area", "activity", "family", "report")

# What a shell reports for a program that SIGINT or SIGPIPE ended.
_INTERRUPTED, _PIPE_CLOSED = 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    with streams.standard():
        return _run(sys.argv[1:] if argv is None else argv)


def _run(argv: Sequence[str]) -> int:
    try:
        try:
            # A command that is named loads no other, as each brings much of the package with it.
            args = _parser(argv[:1] if argv and argv[0] in COMMANDS else COMMANDS).parse_args(argv)
            status: int = import_module(f"{__name__}.{args.command}").run(args)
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
        print(parser.prog, import_module("importlib.metadata").version("aesha3"))
        parser.exit()


def _parser(names: Sequence[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="aesha3", description="AES and SHA-3 on a Zynq board, or on its RTL in a simulator."
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name in names:
        module = import_module(f"{__name__}.{name}")
        module.add_arguments(commands.add_parser(name, help=module.HELP, description=module.HELP))
    return parser
