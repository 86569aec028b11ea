"""`CtrHmac`: AES-CTR, then HMAC."""

from __future__ import annotations

import hmac

from aesha3 import jobs
from aesha3.aead._base import Aead, Packets
from aesha3.buffers import Bytes, Readable, string
from aesha3.device import Device
from aesha3.Hash.HMAC import named_by
from aesha3.jobs.columns import Rows
from aesha3.jobs.keys import Group
from aesha3.jobs.results import Deliver
from aesha3.modes import ctr_hmac
from aesha3.modes.hmac import prepared
from aesha3.opening import default_device

_SHORTEST_MAC_KEY = 16


class CtrHmac(Aead):
    """AES-CTR, and an HMAC of ``aad + nonce + ciphertext + bits of aad as 8 big-endian bytes``.

    `digestmod` names the hash as in `HMAC.new`. The default is SHA3-256, or Grøstl-256 on a
    profile that has that instead. The object does not change, so threads may share it.
    """

    __slots__ = ("_suite",)

    _longest = (2**32 - 1) * jobs.UNIT

    def __init__(
        self,
        enc_key: Readable,
        mac_key: Readable,
        *,
        digestmod: object = None,
        device: Device | None = None,
    ) -> None:
        enc_key, mac_key = string(enc_key, "key"), string(mac_key, "key")
        if len(mac_key) < _SHORTEST_MAC_KEY:
            raise ValueError(f"mac_key has {len(mac_key)} bytes; it needs {_SHORTEST_MAC_KEY}")
        if hmac.compare_digest(enc_key, mac_key):
            raise ValueError("mac_key must differ from enc_key")
        device = device or default_device()
        device.require_aes()
        algorithm = device.default_hash if digestmod is None else named_by(digestmod)[0]
        key = jobs.key_field(enc_key)
        device.require_hash(algorithm)
        self._device, self._groups = device, [Group(key)]
        self._suite = ctr_hmac.Suite(algorithm, key, prepared(device.transport, algorithm, mac_key))

    @property
    def tag_size(self) -> int:
        return self._suite.algorithm.digest_size

    def _message(
        self, decrypts: bool, nonce: bytes, data: Bytes, aad: Bytes
    ) -> tuple[ctr_hmac.CtrHmac, tuple[bytes, bytes]]:
        transport, suite = self._device.transport, self._suite
        mode = ctr_hmac.CtrHmac(transport, suite, decrypts, nonce, data, len(aad))
        return mode, ctr_hmac.start(transport, suite, nonce, aad)

    def _tag(self, state: bytes) -> bytes:
        return state

    def _many(
        self, key: jobs.Key | Rows, decrypts: bool, packets: Packets, deliver: Deliver
    ) -> list[int]:
        return ctr_hmac.many(self._device.transport, self._suite, decrypts, packets, deliver)
