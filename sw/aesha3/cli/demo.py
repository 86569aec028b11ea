"""``aesha3 demo``."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import asdict, astuple
from pathlib import Path
from typing import BinaryIO

from aesha3 import published, sources
from aesha3.bench import roundtrip
from aesha3.cli import options, output, streams, tracing

HELP = "encrypt, decrypt and hash a file on the device, and check every byte"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", nargs="?", type=Path, help="default: the device's largest source"
    )
    options.add_profile(parser)
    tracing.add_option(parser)
    options.add_json(parser)


def run(args: Namespace) -> int:
    path = args.file or max(sources.rtl_files(), key=lambda file: file.stat().st_size)
    with streams.reader(str(path)) as file, tracing.opened(args, may_replace=True) as device:
        trip = roundtrip.measure(device, _chunks(file))
    if args.json:
        output.print_json({**output.identity(device), "file": str(path), **asdict(trip)})
        return 0
    print(f"{path.name!r}, {trip.size:,} bytes; {output.title(device)}\n")
    output.print_table(["Work", "Cycles", "Bits/cycle", "Paper"], map(astuple, trip.steps))
    print(f"\nSHA3-256 {trip.sha3_256}")
    if not device.capabilities.aes_lanes:
        print("The hash matches hashlib. This profile has no AES.")
    elif trip.with_pycryptodome:
        print("Every byte matches pycryptodome and hashlib.")
    else:
        print("The hash matches hashlib. With no pycryptodome, AES was checked against NIST's")
        print("known answers and by decrypting, not byte by byte.")
    print(
        "Our cycles include headers, key expansion and padding, which weigh most on a small file."
    )
    print(f"The paper's are for a bare core: {published.PAPER.source}.")
    return 0


def _chunks(file: BinaryIO) -> Iterator[bytes]:
    """Yield the file's contents, and show on a terminal how much has been dealt with."""
    done = 0
    while chunk := file.read(roundtrip.CHUNK_BYTES):
        yield chunk
        done += len(chunk)
        _show_progress(f"{done // 2**20:,} MiB")
    _show_progress("")


def _show_progress(text: str) -> None:
    if sys.stderr.isatty():
        print(f"{text:16}", end="\r", file=sys.stderr, flush=True)
