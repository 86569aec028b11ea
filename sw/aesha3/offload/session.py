"""The device of one installation, in whichever process is asking."""

from __future__ import annotations

import os

from aesha3 import opening
from aesha3.device import Device
from aesha3.driver.sharing import opening_lock
from aesha3.offload import ledger


class Session:
    """A program's objects must outlive a fork, as the library's would. So they all hold one handle,
    which shares the attributes of this process's device. Their state is the host's, and carries on.
    """

    def __init__(self, given: Device | None) -> None:
        self._given, self._process = given, os.getpid()
        self._opened: Device | None = None
        self._handle = object.__new__(Device)
        self.lacks: dict[str, str] = {}
        """Why the device cannot do an algorithm, for each that it has refused."""

    def device(self) -> Device:
        if self._opened is None or self._opened.closed:
            with opening_lock():
                device = self._open()
                if ledger.is_open():
                    device.transport.meter(ledger.add_transfer)
                self._handle.__dict__, self.lacks = device.__dict__, {}
                self._opened = device
        return self._handle

    def _open(self) -> Device:
        given = self._given
        if given and self._process != os.getpid():
            name = given.profile.source if given.profile else None
            self._given, self._process = opening.open(name, backend=given.backend.name), os.getpid()
        return self._given or opening.default_device()
