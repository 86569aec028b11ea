"""`Gcm`: AES-GCM on whole messages, and on many packets in few transfers."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from typing import Any

import numpy as np

from aesha3 import jobs
from aesha3.aead._base import Aead, Packets
from aesha3.buffers import Bytes, Readable
from aesha3.device import Device
from aesha3.jobs import keys
from aesha3.jobs.arguments import one_each, single_key
from aesha3.jobs.columns import Rows
from aesha3.jobs.results import Deliver
from aesha3.modes import gcm
from aesha3.opening import default_device
from aesha3.tags import checked_tag_size


class Gcm(Aead):
    """AES-GCM with 12-byte nonces. The object does not change, so threads may share it.

    Given a list or a 2-D array of keys, it takes only batches that have a packet for each key.
    """

    __slots__ = ("_key_count", "_tag_size")

    _longest = gcm.LONGEST_TEXT

    def __init__(
        self,
        key: Readable | Sequence[Readable] | Rows,
        *,
        tag_size: int = 16,
        device: Device | None = None,
    ) -> None:
        given: Any = key
        self._key_count: int | None = None
        if isinstance(key, list | tuple | np.ndarray) and single_key(key) is None:
            key_each = one_each(key, len(key), "key")
            self._key_count = len(key)
            self._groups = keys.by_size(np.array(key) if key_each is key else key_each)
        else:
            self._groups = [keys.Group(jobs.key_field(given))]
        self._tag_size = checked_tag_size(tag_size, "tag_size")
        self._device = device or default_device()
        self._device.require("GCM", "gcm")

    @property
    def tag_size(self) -> int:
        return self._tag_size

    def _under(self, key: jobs.Key) -> Gcm:
        single = copy.copy(self)
        single._key_count, single._groups = None, [keys.Group(key)]
        return single

    def _check_count(self, count: int) -> None:
        if self._key_count not in (None, count):
            raise ValueError(f"there are {self._key_count} keys for {count} messages")

    def _message(
        self, decrypts: bool, nonce: bytes, data: Bytes, aad: Bytes
    ) -> tuple[gcm.Gcm, gcm.Progress]:
        if self._key_count is not None:
            raise TypeError("this Gcm has a key for each packet: use encrypt_many or decrypt_many")
        transport, key = self._device.transport, self._groups[0].key(0)
        progress = gcm.before_text(
            transport, key, gcm.absorb(transport, key, gcm.START, aad), len(data)
        )
        return gcm.Gcm(key, gcm.first_block(transport, key, nonce), decrypts), progress

    def _tag(self, state: gcm.Progress) -> bytes:
        return state.tag[: self._tag_size]

    def _many(
        self, key: jobs.Key | Rows, decrypts: bool, packets: Packets, deliver: Deliver
    ) -> list[int]:
        return gcm.many(self._device.transport, key, decrypts, packets, deliver)
