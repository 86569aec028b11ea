"""``--trace FILE``, for the commands that run work on a device."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

import aesha3
from aesha3 import opening


def add_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--trace",
        metavar="FILE",
        type=Path,
        help="record the simulator in a .vcd, .fst or .saif file",
    )


@contextmanager
def opened(args: Namespace, *, may_replace: bool) -> Iterator[aesha3.Device]:
    """Open the device of ``--profile``, and record it if ``--trace`` was given.

    Only a command that is about the device itself `may_replace` someone's overlay.
    """
    with (
        (aesha3.open if may_replace else opening.open_beside_others)(args.profile) as device,
        device.trace(args.trace) if args.trace else nullcontext(),
    ):
        yield device
