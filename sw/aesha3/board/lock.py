"""Keeps a second process off the fabric."""

from __future__ import annotations

import fcntl
import os
import sys
from pathlib import Path

from aesha3.errors import DeviceError

PATH = Path("/run/aesha3.lock")


class ProcessLock:
    """Held from the first `acquire` to the last `release`, under `aesha3.device.opening_lock`.

    It is a POSIX record lock, so it dies with the process, and a forked child does not inherit it.
    """

    def __init__(self) -> None:
        self._holds = 0
        self._file = -1

    def acquire(self) -> None:
        if not self._holds:
            self._file = _lock_file()
        self._holds += 1

    def release(self) -> None:
        self._holds -= 1
        if not self._holds:
            os.close(self._file)


def _lock_file() -> int:
    try:
        file = os.open(PATH, os.O_RDWR | os.O_CREAT, 0o644)
    except OSError as error:
        raise DeviceError(f"cannot open {PATH}: {error.strerror}; the board needs root") from None
    try:
        fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        holder = os.read(file, 256).decode(errors="replace") or "another process"
        os.close(file)
        raise DeviceError(f"the device is in use by {holder}; close it there first") from None
    os.ftruncate(file, 0)
    os.write(file, os.fsencode(f"process {os.getpid()} ({Path(sys.argv[0]).name})"))
    return file
