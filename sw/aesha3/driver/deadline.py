"""One wait for the device: its limit, and its naps."""

from __future__ import annotations

from aesha3.backend import Backend

WAKING = 50e-6
"""Seconds by which a sleep overruns, on Linux. So a shorter wait is polled."""


class Deadline:
    """Call `passed` after each poll that finds the device unfinished."""

    def __init__(self, backend: Backend, size: int) -> None:
        self._backend = backend
        self._start = backend.now()
        self._patience = backend.patience(size)
        self._late = False

    def passed(self) -> bool:
        # One more poll follows the deadline, in case it was this process that stood still.
        if self._late:
            return True
        waited = self._backend.now() - self._start
        self._late = waited > self._patience
        if waited > 4 * WAKING:
            self._backend.sleep(waited / 8)
        return False
