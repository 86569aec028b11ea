"""Cipher block chaining."""

from __future__ import annotations

from aesha3 import jobs
from aesha3.buffers import Readable
from aesha3.Cipher._base import Cipher, chosen_iv
from aesha3.device import Device
from aesha3.modes.cbc import CbcDecryption, CbcEncryption


class CbcMode(Cipher):
    __slots__ = ("IV", "_key", "iv")

    def __init__(
        self,
        device: Device,
        key: jobs.Key,
        IV: Readable | None = None,  # noqa: N803
        *,
        iv: Readable | None = None,
    ) -> None:
        self.iv = self.IV = chosen_iv(iv, IV)
        self._device, self._key, self._place = device, key, ("", 0, self.iv)

    def _mode_for(self, decrypts: bool, size: int) -> CbcDecryption | CbcEncryption:
        if decrypts:
            self._device.require("CBC decryption", "inverse_cipher")
        if size % jobs.UNIT:
            raise ValueError("Data must be padded to 16 byte boundary in CBC mode")
        return CbcDecryption(self._key) if decrypts else CbcEncryption(self._key)
