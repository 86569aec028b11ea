"""Profiles: named sets of RTL parameters with a board and a clock, read from ``overlays/*.ini``."""

from __future__ import annotations

import configparser
import math
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from aesha3 import cores, layout
from aesha3.algorithms import Algorithm, of_bits
from aesha3.sources import ROOT

DEFAULT = "pynq-z2"
FOLDER = ROOT / "overlays"

_DEFAULTS = {name: cores.DEFAULTS[name] for name in ("STREAM_BITS", "AES_LANES")}
_RESOURCES = ("bram36", "dsp")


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
    """What a Vivado build expects the IP to take: ``bram36``, and ``dsp`` if given."""

    def __post_init__(self) -> None:
        for name, value in self.parameters.items():
            _check_parameter(name, value)
        lanes, needed = self._parameter("AES_LANES"), self.core.aes_lanes
        if needed and lanes != needed:
            raise ValueError(
                f"AES_LANES must be {needed} with HASH_CORE {self.hash_core}, not {lanes}"
            )

    @property
    def hash_core(self) -> int:
        return self._parameter("HASH_CORE")

    @property
    def core(self) -> cores.Core:
        return cores.CORES[self.hash_core]

    @property
    def algorithms(self) -> tuple[str, ...]:
        """The bits of ALGORITHMS that a build will set. An open device is asked instead."""
        bits = {self.core.hash: True, "twelve_rounds": self.core.hash == "sha3"}
        bits["outer_hash"] = self.core.hash != "keccak_400"
        if self._parameter("AES_LANES"):
            bits |= dict.fromkeys(("ecb", "ctr", "cbc", "tap", "xts", "cfb", "ofb", "cbc_mac"), True)
            bits["inverse_cipher"] = self.core.inverse_cipher
            bits["gcm"] = bits["polyval"] = bool(self._parameter("GHASH"))
        return tuple(name for name in layout.ALGORITHM_BITS if bits.get(name))

    @property
    def hashes(self) -> frozenset[Algorithm]:
        return of_bits(self.algorithms)

    def _parameter(self, name: str) -> int:
        return self.parameters.get(name, cores.DEFAULTS[name])


def names() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.ini"))


def chosen(name: str | None, default: str = DEFAULT) -> Profile:
    """Load the profile named, or else the one in ``AESHA3_PROFILE``, or else `default`."""
    return load(name or os.environ.get("AESHA3_PROFILE") or default)


def load(name: str) -> Profile:
    if name not in names():
        raise ValueError(f"unknown profile {name!r}; the profiles are {', '.join(names())}")
    path = FOLDER / f"{name}.ini"
    try:
        return _parse(name, path.read_text("utf-8-sig"))
    except UnicodeError:
        cause = "it is not UTF-8; save it as that"
    except OSError as error:
        cause = str(error.strerror)
    except (configparser.Error, ValueError) as error:
        cause = " ".join(str(error).split())
    raise ValueError(f"{path}: {cause}")


def usable(on_mistake: Callable[[ValueError], object] = lambda _: None) -> Iterator[Profile]:
    """Yield every profile that loads, so that a mistake in one file spoils no other."""
    for name in names():
        try:
            yield load(name)
        except ValueError as error:  # noqa: PERF203
            on_mistake(error)


def _parse(name: str, text: str) -> Profile:
    # configparser would join an indented line to the one before, and heed a section's case.
    lines = [line.strip() for line in text.splitlines()]
    file = configparser.ConfigParser(interpolation=None)
    file.read_file((line.lower() if line[:1] == "[" else line for line in lines), f"{name}.ini")
    description, board, clock = (
        file.get("profile", key) for key in ("description", "board", "clock_mhz")
    )
    if not (clock_mhz := _number("clock_mhz", clock)):
        raise ValueError("clock_mhz must be above 0")
    parameters = dict(_DEFAULTS)
    for key, value in file.items("parameters"):
        if not value.removeprefix("+").isdecimal():
            _check_parameter(key.upper(), value)
        parameters[key.upper()] = int(value)
    resources = {key: _number(key, value) for key, value in file.items("resources")}
    if unknown := resources.keys() - _RESOURCES:
        raise ValueError(f"unknown resource {min(unknown)}; there are {', '.join(_RESOURCES)}")
    return Profile(name, description, board.lower(), clock_mhz, parameters, resources)


def _number(key: str, text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) < math.inf:
            return float(text)
    raise ValueError(f"{key} must be a number such as 16 or 62.5, not {text!r}")


def _check_parameter(name: str, value: object) -> None:
    if name not in cores.LEGAL:
        raise ValueError(f"unknown parameter {name}; there are {', '.join(cores.LEGAL)}")
    if value not in cores.LEGAL[name]:
        *most, last = legal = cores.LEGAL[name]
        words = f"{most[0]} to" if isinstance(legal, range) else f"{', '.join(map(str, most))} or"
        raise ValueError(f"{name} must be {words} {last}, not {value!r}")
