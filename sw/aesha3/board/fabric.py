"""The programmable logic, through pynq: its registers, what is loaded, and loading."""

from __future__ import annotations

import asyncio
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from aesha3 import board
from aesha3.backend import Registers
from aesha3.board.changes import Changes
from aesha3.errors import DeviceError

try:
    from pynq import MMIO, Device, Overlay
    from pynq.pl_server import global_state
except ImportError as error:
    raise DeviceError(
        f"cannot import pynq ({error}); on a board, source /etc/profile.d/pynq_venv.sh"
    ) from None

_REGISTER_BYTES = 4096
_BOOT_DESIGN = ("pynq", "overlays", "base", "base.bit")


@dataclass(frozen=True)
class Design:
    bitfile: Path
    fingerprint: str
    """pynq's, of the bitstream."""

    @classmethod
    def of(cls, bitfile: Path) -> Design:
        return cls(bitfile, global_state.bitstream_hash(str(bitfile)))

    @property
    def is_boot_design(self) -> bool:
        return self.bitfile.parts[-len(_BOOT_DESIGN) :] == _BOOT_DESIGN

    def matches_its_file(self) -> bool:
        """Tell that no new build has been copied over it, so that its ``.hwh`` still applies."""
        return self.bitfile.is_file() and Design.of(self.bitfile) == self


class Watch:
    """Notices another design without touching the bus: reading an IP that has gone can hang it."""

    def __init__(self, design: Design) -> None:
        self._fingerprint = design.fingerprint
        self._changes = Changes(pynq_record().parent)
        self._poll = self._changes.poll
        self._in_doubt = True
        self._usurper: Path | None = None

    def confirm(self) -> None:
        if self._in_doubt or self._poll(0):
            self._in_doubt = True
            self._changes.clear()
            if now := loaded():  # PL.reset() forgets the design, but leaves it loaded
                self._usurper = None if now.fingerprint == self._fingerprint else now.bitfile
            if self._usurper:
                raise DeviceError(f"{self._usurper} has replaced the design; call aesha3.open()")
            self._in_doubt = False


def device() -> Any:
    """Return pynq's device."""
    try:
        asyncio.get_event_loop()
    except RuntimeError:  # pynq asks for this thread's loop
        asyncio.set_event_loop(asyncio.new_event_loop())
    try:
        found = Device.active_device
    except RuntimeError as error:
        raise DeviceError(
            f"pynq has no device ({error}); on a board, source /etc/profile.d/xrt_setup.sh"
        ) from None
    if not found.has_capability("MEMORY_MAPPED"):
        raise DeviceError("pynq's device is remote; run aesha3 on the board itself")
    return found


def registers(address: int) -> Registers:
    words: Registers = MMIO(address, _REGISTER_BYTES).array
    # A memoryview gives Python's integers, and in less time than numpy gives its own.
    return words.data.cast("B").cast("I") if isinstance(words, np.ndarray) else words


def loaded() -> Design | None:
    """Return the design that pynq last loaded, in any process, or None if it has loaded none."""
    # Read by hand, because pynq 3.0.1's reader replaces the fingerprint with the present file's.
    try:
        record = json.loads(pynq_record().read_text())
        design = Design(Path(record["bitfile_name"]), record["bitfile_hash"])
    except FileNotFoundError:
        return None
    except (ValueError, KeyError):
        raise DeviceError(f"{pynq_record()} is damaged; pynq.PL.reset() removes it") from None
    # The record outlives a reboot. These are the signs by which pynq knows that.
    state, flags = ((board.FPGA_MANAGER / name).read_text() for name in ("state", "flags"))
    return None if state.startswith("unknown") or flags.startswith("100") else design


def load(bitfile: Path) -> None:
    if (old := loaded()) is None or not old.matches_its_file():
        # Otherwise pynq may take the old design's cached metadata for the new one's.
        global_state.clear_global_state()
    try:
        Overlay(str(bitfile))
    except Exception as error:  # pynq's exceptions have no common base
        if loaded() == Design.of(bitfile):  # it records a design before it loads it
            global_state.clear_global_state()
        raise DeviceError(f"pynq could not load {bitfile}: {error!r}") from error


def pynq_record() -> Path:
    """Return the file in which pynq records its last load."""
    if hasattr(global_state, "_get_state_path"):
        return Path(global_state._get_state_path())
    return Path(global_state.STATE_DIR, "global_pl_state.json")  # pynq 3.0
