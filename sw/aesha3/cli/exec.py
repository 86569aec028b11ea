"""``aesha3 exec``."""

from __future__ import annotations

import argparse
from pathlib import Path

from aesha3 import Device, cache, opening, provider
from aesha3.cli import programs
from aesha3.offload import openssl
from aesha3.offload.ledger import Record

HELP = "run any program with OpenSSL's AES and SHA-3 on the device, and report what that costs"

_FILE = "openssl.cnf"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [--profile NAME] [--report FILE] -- COMMAND [ARGS ...]"
    programs.add_arguments(parser, "a command")


def run(args: argparse.Namespace) -> int:
    # Whatever can go wrong on our side does so before the program starts.
    configuration = openssl.preferring(provider.build())
    # On a board, this loads the overlay and leaves the record that the provider checks.
    device = opening.open_beside_others(args.profile)
    device.close()
    variables = {
        "OPENSSL_CONF": str(_stored(configuration.text)),
        "AESHA3_SIMULATOR": _simulator(device),
    }
    known = [Record("everything", "OpenSSL", why) for why in [configuration.obstacle] if why]
    return programs.run(args.program, variables, device, args.report, known)


def _stored(text: bytes) -> Path:
    """Not in a temporary folder: a child may outlive us, and anyone could then take the name."""

    def write(folder: Path) -> None:
        (folder / _FILE).write_bytes(text)

    return cache.entry("openssl", cache.key([], text), write) / _FILE


def _simulator(device: Device) -> str | None:
    if device.backend.name != "sim" or not device.profile:
        return None
    from aesha3.sim import build  # it needs the sim extra

    return str(build.library(device.profile.parameters))
