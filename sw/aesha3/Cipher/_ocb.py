"""Offset codebook mode."""

from __future__ import annotations

import os
from typing import Any

from aesha3 import jobs
from aesha3.buffers import Readable, releasing, string
from aesha3.Cipher._authenticated import LAST, Composed
from aesha3.Cipher._base import check_threads
from aesha3.device import Device
from aesha3.modes.ocb import Ocb
from aesha3.tags import checked_tag_size


class OcbMode(Composed):
    """Its calls return whole blocks until one with no argument ends the text. None has `output`."""

    __slots__ = ()

    _may_follow = Composed._may_follow | {
        "digest()": ("update()", "digest()", LAST["encrypt()"]),
        "verify()": ("update()", "verify()", LAST["decrypt()"]),
    }

    def __init__(
        self,
        device: Device,
        key: jobs.Key,
        nonce: Readable | None = None,
        *,
        mac_len: int = 16,
        threads: int = 1,
    ) -> None:
        self.nonce = os.urandom(15) if nonce is None else string(nonce, "nonce")
        if not 1 <= len(self.nonce) <= 15:
            raise ValueError(f"an OCB nonce has 1 to 15 bytes, not {len(self.nonce)}")
        check_threads(threads)
        size = checked_tag_size(mac_len, "mac_len", 8)
        self._start(device, Ocb(device.transport, key, self.nonce, size), size)

    @releasing
    def encrypt(self, plaintext: Readable | None = None) -> bytes:  # type: ignore[override]
        return self._next("encrypt()", plaintext)

    @releasing
    def decrypt(self, ciphertext: Readable | None = None) -> bytes:  # type: ignore[override]
        return self._next("decrypt()", ciphertext)

    @releasing
    def encrypt_and_digest(self, plaintext: Readable) -> tuple[bytes, bytes]:  # type: ignore[override]
        return super().encrypt_and_digest(plaintext)

    @releasing
    def decrypt_and_verify(self, ciphertext: Readable, received_mac_tag: Readable) -> bytes:  # type: ignore[override]
        return super().decrypt_and_verify(ciphertext, received_mac_tag)

    def _next(self, call: str, data: Readable | None) -> bytes:
        return self._apply(call, b"" if data is None else data, None, data is None) or b""

    def _mode_for(self, decrypts: bool, size: int) -> Any:
        if decrypts:
            self._device.require("OCB decryption", "inverse_cipher")
        return super()._mode_for(decrypts, size)

    def _closing_mode(self, decrypts: bool) -> Any:
        return self._scheme.encrypt  # with no text, either way gives the same tag
