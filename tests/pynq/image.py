"""A replica of each PYNQ image's Python: Ubuntu's packages, under a venv that sees them."""

import asyncio
import subprocess
from dataclasses import dataclass
from pathlib import Path

from aesha3 import cache, tools


@dataclass(frozen=True)
class Image:
    python: str
    pip: str
    pycryptodome: str
    """The version that Ubuntu's python3-pycryptodome installs, as ``Cryptodome``."""
    packages: str


JAMMY = "matplotlib==3.5.1 numpy==1.21.5 packaging==21.3 pluggy==0.13.1 pytest==6.2.5"
NOBLE = "numpy==1.26.4 packaging==24.0 pluggy==1.4.0 pytest==7.4.4"
PYNQ_3_0 = "pynqmetadata==0.1.2 pynqutils==0.1.1 pydantic==1.9.1 pycparser==2.19 ipython==8.4.0"

IMAGES = {
    "3.0.1": Image("3.10", "22.0.2", "3.11.0", f"{JAMMY} {PYNQ_3_0}"),
    "3.1.2": Image("3.10", "22.0.2", "3.11.0", f"{JAMMY} pycparser<3"),
    "4.0.0": Image("3.12", "24.0", "3.20.0", NOBLE),
}
"""By the version of pynq."""


def install(prefix: Path, *arguments: str) -> None:
    pip = [prefix / "bin/python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "--no-compile", *arguments], check=True)


def make_venv(version: str, folder: Path) -> None:
    """Make the environment of a stock image. Only the system's part is cached and shared."""
    image = IMAGES[version]
    requirements = [f"pynq=={version}", *image.packages.split()]

    # A Python of its own, since a venv cannot see the packages of another venv.
    def make_system(prefix: Path) -> None:
        asyncio.run(tools.fetch(f"python={image.python}", prefix))
        subprocess.run([prefix / "bin/python", "-m", "ensurepip"], check=True, capture_output=True)
        install(prefix, "--use-pep517", "--no-warn-script-location", *requirements)

    name = f"{version}-{cache.key([], image.python, requirements)}"
    python = cache.entry("pynq", name, make_system) / "bin/python"
    venv = [python, "-m", "venv", "--system-site-packages", "--without-pip", folder]
    subprocess.run(venv, check=True)
    install(folder, "--ignore-installed", f"pip=={image.pip}")
