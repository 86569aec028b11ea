"""External tools: a suitable one from PATH, or else conda-forge's, installed in the cache."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from aesha3 import cache
from aesha3.errors import ToolError

if not find_spec("rattler"):
    raise ToolError("rattler is missing; install aesha3 with its sim extra")

Name = Literal["verilator", "yosys", "clang-21", "clang-format-21", "tclsh"]

VERSIONS: dict[Name, str] = {
    "verilator": "5.052",
    "yosys": "0.69",
    "clang-21": "21.1.8",
    "clang-format-21": "21.1.8",
    "tclsh": "8.6.13",
}
"""Lint results and area figures change between releases, so only these versions are suitable."""

_PACKAGES = {"tclsh": "tk"}


@dataclass(frozen=True)
class Tool:
    name: Name
    path: Path

    @property
    def version(self) -> str:
        return VERSIONS[self.name]

    @property
    def environment(self) -> dict[str, str]:
        """The environment in which the tool, and the compiler that came with it, are found."""
        environment = dict(os.environ)
        # Another Verilator's root, or the job server of a make that started us, would mislead it.
        for variable in ("VERILATOR_ROOT", "MAKEFLAGS", "MFLAGS", "MAKELEVEL"):
            environment.pop(variable, None)
        environment["PATH"] = os.pathsep.join([str(self.path.parent), *os.get_exec_path()])
        return environment

    def run(self, args: Sequence[str | Path], cwd: str | Path | None = None) -> str:
        """Run the tool and return all that it printed."""
        try:
            done = subprocess.run(
                [self.path, *args],
                cwd=cwd,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                errors="replace",
                check=False,
            )
        except OSError as error:
            raise ToolError(f"cannot run {self.name}: {error}") from None
        if done.returncode == 0:
            return done.stdout
        handle, log = tempfile.mkstemp(".log", f"{self.name}-", cache.folder("logs"))
        with os.fdopen(handle, "w", encoding="utf-8") as file:
            file.write(done.stdout)
        complaints = re.findall(r"(?m)^.*\$error encountered.*", done.stdout)
        complaints += re.findall(r"(?m)^\S+:\d+: error: .*", done.stdout)
        complaints += re.findall(r"(?im)^.*\berror\b(?!: exiting due).*", done.stdout)
        complaints += re.findall(r"(?m)^%Warning.*", done.stdout)
        cause = complaints[0].strip()[:200] if complaints else f"exit status {done.returncode}"
        raise ToolError(f"{self.name} failed: {cause} (see {log})")


def find(name: Name) -> Tool:
    """Return the tool, installing it first if need be."""
    on_path = shutil.which(name)
    if on_path and _is_suitable(tool := Tool(name, Path(on_path).absolute())):
        return tool
    return Tool(name, installed(name, VERSIONS[name]) / "bin" / name)


def installed(name: str, version: str) -> Path:
    """Return the prefix of a tool or a C library in the cache, installing it first if need be."""
    return cache.entry("tools", f"{name}-{version}", lambda path: _install(name, version, path))


def _is_suitable(tool: Tool) -> bool:
    if tool.name == "tclsh":  # only tests use it, and no figure depends on its version
        return True
    try:
        banner = tool.run(["--version"])
        if tool.name == "yosys" and "[filename]" not in tool.run(["-p", "help read_slang"]):
            return False
    except ToolError:
        return False
    pattern = rf"(?im)^({tool.name}|.*clang\S* version) {re.escape(tool.version)}\b"
    return re.search(pattern, banner) is not None


def _install(name: str, version: str, prefix: Path) -> None:
    what = f"{name} {version}"
    if re.search(r"\s", str(prefix)):  # Verilator's makefiles cannot name such a path
        raise ToolError(f"cannot install {what} in {prefix}: set AESHA3_CACHE to have no spaces")
    cache.announce(f"installing {what} from conda-forge into {prefix}, once")
    spec = f"{_PACKAGES.get(name, name)}=={version}"
    import asyncio  # a tenth of every start-up, if it were at the top

    try:
        # In a thread, because a notebook's own thread already runs an event loop.
        with ThreadPoolExecutor() as pool:
            pool.submit(asyncio.run, fetch(spec, prefix)).result()
    except Exception as error:  # rattler's exceptions have no common base
        cause = " ".join(str(error).split())[:200]
        raise ToolError(f"cannot install {what}: {cause}; retry, or put it on PATH") from error


async def fetch(spec: str, prefix: Path) -> None:
    """Install a package from conda-forge, with all that it needs."""
    import rattler

    records = await rattler.solve(
        ["conda-forge"], [spec], virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(records, prefix, show_progress=False)
