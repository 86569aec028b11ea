"""The C sources, and the compilers and options that the tests and the lint build them with."""

import shutil
from pathlib import Path

from aesha3 import tools

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
BAREMETAL = ROOT / "sw/baremetal"
LIBRARY = ROOT / "sw/c"
PORTABLE = sorted([*LIBRARY.glob("jobs/*.c"), *LIBRARY.glob("driver/*.c")])
HOSTED = [LIBRARY / "ports/host.c", LIBRARY / "ports/simulator.c"]
SOURCES = [*PORTABLE, *sorted([*LIBRARY.glob("ports/baremetal/*.c"), *BAREMETAL.glob("app/*.c")])]
"""Those of the bare-metal application."""

WARNINGS = ["-Wall", "-Wextra", "-Werror"]
OPTIONS = [
    *("-std=c11", "-O2", *WARNINGS, "-Wpedantic", "-Wconversion", "-Wshadow", "-Wcast-qual"),
    *("-Wvla", "-Wundef", "-Wstrict-prototypes", "-Wmissing-prototypes"),
    *("-I", LIBRARY / "include", "-I", HERE / "bsp"),
]
_FREESTANDING = ["-ffreestanding", "-nostdlibinc", "-isystem", HERE / "libc"]
CPUS = {
    "cortex-a9": [*_FREESTANDING, "--target=arm-none-eabihf", "-mcpu=cortex-a9", "-mfpu=vfpv3"],
    "cortex-a53": [*_FREESTANDING, "--target=aarch64-none-elf", "-mcpu=cortex-a53"],
}


def beside_verilator(name):
    """Return the compiler that conda-forge installs with Verilator, or else the system's."""
    folder = tools.find("verilator").path.parent
    bundled = next(folder.glob(f"*-conda-*-{name}"), None)
    if path := bundled or shutil.which(name):
        return tools.Tool(name, Path(path))
    raise FileNotFoundError(f"{name} is neither beside Verilator nor on PATH")
