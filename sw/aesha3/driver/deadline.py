"""The limit on one wait for the device."""

from __future__ import annotations

import time

from aesha3.backend import Backend

_POLLS_BEFORE_NAPPING = 64
_NAP_SECONDS = 50e-6


class Deadline:
    """Call `passed` after each poll that finds the device unfinished."""

    def __init__(self, backend: Backend, size: int) -> None:
        self._now = backend.now
        self._end = backend.now() + backend.patience(size)
        self._polls = 0
        self._late = False

    def passed(self) -> bool:
        # One more poll follows the deadline, in case it was this process that stood still.
        if self._late:
            return True
        self._late = self._now() > self._end
        self._polls += 1
        if self._polls > _POLLS_BEFORE_NAPPING:
            time.sleep(_NAP_SECONDS)
        return False
