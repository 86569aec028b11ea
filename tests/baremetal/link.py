"""Links the application for the Cortex-A9 against a standalone BSP that Vitis has built.

Usage: link.py BSP LSCRIPT. BSP is the folder that holds its include/ and lib/, and LSCRIPT is an
application's lscript.ld.
"""

import shutil
import subprocess
import sys
from pathlib import Path

import toolchain

COMPILER = "arm-none-eabi-gcc"
CPU = ["-mcpu=cortex-a9", "-mfpu=vfpv3", "-mfloat-abi=hard"]
PROGRAM = toolchain.ROOT / "build/aesha3_app.elf"


def link(bsp: Path, script: Path) -> None:
    if not shutil.which(COMPILER):
        sys.exit(f"this needs Vitis's {COMPILER} on PATH, or Debian's gcc-arm-none-eabi")
    for needed in (bsp / "include/xreg_cortexa9.h", bsp / "lib/libxil.a"):
        if not needed.is_file():
            sys.exit(f"there is no {needed}: BSP must be a built BSP for the Cortex-A9")
    if not script.is_file():
        sys.exit("LSCRIPT must be an application's linker script")
    flow = ["-DSDT"] if (bsp / "lib/libxilstandalone.a").exists() else []
    includes = ["-I", toolchain.LIBRARY / "include", "-isystem", bsp / "include"]
    options = [*CPU, *flow, "-O2", *toolchain.WARNINGS, *includes]
    libraries = ["-Wl,--start-group", *sorted(bsp.glob("lib/*.a")), "-lgcc", "-lc"]
    # The BSP's own start-up code takes the place of crt0.
    inputs = ["-l:crti.o", "-l:crtbegin.o", *toolchain.SOURCES, *libraries, "-Wl,--end-group"]
    linking = ["-nostartfiles", "-T", script, *inputs, "-l:crtend.o", "-l:crtn.o"]
    PROGRAM.parent.mkdir(exist_ok=True)
    if subprocess.call([COMPILER, *options, *linking, "-o", PROGRAM]):
        sys.exit("the application does not link")
    print(f"linked {PROGRAM}")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    link(Path(sys.argv[1]), Path(sys.argv[2]))
