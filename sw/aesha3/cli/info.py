"""``aesha3 info``."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

import aesha3
from aesha3.cli import options, output
from aesha3.cores import CORES

HELP = "show the device's profile, clock, capabilities and counters"


def add_arguments(parser: ArgumentParser) -> None:
    options.add_profile(parser)
    options.add_json(parser)


def run(args: Namespace) -> int:
    with aesha3.open(args.profile) as device:
        measured = device.clock_mhz
        registers = {
            "capabilities": asdict(device.capabilities),
            "counters": asdict(device.counters()),
        }
    profile = device.profile
    link = "register window" if device.backend.dma is None else "DMA"
    if args.json:
        clock = {"clock_asked_mhz": profile.clock_mhz if profile else None}
        board = {"clock_measured_mhz": measured, "link": link}
        output.print_json({**output.identity(device), **clock, **board, **registers})
        return 0
    print(f"aesha3: {output.title(device)}")
    if profile:
        print(profile.description)
        print(f"A build for the {profile.board} board asks for {profile.clock_mhz:g} MHz.")
    if measured is not None:
        print(f"The clock measures {measured:.1f} MHz.")
    print(f"Jobs go through the {link}.")
    print(f"Algorithms: {', '.join(registers['capabilities'].pop('algorithms'))}.")
    print(f"Hash core: {_core_name(device.capabilities.hash_core)}.")
    for group, fields in registers.items():
        print()
        output.print_table([group.capitalize(), ""], fields.items())
    return 0


def _core_name(number: int) -> str:
    return CORES[number].words if number < len(CORES) else "newer than this driver"
