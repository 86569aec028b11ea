"""Runs the API tests on 32-bit ARM Python, on an emulated Cortex-A9 like the PYNQ-Z2's.

Usage: run.py [PYTEST_ARGUMENT...]. With none it runs tests/api.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from aesha3 import cache, tools

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]

HOST_PACKAGES = {
    "qemu-arm": "qemu-user",
    "mmdebstrap": "mmdebstrap",
    "arm-linux-gnueabihf-g++": "g++-arm-linux-gnueabihf",
}
RELEASE = "bookworm"
LIBRARIES = ("numpy", "pycryptodome", "pytest")

# As its own argv[0] it becomes sys.executable, so that a test can start another Python.
# Nothing is configured in an extracted tree, so the loader has to be told where BLAS is.
LAUNCHER = """\
#!/bin/sh
root=${0%/usr/bin/*}
lib=$root/usr/lib/arm-linux-gnueabihf
exec qemu-arm -cpu cortex-a9 -L "$root" -E "LD_LIBRARY_PATH=$lib/blas:$lib/lapack" \\
  -0 "$0" "$root/usr/bin/python3" "$@"
"""


def arm_python() -> Path:
    """Return a program that starts Debian's armhf Python, first extracting it into the cache."""
    packages = ",".join(f"python3-{name}" for name in LIBRARIES)
    launcher = Path("root/usr/bin/emulated-python")

    def extract(folder: Path) -> None:
        options = ["--variant=extract", "--architectures=armhf", f"--include={packages}"]
        subprocess.run(["mmdebstrap", *options, RELEASE, folder / "root"], check=True)
        (folder / launcher).write_text(LAUNCHER)
        (folder / launcher).chmod(0o755)

    return cache.entry("arm", cache.key([], RELEASE, packages, LAUNCHER), extract) / launcher


if __name__ == "__main__":
    if missing := [package for name, package in HOST_PACKAGES.items() if not shutil.which(name)]:
        sys.exit(f"this needs more Debian packages: apt install {' '.join(missing)}")
    tools.find("verilator")  # the emulated Python cannot install it
    variables = os.environ | {"PYTHONPATH": os.pathsep.join([str(HERE), str(ROOT / "sw")])}
    command = [arm_python(), "-m", "pytest", "-o", "testpaths=tests/api", *sys.argv[1:]]
    sys.exit(subprocess.run(command, cwd=ROOT, env=variables, check=False).returncode)
