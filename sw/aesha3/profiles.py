"""Profiles: sets of RTL parameters with a board and a clock, read from ``.ini`` files."""

from __future__ import annotations

import configparser
import filecmp
import math
import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from aesha3 import cores, layout
from aesha3.algorithms import Algorithm, of_bits
from aesha3.sources import ROOT

DEFAULT = "pynq-z2"
FOLDER = ROOT / "overlays"

NameOrPath = str | os.PathLike[str]

_DEFAULTS = {name: cores.DEFAULTS[name] for name in ("STREAM_BITS", "AES_LANES")}
_BOARDS = ("kv260", "pynq-z1", "pynq-z2", "ultra96", "zcu104")  # a wheel has no bd/
_SECTIONS = ("profile", "parameters", "resources")
_KEYS = ("description", "board", "clock_mhz")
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
    """What a Vivado build expects the IP to take: ``bram36`` and ``dsp``, where given."""
    path: Path | None = field(default=None, compare=False)
    """The file that it was read from."""

    def __post_init__(self) -> None:
        for name, value in self.parameters.items():
            if value not in cores.LEGAL.get(name, ()):
                raise ValueError(f"{name} must be {_legal(name)}, not {value!r}")
        lanes, needed = self._parameter("AES_LANES"), self.core.aes_lanes
        if needed and lanes != needed:
            raise ValueError(
                f"AES_LANES must be {needed} with HASH_CORE {self.hash_core}, not {lanes}"
            )

    @property
    def source(self) -> str:
        """What `load` takes to read it again, from any folder or process."""
        return str(self.path) if self.path and self.path.parent != FOLDER else self.name

    @property
    def outputs(self) -> Path:
        """The folder that its Vivado build writes."""
        return self.path.with_suffix("") if self.path else FOLDER / self.name

    @property
    def hash_core(self) -> int:
        return self._parameter("HASH_CORE")

    @property
    def core(self) -> cores.Core:
        return cores.CORES[self.hash_core]

    @property
    def unshared(self) -> Profile | None:
        """The same design with nothing shared between AES and Keccak, if this one shares."""
        if self._parameter("AES_LANES") and self._parameter("SHARED_XOR") and self.core.shares_xor:
            return replace(self, parameters={**self.parameters, "SHARED_XOR": 0})
        return None

    @property
    def algorithms(self) -> tuple[str, ...]:
        """The bits of ALGORITHMS that a build will set. An open device is asked instead."""
        bits = {self.core.hash: True, "twelve_rounds": self.core.hash == "sha3"}
        bits["outer_hash"] = self.core.hash != "keccak_400"
        if self._parameter("AES_LANES"):
            bits |= dict.fromkeys(
                ("ecb", "ctr", "cbc", "tap", "xts", "cfb", "ofb", "cbc_mac"), True
            )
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


def boards() -> list[str]:
    """Return our boards, and any that a user has added to ``bd/boards``."""
    return sorted({*_BOARDS, *(path.stem for path in (ROOT / "bd/boards").glob("*.tcl"))})


def chosen(name: NameOrPath | None, default: str = DEFAULT) -> Profile:
    """Load the profile named, or else the one in ``AESHA3_PROFILE``, or else `default`."""
    return load(name or os.environ.get("AESHA3_PROFILE") or default)


def load(name: NameOrPath) -> Profile:
    """Load one of `names()`, or the ``.ini`` file at a path."""
    name = os.fspath(name)
    if Path(name).suffix.lower() == ".ini":
        path = Path(name).expanduser().absolute()
    elif name in names():
        path = FOLDER / f"{name}.ini"
    else:
        raise ValueError(
            f"unknown profile {name!r}; the profiles are {', '.join(names())}, "
            "or give the path of an .ini file"
        )
    try:
        return _parse(path)
    except UnicodeError:
        cause = "it is not UTF-8; save it as that"
    except OSError as error:
        cause = str(error.strerror)
    except (configparser.Error, ValueError) as error:
        cause = " ".join(str(error).split())
    raise ValueError(f"{path}: {cause}")


def built_into(folder: Path) -> str | None:
    """Return the `source` of the profile whose Vivado build writes `folder`, if there is one."""
    for each in [folder.parent, folder] if folder.name in boards() else [folder]:
        file, ours = (parent / f"{each.name}.ini" for parent in (each.parent, FOLDER))
        if file.is_file() and not (ours.is_file() and filecmp.cmp(file, ours, shallow=False)):
            return str(file)
        if ours.is_file():
            return each.name
    return None


def usable(on_mistake: Callable[[ValueError], object] = lambda _: None) -> Iterator[Profile]:
    """Yield every profile that loads, so that a mistake in one file spoils no other."""
    for name in names():
        try:
            yield load(name)
        except ValueError as error:  # noqa: PERF203
            on_mistake(error)


def _parse(path: Path) -> Profile:
    sections = _sections(path)
    about, given, counts = (sections.get(name, {}) for name in _SECTIONS)
    board = about.get("board", "")
    # Format version 1, which is a whole file in overlays/, may also hold notes and name any board.
    if not (path.parent == FOLDER and sections.keys() >= set(_SECTIONS) and board):
        _check_known("section", sections, _SECTIONS)
        _check_known("key", about, _KEYS, " in [profile]")
        if board.lower() not in boards():
            raise ValueError(f"board in [profile] must be {_either(boards())}, not {board!r}")
    _check_known("resource", counts, _RESOURCES)
    if not (clock_mhz := _number("clock_mhz", about.get("clock_mhz", ""))):
        raise ValueError("clock_mhz must be above 0")
    parameters = {key.upper(): _parameter(key.upper(), text) for key, text in given.items()}
    return Profile(
        # With its suffix, a user's file never takes the targets of a profile of the same name.
        path.stem if path.parent == FOLDER else path.name,
        about.get("description", ""),
        board.lower(),
        clock_mhz,
        _DEFAULTS | parameters,
        {key: _number(key, text) for key, text in counts.items()},
        path,
    )


def _sections(path: Path) -> dict[str, dict[str, str]]:
    # configparser would join an indented line to the one before, and heed a section's case.
    lines = (line.strip() for line in path.read_text("utf-8-sig").splitlines())
    file = configparser.ConfigParser(
        interpolation=None, inline_comment_prefixes=("#", ";"), default_section=""
    )
    file.read_file((re.sub(r"^\[(.*?)\]", _plain_header, line) for line in lines), path.name)
    return {
        name: {key: text.strip("\"'") for key, text in file.items(name)} for name in file.sections()
    }


def _plain_header(header: re.Match[str]) -> str:
    return f"[{header[1].strip().lower()}]"


def _parameter(name: str, text: str) -> int:
    if text.removeprefix("+").isdecimal():
        return int(text)
    if name == "HASH_CORE":
        for number, core in enumerate(cores.CORES):
            if _letters(text) in (_letters(core.name), _letters(core.words)):
                return number
        words = _either([core.name.lower() for core in cores.CORES])
        raise ValueError(f"{name} must be {_legal(name)}, or {words}, not {text!r}")
    switches = configparser.ConfigParser.BOOLEAN_STATES
    if cores.LEGAL.get(name) == (0, 1) and text.lower() in switches:
        return int(switches[text.lower()])
    raise ValueError(f"{name} must be {_legal(name)}, not {text!r}")


def _letters(text: str) -> str:
    return re.sub(r"[\s_-]", "", text.lower())


def _number(key: str, text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) < math.inf:
            return float(text)
    raise ValueError(f"{key} must be a number such as 16 or 62.5, not {text!r}")


def _legal(parameter: str) -> str:
    _check_known("parameter", [parameter], cores.LEGAL)
    legal = cores.LEGAL[parameter]
    return f"{legal[0]} to {legal[-1]}" if isinstance(legal, range) else _either(legal)


def _either(values: Iterable[object]) -> str:
    *most, last = map(str, values)
    return f"{', '.join(most)} or {last}"


def _check_known(kind: str, found: Iterable[str], known: Collection[str], where: str = "") -> None:
    for name in found:
        if name not in known:
            raise ValueError(f"unknown {kind} {name}{where}; there are {', '.join(known)}")
