"""CCM of SP 800-38C: a CBC-MAC of the lengths, the associated data and the plaintext, and CTR."""

from __future__ import annotations

from typing import NamedTuple

from aesha3 import jobs
from aesha3.buffers import Bytes
from aesha3.driver.transport import Transport
from aesha3.errors import MessageTooLongError
from aesha3.jobs import UNIT, stream
from aesha3.modes import chain, cmac
from aesha3.modes.chain import Chain
from aesha3.modes.composed import Text
from aesha3.modes.ctr import Ctr, shape


class Progress(NamedTuple):
    mac: Chain | None = None
    """None until both lengths are known, since they come first."""

    aad: bytearray | None = None
    """The associated data until then. Only its first `aad_length` bytes count."""

    aad_length: int = 0
    tag: bytes = b""


class Ccm:
    __slots__ = ("_aad_length", "_key", "_keystream", "_length", "_nonce", "_tag_size", "start")

    def __init__(
        self, key: jobs.Key, nonce: bytes, tag_size: int, length: int | None, aad_length: int | None
    ) -> None:
        self._key, self._nonce, self._tag_size = key, nonce, tag_size
        self._length, self._aad_length = length, aad_length
        prefix = bytes((14 - len(nonce),)) + nonce
        self._keystream = Ctr(key, prefix, shape(len(prefix), UNIT - len(prefix), False), 1, b"")
        self.start = _NOTHING
        if length is not None:
            self._check_fit(length)
            if aad_length is not None:
                self.start = Progress(self._opening(length, aad_length))

    def absorb(self, transport: Transport, state: Progress, aad: Bytes) -> Progress:
        mac, kept, before, _ = state
        if self._aad_length is not None and before + len(aad) > self._aad_length:
            raise MessageTooLongError(f"the associated data is over assoc_len, {self._aad_length}")
        if mac:
            return Progress(mac.absorb(transport, aad), None, before + len(aad))
        kept = kept or bytearray()
        kept[before:] = aad
        return Progress(None, kept, len(kept))

    def encrypt(self, state: Progress, text: Text, closing: bool) -> Progress:
        mac = self._before(state, text, closing)
        if closing and len(text.data) > stream.SHORT:
            state = self._closed(state, text.transport, mac, text.data)
            text.apply(self._keystream)
            return state
        mac = mac.absorb(text.transport, text.data)
        tag_jobs = (mac.job(mac.filled().waiting), self._tag_mask_job()) if closing else ()
        results = text.apply(self._keystream, tag_jobs)
        return Progress(mac, None, state.aad_length, results and self._tag(results))

    def decrypt(self, state: Progress, text: Text, closing: bool) -> Progress:
        mac = self._before(state, text, closing)
        text.apply(self._keystream)
        if closing:
            return self._closed(state, text.transport, *text.result_for(mac))
        return Progress(mac.absorb(text.transport, text.result), None, state.aad_length)

    def _closed(self, state: Progress, transport: Transport, mac: Chain, data: Bytes) -> Progress:
        zeros = bytes(-(len(mac.waiting) + len(data)) % UNIT)
        results = mac.close(transport, data, zeros, after=self._tag_mask_job(jobs.LAST))
        return Progress(None, None, state.aad_length, self._tag(results))

    def _before(self, state: Progress, text: Text, closing: bool) -> Chain:
        """Check the lengths, and return the MAC of all that comes before this text."""
        mac, kept, aad_length, _ = state
        end = text.position + len(text.data)
        if self._aad_length is not None and aad_length < self._aad_length:
            raise ValueError(f"the associated data is short of assoc_len, {self._aad_length}")
        if (length := self._length) is None:
            self._check_fit(length := end)
        elif end > length:
            raise MessageTooLongError(
                f"the message would have {end} bytes, but msg_len is {length}"
            )
        elif closing and end < length:
            raise ValueError(f"the message has only {end} bytes, but msg_len is {length}")
        if not mac:
            mac = self._opening(length, aad_length)
            if kept:
                mac = mac.absorb(text.transport, memoryview(kept)[:aad_length])
        return mac if text.position else mac.filled()

    def _check_fit(self, length: int) -> None:
        if length >= (limit := self._keystream.shape.period):
            raise MessageTooLongError(
                f"with a nonce of {len(self._nonce)} bytes, a message has at most {limit - 1:,}"
            )

    def _opening(self, length: int, aad_length: int) -> Chain:
        """Start the MAC with block B0 and the length of any associated data."""
        width = 15 - len(self._nonce)
        flags = (aad_length > 0) << 6 | self._tag_size - 2 << 2 | width - 1
        first = bytes((flags,)) + self._nonce + length.to_bytes(width, "big")
        if aad_length >= 2**32:
            first += b"\xff\xff" + aad_length.to_bytes(8, "big")
        elif aad_length >= 0xFF00:
            first += b"\xff\xfe" + aad_length.to_bytes(4, "big")
        elif aad_length:
            first += aad_length.to_bytes(2, "big")
        return chain.cbc_mac(self._key, first)

    def _tag_mask_job(self, last: int = 0) -> bytes:
        counter_zero = self._keystream.prefix.ljust(UNIT, b"\0")
        return jobs.ecb_job(self._key, counter_zero, jobs.ECB_ENCRYPT | last)

    def _tag(self, results: bytes) -> bytes:
        return cmac.masked(results[:UNIT], int.from_bytes(results[UNIT:], "big"))[: self._tag_size]


_NOTHING = Progress()
