"""Runs a Yosys script on a design, once."""

from __future__ import annotations

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from aesha3 import cache, sources, tools
from aesha3.profiles import Profile
from aesha3.synthesis import netlist

_CORE_PARAMETERS = ("AES_LANES", "SHARED_XOR", "HASH_CORE", "FAST_KEYS")
# Under its `script` command Yosys collects no unused names, which takes a third of its time.
_ARGUMENTS = ("-q", "-l", "yosys.log", "-p", "script run.ys")


def packaged_files() -> list[Path]:
    return [*sources.primitive_files(), *sources.rtl_files()]


def core_parameters(profile: Profile) -> dict[str, int]:
    return {name: value for name, value in profile.parameters.items() if name in _CORE_PARAMETERS}


def run(
    kind: str, script: str, top: str, parameters: Mapping[str, int], files: Sequence[Path]
) -> Path:
    """Return the folder of the cache's `kind` in which `script` has run, for `netlist.Netlist`.

    In the script, ``{read}`` reads the design, and ``{netlist}`` is the file to write it to.
    """
    settings = " ".join(f"-G {name}={value}" for name, value in sorted(parameters.items()))
    read = f"read_slang --top {top} {settings} {' '.join(file.name for file in files)}"
    script = (script + netlist.LIST_REGISTERS).format(top=top, read=read, netlist=netlist.FILE)

    def run_in(folder: Path) -> None:
        yosys = tools.find("yosys")
        cache.announce(f"synthesising {top}, once for this design")
        for file in files:  # copies, because a script cannot name every path
            shutil.copyfile(file, folder / file.name)
        (folder / "run.ys").write_text(script)
        yosys.run(_ARGUMENTS, cwd=folder)

    key = cache.key(files, script, _ARGUMENTS, tools.VERSIONS["yosys"])
    return cache.entry(kind, f"{top}-{key}", run_in)
