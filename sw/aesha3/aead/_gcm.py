"""`Gcm`: AES-GCM on whole messages, and on many packets in few transfers."""

from __future__ import annotations

import copy
import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from aesha3 import jobs
from aesha3.aead._base import Aead, Packets
from aesha3.buffers import Bytes, Readable
from aesha3.device import Device
from aesha3.jobs import keys
from aesha3.jobs.arguments import Checked, flat, lengths_of, one_each, single_key
from aesha3.jobs.columns import WHOLE_UNIT, Rows, ranges
from aesha3.jobs.results import Held, Results
from aesha3.modes import gcm
from aesha3.opening import default_device
from aesha3.tags import checked_tag_size


class Gcm(Aead):
    """AES-GCM with 12-byte nonces. The object does not change, so threads may share it.

    Given a list or a 2-D array of keys, it takes only batches that have a packet for each key.
    """

    __slots__ = ("_groups", "_key_each", "_tag_size")

    _longest = gcm.LONGEST_TEXT

    def __init__(
        self,
        key: Readable | Sequence[Readable] | Rows,
        *,
        tag_size: int = 16,
        device: Device | None = None,
    ) -> None:
        given: Any = key
        if isinstance(key, list | tuple | np.ndarray) and single_key(key) is None:
            self._use_each(copy.copy(one_each(key, len(key), "key")))
        else:
            self._use_one(given)
        self._tag_size = checked_tag_size(tag_size, "tag_size")
        self._device = device or default_device()
        self._device.require("GCM", "gcm")

    @property
    def tag_size(self) -> int:
        return self._tag_size

    def _use_one(self, key: Readable) -> None:
        self._key_each: Checked | None = None
        self._groups = [keys.Group(jobs.key_field(key))]

    def _use_each(self, key_each: Checked) -> None:
        self._key_each, self._groups = key_each, keys.by_size(key_each)

    def _serving(self, span: slice) -> Gcm:
        if self._key_each is None:
            return self
        part, some = copy.copy(self), self._key_each[span]
        if len(some) == 1:
            part._use_one(flat(some[0]))
        elif len(some) < len(self._key_each):
            part._use_each(some)
        return part

    def _check_count(self, count: int) -> None:
        if self._key_each is not None and len(self._key_each) != count:
            raise ValueError(f"there are {len(self._key_each)} keys for {count} messages")

    def _repeated(self, nonces: Rows) -> tuple[int, int] | None:
        return keys.repeated(self._groups, nonces)

    def _message(
        self, decrypts: bool, nonce: bytes, data: Bytes, aad: Bytes
    ) -> tuple[gcm.Gcm, gcm.Progress]:
        if self._key_each is not None:
            raise TypeError("this Gcm has a key for each packet: use encrypt_many or decrypt_many")
        transport, key = self._device.transport, self._groups[0].key(0)
        progress = gcm.before_text(
            transport, key, gcm.absorb(transport, key, gcm.START, aad), len(data)
        )
        return gcm.Gcm(key, gcm.first_block(transport, key, nonce), decrypts), progress

    def _tag(self, state: gcm.Progress) -> bytes:
        return state.tag[: self._tag_size]

    def _many(self, decrypts: bool, packets: Packets) -> tuple[Held, list[bytes]]:
        held, transport = Held(lengths_of(packets[1]), jobs.UNIT), self._device.transport
        with held.erased_on_failure():
            for group in self._groups:
                own: Any = tuple(map(group.of, packets))
                deliver = functools.partial(_hold, held, group.indices)
                oversize = gcm.many(transport, group.keys, decrypts, own, deliver)
                for index in map(group.place, oversize):
                    alone = self._serving(slice(index, index + 1))
                    held.set_tag(index, alone._pass_alone(decrypts, packets, index, held).tag)
            return held, held.tags(self._tag_size).tolist()

    def _seal(self, base: int, packets: Packets, sealed: Results) -> None:
        lengths = lengths_of(packets[1])
        if self._tag_size < jobs.UNIT or len(self._groups) > 1 or (lengths % jobs.UNIT).any():
            super()._seal(base, packets, sealed)
            return
        # With no padding before its tag, a result is already a sealed packet.
        sizes = int(lengths[0]) if (lengths == lengths[0]).all() else lengths
        deliver = functools.partial(sealed.take, base, sizes + jobs.UNIT)
        transport = self._device.transport
        for index in gcm.many(transport, self._groups[0].keys, False, packets, deliver):
            alone = self._serving(slice(index, index + 1))
            sealed.store(base + index, alone.encrypt(*(flat(each[index]) for each in packets)))


def _hold(held: Held, indices: Any, span: slice, view: memoryview) -> None:
    """Take the results of a group's packets, which are those at `indices`, or else all."""
    if indices is None:
        held.take(span, view)
        return
    units = ranges(held.bounds[indices[span]] >> 4, held.sizes[indices[span]] >> 4)
    held.memory.view(WHOLE_UNIT)[units] = np.frombuffer(view, WHOLE_UNIT)
