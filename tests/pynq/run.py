"""Tests the pynq back end on a simulated board, in an environment like each PYNQ image's.

Usage: run.py [VERSION...]. With no version it tests them all.
"""

import asyncio
import os
import shutil
import subprocess
import sys
from pathlib import Path

from aesha3 import cache, tools

ROOT = Path(__file__).resolve().parents[2]

# Each image's Python and packages. pycryptodomex is what Ubuntu's python3-pycryptodome installs.
STACKS = {
    "3.0.1": (
        "3.10",
        (
            "numpy==1.21.5 pynqmetadata==0.1.2 pynqutils==0.1.1 pydantic==1.9.1 pycparser==2.19 "
            "ipython==8.4.0 pycryptodome"
        ),
    ),
    "3.1.2": ("3.10", "pycparser<3 pycryptodomex"),
    "4.0.0": ("3.12", "pycryptodome"),
}


def interpreter(version):
    """Return that Python: the one on PATH, or else conda-forge's, installed in the cache."""
    name = f"python{version}"
    found = shutil.which(name)
    probe = [found, "-c", "import ensurepip"]
    if found and subprocess.run(probe, capture_output=True, check=False).returncode == 0:
        return found
    prefix = cache.entry(
        "tools", name, lambda to: asyncio.run(tools.fetch(f"python={version}", to))
    )
    return prefix / "bin" / name


def environment(version):
    python, packages = STACKS[version]
    requirements = [f"pynq=={version}", *packages.split(), "pytest"]

    def install(folder):
        subprocess.run([interpreter(python), "-m", "venv", folder], check=True)
        pip = [folder / "bin/pip", "install", "--quiet", "--disable-pip-version-check"]
        subprocess.run(
            [*pip, "--no-compile", "--use-pep517", *requirements, "--editable", f"{ROOT}[sim]"],
            check=True,
        )

    key = cache.key([ROOT / "pyproject.toml"], ROOT, python, requirements)
    return cache.entry("pynq", f"{version}-{key}", install) / "bin/python"


def passes(version):
    print(f"== pynq {version}", flush=True)
    pytest = [environment(version), "-m", "pytest", "--quiet", "--disable-warnings"]
    real_devices = ("XILINX_XRT", "PYNQ_REMOTE_DEVICES")
    variables = {name: value for name, value in os.environ.items() if name not in real_devices}
    variables["PYTHONPATH"] = os.pathsep.join([str(ROOT / "tests"), str(ROOT / "tests/pynq")])
    suites = (["tests/pynq"], ["--backend", "pynq", "-p", "simulated_board"])
    runs = [subprocess.Popen([*pytest, *suite], cwd=ROOT, env=variables) for suite in suites]
    return not any([run.wait() for run in runs])  # noqa: C419 (waits for both)


if __name__ == "__main__":
    versions = sys.argv[1:] or list(STACKS)
    if unknown := set(versions) - set(STACKS):
        sys.exit(f"unknown version {unknown.pop()!r}; there are {', '.join(STACKS)}")
    if failed := [version for version in versions if not passes(version)]:
        sys.exit(f"failed with pynq {', '.join(failed)}")
