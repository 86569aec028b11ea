"""Starts the measured process under ``probe.c`` and callgrind, and reads callgrind's totals."""

from __future__ import annotations

import os
import platform
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.connection import Connection, Pipe
from pathlib import Path

from aesha3 import cache, tools
from aesha3.errors import ToolError

_SOURCE = Path(__file__).with_name("probe.c")
_LIBRARY = "probe.so"
_TOTALS = re.compile(rb"^events-1: (\d+)(?: (\d+))?", re.MULTILINE)


def find_valgrind() -> Path | None:
    """Return valgrind, if it is installed with the header through which the probe steers it."""
    found = shutil.which("valgrind")
    if found and (_headers(Path(found)) / "valgrind/callgrind.h").exists():
        return Path(found)
    return None


class Process:
    def __init__(self, connection: Connection, log: Path) -> None:
        self.connection = connection
        self._log, self._read = log, 0
        self._totals = 0, 0

    def callgrind_totals(self) -> tuple[int, int]:
        """Return the instructions and system calls up to the process's last pause."""
        with self._log.open("rb") as log:
            log.seek(self._read)
            text = log.read()
        self._read += len(text)
        for instructions, system_calls in _TOTALS.findall(text):
            self._totals = int(instructions), int(system_calls or 0)
        return self._totals


@contextmanager
def start(module: str, folder: Path, valgrind: Path | None) -> Iterator[Process]:
    """Run a module, whose argument is the descriptor of its end of the connection."""
    ours, theirs = Pipe()
    log, errors = folder / "callgrind.log", folder / "errors"
    log.touch()
    command = [sys.executable, "-m", module, str(theirs.fileno())]
    if valgrind:
        command[:0] = [
            *(str(valgrind), "-q", "--tool=callgrind", "--vgdb=no", f"--log-file={log}"),
            *("--instr-atstart=no", "--collect-atstart=no", "--collect-systime=yes"),
            f"--callgrind-out-file={folder / 'callgrind.out'}",
        ]
    environment = {
        **{name: value for name, value in os.environ.items() if not name.startswith("AESHA3_")},
        "LD_PRELOAD": str(shutil.copy(_library(valgrind), folder)),  # it cannot name a space
        "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
        "PYTHONHASHSEED": "0",
        "OPENBLAS_NUM_THREADS": "1",
    }
    with theirs, errors.open("wb") as file:
        child = subprocess.Popen(
            command, env=environment, stdout=file, stderr=file, pass_fds=[theirs.fileno()]
        )
    with child, ours:
        try:
            yield Process(ours, log)
        except (EOFError, ConnectionError):
            status = child.wait()
            said = errors.read_text(errors="replace").strip() or f"exit status {status}"
            raise ToolError(f"the measured process failed: {said}") from None
        finally:
            child.terminate()


def _headers(valgrind: Path) -> Path:
    return valgrind.resolve().parents[1] / "include"


def _library(valgrind: Path | None) -> Path:
    options = ["-x", "c", "-O2", "-shared", "-fPIC", "-fno-builtin", "-U_FORTIFY_SOURCE"]
    if valgrind:
        options += ["-DWITH_CALLGRIND", "-idirafter", str(_headers(valgrind))]

    def compile_into(folder: Path) -> None:
        verilator = tools.find("verilator")  # the simulator needs a compiler too
        compiler = shutil.which("c++", path=verilator.environment["PATH"]) or "c++"
        arguments = [*options, str(_SOURCE), "-o", _LIBRARY, "-Wl,--as-needed", "-ldl"]
        tools.Tool(verilator.name, Path(compiler)).run(arguments, cwd=folder)

    key = cache.key([_SOURCE], options, platform.machine())
    return cache.entry("probe", key, compile_into) / _LIBRARY
