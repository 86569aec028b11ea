"""Tells cheaply that nothing has been written in a folder, by Linux's inotify."""

from __future__ import annotations

import ctypes
import os
import select
import weakref
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

_IN_MODIFY, _IN_MOVED_TO = 0x02, 0x80


class Changes:
    """The kernel queues an event within the write itself, so none is seen late."""

    def __init__(self, folder: Path) -> None:
        self.poll: Callable[[int], object] = lambda _timeout: True
        """``poll(0)`` is true if anything may have been written since `clear`."""
        libc = ctypes.CDLL(None)
        self._events = libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
        if self._events < 0:  # a user has only so many
            return
        weakref.finalize(self, os.close, self._events).atexit = False
        if libc.inotify_add_watch(self._events, bytes(folder), _IN_MODIFY | _IN_MOVED_TO) >= 0:
            poller = select.poll()
            poller.register(self._events, select.POLLIN)
            self.poll = poller.poll

    def clear(self) -> None:
        with suppress(BlockingIOError):
            while self._events >= 0:
                os.read(self._events, 4096)
