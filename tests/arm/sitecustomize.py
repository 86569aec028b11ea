"""Makes every emulated Python build its simulators with the cross compiler."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from aesha3.sim import build

PREFIX = "arm-linux-gnueabihf-"
CROSS = ("-MAKEFLAGS", f"CXX={PREFIX}g++ LINK={PREFIX}g++ AR={PREFIX}ar")
native_library = build.library


def cross_library(
    parameters: Mapping[str, int], files: Sequence[Path] | None = None, flags: Sequence[str] = ()
) -> Path:
    return native_library(parameters, files, [*flags, *CROSS])


build.library = cross_library
