"""``aesha3 exec``."""

from __future__ import annotations

import argparse
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from aesha3 import Device, cache, opening, provider
from aesha3.cli import programs, tracing
from aesha3.offload import openssl
from aesha3.offload.ledger import Record

HELP = "run any program with OpenSSL's AES and SHA-3 on the device, and report what that costs"

_FILE = "openssl.cnf"
_TRACE_FORMATS = (".vcd", ".fst")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [--profile NAME] [--report FILE] [--trace FILE] -- COMMAND [ARGS ...]"
    tracing.add_option(parser)
    programs.add_arguments(parser, "a command")


def run(args: argparse.Namespace) -> int:
    # Whatever can go wrong on our side does so before the program starts.
    configuration = openssl.preferring(provider.build())
    # On a board, this loads the overlay and leaves the record that the provider checks.
    with opening.open_beside_others(args.profile) as device:
        if args.trace:
            _check_trace(device, args.trace)
    variables = {
        "OPENSSL_CONF": str(_stored(configuration.text)),
        "AESHA3_SIMULATOR": _simulator(device, args.trace),
        "AESHA3_TRACE_HZ": str(round(device.backend.clock_hz)) if args.trace else None,
    }
    known = [Record("everything", "OpenSSL", why) for why in [configuration.obstacle] if why]
    with _collecting(args.trace) if args.trace else nullcontext() as folder:
        variables["AESHA3_TRACES"] = folder
        return programs.run(args.program, variables, device, args.report, known)


def _stored(text: bytes) -> Path:
    """Not in a temporary folder: a child may outlive us, and anyone could then take the name."""

    def write(folder: Path) -> None:
        (folder / _FILE).write_bytes(text)

    return cache.entry("openssl", cache.key([], text), write) / _FILE


def _simulator(device: Device, trace: Path | None) -> str | None:
    if device.backend.name != "sim" or not device.profile:
        return None
    from aesha3.sim import build  # it needs the sim extra

    kind = trace.suffix[1:].lower() if trace else None
    return str(build.library(device.profile.parameters, trace=kind))


def _check_trace(device: Device, path: Path) -> None:
    if path.suffix.lower() not in _TRACE_FORMATS:
        raise ValueError(f"a trace's name must end in .vcd or .fst, and {path.name!r} does not")
    device.trace(path)  # which a board refuses; it records nothing until it is entered
    if path.exists() and not path.is_file():
        raise ValueError(f"{str(path)!r} is not an ordinary file, so a trace cannot replace it")


@contextmanager
def _collecting(path: Path) -> Iterator[str]:
    """Give a private folder, where each process that uses the device leaves a trace.

    The first becomes `path`, and the others are numbered beside it.
    """
    beside = path.absolute().parent
    beside.stat()  # so that an error names it
    with tempfile.TemporaryDirectory(
        prefix=".aesha3-", dir=beside, ignore_cleanup_errors=True
    ) as folder:
        yield folder
        # The FST writer leaves files of its own, with suffixes, if its process is killed.
        traces = sorted(each for each in Path(folder).iterdir() if not each.suffix)
        for number, trace in enumerate(traces, 1):
            target = path.with_stem(f"{path.stem}.{number}") if number > 1 else path
            trace.replace(target)
            print(f"aesha3: wrote {str(target)!r}", file=sys.stderr)
        if not traces:
            print("aesha3: no process used the device, so there is no trace", file=sys.stderr)
