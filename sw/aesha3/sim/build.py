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
_TRACED_HARNESS = _HARNESS / "trace/traced_harness.cpp"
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

# Arrays as large as a RAM of round keys are recorded, and the I-Tables are not.
_TRACE_FLAGS = ("--trace-structs", "--trace-max-array", "64", "--trace-max-width", "0")
_FST_LIBRARIES = {"lz4-c": "1.10.0", "zlib": "1.3.1"}


def design_files() -> list[Path]:
    """Return the packaged RTL, after the waivers and models that Verilator needs for it."""
    return [sources.ROOT / "hw/rtl/waivers.vlt", *sources.primitive_files(), *sources.rtl_files()]


def design_options(parameters: Mapping[str, int]) -> list[str]:
    """Return the Verilator options that select the top level and set its parameters."""
    settings = [f"-G{name}={value}" for name, value in sorted(parameters.items())]
    return ["--top-module", sources.TOP, *settings]


def library(
    parameters: Mapping[str, int],
    files: Sequence[Path] | None = None,
    flags: Sequence[str] = (),
    *,
    trace: str | None = None,
) -> Path:
    """Return the simulator of `files`, by default the packaged RTL, compiling it if need be.

    With `trace`, ``"vcd"``, ``"fst"`` or ``"saif"``, it is a separate one that records that.
    """
    design = [file.absolute() for file in files or design_files()]
    harness = sorted(file for file in _HARNESS.iterdir() if file.suffix in {".cpp", ".h", ".map"})
    units = [file.name for file in harness if file.suffix == ".cpp"]
    if trace:
        harness.append(_TRACED_HARNESS)
        units[units.index("harness.cpp")] = _TRACED_HARNESS.name
        flags = [*_trace_options(trace), *flags]
    options = [*_FLAGS, *flags, *design_options(parameters)]

    def compile_into(folder: Path) -> None:
        verilator = tools.find("verilator")
        which = f"a simulator that records {trace.upper()}" if trace else "the simulator"
        cache.announce(f"compiling {which}, once for this design")
        work = folder / "work"
        work.mkdir()
        for file in harness:
            shutil.copyfile(file, work / file.name)
        verilator.run([*options, "-j", str(os.cpu_count() or 1), *design, *units], cwd=work)
        (work / _LIBRARY).rename(folder / _LIBRARY)
        shutil.rmtree(work)

    host = (sys.platform, platform.machine(), tools.VERSIONS["verilator"])
    return cache.entry("sim", cache.key(design + harness, options, host), compile_into) / _LIBRARY


def _trace_options(kind: str) -> list[str]:
    # Traces are short, so the time to compile matters more than the time to run.
    options = [f"--trace-{kind}", *_TRACE_FLAGS, "-MAKEFLAGS", "OPT_FAST=-O0 OPT_GLOBAL=-O0"]
    if kind == "fst":
        for name, version in _FST_LIBRARIES.items():
            prefix = tools.installed(name, version)
            options += ["-CFLAGS", f"-I{prefix}/include"]
            options += ["-LDFLAGS", f"-L{prefix}/lib -Wl,-rpath,{prefix}/lib"]
    return options
