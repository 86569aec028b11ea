"""XTS, for one sector of a disk."""

from __future__ import annotations

from aesha3.buffers import Readable, Writable, string
from aesha3.Cipher._base import Cipher
from aesha3.device import Device
from aesha3.errors import MessageTooLongError
from aesha3.jobs import UNIT, stream
from aesha3.modes import xts


class XtsMode(Cipher):
    """A sector may come in pieces of 16 bytes or more. All but the last are whole blocks."""

    __slots__ = ("_key", "tweak")

    def __init__(
        self, device: Device, key: Readable, *unnamed: object, tweak: Readable | None = None
    ) -> None:
        if unnamed or tweak is None:
            raise TypeError("XTS needs the keyword argument 'tweak', which names the sector")
        self._key, tweak_key = xts.key_fields(key)
        self.tweak = string(tweak, "tweak")
        if len(self.tweak) != UNIT:
            raise ValueError(f"an XTS tweak has 16 bytes, not {len(self.tweak)}")
        device.require("XTS", "xts")
        self._device = device
        self._place = "", 0, xts.first_state(device.transport, tweak_key, self.tweak)

    def _apply(self, call: str, data: Readable, output: Writable | None) -> bytes | None:
        with self._device.turn():
            mode, view, target = self._begin(call, data, output)
            transport, (_, position, state) = self._device.transport, self._place
            if len(view) % UNIT == 0:
                return stream.run(transport, mode, self, call, view, target)
            # The end goes first, so that a failure there leaves the object and the output alone.
            assert isinstance(mode, xts.Xts)
            view = memoryview(view)
            cut = 0 if len(view) <= stream.SHORT else (len(view) & -UNIT) - UNIT
            end = mode.stolen(transport, state, cut, bytes(view[cut:]))
            closed = call, position + len(view), None
            if target is None:
                text = stream.whole(transport, mode, state, view[:cut]) + end if cut else end
                self._place = closed
                return text
            if cut:
                stream.run(transport, mode, self, call, view[:cut], target[:cut])
            self._place, target[cut:] = closed, end
            return None

    def _mode_for(self, decrypts: bool, size: int) -> xts.Xts:
        if decrypts:
            self._device.require("XTS decryption", "inverse_cipher")
        position = self._place[1]
        if size and position % UNIT:
            raise TypeError("the XTS sector has ended: its last piece was not a multiple of 16")
        if 0 < size < UNIT:
            raise ValueError(f"XTS takes at least 16 bytes at a time, not {size}")
        if position + size > xts.LONGEST:
            raise MessageTooLongError("an XTS sector has at most 16 MiB")
        return xts.Xts(self._key, decrypts)
