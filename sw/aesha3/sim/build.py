"""Compiles the RTL and ``hw/sim`` into a shared library, once for each set of sources."""

from __future__ import annotations

import os
import platform
import shutil
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from aesha3 import cache, sources, tools

_HARNESS = sources.ROOT / "hw/sim"
_LIBRARY = "libaesha3_sim.so"

_FLAGS = (
    *("--cc", "--exe", "--build", "-O3", "-Wno-fatal", "-Wno-lint", "-Wno-style"),
    "-Werror-USERERROR",  # the RTL's own checks of its parameters
    *("--x-initial", "unique", "--x-assign", "unique"),
    *("--output-split", "0"),  # one unit compiles in less time than several
    *("-CFLAGS", "-fPIC -fvisibility-inlines-hidden -fno-semantic-interposition"),
    # The compiler's C++ library may be newer than the one that numpy has already loaded.
    *("-LDFLAGS", "-shared -s -static-libstdc++ -static-libgcc"),
    *("-LDFLAGS", "-Wl,--as-needed -Wl,--version-script=exports.map"),
    *("-MAKEFLAGS", "OPT_FAST=-O2 OPT_GLOBAL=-O1"),
    # make cannot name a path with a space, so it is given only relative ones.
    *("--Mdir", ".", "--no-MMD", "-MAKEFLAGS", "CURDIR=."),
    *("-o", _LIBRARY),
)


def design_files() -> list[Path]:
    """Return the packaged RTL, after the waivers and models that Verilator needs for it."""
    return [sources.ROOT / "hw/rtl/waivers.vlt", *sources.primitive_files(), *sources.rtl_files()]


def design_options(parameters: Mapping[str, int]) -> list[str]:
    """Return the Verilator options that select the top level and set its parameters."""
    settings = [f"-G{name}={value}" for name, value in sorted(parameters.items())]
    return ["--top-module", sources.TOP, *settings]


def library(
    parameters: Mapping[str, int], files: Sequence[Path] | None = None, flags: Sequence[str] = ()
) -> Path:
    """Return the simulator of `files`, by default the packaged RTL, compiling it if need be."""
    design = [file.absolute() for file in files or design_files()]
    harness = sorted(file for file in _HARNESS.iterdir() if file.suffix in {".cpp", ".h", ".map"})
    options = [*_FLAGS, *flags, *design_options(parameters)]

    def compile_into(folder: Path) -> None:
        verilator = tools.find("verilator")
        cache.announce("compiling the simulator, once for this design")
        work = folder / "work"
        work.mkdir()
        for file in harness:
            shutil.copyfile(file, work / file.name)
        units = [file.name for file in harness if file.suffix == ".cpp"]
        verilator.run([*options, "-j", str(os.cpu_count() or 1), *design, *units], cwd=work)
        (work / _LIBRARY).rename(folder / _LIBRARY)
        shutil.rmtree(work)

    host = (sys.platform, platform.machine(), tools.VERSIONS["verilator"])
    return cache.entry("sim", cache.key(design + harness, options, host), compile_into) / _LIBRARY
