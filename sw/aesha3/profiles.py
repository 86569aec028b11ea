"""Profiles: named sets of RTL parameters with a board and a clock, read from ``overlays/*.ini``."""

from __future__ import annotations

import configparser
import os
from dataclasses import dataclass, field

from aesha3 import algorithms
from aesha3.sources import ROOT

DEFAULT = "pynq-z2"
FOLDER = ROOT / "overlays"


@dataclass(frozen=True)
class Profile:
    name: str
    description: str
    board: str
    clock_mhz: float
    """The clock that a build asks for. Only Vivado can tell whether it is met."""
    parameters: dict[str, int]
    """Parameters of the packaged top level."""
    resources: dict[str, float] = field(default_factory=dict)
    """What the IP must take for a Vivado build to pass: ``bram36``, and ``dsp`` if given."""

    @property
    def has_aes(self) -> bool:
        return self.parameters["AES_LANES"] > 0

    @property
    def has_ghash(self) -> bool:
        return self.has_aes and self.parameters.get("GHASH", 1) > 0

    @property
    def hash_core(self) -> int:
        return self.parameters.get("HASH_CORE", 0)

    @property
    def hashes(self) -> frozenset[algorithms.Algorithm]:
        return algorithms.of_core(self.hash_core)


def names() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.ini"))


def chosen(name: str | None, default: str = DEFAULT) -> Profile:
    """Load the profile named, or else the one in ``AESHA3_PROFILE``, or else `default`."""
    return load(name or os.environ.get("AESHA3_PROFILE") or default)


def load(name: str) -> Profile:
    if name not in names():
        raise ValueError(f"unknown profile {name!r}; the profiles are {', '.join(names())}")
    file = configparser.ConfigParser(interpolation=None)
    file.read(FOLDER / f"{name}.ini", encoding="utf-8-sig")
    about = file["profile"]
    parameters = {key.upper(): int(value) for key, value in file["parameters"].items()}
    resources = {key: float(value) for key, value in file["resources"].items()}
    return Profile(
        name, about["description"], about["board"], float(about["clock_mhz"]), parameters, resources
    )
