"""The driver that pynq binds to our IP.

``Overlay()`` imports this module by itself, through the package's ``pynq.lib`` entry point.
"""

from __future__ import annotations

from pathlib import Path
from typing import Any

from pynq import DefaultIP

from aesha3.board import attach, handoff
from aesha3.device import Device


class Aesha3(DefaultIP):  # type: ignore[misc]
    """The AES and SHA-3 coprocessor. `open` gives the device that objects take as ``device=``."""

    bindto = (handoff.VLNV,)

    def __init__(self, description: dict[str, Any]) -> None:
        # pynq would write to the interrupt controller now, which hangs if the design is not loaded.
        super().__init__({**description, "interrupts": {}})
        self._bitfile = Path(self.device.bitfile_name)
        self._name = description["fullpath"]

    def open(self) -> Device:
        """Open this instance, with the DMA that the design connects to it, or the window."""
        return attach.open_instance(self._bitfile, self._name)
