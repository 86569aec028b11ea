"""Chooses a profile and a back end, and keeps the process's default device."""

from __future__ import annotations

import os
import threading

from aesha3 import profiles
from aesha3.device import Device

BACKENDS = ("sim",)

_default: Device | None = None
_default_lock = threading.Lock()


def open(profile: str | None = None, *, backend: str | None = None) -> Device:
    """Open a device. ``AESHA3_PROFILE`` and ``AESHA3_BACKEND`` give the defaults."""
    chosen = profiles.chosen(profile)
    backend = backend or os.environ.get("AESHA3_BACKEND") or "sim"
    if backend not in BACKENDS:
        raise ValueError(f"unknown back end {backend!r}; there are {', '.join(BACKENDS)}")
    from aesha3.sim import SimBackend  # it needs the sim extra

    return Device(SimBackend(chosen))


def default_device() -> Device:
    """Return the device of objects made without ``device=``. It is opened at the first call."""
    global _default  # noqa: PLW0603
    if _default is None or _default.closed:
        with _default_lock:
            if _default is None or _default.closed:
                _default = open()
    return _default


def _renew_lock() -> None:
    global _default_lock  # noqa: PLW0603
    _default_lock = threading.Lock()


os.register_at_fork(after_in_child=_renew_lock)
