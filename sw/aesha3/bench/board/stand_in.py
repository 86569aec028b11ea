"""What pynq, XRT and the clock give `aesha3.board`, for the measured process.

Each register access, sync, sleep and reading of the clock is one `Event`, and does nothing here.
"""

from __future__ import annotations

import json
import mmap
import sys
import time
import weakref
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

Event = Callable[..., Any]
"""Takes the name of a method of `Machine`, and its arguments."""


class Registers:
    def __init__(self, event: Event, address: int) -> None:
        self._event, self._address = event, address

    def __getitem__(self, word: int) -> Any:
        return self._event("read", self._address, word)

    def __setitem__(self, word: int, value: int) -> None:
        self._event("write", self._address, word, value)


class Clock:
    def __init__(self, event: Event) -> None:
        self._event = event

    def now(self) -> Any:
        return self._event("now")

    def sleep(self, seconds: float) -> None:
        self._event("sleep", seconds)


class BufferObject:
    """pyxrt's, which pynq holds from 3.1 on."""

    def __init__(self, event: Event, size: int) -> None:
        self._event, self._size = event, size

    def sync(self, direction: object, size: int | None = None, offset: int = 0) -> None:
        self._event("sync", self._size if size is None else size)


class PynqBuffer(np.ndarray):
    bo: Any
    device: Any = None  # numpy 2 has one that cannot be set
    device_address: int
    virtual_address: int
    freed: bool
    cacheable, coherent = True, False

    def flush(self) -> None:
        self.device.flush(self.bo, 0, self.virtual_address, self.nbytes)


class Device:
    def __init__(self, event: Event, release: str) -> None:
        self._event = event
        self._has_pyxrt = release != "3.0.1"

    def has_capability(self, name: str) -> bool:
        return name == "MEMORY_MAPPED"

    def allocate(self, shape: tuple[int], dtype: str, *, cacheable: bool) -> PynqBuffer:
        if not cacheable:
            raise NotImplementedError("the model has no constants for uncached memory")
        size = shape[0] * np.dtype(dtype).itemsize
        address, path = self._event("allocate", size)
        with Path(path).open("r+b") as file:
            buffer = PynqBuffer(shape, dtype, mmap.mmap(file.fileno(), size))
        buffer.bo = BufferObject(self._event, size) if self._has_pyxrt else address
        buffer.device, buffer.device_address, buffer.freed = self, address, False
        buffer.virtual_address = buffer.ctypes.data
        weakref.finalize(buffer, self._event, "free", address).atexit = False
        return buffer

    def flush(self, bo: Any, offset: int, pointer: int, size: int) -> None:
        """pynq 3.0.1 syncs what is asked, and later releases the whole allocation."""
        self._event("sync", bo._size if self._has_pyxrt else size)

    invalidate = flush


def install(event: Event, release: str, bitfile: Path) -> None:
    """Make this process a board that runs `bitfile`, and whose root folder holds that."""
    folder, clock = bitfile.parent / "sys/class/fpga_manager/fpga0", Clock(event)
    folder.mkdir(parents=True)  # the driver watches it, so nothing else may be written there
    bitfile.with_name("run").mkdir()
    record = folder / "global_pl_state.json"
    record.write_text(json.dumps({"bitfile_name": str(bitfile), "bitfile_hash": "loaded"}))
    (folder / "state").write_text("operating\n")
    (folder / "flags").write_text("0\n")
    state = SimpleNamespace(STATE_DIR=str(folder), bitstream_hash=lambda _: "loaded")
    modules: dict[str, Any] = {
        "pynq": SimpleNamespace(
            __version__=release,
            Device=SimpleNamespace(active_device=Device(event, release)),
            MMIO=lambda address, _: SimpleNamespace(array=Registers(event, address)),
            Overlay=None,
        ),
        "pynq.pl_server": SimpleNamespace(global_state=state),
        "pyxrt": None,
    }
    if release != "3.0.1":
        state._get_state_path = lambda: str(record)
        directions = SimpleNamespace(XCL_BO_SYNC_BO_TO_DEVICE=0, XCL_BO_SYNC_BO_FROM_DEVICE=1)
        modules["pyxrt"] = SimpleNamespace(xclBOSyncDirection=directions, bo=BufferObject)
    sys.modules.update(modules)
    vars(time).update(monotonic=clock.now, perf_counter=clock.now, sleep=clock.sleep)

    from aesha3 import board
    from aesha3.board import lock

    board.FPGA_MANAGER, lock.PATH = folder, bitfile.parent / "run/aesha3.lock"
