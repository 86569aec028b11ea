"""Records waveforms or activity, by moving a device to a simulator that can and back again."""

from __future__ import annotations

import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from aesha3.driver.transport import Transport
from aesha3.errors import DeviceError
from aesha3.power import saif
from aesha3.sim.backend import SimBackend

FORMATS = ("vcd", "fst", "saif")
_PRIVATE = 0o600


@contextmanager
def recording(backend: SimBackend, transport: Transport, path: Path) -> Iterator[None]:
    if (kind := path.suffix[1:].lower()) not in FORMATS:
        raise ValueError(
            f"a trace's name must end in .vcd, .fst or .saif, and {path.name!r} does not"
        )

    transport.call(_refuse_second, backend)  # before anything is compiled or created
    _create_private(path)
    ordinary, library = backend.library(), backend.library(trace=kind)
    with nullcontext(path) if kind == "vcd" else _staged(path, kind) as target:

        def start() -> None:
            _refuse_second(backend)
            transport.move(lambda: backend.move_to(library))
            backend.start_trace(target)

        transport.call(start)
        try:
            yield
        finally:
            if transport.is_open:  # closing has completed the file
                try:
                    transport.in_turn(backend.stop_trace, target)
                finally:
                    transport.call(transport.move, lambda: backend.move_to(ordinary))


def _refuse_second(backend: SimBackend) -> None:
    if backend.is_tracing:
        raise DeviceError("this device is already being traced")


@contextmanager
def _staged(path: Path, kind: str) -> Iterator[Path]:
    """Give a file in memory, and copy it to `path`. On a full disk, these writers would abort."""
    owner = os.getpid()
    with os.fdopen(os.memfd_create("trace"), "rb") as staged:
        try:
            yield Path(f"/proc/self/fd/{staged.fileno()}")
        finally:
            if os.getpid() == owner and staged.peek(1):
                with path.open("wb") as file:
                    if kind == "saif":
                        file.write(saif.for_vivado(staged.read().decode()).encode())
                    else:
                        shutil.copyfileobj(staged, file)


def _create_private(path: Path) -> None:
    """A trace shows every key. An earlier one stays whole until the new one starts."""
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT, _PRIVATE), "wb") as file:
        if stat.S_ISREG(os.fstat(file.fileno()).st_mode):
            os.fchmod(file.fileno(), _PRIVATE)
