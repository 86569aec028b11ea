"""Follows the board guide, then tests the pynq back end, on a replica of each PYNQ image.

Usage: run.py [VERSION...]. With no version it tests them all.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import guide
from image import IMAGES, make_venv

from aesha3 import tools

HERE = Path(__file__).resolve().parent


def passes(version: str, scratch: Path) -> bool:
    print(f"== pynq {version}", flush=True)
    make_venv(version, scratch / "venv")
    real_devices = ("XILINX_XRT", "PYNQ_REMOTE_DEVICES")
    variables = {name: value for name, value in os.environ.items() if name not in real_devices}
    tcl = tools.find("tclsh").path.parent  # the replica cannot install it
    variables["PATH"] = os.pathsep.join([str(scratch / "venv/bin"), *os.get_exec_path(), str(tcl)])
    variables["PYTHONPATH"] = str(HERE)
    variables["HOST_PYTHON"] = sys.executable  # see host_simulator.py
    if not guide.follow(IMAGES[version], scratch, variables):
        return False
    pytest = [scratch / "venv/bin/python", "-m", "pytest", "--quiet", "--disable-warnings", HERE]
    return subprocess.call(pytest, cwd=guide.ROOT, env=variables) == 0


def main(versions: list[str]) -> None:
    if unknown := set(versions) - set(IMAGES):
        sys.exit(f"unknown version {unknown.pop()!r}; there are {', '.join(IMAGES)}")
    with tempfile.TemporaryDirectory() as scratch:
        failed = [version for version in versions if not passes(version, Path(scratch, version))]
    if failed:
        sys.exit(f"failed with pynq {', '.join(failed)}")


if __name__ == "__main__":
    main(sys.argv[1:] or list(IMAGES))
