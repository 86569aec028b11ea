"""`Gcm`: AES-GCM on whole messages, and on many packets in few transfers."""

from __future__ import annotations

import functools

from aesha3 import jobs
from aesha3.aead._base import Aead, Packets
from aesha3.buffers import Bytes, Readable
from aesha3.device import Device
from aesha3.jobs.arguments import flat, lengths_of
from aesha3.jobs.results import Held, Results
from aesha3.modes import gcm
from aesha3.opening import default_device


class Gcm(Aead):
    """AES-GCM with 12-byte nonces. The object does not change, so threads may share it."""

    __slots__ = ("_key", "_tag_size")

    _longest = gcm.LONGEST_TEXT

    def __init__(self, key: Readable, *, tag_size: int = 16, device: Device | None = None) -> None:
        self._key = jobs.key_field(key)
        self._tag_size = gcm.checked_tag_size(tag_size, "tag_size")
        self._device = device or default_device()
        self._device.require_gcm()

    @property
    def tag_size(self) -> int:
        return self._tag_size

    def _message(
        self, decrypts: bool, nonce: bytes, data: Bytes, aad: Bytes
    ) -> tuple[gcm.Gcm, gcm.Progress]:
        transport, key = self._device.transport, self._key
        progress = gcm.before_text(
            transport, key, gcm.absorb(transport, key, gcm.START, aad), len(data)
        )
        return gcm.Gcm(key, gcm.first_block(transport, key, nonce), decrypts), progress

    def _tag(self, state: gcm.Progress) -> bytes:
        return state.tag[: self._tag_size]

    def _many(self, decrypts: bool, packets: Packets) -> tuple[Held, list[bytes]]:
        held = Held(lengths_of(packets[1]), jobs.UNIT)
        with held.erased_on_failure():
            for index in gcm.many(self._device.transport, self._key, decrypts, packets, held.take):
                held.set_tag(index, self._pass_alone(decrypts, packets, index, held).tag)
            return held, held.tags(self._tag_size).tolist()

    def _seal(self, base: int, packets: Packets, sealed: Results) -> None:
        lengths = lengths_of(packets[1])
        if self._tag_size < jobs.UNIT or (lengths % jobs.UNIT).any():
            super()._seal(base, packets, sealed)
            return
        # With no padding before its tag, a result is already a sealed packet.
        sizes = int(lengths[0]) if (lengths == lengths[0]).all() else lengths
        deliver = functools.partial(sealed.take, base, sizes + jobs.UNIT)
        for index in gcm.many(self._device.transport, self._key, False, packets, deliver):
            sealed.store(base + index, self.encrypt(*(flat(each[index]) for each in packets)))
