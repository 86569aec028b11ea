"""Devices on one back end share one transport, which closes with the last of them."""

from __future__ import annotations

import os
import threading

from aesha3.backend import Backend
from aesha3.driver.transport import Transport

_transports: dict[Backend, tuple[Transport, int]] = {}
"""Each back end's transport, and how many open devices use it."""
_opening_lock = threading.RLock()


def opening_lock() -> threading.RLock:
    """Return the lock under which devices open and close."""
    return _opening_lock


def join(backend: Backend) -> Transport:
    with _opening_lock:
        try:
            transport, users = _transports.get(backend) or (Transport(backend), 0)
        except BaseException:
            backend.close()
            raise
        _transports[backend] = transport, users + 1
        return transport


def leave(backend: Backend) -> None:
    with _opening_lock:
        transport, users = _transports.pop(backend)
        if users > 1:
            _transports[backend] = transport, users - 1
        else:
            transport.close()


def _unlock_after_fork() -> None:
    global _opening_lock  # noqa: PLW0603
    _opening_lock = threading.RLock()  # its holder may not be among the child's threads


os.register_at_fork(after_in_child=_unlock_after_fork)
