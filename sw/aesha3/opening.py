"""Chooses a profile and a back end, and keeps the process's default device."""

from __future__ import annotations

import os
from pathlib import Path

from aesha3 import board, profiles
from aesha3.device import Device
from aesha3.driver.sharing import opening_lock

BACKENDS = ("pynq", "sim")

_default: Device | None = None


def open(
    profile: profiles.NameOrPath | None = None,
    *,
    backend: str | None = None,
    bitfile: str | os.PathLike[str] | None = None,
) -> Device:
    """Open a device: the fabric on a PYNQ board, and the simulator elsewhere.

    `profile` is a profile's name, or the path of an ``.ini`` file of your own.
    ``AESHA3_PROFILE``, ``AESHA3_BACKEND`` and ``AESHA3_BITFILE`` give the defaults. On a board this
    loads the design unless it is running, whatever it replaces. With no profile or bitfile, any
    running design that holds our IP will do, and the one to load is the board's.
    """
    return _open(profile, backend, bitfile, may_replace=True)


def open_beside_others(profile: profiles.NameOrPath | None) -> Device:
    """Like `open`, but on a board it replaces no design but the one loaded at boot."""
    return _open(profile, None, None, may_replace=False)


def default_device() -> Device:
    """Return the device of objects made without ``device=``. It is opened at the first call.

    On a board it replaces no design but the one loaded at boot.
    """
    global _default  # noqa: PLW0603
    if _default is None or _default.closed:
        with opening_lock():
            if _default is None or _default.closed:
                _default = open_beside_others(None)
    return _default


def default_backend() -> str:
    return os.environ.get("AESHA3_BACKEND") or ("pynq" if board.is_present() else "sim")


def _open(
    profile: profiles.NameOrPath | None,
    backend: str | None,
    bitfile: str | os.PathLike[str] | None,
    *,
    may_replace: bool,
) -> Device:
    backend = backend or default_backend()
    if backend not in BACKENDS:
        raise ValueError(f"unknown back end {backend!r}; there are {', '.join(BACKENDS)}")
    if backend == "sim":
        if bitfile:
            raise ValueError("the simulator cannot load a bitfile; give it a profile")
        chosen = profiles.chosen(profile)
        from aesha3.sim import SimBackend  # it needs the sim extra

        return Device(SimBackend(chosen))

    if not (profile or bitfile):  # a design that the caller names overrides the environment's
        profile, bitfile = os.environ.get("AESHA3_PROFILE"), os.environ.get("AESHA3_BITFILE")
    asked = profiles.load(profile) if profile else None
    from aesha3.board import attach  # it needs pynq

    return attach.open_device(asked, Path(bitfile) if bitfile else None, may_replace=may_replace)
