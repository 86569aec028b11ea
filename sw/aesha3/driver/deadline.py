"""One wait for the device: its limit, and its naps."""

from __future__ import annotations

from aesha3.backend import Backend

SHORTEST_NAP = 100e-6
"""Seconds. Waking costs about as much as polling for this long."""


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
        if waited > 2 * SHORTEST_NAP:
            self._backend.sleep(waited / 8)
        return False
