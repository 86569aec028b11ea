"""A lock that refuses its own holder, where another would hang or let it in."""

from __future__ import annotations

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager

from aesha3.errors import DeviceError


class Turns:
    """A signal handler or a ``__del__`` runs in the middle of whatever its thread is doing."""

    __slots__ = ("is_mine", "lock")

    def __init__(self) -> None:
        self.lock = threading.RLock()
        # Unlike a flag of ours, this changes in the same step as the lock.
        self.is_mine: Callable[[], bool] = self.lock._is_owned  # type: ignore[attr-defined]

    def take(self, inner: Turns | None = None) -> AbstractContextManager[object]:
        """Return the lock. Its holder may be waiting for `inner`, so that must be free too."""
        if self.is_mine() or (inner and inner.is_mine()):
            raise DeviceError(
                "this thread is already in a call to the device, which a signal handler or a "
                "__del__ has interrupted; make the call after that one returns"
            )
        return self.lock
