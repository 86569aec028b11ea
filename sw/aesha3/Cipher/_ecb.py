"""Electronic codebook mode."""

from __future__ import annotations

from aesha3 import jobs
from aesha3.Cipher._base import Cipher
from aesha3.device import Device
from aesha3.modes.ecb import Ecb


class EcbMode(Cipher):
    __slots__ = ("_key",)

    _may_follow = dict.fromkeys(("encrypt()", "decrypt()"), ("", "encrypt()", "decrypt()"))

    def __init__(self, device: Device, key: jobs.Key) -> None:
        self._device, self._key, self._place = device, key, ("", 0, None)

    def _mode_for(self, decrypts: bool, size: int) -> Ecb:
        if decrypts:
            self._device.require("ECB decryption", "inverse_cipher")
        if size % jobs.UNIT:
            raise ValueError("Data must be aligned to block boundary in ECB mode")
        return Ecb(self._key, decrypts)
