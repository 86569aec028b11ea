"""CMAC on AES on the device, as ``Crypto.Hash.CMAC``."""

from __future__ import annotations

import copy
from collections.abc import Mapping
from typing import Any, Final

from aesha3 import jobs
from aesha3.buffers import Readable, readable, releasing
from aesha3.device import Device
from aesha3.Hash._mac import Verifiable
from aesha3.modes import chain, cmac
from aesha3.opening import default_device
from aesha3.tags import checked_tag_size

digest_size: Final = None
"""It depends on `mac_len`: ask the object."""


class CMAC(Verifiable):
    __slots__ = ("_device", "_state", "_subkey", "_update_after_digest", "digest_size")

    @releasing
    def __init__(
        self,
        key: Readable,
        msg: Readable | None = None,
        ciphermod: object = None,
        cipher_params: Mapping[str, Any] | None = None,
        mac_len: int | None = None,
        update_after_digest: bool = False,
        *,
        device: Device | None = None,
    ) -> None:
        """`ciphermod` only names the cipher: the module AES, ours or pycryptodome's."""
        if ciphermod is None:
            raise TypeError("CMAC needs ciphermod, the module AES")
        if getattr(ciphermod, "__name__", "").rpartition(".")[2] != "AES":
            # Never its value, which is the key if the arguments are out of order.
            raise ValueError("ciphermod must be the module AES; the device has no other cipher")
        self.digest_size = jobs.UNIT if mac_len is None else checked_tag_size(mac_len, "mac_len")
        options, field = dict(cipher_params or {}), jobs.key_field(key)
        if options.keys() - {"device", "use_aesni"}:
            raise TypeError("cipher_params may hold only 'device' and 'use_aesni'")
        self._device = device = device or options.get("device") or default_device()
        device.require("CMAC", "cbc_mac")
        mac = chain.cbc_mac(field)
        if msg is not None:
            mac = mac.absorb(device.transport, readable(msg))
        self._subkey = cmac.subkey(device.transport, field)
        self._state, self._update_after_digest = (mac, b""), update_after_digest

    @releasing
    def update(self, msg: Readable) -> CMAC:
        with self._device.turn():
            mac, tag = self._state
            if tag and not self._update_after_digest:
                raise TypeError("update() cannot follow the tag without update_after_digest=True")
            self._state = mac.absorb(self._device.transport, readable(msg)), b""
        return self

    def copy(self) -> CMAC:
        return copy.copy(self)

    def digest(self) -> bytes:
        with self._device.turn():
            mac, tag = self._state
            tag = tag or cmac.tag(self._device.transport, mac, self._subkey)[: self.digest_size]
            self._state = mac, tag
        return tag


new = CMAC
