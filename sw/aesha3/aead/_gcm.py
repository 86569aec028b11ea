"""`Gcm`: AES-GCM on whole messages, and on many packets in few transfers."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from aesha3 import jobs
from aesha3.aead._base import Aead
from aesha3.aead._batch import Batched, Fields, bounds_of, units
from aesha3.buffers import Bytes, Readable
from aesha3.device import Device
from aesha3.driver.batch import Batch, Filler
from aesha3.jobs import UNIT
from aesha3.opening import default_device
from aesha3.work import blocks, gcm
from aesha3.work.items import lengths_of
from aesha3.work.rows import WHOLE_UNIT
from aesha3.work.scheduling import Numbers

_GAPS = np.array([bytes(size) for size in range(5 * UNIT)], dtype=object)
_FRAME = 4
"""The units of a job beside its data: header and counter before, lengths and J0 behind."""


class Gcm(Aead):
    """AES-GCM with 12-byte nonces. The object does not change, so threads may share it."""

    __slots__ = ("_device", "_key", "_tag_size")

    _longest = gcm.LONGEST_TEXT

    def __init__(self, key: Readable, *, tag_size: int = 16, device: Device | None = None) -> None:
        self._key = blocks.key_field(key)
        self._tag_size = gcm.checked_tag_size(tag_size, "tag_size")
        self._device = device or default_device()
        self._device.require_gcm()

    @property
    def tag_size(self) -> int:
        return self._tag_size

    def _tag(
        self, encrypting: bool, nonce: bytes, data: Bytes, aad: Bytes, output: memoryview
    ) -> bytes:
        message = gcm.Message(self._device, *self._key, nonce)
        opcode, progress = _opcode(encrypting), message.absorb(gcm.START, aad)
        if len(progress.aad) + len(data) <= gcm.SMALL_TEXT:
            output[:], progress = message.exchange(opcode, progress, data, closing=True)
        else:
            progress = gcm.Pass(message, opcode, progress, data, output).run(closing=True)
        return progress.tag[: self._tag_size]

    def _batched(self, encrypting: bool, fields: Fields, lengths: Numbers) -> Batched:
        return _Packets(self, encrypting, fields, lengths)


class _Packets(Batched):
    """One job for each packet. Its result is already what `output` is to hold."""

    def __init__(self, owner: Gcm, encrypting: bool, fields: Fields, lengths: Numbers) -> None:
        super().__init__(encrypting, fields, lengths, trailing_units=1)
        self._owner = owner
        self._aad_sizes = lengths_of(self._aads)
        self._costs = units(self._aad_sizes) + units(lengths) + _FRAME

    def tags(self) -> list[bytes]:
        owner, ends = self._owner, self._bounds[1:] - 1
        for index in self._run(owner._device.transport, self._costs):
            tag = owner._tag(self._encrypting, *self._alone(index))
            self.output.data[ends[index] * UNIT :][: len(tag)] = tag
        size = owner.tag_size
        cut = np.ndarray(len(self.output) // UNIT, (np.void, size), self.output, 0, (UNIT,))
        tags: list[bytes] = cut[ends].tolist()
        return tags

    def _batch(self, span: slice) -> Batch:
        items: Sequence[Bytes] = self._items[span]
        lengths, aad_sizes = self._lengths[span], self._aad_sizes[span]
        bounds = bounds_of(self._costs[span])
        starts, ends = bounds[:-1], bounds[1:]

        # One join lays out the data, with room for the frames. A tag that follows its ciphertext
        # falls on padding, or on the trailer's place.
        parts: list[Bytes] = [b""] * (4 * len(items))
        parts[::4], parts[2::4] = self._aads[span], items
        parts[1::4] = _GAPS[-aad_sizes % UNIT].tolist()
        parts[3::4] = _GAPS[(units(lengths) + _FRAME) * UNIT - lengths_of(items)].tolist()

        headers = np.column_stack((lengths << jobs.LENGTH_SHIFT, aad_sizes << jobs.AAD_SHIFT - 64))
        headers[:, 0] |= _opcode(self._encrypting)
        headers[-1, 0] |= jobs.LAST
        counters = np.empty((len(items), 4), ">u4")
        counters[:, :3] = np.frombuffer(b"".join(self._nonces[span]), ">u4").reshape(-1, 3)
        bit_lengths = (8 * np.column_stack((aad_sizes, lengths))).astype(">u8")

        def write(view: memoryview) -> None:
            view[2 * UNIT :] = memoryview(b"".join(parts))[: -2 * UNIT]
            stream = np.frombuffer(view, WHOLE_UNIT)
            stream[starts] = headers.astype("<u8").view(WHOLE_UNIT)[:, 0]
            stream[ends - 2] = bit_lengths.view(WHOLE_UNIT)[:, 0]
            for places, count in ((starts + 1, 2), (ends - 1, 1)):
                counters[:, 3] = count
                stream[places] = counters.view(WHOLE_UNIT)[:, 0]

        output = self.output.data[self._bounds[span.start] * UNIT : self._bounds[span.stop] * UNIT]

        def deliver(results: memoryview) -> None:
            output[:] = results[UNIT:]

        # An empty job brings the key, and its result is dropped.
        key_bits, key = self._owner._key
        opening = jobs.header(jobs.GCM_ENCRYPT | jobs.SAVE | key_bits) + key + bytes(UNIT)
        return Batch((opening, Filler(int(bounds[-1]) * UNIT, write)), UNIT + len(output), deliver)


def _opcode(encrypting: bool) -> int:
    return jobs.GCM_ENCRYPT if encrypting else jobs.GCM_DECRYPT
