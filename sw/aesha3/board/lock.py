"""Turns on the board between processes. ``docs/board.md`` gives the protocol."""

from __future__ import annotations

import fcntl
import functools
import mmap
import os
import secrets
import struct
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from os import F_TLOCK, F_ULOCK, lockf
from pathlib import Path
from threading import RLock, get_ident

from aesha3 import layout
from aesha3.errors import DeviceError, DeviceTimeoutError

PATH = Path("/run/aesha3.lock")
PATIENCE = 60.0
"""Seconds. The holder may be loading an overlay."""

# What a lock on each byte means. Bytes 1 to 65,535 are the sessions.
_BOARD, _QUEUE = 0, 1 << 16
_SESSIONS = layout.RESET_SESSION.largest
_SHORTEST_NAP, _LONGEST_NAP = 100e-6, 2e-3

_FLOCK = struct.Struct("hhqqi0q")  # Python is built with 64-bit file offsets on every board
_HOLDER = struct.Struct("4xi")  # the file's start
_ANY_THREAD = 0
_TAKEN = (BlockingIOError, PermissionError)


class BoardLock:
    """POSIX record locks, which die with their process and which a forked child does not inherit.

    The kernel knows only the process. It has the board while any of its owners does.
    """

    def __init__(self, path: Path) -> None:
        try:
            # Never closed, since closing any descriptor of a file drops all of a process's locks.
            self._file = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
            os.posix_fallocate(self._file, 0, 1)
            self._wanted = mmap.mmap(self._file, 1)
        except OSError as error:
            reason = f"cannot open {path}: {error.strerror}; the board needs root"
            raise DeviceError(reason) from None
        self._session = 0
        self._start_afresh()
        os.register_at_fork(after_in_child=self._start_afresh)

    def new_owner(self, *, opening: bool = False) -> tuple[Callable[[], None], Callable[[], None]]:
        """Return its acquire and release, either of which may be repeated.

        They are closures, and use `lockf`, because they are on every call's path. The file's
        position, where `lockf` locks, is always `_BOARD`.
        """
        file, wanted, mutex, owners = self._file, self._wanted, self._mutex, self._owners
        me = object()
        thread: Callable[[], int] = (lambda: _ANY_THREAD) if opening else get_ident

        def acquire(is_first: bool = False) -> None:
            if not wanted[0] or is_first or self._is_nested():
                with mutex:
                    owners[me] = thread()
                    try:
                        lockf(file, F_TLOCK, 1)
                    except _TAKEN:
                        del owners[me]
                    else:
                        return
            if not is_first:
                self._queue(try_as_first)

        def try_as_first() -> bool:
            acquire(is_first=True)
            return me in owners

        def release() -> None:
            with mutex:
                if me in owners:
                    del owners[me]
                if not owners:
                    lockf(file, F_ULOCK, 1)

        return acquire, release

    @contextmanager
    def opening(self) -> Iterator[None]:
        """Hold the board, and let every thread's calls in: opening may have to wait for them."""
        acquire, release = self.new_owner(opening=True)
        try:
            acquire()
            yield
        finally:
            release()

    def session(self) -> int:
        """Return a value for RESET.session that no other live process has."""
        if not self._session:
            first = secrets.randbelow(_SESSIONS)
            candidates = (1 + (first + step) % _SESSIONS for step in range(_SESSIONS))
            self._session = next((at for at in candidates if self._set(fcntl.F_WRLCK, at)), 0)
        if not self._session:
            raise DeviceError(f"every session is taken, by {self._holder(1)} and perhaps others")
        return self._session

    def _start_afresh(self) -> None:
        self._mutex = RLock()  # a signal handler may call another instance of the IP
        self._owners: dict[object, int] = {}
        """Each one's thread."""
        self._session = 0

    def _is_nested(self) -> bool:
        return not {_ANY_THREAD, get_ident()}.isdisjoint(self._owners.copy().values())

    def _queue(self, take: Callable[[], bool]) -> None:
        place, nap = _place(), _SHORTEST_NAP
        end = time.monotonic() + PATIENCE
        try:
            self._set(fcntl.F_RDLCK, place)
            while True:
                self._wanted[0] = 1
                # A place that has outlived its deadline is that of a process that is stopped.
                oldest = max(_place() - round(PATIENCE * 1e6), _QUEUE)
                ahead = self._holder(oldest, place - oldest) if oldest < place else None
                if (not ahead or self._is_nested()) and take():
                    break
                if time.monotonic() > end:
                    raise DeviceTimeoutError(
                        f"timed out after {PATIENCE:g} s: the board is in use by "
                        f"{self._holder(_BOARD) or ahead or 'another process'}"
                    )
                time.sleep(nap)
                nap = min(2 * nap, _LONGEST_NAP)
        finally:
            self._set(fcntl.F_UNLCK, place)
        self._wanted[0] = bool(self._holder(_QUEUE, 0))

    def _set(self, kind: int, byte: int) -> bool:
        try:
            fcntl.fcntl(self._file, fcntl.F_SETLK, _FLOCK.pack(kind, 0, byte, 1, 0))
        except _TAKEN:
            return False
        return True

    def _holder(self, start: int, length: int = 1) -> _Process | None:
        """Return another process that has a lock in a range. A length of 0 has no end."""
        asked = _FLOCK.pack(fcntl.F_WRLCK, 0, start, length, 0)
        kind, *_, pid = _FLOCK.unpack(fcntl.fcntl(self._file, fcntl.F_GETLK, asked))
        if kind == fcntl.F_UNLCK:
            return None
        if pid < 0 and start == _BOARD:  # the kernel does not tell whose C's locks are
            (pid,) = _HOLDER.unpack(
                os.pread(self._file, _HOLDER.size, 0).ljust(_HOLDER.size, b"\0")
            )
        return _Process(pid)


class _Process:
    def __init__(self, pid: int) -> None:
        self._pid = pid

    def __str__(self) -> str:
        if self._pid <= 0:
            return "another process"
        # Not its arguments, which may hold a key.
        with suppress(OSError):
            name = Path(f"/proc/{self._pid}/comm").read_text(errors="replace").strip()
            return f"process {self._pid} ({name})"
        return f"process {self._pid}"


def board_lock() -> BoardLock:
    """Return this process's one lock. Call it under `aesha3.driver.sharing.opening_lock`."""
    return _lock_at(PATH)


_lock_at = functools.cache(BoardLock)


def _place() -> int:
    return _QUEUE + time.monotonic_ns() // 1000
